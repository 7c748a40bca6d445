"""What the document says of how the study was run: its traces and its tuning."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from operator import attrgetter

from reportgen.data.budgets import early_ends, unequal_logging
from reportgen.data.tuning import ChosenSetting
from reportgen.document import formats
from reportgen.document.builder import SectionBuilder
from reportgen.document.tables import Column, Grid, numeric
from reportgen.engine.findings import Statement
from reportgen.engine.running import Evaluation
from reportgen.engine.study import Study

_TEMPLATE = "design.md.j2"
_MOST_ROWS, _MOST_BRIEF_ROWS = 40, 12  # with more choices, they are counted instead


def _said(macro: str, *arguments: object) -> Statement:
    return Statement(macro, *arguments, template=_TEMPLATE)


def _most_unequal(chosen: list[ChosenSetting]) -> tuple[ChosenSetting, ChosenSetting]:
    """Returns the two choices, made in one place, whose numbers of settings differ most."""
    together = defaultdict(list)
    for one in chosen:
        together[one.dataset, one.instance].append(one)
    tried = attrgetter("tried")
    extremes = ((max(rivals, key=tried), min(rivals, key=tried)) for rivals in together.values())
    return max(extremes, key=lambda pair: pair[0].tried / pair[1].tried)


def _tuning_caveats(evaluation: Evaluation) -> Iterator[Statement]:
    summary, tuning = evaluation.summary.tuning, evaluation.spec.tuning
    if not (summary and tuning and any(one.tried > 1 for one in summary.chosen)):
        return
    results = (r for outcome in evaluation.study.outcomes.values() for r in outcome.results)
    if any(getattr(result, "measure", None) == tuning.by for result in results):
        yield _said("tuned_by_the_result", tuning.by)
    most, fewest = _most_unequal(summary.chosen)
    if most.tried > fewest.tried:
        is_everywhere = len({(one.algorithm, one.tried) for one in summary.chosen}) == len(
            evaluation.summary.algorithms
        )
        place = None if is_everywhere else most.instance or most.dataset
        yield _said("unequal_tuning", most, fewest, place)
    if passed := [one for one in summary.chosen if one.passed_over]:
        yield _said("passed_over", tuning.by, passed)
    if (tuned := evaluation.study.data.tuned) and (
        early := early_ends(tuned.candidates, tuning.by)
    ):
        yield _said("stopped_settings", tuning.by, [one.algorithm for one in early])
    if blind := [one for one in summary.chosen if one.mean is None and one.tried > 1]:
        yield _said("blind_tuning", tuning.by, list(dict.fromkeys(one.algorithm for one in blind)))


def design_caveats(evaluation: Evaluation) -> Iterator[Statement]:
    is_meant = "value" in evaluation.spec.traces.model_fields_set
    for one in evaluation.summary.measures:
        if one.fallback:
            yield _said("fell_back", one.measure, one.fallback, is_meant)
        if one.measure not in evaluation.spec.compared_measures:
            continue
        if one.early_ends:
            yield _said("ended_early", one.measure, one.early_ends)
        if paces := unequal_logging(evaluation.study.data, one.measure):
            yield _said("unequal_logging", one.measure, paces, evaluation.spec.traces.window)
    yield from _tuning_caveats(evaluation)


def show_design(section: SectionBuilder, evaluation: Evaluation) -> None:
    """Adds the sentences that follow the overview of the data, in either layout."""
    own, spec, summary = replace(section, template=_TEMPLATE), evaluation.spec, evaluation.summary
    if summary.trace_rows:
        own.say("traces", spec.traces, evaluation.study.provenance.budget_unit)
    if summary.tuning:
        tried = [one.tried for one in summary.tuning.chosen]
        has_faults = any(one.faulty for one in summary.tuning.chosen)
        own.say("tuning", spec.tuning, summary.tuning, min(tried), max(tried), has_faults)


def _choices(chosen: list[ChosenSetting], by: str, study: Study) -> Grid:
    places = {"Data set": [c.dataset for c in chosen], "Instance": [c.instance for c in chosen]}
    keys = [Column(header, names) for header, names in places.items() if len(set(names)) > 1]
    keys.append(Column("Algorithm", study.labels([one.algorithm for one in chosen])))
    means = [float("nan") if one.mean is None else one.mean for one in chosen]
    columns = [
        Column("Chosen setting", [one.setting for one in chosen]),
        numeric(f"Mean {study.measure_label(by)}", means, notation=study.notation(by)),
        Column("Settings tried", [one.tried for one in chosen], formats.number),
    ]
    if any(one.faulty for one in chosen):
        columns.append(Column("Incomplete", [one.faulty for one in chosen], formats.number))
    return Grid([*keys, *columns], keys=len(keys))


def _tally(chosen: list[ChosenSetting], study: Study) -> list[Column]:
    """Gives each algorithm the setting that was chosen most often."""
    own = [[one for one in chosen if one.algorithm == name] for name in study.data.algorithms]
    counts = [Counter(one.setting for one in choices) for choices in own]
    settings, times = zip(*(count.most_common(1)[0] for count in counts), strict=True)
    return [
        Column("Algorithm", study.labels(study.data.algorithms)),
        Column("Settings tried", [max(one.tried for one in each) for each in own], formats.number),
        Column("Ever chosen", list(map(len, counts)), formats.number),
        Column("Most often chosen", settings),
        Column("Times", times, formats.number),
        Column("Out of", list(map(len, own)), formats.number),
    ]


def show_tuning(results: SectionBuilder, evaluation: Evaluation) -> None:
    """Adds the section that says which settings were chosen."""
    summary, tuning, study = evaluation.summary.tuning, evaluation.spec.tuning, evaluation.study
    if not (summary and tuning):
        return
    section = replace(results, template=_TEMPLATE)
    section = section.section(section.words("tuning_title"), "tuning")
    most = _MOST_BRIEF_ROWS if section.is_brief else _MOST_ROWS
    is_long = len(summary.chosen) > max(most, len(study.data.algorithms))
    section.say("tuning_results", "tally" if is_long else "chosen")
    whole, counted = (section.unprinted(), section) if is_long else (section, section.unprinted())
    has_faults = any(one.faulty for one in summary.chosen)
    whole.table("chosen", _choices(summary.chosen, tuning.by, study), tuning, has_faults)
    if len(summary.chosen) > len(study.data.algorithms):
        counted.table("tally", _tally(summary.chosen, study), tuning, summary)
