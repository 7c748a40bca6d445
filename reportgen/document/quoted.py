"""Numbers that know how to print themselves, and where in results.json they stand."""

import operator
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import wraps
from typing import Any

from reportgen.document import formats
from reportgen.document.printed_numbers import quotation


@dataclass(frozen=True)
class Origin:
    """Holds the field of a result that a number was read from."""

    path: str | None  # None if the record is not stored
    printed: Callable[[Any], str]
    quotations: list[str]  # of the sentence being worded

    def at(self, step: object) -> "Origin":
        return replace(self, path=self.path and f"{self.path}/{step}")


class Quoted:
    """Arithmetic keeps the path, so that a ratio may be quoted as a change in percent."""

    origin: Origin
    stored: float

    def note(self, text: str) -> str:
        """Records that the number was printed as this text."""
        if self.origin.path and (found := quotation(text, self.stored, self.origin.path)):
            self.origin.quotations.append(found)
        return text

    def __str__(self) -> str:
        return self.note(self.origin.printed(self))


class _Count(Quoted, int):
    pass


class _Amount(Quoted, float):
    def _derived(self, value: Any) -> Any:
        if not isinstance(value, float):
            return value
        return quoted(value, replace(self.origin, printed=formats.number), self.stored)

    def __neg__(self) -> Any:
        return self._derived(-float(self))

    def __abs__(self) -> Any:
        return self._derived(abs(float(self)))

    def __sub__(self, other: Any) -> Any:
        return self._derived(operator.sub(float(self), other))

    def __rsub__(self, other: Any) -> Any:
        return self._derived(operator.sub(other, float(self)))

    def __mul__(self, other: Any) -> Any:
        return self._derived(operator.mul(float(self), other))

    __rmul__ = __mul__

    def __rtruediv__(self, other: Any) -> Any:
        return self._derived(operator.truediv(other, float(self)))


def quoted(value: float, origin: Origin, stored: float | None = None) -> Any:
    number = _Count(value) if isinstance(value, int) else _Amount(value)
    number.origin, number.stored = origin, value if stored is None else stored
    return number


def noting(print_number: Callable[..., Any]) -> Callable[..., Any]:
    """Wraps a filter so that it records which results it prints, one at a time or as a list."""

    @wraps(print_number)
    def noted(value: Any, *arguments: Any, **named: Any) -> Any:
        text = print_number(value, *arguments, **named)
        values = value if isinstance(value, list | tuple) else [value]
        for number in values:
            if isinstance(number, Quoted):
                number.note(" ".join(text) if isinstance(text, list) else str(text))
        return text

    return noted
