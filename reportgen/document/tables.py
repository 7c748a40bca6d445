"""Tables as columns of raw values, formatted only for the rows that are printed."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from reportgen.document import formats
from reportgen.document.measuring import PAGE_WIDTH, Printed, split, text_width
from reportgen.document.notation import PLAIN, Notation

__all__ = ["PAGE_WIDTH", "Printed", "text_width"]

# On paper. Long tables are slow to set and are not read; the screen and the CSV have them whole.
MOST_ROWS, MOST_COLUMNS = 60, 24
EXTREME_ROWS, EXTREME_COLUMNS = 15, 4


@dataclass(frozen=True)
class Column:
    """Text if there is no `format`; else numbers, or pairs of them."""

    header: str
    values: Any
    format: Callable[[Any], str] | None = None
    bold: Sequence[bool] | None = None
    row_formats: Sequence[Callable[[Any], str] | None] | None = None  # where rows differ in scale
    group: str | None = None  # a header above this column and its neighbours of the same group
    is_p_value: bool = False  # a split table keeps it with the columns that lead up to it

    @property
    def full_header(self) -> str:
        return f"{self.group}: {self.header}" if self.group else self.header

    def cell(self, row: int) -> str:
        value = self.values[row]
        if each := self.row_formats[row] if self.row_formats else self.format:
            return each(value)
        return formats.NONE if value is None or value == "" else str(value)


def numeric(
    header: str, values: Any, resolution: float | None = None, notation: Notation = PLAIN
) -> Column:
    each = notation.column(values, resolution)
    return Column(notation.header(header), values, each)


def intervals(
    header: str, pairs: Any, resolution: float | None = None, notation: Notation = PLAIN
) -> Column:
    each = notation.column([pair for pair in pairs if pair is not None], resolution)

    def end(value: float) -> str:
        # An interval that only just excludes 0 must not seem to touch it.
        is_lost = value and each(value) == each(0.0)
        return formats.number(notation.scaled(value), 1) if is_lost else each(value)

    return Column(notation.header(header), pairs, formats.bracketed(end))


def p_values(header: str, values: Any, alpha: float) -> Column:
    return Column(header, values, lambda value: formats.p_value(value, alpha), is_p_value=True)


@dataclass(frozen=True)
class Grid:
    columns: list[Column]
    keys: int = 1  # leading columns, repeated where a wide table is split
    sort_key: Any = None  # which rows are the extremes of a long table; default: the ends
    raw: list[Column] | None = None  # for the CSV, where printed cells hold several numbers
    summary_rows: int = 0  # the last rows, such as averages: under a rule, and never left out
    rules: Sequence[int] = ()  # further rows with a rule above them
    most_rows: int = MOST_ROWS  # with more, only the extremes are printed
    keeps_columns: bool = False  # however many there are

    def __len__(self) -> int:
        return len(self.columns[0].values)

    @property
    def is_cut(self) -> bool:
        return len(self) - self.summary_rows > max(self.most_rows, 2 * EXTREME_ROWS)

    @property
    def is_narrowed(self) -> bool:
        return len(self.columns) - self.keys > MOST_COLUMNS and not self.keeps_columns

    @cached_property
    def whole(self) -> "Grid":
        """The same table with nothing left out."""
        is_whole = not (self.is_cut or self.is_narrowed)
        return self if is_whole else replace(self, most_rows=len(self), keeps_columns=True)

    @property
    def _columns(self) -> list[Column]:
        if not self.is_narrowed:
            return self.columns
        return [*self.columns[: self.keys + EXTREME_COLUMNS], *self.columns[-EXTREME_COLUMNS:]]

    @cached_property
    def _rows(self) -> list[int | None]:
        if not self.is_cut:
            return list(range(len(self)))
        count, key = len(self) - self.summary_rows, self.sort_key
        order = range(count) if key is None else key[:count].argsort(kind="stable")
        return [*order[:EXTREME_ROWS], None, *order[-EXTREME_ROWS:], *range(count, len(self))]

    @cached_property
    def ruled(self) -> set[int]:
        """The places, among the printed rows, of those with a rule above them."""
        first_summary = len(self) - self.summary_rows
        rules = {row for row in self.rules if row > first_summary or not self.is_cut}
        rules.add(first_summary)
        return {place for place, row in enumerate(self._rows) if place and row in rules}

    @cached_property
    def printed(self) -> list[Printed]:
        return [
            Printed(
                column.header,
                [None if row is None else column.cell(row) for row in self._rows],
                [
                    row is not None and column.bold is not None and bool(column.bold[row])
                    for row in self._rows
                ],
                column.format is None,
                column.group,
                column.is_p_value,
            )
            for column in self._columns
        ]

    def parts(self) -> Iterator[list[Printed]]:
        """Groups of columns that each fit the page."""
        return split(self.printed, self.keys)

    def raw_columns(self) -> list[tuple[str, list[Any]]]:
        """At full precision, with each interval as two columns."""
        found: list[tuple[str, list[Any]]] = []
        for column in self.raw or self.columns:
            source = column.values
            values = source.tolist() if hasattr(source, "tolist") else list(source)
            if isinstance(next((value for value in values if value is not None), None), tuple):
                for end, word in enumerate(("low", "high")):
                    ends = [pair and pair[end] for pair in values]
                    found.append((f"{column.full_header} ({word})", ends))
            else:
                found.append((column.full_header, values))
        return found
