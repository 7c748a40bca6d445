"""Tables as columns of raw values, formatted only for the rows that are printed."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from reportgen.document import formats
from reportgen.document.measuring import DENSE_WIDTH, PAD, Printed, split, text_width
from reportgen.document.notation import PLAIN, Format, Notation

# On paper. Long tables are slow to set and are not read; the screen and the CSV have them whole.
MOST_ROWS, MOST_COLUMNS = 60, 24
EXTREME_ROWS, EXTREME_COLUMNS = 15, 4
_ROWS_TRIED = 200
_PLAIN_NUMBER = re.compile(r"\[?−?(\d+\.?\d*)(?![\d.]*\xa0×)")  # not a bound, nor a mantissa


@dataclass(frozen=True)
class Column:
    """Holds text if there is no `format`, and otherwise numbers or pairs of them."""

    header: str
    values: Any
    format: Callable[[Any], str] | None = None
    bold: Sequence[bool] | None = None
    row_formats: Sequence[Callable[[Any], str] | None] | None = None  # where rows differ in scale
    group: str | None = None  # a header above this column and its neighbours of the same group
    is_p_value: bool = False  # a split table keeps it with the columns that lead up to it
    sorts_as: Mapping[int, float] = field(default_factory=dict)  # for rows that print no number

    @property
    def full_header(self) -> str:
        return f"{self.group}: {self.header}" if self.group else self.header

    def cell(self, row: int) -> str:
        value = self.values[row]
        if each := self.row_formats[row] if self.row_formats else self.format:
            return each(value)
        return formats.NONE if value is None or value == "" else str(value)

    @property
    def holds_fractions(self) -> bool:
        """Tell whether it prints a hundred times its values, as percentages or points."""
        for row in range(min(len(self.values), _ROWS_TRIED)) if self.format else ():
            value = self.values[row]
            value = value[0] if isinstance(value, tuple) else value
            found = _PLAIN_NUMBER.match(self.cell(row).replace(",", ""))
            if isinstance(value, float) and found and (shown := float(found[1])):
                return shown > 10 * abs(value)
        return False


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


def mean_sd_cells(
    means: Sequence[float], sds: Sequence[float], each: Sequence[Format], marks: Sequence[str] = ()
) -> list[str]:
    """Write "mean ± sd" and a mark, padded so that the means line up. An sd may be NaN."""
    tails = [
        (f"\xa0±\xa0{text(sd)}" if sd == sd and mean == mean else "") + mark
        for mean, sd, text, mark in zip(means, sds, each, marks or [""] * len(means), strict=True)
    ]
    widest = max(map(text_width, tails), default=0)
    return [
        text(mean) + tail + PAD * round(widest - text_width(tail))
        for mean, tail, text in zip(means, tails, each, strict=True)
    ]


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
    gaps: Sequence[Column] = ()  # what a screen can show in place of the columns after the keys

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
        """Return the same table with nothing left out."""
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
        """Find the places, among the printed rows, of those with a rule above them."""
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
                column.sorts_as,
            )
            for column in self._columns
        ]

    def parts(self, widest: float = DENSE_WIDTH) -> list[list[Printed]]:
        """Group the columns so that each group fits the page."""
        first, *rest = self.printed
        if self.keys > 1 and self.rules and len(self) <= 2 * EXTREME_ROWS:
            # On paper, the name of a block of rows stands once.
            cells = zip(first.cells, [None, *first.cells], strict=False)
            first = replace(first, cells=["" if own == above else own for own, above in cells])
        return split([first, *rest], self.keys, widest)

    @property
    def holds_fractions(self) -> bool:
        return any(column.holds_fractions for column in self.raw or self.columns)

    def raw_columns(self) -> list[tuple[str, list[Any]]]:
        """Return the values at full precision, with each interval as two columns."""
        found: list[tuple[str, list[Any]]] = []
        for column in self.raw or self.columns:
            source, header = column.values, column.full_header
            if "(%)" in header and column.holds_fractions:
                header = header.replace(" (%)", "")
            values = source.tolist() if hasattr(source, "tolist") else list(source)
            if isinstance(next((value for value in values if value is not None), None), tuple):
                for end, word in enumerate(("low", "high")):
                    ends = [pair and pair[end] for pair in values]
                    found.append((f"{header} ({word})", ends))
            else:
                found.append((header, values))
        return found
