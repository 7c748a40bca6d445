"""The statistics of each algorithm's runs on each instance."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from reportgen.analyses.instance_pool import Pool
from reportgen.data.runs import BEST_KNOWN
from reportgen.stats.common import Array, tied
from reportgen.stats.gaps import gaps_to

OF_VALUES = ("best", "worst", "mean", "median", "sd", "mean_sd")
OF_GAPS = ("gap", "best_gap")
STATISTICS = (*OF_VALUES, *OF_GAPS)


def _deviation(values: Array) -> float:
    if len(values) < 2:
        return np.nan
    return 0.0 if tied(values.min(), values.max()) else float(values.std(ddof=1))


@dataclass(frozen=True)
class Cells:
    """Holds matrices of instances × algorithms, over the runs with a value; NaN if none has."""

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

    @cached_property
    def _series(self) -> tuple[Array, Array, Array, Array]:
        """Give the row, series and value of each averaged run, and each series's algorithm.

        A series is all of one algorithm's runs of one name, such as a seed.
        """
        pool, runs = self.pool, self.pool.data.runs
        rows, columns = np.full(runs.shape[0], -1), np.full(runs.shape[1], -1)
        rows[pool.rows] = np.where(self.is_averaged, np.arange(len(pool.rows)), -1)
        columns[pool.data.columns(pool.algorithms)] = np.arange(len(pool.algorithms))
        row, column = rows[runs.cell // runs.shape[1]], columns[runs.cell % runs.shape[1]]
        kept, names = (row >= 0) & (column >= 0) & ~np.isnan(self._runs), len(runs.run.names)
        codes, series = np.unique(column[kept] * names + runs.run.codes[kept], return_inverse=True)
        return row[kept], series, self._runs[kept], codes // names

    @cached_property
    def has_whole_series(self) -> bool:
        """Tell if runs repeat, and each algorithm has runs of the same names everywhere."""
        _, series, _, owners = self._series
        each_has_one = len(np.unique(owners)) == len(self.pool.algorithms) < len(owners)
        return each_has_one and bool(np.all(np.bincount(series) == self.is_averaged.sum()))

    def deviations_of_average(self, rows: Array, over_runs: bool) -> Array:
        """Compute each algorithm's sd over the averages of its series, or else over instances."""
        if over_runs and len(rows):
            row, series, values, owners = self._series
            inside = np.isin(row, rows)
            averages = np.bincount(series[inside], values[inside]) / len(rows)
            samples = [averages[owners == j] for j in range(len(self.pool.algorithms))]
        else:
            samples = list(self.mean_losses[rows].T)
        return np.array([_deviation(one) for one in samples])

    def statistic(self, name: str) -> tuple[Array, int]:
        """Return its values, and the sign that makes less better; 0 if neither way is."""
        if name in OF_GAPS:
            return (self.mean_gaps if name == "gap" else self.best_gaps), 1
        if name == "sd":
            return self._deviations(), 0
        return self.pool.sign * self._losses(name.removesuffix("_sd")) + 0.0, self.pool.sign
