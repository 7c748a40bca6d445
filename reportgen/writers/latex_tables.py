"""Tables for LaTeX: as narrow as they can be read, and broken between words only."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from reportgen.document.measuring import (
    PAGE_WIDTH,
    Printed,
    least_width,
    spans,
    widths_within,
    wrap,
)
from reportgen.document.tables import Grid
from reportgen.writers.latex_text import SHRINK, Escaper

_COLUMN, _SMALL_PAGE = 64, 78  # digits: IEEEtran's column, and llncs's page
_GAP, _TIGHT_GAP = 2.2, 1.5
_PADDING = {_GAP: "4.5pt", _TIGHT_GAP: "3pt"}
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
    unwrapped = sum(column.widest + _GAP for column in columns)
    gap = _GAP if max(unwrapped, least_width(columns, _GAP)) <= room else _TIGHT_GAP
    widths = widths_within(columns, room, gap)
    lines = [
        [wrap("…" if text is None else text, width) for text in (column.header, *column.cells)]
        for column, width in zip(columns, widths, strict=True)
    ]
    return _Fitted(columns, room, gap, widths, list(map(list, zip(*lines, strict=True))))


def _fitted(columns: Sequence[Printed]) -> _Fitted:
    widest = _within(columns, PAGE_WIDTH)
    rooms = (room for room in (_COLUMN, _SMALL_PAGE) if least_width(columns, _TIGHT_GAP) <= room)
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
    """Row −1 is the header."""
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
        cells.append(f"\\multicolumn{{{count}}}{{c{'@{}' * is_last}}}{{{text}}}")
        rules += [f"\\cmidrule({'l' if is_last else 'lr'}){{{start + 1}-{end}}}"] * bool(group)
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


def tabulars(grid: Grid, escape: Escaper) -> tuple[list[str], bool]:
    """One for each float, and whether they all fit a column."""
    parts = list(map(_fitted, grid.parts()))
    pages = [page for part in parts for page in _pages(part, grid.ruled, escape)]
    return pages, all(part.room == _COLUMN for part in parts)
