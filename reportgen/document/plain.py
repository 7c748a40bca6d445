"""Inline nodes as plain text."""

from collections.abc import Sequence

from reportgen.document.symbols import symbols
from reportgen.document.tree import Inline, Math, Ref, Text

_SCRIPTS: dict[str, dict[int, int]] = {
    "": {},
    "^": str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹"),
    "_": str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉"),
}


def without_references(content: Sequence[Inline]) -> list[Text]:
    """For where there is no document to refer to: drops each "(Section 2)" and citation."""
    spans: list[Text] = []
    closing = False
    for node in content:
        if closing and not (isinstance(node, Text) and node.text.startswith(")")):
            continue
        if isinstance(node, Ref):
            closing = bool(spans) and spans[-1].text.endswith(" (")
            if closing:
                spans[-1] = Text(spans[-1].text[:-2], spans[-1].bold)
            else:
                spans.append(Text("the report"))
        elif isinstance(node, Math):
            texts = (s.text.translate(_SCRIPTS[s.script]) for s in symbols(node.tex))
            spans.append(Text("".join(texts)))
        elif isinstance(node, Text):
            spans.append(Text(node.text.removeprefix(")"), node.bold) if closing else node)
            closing = False
    return spans


def plain(content: Sequence[Inline]) -> str:
    return "".join(span.text for span in without_references(content)).replace("\xa0", " ")
