"""Merging all batches into one sorted table of runs."""

import numpy as np
import pandas as pd

from reportgen import limits
from reportgen.data.labels import Labels
from reportgen.data.runs import Runs
from reportgen.data.statuses import means_solved
from reportgen.errors import ReportgenError, SpecError
from reportgen.ingest.batches import Batch
from reportgen.ingest.traces import final_values, gather_traces
from reportgen.names import naturally
from reportgen.release_names import are_releases, is_dotted, release_line
from reportgen.spec.experiment import Experiment
from reportgen.stats.common import Array

# Beyond this, natural order costs more than the analysis; by length, p2 still precedes p10.
_MOST_SORTED_NATURALLY = 50_000


def _distinct(batches: list[Batch], role: str) -> list[str]:
    lists = {id(b.keys[role].names): b.keys[role].names for b in batches if role in b.keys}
    names = list({name: None for names in lists.values() for name in names})
    if any(role not in batch.keys for batch in batches) and "" not in names:
        names.append("")
    if len(names) <= _MOST_SORTED_NATURALLY:
        return naturally(names)
    names.sort()
    names.sort(key=len)
    return names


def _joined(parts: list[Array]) -> Array:
    return parts[0] if len(parts) == 1 else np.concatenate(parts)


def _extended(keys: Array, batches: list[Batch], role: str, names: list[str]) -> Array:
    """Appends a role to the sort keys. In place, since fresh memory costs more than arithmetic."""
    if len(names) > 1:
        keys *= len(names)
        keys += _codes(batches, role, names)
    return keys


def _codes(batches: list[Batch], role: str, names: list[str]) -> Array:
    index = pd.Index(names, dtype=object)
    known: dict[int, Array] = {}
    parts = []
    for batch in batches:
        labels = batch.keys.get(role) or Labels.constant("", len(batch.lines))
        if role not in batch.keys or id(labels) not in known:
            places = index.get_indexer(pd.Index(labels.names, dtype=object)).astype(np.int32)
            known[id(labels)] = places[labels.codes]
        parts.append(known[id(labels)])
    return _joined(parts)


def _compact(keys: Array, bound: int) -> tuple[Array, Array]:
    """As numpy.unique with the inverse, but without sorting where the keys are dense."""
    if bound > 4 * len(keys):
        return np.unique(keys, return_inverse=True)
    present = np.zeros(bound, dtype=bool)
    present[keys] = True
    if present.all():
        return np.arange(bound, dtype=keys.dtype), keys
    return np.flatnonzero(present), (np.cumsum(present, dtype=np.int32) - 1)[keys]


def _twice(batches: list[Batch], places: list[Array], place: int, measure: str) -> ReportgenError:
    (first, row), (second, other) = [
        (batch, int(row))
        for batch, rows in zip(batches, places, strict=True)
        if measure in batch.values
        for row in np.flatnonzero(rows == place)
    ][:2]
    cell = ", ".join(f"{role} {labels[row]!r}" for role, labels in first.keys.items())
    return second.origin.fault(
        second.lines[other],
        f"a second value of {measure!r} for {cell}; the first is at "
        f"{first.origin.location}:{first.lines[row]}. If these are repeated runs, give them "
        "a `run` (`columns: {run: HEADER}`, {run} in the path, or `repeats: runs`); else remove "
        "one, or filter with `where`.",
    )


def _merge_statuses(
    batches: list[Batch], places: list[Array], count: int, solved: list[str] | None
) -> Labels:
    """Where the files disagree on a run, a failure prevails."""
    words = {word for batch in batches if batch.status for word in batch.status.names}
    names = ["", *sorted(words - {""}, key=lambda word: (not means_solved(word, solved), word))]
    codes = np.zeros(count, dtype=np.int32)
    for batch, rows in zip(batches, places, strict=True):
        if batch.status and batch.status.names != [""]:
            lookup = np.array([names.index(word) for word in batch.status.names], dtype=np.int32)
            codes[rows] = np.maximum(codes[rows], lookup[batch.status.codes])
    return Labels(codes, names)


def _recorded(batches: list[Batch], places: list[Array], count: int, measure: str) -> Array:
    having = [(b, rows) for b, rows in zip(batches, places, strict=True) if measure in b.values]
    if sum(map(len, places)) > count:  # else each row is a run of its own
        given, taken = _joined([rows for _, rows in having]), np.zeros(count, dtype=bool)
        taken[given] = True
        if np.count_nonzero(taken) < len(given):
            raise _twice(batches, places, int(np.argmax(np.bincount(given) > 1)), measure)
    recorded = np.full(count, np.nan)
    for batch, rows in having:
        recorded[rows] = batch.values[measure]
    return recorded


def _check_size(instances: int, names: list[str]) -> None:
    algorithms = len(names)
    builds = min(sum(map(is_dotted, release_line(names))), limits.BUILDS)
    if algorithms - builds > limits.ALGORITHMS:
        message = (
            f"the files hold {algorithms:,} algorithms, and the limit is {limits.ALGORITHMS}, or "
            f"{limits.BUILDS:,} that are named as versions or dates. "
            "Check which column names them, or select some under `algorithms`."
        )
        raise SpecError((("results",), message))
    if instances * algorithms > limits.CELLS:
        message = f"instances × algorithms is over the limit of {limits.CELLS:,}. Select fewer."
        raise SpecError((("results",), message))


def merge(batches: list[Batch], spec: Experiment) -> Runs:
    names = {role: _distinct(batches, role) for role in ("dataset", "instance", "run")}
    declared = [algorithm.name for algorithm in spec.algorithms or []]
    algorithms = declared or _distinct(batches, "algorithm")
    if not declared and are_releases(algorithms):
        algorithms = release_line(algorithms)
    if "" in names["dataset"] and len(names["dataset"]) > 1:
        origin = next(batch.origin for batch in batches if "" in _distinct([batch], "dataset"))
        message = "other files name a data set, but this does not. Add `set: {dataset: NAME}`."
        raise origin.fault(None, message)

    width, k, runs = len(names["instance"]), len(algorithms), len(names["run"])
    is_small = len(names["dataset"]) * width * k * runs < 2**31
    keys = np.zeros(sum(len(batch.lines) for batch in batches), np.int32 if is_small else np.int64)
    for role in ("dataset", "instance"):
        keys = _extended(keys, batches, role, names[role])
    instances, keys[:] = _compact(keys, width * len(names["dataset"]))
    _check_size(len(instances), algorithms)
    keys = _extended(keys, batches, "algorithm", algorithms)
    keys = _extended(keys, batches, "run", names["run"])
    keys, index = _compact(keys, len(instances) * k * runs)
    places = np.split(index, np.cumsum([len(batch.lines) for batch in batches[:-1]]))

    traces = None
    if any(batch.budget is not None for batch in batches):
        traces, is_last = gather_traces(batches, index, spec)
        recorded = final_values(traces, spec)
        # A run's status and limit are those of its last row.
        lasts = np.split(is_last, np.cumsum([len(batch.lines) for batch in batches[:-1]]))
        batches = [batch.keep(last) for batch, last in zip(batches, lasts, strict=True)]
        places = [rows[last] for rows, last in zip(places, lasts, strict=True)]
    else:
        recorded = {name: _recorded(batches, places, len(keys), name) for name in spec.measures}
    limit = None
    for batch, rows in zip(batches, places, strict=True):
        if batch.limit is not None:
            limit = np.full(len(keys), np.nan) if limit is None else limit
            limit[rows] = batch.limit
    # To spare a copy, `run` may be `keys` itself, whose values are not needed after this.
    cell, run = np.empty(len(keys), dtype=np.int32), keys.astype(np.int32, copy=False)
    np.divmod(keys, runs, out=(cell, run), casting="unsafe")
    return Runs(
        algorithms=algorithms,
        datasets=Labels(instances // width, names["dataset"]),
        instances=Labels(instances % width, names["instance"]),
        cell=cell,
        run=Labels(run, names["run"]),
        status=_merge_statuses(batches, places, len(keys), spec.solved),
        limit=limit,
        recorded=recorded,
        traces=traces,
    )
