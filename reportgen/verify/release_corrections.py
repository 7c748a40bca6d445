"""The results of gates and histories that release 1.2.0 corrected."""

from collections.abc import Callable
from typing import Any

from reportgen.analyses.releases.builds import foreign
from reportgen.analyses.releases.gate_model import GateResult
from reportgen.engine.study import Study

_VERDICT = r"(verdict|reasons|exits_with_failure|instances_needed)\b.*"
_BUT_THE_SETTINGS = r"(?!(dataset|measure|candidate|alpha|max_slowdown|scale|first)$).*"
_BUT_THE_HISTORY = rf"(?!history/){_BUT_THE_SETTINGS}"


def _has_another_baseline(result: GateResult, study: Study) -> bool:
    return result.is_baseline_adjusted


def _has_an_aggregate(result: GateResult, study: Study) -> bool:
    return study.spec.measures[result.measure].aggregate != "mean" and study.data.has_repeats


def _has_a_floor(result: GateResult, study: Study) -> bool:
    return bool((result.pair.means < result.min_time).any())


def _has_a_count_of_zero(result: GateResult, study: Study) -> bool:
    is_count = result.scale == "ratio" and not study.spec.is_duration(result.measure)
    return is_count and bool((study.data.run_scores(result.measure).values == 0).any())


def _has_a_foreign_failure(result: GateResult, study: Study) -> bool:
    data = study.data
    return bool(data.count(~data.solved)[foreign(data, result.measure)].any())


def _meets_a_new_rule(result: GateResult, study: Study) -> bool:
    reasons = {*result.reasons, *(result.fallback.reasons if result.fallback else ())}
    return bool(result.waived or reasons & {"not_clear", "solves_nothing", "all_zero", "inherited"})


# Each has the kinds, the paths, when it applies, and the reason.
RELEASE_CORRECTIONS: list[tuple[tuple[str, ...], str, Callable[[Any, Study], bool], str]] = [
    (
        ("release_gate",),
        _BUT_THE_HISTORY,
        _has_another_baseline,
        "the baseline is now the present level, without damaged builds",
    ),
    (
        ("release_gate",),
        _BUT_THE_SETTINGS,
        _has_an_aggregate,
        "a gate now compares the measure's own aggregate of the runs",
    ),
    (
        ("release_gate",),
        rf"total_ratio|(fallback/)?{_VERDICT}",
        _has_a_floor,
        "the total is now of the real values, also below `min_time`",
    ),
    (
        ("release_gate",),
        r"most_slowed/\d+/(baseline_time|candidate_time|ratio)",
        lambda result, study: result.raised_times > 0,
        "an instance's values are now those that were measured, also below the floor",
    ),
    (
        ("release_gate",),
        _BUT_THE_SETTINGS,
        _has_a_count_of_zero,
        "a 0 that is no time now counts as half the smallest positive value",
    ),
    (
        ("release_gate",),
        _BUT_THE_SETTINGS,
        _has_a_foreign_failure,
        "an instance that never gave the measure no longer fails in it",
    ),
    (
        ("release_gate",),
        rf"(fallback/)?{_VERDICT}",
        _meets_a_new_rule,
        "the verdict now allows for heavy tails, accepted builds, and empty or all-zero candidates",
    ),
    (
        ("release_history",),
        r"(changes|drifts|open|outliers|noise|exits_with_failure)\b.*",
        lambda result, study: True,
        "steps are now found by ranks, in single instances too, and judged by their own values",
    ),
]
