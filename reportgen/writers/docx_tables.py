"""Tables that Word can edit, ruled as in a journal."""

from collections.abc import Sequence
from typing import Any

from docx.enum.table import WD_TABLE_ALIGNMENT
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.shared import Pt

from reportgen.document.measuring import (
    ROOMY,
    TIGHT,
    Density,
    Printed,
    density,
    least_width,
    spans,
    widths_within,
)
from reportgen.writers.docx_styles import TABLE_STYLES, TEXT_WIDTH
from reportgen.writers.docx_xml import element

_DIGIT = 4.5  # points, in the tables' type
_MOST_STRETCH = 1.25  # room for a wider face, where Times is missing
_MARGIN = 60  # twentieths of a point beside a cell; the rest of the gap is slack, for bold type
_INDENT = 4  # points that keep text clear of a number on its left
_LONG_TABLE = 14  # rows; a shorter one is never split across pages
_THICK, _THIN = 8, 4  # eighths of a point


def _rule(side: str, weight: int) -> Any:
    return element(f"w:{side}", val="single", sz=weight, space=0, color="000000")


def _fill(cell: Any, text: str, alignment: WD_ALIGN_PARAGRAPH, is_bold: bool = False) -> None:
    paragraph = cell.paragraphs[0]
    paragraph.alignment = alignment
    if alignment == WD_ALIGN_PARAGRAPH.LEFT and cell._tc.getprevious().tag == cell._tc.tag:
        paragraph.paragraph_format.left_indent = Pt(_INDENT)
    # In a wider face, a cell should break before its ± and not within a number.
    paragraph.add_run(text.replace("\xa0±", " ±")).bold = is_bold or None


def _alignment(column: Printed) -> WD_ALIGN_PARAGRAPH:
    return WD_ALIGN_PARAGRAPH.LEFT if column.is_text else WD_ALIGN_PARAGRAPH.RIGHT


def _empty_table(document: Any, columns: Sequence[Printed], setting: Density) -> Any:
    table = document.add_table(0, len(columns))
    table.alignment, table.autofit = WD_TABLE_ALIGNMENT.CENTER, False
    # Headers wrap before columns give up their stretch, since Word breaks what does not fit.
    room, digit = setting.room / _MOST_STRETCH, _DIGIT * setting.scale
    widths = [digit * (w + setting.gap) for w in widths_within(columns, room, setting.gap)]
    widths[1:] = [
        w + _INDENT if c.is_text else w for c, w in zip(columns[1:], widths[1:], strict=True)
    ]
    for column, width in zip(table.columns, widths, strict=True):
        column.width = Pt(width * min(_MOST_STRETCH, TEXT_WIDTH.pt / sum(widths)))
    layout = table._tbl.tblPr.xpath("w:tblLayout")[0]
    layout.addprevious(element("w:tblBorders", _rule("top", _THICK), _rule("bottom", _THICK)))
    margin = _MARGIN if setting is ROOMY else _MARGIN // 2
    margins = (element(f"w:{side}", w=margin, type="dxa") for side in ("left", "right"))
    layout.addnext(element("w:tblCellMar", *margins))
    return table


def _add_row(table: Any, style_id: str, stays_with_next: bool, is_header: bool = False) -> Any:
    row = table.add_row()
    marks = ["w:cantSplit", "w:tblHeader"] if is_header else ["w:cantSplit"]
    row._tr.get_or_add_trPr().extend(map(element, marks))
    cells = row.cells
    for paragraph in (cell.paragraphs[0] for cell in cells):
        paragraph._p.style = style_id  # by name, each would search all the styles
        paragraph.paragraph_format.keep_with_next = stays_with_next or None
    return cells


def _finish_header(cell: Any, is_ruled: bool) -> None:
    rules = [element("w:tcBorders", _rule("bottom", _THIN))] if is_ruled else []
    cell._tc.get_or_add_tcPr().extend([*rules, element("w:vAlign", val="bottom")])


def add_table(document: Any, columns: Sequence[Printed], ruled: set[int]) -> None:
    setting = density(columns)
    if setting is ROOMY and _MOST_STRETCH * least_width(columns) > ROOMY.room:
        setting = TIGHT  # Word breaks a number that does not fit
    table = _empty_table(document, columns, setting)
    style_id = document.styles[TABLE_STYLES[setting.name]].style_id
    if groups := spans(columns):
        cells, start = _add_row(table, style_id, True, is_header=True), 0
        for group, count in groups:
            cell = cells[start].merge(cells[start + count - 1])
            _fill(cell, group or "", WD_ALIGN_PARAGRAPH.CENTER)
            _finish_header(cell, bool(group))
            start += count
    for cell, column in zip(_add_row(table, style_id, True, is_header=True), columns, strict=True):
        _fill(cell, column.header, _alignment(column))
        _finish_header(cell, True)
    count = len(columns[0].cells)
    for row in range(count):
        stays = row < count - 1 and (count <= _LONG_TABLE or row in (0, count - 2))
        for cell, column in zip(_add_row(table, style_id, stays), columns, strict=True):
            text = column.cells[row]
            _fill(cell, "…" if text is None else text, _alignment(column), column.bold[row])
            if row in ruled:
                cell._tc.get_or_add_tcPr().append(element("w:tcBorders", _rule("top", _THIN)))
    document.add_paragraph(style="After Table")
