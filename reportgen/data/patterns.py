"""The pattern language of paths, headers and instance names: `{role}` captures, `*` skips."""

import re

from reportgen.spec.references import CAPTURE

_NUMBER = r"[+-]?\d+(?:\.\d+)?(?:[eE][+-]?\d+)?"


def is_pattern(text: str) -> bool:
    return "*" in text or bool(CAPTURE.search(text))


def compile_pattern(pattern: str, any_case: bool = False, stop: str = "\n") -> re.Pattern[str]:
    """No wildcard crosses the character `stop`."""
    parts, seen = [], set()
    for index, piece in enumerate(CAPTURE.split(re.sub(r"\*+", "*", pattern))):
        if index % 2 == 0:
            parts.append(f"[^{stop}]*?".join(map(re.escape, piece.split("*"))))
        elif piece in seen:
            parts.append(f"(?P={piece})")
        else:
            seen.add(piece)
            body = _NUMBER if piece in ("size", "optimum", "limit") else f"[^{stop}]+?"
            parts.append(f"(?P<{piece}>{body})")
    return re.compile("".join(parts), re.IGNORECASE if any_case else 0)
