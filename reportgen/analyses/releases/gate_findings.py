"""What a gate says on page one and to a CI system."""

from collections.abc import Callable, Iterator

import numpy as np

from reportgen.analyses.releases.gate_model import GateOptions, GateResult
from reportgen.analyses.releases.history_model import HistoryResult
from reportgen.engine.analysis import Outcome
from reportgen.engine.checks import Check
from reportgen.engine.findings import Finding, Place, Priority, Statement
from reportgen.engine.study import Study

_TOLD_FIRST = {"wrong_answer", "incomplete", "cut_off", "all_zero", "new_machine", "solves_nothing"}
_DISAGREES = 1.1  # the total against the geometric mean
_TOO_GOOD = 0.1 + 1e-9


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


def _in_order(reasons: list[str]) -> list[str]:
    return sorted(reasons, key=lambda one: (one not in _TOLD_FIRST, one == "speed_undecided"))


def _total_disagrees(result: GateResult, sign: int) -> bool:
    total, ratio = result.total_ratio, result.ratio
    if not (total and ratio) or "total" in result.reasons:
        return False
    is_hidden = total**sign > 1 + result.max_slowdown and ratio**sign <= 1
    return is_hidden or max(total / ratio, ratio / total) > _DISAGREES


def _advice(result: GateResult) -> str | None:
    """Choose what to do first."""
    reasons = set(result.reasons)
    is_vast = result.scale == "ratio" and (result.decidable or 0) > 1
    cases = {
        "answers": "wrong_answer" in reasons,
        "inherited": "inherited" in reasons,
        "gone": reasons and result.not_run,
        "complete": reasons & {"cut_off", "unchecked"},
        "crashes": reasons & {"crashes", "crashes_more", "too_many_crashes"} and result.new_crashes,
        "losses": reasons & {"solves_fewer", "too_many_lost", "solves_nothing", "lost_more"},
        "probe": "all_zero" in reasons,
        "resolution": "resolution" in reasons,
        "slowest": reasons & {"slower", "slower_class", "total"} and result.most_slowed,
        "wait": reasons & {"not_clear", "new_machine"},
        "instances_needed": result.instances_needed,
        "solvable": "too_few_timed" in reasons,
        "decidable": "speed_undecided" in reasons and result.decidable and not is_vast,
        "more_data": "speed_undecided" in reasons,
    }
    return next((case for case, applies in cases.items() if applies), None)


def _further_sentences(result: GateResult, options: GateOptions, sign: int) -> Iterator[Statement]:
    """Give what follows the release note and the verdict, the most important first."""
    if further := _in_order(result.reasons)[1:]:
        yield Statement("further_reasons", further, result, options, is_vital=True)
    names_slow = {"slow_instance", "slower_instance"}.intersection(result.reasons + result.waived)
    vital = {
        "cut_off": result.may_be_cut_off and "cut_off" not in result.reasons,
        "slow_instance": result.slow_instances
        and not names_slow
        and "slower" not in result.reasons + result.waived,
        "lost_before": result.lost_before and result.verdict == "pass",
        "floor": options.min_time and result.raised_times,
        "total": _total_disagrees(result, sign),
        "charged_runs": result.candidate_charged_runs or result.baseline_charged_runs,
    }
    for macro in (macro for macro, applies in vital.items() if applies):
        yield Statement(macro, result, is_vital=True)
    ends = result.interval or result.difference_interval
    has_size = result.speed_case not in ("unknown", "from_zero")
    if ends and ends[1] - ends[0] > 1e-9 * abs(ends[1]) and has_size:
        yield Statement("interval", result)
    if case := _advice(result):
        yield Statement("advice", result, case)
    if result.newly_unsolved and result.newly_solved:
        yield Statement("exchanges", result)


def _sentences(
    result: GateResult, options: GateOptions, is_alone: bool, is_first: bool, study: Study
) -> list[Statement]:
    """A gate that repeats another's comparison gives only its own verdict."""
    reason = next(iter(_in_order(result.reasons or result.waived)), None)
    verdict = Statement("verdict", result, options, is_alone, is_first, reason, is_vital=True)
    further = _further_sentences(result, options, study.spec.measures[result.measure].sign)
    if is_first:
        return [Statement("changes", result), verdict, *further]
    return [verdict, *(one for one in further if one.macro in ("further_reasons", "advice"))]


def _caveats(result: GateResult, sign: int) -> Iterator[Statement]:
    if result.observed_noise:
        yield Statement("noise_caveat", result)
    if result.on_other_machines and "new_machine" not in result.reasons:
        yield Statement("machines_caveat", result)
    is_far_better = result.ratio and result.ratio**sign <= _TOO_GOOD and not result.reached_zero
    if is_far_better and np.all(sign * result.pair.changes < 0):
        yield Statement("too_good_caveat", result)


def findings(outcome: Outcome[GateOptions, GateResult], study: Study) -> Iterator[Finding]:
    gates, histories = study.results_of(GateResult), study.results_of(HistoryResult)
    is_alone = len(gates) == 1 and not any(one.open for one in histories)
    if len(gates) > 1 and gates[0] is outcome.results[0]:
        is_history_alone = any(one.fails for one in histories) and not any(g.fails for g in gates)
        macro = "overall_by_history" if is_history_alone else "overall"
        yield Finding(Statement(macro, gates), Priority.DECISION)
    for result in outcome.results:
        here, history_in = Place(outcome.name, result.keys), _first_place(result, lineage_of, study)
        is_first = _first_place(result, comparison_of, study) == here
        yield Finding(
            Statement("finding", result, outcome.options, is_alone, is_first),
            Priority.DECISION,
            result.keys,
            caveats=list(_caveats(result, study.spec.measures[result.measure].sign)),
            all_caveats=Statement("caveats", result),
            sentences=_sentences(result, outcome.options, is_alone, is_first, study),
        )
        has_drifted = bool(result.history and result.history[-1].against_first.reasons)
        if result.history and (history_in == here or has_drifted):
            is_traced = any(one.keys == result.keys for one in histories)
            is_told = is_traced or result.history[-1].against_previous.reasons
            is_news = has_drifted and not is_told and not study.spec.builds.accepted
            priority = Priority.DECISION if is_news else Priority.ASIDE
            yield Finding(
                Statement("drift", result, outcome.options, history_in), priority, result.keys
            )


def checks(outcome: Outcome[GateOptions, GateResult], study: Study) -> Iterator[Check]:
    options = outcome.options
    for result in outcome.results:
        name = ", ".join([outcome.name, *result.keys])
        yield Check(
            name=name,
            verdict=result.verdict,
            fails=result.fails,
            statement=Statement("finding", result, options, False, True),
            details=_sentences(result, options, False, True, study)[2:],
            figures=Statement("figures", result),
        )
        for family in result.classes:
            fails = family.is_worse and options.per_class == "fail" and not result.waived
            yield Check(
                name=f"{name}, class {family.class_}",
                verdict="fail" if fails else "pass" if family.is_within else "inconclusive",
                fails=fails,
                statement=Statement("family", family, result),
            )
