"""One measure of all builds, and single builds or their median as one side of a comparison."""

from dataclasses import dataclass, replace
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
class Sample:
    values: Array  # charged if the measure has a limit; NaN on another machine
    places: Array  # each one's instance


@dataclass(frozen=True)
class Side:
    """A side is one build, or the median of several. Each array has an entry for each instance."""

    reported: Array  # its number of runs
    is_comparable: Array  # whether it ran on the machine that is asked for
    solved: Array
    ever_solved: Array
    values: Array  # as tables show them
    means: Array
    crashes: Array  # the share of its runs
    unsolved_runs: Array
    compared: Sample  # what the ratio is taken of: the runs, or their aggregate
    repetitions: Sample


def timeouts(data: Observations) -> Array:
    """Mark the unsolved runs that say so by their status, or that reached the limit."""
    found = data.status.where(statuses.is_timeout)
    if timed := data.spec.limited_measure:
        found |= data.runs.recorded[timed] >= data.per_run(data.limit)
    return found & ~data.solved


def run_rows(scope: Scope, column: int) -> tuple[Array, Array]:
    """Give the runs of one algorithm, and the place of each one's instance."""
    counts = scope.data.run_counts[scope.rows, column]
    places = np.repeat(np.arange(len(counts)), counts)
    offsets = np.arange(len(places)) - np.repeat(np.cumsum(counts) - counts, counts)
    return scope.data.first_runs[scope.rows, column][places] + offsets, places


@dataclass(frozen=True)
class Cells:
    """Holds what became of the runs, on whichever machine, as instances × builds."""

    timings: Timings
    ever_solved: Array
    crashes: Array  # the share of the runs
    unsolved_runs: Array


@dataclass(frozen=True)
class _Values:
    """Holds one machine's values, as instances × builds but for `runs`."""

    runs: Array
    counts: Array
    means: Array  # or the measure's own aggregate
    typical: Array  # the geometric mean of the solved runs, or the measure's own aggregate


def foreign(data: Observations, measure: str) -> Array:
    """Mark the instances that do not belong to a measure.

    Where some succeed without ever giving it, it belongs only to those that have given it.
    """
    is_given = ~np.isnan(data.run_scores(measure).values) & ~data.events(measure).charged
    never = data.count(is_given).sum(axis=1) == 0
    return never & (data.count(data.solved)[never] > 0).any()


def _cells(study: Study, measure: str, shift: float) -> Cells:
    data, runs = study.data, study.data.run_scores(measure).values
    if measure == data.spec.limited_measure:
        timings = all_timings(study, measure, shift)
    else:
        reported = data.count(~np.isnan(runs) | ~data.solved)
        timings = Timings(data.reduce(runs), 2 * data.count(~np.isnan(runs)) > reported, reported)
    is_foreign = foreign(data, measure)[:, None]
    timings = replace(timings, reported=np.where(is_foreign, 0, timings.reported))
    crashes = data.count(
        ~data.solved & ~timeouts(data) & (np.isnan(runs) | data.events(measure).charged)
    )
    shares = crashes / np.maximum(timings.reported, 1)
    return Cells(timings, data.count(data.solved) > 0, shares, data.count(~data.solved))


def _values(data: Observations, measure: str, is_here: Array | None) -> _Values:
    options, runs = data.spec.measures[measure], data.run_scores(measure).values
    counts = data.run_counts
    if is_here is not None:
        runs, counts = np.where(is_here, runs, np.nan), data.count(is_here)
    means = options.sign * data.reduce(options.sign * runs, options.aggregate)
    if options.aggregate != "mean" or np.nanmin(runs, initial=0) < 0:
        return _Values(runs, counts, means, means)
    with np.errstate(divide="ignore", invalid="ignore"):
        logs = np.log(np.where(data.events(measure).charged, np.nan, runs))
        return _Values(runs, counts, means, np.exp(data.reduce(logs)))


@dataclass(frozen=True)
class Builds:
    study: Study
    scope: Scope
    shift: float = 0
    machine: Array | None = None  # for each of the study's instances, the one whose values count

    @cached_property
    def cells(self) -> Cells:
        key = self.scope.measure, self.shift
        return self.study.once(("builds", *key), lambda: _cells(self.study, *key))

    @cached_property
    def _values(self) -> _Values:
        data, measure = self.scope.data, self.scope.measure
        if self.machine is None or data.runs.machine is None:
            return self.study.once(("values", measure), lambda: _values(data, measure, None))
        return _values(data, measure, data.runs.machine.codes == data.per_run(self.machine))

    @property
    def limit(self) -> Array:
        """Give each instance's limit, or NaN for a measure that has none."""
        data = self.scope.data
        has_limit = self.scope.measure == data.spec.limited_measure
        return np.where(has_limit, data.limit[self.scope.rows], np.nan)

    @property
    def is_exact(self) -> bool:
        """Tell whether a value of 0 means none, and not too little for the timer."""
        return not self.study.spec.is_duration(self.scope.measure)

    @property
    def lowest(self) -> float:
        return float(np.nanmin(self.scope.select(self._values.means), initial=0))

    def of(self, matrix: Array, names: list[str]) -> Array:
        """Take this data set's instances and these builds."""
        return matrix[self.scope.rows][:, self.scope.data.columns(names)]

    def on_each_machine(self) -> list["Builds"]:
        data = self.scope.data
        if data.runs.machine is None or len(data.runs.machine.names) < 2:
            return [self]
        codes = range(len(data.runs.machine.names))
        return [replace(self, machine=np.full(len(data.instances), code)) for code in codes]

    def on_the_machine_of(self, name: str) -> "Builds":
        """Of several machines that ran an instance in this build, take the one used most."""
        data = self.scope.data
        machines = data.runs.machine
        if machines is None or len(machines.names) < 2:
            return self
        rows, columns = np.divmod(data.runs.cell, len(data.algorithms))
        is_own = columns == data.columns([name])[0]
        scores = np.zeros((len(data.instances), len(machines.names)))
        scores[rows[is_own], machines.codes[is_own]] = 1
        scores += scores.any(axis=0)  # for the instances that it did not run
        use = np.bincount(machines.codes, minlength=len(machines.names))
        return replace(self, machine=(scores + use / (use.sum() + 1)).argmax(axis=1))

    def ran_here(self, names: list[str]) -> Array:
        return self.of(self._values.counts, names) > 0

    def solved_values(self, names: list[str]) -> Array:
        """Give instances × builds, with NaN where one was not solved on this machine."""
        solved = self.of(self.cells.timings.solved, names)
        return np.where(solved, self.of(self._values.typical, names), np.nan)

    def side(self, name: str) -> Side:
        data, cells, here = self.scope.data, self.cells, self._values
        at = self.scope.rows, data.columns([name])[0]
        found, places = run_rows(self.scope, at[1])
        reported, limit = cells.timings.reported[at], self.limit
        runs = Sample(here.runs[found], places)
        is_mean = data.spec.measures[self.scope.measure].aggregate == "mean"
        is_elsewhere = here.counts[at] < data.run_counts[at]  # wholly or in part
        values = np.where(is_elsewhere | (not is_mean), here.means[at], cells.timings.times[at])
        return Side(
            reported=np.where(is_elsewhere, np.clip(here.counts[at], 1, reported), reported),
            is_comparable=~is_elsewhere | (here.counts[at] > 0),
            solved=cells.timings.solved[at] & (reported > 0),
            ever_solved=cells.ever_solved[at],
            values=np.where(reported > 0, values, limit),
            means=np.where(reported > 0, here.means[at], limit),
            crashes=cells.crashes[at],
            unsolved_runs=cells.unsolved_runs[at],
            compared=runs if is_mean else Sample(here.means[at], np.arange(len(reported))),
            repetitions=runs,
        )

    def median(self, names: list[str], counts: Array, anchor: str) -> Side:
        """Take the builds that count for each instance, on the instances that `anchor` ran."""
        sides = [self.side(name) for name in names]

        def stacked(name: str) -> Array:
            return np.column_stack([getattr(side, name) for side in sides])

        ran = stacked("reported") > 0
        ran &= counts | ~(ran & counts).any(axis=1, keepdims=True)
        solved, here = stacked("solved") & ran, ran & stacked("is_comparable")

        def middle(values: Array, among: Array) -> Array:
            return row_medians(np.where(among, values, np.nan))

        typical = middle(np.where(solved, self.solved_values(names), self.limit[:, None]), here)
        repeated = [side.repetitions for side in sides]
        pooled = [np.where(here[r.places, j], r.values, np.nan) for j, r in enumerate(repeated)]
        return Side(
            reported=np.where(ran.any(axis=1), self.side(anchor).reported, 0),
            is_comparable=here.sum(axis=1) > 0,
            solved=2 * solved.sum(axis=1) > ran.sum(axis=1),
            ever_solved=stacked("ever_solved").sum(axis=1) > 0,
            values=typical,
            means=middle(stacked("means"), here),
            crashes=middle(stacked("crashes"), ran),
            unsolved_runs=np.zeros(len(typical), dtype=int),
            compared=Sample(typical, np.arange(len(typical))),
            repetitions=Sample(
                np.concatenate(pooled), np.concatenate([r.places for r in repeated])
            ),
        )
