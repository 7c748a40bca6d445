"""Comparing stored results and tables with recomputed ones."""

import csv
import io
import math
from collections.abc import Iterator
from dataclasses import dataclass, is_dataclass, replace
from typing import Any

from reportgen.engine.results import fields_of
from reportgen.engine.results_file import as_json
from reportgen.stats.quantities import Quantity

RELATIVE_TOLERANCE = 1e-6
# Differences of nearly equal numbers, such as a mean gain of 0, agree only to this.
_ZERO = 1e-13
_ABSENT = object()


@dataclass(frozen=True)
class Mismatch:
    steps: tuple[str | int, ...]
    stated: Any
    computed: Any

    @property
    def path(self) -> str:
        return "".join(f"/{step}" for step in self.steps)

    def __str__(self) -> str:
        if self.stated is _ABSENT:
            return f"{self.path} is missing"
        if self.computed is _ABSENT:
            return f"{self.path} does not follow from the spec"
        return (
            f"{self.path} is {str(self.stated)[:80]}, but recomputes as {str(self.computed)[:80]}"
        )


def _is_number(value: Any) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def _close(stated: float, computed: float, floor: float = _ZERO) -> bool:
    try:
        return math.isclose(stated, computed, rel_tol=RELATIVE_TOLERANCE, abs_tol=floor)
    except OverflowError:
        return False


def mismatches(
    stated: Any,
    computed: Any,
    is_complete: bool,
    steps: tuple[str | int, ...] = (),
    floor: float = _ZERO,
) -> Iterator[Mismatch]:
    """`computed` holds records. Unless `is_complete`, keys that came later may be absent."""
    floors = {}
    if is_dataclass(computed):
        floors = {
            one.key: 1e-300 for one in fields_of(computed) if one.quantity is Quantity.P_VALUE
        }
        computed = {one.key: getattr(computed, one.attribute) for one in fields_of(computed)}
    if isinstance(stated, dict) and isinstance(computed, dict):
        for key in {**stated, **computed}:
            if key in stated and key in computed:
                pair = stated[key], computed[key]
                yield from mismatches(*pair, is_complete, (*steps, key), floors.get(key, _ZERO))
            elif key in stated or is_complete:
                yield Mismatch((*steps, key), stated.get(key, _ABSENT), computed.get(key, _ABSENT))
    elif (
        isinstance(stated, list)
        and isinstance(computed, list | tuple)
        and len(stated) == len(computed)
    ):
        for index, pair in enumerate(zip(stated, computed, strict=True)):
            yield from mismatches(*pair, is_complete, (*steps, index), floor)
    elif isinstance(plain := as_json(computed), float) and _is_number(stated):
        if not _close(stated, plain, floor):
            yield Mismatch(steps, stated, plain)
    elif stated != plain or isinstance(stated, bool) != isinstance(plain, bool):
        yield Mismatch(steps, stated, plain)


def count_values(content: Any) -> int:
    if isinstance(content, dict | list):
        return sum(map(count_values, content.values() if isinstance(content, dict) else content))
    return 1


def rounded_as_stated(computed: Any, stated: Any) -> Any:
    """Copies each stated number that agrees, so that two machines print the same digits."""
    if isinstance(computed, float):
        return float(stated) if _is_number(stated) and _close(stated, computed, 0) else computed
    if isinstance(computed, dict) and isinstance(stated, dict):
        return {key: rounded_as_stated(value, stated.get(key)) for key, value in computed.items()}
    if isinstance(computed, list | tuple) and isinstance(stated, list):
        is_alike = len(stated) == len(computed)
        return type(computed)(map(rounded_as_stated, computed, stated)) if is_alike else computed
    if is_dataclass(computed) and isinstance(stated, dict) and as_json(computed) != stated:
        record: Any = computed
        changes = {
            one.attribute: rounded_as_stated(getattr(record, one.attribute), stated.get(one.key))
            for one in fields_of(record)
        }
        return replace(record, **changes)
    return computed


def tables_agree(stated: bytes, computed: bytes) -> bool:
    def cells_agree(a: str, b: str) -> bool:
        try:
            return a == b or _close(float(a), float(b))
        except ValueError:
            return False

    try:
        readers = (csv.reader(io.StringIO(c.decode("utf-8-sig"))) for c in (stated, computed))
        return stated == computed or all(
            cells_agree(*cells)
            for rows in zip(*readers, strict=True)
            for cells in zip(*rows, strict=True)
        )
    except (ValueError, csv.Error):
        return False
