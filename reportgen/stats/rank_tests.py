"""Friedman, Wilcoxon and Mann–Whitney tests of losses, where +∞ is a run without a value."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from scipy import special

from reportgen.stats.common import Array, midranks, tied
from reportgen.stats.quantities import (
    PValue,
)

EXACT_BELOW = 50


@dataclass(frozen=True, kw_only=True)
class FriedmanTest:
    """χ² is None if every instance is one tie; F is None too if all instances agree."""

    chi_squared: float | None
    p_value: PValue | None
    iman_davenport_f: float | None
    iman_davenport_p_value: PValue | None


@dataclass(frozen=True)
class RankTest:
    """`shift` is negative where the first sample is the better."""

    p_value: float
    shift: float


def friedman_test(losses: Array) -> tuple[FriedmanTest, Array]:
    """The test, and each algorithm's mean rank."""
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


@lru_cache(maxsize=EXACT_BELOW)
def _signed_rank_cdf(n: int) -> Array:
    counts = np.zeros(n * (n + 1) // 2 + 1)
    counts[0] = 1
    for rank in range(1, n + 1):
        counts[rank:] = counts[rank:] + counts[:-rank]
    return np.cumsum(counts) / 2.0**n


@lru_cache(maxsize=256)
def _rank_sum_cdf(m: int, n: int) -> Array:
    """From the Gaussian binomial coefficient, in exact integers."""
    counts = [1] + [0] * (m * n)
    for i in range(1, m + 1):
        for u in range(m * n, n + i - 1, -1):
            counts[u] -= counts[u - n - i]
        for u in range(i, m * n + 1):
            counts[u] += counts[u - i]
    return np.cumsum(np.array(counts, dtype=float)) / float(sum(counts))


def _two_sided(shift: float, variance: float, cdf: Array | None) -> RankTest:
    if cdf is not None:
        tail = cdf[round((len(cdf) - 1) / 2 - abs(shift))]
    else:
        tail = special.ndtr((0.5 - abs(shift)) / variance**0.5) if variance > 1e-9 else 1
    return RankTest(float(min(1, 2 * tail)), shift)


def signed_rank_test(a: Array, b: Array) -> RankTest:
    differ = ~tied(a, b)
    gaps, n = a[differ] - b[differ], int(differ.sum())
    if not n:
        return RankTest(1.0, 0.0)
    size = np.nan_to_num(np.maximum(np.abs(a), np.abs(b))[differ], posinf=0)
    ranks, ties = midranks(np.abs(gaps), size)
    shift = float(ranks[gaps > 0].sum() - n * (n + 1) / 4)
    exact = n < EXACT_BELOW and not ties and differ.all()
    variance = n * (n + 1) * (2 * n + 1) / 24 - ties / 48
    return _two_sided(shift, variance, _signed_rank_cdf(n) if exact else None)


def rank_sum_test(a: Array, b: Array) -> RankTest:
    m, n = len(a), len(b)
    ranks, ties = midranks(np.concatenate([a, b]))
    shift = float(ranks[:m].sum() - m * (m + n + 1) / 2)
    exact = max(m, n) < EXACT_BELOW and not ties
    variance = m * n / 12 * (m + n + 1 - ties / ((m + n) * (m + n - 1)))
    return _two_sided(shift, variance, _rank_sum_cdf(m, n) if exact else None)


def vargha_delaney(a: Array, b: Array) -> float:
    """The chance that a run of a beats a run of b, a tie counting half."""
    return 0.5 - rank_sum_test(a, b).shift / (len(a) * len(b))
