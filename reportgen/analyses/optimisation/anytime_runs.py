"""The runs that `anytime` compares, as step functions, and who leads among them."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from reportgen.analyses.instance_pool import Pool
from reportgen.analyses.optimisation.anytime_result import LeadChange, Scale
from reportgen.data.budgets import at_last_row, steps_of
from reportgen.errors import Unsuitable, require
from reportgen.stats.common import Array
from reportgen.stats.gaps import gaps_to, smallest
from reportgen.stats.progress import Steps

_BUDGETS_AT_ONCE = 20_000


@dataclass(frozen=True)
class TracedRuns:
    """A failed run is among them, but has no step."""

    pool: Pool  # narrowed to the instances that are used
    instance: Array  # of each run, as a place in the pool
    algorithm: Array
    failed: Array
    ends: Array
    recorded: Array  # the budget of every record
    recorded_by: Array  # and its run
    firsts: Array  # that of each run's first row
    is_zero: Array  # of each instance, whether its reference is 0
    gaps: Steps
    scale: Scale
    shown: Steps  # on that scale

    @property
    def sign(self) -> int:
        """Turns what is shown into losses."""
        return {"gap": 1, "value": self.pool.sign, "normalised": -1}[self.scale]

    @cached_property
    def run_counts(self) -> Array:
        return np.bincount(self.algorithm)

    def mean(self, runs: Steps) -> Steps:
        """Averages each algorithm's runs on an instance, and then its instances."""
        n, k = len(self.pool.rows), len(self.pool.algorithms)
        cells = runs.mean(self.algorithm * n + self.instance, k * n)
        return cells.mean(np.arange(k * n) // n, k)

    @cached_property
    def means(self) -> Steps:
        return self.mean(self.shown)

    @cached_property
    def _starts(self) -> list[Array]:
        starts = pd.Series(self.shown.first()).groupby(self.algorithm)
        return [np.sort(own) for _, own in starts]

    def lacking(self, budgets: Array) -> Array:
        """Counts the runs without a value, as a matrix of algorithms × budgets."""
        return np.array([len(own) - np.searchsorted(own, budgets, "right") for own in self._starts])

    def leading(self, budgets: Array) -> tuple[Array, Array]:
        """Marks the leaders, and the best means, in matrices of rising budgets × algorithms."""
        leaders, best = [], []
        for part in np.array_split(budgets, len(budgets) // _BUDGETS_AT_ONCE + 1):
            shares = self.lacking(part).T / self.run_counts
            may_lead = shares == shares.min(axis=1, keepdims=True)
            losses = self.sign * self.means.at(part).T
            leaders.append(smallest(np.where(may_lead, losses, np.nan)))
            best.append(smallest(losses))
        return np.concatenate(leaders), np.concatenate(best)

    def names(self, marks: Array) -> list[str]:
        return [self.pool.algorithms[index] for index in np.flatnonzero(marks)]


@dataclass(frozen=True)
class Lead:
    changes: list[LeadChange]
    since: float | None
    earlier: list[str]
    earlier_share: float = 0
    longest: str | None = None  # an earlier leader that was ahead for over half of the way


def _comparable_budgets(runs: TracedRuns) -> Array:
    """A learner would lead by its fresher record alone, so those that all recorded come first."""
    every, owners = np.unique(runs.recorded), runs.algorithm[runs.recorded_by]
    if runs.scale == "gap":
        return every
    grids = [np.unique(runs.recorded[owners == one]) for one in np.unique(owners)]
    shared = every[np.all([np.isin(every, grid) | (every > grid[-1]) for grid in grids], axis=0)]
    sparsest = min(grids, key=len)
    return shared if np.isin(sparsest, shared).sum() >= max(3, 0.8 * len(sparsest)) else every


def lead_between(runs: TracedRuns, first: float, last: float) -> Lead:
    """Follows the lead through the recorded budgets."""
    recorded = _comparable_budgets(runs)
    if first in runs.recorded:  # it may be one that only some recorded
        first = min(last, recorded[recorded >= first].min(initial=last))
    budgets = np.append(first, recorded[(recorded > first) & (recorded <= last)])
    marks, best = runs.leading(budgets)
    is_new = np.append(True, (marks[1:] != marks[:-1]).any(axis=1))
    spells = np.flatnonzero(is_new & marks.any(axis=1))
    if not len(spells):
        return Lead([], None, [])
    changes = [
        LeadChange(
            after=float(recorded[np.searchsorted(recorded, budgets[at]) - 1]),
            by=float(budgets[at]),
            leaders=runs.names(marks[at]),
        )
        for at in spells[1:]
    ]
    # If all end level, whoever was ahead on the way is worth naming.
    final = marks[-1] & ~marks[-1].all()
    earlier = (
        name for at in spells if not marks[at].all() for name in runs.names(marks[at] & ~final)
    )
    # A lead that the curves bear out at the end is claimed only for as long as they do.
    is_behind = np.count_nonzero(marks & best, axis=1) == 0
    since = max(spells[-1], 0 if is_behind[-1] else np.flatnonzero(is_behind).max(initial=-1) + 1)
    lengths = np.diff(budgets[: since + 1])
    was_ahead = (marks[:since] == marks[-1]).all(axis=1)
    share = float(lengths[was_ahead].sum() / lengths.sum()) if since else 0
    alone = marks[:-1] & (marks[:-1].sum(axis=1, keepdims=True) == 1) & ~marks[-1]
    longest = runs.names(2 * np.diff(budgets) @ alone > budgets[-1] - budgets[0])
    return Lead(changes, float(budgets[since]), list(dict.fromkeys(earlier)), share, *longest)


def _usable(pool: Pool) -> tuple[Pool, Array]:
    """Returns the instances that all ran and that have a value, and the smallest loss on each."""
    data = pool.data
    losses = pool.sign * data.runs.recorded[pool.measure]
    counted = np.where(data.events(pool.measure).valueless, np.nan, losses)
    best = np.fmin.reduce(pool.select(data.reduce(counted, "best")), axis=1)
    is_shared = pool.select(data.run_counts).min(axis=1) > 0
    require(int(is_shared.sum()), 1, "instance that every algorithm ran")
    if not (is_used := is_shared & np.isfinite(best)).any():
        raise Unsuitable(
            "needs a run with a value that counts",
            "If unsolved runs are to count, list their statuses under the measure's `accept`.",
        )
    return replace(pool, rows=pool.rows[is_used]), best[is_used]


def _shown(pool: Pool, values: Steps, gaps: Steps, instance: Array) -> tuple[Scale, Steps]:
    if pool.data.spec.traces.value == "best":
        return "gap", gaps
    zero, one = (
        score[pool.rows] for score in (pool.data.facts.score_zero, pool.data.facts.score_one)
    )
    # Reference scores that run against the measure's direction are another measure's.
    if not (pool.sign * (zero - one) > 0).all():
        return "value", values
    return "normalised", replace(
        values, value=(values.value - zero[instance]) / (one - zero)[instance]
    )


def traced_runs(every: Pool) -> TracedRuns:
    data, traces = every.data, every.data.runs.traces
    if traces is None:
        raise Unsuitable(
            "needs runs that were recorded along a budget",
            "Name its column, as in `columns: {budget: evaluations}`.",
        )
    pool, best = _usable(every)
    reference = np.where(np.isnan(pool.optimum), best, pool.sign * pool.optimum)
    floor = data.spec.measures[pool.measure].floor
    is_zero = (reference == 0) | pool.optimum_is_zero | (reference == floor)

    instance, algorithm = np.divmod(data.runs.cell, len(data.algorithms))
    instance = pd.Index(pool.rows).get_indexer(instance)
    algorithm = pd.Index(data.columns(pool.algorithms)).get_indexer(algorithm)
    kept, failed = (instance >= 0) & (algorithm >= 0), data.events(pool.measure).valueless
    if np.isnan(traces.budget[kept[traces.run]]).any():
        raise Unsuitable(
            "needs a budget in every row, and some files have none", "Narrow `algorithms`."
        )
    steps = steps_of(data, pool.measure)
    rows = (kept & ~failed)[steps.function]
    run, own = (np.cumsum(kept) - 1)[steps.function[rows]], instance[steps.function[rows]]
    values = Steps(int(kept.sum()), run, steps.budget[rows], steps.value[rows])
    gaps = replace(values, value=gaps_to(pool.sign * values.value, reference[own], is_zero[own]))
    scale, shown = _shown(pool, values, gaps, own)
    spent = data.spec.traces.until if scale == "gap" else None  # a learning curve ends as it ends
    is_record = kept[traces.run]
    if scale != "gap":  # nor do its empty rows prolong it
        is_record &= ~np.isnan(traces.recorded[pool.measure]) | failed[traces.run]
    ends = at_last_row(traces, np.where(is_record, traces.budget, np.nan))[kept]
    return TracedRuns(
        pool=pool,
        instance=instance[kept],
        algorithm=algorithm[kept],
        failed=failed[kept],
        ends=np.fmax(ends, spent or 0),
        recorded=traces.budget[is_record],
        recorded_by=(np.cumsum(kept) - 1)[traces.run[is_record]],
        firsts=traces.budget[np.searchsorted(traces.run, np.flatnonzero(kept))],
        is_zero=is_zero,
        gaps=gaps,
        scale=scale,
        shown=shown,
    )
