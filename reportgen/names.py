"""Names are text: how they are cleaned, compared and ordered."""

import re
import unicodedata
from collections.abc import Iterable

_TERMINAL_CODES = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")
_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\u200b\ufeff\ufffe\uffff\ud800-\udfff]")
DIRECTION_MARK = re.compile("[\u202a-\u202e\u2066-\u2069]")
_CLOSER_OF = dict.fromkeys("\u202a\u202b\u202d\u202e", "\u202c") | dict.fromkeys(
    "\u2066\u2067\u2068", "\u2069"
)
_TOKEN = re.compile(r"[0-9]+|[^\W0-9_]+")
_PRERELEASE = {"dev": 0, "a": 1, "alpha": 1, "b": 2, "beta": 2, "pre": 3, "rc": 3}
_EXTENSION = re.compile(r"(\.[a-z][a-z0-9]{1,4}){1,2}$")


def _closed(text: str) -> str:
    """Ends each embedding, override and isolate of direction within the text that opened it."""
    if not DIRECTION_MARK.search(text):
        return text
    kept: list[str] = []
    closers: list[str] = []
    for character in text:
        if character in _CLOSER_OF:
            closers.append(_CLOSER_OF[character])
        elif character in _CLOSER_OF.values():
            if closers[-1:] != [character]:
                continue
            closers.pop()
        kept.append(character)
    return "".join([*kept, *reversed(closers)])


def clean(text: str) -> str:
    """Gives one line of visible text, with composed accents and no stray spaces."""
    if text.isascii() and text.isprintable() and "  " not in text:
        return text.strip()
    visible = _INVISIBLE.sub("", _TERMINAL_CODES.sub("", text))
    return _closed(" ".join(unicodedata.normalize("NFC", visible).split()))


def fold(text: str) -> str:
    """Gives the form in which headers and status words are compared."""
    return " ".join(unicodedata.normalize("NFKC", clean(text)).casefold().replace("_", " ").split())


def likeness(name: str) -> str:
    """Gives a form that is equal for names that differ only in case, spaces or a file extension."""
    return _EXTENSION.sub("", name.casefold().replace(" ", ""))


def natural_key(name: str) -> tuple[list[tuple[int, int, str]], str]:
    """Sorts 2.9 < 2.10rc1 < 2.10 < 2.10.1, and p2 < p10."""
    parts: list[tuple[int, int, str]] = []
    tokens = _TOKEN.findall(re.sub(r"^v(?=\d)", "", name.casefold()))
    for position, token in enumerate(tokens):
        if token.isascii() and token.isdigit():
            digits = token.lstrip("0")
            parts.append((3, len(digits), digits))
        elif token in _PRERELEASE and position and tokens[position - 1].isdigit():
            parts.append((0, _PRERELEASE[token], ""))
        else:
            parts.append((2, 0, token))
    return [*parts, (1, 0, "")], name


def naturally(names: Iterable[str]) -> list[str]:
    return sorted(names, key=natural_key)


def slug(text: str) -> str:
    """Makes a name safe in a file name, an HTML id and a LaTeX label."""
    plain = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()
    return re.sub(r"[^a-z0-9]+", "-", plain.lower()).strip("-")[:40] or "x"
