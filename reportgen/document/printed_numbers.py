"""The numbers in a text, read back with the precision at which they were printed."""

import math
import re
from bisect import bisect
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

NUMBER = re.compile(r"(?<![\w.])−?\d+(?:,\d{3})*(?:\.\d+)?(?: × 10[⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+)?")
_REFERENCE = re.compile(r"(?:Table|Figure|Section|Appendix) [\dA-Z][\d.]*(?<!\.)|\[\d+(?:, \d+)*\]")
_PLAIN = str.maketrans("−⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "--0123456789", ",")


@dataclass(frozen=True)
class PrintedNumber:
    text: str
    value: float
    step: float  # of the last digit

    @classmethod
    def of(cls, text: str) -> "PrintedNumber":
        digits, _, power = text.translate(_PLAIN).partition(" × 10")
        decimals = len(digits.partition(".")[2])
        return cls(
            text, float(f"{digits}e{power or 0}"), float(f"1e{int(power[:5] or 0) - decimals}")
        )

    def stands_for(self, value: float, step: float = 0) -> bool:
        """`step` is the precision of `value`, if that was printed too."""
        if step == self.step:
            return self.value == value
        return abs(self.value - value) <= 0.5000001 * max(self.step, step)

    def has_size_of(self, value: float) -> bool:
        return self.stands_for(value) or self.stands_for(-value)


def without_references(text: str) -> str:
    """Their numbers change whenever a section or a work is added."""
    return _REFERENCE.sub("", text)


def numbers_in(text: str) -> list[PrintedNumber]:
    return list(map(PrintedNumber.of, NUMBER.findall(without_references(text))))


# How a sentence may quote a stored number, signs aside.
_FORMS: dict[str, Callable[[float], float]] = {
    "value": lambda x: x,
    "percent": lambda x: 100 * x,
    "complement": lambda x: 1 - x,
    "complement in percent": lambda x: 100 * (1 - x),
    "inverse": lambda x: 1 / x if x else math.inf,
    "inverse in percent": lambda x: 100 / x if x else math.inf,
    "complement of the inverse": lambda x: 1 - 1 / x if x else math.inf,
    "complement of the inverse in percent": lambda x: 100 - 100 / x if x else math.inf,
}


def quotation(text: str, stored: float, path: str) -> str | None:
    """Joins the form in which this text gives the stored number, a colon and its path."""
    numbers = numbers_in(text)
    for name, form in _FORMS.items():
        if any(number.has_size_of(form(stored)) for number in numbers):
            return f"{name}:{path}"
    return None


def _in_any_form(value: Any) -> Iterator[float]:
    if isinstance(value, list | dict):
        yield len(value)
        for item in value.values() if isinstance(value, dict) else value:
            yield from () if isinstance(item, dict) else _in_any_form(item)
    elif isinstance(value, str):
        yield from (number.value for number in numbers_in(value))
    elif isinstance(value, int):
        yield value
    elif isinstance(value, float):
        yield from (form(value) for form in _FORMS.values())


def _quoted_by(quotation: str, results: Any) -> Iterator[float]:
    if quotation.startswith("/"):  # release 1.1.0 recorded the path without the form
        yield from _in_any_form(value_at(results, quotation))
        return
    form, _, path = quotation.partition(":")
    if form in _FORMS and isinstance(value := value_at(results, path), int | float):
        yield _FORMS[form](value)


def value_at(results: Any, path: str) -> Any:
    """Returns None if there is none. A step of the path may be a name with a slash in it."""
    while path and isinstance(results, list | dict):
        first = path[1:].partition("/")[0]
        is_index = first.isascii() and first.isdigit() and int(first[:12]) < len(results)
        steps = results if isinstance(results, dict) else [first[:12]] if is_index else []
        step = max((s for s in steps if f"{path}/".startswith(f"/{s}/")), key=len, default=None)
        if step is None:
            return None
        results = results[step if isinstance(results, dict) else int(step)]  # type: ignore[index]
        path = path[len(step) + 1 :]
    return None if path else results


def not_among(text: str, results: Any, quotations: Iterable[str]) -> list[str]:
    """Gives the numbers of a text that are none of these quotations from results.json."""
    sizes = sorted({abs(value) for one in quotations for value in _quoted_by(one, results)})

    def is_among(number: PrintedNumber) -> bool:
        at = bisect(sizes, abs(number.value))
        return any(map(number.has_size_of, sizes[max(at - 1, 0) : at + 1]))

    return [number.text for number in numbers_in(text) if not is_among(number)]
