"""Steps and drifts in a noisy series, by exact penalised segmentation."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy import special

from reportgen.stats.common import Array
from reportgen.stats.machine import spread_of_steps
from reportgen.stats.rank_steps import LEAST_LEVELS

_ODD = 3  # standard deviations from both neighbours
_SHORTEST_DRIFT = 8
_PLAUSIBLE = 6  # in squared deviations: a likelihood ratio of 20


@dataclass(frozen=True)
class Shift:
    """Places are in the series. A step has `start` equal to `end`."""

    start: int  # the first that has moved
    end: int  # the first at the new level
    earliest: int
    latest: int
    before: slice
    after: slice
    size: float
    error: float


@dataclass(frozen=True)
class Segmentation:
    cuts: list[int]
    shifts: list[Shift]
    outliers: list[int]
    fitted: Array
    sd: float
    df: float


def partition(levels: Array, penalty: float) -> list[int]:
    """Find the stretches, of two or more, with the least squared error plus penalties."""
    n, sums = len(levels), np.append(0, np.cumsum(levels - levels.mean()))
    cost, last = np.append(0, np.full(n, np.inf)), np.zeros(n + 1, dtype=int)
    for end in range(2, n + 1):
        costs = cost[: end - 1] - (sums[end] - sums[: end - 1]) ** 2 / np.arange(end, 1, -1)
        last[end] = costs.argmin()
        cost[end] = costs[last[end]] + penalty
    bounds = [n]
    while bounds[-1]:
        bounds.append(int(last[bounds[-1]]))
    return bounds[::-1]


def _means(levels: Array, bounds: list[int]) -> Array:
    return np.repeat([levels[a:b].mean() for a, b in pairwise(bounds)], np.diff(bounds))


def autocorrelation(residuals: Array) -> float:
    """Give that of neighbours, held between 0 and 0.6."""
    lag = float(residuals[1:] @ residuals[:-1] / max(residuals @ residuals, 1e-300))
    return min(max(lag, 0), 0.6)


def _odd(levels: Array, sd: float) -> Array:
    padded = np.pad(levels, 1, mode="reflect")
    return np.abs(levels - np.median([padded[:-2], levels, padded[2:]], axis=0)) > _ODD * sd


def _best_ramp(levels: Array) -> tuple[float, int, int, Array]:
    """Fit a slope between two levels; give the squared error, the slope's ends, and the fit."""
    n, centred = len(levels), levels - levels.mean()
    grid = np.unique(np.linspace(0, n - 1, 30).round().astype(int))
    starts, ends = (grid[at] for at in np.nonzero(grid - grid[:, None] >= _SHORTEST_DRIFT))
    if not len(starts):
        return np.inf, 0, 0, levels
    ramps = np.clip(np.arange(float(n)), starts[:, None], ends[:, None])
    ramps -= ramps.mean(axis=1, keepdims=True)
    products, squares = ramps @ centred, np.einsum("ij,ij->i", ramps, ramps)
    best = int(np.argmax(products**2 / squares))
    fit = ramps[best] * products[best] / squares[best]
    error = float(np.sum((centred - fit) ** 2))
    return error, int(starts[best]) + 1, int(ends[best]), fit + levels.mean()


def _step(levels: Array, low: int, at: int, high: int, variance: float) -> Shift:
    part, counts = levels[low:high], np.arange(1, high - low)
    gains = np.cumsum(part - part.mean())[:-1] ** 2 * (1 / counts + 1 / counts[::-1])
    plausible = low + counts[gains >= gains[at - low - 1] - _PLAUSIBLE * variance]
    size = float(levels[at:high].mean() - levels[low:at].mean())
    error = float(np.sqrt(variance * (1 / (at - low) + 1 / (high - at))))
    return Shift(
        at, at, int(plausible[0]), int(plausible[-1]), slice(low, at), slice(at, high), size, error
    )


def _shifts(
    levels: Array, bounds: list[int], variance: float, penalty: float, may_drift: bool
) -> tuple[list[Shift], Array]:
    """Steps in one direction become a drift where a slope explains them better."""
    fitted, shifts, first = _means(levels, bounds), [], 1
    steps = [
        _step(levels, low, at, high, variance)
        for low, at, high in zip(bounds, bounds[1:], bounds[2:], strict=False)
    ]
    if not may_drift:
        return steps, fitted
    while first < len(bounds) - 1:
        last = first
        while last < len(steps) and steps[last].size * steps[first - 1].size > 0:
            last += 1
        for end in range(last, first - 1, -1):
            span = slice(bounds[first - 1], bounds[end + 1])
            error, start, stop, fit = _best_ramp(levels[span])
            as_steps = (
                np.sum((levels - _means(levels, bounds))[span] ** 2) + (end - first) * penalty
            )
            if error + _PLAUSIBLE * variance < as_steps:
                start, stop, fitted[span] = span.start + start, span.start + stop, fit
                size = float(fit[-1] - fit[0])
                spread = abs(size) * float(np.sqrt(variance / np.sum((fit - fit.mean()) ** 2)))
                shifts.append(
                    Shift(
                        start,
                        stop,
                        start,
                        stop,
                        steps[first - 1].before,
                        steps[end - 1].after,
                        size,
                        spread,
                    )
                )
                first = end + 1
                break
        else:
            shifts.append(steps[first - 1])
            first += 1
    return shifts, fitted


def segment(
    series: Array,
    least_sd: float,
    searches: int = 1,
    cuts: Sequence[int] | None = None,
    may_drift: bool = True,
) -> Segmentation:
    """Describe the steps at `cuts`, or else those that least squares find. NaN is no level.

    `searches` counts the series that are examined, which share the error rate.
    """
    places = np.flatnonzero(~np.isnan(series))
    if len(places) < LEAST_LEVELS:
        return Segmentation([], [], [], np.full(len(series), np.nan), 0.0, 1.0)
    sd, df = spread_of_steps(np.diff(series[places]))
    sd = max(sd, least_sd, 1e-9)
    is_odd = _odd(series[places], sd)
    # The first and last levels have one neighbour, which may be the odd one.
    for end, inner in ((0, 1), (-1, -2)):
        is_odd[end] &= not is_odd[inner]
    kept = places[~is_odd] if (~is_odd).sum() > 1 else places
    levels = series[kept]
    # 3 ln n, raised as a t is raised above a z where few levels tell the noise.
    z = np.sqrt(3 * np.log(max(len(levels), 30)) + 2 * np.log(searches))
    threshold = float(special.stdtrit(max(df, 3) * 1.5, special.ndtr(-z))) ** 2

    def bounds(variance: float) -> list[int]:
        if cuts is None:
            return partition(levels, threshold * variance)
        return sorted({0, *np.searchsorted(kept, cuts).tolist(), len(kept)})

    lag = autocorrelation(levels - _means(levels, bounds(sd**2)))
    variance = sd**2 * (1 + lag) / (1 - lag) ** 2
    found = bounds(variance)
    shifts, fitted = _shifts(levels, found, variance, threshold * variance, may_drift)
    at = [*kept.tolist(), len(series)]
    return Segmentation(
        [at[bound] for bound in found[1:-1]],
        [
            Shift(
                at[s.start],
                at[s.end],
                at[s.earliest],
                at[s.latest],
                slice(at[s.before.start], at[s.before.stop]),
                slice(at[s.after.start], at[s.after.stop]),
                s.size,
                s.error,
            )
            for s in shifts
        ],
        places[is_odd].tolist(),
        fitted[np.maximum(np.searchsorted(kept, np.arange(len(series)), side="right") - 1, 0)],
        sd,
        df,
    )


def known_means(values: Array, axis: int) -> Array:
    """Pass over NaN, and give NaN without a warning where nothing is known."""
    with np.errstate(invalid="ignore"):
        return np.nansum(values, axis=axis) / np.sum(~np.isnan(values), axis=axis)


def sampling_error(logs: Array) -> float:
    """Give the error of a build's mean over the instances: the least noise that there can be."""
    changes = np.diff(logs, axis=1)
    counts = np.sum(~np.isnan(changes), axis=0)
    squares = known_means((changes - known_means(changes, 0)) ** 2, 0)[counts > 1]
    return float(np.sqrt(np.median(squares / (counts[counts > 1] - 1)) / 2)) if len(squares) else 0


def without_instance_effects(logs: Array) -> Array:
    """Fit instance + build to instances × builds by least squares, and take the first out."""
    levels = np.zeros(logs.shape[1])
    for _ in range(300):
        rest = logs - known_means(logs - levels, 1)[:, None]
        before, levels = levels, np.nan_to_num(known_means(rest, 0))
        if np.abs(levels - before).max() < 1e-10:
            break
    return rest
