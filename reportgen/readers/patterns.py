"""The pattern language of paths, headers and instance names: `{role}` captures, `*` skips."""

import re

from reportgen.names import clean
from reportgen.spec.sources import CAPTURE

Captures = dict[str, str]

_NUMBER = r"\d+(?:\.\d+)?(?:[eE][+-]?\d+)?"
# Only an optimum has a sign: the size in p-10 is 10.
_NUMBERS = {"size": _NUMBER, "limit": _NUMBER, "optimum": f"[+-]?{_NUMBER}"}


def is_pattern(text: str) -> bool:
    return "*" in text or bool(CAPTURE.search(text))


class Pattern:
    def __init__(self, text: str, any_case: bool = False, stop: str = "\n") -> None:
        """No wildcard crosses the character `stop`."""
        self.pieces = CAPTURE.split(re.sub(r"\*+", "*", text))
        self.roles = list(dict.fromkeys(self.pieces[1::2]))
        self.flags, self.character = re.IGNORECASE if any_case else 0, f"[^{stop}]"
        self.shortest, self.longest = self._compile("+?", _NUMBERS), self._compile("+", _NUMBERS)
        self.numbered = self._compile("+?", _NUMBERS | {"run": r"\d+"})

    def _compile(self, repeat: str, bodies: dict[str, str]) -> re.Pattern[str]:
        parts = []
        for index, piece in enumerate(self.pieces):
            if index % 2 == 0:
                parts.append(f"{self.character}*?".join(map(re.escape, piece.split("*"))))
            elif piece in self.pieces[1:index:2]:
                parts.append(f"(?P={piece})")
            else:
                parts.append(f"(?P<{piece}>{bodies.get(piece, self.character + repeat)})")
        return re.compile("".join(parts), self.flags)

    def readings(self, text: str) -> list[Captures]:
        """Returns the likeliest first, since `{algorithm}-{dataset}` reads a-b-c in two ways."""
        regexes = (self.numbered, self.shortest, self.longest)
        matches = [match for regex in regexes if (match := regex.fullmatch(text))]
        found: list[Captures] = []
        for match in matches:
            captures = {role: clean(part) for role, part in match.groupdict().items()}
            if all(captures.values()) and captures not in found:
                found.append(captures)
        return [captures for captures in found if captures.get("run", "").isdigit()] or found
