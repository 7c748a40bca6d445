"""What a gate says on page one and to a CI system."""

from collections.abc import Callable, Iterator

from reportgen.analyses.releases.gate_model import GateOptions, GateResult
from reportgen.analyses.releases.history_model import HistoryResult
from reportgen.engine.analysis import Outcome
from reportgen.engine.checks import Check
from reportgen.engine.findings import Finding, Place, Priority, Statement
from reportgen.engine.study import Study


def comparison_of(result: GateResult) -> tuple[object, ...]:
    """Gates that differ only in their thresholds share their tables and figures."""
    sides = result.baseline, len(result.window), result.candidate
    return *result.keys, *sides, result.scale, result.min_time, result.alpha, result.machine_noise


def lineage_of(result: GateResult) -> tuple[object, ...]:
    """The same two releases can end different histories."""
    return *comparison_of(result), result.first, *(release.algorithm for release in result.history)


def _first_place(
    result: GateResult, subject: Callable[[GateResult], object], study: Study
) -> Place:
    return next(
        Place(outcome.name, other.keys)
        for outcome in study.outcomes_of(GateResult)
        for other in outcome.results
        if subject(other) == subject(result)
    )


def findings(outcome: Outcome[GateOptions, GateResult], study: Study) -> Iterator[Finding]:
    gates, traced = (
        study.results_of(GateResult),
        {one.keys for one in study.results_of(HistoryResult)},
    )
    if len(gates) > 1 and gates[0] is outcome.results[0]:
        yield Finding(Statement("overall", gates), Priority.DECISION)
    for result in outcome.results:
        here, history_in = Place(outcome.name, result.keys), _first_place(result, lineage_of, study)
        is_first = _first_place(result, comparison_of, study) == here
        is_alone = len(gates) == 1 and not any(one.open for one in study.results_of(HistoryResult))
        statement = Statement("finding", result, outcome.options, is_alone, is_first)
        caveats = [Statement("noise_caveat", result)] if result.observed_noise else []
        yield Finding(
            statement, Priority.DECISION, result.keys, (), caveats, Statement("caveats", result)
        )
        has_drifted = bool(result.history and result.history[-1].against_first.reasons)
        if result.history and (history_in == here or has_drifted):
            is_news = has_drifted and result.keys not in traced
            priority = Priority.DECISION if is_news else Priority.ASIDE
            yield Finding(
                Statement("drift", result, outcome.options, history_in), priority, result.keys
            )


def checks(outcome: Outcome[GateOptions, GateResult], study: Study) -> Iterator[Check]:
    options = outcome.options
    for result in outcome.results:
        name = ", ".join([outcome.name, *result.keys])
        statement, figures = (
            Statement("finding", result, options, False, True),
            Statement("figures", result),
        )
        yield Check(
            name=name,
            verdict=result.verdict,
            fails=result.fails,
            statement=statement,
            figures=figures,
        )
        for family in result.classes:
            fails = family.is_worse and options.per_class == "fail"
            yield Check(
                name=f"{name}, class {family.class_}",
                verdict="fail" if fails else "inconclusive" if family.is_worse else "pass",
                fails=fails,
                statement=Statement("family", family, result),
            )
