"""Which runs of two algorithms can be compared. Every pairwise analysis takes its values here.

More runs fail more often and reach further into the tails, and some folds are easier than others.
So on each instance both algorithms count the same number of runs, and where it matters the same.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from reportgen.data.failures import upper_losses
from reportgen.data.observations import Observations
from reportgen.stats.common import Array
from reportgen.stats.reducing import Stretches


@dataclass(frozen=True)
class Side:
    """Holds one algorithm's runs on the instances where its pair leaves some out."""

    algorithm: str
    fewest: int
    most: int
    left_out: int
    failures_left_out: int


@dataclass(frozen=True)
class Matching:
    """Holds what was left out of one pair's comparison."""

    instances: int
    sides: tuple[Side, Side]


@dataclass(frozen=True)
class Comparable:
    """Matrices with a row for each unit, and a column for each algorithm with all its runs.

    Further columns hold algorithms with fewer runs, and `columns` says which two a pair uses.
    """

    values: Array  # NaN where there is none
    losses: Array  # +∞ where a failed run took the value away
    upper: Array  # +∞ also where a charged run makes the loss a mere bound
    has_failure: Array  # any run, even one that a median passes over
    algorithms: list[str]  # of each column
    rows: Array  # the instance of each unit
    columns: Array  # pairs × 2
    matchings: dict[int, Matching]  # by pair, where runs were left out
    trimmed: dict[int, Array]  # by pair, the units on which they were
    single_runs: dict[int, str]  # by pair, the one whose only run meets all of the other's


@dataclass(frozen=True)
class _OwnRuns:
    """Holds one algorithm's runs with a value or a failure, by instance and then by name."""

    at: Array  # rows of Runs
    unit: Array
    keys: Array  # of the unit and the run's name
    counts: Array  # for each unit
    is_gappy: Array  # for each unit, whether a run has no value
    has_failure: Array

    def first(self, k: Array, is_preferred: Array) -> Array:
        """Marks k runs of each unit: the preferred ones, and then the earliest."""
        order = np.lexsort((~is_preferred, self.unit))
        place = np.empty(len(order), dtype=np.int64)
        place[order] = np.arange(len(order)) - (np.cumsum(self.counts) - self.counts)[self.unit]
        return place < k[self.unit]


class _Matcher:
    def __init__(self, data: Observations, measure: str, rows: Array) -> None:
        self.data, self.measure, self.rows = data, measure, rows
        events, resampled = data.events(measure), data.spec.resampled
        self.failed = events.charged | events.valueless
        self.are_folds = bool(resampled and resampled.role == "run")
        self._own: dict[int, _OwnRuns] = {}

    @cached_property
    def _scores(self) -> tuple[Array, Array, Array]:
        """Gives each run's kept loss (NaN without a value), its loss and its upper loss."""
        runs = self.data.run_scores(self.measure)
        kept = self.data.spec.measures[self.measure].sign * runs.values
        return kept, runs.losses, np.where(self.failed, np.inf, runs.losses)

    def is_even(self, columns: list[int]) -> bool:
        """Tells whether no pair can lose a run, which spares a look at each."""
        if not self.data.has_repeats and not self.are_folds:
            return True
        counts = self.data.run_counts[self.rows][:, columns]
        is_level = np.all((counts == 0) | (counts == counts.max(axis=1, keepdims=True)))
        return bool(
            is_level and not self.are_folds and not self.data.events(self.measure).missing.any()
        )

    def own(self, column: int) -> _OwnRuns:
        if column not in self._own:
            data, n = self.data, len(self.rows)
            lengths, starts = data.run_counts[self.rows, column], data.first_runs[self.rows, column]
            unit = np.repeat(np.arange(n), lengths)
            at = np.arange(len(unit)) + (starts - (np.cumsum(lengths) - lengths))[unit]
            is_usable = ~np.isnan(self._scores[1][at])
            at, unit = at[is_usable], unit[is_usable]
            counts = np.bincount(unit, minlength=n)
            keys = unit * len(data.runs.run.names) + data.runs.run.codes[at]
            failures = np.bincount(unit[self.failed[at]], minlength=n)
            self._own[column] = _OwnRuns(at, unit, keys, counts, counts < lengths, failures > 0)
        return self._own[column]

    def single(self, a: int, b: int) -> int | None:
        """Gives the one with a single run everywhere, if the other has more."""
        most = [self.data.run_counts[self.rows, column].max() for column in (a, b)]
        is_lopsided = min(most) == 1 < max(most) and not self.are_folds
        return (a, b)[int(np.argmin(most))] if is_lopsided else None

    def counted(self, a: int, b: int) -> list[Array]:
        """Marks, for each of the two, those of its own runs that count."""
        one, other = sides = self.own(a), self.own(b)
        shared = [np.isin(one.keys, other.keys), np.isin(other.keys, one.keys)]
        n_shared = np.bincount(one.unit[shared[0]], minlength=len(self.rows))
        k = np.minimum(one.counts, other.counts)
        is_whole = k == 0  # there is nothing to compare with
        if self.single(a, b) is None:
            by_name = (self.are_folds | one.is_gappy | other.is_gappy) & (n_shared > 0)
            k = np.where(by_name, n_shared, k)
        else:
            is_whole |= ~(one.has_failure | other.has_failure)
        return [
            side.first(np.where(is_whole, side.counts, k), is_shared)
            for side, is_shared in zip(sides, shared, strict=True)
        ]

    def reduced(self, own: _OwnRuns, counts: Array, units: Array) -> list[Array]:
        """Gives these units' values, losses, upper losses and failures from the marked runs."""
        options = self.data.spec.measures[self.measure]
        chosen = counts & units[own.unit]
        at, unit = own.at[chosen], own.unit[chosen]
        cells = Stretches(unit)
        kept, losses, upper = (cells.reduce(one[at], options.aggregate) for one in self._scores)
        failed = np.bincount(unit, self.failed[at], minlength=len(units))[units] > 0
        return [options.sign * kept + 0.0, losses, np.where(np.isinf(upper), upper, losses), failed]

    def side(self, column: int, counts: Array, trimmed: Array) -> Side:
        own = self.own(column)
        return Side(
            self.data.algorithms[column],
            int(own.counts[trimmed].min()),
            int(own.counts[trimmed].max()),
            int(np.sum(~counts)),
            int(self.failed[own.at[~counts]].sum()),
        )


def _all_runs(data: Observations, measure: str, rows: Array, columns: list[int]) -> list[Array]:
    scores, events = data.scores(measure), data.events(measure)
    has_failure = data.count(events.charged | events.valueless) > 0
    matrices = scores.values, scores.losses, upper_losses(data, measure), has_failure
    return [matrix[np.ix_(rows, np.array(columns))] for matrix in matrices]


def comparable(
    data: Observations, measure: str, rows: Array, names: list[str], pairs: Sequence[Sequence[int]]
) -> Comparable:
    """A unit is one of these instances. `pairs` holds places in `names`."""
    columns, matcher = data.columns(names), _Matcher(data, measure, rows)
    whole = _all_runs(data, measure, rows, columns)
    used, algorithms = np.array(pairs).reshape(-1, 2), list(names)
    further: list[list[Array]] = []
    known: dict[tuple[int, bytes], int] = {}
    matchings, trimmed, single_runs = {}, {}, {}
    for index, places in enumerate([] if matcher.is_even(columns) else used.tolist()):
        a, b = (columns[place] for place in places)
        if (single := matcher.single(a, b)) is not None:
            single_runs[index] = data.algorithms[single]
        counted, cut = matcher.counted(a, b), np.zeros(len(rows), dtype=bool)
        for side, (place, counts) in enumerate(zip(places, counted, strict=True)):
            if counts.all():
                continue
            own = matcher.own(columns[place])
            units = np.bincount(own.unit[~counts], minlength=len(rows)) > 0
            cut |= units
            key = place, np.packbits(counts).tobytes()
            if key not in known:
                known[key] = len(algorithms)
                algorithms.append(names[place])
                further.append([matrix[:, place].copy() for matrix in whole])
                for column, part in zip(
                    further[-1], matcher.reduced(own, counts, units), strict=True
                ):
                    column[units] = part
            used[index, side] = known[key]
        if cut.any():
            sides = matcher.side(a, counted[0], cut), matcher.side(b, counted[1], cut)
            matchings[index], trimmed[index] = Matching(int(cut.sum()), sides), cut
    values, losses, upper, has_failure = (
        np.column_stack([matrix, *(one[at] for one in further)]) if further else matrix
        for at, matrix in enumerate(whole)
    )
    return Comparable(
        values, losses, upper, has_failure, algorithms, rows, used, matchings, trimmed, single_runs
    )


def runs_by_name(
    data: Observations, measure: str, row: int, names: list[str], pairs: Sequence[Sequence[int]]
) -> Comparable:
    """A unit is a name of the runs on one instance, so a pair meets on those that both have."""
    spans = [data.runs_of(row, column) for column in data.columns(names)]
    codes = data.runs.run.codes
    units = np.unique(np.concatenate([codes[span] for span in spans]))
    scores, events = data.run_scores(measure), data.events(measure)
    failed = events.charged | events.valueless

    def spread(by_run: Array, empty: float | bool) -> Array:
        matrix = np.full((len(units), len(names)), empty)
        for column, span in enumerate(spans):
            matrix[np.searchsorted(units, codes[span]), column] = by_run[span]
        return matrix

    return Comparable(
        values=spread(scores.values, np.nan),
        losses=spread(scores.losses, np.nan),
        upper=spread(np.where(failed, np.inf, scores.losses), np.nan),
        has_failure=spread(failed, False),
        algorithms=names,
        rows=np.full(len(units), row),
        columns=np.array(pairs).reshape(-1, 2),
        matchings={},
        trimmed={},
        single_runs={},
    )


def has_folds_as_units(data: Observations, rows: Array) -> bool:
    """Tells whether these are one instance with overlapping runs, which a test must count."""
    return len(rows) == 1 and bool(data.spec.resampled and data.spec.resampled.role == "run")
