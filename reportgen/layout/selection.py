"""Which findings stand on page one, and which caveats concern the whole study."""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial

from reportgen.data import pitfalls
from reportgen.data.budgets import unequal_budgets
from reportgen.engine.findings import WHOLE_STUDY, Finding, Mention, Priority, Statement
from reportgen.engine.running import Evaluation
from reportgen.engine.study import Study
from reportgen.layout.design import design_caveats

_ANSWERS = (Priority.LEAD, Priority.TEST, Priority.DESCRIPTION)  # to "who leads?", best first


def _answers(evaluation: Evaluation) -> list[Finding]:
    """Gives, for each measure, the findings of the one analysis that says who leads in it."""
    study = evaluation.study
    aside = {name for name, one in study.outcomes.items() if one.analysis.set_aside(one, study)}
    offered = [f for f in evaluation.findings if f.priority in _ANSWERS and f.analysis not in aside]
    chosen: list[Finding] = []

    def is_answered(finding: Finding, measure: str) -> bool:
        """An answer for some algorithms or data sets leaves the question open for the others."""
        own = study.outcomes[finding.analysis or ""].restriction(study)
        return any(
            measure in other.measures
            and other.analysis != finding.analysis
            and (
                other.priority < finding.priority
                or study.outcomes[other.analysis or ""].restriction(study) in (own, ([], []))
            )
            for other in chosen
        )

    for finding in sorted(offered, key=lambda one: one.priority):
        if not finding.measures or not all(is_answered(finding, m) for m in finding.measures):
            chosen.append(finding)
    return chosen


def disagreements(evaluation: Evaluation) -> Iterator[tuple[str, Finding]]:
    """Gives each with the later of its two analyses, in whose section it is told."""
    outcomes, by_pair = evaluation.study.outcomes, defaultdict(list)
    for found in evaluation.disagreements:
        by_pair[found.first, found.second].append(found)
    leading = {finding.analysis for finding in _answers(evaluation)} if by_pair else set()
    for names, found_all in by_pair.items():
        views = [outcomes[name].results[0].ordering() for name in names]
        bases = [view and view.basis for view in views]
        statement = Statement("disagreement", *map(Mention, names), found_all, *bases)
        is_against_the_lead = (
            not leading.isdisjoint(names)
            and all(view and view.is_tested for view in views)
            and any(one.reversed for one in found_all)
        )
        priority = Priority.CONTRADICTION if is_against_the_lead else Priority.ASIDE
        yield names[1], Finding(statement, priority)


def for_page_one(evaluation: Evaluation) -> list[Finding]:
    """Gives them in order. The other findings of the analyses open their own sections."""
    others = [*evaluation.findings, *(finding for _, finding in disagreements(evaluation))]
    chosen = [one for one in others if one.priority not in (*_ANSWERS, Priority.ASIDE)]
    return sorted([*_answers(evaluation), *chosen], key=lambda finding: finding.priority)


def guessed(evaluation: Evaluation) -> list[Statement]:
    """Gives the caveat that comes before all others."""
    guesses = evaluation.study.provenance.open_guesses
    return [Statement("guesses", guesses)] if guesses else []


def fairness_caveats(finding: Finding, study: Study) -> Iterator[Statement]:
    """An analysis of all algorithms at once cannot match their runs, and has to say so."""
    if finding.analysis and study.outcomes[finding.analysis].analysis.takes_all_runs:
        for measure in finding.measures:
            find = partial(pitfalls.unequal_runs, study.data, measure)
            if found := study.once(("unequal runs", measure), find):
                yield Statement("unequal_runs", measure, found, place=WHOLE_STUDY)
            if budgets := unequal_budgets(study.data, measure, study.data.algorithms):
                yield Statement("unequal_budgets", budgets, study.provenance.budget_unit)


def general_caveats(evaluation: Evaluation) -> list[Statement]:
    data = evaluation.study.data
    incomplete = (one.measure for one in evaluation.summary.measures if one.incomplete_instances)
    lacking = {measure: pitfalls.most_incomplete(data, measure) for measure in incomplete}
    for one in evaluation.summary.measures:
        if one.missing_runs and one.measure not in lacking:
            lacking[one.measure] = pitfalls.most_valueless(data, one.measure)
    # A gate or a history says itself what an absent result means.
    tells_of_gaps = not all(one.analysis.spans_builds for one in evaluation.study.outcomes.values())
    caveats = [
        Statement("caveats", evaluation.study.provenance, lacking, tells_of_gaps),
        *design_caveats(evaluation),
    ]
    for measure in evaluation.spec.compared_measures:
        for macro, find in (
            ("copies", pitfalls.copies),
            ("rounding_noise", pitfalls.rounding_noise),
            ("lone_values", pitfalls.lone_values),
        ):
            if found := find(data, measure):
                caveats.append(Statement(macro, measure, found))
    if role := pitfalls.role_named_like_folds(data):
        caveats.append(Statement("overlapping_samples", role))
    resampled, outcomes = evaluation.spec.resampled, evaluation.study.outcomes
    others = [
        Mention(name) for name, one in outcomes.items() if not one.analysis.allows_for_overlap
    ]
    if resampled and resampled.role == "instance" and others:
        caveats.append(Statement("these_data_alone", others))
    if any(data.facts.cluster):
        unaware = [
            Mention(n) for n, one in outcomes.items() if not one.analysis.allows_for_clusters
        ]
        if unaware:
            caveats.append(Statement("clusters_ignored", unaware))
    return caveats
