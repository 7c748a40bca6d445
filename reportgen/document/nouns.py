"""Replacing our words for instance, algorithm, run and data set with a study's own."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Self

from reportgen.document.tables import Column
from reportgen.document.tree import Block, Bullets, Figure, Inline, Paragraph, Table, Text

_OURS = {"instance": "instance", "algorithm": "algorithm", "run": "run", "dataset": "data set"}
_NOUN = re.compile(r"\b(instance|algorithm|run|data\sset)s?\b", re.IGNORECASE)
_JOINT = "\0"  # between the spans of a line; no text can hold it
# Quotations are matched only to be skipped, and so is "run" where it is a verb.
_PHRASE = re.compile(
    r"“[^”]*”|(?<!\w)'[^']*'(?!\w)"
    r"|\b(?:not|to|be|been|was|were|can|must|they)\srun\b|\bruns?\s(?:times?|out of)\b"
    rf"|(?<={_JOINT} )runs over\b"
    rf"|(?:\b(?P<article>an?)(?P<gap>[\s{_JOINT}]+))?(?P<noun>{_NOUN.pattern})",
    re.IGNORECASE,
)
_VOWEL_SOUND = re.compile(r"[AEFHILMNORSX](?![a-z])|(?i:(?!eu|uni|us[aei]|one\b)[aeiou]|hour)")


def _plural(noun: str) -> str:
    if re.search("[^aeiou]y$", noun):
        return noun[:-1] + "ies"
    return noun + ("es" if re.search("(s|x|z|ch|sh)$", noun) else "s")


def _capitalised_like(model: str, word: str) -> str:
    return word[0].upper() + word[1:] if model[0].isupper() else word


@dataclass(frozen=True)
class OwnWords:
    """Rewords finished text. A noun inside one of the user's names is part of that name."""

    words: Mapping[str, str]  # by our word, in the singular and the plural
    names: frozenset[str]  # only those that hold a noun
    shapes: frozenset[tuple[int, int]]  # where in such a name the noun starts, and the length

    @classmethod
    def of(cls, chosen: Mapping[str, Sequence[str] | None], names: Iterable[str]) -> Self:
        """`chosen` holds a singular, and perhaps a plural, under each key of the spec's `nouns`."""
        words = {}
        for key, forms in chosen.items():
            if forms:
                words[_OURS[key]] = forms[0]
                words[_OURS[key] + "s"] = forms[1] if len(forms) > 1 else _plural(forms[0])
        kept = frozenset(filter(_NOUN.search, names) if words else ())
        shapes = {(noun.start(), len(name)) for name in kept for noun in _NOUN.finditer(name)}
        return cls(words, kept, frozenset(shapes))

    def _is_in_a_name(self, text: str, at: int) -> bool:
        for offset, length in self.shapes:
            start, end = at - offset, at - offset + length
            is_whole = not text[end : end + 1].isalnum()
            if start >= 0 and is_whole and text[start:end].replace("\n", " ") in self.names:
                return True
        return False

    def _replacement(self, match: re.Match[str]) -> str:
        word = self.words.get(" ".join((match["noun"] or "").lower().split()))
        if not word or self._is_in_a_name(match.string, match.start("noun")):
            return match[0]
        word = _capitalised_like(match["noun"], word)
        if not match["article"] or match["noun"].endswith("s"):  # as in "A runs"
            return match[0][: match.start("noun") - match.start()] + word
        article = "an" if _VOWEL_SOUND.match(word) else "a"
        return _capitalised_like(match["article"], article) + match["gap"] + word

    def text(self, text: str) -> str:
        return _PHRASE.sub(self._replacement, text) if self.words else text

    def _line(self, content: Sequence[Inline]) -> list[Inline]:
        prose = [node if isinstance(node, Text) and not node.code else None for node in content]
        texts = self.text(_JOINT.join(node.text if node else "" for node in prose)).split(_JOINT)
        return [
            replace(own, text=text) if own else node
            for node, own, text in zip(content, prose, texts, strict=True)
        ]

    def _block(self, block: Block) -> Block:
        if isinstance(block, Bullets):
            return replace(block, items=list(map(self.blocks, block.items)))
        if isinstance(block, Paragraph):
            return replace(block, content=self._line(block.content))
        return block

    def blocks(self, blocks: list[Block]) -> list[Block]:
        """Reword what a template gave."""
        return list(map(self._block, blocks)) if self.words else blocks

    def _columns(self, columns: Sequence[Column]) -> list[Column]:
        return [
            replace(one, header=self.text(one.header), group=one.group and self.text(one.group))
            for one in columns
        ]

    def _draw(self, draw: Callable[[Any], None], figure: Any) -> None:
        from matplotlib.text import Text as Label

        draw(figure)
        for label in figure.findobj(Label):
            label.set_text(self.text(label.get_text()))

    def exhibit(self, exhibit: Table | Figure) -> Table | Figure:
        """Reword a table's headers or a figure's labels. Its caption came from a template."""
        if not self.words:
            return exhibit
        if isinstance(exhibit, Figure):
            return replace(exhibit, draw=partial(self._draw, exhibit.draw))
        grid = exhibit.grid
        raw = grid.raw and self._columns(grid.raw)
        return replace(exhibit, grid=replace(grid, columns=self._columns(grid.columns), raw=raw))
