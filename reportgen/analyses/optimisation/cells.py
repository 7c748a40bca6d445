"""The statistics of each algorithm's runs on each instance."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from reportgen.analyses.instance_pool import Pool
from reportgen.data.runs import BEST_KNOWN
from reportgen.stats.common import Array, tied
from reportgen.stats.gaps import gaps_to

OF_VALUES = ("best", "worst", "mean", "median", "sd")
OF_GAPS = ("gap", "best_gap")
STATISTICS = (*OF_VALUES, *OF_GAPS)


@dataclass(frozen=True)
class Cells:
    """Matrices of instances × algorithms, over the runs that have a value; NaN if none has."""

    pool: Pool

    @cached_property
    def _runs(self) -> Array:
        return self.pool.sign * self.pool.data.run_scores(self.pool.measure).values

    def _losses(self, how: str) -> Array:
        pool = self.pool
        reduced = pool.select(pool.data.reduce(self._runs, how))
        filler = pool.sign * pool.select(pool.data.scores(pool.measure).values)
        return np.where(np.isnan(reduced), filler, reduced)

    @cached_property
    def mean_losses(self) -> Array:
        return self._losses("mean")

    @cached_property
    def best_losses(self) -> Array:
        return self._losses("best")

    @cached_property
    def valued_runs(self) -> Array:
        return self.pool.select(self.pool.data.count(~np.isnan(self._runs)))

    @cached_property
    def reference(self) -> Array:
        return self.pool.optimum

    @cached_property
    def has_reference(self) -> Array:
        return np.isfinite(self.reference)

    @cached_property
    def is_best_known(self) -> Array:
        return self.has_reference & (self.pool.data.facts.standing[self.pool.rows] == BEST_KNOWN)

    @cached_property
    def is_averaged(self) -> Array:
        """Averages are over the same instances for all, or a failure would flatter its owner."""
        complete: Array = np.isnan(self.mean_losses).sum(axis=1) == 0
        return complete & self.has_reference if self.has_reference.any() else complete

    def _gaps(self, losses: Array) -> Array:
        reference = self.pool.sign * self.reference
        return gaps_to(losses, reference[:, None], self.pool.optimum_is_zero[:, None])

    @cached_property
    def mean_gaps(self) -> Array:
        return self._gaps(self.mean_losses)

    @cached_property
    def best_gaps(self) -> Array:
        return self._gaps(self.best_losses)

    def _deviations(self) -> Array:
        data = self.pool.data
        means = data.reduce(self._runs).ravel()[data.runs.cell]
        squares = np.where(tied(self._runs, means), 0, self._runs - means) ** 2
        counts = np.where(self.valued_runs > 1, self.valued_runs, np.nan)
        return np.sqrt(self.pool.select(data.reduce(squares)) * counts / (counts - 1))

    def statistic(self, name: str) -> tuple[Array, int]:
        """Its values, and the sign that makes less better; 0 if neither way is."""
        if name in OF_GAPS:
            return (self.mean_gaps if name == "gap" else self.best_gaps), 1
        if name == "sd":
            return self._deviations(), 0
        return self.pool.sign * self._losses(name) + 0.0, self.pool.sign
