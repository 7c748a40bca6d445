"""Tables for LaTeX: as narrow as they can be read, and broken between words only."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from reportgen.document.measuring import (
    COLUMN_GAP,
    PAGE_WIDTH,
    TIGHT_GAP,
    Printed,
    least_width,
    spans,
    widths_within,
    wrap,
)
from reportgen.document.tables import Grid
from reportgen.writers.latex_text import SHRINK, Escaper

# In digits: IEEEtran's column, as it is and with the type shrunk to 7 points, and llncs's page.
_COLUMN, _FULL_COLUMN, _SMALL_PAGE = 63, 71, 78
_TWO_COLUMNS = 146  # IEEEtran's page in 7-point type
_SMALLEST_DIGIT, _OWN_PAGE = 3.4, 450  # points
_ROOMY_PAGE = 116  # a wider table closes its gaps
_PADDING = {COLUMN_GAP: "4.5pt", TIGHT_GAP: "3pt"}
_MOST_GROWTH = 1.5  # in lines, that a table may pay for being narrow
_LINES_IN_A_FLOAT = 44  # longtable does not work in two columns


@dataclass(frozen=True)
class _Fitted:
    columns: Sequence[Printed]
    room: float
    gap: float
    widths: list[float]
    rows: list[list[list[str]]]  # the lines of each cell; the header comes first

    @property
    def height(self) -> int:
        return sum(max(map(len, row)) for row in self.rows)


def _within(columns: Sequence[Printed], room: float) -> _Fitted:
    unwrapped = sum(column.widest + COLUMN_GAP for column in columns)
    gap = COLUMN_GAP if max(unwrapped, least_width(columns, COLUMN_GAP)) <= room else TIGHT_GAP
    widths = widths_within(columns, room, gap)
    lines = [
        [wrap("…" if text is None else text, width) for text in (column.header, *column.cells)]
        for column, width in zip(columns, widths, strict=True)
    ]
    return _Fitted(columns, room, gap, widths, list(map(list, zip(*lines, strict=True))))


def _fitted(columns: Sequence[Printed], narrow: Sequence[float]) -> _Fitted:
    """Take the first of the `narrow` rooms that costs few lines, or else the width it needs."""
    needed = sum(column.widest + COLUMN_GAP for column in columns)
    room = needed if needed <= _ROOMY_PAGE else least_width(columns, TIGHT_GAP)
    widest = _within(columns, max(PAGE_WIDTH, room))
    rooms = (room for room in narrow if least_width(columns, TIGHT_GAP) <= room)
    narrower = (_within(columns, room) for room in rooms)
    return next((one for one in narrower if one.height <= _MOST_GROWTH * widest.height + 1), widest)


def _stacked(lines: list[str], alignment: str, anchor: str) -> str:
    if len(lines) == 1:
        return lines[0]
    body = r"\\ ".join(lines)
    return f"\\begin{{tabular}}[{anchor}]{{@{{}}{alignment}@{{}}}}{body}\\end{{tabular}}"


def _alignment(column: Printed) -> str:
    return "l" if column.is_text else "r"


def _row(table: _Fitted, row: int, escape: Escaper) -> str:
    """Write one row; row −1 is the header."""
    cells = []
    for column, lines in zip(table.columns, table.rows[row + 1], strict=True):
        is_bold = row >= 0 and column.bold[row]
        texts = [f"\\textbf{{{tex}}}" if is_bold else tex for tex in map(escape, lines)]
        cells.append(_stacked(texts, _alignment(column), "b" if row < 0 else "t"))
    return " & ".join(cells) + r" \\"


def _group_headers(table: _Fitted, escape: Escaper) -> list[str]:
    cells, rules, start = [], [], 0
    for group, count in spans(table.columns):
        end = start + count
        room = sum(table.widths[start:end]) + table.gap * (count - 1)
        text = _stacked(list(map(escape, wrap(group or "", room))), "c", "b")
        is_last = end == len(table.columns)
        cells.append(f"\\multicolumn{{{count}}}{{{'c@{}' if is_last else 'c'}}}{{{text}}}")
        if group:
            rules.append(f"\\cmidrule({'l' if is_last else 'lr'}){{{start + 1}-{end}}}")
        start = end
    return [" & ".join(cells) + r" \\", "".join(rules)] if cells else []


def _pages(table: _Fitted, ruled: set[int], escape: Escaper) -> Iterator[str]:
    pages: list[list[str]] = [[]]
    lines = 0
    for index, cells in enumerate(table.rows[1:]):
        lines += max(map(len, cells))
        if lines > _LINES_IN_A_FLOAT and pages[-1]:
            pages.append([])
            lines = max(map(len, cells))
        if index in ruled and pages[-1]:
            pages[-1].append(r"\midrule")
        pages[-1].append(_row(table, index, escape))
    top = [
        f"\\footnotesize\\setlength{{\\tabcolsep}}{{{_PADDING[table.gap]}}}",
        f"{SHRINK}{{%",
        f"\\begin{{tabular}}{{@{{}}{''.join(map(_alignment, table.columns))}@{{}}}}",
        r"\toprule",
        *_group_headers(table, escape),
        _row(table, -1, escape),
        r"\midrule",
    ]
    return ("\n".join([*top, *page, r"\bottomrule", r"\end{tabular}}"]) for page in pages)


@dataclass(frozen=True)
class Tabulars:
    parts: list[str]  # one for each float
    fit_a_column: bool
    least_page: int  # in points; on a narrower page they would shrink too far


def tabulars(grid: Grid, escape: Escaper, is_small_page: bool = False) -> Tabulars:
    widest = PAGE_WIDTH if is_small_page else _TWO_COLUMNS
    narrow = [_SMALL_PAGE] if is_small_page else [_COLUMN, _FULL_COLUMN]
    parts = [_fitted(part, narrow) for part in grid.parts(widest)]
    room = max(part.room for part in parts)
    return Tabulars(
        [page for part in parts for page in _pages(part, grid.ruled, escape)],
        room <= _FULL_COLUMN,
        max(_OWN_PAGE, round(_SMALLEST_DIGIT * room)),
    )
