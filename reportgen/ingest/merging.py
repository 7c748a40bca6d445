"""Merging all batches into one sorted table of runs."""

import math
from dataclasses import replace

import numpy as np
import pandas as pd

from reportgen import limits
from reportgen.data import statuses
from reportgen.data.budgets import at_last_row
from reportgen.data.builds import history_in
from reportgen.data.labels import Labels
from reportgen.data.runs import Levels, Runs, Traces
from reportgen.errors import ReportgenError, SpecError
from reportgen.ingest.batches import Batch
from reportgen.ingest.traces import cut, final_values, gather_traces
from reportgen.names import naturally
from reportgen.release_names import are_releases, release_line
from reportgen.spec.experiment import Experiment
from reportgen.spec.sources import LEVEL, MACHINE, SETTING, marked
from reportgen.stats.common import Array

# Beyond this, natural order costs more than the analysis; by length, p2 still precedes p10.
_MOST_SORTED_NATURALLY = 50_000


def _distinct(batches: list[Batch], role: str) -> list[str]:
    lists = {id(b.keys[role].names): b.keys[role].names for b in batches if role in b.keys}
    names = list({name: None for names in lists.values() for name in names})
    if any(role not in batch.keys for batch in batches) and "" not in names:
        names.append("")
    return in_order(names)


def in_order(names: list[str]) -> list[str]:
    if len(names) <= _MOST_SORTED_NATURALLY:
        return naturally(names)
    names.sort()
    names.sort(key=len)
    return names


def _joined(parts: list[Array]) -> Array:
    return parts[0] if len(parts) == 1 else np.concatenate(parts)


def _extended(keys: Array, batches: list[Batch], role: str, names: list[str]) -> Array:
    """Appends a role to the sort keys in place, since fresh memory costs more than arithmetic."""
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
    """Does what numpy.unique does with the inverse, but without sorting where keys are dense."""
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
    keys = {role: labels[row] for role, labels in first.keys.items() if role != SETTING}
    cell = ", ".join(
        f"{role.removeprefix(marked(LEVEL))} {name!r}".strip() for role, name in keys.items()
    )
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
    names = [
        "",
        *sorted(words - {""}, key=lambda word: (not statuses.means_solved(word, solved), word)),
    ]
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


def _check_size(instances: int, algorithms: list[str], spec: Experiment) -> None:
    """A sweep may have as many configurations as a history has builds."""
    many = len(algorithms) if spec.factors else len(history_in(algorithms))
    if len(algorithms) - many > limits.ALGORITHMS or many > limits.BUILDS:
        message = (
            f"the files hold {len(algorithms):,} algorithms, and the limit is {limits.ALGORITHMS}, "
            f"or {limits.BUILDS:,} that are named as versions or dates. "
            "Check which column names them, or select some under `algorithms`."
        )
        raise SpecError((("results",), message))
    if instances * len(algorithms) > limits.CELLS:
        message = f"instances × algorithms is over the limit of {limits.CELLS:,}. Select fewer."
        raise SpecError((("results",), message))


def _algorithms(batches: list[Batch], spec: Experiment, levels: Levels) -> list[str]:
    if spec.algorithms:
        return [algorithm.name for algorithm in spec.algorithms]
    names = _distinct(batches, "algorithm")
    known = list(levels) or (release_line(names) if are_releases(names) else [])
    places = {name: place for place, name in enumerate(known)}
    return sorted(names, key=lambda name: places.get(name, len(places)))


def _machines(batches: list[Batch], index: Array, count: int) -> tuple[Labels, bool]:
    """Returns each run's machine, and whether some run has rows from two."""
    names = ["", *filter(None, _distinct(batches, MACHINE))]
    given, codes = _codes(batches, MACHINE, names), np.zeros(count, dtype=np.int32)
    named = np.flatnonzero(given)
    codes[index[named]] = given[named]
    is_shared = bool((codes[index[named]] != given[named]).any())
    return Labels(codes, names).take(np.arange(count)), is_shared


def _named_by_machine(batch: Batch) -> Batch:
    if MACHINE not in batch.keys:
        return batch
    run, machine = batch.keys.get("run"), batch.keys[MACHINE]
    return replace(batch, keys=batch.keys | {"run": run.joined(machine) if run else machine})


def _only(
    mask: Array, batches: list[Batch], places: list[Array]
) -> tuple[list[Batch], list[Array]]:
    parts = np.split(mask, np.cumsum([len(rows) for rows in places[:-1]]))
    return (
        [batch.keep(part) for batch, part in zip(batches, parts, strict=True)],
        [rows[part] for rows, part in zip(places, parts, strict=True)],
    )


def _outcomes(
    batches: list[Batch], places: list[Array], count: int, spec: Experiment
) -> tuple[Labels, Array | None]:
    """Returns each run's status and limit."""
    limit = None
    for batch, rows in zip(batches, places, strict=True):
        if batch.limit is not None:
            limit = np.full(count, np.nan) if limit is None else limit
            limit[rows] = batch.limit
    return _merge_statuses(batches, places, count, spec.solved), limit


def _traced(
    batches: list[Batch], places: list[Array], count: int, spec: Experiment
) -> tuple[Traces, Labels, Array | None]:
    """Returns the traces, and each run's status and limit, which are those of its last row."""
    index = _joined(places)
    traces, budget = gather_traces(batches, index, spec)
    ends = at_last_row(traces, traces.budget)
    status, limit = _outcomes(*_only(~(budget < ends[index]), batches, places), count, spec)
    until = spec.traces.until
    if until is None or not (is_cut := ends > until).any():
        return traces, status, limit
    traces, is_empty = cut(traces, until)
    is_last_kept = budget == at_last_row(traces, traces.budget)[index]
    then = _merge_statuses(*_only(is_last_kept, batches, places), count, spec.solved)
    words, earlier = (np.array(one.tolist(), dtype=object) for one in (status, then))
    # A failure that came after the cut does not count, unless the rows before it told of it.
    failed_later = is_cut & ~statuses.solved_rows(status, spec.solved)
    words[failed_later] = np.where(earlier == statuses.NO_STATUS, "", earlier)[failed_later]
    # Where time is measured, a run that went on had not finished within the budget.
    words[is_cut if spec.limited_measure else is_empty] = statuses.OVER_LIMIT
    return traces, Labels.of(words), limit


def merge(batches: list[Batch], spec: Experiment, levels: Levels) -> Runs:
    """`levels` has the configurations, if the spec has factors."""
    names = {role: _distinct(batches, role) for role in ("dataset", "instance", SETTING, "run")}
    names["algorithm"] = algorithms = _algorithms(batches, spec, levels)
    read = set(algorithms)
    if "" in names["dataset"] and len(names["dataset"]) > 1:
        origin = next(batch.origin for batch in batches if "" in _distinct([batch], "dataset"))
        message = "other files name a data set, but this does not. Add `set: {dataset: NAME}`."
        raise origin.fault(None, message)

    width, settings, runs = (len(names[role]) for role in ("instance", SETTING, "run"))
    is_small = math.prod(map(len, names.values())) < 2**31
    keys = np.zeros(sum(len(batch.lines) for batch in batches), np.int32 if is_small else np.int64)
    for role in ("dataset", "instance"):
        keys = _extended(keys, batches, role, names[role])
    instances, keys[:] = _compact(keys, width * len(names["dataset"]))
    _check_size(len(instances), algorithms, spec)
    for role in ("algorithm", SETTING, "run"):
        keys = _extended(keys, batches, role, names[role])
    keys, index = _compact(keys, len(instances) * len(algorithms) * settings * runs)
    places = np.split(index, np.cumsum([len(batch.lines) for batch in batches[:-1]]))

    machine = None
    if any(MACHINE in batch.keys for batch in batches):
        machine, is_shared = _machines(batches, index, len(keys))
        if is_shared:
            return merge(list(map(_named_by_machine, batches)), spec, levels)
    traces = None
    if any(batch.budget is not None for batch in batches):
        traces, status, limit = _traced(batches, places, len(keys), spec)
        recorded, status = final_values(traces, status, batches, spec)
    else:
        recorded = {name: _recorded(batches, places, len(keys), name) for name in spec.measures}
        status, limit = _outcomes(batches, places, len(keys), spec)
    # To spare a copy, `run` may be `keys` itself, whose values are not needed after this.
    cell, run = np.empty(len(keys), dtype=np.int32), keys.astype(np.int32, copy=False)
    np.divmod(keys, settings * runs, out=(cell, run), casting="unsafe")
    setting = None
    if spec.tuning:
        setting, run = Labels(run // runs, names[SETTING]), run % runs
    return Runs(
        algorithms=algorithms,
        datasets=Labels(instances // width, names["dataset"]),
        instances=Labels(instances % width, names["instance"]),
        cell=cell,
        run=Labels(run, names["run"]),
        status=status,
        limit=limit,
        recorded=recorded,
        traces=traces,
        machine=machine,
        setting=setting,
        levels={name: own for name, own in levels.items() if name in read},
    )
