"""Traits of the data that make a comparison unfair or hollow."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from reportgen.data.observations import Observations
from reportgen.stats.common import Array, tied

_NOISE_NEAR_ZERO, _RELATIVE_NOISE = 1e-11, 1e-10
_LONE_FACTOR = 1e6  # above every value that is not lone
_PLACEHOLDER = 1e19  # solvers write such numbers for "none"
_SMALL_COUNT, _TELLING_DIGITS, _SHARE_OF_COPIES = 100, 5, 0.05
_FOLD = re.compile(r"(?<![a-z])(fold|resample|bootstrap|cv)[ _-]?\d", re.IGNORECASE)


@dataclass(frozen=True)
class UnequalRuns:
    instances: int
    instance: str  # where the numbers differ most
    most: tuple[str, int]  # an algorithm, and its runs
    fewest: tuple[str, int]


@dataclass(frozen=True)
class Copies:
    count: int
    instance: str  # the first of them
    original: str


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
    """More runs fail more often, and reach further into the tails, even of one algorithm."""
    if not data.has_repeats:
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


def most_incomplete(data: Observations, measure: str) -> tuple[str, int] | None:
    """Gives the algorithm that lacks a result on the most instances, and their number."""
    lacking = (data.count(data.events(measure).missing) == data.run_counts).sum(axis=0)
    return (data.algorithms[lacking.argmax()], int(lacking.max())) if lacking.any() else None


def most_valueless(data: Observations, measure: str) -> tuple[str, int] | None:
    """Gives the algorithm with the most runs that have no value, unless all have as many."""
    lacking = data.count(data.events(measure).missing).sum(axis=0)
    return (data.algorithms[lacking.argmax()], int(lacking.max())) if np.ptp(lacking) else None


def _is_telling(row: Array, is_own: Array) -> bool:
    """Tells whether another instance would hardly have these values by chance."""
    own = np.unique(row[is_own & np.isfinite(row)])
    is_small_count = (own == np.round(own)) & (np.abs(own) <= _SMALL_COUNT)
    digits = (f"{abs(value):.9e}".partition("e")[0].replace(".", "").rstrip("0") for value in own)
    return len(own) > 1 and not is_small_count.all() and sum(map(len, digits)) >= _TELLING_DIGITS


def copies(data: Observations, measure: str) -> Copies | None:
    """Instances with the very values of an earlier one, for every algorithm."""
    values = data.scores(measure).values
    fewest = max(2, _SHARE_OF_COPIES * len(values))
    # One number for each row settles most studies, however large.
    sums = np.nan_to_num(values) @ np.sqrt(np.arange(2, values.shape[1] + 2))
    if len(sums) - len(pd.unique(sums)) < fewest:
        return None
    _, first, counts = np.unique(sums, return_index=True, return_counts=True)
    distinct = pd.DataFrame(values[first])
    # A coarse scale repeats its values in rows that differ otherwise; a copy does not.
    is_own = ~distinct.apply(lambda column: column.duplicated(keep=False)).to_numpy()
    candidates = np.flatnonzero((counts > 1) & (is_own.sum(axis=1) > 1))
    copied = [at for at in candidates if _is_telling(values[first[at]], is_own[at])]
    count = int(np.sum(counts[copied] - 1))
    if count < fewest:
        return None
    original, copy = np.flatnonzero(sums == sums[first[copied].min()])[:2]
    return Copies(count, data.instances[copy], data.instances[original])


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
