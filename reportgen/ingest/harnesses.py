"""Applying what the files say of a measure: its unit, and a harness's statuses and limits."""

from typing import Any

from reportgen.data.labels import Labels
from reportgen.data.statuses import means_solved
from reportgen.ingest.conversions import convert_measure
from reportgen.ingest.harness_names import put_column
from reportgen.ingest.roles import Roles
from reportgen.names import fold
from reportgen.readers.harnesses.common import NATIVE_STATUS
from reportgen.readers.units import size_of
from reportgen.spec.experiment import Experiment

_LIMITED_TIMES = ("time", "cputime", "total_time")


def _in_the_specs_words(roles: Roles, solved: list[str]) -> None:
    """`solved` makes every other word a failure, and may list the harness's own."""
    table, column = roles.table, roles.column("status")
    if column is None or table.headers[column] != "status":
        return
    ours = table.text(column).tolist()
    native = (
        table.text(table.headers.index(NATIVE_STATUS)).tolist()
        if NATIVE_STATUS in table.headers
        else ours
    )
    words = [
        theirs
        if word != "wrong" and means_solved(fold(theirs), solved)
        else solved[0]
        if word == "ok"
        else word
        for word, theirs in zip(ours, native, strict=True)
    ]
    put_column(roles, column, Labels.of(words))


def _check_direction(roles: Roles, name: str, direction: str) -> None:
    harness, column = roles.table.harness, roles.column(name)
    if not harness or column is None:
        return
    header = roles.table.headers[column]
    if (way := harness.directions.get(header, direction)) != direction:
        cause = f"in this file of {harness.name}, {header!r} is to be {way}d."
        raise roles.table.fault(None, f"{cause} Write `direction: {way}` for {name!r}.")


def _bounds(roles: Roles, name: str, unit: str | None) -> tuple[float | None, float | None]:
    """Returns the floor and the limit that a harness sets for a measure, in its unit."""
    harness, size = roles.table.harness, size_of(unit or "")
    header = roles.table.headers[roles.bound[name][0].columns[0]]
    if not (harness and size and size[0] == "time" and header in _LIMITED_TIMES):
        return None, None
    floor, limit = (
        seconds / size[1] if seconds else None for seconds in (harness.floor, harness.limit)
    )
    return floor, limit


def _adopted(name: str, spec: Experiment, tables: list[Roles]) -> dict[str, Any]:
    """Prepares the conversion of a measure's columns, and returns the keys that it gains."""
    measure = spec.measures[name]
    for roles in tables:
        _check_direction(roles, name, measure.direction)
    unit = convert_measure(name, spec, tables)
    added: dict[str, Any] = {} if unit == measure.unit else {"unit": unit}
    holding = [roles for roles in tables if name in roles.bound]
    bounds = [_bounds(roles, name, unit) for roles in holding]
    floors, limits = [floor for floor, _ in bounds if floor], [limit for _, limit in bounds]
    if floors and measure.floor is None:
        added["floor"] = max(floors)
    if limits and all(limits) and not (spec.limited_measure or measure.accept):
        added["limit"] = limits[0] if len(set(limits)) == 1 else "column"
    if (added.get("limit") or measure.limit) == "column":
        for roles, limit in zip(holding, limits, strict=True):
            if limit and not roles.has("limit"):
                roles.constants["limit"] = repr(limit)
    return added


def adopt(spec: Experiment, tables: list[Roles]) -> Experiment:
    """Returns the spec with the units, floor and limit that its files supply."""
    for roles in tables:
        if roles.table.harness and spec.solved:
            _in_the_specs_words(roles, spec.solved)
    for name, measure in spec.measures.items():
        if added := _adopted(name, spec, tables):
            measures = spec.measures | {name: measure.model_copy(update=added)}
            spec = spec.model_copy(update={"measures": measures})
    return spec
