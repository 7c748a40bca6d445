"""The results that a release got wrong and a later one corrected. They are no forgeries."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from reportgen.analyses.rankings.friedman import FriedmanResult
from reportgen.analyses.rankings.per_instance import PerInstanceResult
from reportgen.analyses.releases.gate_model import GateResult
from reportgen.analyses.win_rates.binomial_result import BinomialResult
from reportgen.engine.study import Study
from reportgen.names import naturally
from reportgen.verify.values import Mismatch

_RELATION = r"pairs/\d+/(p_value|better)|(order|ranks|letters|unbeaten|within_tiers)\b.*"
_VERDICT = r"(verdict|reasons|exits_with_failure|instances_needed)\b.*"
_FIRST_REASONS = {
    *("wrong_answer", "solves_fewer", "too_many_lost", "slower", "speed_undecided"),
    *("too_few_timed", "lost_more", "incomplete", "unchecked", "cut_off"),
}


@dataclass(frozen=True)
class Correction:
    release: str  # the first that is right
    kinds: tuple[str, ...]
    paths: str  # a pattern, within one result
    applies: Callable[[Any, Study], bool]  # to this recomputed result
    reason: str


def _is_sign_test(result: FriedmanResult, study: Study) -> bool:
    return result.is_sign_test


def _has_ties(result: FriedmanResult | PerInstanceResult, study: Study) -> bool:
    return result.has_tied_tests


def _rests_on_rank_tests(result: object, study: Study) -> bool:
    # A resample repeats instances, so it has ties even if the data have none.
    rankings = study.results_of(FriedmanResult)
    return any(one.posthoc == "wilcoxon" or _is_sign_test(one, study) for one in rankings)


def _has_failures(result: object, study: Study) -> bool:
    tested = study.results_of(BinomialResult)
    if tested:
        return any(one.decided_by_failure for one in tested)
    return not study.data.solved.all()


def _meets_a_guard(result: GateResult, study: Study) -> bool:
    return not set(result.reasons) <= _FIRST_REASONS


def _has_answers(result: GateResult, study: Study) -> bool:
    return bool(result.answers_checked or result.wrong)


def _is_undecided(result: GateResult, study: Study) -> bool:
    return result.verdict == "inconclusive"


CORRECTIONS = (
    Correction(
        "1.1.0",
        ("friedman",),
        _RELATION,
        _is_sign_test,
        "two algorithms are now compared by the exact sign test",
    ),
    Correction(
        "1.1.0", ("friedman",), _RELATION, _has_ties, "the signed-rank test is now exact under ties"
    ),
    Correction(
        "1.1.0",
        ("per_instance",),
        r"can_reject|algorithms/\d+/\w+|instances/\d+/algorithms/\d+/(p_value|p_holm|outcome)",
        _has_ties,
        "the tests on each instance are now exact under ties",
    ),
    Correction(
        "1.1.0",
        ("consensus", "rank_stability"),
        r"(?!n$|alpha|seed|resamples).*",
        _rests_on_rank_tests,
        "it rests on rank tests that are now exact",
    ),
    Correction(
        "1.1.0",
        ("binomial_test", "sample_size", "size_anova"),
        r"(?!p0|p1|gamma0|alpha|beta|case|hypothesis|algorithm|against).*",
        _has_failures,
        "a failed run is no success now, and a timeout only a lower bound",
    ),
    Correction(
        "1.1.0",
        ("release_gate",),
        _VERDICT,
        _meets_a_guard,
        "a pass must now clear guards on total time, crashes, families and the baseline",
    ),
    Correction(
        "1.1.0",
        ("release_gate",),
        rf"{_VERDICT}|(wrong|answers_).*",
        _has_answers,
        "answers are now checked against infeasibility, bounds and statuses too",
    ),
    Correction(
        "1.1.0",
        ("release_gate",),
        "instances_needed",
        _is_undecided,
        "the instances needed no longer rest on an estimate that touches the margin",
    ),
)
_REORDERED = Correction(
    "1.1.0", (), "", lambda *_: True, "releases are now ordered as PEP 440 and SemVer order them"
)


def _version(release: str) -> list[int]:
    return [int(part[:9]) for part in re.findall(r"\d+", release)[:3]]


def _correction_of(mismatch: Mismatch, study: Study, later: list[Correction]) -> Correction | None:
    match mismatch.steps:
        case ("analyses", str(name), "results", int(index), *inner):
            outcome, path = study.outcomes[name], "/".join(map(str, inner))
            for one in later:
                is_about = outcome.kind in one.kinds and re.fullmatch(one.paths, path)
                if is_about and one.applies(outcome.results[index], study):
                    return one
    return None


def _was_reordered(found: list[Mismatch], study: Study) -> bool:
    moved = [one for one in found if one.steps[:2] == ("data", "algorithms") and one.steps[2:]]
    was = [naturally(study.data.algorithms)[int(one.steps[2])] for one in moved]
    return bool(moved) and not study.spec.algorithms and was == [one.stated for one in moved]


def sort_out(
    mismatches: Iterable[Mismatch], release: str, study: Study
) -> tuple[dict[str, list[Mismatch]], list[Mismatch]]:
    """Those that were corrected since this release, by their reason, and the others."""
    found = list(mismatches)
    if _version(release) < _version(_REORDERED.release) and _was_reordered(found, study):
        return {_REORDERED.reason: found}, []
    later = [one for one in CORRECTIONS if _version(release) < _version(one.release)]
    corrected: dict[str, list[Mismatch]] = {}
    others = []
    for mismatch in found:
        if correction := _correction_of(mismatch, study, later):
            corrected.setdefault(correction.reason, []).append(mismatch)
        else:
            others.append(mismatch)
    # The disagreements follow from the rankings.
    return corrected, [one for one in others if not (corrected and one.steps[0] == "disagreements")]
