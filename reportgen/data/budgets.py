"""What runs that were recorded along a budget are worth at each point of it."""

import numpy as np
import pandas as pd

from reportgen.data.observations import Observations
from reportgen.data.runs import Traces
from reportgen.spec.experiment import Experiment
from reportgen.stats.common import Array


def worth(traces: Traces, measure: str, spec: Experiment) -> Array:
    """At each row, the run's best or latest value. It is NaN where the row has no value."""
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
    """For each run, the last of these values that is not NaN."""
    return pd.Series(values).groupby(traces.run).last().to_numpy()


def along(data: Observations, measure: str, budgets: Array) -> Array:
    """A matrix of runs × budgets: NaN before a run's first record, and its last value after it.

    The budgets must be in order. Statuses are not applied.
    """
    traces = data.runs.traces
    assert traces
    values = data.floored(measure, worth(traces, measure, data.spec))
    first_budget = np.searchsorted(budgets, traces.budget)  # at which a row counts
    rows = np.flatnonzero(~np.isnan(values) & (first_budget < len(budgets)))
    latest = np.full((len(data.runs.cell), len(budgets)), -1)
    np.maximum.at(latest, (traces.run[rows], first_budget[rows]), rows)
    return np.append(values, np.nan)[np.maximum.accumulate(latest, axis=1)]
