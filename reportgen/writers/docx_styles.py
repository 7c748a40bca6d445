"""An empty Word document that looks like the report. A journal's template can restyle it."""

from typing import Any

import docx
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.shared import Inches, Mm, Pt

from reportgen.figures.style import WIDTH
from reportgen.writers.docx_xml import add_field, element

TEXT_WIDTH = Inches(WIDTH)
TABLE_STYLES = {"roomy": "Table Text", "tight": "Table Text Small", "dense": "Table Text Dense"}
_PAPERS = {"a4": (Mm(210), Mm(297)), "letter": (Inches(8.5), Inches(11))}
_SERIF, _MONO = "Times New Roman", "Courier New"
# Points: the size, and the space before and after.
_PARAGRAPHS = {
    "Normal": (10.5, 0, 6),
    "Title": (18, 0, 8),
    "Author": (11, 0, 4),
    "Abstract": (10, 6, 6),
    "Heading 1": (13.5, 14, 5),
    "Heading 2": (11.5, 12, 4),
    "Heading 3": (10.5, 10, 3),
    "Heading 4": (10.5, 8, 3),
    "List Paragraph": (10.5, 0, 4),
    "Caption": (9, 8, 5),
    "Figure": (10.5, 10, 0),
    "Table Text": (9, 1, 1),
    "Table Text Small": (8, 1, 1),
    "Table Text Dense": (7, 1, 1),
    "After Table": (4, 0, 4),
    "Source Code": (8, 3, 6),
    "Bibliography": (9.5, 0, 3),
    "Footer": (9, 0, 0),
}


def _restyle(styles: Any) -> None:
    for name, (size, before, after) in _PARAGRAPHS.items():
        if name not in styles:
            styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH).base_style = styles["Normal"]
        style = styles[name]
        for inherited in style.element.xpath("w:rPr | w:pPr/w:pBdr | w:pPr/w:contextualSpacing"):
            inherited.getparent().remove(inherited)
        style.font.name = _MONO if name == "Source Code" else _SERIF
        style.font.size, style.font.bold = Pt(size), name.startswith(("Title", "Heading")) or None
        look = style.paragraph_format
        look.space_before, look.space_after, look.line_spacing = Pt(before), Pt(after), 1
        if name in ("Title", "Author", "Figure", "Footer"):
            look.alignment = WD_ALIGN_PARAGRAPH.CENTER
    abstract = styles["Abstract"].paragraph_format
    abstract.left_indent = abstract.right_indent = Inches(0.4)
    styles["Figure"].paragraph_format.keep_with_next = True
    styles["Caption"].paragraph_format.keep_together = True
    styles["List Paragraph"].paragraph_format.left_indent = Pt(18)
    styles.add_style("Code", WD_STYLE_TYPE.CHARACTER).font.name = _MONO
    styles["Code"].font.size = Pt(9)
    styles.add_style("Hyperlink", WD_STYLE_TYPE.CHARACTER, builtin=True).font.underline = True


def empty_document(paper: str) -> Any:
    document = docx.Document()
    _restyle(document.styles)
    page = document.sections[0]
    page.page_width, page.page_height = _PAPERS[paper]
    page.left_margin = page.right_margin = Pt((_PAPERS[paper][0].pt - TEXT_WIDTH.pt) / 2)
    page.top_margin = page.bottom_margin = Mm(23)
    add_field(page.footer.paragraphs[0], "PAGE", "1")
    # The library's template has a picture of another document, and opens in compatibility mode.
    relations = document.part.package.rels
    for key in [k for k, one in relations.items() if one.reltype == RELATIONSHIP_TYPE.THUMBNAIL]:
        del relations[key]
    for old in document.settings.element.xpath("//w:compatSetting[@w:name='compatibilityMode']"):
        word = "http://schemas.microsoft.com/office/word"
        new = element("w:compatSetting", name="compatibilityMode", uri=word, val=15)
        old.getparent().replace(old, new)
    return document
