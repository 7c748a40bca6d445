"""One measure of all builds, and single builds or their median as one side of a comparison."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from reportgen.analyses.solvers.running_times import all_timings
from reportgen.data import statuses
from reportgen.data.observations import Observations
from reportgen.data.timings import Timings
from reportgen.engine.scope import Scope
from reportgen.engine.study import Study
from reportgen.stats.common import Array, row_medians


@dataclass(frozen=True)
class Side:
    """An entry for each instance, but for `runs`, `places` and `unsolved`."""

    reported: Array  # its number of runs
    solved: Array
    ever_solved: Array
    values: Array  # as tables show them
    means: Array
    crashes: Array  # the share of its runs
    runs: Array  # the value of each, charged if the measure has a limit
    places: Array  # each run's instance
    unsolved: Array


def timeouts(data: Observations) -> Array:
    """The unsolved runs that say so by their status, or that reached the limit."""
    found = data.status.where(statuses.is_timeout)
    if timed := data.spec.limited_measure:
        found |= data.runs.recorded[timed] >= data.per_run(data.limit)
    return found & ~data.solved


def run_rows(scope: Scope, column: int) -> tuple[Array, Array]:
    """The runs of one algorithm, and the place of each one's instance."""
    counts = scope.data.run_counts[scope.rows, column]
    places = np.repeat(np.arange(len(counts)), counts)
    offsets = np.arange(len(places)) - np.repeat(np.cumsum(counts) - counts, counts)
    return scope.data.first_runs[scope.rows, column][places] + offsets, places


@dataclass(frozen=True)
class _Cells:
    """Matrices of all instances × all builds."""

    timings: Timings
    runs: Array
    means: Array
    ever_solved: Array
    crashes: Array


def _cells(study: Study, measure: str, shift: float) -> _Cells:
    data, runs = study.data, study.data.run_scores(measure).values
    means, valued = data.reduce(runs), data.count(~np.isnan(runs))
    if measure == data.spec.limited_measure:
        timings = all_timings(study, measure, shift)
    else:
        reported = data.count(~np.isnan(runs) | ~data.solved)
        timings = Timings(means, 2 * valued > reported, reported)
    crashes = data.count(
        ~data.solved & ~timeouts(data) & (np.isnan(runs) | data.events(measure).charged)
    )
    shares = crashes / np.maximum(timings.reported, 1)
    return _Cells(timings, runs, means, data.count(data.solved) > 0, shares)


@dataclass(frozen=True)
class Builds:
    study: Study
    scope: Scope
    shift: float = 0

    @cached_property
    def _cells(self) -> _Cells:
        key = self.scope.measure, self.shift
        return self.study.once(("builds", *key), lambda: _cells(self.study, *key))

    @property
    def limit(self) -> Array:
        """NaN for a measure that has none."""
        data = self.scope.data
        has_limit = self.scope.measure == data.spec.limited_measure
        return np.where(has_limit, data.limit[self.scope.rows], np.nan)

    @property
    def lowest(self) -> float:
        return float(np.nanmin(self.scope.select(self._cells.means), initial=0))

    def solved_values(self, names: list[str]) -> Array:
        """Instances × builds: the geometric mean of the solved runs; NaN where not solved."""
        data, cells = self.scope.data, self._cells

        def means() -> Array:
            runs = np.where(data.events(self.scope.measure).charged, np.nan, cells.runs)
            with np.errstate(divide="ignore", invalid="ignore"):
                return (
                    np.exp(data.reduce(np.log(runs)))
                    if np.nanmin(runs, initial=0) >= 0
                    else cells.means
                )

        at = np.ix_(
            np.arange(len(data.instances))[self.scope.rows],
            np.array(data.columns(names), dtype=int),
        )
        values = self.study.once(("solved values", self.scope.measure), means)
        return np.where(cells.timings.solved[at], values[at], np.nan)

    def side(self, name: str) -> Side:
        data, cells = self.scope.data, self._cells
        at = self.scope.rows, data.columns([name])[0]
        found, places = run_rows(self.scope, at[1])
        reported = cells.timings.reported[at]
        return Side(
            reported=reported,
            solved=cells.timings.solved[at] & (reported > 0),
            ever_solved=cells.ever_solved[at],
            values=np.where(reported > 0, cells.timings.times[at], self.limit),
            means=np.where(reported > 0, cells.means[at], self.limit),
            crashes=cells.crashes[at],
            runs=cells.runs[found],
            places=places,
            unsolved=~data.solved[found],
        )

    def median(self, names: list[str], anchor: str) -> Side:
        """Of the builds that ran an instance, on the instances that `anchor` ran."""
        sides = [self.side(name) for name in names]

        def stacked(name: str) -> Array:
            return np.column_stack([getattr(side, name) for side in sides])

        ran = stacked("reported") > 0

        def middle(values: Array) -> Array:
            return row_medians(np.where(ran, values, np.nan))

        typical = middle(
            np.where(stacked("solved"), self.solved_values(names), self.limit[:, None])
        )
        return Side(
            reported=np.where(ran.any(axis=1), self.side(anchor).reported, 0),
            solved=2 * stacked("solved").sum(axis=1) > ran.sum(axis=1),
            ever_solved=stacked("ever_solved").sum(axis=1) > 0,
            values=typical,
            means=middle(stacked("means")),
            crashes=middle(stacked("crashes")),
            runs=typical,
            places=np.arange(len(typical)),
            unsolved=np.zeros(len(typical), dtype=bool),
        )
