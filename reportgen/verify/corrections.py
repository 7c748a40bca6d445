"""The results that a release got wrong and a later one corrected. They are no forgeries."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from reportgen.analyses.paired.result import ComparisonResult
from reportgen.analyses.posteriors.bayesian_result import BayesianResult
from reportgen.analyses.rankings.friedman import FriedmanResult
from reportgen.analyses.rankings.per_instance import PerInstanceResult
from reportgen.analyses.releases.gate_model import GateResult
from reportgen.analyses.win_rates.binomial_result import BinomialResult
from reportgen.analyses.win_rates.gains import AboutHypothesis, gains_of
from reportgen.data.comparable import has_folds_as_units
from reportgen.engine.results import Scoped
from reportgen.engine.study import Study
from reportgen.names import DIRECTION_MARK, naturally
from reportgen.stats.posteriors import MOST_SINGLY_WEIGHED
from reportgen.verify.release_corrections import RELEASE_CORRECTIONS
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


def _matched_runs(result: ComparisonResult | BayesianResult, study: Study) -> bool:
    return bool(result.found.matchings)


def _claim_matched_runs(result: AboutHypothesis, study: Study) -> bool:
    # Holm's adjustment carries a change over to the other hypotheses.
    tested = {one.hypothesis for one in study.results_of(AboutHypothesis)}
    claims = (claim for claim in study.spec.hypotheses if claim.id in tested)
    return any(gains_of(claim, study).found.matchings for claim in claims)


def _tests_folds(result: ComparisonResult, study: Study) -> bool:
    return has_folds_as_units(study.data, np.unique(result.rows))


def _passes_over_failures(result: ComparisonResult, study: Study) -> bool:
    return bool((result.found.has_failure & ~result.values.failed).any())


def _denies_equivalence(result: BayesianResult, study: Study) -> bool:
    return any(p.verdict == "undecided" and p.p_rope >= 1 - result.alpha for p in result.pairs)


def _is_weighed_in_blocks(result: BayesianResult, study: Study) -> bool:
    return bool(result.samples) and any(pair.n > MOST_SINGLY_WEIGHED for pair in result.pairs)


def _has_valueless_runs(result: Scoped, study: Study) -> bool:
    return bool(study.data.events(result.measure).valueless.any())


_BUT_OPTIONS = r"(?!alpha|control|measure|rope|seed).*"
_BUT_THE_CLAIM = r"(?!p0|p1|gamma0|alpha|beta|case|hypothesis|algorithm|against).*"
_LIKE_RUNS = "two algorithms are now compared on equal numbers of runs"

CORRECTIONS = (
    *(Correction("1.2.0", *one) for one in RELEASE_CORRECTIONS),
    Correction("1.2.0", ("comparison", "bayesian"), _BUT_OPTIONS, _matched_runs, _LIKE_RUNS),
    Correction(
        "1.2.0",
        ("binomial_test", "sample_size", "size_anova"),
        _BUT_THE_CLAIM,
        _claim_matched_runs,
        _LIKE_RUNS,
    ),
    Correction(
        "1.2.0",
        ("comparison",),
        _BUT_OPTIONS,
        _tests_folds,
        "the folds of a single instance now get the corrected t-test",
    ),
    Correction(
        "1.2.0",
        ("comparison",),
        r"pairs/\d+/[ab]_solved|algorithms/\d+/solved",
        _passes_over_failures,
        "an instance with a failed run no longer counts as solved under a median or the best",
    ),
    Correction(
        "1.2.0",
        ("comparison",),
        r"reference|(algorithms|by_class|by_dataset)\b.*",
        lambda result, study: result.is_sparse,
        "where most instances are incomplete, the order now follows the pairs' wins",
    ),
    Correction(
        "1.2.0",
        ("bayesian",),
        r"pairs/\d+/verdict",
        _denies_equivalence,
        "equivalence now needs most differences, and their mean, to lie in the rope",
    ),
    Correction(
        "1.2.0",
        ("bayesian",),
        r"pairs/\d+/(p_a|p_rope|p_b|verdict)|focus",
        _is_weighed_in_blocks,
        "the posterior of many differences is now sampled with other random numbers",
    ),
    Correction(
        "1.2.0",
        ("anytime",),
        r"lead_changes\b.*",
        lambda *_: True,
        "the lead now changes between recorded budgets, not between points of a grid",
    ),
    Correction(
        "1.2.0",
        ("anytime",),
        r"(?!target|measure|dataset).*",
        _has_valueless_runs,
        "a failed run now has no value over time, as in the other analyses",
    ),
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
        _BUT_THE_CLAIM,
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
_MARKS_CLOSED = "a direction mark in a name now ends with that name"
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
    """Gives those that were corrected since this release, by their reason, and the others."""
    found = list(mismatches)
    if _version(release) < _version(_REORDERED.release) and _was_reordered(found, study):
        return {_REORDERED.reason: found}, []
    later = [one for one in CORRECTIONS if _version(release) < _version(one.release)]
    corrected: dict[str, list[Mismatch]] = {}
    others = []
    for mismatch in found:
        if correction := _correction_of(mismatch, study, later):
            corrected.setdefault(correction.reason, []).append(mismatch)
        elif _version(release) < [1, 2, 0] and DIRECTION_MARK.search(f"{mismatch}"):
            corrected.setdefault(_MARKS_CLOSED, []).append(mismatch)
        else:
            others.append(mismatch)
    # The disagreements follow from the rankings.
    return corrected, [one for one in others if not (corrected and one.steps[0] == "disagreements")]
