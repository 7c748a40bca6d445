"""The observations as named columns that read back as the same observations."""

from typing import Any

import numpy as np

from reportgen.data.labels import Labels
from reportgen.data.observations import Observations
from reportgen.data.runs import STANDING
from reportgen.spec.sources import BUDGET

Columns = list[tuple[str, list[Any]]]


def _names(data: Observations, rows: Any) -> Columns:
    named = [("dataset", data.runs.datasets), ("instance", data.instances)]
    return [
        (role, Labels(labels.codes[rows], labels.names).tolist())
        for role, labels in named
        if labels.names != [""]
    ]


def run_columns(data: Observations) -> Columns:
    """A row for each run, or for each row of its trace."""
    runs, traces = data.as_read, data.as_read.traces
    rows = traces.run if traces else np.arange(len(runs.cell))
    instance, algorithm = np.divmod(runs.cell[rows], len(data.algorithms))
    columns = [*_names(data, instance), ("algorithm", Labels(algorithm, data.algorithms).tolist())]
    for role, labels in (("run", runs.run), ("status", runs.status)):
        if labels.where(bool).any():
            columns.append((role, Labels(labels.codes[rows], labels.names).tolist()))
    numbers = {} if runs.limit is None else {"limit": runs.limit[rows]}
    numbers |= {BUDGET: traces.budget} | traces.recorded if traces else runs.recorded
    return [*columns, *((name, values.tolist()) for name, values in numbers.items())]


def fact_columns(data: Observations) -> Columns:
    facts = data.facts
    numbers = {"size": facts.size, "optimum": facts.optimum}
    words = {"class": facts.classes, STANDING: facts.standing}
    known = [
        *((role, values.tolist()) for role, values in numbers.items() if np.isfinite(values).any()),
        *((role, values.tolist()) for role, values in words.items() if any(values)),
    ]
    return [*_names(data, slice(None)), *known] if known else []
