"""The one validated table: statuses applied, limits charged and runs aggregated."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from reportgen.data import statuses
from reportgen.data.labels import Labels
from reportgen.data.runs import Facts, Runs
from reportgen.names import fold
from reportgen.spec.experiment import Experiment
from reportgen.stats.common import Array
from reportgen.stats.reducing import Stretches

if TYPE_CHECKING:
    from reportgen.data.tuning import Tuned


@dataclass(frozen=True)
class Scores:
    """Holds one measure, for each run or as a matrix of instances × algorithms.

    NaN is missing. An unsolved run without a value is missing in `values`, and +∞ in `losses`,
    which are the values turned so that less is better.
    """

    values: Array
    losses: Array


@dataclass(frozen=True)
class Events:
    """Says what happened to one measure's values. `absent` marks cells, and the rest runs."""

    missing: Array
    charged: Array
    valueless: Array
    absent: Array


class Observations:
    def __init__(
        self, spec: Experiment, runs: Runs, facts: Facts, tuned: "Tuned | None" = None
    ) -> None:
        self.spec, self.as_read, self.facts = spec, runs, facts
        self.levels, self.tuned = runs.levels, tuned
        floored = {name: self.floored(name, values) for name, values in runs.recorded.items()}
        self.runs = replace(runs, recorded=floored)
        self.algorithms, self.instances = runs.algorithms, runs.instances
        self.datasets: list[str | None] = [name or None for name in runs.datasets.names]
        self._cells = Stretches(runs.cell)
        self._columns = {name: index for index, name in enumerate(self.algorithms)}
        self._events: dict[str, Events] = {}
        self._scores: dict[str, Scores] = {}
        self.limit, self.limits_differ = self._instance_limits()
        self.status, self.solved = self._outcomes()

    @property
    def has_repeats(self) -> bool:
        return len(self._cells.starts) < len(self.runs.cell)

    def floored(self, measure: str, values: Array) -> Array:
        floor = self.spec.measures[measure].floor
        return values if floor is None else np.maximum(values, floor)

    def optimum(self, measure: str) -> Array:
        """Returns the optima, floored as the values are. The caller knows whether they apply."""
        return self.floored(measure, self.facts.optimum)

    def rows(self, dataset: str | None) -> slice:
        code = self.datasets.index(dataset)
        start, end = np.searchsorted(self.runs.datasets.codes, [code, code + 1])
        return slice(int(start), int(end))

    def columns(self, algorithms: list[str]) -> list[int]:
        return [self._columns[name] for name in algorithms]

    def per_run(self, by_instance: Array) -> Array:
        return by_instance[self.runs.cell // len(self.algorithms)]

    def _instance_limits(self) -> tuple[Array, Array]:
        """Returns the smallest limit on each instance, and where there were several."""
        n, timed = len(self.instances), self.spec.limited_measure
        if self.runs.limit is None:
            limit = self.spec.measures[timed].limit if timed else np.nan
            return np.full(n, limit), np.zeros(n, dtype=bool)
        starts = self.first_runs[:, 0]
        smallest = np.fmin.reduceat(self.runs.limit, starts)
        return smallest, np.fmax.reduceat(self.runs.limit, starts) > smallest

    def _outcomes(self) -> tuple[Labels, Array]:
        status = self.runs.status
        solved = statuses.solved_rows(status, self.spec.solved)
        if timed := self.spec.limited_measure:
            over = solved & (self.runs.recorded[timed] > self.per_run(self.limit))
            codes = np.where(over, len(status.names), status.codes)
            return Labels(codes, [*status.names, statuses.OVER_LIMIT]), solved & ~over
        return status, solved

    def events(self, measure: str) -> Events:
        if measure not in self._events:
            self._events[measure] = self._find_events(measure)
        return self._events[measure]

    def _find_events(self, measure: str) -> Events:
        options, recorded = self.spec.measures[measure], self.runs.recorded[measure]
        unsolved, nothing = ~self.solved, np.zeros(len(recorded), dtype=bool)
        missing = self.solved & np.isnan(recorded)
        if options.limit is not None:
            return Events(missing, unsolved, nothing, self.run_counts == 0)
        words = {fold(word) for word in options.accept}
        if "timeout" in words:
            words.add(statuses.OVER_LIMIT)
        accepted = self.status.where(words.__contains__) | self.runs.status.where(
            words.__contains__
        )
        valueless = unsolved & (~accepted | np.isnan(recorded))
        return Events(missing, nothing, valueless, self.run_counts == 0)

    def run_scores(self, measure: str) -> Scores:
        options, events = self.spec.measures[measure], self.events(measure)
        values = self.runs.recorded[measure]
        if events.valueless.any():
            values = np.where(events.valueless, np.nan, values)
        if isinstance(options.missing, float):
            values = np.where(np.isnan(values), options.missing, values)
        if options.limit is not None:
            limit = self.per_run(self.limit)
            values = np.where(events.charged, limit, np.minimum(values, limit))
        losses = values if options.sign > 0 else -values
        return Scores(
            values, np.where(events.valueless, np.inf, losses) if events.valueless.any() else losses
        )

    def to_cells(self, reduced: Array, empty: Any) -> Array:
        """Spreads one value for each cell with a run into the matrix of all cells."""
        n, k = self.runs.shape
        if len(reduced) == n * k:
            return reduced.reshape(n, k)
        matrix = np.full(n * k, empty, dtype=reduced.dtype)
        matrix[self.runs.cell[self._cells.starts]] = reduced
        return matrix.reshape(n, k)

    def count(self, mask: Array) -> Array:
        """Counts the marked runs in each cell."""
        if not mask.any():
            return np.zeros(self.runs.shape, dtype=np.int32)
        return self.to_cells(np.add.reduceat(mask, self._cells.starts, dtype=np.int32), 0)

    @cached_property
    def run_counts(self) -> Array:
        return self.to_cells(self._cells.lengths, 0)

    @cached_property
    def first_runs(self) -> Array:
        """Returns where each cell's runs start."""
        return np.cumsum(self.run_counts).reshape(self.runs.shape) - self.run_counts

    def reduce(self, losses: Array, how: str = "mean") -> Array:
        """Returns each cell's runs as one value, passing over the missing ones."""
        return self.to_cells(
            self._cells.reduce(losses, how) if self.has_repeats else losses, np.nan
        )

    def scores(self, measure: str) -> Scores:
        if measure not in self._scores:
            options, runs = self.spec.measures[measure], self.run_scores(measure)
            losses = self.reduce(runs.losses, options.aggregate)
            has_failures = np.isinf(runs.losses).any()
            kept = (
                self.reduce(options.sign * runs.values, options.aggregate)
                if has_failures
                else losses
            )
            if isinstance(options.missing, float):
                filler = options.sign * np.fmin(options.missing, self._cap(measure))
                losses = np.where(np.isnan(losses), filler, losses)
                kept = np.where(np.isnan(kept), filler, kept)
            self._scores[measure] = Scores(kept if options.sign > 0 else -kept + 0.0, losses)
        return self._scores[measure]

    def _cap(self, measure: str) -> Any:
        return self.limit[:, None] if measure == self.spec.limited_measure else np.nan

    def runs_of(self, instance: int, algorithm: int) -> slice:
        start = int(self.first_runs[instance, algorithm])
        return slice(start, start + int(self.run_counts[instance, algorithm]))
