"""What every procedure shares: the tie rule, the decision rule, Holm's correction and ranks."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import special

from reportgen.errors import Unsuitable
from reportgen.stats.quantities import (
    PValue,
)

Array = NDArray[Any]
Interval = tuple[float, float]

TIE_TOLERANCE = 1e-12


def tied(a: Any, b: Any) -> Array:
    with np.errstate(invalid="ignore"):
        gap = np.abs(a - b)
        close = gap <= TIE_TOLERANCE * np.maximum(np.abs(a), np.abs(b))
    return (a == b) | (close & np.isfinite(gap))


def rejects(p_value: Any, alpha: float) -> Any:
    """Tells whether p ≤ α, where an exact p-value that equals α may be off in its last bit."""
    return p_value <= alpha * (1 + TIE_TOLERANCE)


def is_noise(spread: float, values: Array) -> bool:
    """Tells whether a standard deviation is no more than the rounding error of these values."""
    return bool(spread <= 1e-14 * np.nanmax(np.abs(values), initial=0))


def fits_exactly(spread: float, values: Array) -> bool:
    """Tells whether a residual standard deviation is only rounding error. Rows are instances.

    Refuses where it merely looks so beside a huge tie, such as a solver's 1e20 for "none".
    """
    if not is_noise(spread, values):
        return False
    differing = values[~tied(np.nanmin(values, axis=1), np.nanmax(values, axis=1))]
    if not len(differing):
        return True
    if np.nanmax(np.abs(differing)) < 1e-140:
        raise Unsuitable(
            "the values that differ are too near 0 to have a variance",
            "Use `transform: log`, or `friedman`.",
        )
    if not is_noise(spread / 100, differing):
        raise Unsuitable(
            f"values as large as {np.nanmax(np.abs(values)):g} drown the differences on the other "
            "instances in rounding error",
            "Use `transform: log`, or `friedman`.",
        )
    return True


def holm(p_values: Any) -> Array:
    # statsmodels' version imports scipy.stats, which takes longer than most whole analyses.
    p = np.asarray(p_values, dtype=float)
    order = np.argsort(p, kind="stable")
    adjusted = np.empty_like(p)
    adjusted[order] = np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1))
    return np.minimum(adjusted, 1)


def rank_bounds(values: Array, scale: Any = None) -> tuple[Array, Array]:
    """Gives the first and last place of each value's tie group along the last axis, counted from 1.

    `scale` is the size of the numbers that the values were computed from, if they are differences.
    """
    order = np.argsort(values, axis=-1, kind="stable")
    ordered = np.take_along_axis(values, order, axis=-1)
    same = tied(ordered[..., 1:], ordered[..., :-1])
    if scale is not None:
        size = np.take_along_axis(scale, order, axis=-1)
        with np.errstate(invalid="ignore"):
            same |= np.diff(ordered) <= 1e-14 * np.maximum(size[..., 1:], size[..., :-1])
    count = values.shape[-1]
    places = np.arange(1, count + 1, dtype=np.int32)
    edge = np.zeros((*values.shape[:-1], 1), dtype=bool)
    starts = np.where(np.concatenate([edge, same], axis=-1), 0, places)
    ends = np.where(np.concatenate([same, edge], axis=-1), count, places)
    first, last = np.empty_like(starts), np.empty_like(ends)
    np.put_along_axis(first, order, np.maximum.accumulate(starts, axis=-1), axis=-1)
    np.put_along_axis(last, order, np.minimum.accumulate(ends[..., ::-1], -1)[..., ::-1], axis=-1)
    return first, last


def midranks(values: Array, scale: Any = None) -> tuple[Array, float]:
    """Average ranks along the last axis, and Σ(t³ − t) over the tie groups."""
    first, last = rank_bounds(values, scale)
    sizes = (last - first + 1).astype(float)
    return (first + last) / 2, float(np.sum(sizes**2 - 1))


def standard_deviation(values: Array) -> float:
    """Works also for values such as 1e-200, whose squares are 0."""
    exponent = np.frexp(np.abs(values).max())[1]
    return float(np.ldexp(np.ldexp(values, -exponent).std(ddof=1), exponent))


def t_interval(values: Array, alpha: float) -> Interval:
    mean, n = float(values.mean()), len(values)
    half = float(special.stdtrit(n - 1, 1 - alpha / 2) * standard_deviation(values) / np.sqrt(n))
    return mean - half, mean + half


@dataclass(frozen=True)
class PairedT:
    """`t` and `p_value` are None where the differences do not vary."""

    n: int
    """The instances where both have a value."""
    mean: float
    """Of the differences."""
    sd: float
    """Their standard deviation."""
    t: float | None
    """The statistic."""
    p_value: PValue | None
    """Two-sided."""


def paired_t(a: Array, b: Array) -> PairedT | None:
    both = np.isfinite(a) & np.isfinite(b)
    a, b = a[both], b[both]
    # A tie adds no rounding error, however large its values are beside the other instances'.
    differ = ~tied(a, b)
    differences = np.where(differ, a - b, 0.0)
    n = len(differences)
    if n < 2:
        return None
    mean, sd = float(differences.mean()), standard_deviation(differences)
    if is_noise(sd, np.maximum(np.abs(a), np.abs(b))[differ]):
        return PairedT(n, mean, 0.0, None, None)
    t = mean / sd * n**0.5
    return PairedT(n, mean, sd, t, float(2 * special.stdtr(n - 1, -abs(t))))


def row_medians(values: Array) -> Array:
    """Passes over NaN and, unlike NumPy, does not warn of a row that has nothing else."""
    ordered, counts = np.sort(values, axis=1), np.sum(~np.isnan(values), axis=1)
    rows = np.arange(len(values))
    return (ordered[rows, np.maximum(counts - 1, 0) // 2] + ordered[rows, counts // 2]) / 2
