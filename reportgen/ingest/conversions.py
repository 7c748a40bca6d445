"""Converting the units that a harness, a column of units or each cell states."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from reportgen.data.labels import Labels
from reportgen.errors import listing
from reportgen.ingest.roles import Roles
from reportgen.names import fold
from reportgen.readers.numbers import cell_units, holds_amounts, is_numeric
from reportgen.readers.table import Conversion
from reportgen.readers.units import DEFAULT_UNITS, are_alike, conversion, kind_of, size_of
from reportgen.spec.experiment import Experiment
from reportgen.stats.common import Array

_ANY_AMOUNT = ("value", "score", "result", "mean", "median", "average", "avg", "min", "max")


@dataclass(frozen=True)
class _Column:
    """Holds the rows of a column that hold a measure's numbers, and each row's unit or ""."""

    roles: Roles
    index: int
    rows: Array
    units: Labels

    @property
    def stated(self) -> list[str]:
        return [self.units.names[code] for code in dict.fromkeys(self.units.codes[self.rows])]

    def fault(self, unit: str, message: str) -> Exception:
        return self.roles.table.fault((self.rows & self.units.where(unit.__eq__)).argmax(), message)


def _columns_of_units(roles: Roles) -> dict[str, int]:
    """Returns the columns of text whose headers end in `unit` or `units`, and that have no role."""
    bound = {at for bindings in roles.bound.values() for one in bindings for at in one.columns}
    ignored = set(map(fold, roles.options.ignore))
    return {
        header.removesuffix("s"): at
        for at, header in enumerate(roles.folded)
        if header.endswith(("unit", "units"))
        and not (at in bound or header in ignored or is_numeric(roles.table, at))
    }


def _unit_column(
    roles: Roles, column: int, name: str, spec: Experiment, offered: dict[str, int]
) -> Labels | None:
    """A column headed only `unit` may be about another column, so it must suit the measure."""
    table, header = roles.table, roles.folded[column]
    own = [f"{start}{gap}unit" for start in (header, fold(name)) for gap in (" ", ".", "")]
    parent, _, last = header.rpartition(".")
    found = next((one for one in [*own, f"{parent}.unit", "unit"] if one in offered), None)
    if not found:
        return None
    units = table.text(offered[found])
    kind = kind_of(spec.measures[name].unit) or ("time" if spec.is_time(name) else None)
    suits = any(conversion(unit, DEFAULT_UNITS.get(kind or "", "")) for unit in units.names)
    if suits or found in own or last in _ANY_AMOUNT:
        return units
    is_alone = len(spec.measures) == 1 and not any(is_numeric(table, at) for at in roles.unused())
    return units if is_alone else None


def _units(roles: Roles, column: int, beside: Labels | None) -> Labels | None:
    table = roles.table
    if table.harness:
        unit = table.harness.units.get(table.headers[column])
        if unit in table.headers:
            return table.text(table.headers.index(unit))
        return Labels.constant(unit, len(table)) if unit else None
    if table.is_exact:
        return None
    in_cells = cell_units(table, column)
    if in_cells is None or beside is None:
        return in_cells or beside
    pairs = zip(in_cells.tolist(), beside.tolist(), strict=True)
    return Labels.of([own or other for own, other in pairs])


def _columns(roles: Roles, name: str, spec: Experiment) -> Iterator[_Column]:
    every = np.ones(len(roles.table), dtype=bool)
    places = [(binding.columns[0], every) for binding in roles.bound.get(name, [])]
    for binding in roles.bound.get("value", []):
        if measures := roles.labels("measure", binding.captures):
            places.append((binding.columns[0], measures.renamed(fold).where(fold(name).__eq__)))
    offered = _columns_of_units(roles)
    for column, rows in places:
        beside = _unit_column(roles, column, name, spec, offered) if offered else None
        if units := _units(roles, column, beside):
            yield _Column(roles, column, rows & holds_amounts(roles.table, column), units)
        else:
            yield _Column(roles, column, rows, Labels.constant("", len(rows)))


def _limit_columns(column: _Column) -> Iterator[_Column]:
    """A limit is in the unit of its own cell, or else in that of the row's column of units."""
    table = column.roles.table
    for binding in [] if table.harness else column.roles.bound.get("limit", []):
        own = cell_units(table, binding.columns[0])
        if own or not cell_units(table, column.index):
            rows = holds_amounts(table, binding.columns[0])
            yield _Column(column.roles, binding.columns[0], rows, own or column.units)


def _differ_within_an_instance(columns: list[_Column]) -> bool:
    seen: dict[str, str] = {}
    for column in columns:
        instances = column.roles.labels("instance") or Labels.constant("", len(column.rows))
        for row in np.flatnonzero(column.rows):
            if seen.setdefault(instances[row], column.units[row]) != column.units[row]:
                return True
    return False


def _target(name: str, spec: Experiment, columns: list[_Column]) -> str | None:
    """Returns the unit that the values are converted to, or None if they can stay as they are."""
    measure = spec.measures[name]
    stated = list(dict.fromkeys(unit for column in columns for unit in column.stated if unit))
    known = [unit for unit in stated if size_of(unit)]
    harnesses = [c.roles.table.harness for c in columns if c.roles.table.harness and c.units[0]]
    if any(not harness.is_plain for harness in harnesses):
        first = next(column.units[0] for column in columns if column.units[0])
        return measure.unit or DEFAULT_UNITS.get(kind_of(first) or "", first)
    if known and kind_of(measure.unit):
        return measure.unit
    if spec.is_duration(name) and "rate" in map(kind_of, known):
        return measure.unit or "s"
    if harnesses and known:
        return known[0]  # a spec that reads a harness's records keeps their numbers
    if len(stated) < 2 or (known == stated and all(are_alike(unit, known[0]) for unit in known)):
        return None
    is_one_kind = known == stated and len(set(map(kind_of, known))) == 1
    if is_one_kind or (known and _differ_within_an_instance(columns)):
        return measure.unit or DEFAULT_UNITS.get(kind_of(known[0]) or "", known[0])
    columns[0].roles.table.origin.warn(
        f"{name!r} is in {listing(stated, 6)}, which were not converted. Select one with `where`."
    )
    return None


def _convert(column: _Column, name: str, target: str, spec: Experiment) -> None:
    table, stated = column.roles.table, column.stated
    is_exact = bool(table.harness) or not all(are_alike(unit, target) for unit in stated if unit)
    steps = dict.fromkeys(column.units.names, (1.0, False))
    for unit in stated if is_exact else ():
        step = conversion(unit, target)
        # Only a time that is to be low is the inverse of a rate, and the other way round.
        is_apt = (kind_of(target) == "time") == (spec.measures[name].sign > 0)
        if step and (is_apt or not step[1]):
            steps[unit] = step
        elif unit or any(stated):
            own = f"is in {unit!r} here, which cannot" if unit else "has no unit here, so it cannot"
            remedy = "Correct the cell or the measure's `unit`, or select rows with `where`."
            raise column.fault(unit, f"{name!r} {own} be converted to {target!r}. {remedy}")
    factors, inverted = (
        np.array(one)[column.units.codes] for one in zip(*steps.values(), strict=True)
    )
    if before := table.conversions.get(column.index):
        if (column.rows & (before.factors != 1) & (before.factors != factors)).any():
            message = f"{name!r} shares its column with a measure in another unit. Use one unit."
            raise table.fault(None, message)
        factors = np.where(column.rows, factors, before.factors)
        inverted = np.where(column.rows, inverted, before.inverted)
    conversions = table.conversions | {column.index: Conversion(factors, inverted)}
    column.roles.table = replace(table, conversions=conversions)
    if not table.harness and (others := [unit for unit in stated if steps[unit] != (1, False)]):
        table.origin.guess(f"Converted {name!r} from {listing(others)} to {target!r}.")


def convert_measure(name: str, spec: Experiment, tables: list[Roles]) -> str | None:
    """Prepares the tables to give a measure in one unit, and returns the measure's unit."""
    measure = spec.measures[name]
    columns = [column for roles in tables for column in _columns(roles, name, spec)]
    stating = [column for column in columns if any(column.units.names)]
    if not stating:
        return measure.unit
    if not (target := _target(name, spec, stating)):
        if measure.sign > 0 and "rate" in map(kind_of, stating[0].stated):
            message = f"{name!r} is a rate, but is minimized. `unit: s` turns it into a time."
            stating[0].roles.table.origin.warn(message)
        return measure.unit
    harnesses = [harness for one in stating if (harness := one.roles.table.harness)]
    bare = [column for column in columns if not any(column.units.names)]
    if bare and not (measure.unit or harnesses):
        message = f"{name!r} has no unit here, and several elsewhere. Give the measure its `unit`."
        raise bare[0].roles.table.fault(None, message)
    for column in stating:
        _convert(column, name, target, spec)
        for limit in _limit_columns(column) if name == spec.limited_measure else ():
            _convert(limit, name, target, spec)
    keeps_numbers = harnesses and all(harness.is_plain for harness in harnesses)
    return measure.unit if keeps_numbers else target
