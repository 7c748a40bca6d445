"""The paired differences that a Bayesian test is given, and the units that they are of."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from reportgen.analyses.instance_pool import Pool
from reportgen.engine.study import Study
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
    """Losses on the chosen scale, with a column for each algorithm; +∞ is a failure."""

    losses: Array
    unit: Unit
    datasets: Array

    def differences(self, a: int, b: int) -> Differences:
        mine, theirs = self.losses[:, a], self.losses[:, b]
        # Two failures give NaN and drop out: they are no evidence of equivalence.
        with np.errstate(invalid="ignore"):
            values = np.where(tied(mine, theirs) & np.isfinite(mine), 0.0, mine - theirs)
        if self.unit == "data_set":
            values = self._means(values)
        kept = values[np.isfinite(values) if self.unit == "sample" else ~np.isnan(values)]
        return Differences(kept, int(np.isinf(kept).sum()), len(values) - len(kept))

    def _means(self, values: Array) -> Array:
        """Of each data set, which the side with more failures on it loses."""
        finite = np.isfinite(values)
        failures = np.bincount(self.datasets, np.where(np.isinf(values), np.sign(values), 0))
        sums = np.bincount(self.datasets, np.where(finite, values, 0))
        with np.errstate(invalid="ignore"):
            means = sums / np.bincount(self.datasets, finite)
        return np.where(failures == 0, means, np.copysign(np.inf, failures))


def _scaled(losses: Array, scale: Scale, pool: Pool) -> Array:
    """A row is an instance, or a run on the only instance."""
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
            f"ratios need positive values, and {pool.algorithms[column]!r} has "
            f"{values[row, column]:g} on {pool.instance(min(row, len(pool.rows) - 1))!r}",
            "Give the measure a `floor`, or use `scale: difference`.",
        )
    return np.where(np.isfinite(losses), pool.sign * np.log(values), losses)


def _runs_side_by_side(pool: Pool) -> Array:
    data, instance = pool.data, int(pool.rows[0])
    charged = data.events(pool.measure).charged
    losses = np.where(charged, np.inf, data.run_scores(pool.measure).losses)
    spans = [data.runs_of(instance, column) for column in data.columns(pool.algorithms)]
    names = [data.runs.run.codes[span] for span in spans]
    for algorithm, own in zip(pool.algorithms[1:], names[1:], strict=True):
        if len(odd := np.setxor1d(own, names[0])):
            raise Unsuitable(
                f"the runs cannot be paired: only one of {pool.algorithms[0]!r} and {algorithm!r} "
                f"has the run {data.runs.run.names[odd[0]]!r}",
                "Give every algorithm the same samples, named in the column `run`.",
            )
    return np.column_stack(
        [losses[span][np.argsort(own)] for span, own in zip(spans, names, strict=True)]
    )


def paired(pool: Pool, scale: Scale, study: Study) -> Paired:
    role = study.spec.resampled.role if study.spec.resampled else None
    datasets = np.unique(pool.dataset_codes, return_inverse=True)[1]
    if role == "run" and len(pool.rows) == 1:
        return Paired(_scaled(_runs_side_by_side(pool), scale, pool), "sample", datasets)
    losses = _scaled(pool.select(study.upper_losses(pool.measure)), scale, pool)
    if role == "instance":
        return Paired(losses, "data_set" if datasets.any() else "sample", datasets)
    return Paired(losses, "instance", datasets)
