"""What runs that were recorded along a budget are worth at each point of it."""

from dataclasses import dataclass
from functools import partial
from typing import Literal

import numpy as np
import pandas as pd

from reportgen.data.observations import Observations
from reportgen.data.runs import Traces
from reportgen.spec.experiment import Experiment
from reportgen.stats.common import Array, tied
from reportgen.stats.gaps import smallest
from reportgen.stats.progress import Steps

_ALIKE = 1.1  # budgets that differ by no more than this factor
_LIKE_PACE = 1.5


def worth(traces: Traces, measure: str, spec: Experiment) -> Array:
    """Returns the run's best or latest value at each row, and NaN where the row has none."""
    options, recorded = spec.measures[measure], traces.recorded[measure]
    rows = np.flatnonzero(~np.isnan(recorded))
    values = pd.Series(recorded[rows])
    if measure == spec.limited_measure:  # a time only grows along its run
        values = values.groupby(traces.run[rows]).cummax()
    elif spec.traces.value == "best":
        values = options.sign * (options.sign * values).groupby(traces.run[rows]).cummin()
    elif spec.traces.window > 1:
        windows = values.clip(lower=options.floor).groupby(traces.run[rows])
        values = windows.rolling(spec.traces.window, min_periods=1).mean()
    along = np.full(len(recorded), np.nan)
    along[rows] = values
    return along


def at_last_row(traces: Traces, values: Array) -> Array:
    """Returns, for each run, the last of these values that is not NaN."""
    return pd.Series(values).groupby(traces.run).last().to_numpy()


def steps_of(data: Observations, measure: str) -> Steps:
    """Returns each run as a step function of the budget. Statuses are not applied."""
    traces = data.runs.traces
    assert traces
    values = data.floored(measure, worth(traces, measure, data.spec))
    repeats = np.append(False, (values[1:] == values[:-1]) & (traces.run[1:] == traces.run[:-1]))
    rows = ~(np.isnan(values) | np.isnan(traces.budget) | repeats)
    return Steps(len(data.runs.cell), traces.run[rows], traces.budget[rows], values[rows])


def along(data: Observations, measure: str, budgets: Array) -> Array:
    """Returns a matrix of runs × rising budgets, with NaN before a run's first record."""
    return steps_of(data, measure).at(budgets)


@dataclass(frozen=True, kw_only=True)
class UnequalBudgets:
    """Describes algorithms whose runs end at different budgets."""

    by: Literal["median", "mean"]
    """How each one's last budgets are averaged; the mean tells where only some runs differ."""
    at: float
    """The budget of `leaders`: the smallest median, or else the smallest that any run ends at."""
    shortest: str
    """The algorithm whose runs end first."""
    smallest: float
    """Its average last budget."""
    longest: str
    """The algorithm whose runs end last."""
    largest: float
    """Its average last budget."""
    leaders: list[str]
    """Those with the best mean place at that budget, unless all have the same."""


def _leaders_at(
    data: Observations, measure: str, algorithms: list[str], rows: Array, budget: float
) -> list[str]:
    """A run that failed, or has no value yet, is worse than any other."""
    options, events = data.spec.measures[measure], data.events(measure)
    losses = options.sign * along(data, measure, np.array([budget]))[:, 0]
    losses[np.isnan(losses) | events.valueless | events.charged] = np.inf
    losses[events.missing] = np.nan
    cells = data.reduce(losses, options.aggregate)[rows][:, data.columns(algorithms)]
    shared = cells[~np.isnan(cells).any(axis=1) & np.isfinite(cells).any(axis=1)]
    if not len(shared):
        return []
    places = pd.DataFrame(shared).rank(axis=1).mean().to_numpy()
    leaders = [algorithms[index] for index in np.flatnonzero(smallest(places))]
    return leaders if len(leaders) < len(algorithms) else []


def unequal_budgets(
    data: Observations, measure: str, algorithms: list[str], rows: Array | slice = slice(None)
) -> UnequalBudgets | None:
    """Compares the budgets on those of the instances in `rows` that all the algorithms ran."""
    traces = data.runs.traces
    if not traces or data.spec.traces.until or data.spec.is_time(measure):
        return None
    columns, chosen = data.columns(algorithms), np.arange(len(data.instances))[rows]
    shared = chosen[data.run_counts[chosen][:, columns].all(axis=1)]
    instance, algorithm = np.divmod(data.runs.cell, len(data.algorithms))
    # A crash ends a run early, but says nothing about the budget that it was given.
    counted = np.isin(instance, shared) & ~data.events(measure).valueless
    ends = pd.Series(at_last_row(traces, traces.budget)[counted])
    leaders_at = partial(_leaders_at, data, measure, algorithms, shared)
    by: Literal["median", "mean"]
    for by in ("median", "mean"):
        averages = ends.groupby(algorithm[counted]).agg(by).reindex(columns).dropna()
        if averages.empty or averages.max() <= _ALIKE * averages.min():
            continue
        at = averages.min() if by == "median" else ends.min()
        leaders = leaders_at(at)
        # Runs also end early because they are done, which matters only if it changes the lead.
        if by == "median" or leaders != leaders_at(ends.max()):
            return UnequalBudgets(
                by=by,
                at=float(at),
                shortest=data.algorithms[averages.idxmin()],
                smallest=float(averages.min()),
                longest=data.algorithms[averages.idxmax()],
                largest=float(averages.max()),
                leaders=leaders,
            )
    return None


@dataclass(frozen=True, kw_only=True)
class Fallback:
    """Describes runs that count with their best value, though they ended at a worse one."""

    runs: int
    algorithm: str  # whose runs fell furthest on average
    mean_best: float  # over all its runs
    mean_last: float


def fallback(data: Observations, measure: str) -> Fallback | None:
    traces, spec = data.runs.traces, data.spec
    if not traces or spec.traces.value != "best" or measure == spec.limited_measure:
        return None
    best = data.runs.recorded[measure]
    last = data.floored(measure, at_last_row(traces, traces.recorded[measure]))
    counts = ~np.isnan(best) & ~data.events(measure).valueless
    if not (fallen := counts & ~tied(best, last)).any():
        return None
    runs = pd.DataFrame({"best": best, "last": last})[counts]
    means = runs.groupby(data.runs.cell[counts] % len(data.algorithms)).mean()
    furthest = (means["best"] - means["last"]).abs().idxmax()
    return Fallback(
        runs=int(fallen.sum()),
        algorithm=data.algorithms[furthest],
        mean_best=float(means["best"][furthest]),
        mean_last=float(means["last"][furthest]),
    )


@dataclass(frozen=True, kw_only=True)
class EarlyEnds:
    """Counts an algorithm's runs whose last value is much older than others' on their instance."""

    algorithm: str
    early: int
    runs: int


def early_ends(data: Observations, measure: str) -> list[EarlyEnds]:
    """A job that was killed would pass for one that ran to its end."""
    traces = data.runs.traces
    if not traces or data.spec.traces.value != "last":
        return []
    ends = at_last_row(traces, np.where(np.isnan(traces.recorded[measure]), np.nan, traces.budget))
    instance, algorithm = np.divmod(data.runs.cell, len(data.algorithms))
    longest = pd.Series(ends).groupby(instance).transform("max").to_numpy()
    is_early = (_ALIKE * ends < longest) & ~data.events(measure).valueless
    early, runs = np.bincount(algorithm, is_early), np.bincount(algorithm)
    return [
        EarlyEnds(algorithm=data.algorithms[at], early=int(early[at]), runs=int(runs[at]))
        for at in np.argsort(-early / np.maximum(runs, 1), kind="stable")
        if early[at]
    ]


@dataclass(frozen=True, kw_only=True)
class Paces:
    """Gives the budget that a window of records spans, or without a window one step."""

    densest: str
    least: float
    sparsest: str
    most: float


def unequal_logging(data: Observations, measure: str) -> Paces | None:
    """Compares on the instances that all ran. An older record stands for a worse learner."""
    traces, options = data.runs.traces, data.spec.traces
    if not traces or options.value != "last":
        return None
    rows = ~np.isnan(traces.recorded[measure])
    budgets = pd.Series(traces.budget[rows]).groupby(traces.run[rows])
    spans = budgets.diff(max(1, options.window - 1)).groupby(traces.run[rows])
    by_run = spans.last() if options.window > 1 else spans.median()
    instance, algorithm = np.divmod(data.runs.cell[by_run.index], len(data.algorithms))
    is_shared = data.run_counts.min(axis=1)[instance] > 0
    paces = by_run[is_shared].groupby(algorithm[is_shared]).median().dropna()
    if paces.empty or paces.max() <= _LIKE_PACE * paces.min():
        return None
    return Paces(
        densest=data.algorithms[paces.idxmin()],
        least=float(paces.min()),
        sparsest=data.algorithms[paces.idxmax()],
        most=float(paces.max()),
    )
