"""Tables in HTML: split and cut to fit paper, and whole on a screen."""

from collections.abc import Iterator
from html import escape

from reportgen.document.measuring import Printed, spans, text_width
from reportgen.document.tables import Grid

_LONG_TABLE = 14  # rows; a shorter one is never split across pages
_MOST_ON_SCREEN = 60_000  # cells; a browser takes a second to sort them


def _class(column: Printed) -> str:
    if not column.is_text:
        return ""
    return ' class="text wraps"' if column.widest > column.narrowest else ' class="text"'


def _header_class(column: Printed) -> str:
    breaks = any(text_width(word) > column.narrowest for word in column.header.split(" "))
    names = ["text"] * column.is_text + ["wraps"] * breaks
    return f' class="{" ".join(names)}"' if names else ""


def _header(columns: list[Printed]) -> Iterator[str]:
    yield "<thead>"
    if groups := spans(columns):
        yield '<tr class="groups">'
        for group, count in groups:
            tag = "th" if group else "td"
            yield f'<{tag} colspan="{count}">{escape(group or "")}</{tag}>'
        yield "</tr>"
    yield "<tr>"
    yield from (f'<th scope="col"{_header_class(c)}>{escape(c.header)}</th>' for c in columns)
    yield "</tr></thead>\n"


def table_html(columns: list[Printed], grid: Grid) -> Iterator[str]:
    """Of all the grid's columns, or of one part of them."""
    yield "<table>"
    yield from _header(columns)
    yield "<tbody>"
    classes, first_summary = list(map(_class, columns)), len(columns[0].cells) - grid.summary_rows
    for row, first in enumerate(columns[0].cells):
        if first is None:
            yield f'<tr><td class="gap" colspan="{len(columns)}">…</td></tr>\n'
            continue
        marks = ["ruled"] * (row in grid.ruled) + ["total"] * (row >= first_summary)
        yield f'<tr class="{" ".join(marks)}">' if marks else "<tr>"
        for column, look in zip(columns, classes, strict=True):
            cell = escape(column.cells[row] or "", quote=False)
            yield f"<td{look}>{f'<strong>{cell}</strong>' if column.bold[row] else cell}</td>"
        yield "</tr>\n"
    yield "</tbody></table>"


def length_class(columns: list[Printed]) -> str:
    return "long" if len(columns[0].cells) > _LONG_TABLE else "short"


def on_screen(grid: Grid) -> Grid:
    return grid.whole if len(grid) * len(grid.columns) <= _MOST_ON_SCREEN else grid
