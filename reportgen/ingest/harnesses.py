"""Applying what a harness's file says: its algorithm, statuses, units, direction and limit."""

import re
from dataclasses import replace
from pathlib import PurePosixPath
from typing import Any

import numpy as np

from reportgen.data.labels import Labels
from reportgen.data.statuses import means_solved
from reportgen.ingest.roles import Roles
from reportgen.names import fold
from reportgen.readers.harnesses.common import NATIVE_STATUS
from reportgen.readers.numbers import NumberReader
from reportgen.readers.table import Floats, Table
from reportgen.readers.units import DEFAULT_UNITS, size_of
from reportgen.spec.experiment import Experiment, Measure
from reportgen.stats.common import Array


def file_stem(name: str) -> str:
    return re.sub(r"(\.[A-Za-z]\w*)+$", "", PurePosixPath(name).name)


def _put(roles: Roles, column: int, cells: Labels | Floats) -> None:
    columns = [*roles.table.columns[:column], cells, *roles.table.columns[column + 1 :]]
    roles.table = replace(roles.table, columns=columns)


def _floats(values: Array) -> Floats:
    return Floats(values, lambda: Labels.of(list(map(str, values.tolist()))))


def name_algorithms(tables: list[Roles]) -> None:
    """Where no path or column does: by the name inside, if that tells the files apart."""
    unnamed = [
        (roles, roles.table.harness.algorithm, roles.table.origin.name)
        for roles in tables
        if roles.table.harness and not roles.table.harness.is_plain and not roles.has("algorithm")
    ]
    inside = [name for _, name, _ in unnamed]
    for roles, name, file in unnamed:
        roles.constants["algorithm"] = (
            name if name and (len(set(inside)) > 1 or len(inside) == 1) else file_stem(file)
        )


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
    _put(roles, column, Labels.of(words))


def _units_of(table: Table, column: int) -> Labels | None:
    unit = table.harness.units.get(table.headers[column]) if table.harness else None
    if unit in table.headers:
        return table.text(table.headers.index(unit))
    return Labels.constant(unit, len(table)) if unit else None


def _convert(roles: Roles, column: int, units: Labels, name: str, target: str) -> None:
    wanted, factors = size_of(target), []
    for unit in units.names:
        if not (wanted and (own := size_of(unit)) and own[0] == wanted[0]):
            raise roles.table.fault(
                units.where(unit.__eq__).argmax(),
                f"{name!r} is in {unit!r} here, which cannot be converted to {target!r}. "
                "Correct its `unit`, or select one kind of value with `where`.",
            )
        factors.append(float(f"{own[1] / wanted[1]:.12g}"))
    if set(factors) != {1}:
        values = NumberReader(roles.table, [[column]], ".").strictly(column)
        _put(roles, column, _floats(values * np.array(factors)[units.codes]))


def _adopted(name: str, measure: Measure, tables: list[Roles], may_limit: bool) -> dict[str, Any]:
    """Converts the measure's columns, and returns the keys that the harnesses add to it."""
    target, added, limits = measure.unit, dict[str, Any](), list[float | None]()
    for roles in tables:
        harness, column = roles.table.harness, roles.column(name)
        if column is None:
            continue
        limits.append(None)
        if not harness:
            continue
        header = roles.table.headers[column]
        if (way := harness.directions.get(header, measure.direction)) != measure.direction:
            cause = f"in this file of {harness.name}, {header!r} is to be {way}d."
            raise roles.table.fault(None, f"{cause} Write `direction: {way}` for {name!r}.")
        if units := _units_of(roles.table, column):
            first = size_of(units[0])
            if not target and first and not harness.is_plain:
                added["unit"] = target = DEFAULT_UNITS[first[0]]
            target = target or units[0]  # a spec that reads the records keeps their numbers
            if size_of(target) or not harness.is_plain:
                _convert(roles, column, units, name, target)
            if (
                harness.limit
                and header in ("time", "cputime", "total_time")
                and (size := size_of(target))
            ):
                limits[-1] = harness.limit / size[1]
    if may_limit and limits and all(limits):
        added["limit"] = limits[0] if len(set(limits)) == 1 else "column"
    if (added.get("limit") or measure.limit) == "column":
        holding = [roles for roles in tables if roles.column(name) is not None]
        for roles, limit in zip(holding, limits, strict=True):
            if limit and not roles.has("limit"):
                roles.constants["limit"] = repr(limit)
    return added


def adopt(spec: Experiment, tables: list[Roles]) -> Experiment:
    """The spec with the units and the limit that its harnesses supply."""
    if not any(roles.table.harness for roles in tables):
        return spec
    for roles in tables:
        if roles.table.harness and spec.solved:
            _in_the_specs_words(roles, spec.solved)
    for name, measure in spec.measures.items():
        added = _adopted(name, measure, tables, not (spec.limited_measure or measure.accept))
        spec = spec.model_copy(
            update={"measures": spec.measures | {name: measure.model_copy(update=added)}}
        )
    return spec
