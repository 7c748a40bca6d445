"""Runs that were recorded along a budget."""

import numpy as np

from reportgen.data.runs import Traces
from reportgen.ingest.batches import Batch
from reportgen.spec.experiment import Experiment
from reportgen.stats.common import Array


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
    """`runs` has the run of each row of the batches. Also marks the rows at which a run ends."""
    budget = _column(batches, [batch.budget for batch in batches])
    order = np.lexsort((budget, runs))
    recorded = {
        name: _column(batches, [batch.values.get(name) for batch in batches])[order]
        for name in spec.measures
    }
    traces = Traces(runs[order], budget[order], recorded)
    _refuse_repeats(batches, traces, order)
    ends = np.fmax.reduceat(traces.budget, starts_of(traces))
    return traces, ~(budget < ends[runs])


def starts_of(traces: Traces) -> Array:
    return np.flatnonzero(np.append(True, traces.run[1:] != traces.run[:-1]))


def final_values(traces: Traces, spec: Experiment) -> dict[str, Array]:
    """The best of each run, but of a time, which only grows along it, the last."""
    starts = starts_of(traces)
    return {
        name: (
            np.fmax if spec.measures[name].sign < 0 or name == spec.limited_measure else np.fmin
        ).reduceat(values, starts)
        for name, values in traces.recorded.items()
    }
