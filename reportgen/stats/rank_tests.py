"""Friedman, Wilcoxon and Mann–Whitney tests of losses, where +∞ is a run without a value."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from scipy import special

from reportgen.stats.common import Array, midranks, rejects, tied
from reportgen.stats.quantities import (
    PValue,
)

EXACT_BELOW = 50
MOST_TIED_RUNS = 10  # on either side, for an exact rank-sum test under ties


@dataclass(frozen=True, kw_only=True)
class FriedmanTest:
    chi_squared: float | None
    """Friedman's statistic; null if every instance is one tie."""
    p_value: PValue | None
    """Of that statistic."""
    iman_davenport_f: float | None
    """Its F form; null too if all instances agree."""
    iman_davenport_p_value: PValue | None
    """Of the F form."""


@dataclass(frozen=True)
class RankTest:
    """`shift` is negative where the first sample is the better."""

    p_value: float
    shift: float
    has_ties: bool = False


def friedman_test(losses: Array) -> tuple[FriedmanTest, Array]:
    """Gives the test, and each algorithm's mean rank."""
    n, k = losses.shape
    ranks, ties = midranks(losses)
    mean_ranks = ranks.mean(axis=0)
    variance = n * k * (k + 1) - ties / (k - 1)
    chi_squared = p_value = f = f_p_value = None
    if variance > 1e-9:
        chi_squared = float(12 * n * n * np.sum((mean_ranks - (k + 1) / 2) ** 2) / variance)
        p_value = float(special.chdtrc(k - 1, chi_squared))
        if chi_squared < n * (k - 1) * (1 - 1e-12):
            f = (n - 1) * chi_squared / (n * (k - 1) - chi_squared)
            f_p_value = float(special.fdtrc(k - 1, (k - 1) * (n - 1), f))
    test = FriedmanTest(
        chi_squared=chi_squared,
        p_value=p_value,
        iman_davenport_f=f,
        iman_davenport_p_value=f_p_value,
    )
    return test, mean_ranks


@lru_cache(maxsize=4096)
def _signed_rank_cdf(doubled_ranks: bytes) -> Array:
    """Of twice the sum of the positive ranks; doubled, mid-ranks are whole numbers."""
    counts = np.zeros(sum(doubled_ranks) + 1)
    counts[0] = 1
    for rank in doubled_ranks:
        counts[rank:] = counts[rank:] + counts[:-rank]
    return np.cumsum(counts) / 2.0 ** len(doubled_ranks)


@lru_cache(maxsize=1024)
def _tied_rank_sum_cdf(doubled_ranks: bytes, m: int) -> Array:
    """Gives the distribution of twice the sum of m ranks that are drawn from these."""
    counts = np.zeros((m + 1, sum(doubled_ranks) + 1))
    counts[0, 0] = 1
    for rank in doubled_ranks:
        counts[1:, rank:] = counts[1:, rank:] + counts[:-1, :-rank]
    return np.cumsum(counts[m]) / counts[m].sum()


@lru_cache(maxsize=256)
def _rank_sum_cdf(m: int, n: int) -> Array:
    """Counts by the Gaussian binomial coefficient, in exact integers."""
    counts = [1] + [0] * (m * n)
    for i in range(1, m + 1):
        for u in range(m * n, n + i - 1, -1):
            counts[u] -= counts[u - n - i]
        for u in range(i, m * n + 1):
            counts[u] += counts[u - i]
    return np.cumsum(np.array(counts, dtype=float)) / float(sum(counts))


def _normal_tail(shift: Any, variance: Any) -> Any:
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.where(variance > 1e-9, special.ndtr((0.5 - np.abs(shift)) / variance**0.5), 1.0)


def _doubled(ranks: Array) -> bytes:
    return np.sort(2 * ranks).astype(np.uint8).tobytes()


def signed_rank_tests(gaps: Array, sizes: Array) -> tuple[Array, Array, Array]:
    """Gives, for each row of differences, its p-value, its shift, and whether it has ties or zeros.

    NaN is no difference. `sizes` are those of the numbers that were subtracted.
    """
    known = ~np.isnan(gaps)
    counted = known & (gaps != 0)
    n = counted.sum(axis=1)
    # What is not counted takes the first places, which are then taken off again.
    places, _ = midranks(np.where(counted, np.abs(gaps), -np.inf), np.where(counted, sizes, 0))
    ranks = np.where(counted, places - (gaps.shape[1] - n)[:, None], 0)
    shifts = np.where(gaps > 0, ranks, 0).sum(axis=1) - ranks.sum(axis=1) / 2
    squares = (ranks**2).sum(axis=1)
    tails = _normal_tail(shifts, squares / 4)
    for row in np.flatnonzero((n > 0) & (n < EXACT_BELOW)):
        cdf = _signed_rank_cdf(_doubled(ranks[row, counted[row]]))
        tails[row] = cdf[round((len(cdf) - 1) / 2 - 2 * abs(shifts[row]))]
    has_ties = (n < known.sum(axis=1)) | (squares < n * (n + 1.0) * (2 * n + 1) / 6 - 0.1)
    return np.minimum(1, 2 * tails), shifts, has_ties


def signed_rank_test(a: Array, b: Array) -> RankTest:
    with np.errstate(invalid="ignore"):
        gaps = np.where(tied(a, b), 0, a - b)
    sizes = np.nan_to_num(np.maximum(np.abs(a), np.abs(b)), posinf=0)
    return RankTest(*(one.item() for one in signed_rank_tests(gaps[None], sizes[None])))


def sign_test(a: Array, b: Array) -> RankTest:
    """Tests exactly and two-sided, with ties dropped."""
    differ = ~tied(a, b)
    n, worse = int(differ.sum()), int(np.sum(differ & (a > b)))
    tail = special.bdtr(min(worse, n - worse), n, 0.5) if n else 1
    return RankTest(float(min(1, 2 * tail)), worse - n / 2)


def signs_can_reject(n: int, tests: int, alpha: float) -> bool:
    """Tells whether n wins in n would be significant in the first of Holm's steps."""
    return bool(rejects(2.0 ** (1 - n) * tests, alpha))


def rank_sum_test(a: Array, b: Array) -> RankTest:
    m, n = len(a), len(b)
    ranks, ties = midranks(np.concatenate([a, b]))
    centre = m * (m + n + 1) / 2
    shift = float(ranks[:m].sum() - centre)
    if max(m, n) < EXACT_BELOW and not ties:
        p_value = 2 * _rank_sum_cdf(m, n)[round(m * n / 2 - abs(shift))]
    elif max(m, n) <= MOST_TIED_RUNS:
        # Under ties the distribution need not be symmetric, so each tail is counted.
        cdf = _tied_rank_sum_cdf(_doubled(ranks), m)
        low, high = round(2 * (centre - abs(shift))), round(2 * (centre + abs(shift)))
        p_value = cdf[low] + 1 - cdf[min(high, len(cdf)) - 1]
    else:
        variance = m * n / 12 * (m + n + 1 - ties / ((m + n) * (m + n - 1)))
        p_value = 2 * _normal_tail(shift, variance)
    return RankTest(float(min(1, p_value)), shift, bool(ties))


def vargha_delaney(a: Array, b: Array) -> float:
    """Gives the chance that a run of a beats a run of b, a tie counting half."""
    return 0.5 - rank_sum_test(a, b).shift / (len(a) * len(b))
