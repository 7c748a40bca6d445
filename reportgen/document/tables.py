"""Tables as columns of raw values, formatted only for the rows that are printed."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from reportgen.document import formats

MOST_ROWS = 200  # a thousand cost 7 s and 200 MB in the PDF
EXTREME_ROWS = 15
# In digits of the tables' type. Columns beyond the page's edge would vanish silently.
PAGE_WIDTH = 104
COLUMN_GAP = 2.2
_NARROWEST_TEXT = 16


def text_width(text: str) -> float:
    """In digits, roughly, in a Times-like face."""

    def width(character: str) -> float:
        if character in " \xa0.,:;/()[]-ijltfr":
            return 0.62
        if character in "mwMW%@&" or character > "\u2e80":
            return 1.9
        return 1.4 if character.isupper() or character in "<>=+−≤≥×" else 1

    return sum(map(width, text))


@dataclass(frozen=True)
class Column:
    """Text if there is no `format`; else numbers, or pairs of them."""

    header: str
    values: Any
    format: Callable[[Any], str] | None = None
    bold: Sequence[bool] | None = None
    row_formats: Sequence[Callable[[Any], str] | None] | None = None  # where rows differ in scale

    def cell(self, row: int) -> str:
        value = self.values[row]
        if each := self.row_formats[row] if self.row_formats else self.format:
            return each(value)
        return formats.NONE if value is None or value == "" else str(value)


def numeric(header: str, values: Any, resolution: float | None = None) -> Column:
    return Column(header, values, formats.aligned(values, resolution))


def intervals(header: str, pairs: Any, resolution: float | None = None) -> Column:
    ends = [pair for pair in pairs if pair is not None]
    each = formats.aligned(ends, resolution)

    def end(value: float) -> str:
        # An interval that only just excludes 0 must not seem to touch it.
        return formats.number(value, 1) if each(value) == each(0.0) else each(value)

    return Column(header, pairs, formats.bracketed(end))


def p_values(header: str, values: Any, alpha: float) -> Column:
    return Column(header, values, lambda value: formats.p_value(value, alpha))


@dataclass(frozen=True)
class Printed:
    """A column as it is set. `None` among the cells marks the rows left out."""

    header: str
    cells: list[str | None]
    bold: list[bool]
    is_text: bool

    @cached_property
    def widest(self) -> int:
        """The header may wrap between words; the cells do not."""
        words = [min(text_width(word), _NARROWEST_TEXT) for word in self.header.split(" ")]
        cells = (text_width(cell or "") for cell in self.cells)
        return math.ceil(max(*words, min(text_width(self.header) / 3, 20), *cells))

    @property
    def narrowest(self) -> int:
        return min(self.widest, _NARROWEST_TEXT) if self.is_text else self.widest


@dataclass(frozen=True)
class Grid:
    columns: list[Column]
    keys: int = 1  # leading columns, repeated where a wide table is split
    sort_key: Any = None  # which rows are the extremes of a long table; default: the ends
    raw: list[Column] | None = None  # for the CSV, where printed cells hold several numbers

    def __len__(self) -> int:
        return len(self.columns[0].values)

    @property
    def is_cut(self) -> bool:
        return len(self) > MOST_ROWS

    @cached_property
    def printed(self) -> list[Printed]:
        rows: list[int | None] = list(range(min(len(self), MOST_ROWS)))
        if self.is_cut:
            order = (
                range(len(self)) if self.sort_key is None else self.sort_key.argsort(kind="stable")
            )
            rows = [*order[:EXTREME_ROWS], None, *order[-EXTREME_ROWS:]]
        return [
            Printed(
                column.header,
                [None if row is None else column.cell(row) for row in rows],
                [row is not None and column.bold is not None and column.bold[row] for row in rows],
                column.format is None,
            )
            for column in self.columns
        ]

    def parts(self) -> Iterator[list[Printed]]:
        """Groups of columns that each fit the page, about equally wide."""
        keys, rest = self.printed[: self.keys], self.printed[self.keys :]
        room = PAGE_WIDTH - sum(column.narrowest + COLUMN_GAP for column in keys)
        total = sum(column.narrowest + COLUMN_GAP for column in rest)
        even = total / -(-total // max(room, 1)) if rest else 0
        part: list[Printed] = []
        used = 0.0
        for column in rest:
            if part and (used >= even or used + column.narrowest + COLUMN_GAP > room):
                yield [*keys, *part]
                part, used = [], 0
            part.append(column)
            used += column.narrowest + COLUMN_GAP
        yield [*keys, *part]

    def raw_columns(self) -> list[tuple[str, list[Any]]]:
        """At full precision, with each interval as two columns."""
        found: list[tuple[str, list[Any]]] = []
        for column in self.raw or self.columns:
            source = column.values
            values = source.tolist() if hasattr(source, "tolist") else list(source)
            if isinstance(next((value for value in values if value is not None), None), tuple):
                for end, word in enumerate(("low", "high")):
                    found.append((f"{column.header} ({word})", [v and v[end] for v in values]))
            else:
                found.append((column.header, values))
        return found
