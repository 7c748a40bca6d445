"""The pieces of Word's XML for which python-docx has no calls."""

from typing import Any

from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.text.paragraph import Paragraph
from docx.text.run import Run


def element(tag: str, *children: Any, **attributes: object) -> Any:
    """Attributes are in the namespace of the tag."""
    prefix = tag.partition(":")[0]
    made = OxmlElement(tag, {qn(f"{prefix}:{k}"): str(value) for k, value in attributes.items()})
    made.extend(children)
    return made


def add_field(paragraph: Paragraph, instruction: str, shown: str) -> Run:
    """Word updates it; until then it reads `shown`."""
    code = element("w:instrText")
    code.text = f" {instruction} "
    code.set(qn("xml:space"), "preserve")
    begin, separate, end = (
        element("w:fldChar", fldCharType=kind) for kind in ("begin", "separate", "end")
    )
    paragraph._p.extend(element("w:r", part) for part in (begin, code, separate))
    run = paragraph.add_run(shown)
    paragraph._p.append(element("w:r", end))
    return run


def bookmark(paragraph: Paragraph, number: int, name: str) -> None:
    """Put a bookmark around all that the paragraph holds so far."""
    start = element("w:bookmarkStart", id=number, name=name)
    paragraph._p.get_or_add_pPr().addnext(start)
    paragraph._p.append(element("w:bookmarkEnd", id=number))


def numbering(document: Any, levels: list[dict[str, Any]]) -> int:
    """Defines a list, and returns its id. A level has a `format`, a `text` and its indents."""
    definitions = document.part.numbering_part.element
    number = 1 + max(map(int, definitions.xpath("w:abstractNum/@w:abstractNumId")), default=0)
    abstract = element(
        "w:abstractNum", element("w:multiLevelType", val="multilevel"), abstractNumId=number
    )
    for depth, level in enumerate(levels):
        abstract.append(
            element(
                "w:lvl",
                element("w:start", val=level.get("start", 1)),
                element("w:numFmt", val=level["format"]),
                element("w:lvlText", val=level["text"]),
                element("w:lvlJc", val="left"),
                element("w:pPr", element("w:ind", left=level["left"], hanging=level["hanging"])),
                ilvl=depth,
            )
        )
    definitions.insert(0, abstract)
    return int(definitions.add_num(number).numId)


def put_in_list(paragraph: Paragraph, list_id: int, depth: int = 0) -> None:
    properties = paragraph._p.get_or_add_pPr().get_or_add_numPr()
    properties.get_or_add_ilvl().val = depth
    properties.get_or_add_numId().val = list_id
