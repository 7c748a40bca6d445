"""Checks of the assumptions behind Tukey's intervals.

A check fails only if the departure is both large and unlikely to be chance: small samples look
odd by luck, and large ones make harmless departures significant.
"""

from dataclasses import dataclass

import numpy as np
from scipy import special

from reportgen.stats.common import TIE_TOLERANCE, Array, holm, is_noise, midranks
from reportgen.stats.tukey import differences

CHANCE = 0.01
LEAST_NORMAL_CORRELATION = 0.98
MOST_SPREAD_TREND = 0.2
MOST_SPREAD_RATIO = 1.5
_MOST_POINTS = 50_000


@dataclass(frozen=True, kw_only=True)
class ResidualChecks:
    normal_correlation: float
    """Of the sorted residuals with normal scores."""
    spread_trend: float
    """The rank correlation of the residuals' sizes with the fitted values."""
    spread_ratio: float | None
    """The largest algorithm's spread over the smallest's; null if that is 0."""
    not_normal: bool
    """Whether the first is both low and significant."""
    spread_follows_fit: bool
    """Whether the second is both large and significant."""
    unequal_spreads: bool
    """The same for the third."""

    @property
    def failed(self) -> bool:
        return self.not_normal or self.spread_follows_fit or self.unequal_spreads


def normal_scores(n: int) -> Array:
    return special.ndtri((np.arange(1, n + 1) - 0.375) / (n + 0.25))


def _correlation(x: Array, y: Array) -> float:
    return float(np.corrcoef(x, y)[0, 1]) if np.ptp(x) and np.ptp(y) else 0.0


def _normal_p_value(correlation: float, n: int) -> float:
    """Gives Royston's approximation for the Shapiro–Francia statistic."""
    u = np.log(np.clip(n, 5, 5000))
    v = np.log(u)
    z = np.log(max(1 - correlation**2, 1e-300)) + 1.2725 - 1.0521 * (v - u)
    return float(special.ndtr(-z / (1.0308 - 0.26758 * (v + 2 / u))))


def _spread_p_value(residuals: Array) -> float:
    """Runs Levene's test in blocks, about the medians, or few instances would fail it."""
    sizes = np.abs(residuals - np.nanmedian(residuals, axis=0))
    sizes = sizes - np.nanmean(sizes, axis=1, keepdims=True)
    counts, means = np.isfinite(sizes).sum(axis=0), np.nanmean(sizes, axis=0)
    k = len(counts)
    df = counts.sum() - len(sizes) - k + 1
    between, within = counts @ means**2, np.nansum((sizes - means) ** 2)
    if is_noise((within / df) ** 0.5 / 100, residuals):
        return 1.0
    return float(special.fdtrc(k - 1, df, between / (k - 1) / (within / df)))


def check_residuals(values: Array, residuals: Array) -> ResidualChecks:
    shared = np.isfinite(values).sum(axis=1) > 1
    values, residuals = values[shared], residuals[shared]
    seen = np.isfinite(values)
    # Both selections are even over the sorted values, so the order of rows has no part in them.
    ordered = np.sort(residuals[seen])
    if len(ordered) > _MOST_POINTS:
        ordered = ordered[
            ((np.arange(_MOST_POINTS) + 0.5) * len(ordered) / _MOST_POINTS).astype(int)
        ]
    normal = _correlation(ordered, normal_scores(len(ordered)))
    rows = np.argsort(np.nanmean(values, axis=1), kind="stable")[:: seen.sum() // _MOST_POINTS + 1]
    fitted, sizes = (values - residuals)[rows][seen[rows]], np.abs(residuals[rows][seen[rows]])
    scale = np.full(len(sizes), 100 * np.abs(fitted).max())
    trend = _correlation(midranks(fitted, scale)[0], midranks(sizes, scale)[0])

    free = int(seen.sum()) - len(values)
    spreads = np.sqrt(np.nanmean(residuals**2, axis=0))
    ratio = None if is_noise(spreads.min(), values) else float(spreads.max() / spreads.min())
    return ResidualChecks(
        normal_correlation=normal,
        spread_trend=trend,
        spread_ratio=ratio,
        not_normal=normal < LEAST_NORMAL_CORRELATION and _normal_p_value(normal, free) < CHANCE,
        spread_follows_fit=abs(trend)
        > max(MOST_SPREAD_TREND, -float(special.ndtri(CHANCE / 2)) / free**0.5),
        unequal_spreads=(ratio is None or ratio > MOST_SPREAD_RATIO)
        and _spread_p_value(residuals) < CHANCE,
    )


def paired_holm(values: Array) -> tuple[Array, Array]:
    """Gives each pair's mean difference on shared instances, and its Holm-adjusted t-test."""
    seen = np.isfinite(values).astype(float)
    centred = values - np.nanmean(values, axis=1, keepdims=True)
    means = np.nanmean(centred, axis=0)
    centred = np.nan_to_num(centred - means)
    a, b = np.triu_indices(values.shape[1], 1)
    n, sums, squares = (seen.T @ seen)[a, b], centred.T @ seen, (centred**2).T @ seen
    total = sums[a, b] - sums[b, a]
    with np.errstate(divide="ignore", invalid="ignore"):
        spread = squares[a, b] + squares[b, a] - 2 * (centred.T @ centred)[a, b] - total**2 / n
        mean = total / n + differences(means)
        t = np.abs(mean) / np.sqrt(np.maximum(spread, 0) / (n - 1) / n)
        p_values = 2 * special.stdtr(n - 1, -t)
    # Between copies t is rounding error over rounding error, and would ease Holm's other levels.
    p_values[np.abs(mean) <= TIE_TOLERANCE * (np.abs(centred).max() + np.abs(means).max())] = 1
    return np.nan_to_num(mean), holm(np.nan_to_num(p_values, nan=1.0))
