"""Tables of harnesses whose benchmarks may measure different things, and share a name."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace

import numpy as np

from reportgen.data.labels import Labels
from reportgen.errors import listing
from reportgen.names import fold
from reportgen.readers.content import Content
from reportgen.readers.harnesses.common import Record, table_of
from reportgen.readers.table import Harness, InputTable
from reportgen.readers.units import size_of
from reportgen.spec.sources import ROLES

Values = dict[str, float | None]  # by measure; None where a run failed
DIRECTIONS = dict.fromkeys(("time", "memory", "peak_memory", "allocations", "cost"), "minimize") | {
    "score": "maximize"
}
_UNITS = {"time": "s", "throughput": "ops/s", "memory": "B", "peak_memory": "B"}


@dataclass(slots=True)
class Measurement:
    instance: str
    values: Values
    line: int | None = None
    status: str = "ok"
    # Each of these joins the name only if it differs between the measurements of that name.
    suffixes: tuple[str | None, ...] = ()
    roles: Record = field(default_factory=dict)


def values_in(value: float, unit: str, direction: str | None = None) -> Values:
    """Files a value under the measure that its unit implies, or else its direction."""
    kind, size = size_of(unit) or (None, 1.0)
    if kind == "rate":
        return {"time": 1 / (value * size) if value else None, "throughput": value * size}
    if kind in ("time", "memory") and direction != "maximize":
        return {kind: float(f"{value * size:.15g}")}  # so that 1100 us ties with 1.1 ms
    if unit == "allocs/op":
        return {"allocations": value}
    if direction == "maximize" or unit.endswith(("/s", "/sec")):
        return {"score": value * size / (1e6 if kind == "bandwidth" else 1)}
    return {"cost" if direction else "amount": value}


def unknown_unit(unit: str) -> str | None:
    """Returns a suffix for a unit that cannot be converted, so that two are never compared."""
    return None if size_of(unit) or unit == "allocs/op" else f" [{unit}]"


def _full_names(every: list[Measurement]) -> list[str]:
    kinds = {(one.instance, one.suffixes) for one in every}
    seen = defaultdict(set)
    for name, suffixes in kinds:
        for at, suffix in enumerate(suffixes):
            if suffix is not None:
                seen[name, at].add(suffix)
    full = {
        (name, suffixes): name
        + "".join(
            suffix for at, suffix in enumerate(suffixes) if suffix and len(seen[name, at]) > 1
        )
        for name, suffixes in kinds
    }
    return [full[one.instance, one.suffixes] for one in every]


def _selected(content: Content, every: list[Measurement], order: list[str]) -> list[str]:
    """Returns the measures that the spec asks for, or else the one that most benchmarks have."""
    counts = Counter(measure for one in every for measure in one.values)
    mapped = {fold(header) for headers in content.options.columns.values() for header in headers}
    if content.expected.measures:
        wanted = content.expected.measures | mapped
        return [measure for measure in counts if fold(measure) in wanted] or list(counts)
    known = [measure for measure in order if measure in counts] or list(counts)
    return ["time"] if "time" in known else sorted(known, key=lambda name: -counts[name])[:1]


def measured_table(content: Content, every: list[Measurement], harness: Harness) -> InputTable:
    """Leaves out what has none of the measures, and numbers the runs that have no number."""
    if not every:
        return InputTable(
            content.origin, ["instance"], [Labels.of([])], np.zeros(0, int), None, harness=harness
        )
    directions = harness.directions or DIRECTIONS
    selected = _selected(content, every, list(directions))
    kept = [one for one in every if not one.values.keys().isdisjoint(selected)]
    left = [one for one in every if one.values.keys().isdisjoint(selected)]
    if names := {one.instance for one in left} - {one.instance for one in kept}:
        others = dict.fromkeys(measure for one in left for measure in one.values)
        content.origin.guess(
            f"Left out {len(names):,} of the instances, which have no {listing(selected)} "
            f"but only {listing(others, 6)}."
        )
    runs = Counter[tuple[str, str | None]]()

    def record(one: Measurement, name: str) -> Record:
        runs[key := (name, one.roles.get("algorithm"))] += 1
        values = {measure: value for measure, value in one.values.items() if measure not in ROLES}
        own = {"instance": name, "run": runs[key], "status": one.status, "line": one.line}
        return own | one.roles | values

    solved = [one for one in kept if one.status == "ok"] or kept
    complete = [name for name in directions if all(name in one.values for one in solved)]
    offered = {name: directions[name] for name in [*selected, *complete] if name in directions}
    harness = replace(harness, units=_UNITS, directions=offered)
    return table_of(content, map(record, kept, _full_names(kept)), harness)
