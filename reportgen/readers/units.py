"""The units that files state, and their sizes."""

_SPELLINGS = {
    "time": {
        "ns nanosecond": 1e-9,
        "us µs μs microsecond": 1e-6,
        "ms msec millisecond": 1e-3,
        "s sec second": 1.0,
        "min minute": 60.0,
        "h hr hour": 3600.0,
    },
    "memory": {
        "b byte": 1.0,
        "kb": 1e3,
        "mb": 1e6,
        "gb": 1e9,
        "kib": 2.0**10,
        "mib": 2.0**20,
        "gib": 2.0**30,
    },
    "length": {"mm": 1e-3, "cm": 1e-2, "km": 1e3},
}
_SIZES = {
    word: (kind, size)
    for kind, units in _SPELLINGS.items()
    for words, size in units.items()
    for word in words.split()
}
DEFAULT_UNITS = {"time": "s", "memory": "MB", "rate": "ops/s"}


def size_of(unit: str) -> tuple[str, float] | None:
    """What it measures, and how many seconds, bytes or the like it is."""
    word = unit.strip("()[]. ").lower().removesuffix("/op")
    if word.startswith(("ops/", "1/")) and (time := size_of(word.partition("/")[2])):
        return "rate", 1 / time[1]
    return _SIZES.get(word) or _SIZES.get(word.removesuffix("s"))


def are_alike(one: str, other: str) -> bool:
    """People write MB for MiB."""
    return size_of(one.lower().replace("ib", "b")) == size_of(other.lower().replace("ib", "b"))
