"""Aggregates of a few runs on each of many instances, after Agarwal and others (2021).

Higher scores are better. Every statistic is a function of the runs' weights, which sum to 1 on
average over each instance, so a resample is only another column of weights.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, Self

import numpy as np
from scipy import special

from reportgen.stats.common import TIE_TOLERANCE, Array, is_noise, rank_bounds, standard_deviation

Resampled = Literal["runs", "instances"]

_CELLS_AT_ONCE = 60_000  # of one algorithm's weights, so that they stay in the processor's cache
_FEWEST_AT_ONCE = 8  # resamples


@dataclass(frozen=True)
class Sample:
    """Holds one algorithm's runs, sorted by instance and then by score. Every instance has some."""

    instance: Array
    scores: Array

    @classmethod
    def of(cls, instance: Array, scores: Array) -> Self:
        order = np.lexsort((scores, instance))
        return cls(instance[order], scores[order])

    @cached_property
    def counts(self) -> Array:
        return np.bincount(self.instance)

    @cached_property
    def starts(self) -> Array:
        return np.cumsum(self.counts) - self.counts

    @cached_property
    def weights(self) -> Array:
        """Gives the column of weights of the runs as they were observed."""
        return 1 / self.counts[self.instance, None]

    @cached_property
    def _order(self) -> Array:
        return np.argsort(self.scores, kind="stable")

    @cached_property
    def _trimmed(self) -> float:
        """Gives the weight cut from each end: whole runs where all weigh the same, as in SciPy."""
        if np.ptp(self.counts):
            return len(self.counts) / 4
        return len(self.scores) // 4 / self.counts[0]

    @cached_property
    def _rounding_errors(self) -> Array:
        return TIE_TOLERANCE * np.maximum.reduceat(np.abs(self.scores), self.starts)[:, None]

    def _middle(self, weights: Array) -> Array:
        """Gives what trimming leaves of each weight, in the order of the scores."""
        ends = np.cumsum(weights[self._order], axis=0)
        ends = ends.clip(self._trimmed, len(self.counts) - self._trimmed)
        middle = np.diff(ends, axis=0, prepend=self._trimmed)
        # A rounding error in the sums must not let in a trace of a huge outlier.
        middle[middle < 1e-9] = 0
        return middle

    def iqm(self, weights: Array) -> Array:
        middle = self._middle(weights)
        return self.scores[self._order] @ middle / middle.sum(axis=0)

    def means(self, weights: Array) -> Array:
        """Gives a row for each instance. Scores that cancel give 0, and not a rounding error."""
        means = np.add.reduceat(weights * self.scores[:, None], self.starts)
        return np.where(np.abs(means) <= self._rounding_errors, 0, means)

    def share_above(self, bounds: Array) -> Array:
        """Gives the share of the runs above each bound, with every instance weighing the same."""
        tails = np.append(np.cumsum(self.weights[self._order, 0][::-1])[::-1], 0)
        return tails[np.searchsorted(self.scores[self._order], bounds, "right")] / len(self.counts)

    def redrawn(self, random: np.random.RandomState, resamples: int) -> Array:
        """Weights from n − 1 draws among each instance's n runs; n would give too little spread."""
        sizes = np.repeat(self.counts, self.counts - 1)
        picks = (random.random_sample((resamples, len(sizes))) * sizes).astype(np.intp)
        drawn = _tally(picks + np.repeat(self.starts, self.counts - 1), len(self.scores))
        return drawn / (self.counts - 1)[self.instance, None]

    def degrees_of_freedom(self) -> float:
        """Gives Satterthwaite's value for the IQM, from the variance of winsorised scores."""
        middle = self.scores[self._order][self._middle(self.weights)[:, 0] > 0]
        clipped = Sample(self.instance, self.scores.clip(middle[0], middle[-1]))
        deviations = clipped.scores - clipped.means(self.weights)[self.instance, 0]
        if is_noise(largest := np.abs(deviations).max(), clipped.scores):
            return float(self.counts.min() - 1)
        squares = np.bincount(self.instance, (deviations / largest) ** 2)
        variances = squares / (self.counts * (self.counts - 1))
        return float(variances.sum() ** 2 / np.sum(variances**2 / (self.counts - 1)))


def _tally(picks: Array, size: int) -> Array:
    """Gives how often each row of picks holds each index, as a column."""
    count = len(picks)
    cells = picks * count + np.arange(count)[:, None]
    return np.bincount(cells.ravel(), minlength=size * count).reshape(size, count)


@dataclass(frozen=True)
class _Duel:
    """Holds for each run of a, where the runs of b that it beats or ties on its instance end."""

    a: Sample
    b: Sample
    beaten: Array
    matched: Array

    @classmethod
    def of(cls, a: Sample, b: Sample) -> Self:
        both = np.concatenate([a.scores, b.scores])
        keys = np.concatenate([a.instance, b.instance]) * (len(both) + 1) + rank_bounds(both)[0]
        mine, theirs = np.split(keys, [len(a.scores)])
        return cls(a, b, np.searchsorted(theirs, mine), np.searchsorted(theirs, mine, "right"))

    def chances(self, sums: Array) -> Array:
        """Gives each run of a its chance to beat one of b, from running sums of b's weights."""
        return (sums[self.beaten] + sums[self.matched]) / 2 - self.a.instance[:, None]


def _as_share(values: Array) -> Array:
    """Sums of thirds must come to exactly a half or all, which sentences tell from nearly so."""
    return values.round(10).clip(0, 1) + 0.0


def _running_sums(weights: Array) -> Array:
    sums = np.zeros((len(weights) + 1, weights.shape[1]))
    np.cumsum(weights, axis=0, out=sums[1:])
    return sums


@dataclass(frozen=True)
class Aggregates:
    """Holds a row for each algorithm or pair, and a column for each resample."""

    iqm: Array
    mean: Array
    median: Array
    improvement: Array

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        fields = zip(*(vars(part).values() for part in parts), strict=True)
        return cls(*(np.concatenate(one, axis=1) for one in fields))

    def emptied(self) -> Self:
        """Returns the same rows without any resample."""
        return type(self)(*(rows[:, :0] for rows in vars(self).values()))

    def times(self, sign: int) -> Self:
        """Returns the aggregates of the scores times this sign. Who improves on whom stays."""
        iqm, mean, median = (sign * rows + 0.0 for rows in (self.iqm, self.mean, self.median))
        return type(self)(iqm, mean, median, self.improvement)


class Field:
    """Holds the algorithms' samples on the same instances, and the pairs of them to compare."""

    def __init__(self, samples: Sequence[Sample], pairs: Sequence[tuple[int, int]] = ()) -> None:
        self.samples, self.pairs, self.n = samples, pairs, len(samples[0].counts)
        self._duels = [_Duel.of(samples[a], samples[b]) for a, b in pairs]

    def _of_runs(self, weights: list[Array]) -> Aggregates:
        own = list(zip(self.samples, weights, strict=True))
        means = np.array([sample.means(one) for sample, one in own])
        sums = list(map(_running_sums, weights)) if self.pairs else []
        wins = [
            np.einsum("rs,rs->s", weights[a], duel.chances(sums[b]))
            for (a, b), duel in zip(self.pairs, self._duels, strict=True)
        ]
        return Aggregates(
            np.array([sample.iqm(one) for sample, one in own]),
            means.mean(axis=1),
            np.median(means, axis=1),
            _as_share(np.reshape(wins, (len(wins), means.shape[2])) / self.n),
        )

    @cached_property
    def _by_instance(self) -> tuple[Array, Array]:
        """Gives each algorithm's means, and each pair's probabilities of improvement."""
        chances = [
            np.bincount(a.instance, (a.weights * duel.chances(_running_sums(b.weights)))[:, 0])
            for duel in self._duels
            for a, b in [(duel.a, duel.b)]
        ]
        means = [sample.means(sample.weights)[:, 0] for sample in self.samples]
        return np.array(means), np.reshape(chances, (len(chances), self.n))

    def _of_instances(self, picks: Array) -> Aggregates:
        means, chances = self._by_instance
        weights = _tally(picks, self.n) * (self.n / picks.shape[1])
        return Aggregates(
            np.array([one.iqm(one.weights * weights[one.instance]) for one in self.samples]),
            means @ weights / self.n,
            np.median(means[:, picks], axis=2),
            _as_share(chances @ weights / self.n),
        )

    def observed(self) -> Aggregates:
        return self._of_runs([sample.weights for sample in self.samples])

    def _batches(self, resamples: int) -> Iterator[int]:
        step = max(_FEWEST_AT_ONCE, _CELLS_AT_ONCE // max(len(s.scores) for s in self.samples))
        return (min(step, resamples - done) for done in range(0, resamples, step))

    def bootstrap(self, what: Resampled, resamples: int, seed: int) -> Aggregates:
        """Runs are drawn for each algorithm on its own; instances are the same for all."""
        # RandomState's stream never changes between releases of NumPy.
        streams = [np.random.RandomState([seed % 2**32, at]) for at in range(len(self.samples))]
        parts = []
        for count in self._batches(resamples):
            if what == "runs":
                own = zip(self.samples, streams, strict=True)
                parts.append(self._of_runs([one.redrawn(random, count) for one, random in own]))
            else:
                shares = streams[0].random_sample((count, self.n - 1))
                parts.append(self._of_instances((shares * self.n).astype(np.intp)))
        return Aggregates.joined(parts)

    def p_values(self, what: Resampled, observed: Array, drawn: Array) -> Array:
        """Tests each pair's difference in IQM against its bootstrap standard error, if it has one.

        Percentiles would reject too often with few runs, and cannot resolve the tail that
        Bonferroni's correction asks for among many pairs.
        """
        found = np.full(len(self.pairs), np.nan)
        own = np.array([one.degrees_of_freedom() for one in self.samples if what == "runs"])
        spreads = np.array([standard_deviation(row) for row in drawn])
        for at, (a, b) in enumerate(self.pairs):
            error = standard_deviation(drawn[a] - drawn[b])
            if is_noise(error / 100, drawn[[a, b]]):
                continue
            degrees = self.n - 1
            if what == "runs":
                shares = (spreads[[a, b]] / np.hypot(spreads[a], spreads[b])) ** 2
                degrees = 1 / np.sum(shares**2 / own[[a, b]])
            found[at] = 2 * special.stdtr(degrees, -abs(observed[a] - observed[b]) / error)
        return found


def percentile_intervals(drawn: Array, alpha: float) -> Array:
    """Gives a row of two ends for each row of resamples."""
    return np.quantile(drawn, [alpha / 2, 1 - alpha / 2], axis=-1).T


@dataclass(frozen=True)
class IqmCurves:
    """The bands cost a bootstrap at each budget, so they wait until someone asks."""

    budgets: Array
    fields: list[Field]  # one for each budget
    what: Resampled | None
    resamples: int
    seed: int
    alpha: float

    def with_bands(self) -> Array:
        """Gives each algorithm rows of its IQM and of the band's two edges, which may be NaN."""
        columns = []
        for field in self.fields:
            ends = np.full((len(field.samples), 2), np.nan)
            if self.what:
                drawn = field.bootstrap(self.what, self.resamples, self.seed)
                ends = percentile_intervals(drawn.iqm, self.alpha)
            columns.append(np.column_stack([field.observed().iqm, ends]))
        return np.stack(columns, axis=2)
