"""Traits of the data that make a comparison unfair or hollow."""

import re
from dataclasses import dataclass

import numpy as np

from reportgen.data.observations import Observations
from reportgen.stats.common import tied

_NOISE_NEAR_ZERO, _RELATIVE_NOISE = 1e-11, 1e-10
_LONE_FACTOR = 1e6  # above every value that is not lone
_PLACEHOLDER = 1e19  # solvers write such numbers for "none"
_FOLD = re.compile(r"(?<![a-z])(fold|resample|bootstrap|cv)[ _-]?\d", re.IGNORECASE)


@dataclass(frozen=True)
class UnequalRuns:
    instances: int
    instance: str  # where the numbers differ most
    most: tuple[str, int]  # an algorithm, and its runs
    fewest: tuple[str, int]


@dataclass(frozen=True)
class Noise:
    instances: int
    instance: str
    low: float
    difference: float


@dataclass(frozen=True)
class LoneValues:
    count: int
    algorithm: str
    instance: str
    value: float  # the largest of them
    others: float  # the size of the largest other value


def unequal_runs(data: Observations, measure: str) -> UnequalRuns | None:
    """The best of many runs is better than the best of few, even of the same algorithm."""
    if data.spec.measures[measure].aggregate not in ("best", "worst") or not data.has_repeats:
        return None
    counts = data.run_counts - data.count(data.events(measure).missing)
    present = np.where(counts > 0, counts, counts.max(axis=1, keepdims=True))
    spread = np.ptp(present, axis=1)
    if not spread.any():
        return None
    row = int(spread.argmax())
    most, fewest = (
        (data.algorithms[column], int(counts[row, column]))
        for column in (counts[row].argmax(), present[row].argmin())
    )
    return UnequalRuns(int(np.count_nonzero(spread)), data.instances[row], most, fewest)


def rounding_noise(data: Observations, measure: str) -> Noise | None:
    if data.spec.is_time(measure):
        return None
    ordered = np.sort(data.scores(measure).values, axis=1)
    low, high = ordered[:, :-1], ordered[:, 1:]
    size = np.maximum(np.abs(low), np.abs(high))
    close = (size < _NOISE_NEAR_ZERO) | (high - low < np.minimum(_RELATIVE_NOISE * size, 1e-3))
    close[close] = ~tied(low[close], high[close])
    if not close.any():
        return None
    at = tuple(np.argwhere(close)[0])
    count = int(close.any(axis=1).sum())
    return Noise(count, data.instances[at[0]], float(low[at]), float(high[at] - low[at]))


def lone_values(data: Observations, measure: str) -> LoneValues | None:
    values = data.scores(measure).values
    sizes = np.nan_to_num(np.abs(values))
    if measure == data.spec.limited_measure or sizes.max() < _LONE_FACTOR:
        return None
    is_large = sizes > _LONE_FACTOR * max(1, np.quantile(sizes, 0.6))
    # An instance that is large for everyone is just large.
    is_large &= ~is_large.all(axis=1, keepdims=True) | (sizes >= _PLACEHOLDER)
    others = sizes[~is_large].max()
    if not is_large.any() or sizes[is_large].min() < _LONE_FACTOR * others:
        return None
    row, column = np.argwhere(sizes == sizes.max())[0]
    place = data.algorithms[column], data.instances[row]
    return LoneValues(int(is_large.sum()), *place, float(values[row, column]), float(others))


def role_named_like_folds(data: Observations) -> str | None:
    if data.spec.resampled:
        return None
    for role, labels in (("instance", data.instances), ("run", data.runs.run)):
        if len(labels.names) > 1 and all(map(_FOLD.search, labels.names)):
            return role
    return None
