"""Text as LaTeX that prints it as typed, in any font encoding and without packages."""

import re
import unicodedata
from dataclasses import dataclass, field

from reportgen.document.measuring import PAD, pieces_of, text_width
from reportgen.document.symbols import GREEK, SIGNS
from reportgen.figures.style import DIRECTION_MARKS

SHRINK = r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}"

_MATH = {character: f"\\{name}" for name, character in (GREEK | SIGNS).items()} | {
    **{"−": "-", "<": "<", ">": ">", "|": "|", "{": r"\{", "}": r"\}", "\\": r"\backslash"},
    **{"µ": r"\mu", "°": r"{}^\circ", "∗": "*", "′": "{}'", "√": r"\surd", "•": r"\bullet"},
    "✓": r"\surd",
}
_TEXT = {
    **{character: f"\\{character}" for character in "#$%&_"},
    **{character: f"{{{character}}}" for character in "[]*"},  # would be arguments of a line break
    **{"^": r"\textasciicircum{}", "~": r"\textasciitilde{}", '"': r"\texttt{\char34}"},
    **{"`": r"\textasciigrave{}", "\xa0": "~", "–": "--{}", "—": "---{}", "…": r"\dots{}"},
    **{"‘": "{`}", "’": "{'}", "“": "{``}", "”": "{''}", "€": r"\texteuro{}", "£": r"\pounds{}"},
    **{"ß": r"\ss{}", "ø": r"\o{}", "Ø": r"\O{}", "æ": r"\ae{}", "Æ": r"\AE{}", "œ": r"\oe{}"},
    **{"Œ": r"\OE{}", "ł": r"\l{}", "Ł": r"\L{}", "ı": r"\i{}", "§": r"\S{}", "†": r"\dag{}"},
    **{"‡": r"\ddag{}", PAD: r"\enspace{}", **dict.fromkeys(DIRECTION_MARKS, "")},
    **dict(zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧο", "ABEZHIKMNOPTXo", strict=True)),  # TeX has no others
    **{character: f"\\ensuremath{{{{{tex}}}}}" for character, tex in _MATH.items()},
}
_ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0323",
        "`'^~=u.\"rHvcd",
        strict=True,
    )
)
_PIECE = re.compile("(?P<sup>[⁻⁺⁰¹²³⁴-⁹]+)|(?P<sub>[₀-₉]+)|(?P<pair>[-,'](?=[-,']))|.", re.DOTALL)
_WIDEST_PIECE = 30  # digits
_RELUCTANT_BREAK = r"\penalty5000{}"


@dataclass
class Escaper:
    unprintable: set[str] = field(default_factory=set)

    def _character(self, character: str) -> str:
        if character in _TEXT or character.isascii():
            return _TEXT.get(character, character)
        base, *marks = list(unicodedata.normalize("NFD", character))
        if marks and (base.isascii() or base in _TEXT) and all(mark in _ACCENTS for mark in marks):
            tex = r"\i" if base == "i" and marks[0] < "\u0320" else self._character(base)
            for mark in marks:
                tex = f"\\{_ACCENTS[mark]}{{{tex}}}"
            return f"{{{tex}}}"
        self.unprintable.add(character)
        return f"{{[}}U+{ord(character):04X}{{]}}"

    def _piece(self, match: re.Match[str]) -> str:
        if match["pair"]:
            return match[0] + r"\kern0pt{}"  # -- and '' are ligatures
        if match["sup"] or match["sub"]:
            digits = unicodedata.normalize("NFKC", match[0]).replace("−", "-")
            return f"\\ensuremath{{{{}}{'^' if match['sup'] else '_'}{{{digits}}}}}"
        return self._character(match[0])

    def __call__(self, text: str) -> str:
        return _PIECE.sub(self._piece, text)

    def breakable(self, text: str) -> str:
        """Escape running text, where only a name that would fill most of a column may break."""
        return "".join(
            _RELUCTANT_BREAK.join(map(self, pieces_of(word, _WIDEST_PIECE)))
            if text_width(word) > _WIDEST_PIECE
            else self(word)
            for word in re.split("([ \xa0])", text)
        )
