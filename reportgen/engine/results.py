"""The base of every analysis's results, and what their fields declare."""

from collections.abc import Iterator
from dataclasses import dataclass, field, fields, is_dataclass
from functools import cache
from typing import Any, Literal, get_type_hints

from reportgen.spec.markers import parts_of
from reportgen.stats.quantities import Key, Quantity


def unstored() -> Any:
    """Marks a field that holds data to draw or to reuse, and stays out of results.json."""
    return field(repr=False, compare=False)


# What a test weighs, which explains why two tests disagree. The shared macro `basis` words it.
Basis = Literal[
    "mean_difference",
    "mean_ratio",
    "mean_gap",
    "ranked_difference",
    "ranked_ratio",
    "ranked_gap",
    "places",
    "trimmed_mean",
]


@dataclass(frozen=True)
class Ordering:
    """Holds what a result says about who is better, for comparison with other results."""

    subject: tuple[str | None, tuple[str, ...]]  # the data set, and the measures
    algorithms: list[str]
    pairs: frozenset[tuple[str, str]]
    is_tested: bool
    pooled: tuple[str, ...] = ()  # the data sets, if it is about several
    is_by_raw_mean: bool = False
    basis: Basis | None = None


@dataclass(frozen=True, kw_only=True)
class Result:
    """Each stored field is a permanent key of results.json, with a line of documentation."""

    @property
    def fails(self) -> bool:
        """Tells whether the command exits with status 3."""
        return False

    @property
    def pooled(self) -> tuple[str, ...]:
        """Gives the data sets that one result spans."""
        return ()

    @property
    def covered(self) -> list[str] | None:
        """Gives the algorithms that it speaks of, if the options alone do not tell."""
        return None

    @property
    def libraries(self) -> tuple[str, ...]:
        """Gives the libraries that computed it, beside NumPy, SciPy and pandas."""
        return ()

    @property
    def keys(self) -> tuple[str, ...]:
        """Gives what tells it from the other results of its analysis."""
        return keys_of(self)

    def marks(self, quantity: Quantity) -> tuple[float, ...]:
        """Lists the values that rounding must not cross, such as α for a p-value."""
        return ()

    def ordering(self) -> Ordering | None:
        return None


@dataclass(frozen=True, kw_only=True)
class Scoped(Result):
    dataset: Key | None
    """The data set; null if the study has none, or if the result pools several."""
    measure: Key
    """The measure's name."""


@dataclass(frozen=True)
class StoredField:
    key: str
    attribute: str
    quantity: Quantity


@cache
def stored_fields(cls: type) -> list[StoredField]:
    """Lists the fields of a result or of a record within one, its keys first."""
    hints, found = get_type_hints(cls, include_extras=True), []
    for name in (one.name for one in fields(cls) if one.repr):
        declared = (part for part in parts_of(hints[name]) if isinstance(part, Quantity))
        found.append(StoredField(name.removesuffix("_"), name, next(declared, Quantity.NUMBER)))
    return sorted(found, key=lambda one: one.quantity is not Quantity.KEY)


def vocabulary_of(cls: type) -> list[str]:
    """Gives the verdicts that such a result can have, as they are printed."""
    hints = get_type_hints(cls)
    worded = (hints[one.attribute] for one in stored_fields(cls) if one.quantity is Quantity.WORD)
    parts = (part for hint in worded for part in parts_of(hint))
    return [part.replace("_", " ") for part in parts if isinstance(part, str)]


def fields_of(record: object) -> list[StoredField]:
    cls: type = type(record)
    return stored_fields(cls)


def keys_of(record: object) -> tuple[str, ...]:
    keys = (one for one in fields_of(record) if one.quantity is Quantity.KEY)
    return tuple(
        str(value) for one in keys if (value := getattr(record, one.attribute)) is not None
    )


def records_in(value: object, path: str = "") -> Iterator[tuple[str, object]]:
    """Gives every result and record within `value`, with its path in results.json."""
    if is_dataclass(value):
        yield path, value
        inner = [(one.key, getattr(value, one.attribute)) for one in fields_of(value)]
    elif isinstance(value, dict):
        inner = list(value.items())
    elif isinstance(value, list | tuple) and value and is_dataclass(value[0]):
        inner = [(str(index), item) for index, item in enumerate(value)]
    else:
        return
    for key, item in inner:
        if not isinstance(item, str | int | float | None):
            yield from records_in(item, f"{path}/{key}")
