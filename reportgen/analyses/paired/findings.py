"""Who leads, and which other analyses say otherwise."""

from collections.abc import Iterator

from reportgen.analyses.paired.result import ComparisonOptions, ComparisonResult
from reportgen.analyses.releases.history_model import HistoryResult
from reportgen.engine.analysis import AnyOutcome, Outcome
from reportgen.engine.findings import Finding, Mention, Priority, Statement
from reportgen.engine.results import Ordering
from reportgen.engine.study import Study
from reportgen.release_names import is_dated


def _other_views(result: ComparisonResult, study: Study) -> Iterator[tuple[str, Ordering]]:
    """The orders that other analyses give for the same measure on the same instances."""
    for name, outcome in study.outcomes.items():
        if outcome.analysis.set_aside(outcome, study):
            continue
        for view in filter(None, (other.ordering() for other in outcome.results)):
            dataset, measures = view.subject
            datasets = set(view.pooled) or {dataset} - {None}
            if measures == (result.measure,) and datasets == set(result.datasets):
                yield name, view


def findings(
    outcome: Outcome[ComparisonOptions, ComparisonResult], study: Study
) -> Iterator[Finding]:
    for result in outcome.results:
        about, measures = result.keys, (result.measure,)
        caveats = Statement("caveats", result)
        # Between nights, the machine differs too; only the history allows for that.
        if study.results_of(HistoryResult) and all(map(is_dated, result.compared)):
            nights = [Statement("nights_caveat")]
            yield Finding(
                Statement("finding", result), Priority.ASIDE, about, measures, nights, caveats
            )
            continue
        yield Finding(Statement("finding", result), Priority.LEAD, about, measures, (), caveats)
        verdicts = [(pair.worse, pair.better) for pair in result.rivals if pair.better]
        undecided = {frozenset((pair.a, pair.b)) for pair in result.pairs if not pair.better}
        against, beyond = [], []
        for name, view in _other_views(result, study):
            # Where raw means point the other way, the lead says so or has set them aside.
            if (turned := [p for p in verdicts if p in view.pairs]) and not view.is_by_raw_mean:
                against.append((Mention(name), turned, view.is_tested))
            found = sorted(p for p in view.pairs if frozenset(p) in undecided)
            if found and view.is_tested:
                beyond.append((Mention(name), found))
        if against:
            statement = Statement("contradiction", result, against)
            yield Finding(statement, Priority.CONTRADICTION, about, measures)
        if beyond:
            yield Finding(Statement("beyond", result, beyond), Priority.ASIDE, about, measures)


def on_another_scale(outcome: AnyOutcome, study: Study) -> Statement | None:
    """Why a default analysis of raw values belongs in the appendix."""
    if study.spec.analyses:
        return None
    own = {result.measure for result in outcome.results}
    others = [
        lead
        for lead in study.results_of(ComparisonResult)
        if lead.measure in own and lead.scale != "difference"
    ]
    return Statement("on_another_scale", others) if others else None
