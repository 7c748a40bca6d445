"""The units that files state, and their sizes."""

import re
from functools import lru_cache

_SPELLINGS = {
    "time": {
        "ps picosecond": 1e-12,
        "ns nsec nanosecond": 1e-9,
        "us usec microsecond": 1e-6,
        "ms msec millisecond": 1e-3,
        "s sec second": 1.0,
        "min minute": 60.0,
        "h hr hour": 3600.0,
    },
    "memory": {
        "b byte": 1.0,
        "kb kilobyte": 1e3,
        "mb megabyte": 1e6,
        "gb gigabyte": 1e9,
        "tb terabyte": 1e12,
        "kib": 2.0**10,
        "mib": 2.0**20,
        "gib": 2.0**30,
        "tib": 2.0**40,
    },
    "length": {"mm": 1e-3, "cm": 1e-2, "km": 1e3},
}
_SIZES = {
    word: (kind, size)
    for kind, units in _SPELLINGS.items()
    for words, size in units.items()
    for word in words.split()
}
_MICROSECONDS = re.compile(r"[^ -~]{1,3}s|\?{1,2}s")  # also as a console of Windows garbles µs
_OPERATION = re.compile(r"([km]?)op|1|it|iter|iteration|call|req|request")
_MULTIPLES = {"k": 1e3, "m": 1e6}
DEFAULT_UNITS = {"time": "s", "memory": "MB", "rate": "ops/s", "bandwidth": "MB/s"}


def _simple(word: str) -> tuple[str, float] | None:
    word = "us" if _MICROSECONDS.fullmatch(word) else word
    return _SIZES.get(word) or _SIZES.get(word.removesuffix("s"))


def _operations(word: str) -> float | None:
    match = _OPERATION.fullmatch(word.removesuffix("s"))
    return _MULTIPLES.get(match[1], 1.0) if match else None


@lru_cache(maxsize=1024)
def size_of(unit: str) -> tuple[str, float] | None:
    """Returns what a unit measures, and how many seconds, bytes or the like it is."""
    above, _, below = (part.strip() for part in unit.strip("()[]. ").lower().partition("/"))
    own, per = _simple(above), _simple(below)
    if not below or _operations(below) == 1:
        return own
    if not per or per[0] != "time":
        return None
    if count := _operations(above):
        return "rate", count / per[1]
    return ("bandwidth", own[1] / per[1]) if own and own[0] == "memory" else None


def kind_of(unit: str | None) -> str | None:
    size = size_of(unit or "")
    return size[0] if size else None


def conversion(unit: str, target: str) -> tuple[float, bool] | None:
    """Returns the factor from one unit to another, and whether a value is inverted before it."""
    own, wanted = size_of(unit), size_of(target)
    if not (own and wanted):
        return None
    if own[0] == wanted[0]:
        return float(f"{own[1] / wanted[1]:.12g}"), False
    return (1 / (own[1] * wanted[1]), True) if {own[0], wanted[0]} == {"time", "rate"} else None


def are_alike(one: str, other: str) -> bool:
    """Says whether two units may be meant as the same, since people write MB for MiB."""
    return size_of(one.lower().replace("ib", "b")) == size_of(other.lower().replace("ib", "b"))
