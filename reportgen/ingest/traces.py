"""Runs that were recorded along a budget."""

import re

import numpy as np

from reportgen.data.budgets import at_last_row, worth
from reportgen.data.runs import Traces
from reportgen.errors import SpecError
from reportgen.ingest.batches import Batch, BatchReader
from reportgen.ingest.units import split_unit
from reportgen.names import fold
from reportgen.spec.experiment import Experiment
from reportgen.spec.sources import BUDGET
from reportgen.stats.common import Array

# These headers need an s to follow a number.
_COUNTED = re.compile(r".*(step|epoch|iteration|evaluation|episode|generation|frame|token)")


def budget_unit(readers: list[BatchReader], spec: Experiment) -> str | None:
    """Returns the spec's unit, or else what the budget's header says, if all files agree on it."""
    headers = {
        reader.table.headers[binding.columns[0]]
        for reader in readers
        for binding in reader.roles.bound.get(BUDGET, [])
    }
    if spec.traces.unit or len(headers) != 1 or BUDGET in spec.measures:
        return spec.traces.unit
    header = headers.pop()
    if _COUNTED.fullmatch(fold(header)):
        return f"{header}s"
    return None if fold(header) == BUDGET else split_unit(header)[1] or header


def _column(batches: list[Batch], parts: list[Array | None]) -> Array:
    return np.concatenate(
        [
            np.full(len(batch.lines), np.nan) if part is None else part
            for batch, part in zip(batches, parts, strict=True)
        ]
    )


def _place(batches: list[Batch], row: int) -> tuple[Batch, int]:
    ends = np.cumsum([len(batch.lines) for batch in batches])
    index = int(np.searchsorted(ends, row, side="right"))
    return batches[index], int(batches[index].lines[row - ends[index]])


def _refuse_repeats(batches: list[Batch], traces: Traces, order: Array) -> None:
    for measure, values in traces.recorded.items():
        rows = np.flatnonzero(~np.isnan(values))
        run, budget = traces.run[rows], np.nan_to_num(traces.budget[rows], nan=-1)
        repeats = (run[1:] == run[:-1]) & (budget[1:] == budget[:-1])
        if repeats.any():
            at = int(repeats.argmax())
            (first, line), (second, other) = (_place(batches, order[i]) for i in rows[at : at + 2])
            raise second.origin.fault(
                other,
                f"a second value of {measure!r} at the same budget of one run; the first is at "
                f"{first.origin.location}:{line}. Remove one, or tell the runs apart with `run`.",
            )


def gather_traces(batches: list[Batch], runs: Array, spec: Experiment) -> tuple[Traces, Array]:
    """`runs` has the run of each row of the batches. Also returns the budgets of those rows."""
    budget = _column(batches, [batch.budget for batch in batches])
    order = np.lexsort((budget, runs))
    recorded = {
        name: _column(batches, [batch.values.get(name) for batch in batches])[order]
        for name in spec.measures
    }
    traces = Traces(runs[order], budget[order], recorded)
    _refuse_repeats(batches, traces, order)
    return traces, budget


def cut(traces: Traces, until: float) -> tuple[Traces, Array]:
    """Also marks the runs that had recorded nothing by then. Each keeps one empty row."""
    is_late = traces.budget > until
    is_first = np.append(True, traces.run[1:] != traces.run[:-1])
    if is_late[is_first].all():
        first = np.nanmin(traces.budget)
        message = f"no run has a row by the budget {until:g}; the first is at {first:g}. Raise it."
        raise SpecError((("traces", "until"), message))
    emptied = {name: np.where(is_late, np.nan, values) for name, values in traces.recorded.items()}
    shortened = Traces(traces.run, np.minimum(traces.budget, until), emptied)
    return shortened.take(np.flatnonzero(~is_late | is_first)), is_late[is_first]


def final_values(traces: Traces, spec: Experiment) -> dict[str, Array]:
    return {name: at_last_row(traces, worth(traces, name, spec)) for name in traces.recorded}
