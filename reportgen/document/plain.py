"""Inline nodes as plain text."""

from collections.abc import Sequence

from reportgen.document.references import without_absent
from reportgen.document.symbols import symbols
from reportgen.document.tree import Inline, Math, Text

_SCRIPTS: dict[str, dict[int, int]] = {
    "": {},
    "^": str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹"),
    "_": str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉"),
}


def without_references(content: Sequence[Inline]) -> list[Text]:
    """Drops each "(Section 2)" and citation, for where there is no document to refer to."""
    spans: list[Text] = []
    for node in without_absent(content, lambda _: True, instead="the report"):
        if isinstance(node, Math):
            texts = (s.text.translate(_SCRIPTS[s.script]) for s in symbols(node.tex))
            spans.append(Text("".join(texts)))
        elif isinstance(node, Text):
            spans.append(node)
        elif spans:
            spans[-1] = Text(spans[-1].text.removesuffix("\xa0"), spans[-1].bold)
    return spans


def plain(content: Sequence[Inline]) -> str:
    return "".join(span.text for span in without_references(content)).replace("\xa0", " ")
