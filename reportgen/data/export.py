"""The observations as named columns that read back as the same observations."""

from typing import Any

import numpy as np

from reportgen.data.labels import Labels
from reportgen.data.observations import Observations
from reportgen.data.runs import STANDING
from reportgen.spec.sources import BUDGET, CLUSTER, LEVEL, MACHINE, SETTING, marked

Columns = list[tuple[str, list[Any]]]


def _names(data: Observations, rows: Any) -> Columns:
    named = [("dataset", data.runs.datasets), ("instance", data.instances)]
    return [(role, labels.at(rows).tolist()) for role, labels in named if labels.names != [""]]


def run_columns(data: Observations) -> Columns:
    """Returns a row for each run, or for each row of its trace."""
    runs, traces = data.as_read, data.as_read.traces
    rows = traces.run if traces else np.arange(len(runs.cell))
    order: Any = slice(None)
    if places := {name: place for place, name in enumerate(data.levels)}:
        # The order in which configurations first appear settles the base levels.
        ranks = np.array([places[name] for name in data.algorithms])
        order = np.argsort(ranks[runs.cell[rows] % len(ranks)], kind="stable")
    rows = rows[order]
    instance, algorithm = np.divmod(runs.cell[rows], len(data.algorithms))
    columns = [*_names(data, instance), ("algorithm", Labels(algorithm, data.algorithms).tolist())]
    for role, labels in (("run", runs.run), ("status", runs.status)):
        if labels.where(bool).any():
            columns.append((role, labels.at(rows).tolist()))
    for role, given in ((MACHINE, runs.machine), (SETTING, runs.setting)):
        if given:
            columns.append((marked(role), given.at(rows).tolist()))
    for factor in next(iter(data.levels.values()), {}):
        levels = [data.levels[name][factor] for name in data.algorithms]
        columns.append((marked(LEVEL, factor), Labels(algorithm, levels).tolist()))
    if runs.limit is not None:
        columns.append(("limit", runs.limit[rows].tolist()))
    numbers = {BUDGET: traces.budget} | traces.recorded if traces else runs.recorded
    return [*columns, *((name, values[order].tolist()) for name, values in numbers.items())]


def fact_columns(data: Observations) -> Columns:
    facts = data.facts
    numbers = {
        "size": facts.size,
        "optimum": facts.optimum,
        marked("score_zero"): facts.score_zero,
        marked("score_one"): facts.score_one,
    }
    words = {"class": facts.classes, STANDING: facts.standing, marked(CLUSTER): facts.cluster}
    known = [
        *((role, values.tolist()) for role, values in numbers.items() if np.isfinite(values).any()),
        *((role, values.tolist()) for role, values in words.items() if any(values)),
    ]
    return [*_names(data, slice(None)), *known] if known else []
