"""Displayed formulas as Word's own equations, by way of MathML."""

from collections.abc import Sequence
from html import unescape
from typing import Any
from xml.etree.ElementTree import Element

from docx.oxml.ns import qn
from latex2mathml.converter import convert_to_element

from reportgen.errors import ReportgenError
from reportgen.writers.docx_xml import element

# MathML's element: Word's, and the names of its parts in MathML's order.
_STRUCTURES = {
    "mfrac": ("f", "num", "den"),
    "msub": ("sSub", "e", "sub"),
    "msup": ("sSup", "e", "sup"),
    "msubsup": ("sSubSup", "e", "sub", "sup"),
    "munderover": ("sSubSup", "e", "sub", "sup"),
    "munder": ("limLow", "e", "lim"),
    "mover": ("limUpp", "e", "lim"),
}
_ACCENTS = {
    "^": "\u0302",
    "¯": "\u0305",
    "―": "\u0305",
    "~": "\u0303",
    "˙": "\u0307",
    "→": "\u20d7",
}
_LARGE = ("∑", "∏", "∫")
_BRACKETS = {"(": ")", "[": "]", "{": "}", "|": "|"}
_TERM_ENDS = ("+", "−", "=", ",", "/", ".")


def _text(node: Element) -> str:
    return unescape(node.text or "")


def _property(name: str, **values: object) -> Any:
    return element(f"m:{name}Pr", *(element(f"m:{k}", val=value) for k, value in values.items()))


def _part(name: str, nodes: Sequence[Element]) -> Any:
    return element(f"m:{name}", *_converted(nodes))


def _run(text: str, is_text: bool = False) -> Any:
    letters = element("m:t")
    letters.text = text
    letters.set(qn("xml:space"), "preserve")
    return element("m:r", *([element("m:rPr", element("m:nor"))] if is_text else []), letters)


def _large_operator(node: Element, term: Sequence[Element]) -> Any:
    sign, *limits = list(node) or [node]
    below, above = (limits[:1], limits[1:]) if node.tag not in ("msup", "mover") else ([], limits)
    look = _property(
        "nary", chr=_text(sign), limLoc="undOvr", subHide=int(not below), supHide=int(not above)
    )
    return element("m:nary", look, _part("sub", below), _part("sup", above), _part("e", term))


def _closing(nodes: Sequence[Element]) -> int | None:
    """Find the bracket that closes the first node, if that opens one."""
    marks = [_text(node) if node.tag in ("mo", "mi") else None for node in nodes]
    opening, depth = marks[0] or "", 0
    for place, mark in enumerate(marks[1:] if opening in _BRACKETS else (), 1):
        if mark == _BRACKETS[opening] and not depth:
            return place
        depth += (mark == opening) - (mark == _BRACKETS[opening])
    return None


def _one(node: Element) -> list[Any]:
    parts, text = list(node), _text(node)
    if node.tag == "mover" and _text(parts[1]) in _ACCENTS:
        look = _property("acc", chr=_ACCENTS[_text(parts[1])])
        return [element("m:acc", look, _part("e", parts[:1]))]
    if node.tag in _STRUCTURES:
        name, *names = _STRUCTURES[node.tag]
        look = [_property("f", type="noBar")] if node.get("linethickness") == "0" else []
        inner = (_part(role, [part]) for role, part in zip(names, parts, strict=True))
        return [element(f"m:{name}", *look, *inner)]
    if node.tag in ("msqrt", "mroot"):
        base, degree = (parts, []) if node.tag == "msqrt" else (parts[:1], parts[1:])
        look = [_property("rad", degHide=int(not degree))]
        return [element("m:rad", *look, _part("deg", degree), _part("e", base))]
    if node.tag == "mtable":
        rows = (element("m:mr", *(_part("e", list(cell)) for cell in row)) for row in parts)
        return [element("m:m", *rows)]
    if node.tag == "mspace":
        return [_run("\u2003" if node.get("width", "").startswith(("1", "2")) else "\u2009", True)]
    is_word = node.tag == "mtext" or node.get("mathvariant") == "normal"
    is_word |= len(text) > 1 and text.isalpha()
    return _converted(parts) if parts or not text else [_run(text, is_word)]


def _converted(nodes: Sequence[Element]) -> list[Any]:
    """Word nests what MathML puts in a row: brackets, and the term of a sum."""
    made: list[Any] = []
    while nodes:
        first, length = nodes[0], 1
        is_scripted = first.tag in _STRUCTURES and first.tag != "mfrac"
        if _text(first[0] if is_scripted else first) in _LARGE:
            while length < len(nodes) and _text(nodes[length]) not in _TERM_ENDS:
                length += 1 + (_closing(nodes[length:]) or 0)
            made.append(_large_operator(first, nodes[1:length]))
        elif end := _closing(nodes):
            look = _property("d", begChr=_text(first), endChr=_text(nodes[end]))
            made.append(element("m:d", look, _part("e", nodes[1:end])))
            length = end + 1
        else:
            made += _one(first)
        nodes = nodes[length:]
    return made


def equation(tex: str) -> Any:
    try:
        return element("m:oMathPara", _part("oMath", [convert_to_element(tex, display="block")]))
    except Exception as error:  # the converter has no common error of its own
        raise ReportgenError(f"a template's formula cannot be set ({error!r}): {tex}") from None
