"""The paired differences that a Bayesian test is given, and the units that they are of."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from reportgen.analyses.instance_pool import Pool
from reportgen.data.comparable import Comparable, comparable, has_folds_as_units, runs_by_name
from reportgen.errors import Unsuitable
from reportgen.stats.common import Array, tied
from reportgen.stats.gaps import gaps_to

Scale = Literal["difference", "ratio", "gap"]
Unit = Literal["instance", "data_set", "sample"]


@dataclass(frozen=True)
class Differences:
    values: Array  # of losses, a − b; ±∞ where one side failed
    decided_by_failure: int
    left_out: int


@dataclass(frozen=True)
class Paired:
    """Losses on the chosen scale, in the columns of `found`; +∞ is a failure."""

    losses: Array
    unit: Unit
    datasets: Array
    found: Comparable

    def differences(self, pair: int) -> Differences:
        mine, theirs = self.losses[:, self.found.columns[pair]].T
        # Two failures give NaN and drop out: they are no evidence of equivalence.
        with np.errstate(invalid="ignore"):
            values = np.where(tied(mine, theirs) & np.isfinite(mine), 0.0, mine - theirs)
        if self.unit == "data_set":
            values = self._means(values)
        kept = values[np.isfinite(values) if self.unit == "sample" else ~np.isnan(values)]
        return Differences(kept, int(np.isinf(kept).sum()), len(values) - len(kept))

    def _means(self, values: Array) -> Array:
        """Averages each data set, which the side with more failures on it loses."""
        finite = np.isfinite(values)
        failures = np.bincount(self.datasets, np.where(np.isinf(values), np.sign(values), 0))
        sums = np.bincount(self.datasets, np.where(finite, values, 0))
        with np.errstate(invalid="ignore"):
            means = sums / np.bincount(self.datasets, finite)
        return np.where(failures == 0, means, np.copysign(np.inf, failures))


def _scaled(found: Comparable, scale: Scale, pool: Pool) -> Array:
    """A row is an instance, or a run on the only instance."""
    losses = found.upper
    if scale == "difference":
        return losses
    if scale == "gap":
        if (unfit := np.isnan(pool.optimum) | pool.optimum_is_zero).any():
            raise Unsuitable(
                f"gaps need an optimum other than 0, which {pool.instance(unfit.argmax())!r} lacks",
                "Give it under `instances`, or use `scale: difference`.",
            )
        return gaps_to(losses, pool.sign * pool.optimum[:, None], np.array(False))
    values = np.where(np.isfinite(losses), pool.sign * losses, 1)
    if (values <= 0).any():
        row, column = np.argwhere(values <= 0)[0]
        raise Unsuitable(
            f"ratios need positive values, and {found.algorithms[column]!r} has "
            f"{values[row, column]:g} on {pool.instance(min(row, len(pool.rows) - 1))!r}",
            "Give the measure a `floor`, or use `scale: difference`.",
        )
    return np.where(np.isfinite(losses), pool.sign * np.log(values), losses)


def paired(pool: Pool, pairs: list[tuple[int, int]], scale: Scale) -> Paired:
    data, names = pool.data, pool.algorithms
    datasets = np.unique(pool.dataset_codes, return_inverse=True)[1]
    unit: Unit = "instance"
    if has_folds_as_units(data, pool.rows):
        found, unit = runs_by_name(data, pool.measure, int(pool.rows[0]), names, pairs), "sample"
    else:
        found = comparable(data, pool.measure, pool.rows, names, pairs)
    if data.spec.resampled and data.spec.resampled.role == "instance":
        unit = "data_set" if datasets.any() else "sample"
    return Paired(_scaled(found, scale, pool), unit, datasets, found)
