"""Tables in HTML: split and cut to fit paper, and whole on a screen."""

import json
from collections.abc import Iterator, Sequence
from html import escape

from reportgen.document.measuring import Printed, density, spans, text_width
from reportgen.document.tables import Grid

MARKED = "data-marked"  # on a table whose bold cells and spans the manifest records
_LONG_TABLE = 14  # rows; a shorter one is never split across pages
_MOST_ON_SCREEN = 60_000  # cells; a browser takes a second to sort them


def _class(*names: str | None) -> str:
    return f' class="{" ".join(filter(None, names))}"' if any(names) else ""


def _looks(columns: list[Printed], keys: int) -> Iterator[tuple[str, str]]:
    """Give the classes of each column's header and of its cells."""
    for at, column in enumerate(columns):
        text = "text" if column.is_text else None
        key = "key" if at < keys and (column.is_text or not at) else None
        breaks = any(text_width(word) > column.narrowest for word in column.header.split(" "))
        yield (
            _class(text, key, "wraps" if breaks else None),
            _class(text, key, "wraps" if column.widest > column.narrowest else None),
        )


def _header(columns: list[Printed], looks: Sequence[str]) -> Iterator[str]:
    yield "<thead>"
    if groups := spans(columns):
        yield '<tr class="groups">'
        for group, count in groups:
            tag = "th" if group else "td"
            yield f'<{tag} colspan="{count}">{escape(group or "")}</{tag}>'
        yield "</tr>"
    yield "<tr>"
    for column, look in zip(columns, looks, strict=True):
        yield f'<th scope="col"{look}>{escape(column.header)}</th>'
    yield "</tr></thead>\n"


def _opening(columns: list[Printed], grid: Grid, for_screen: bool) -> str:
    if not for_screen:
        return f'<table {MARKED} class="{density(columns).name}">'
    if not grid.gaps or grid.is_cut or grid.is_narrowed:
        return f"<table {MARKED}>"
    gaps = [[column.cell(row) for column in grid.gaps] for row in range(len(grid))]
    text = escape(json.dumps(gaps, ensure_ascii=False, separators=(",", ":")), quote=False)
    return f"<table {MARKED} data-gaps='{text}'>"


def table_html(columns: list[Printed], grid: Grid, for_screen: bool) -> Iterator[str]:
    """Write all the grid's columns, or one part of them."""
    header_looks, looks = zip(*_looks(columns, grid.keys), strict=True)
    yield _opening(columns, grid, for_screen)
    yield from _header(columns, header_looks)
    yield "<tbody>"
    first_summary = len(columns[0].cells) - grid.summary_rows
    for row, first in enumerate(columns[0].cells):
        if first is None:
            yield f'<tr><td class="gap" colspan="{len(columns)}">…</td></tr>\n'
            continue
        ruled = "ruled" if row in grid.ruled else None
        yield f"<tr{_class(ruled, 'total' if row >= first_summary else None)}>"
        for column, look in zip(columns, looks, strict=True):
            cell = escape(column.cells[row] or "", quote=False)
            cell = f"<strong>{cell}</strong>" if column.bold[row] else cell
            order = f' data-sort="{column.sorts_as[row]}"' if row in column.sorts_as else ""
            yield f"<td{look}{order}>{cell}</td>"
        yield "</tr>\n"
    yield "</tbody></table>"


def length_class(columns: list[Printed]) -> str:
    return "long" if len(columns[0].cells) > _LONG_TABLE else "short"


def on_screen(grid: Grid) -> Grid:
    return grid.whole if len(grid) * len(grid.columns) <= _MOST_ON_SCREEN else grid
