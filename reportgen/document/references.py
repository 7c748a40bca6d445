"""Taking references to what a document does not print out of its sentences."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import groupby

from reportgen.document.tree import Inline, Ref, Text

_GONE, _NODE = "\x00", "\x01"  # stand for nodes that are no text; no name can hold them
_ASIDE = re.compile(
    rf"[ \xa0]\({_GONE}(?:[,;] {_GONE})*\)"
    rf"|(?<=\()(?:{_GONE}[,;] )+"
    rf"|[,;] {_GONE}(?=(?:[,;] [{_GONE}{_NODE}])*\))"
)
_SENTENCE = re.compile(r"(?:[^.]|\.(?! ))*(?:\. |$)")


def without_absent(
    content: Sequence[Inline], is_absent: Callable[[str], bool], instead: str | None = None
) -> list[Inline]:
    """A reference in brackets is dropped. Another takes its sentence along, or reads `instead`."""
    if not any(isinstance(node, Ref) and is_absent(node.label) for node in content):
        return list(content)

    def spelt(node: Inline) -> str:
        if isinstance(node, Text):
            return node.text
        return _GONE if isinstance(node, Ref) and is_absent(node.label) else _NODE

    characters = [(index, c) for index, node in enumerate(content) for c in spelt(node)]

    def drop(pattern: re.Pattern[str]) -> None:
        text = "".join(character for _, character in characters)
        for match in reversed([m for m in pattern.finditer(text) if _GONE in m[0]]):
            del characters[match.start() : match.end()]

    drop(_ASIDE)
    if instead is None:
        drop(_SENTENCE)
    while characters and characters[-1][1] == " ":
        characters.pop()
    kept: list[Inline] = []
    for index, group in groupby(characters, lambda pair: pair[0]):
        node, text = content[index], "".join(character for _, character in group)
        if isinstance(node, Text):
            kept.append(replace(node, text=text))
        else:
            kept.append(Text(instead or "") if text == _GONE else node)
    return kept
