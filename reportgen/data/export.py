"""The observations as named columns that read back as the same observations."""

from typing import Any

import numpy as np

from reportgen.data.labels import Labels
from reportgen.data.observations import Observations

Columns = list[tuple[str, list[Any]]]


def _names(data: Observations, rows: Any) -> Columns:
    named = [("dataset", data.runs.datasets), ("instance", data.instances)]
    return [
        (role, Labels(labels.codes[rows], labels.names).tolist())
        for role, labels in named
        if labels.names != [""]
    ]


def run_columns(data: Observations) -> Columns:
    runs = data.runs
    instance, algorithm = np.divmod(runs.cell, len(data.algorithms))
    columns = [*_names(data, instance), ("algorithm", Labels(algorithm, data.algorithms).tolist())]
    for role, labels in (("run", runs.run), ("status", runs.status)):
        if labels.where(bool).any():
            columns.append((role, labels.tolist()))
    numbers = ({} if runs.limit is None else {"limit": runs.limit}) | runs.recorded
    return [*columns, *((name, values.tolist()) for name, values in numbers.items())]


def fact_columns(data: Observations) -> Columns:
    facts = data.facts
    numbers = {"size": facts.size, "optimum": facts.optimum}
    known = [
        (role, values.tolist()) for role, values in numbers.items() if np.isfinite(values).any()
    ]
    known += [("class", facts.classes.tolist())] * bool(facts.classes.any())
    return [*_names(data, slice(None)), *known] if known else []
