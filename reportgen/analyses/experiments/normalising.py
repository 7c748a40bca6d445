"""The runs that aggregate scores rest on, and the scale that makes instances comparable."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from reportgen.analyses.instance_pool import Pool
from reportgen.errors import Unsuitable, require
from reportgen.stats.aggregates import Sample
from reportgen.stats.common import Array, tied

Normalisation = Literal["none", "reference", "range"]
_NAME_THE_COLUMNS = (
    "Name their columns, as in `instances: {path: games.csv, columns: {score_zero: random, "
    "score_one: human}}`, or use `normalise: range`."
)


@dataclass(frozen=True)
class ScoredRuns:
    """The masks are over the pool's instances, and no instance is in two of them."""

    pool: Pool
    normalisation: Normalisation
    zero: Array
    one: Array
    orientation: int  # turns normalised scores so that more is better
    incomplete: Array
    without_reference: Array
    zero_range: Array

    @property
    def used(self) -> Array:
        return ~(self.incomplete | self.without_reference | self.zero_range)

    @property
    def counted(self) -> Array:
        """Marks the runs of the pool's algorithms on the instances that are used."""
        data = self.pool.data
        cells = np.zeros(data.runs.shape, dtype=bool)
        cells[np.ix_(self.pool.rows[self.used], np.array(data.columns(self.pool.algorithms)))] = (
            True
        )
        return cells.ravel()[data.runs.cell]

    def names(self, mask: Array) -> list[str]:
        return [self.pool.instance(row) for row in np.flatnonzero(mask)]

    def samples(self, values: Array) -> list[Sample]:
        """Returns each algorithm's normalised and turned scores, given a value for every run."""
        data, rows = self.pool.data, self.pool.rows[self.used]
        places = np.full(len(data.instances), -1)
        places[rows] = np.arange(len(rows))
        instance, algorithm = np.divmod(data.runs.cell, len(data.algorithms))
        place, stand_ins = places[instance], data.scores(self.pool.measure).values[rows]
        zero, one = self.zero[self.used], self.one[self.used]
        samples = []
        for column in data.columns(self.pool.algorithms):
            own = (algorithm == column) & (place >= 0) & ~np.isnan(values)
            # A measure's `missing` gives a value also to an instance without any run.
            absent = np.flatnonzero(data.run_counts[rows, column] == 0)
            at = np.concatenate([place[own], absent])
            raw = np.concatenate([values[own], stand_ins[absent, column]])
            scores = (raw - zero[at]) / (one - zero)[at]
            samples.append(Sample.of(at, self.orientation * scores))
        return samples


def _has_references(pool: Pool) -> bool:
    """The reference scores belong to the first measure in whose direction they improve."""
    facts = pool.data.facts
    gains = (facts.score_one - facts.score_zero)[pool.rows]
    balance = np.nansum(np.sign(gains))
    suited = (name for name, one in pool.data.spec.measures.items() if one.sign * balance < 0)
    is_alone = len(pool.data.spec.measures) == 1
    return bool(np.isfinite(gains).any()) and (is_alone or next(suited, None) == pool.measure)


def _ends(pool: Pool, normalisation: Normalisation, means: Array) -> tuple[Array, Array]:
    """Returns the values that become 0 and 1 on each instance."""
    if normalisation == "reference":
        return pool.data.facts.score_zero[pool.rows], pool.data.facts.score_one[pool.rows]
    if normalisation == "range":
        losses = pool.sign * means
        return pool.sign * losses.max(axis=1), pool.sign * losses.min(axis=1)
    return np.zeros(len(means)), np.ones(len(means))


def _orientation(pool: Pool, rises: Array, used: Array) -> int:
    if np.ptp(rises[used].astype(int)):
        up, down = (pool.instance(np.argmax(used & side)) for side in (rises, ~rises))
        raise Unsuitable(
            f"`score_one` is above `score_zero` on {up!r} but below it on {down!r}, so that a "
            "better value would raise one score and lower the other",
            "Correct the reference scores, or leave one of these instances out.",
        )
    return -pool.sign if rises[used][0] else pool.sign


def scored_runs(pool: Pool, wanted: Normalisation | Literal["auto"]) -> ScoredRuns:
    data = pool.data
    means = data.reduce(data.run_scores(pool.measure).values)
    means = pool.select(np.where(data.run_counts > 0, means, data.scores(pool.measure).values))
    complete = np.isnan(means).sum(axis=1) == 0
    require(int(complete.sum()), 1, "instance on which every algorithm has a value")
    by_default: Normalisation = "reference" if _has_references(pool) else "none"
    normalisation = by_default if wanted == "auto" else wanted
    zero, one = _ends(pool, normalisation, means)
    known = complete & ~np.isnan(one - zero)
    if not known.any():
        raise Unsuitable("no instance has both of its reference scores", _NAME_THE_COLUMNS)
    used = known & ~tied(zero, one)
    if not used.any():
        ends = "worst and the best mean" if normalisation == "range" else "two reference scores"
        raise Unsuitable(
            f"the {ends} are equal on every instance, so there is no range to divide by",
            "Use `normalise: none`.",
        )
    orientation = _orientation(pool, one > zero, used)
    return ScoredRuns(
        pool, normalisation, zero, one, orientation, ~complete, complete & ~known, known & ~used
    )
