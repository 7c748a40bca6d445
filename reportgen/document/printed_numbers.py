"""The numbers in a text, read back with the precision at which they were printed."""

import re
from bisect import bisect
from collections.abc import Iterable, Iterator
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


def without_references(text: str) -> str:
    """Their numbers change whenever a section or a work is added."""
    return _REFERENCE.sub("", text)


def numbers_in(text: str) -> list[PrintedNumber]:
    return list(map(PrintedNumber.of, NUMBER.findall(without_references(text))))


def _forms(value: Any) -> Iterator[float]:
    """As a sentence may quote it: also as a percentage, a complement, an inverse or a count."""
    if isinstance(value, list | dict):
        yield len(value)
        for item in value.values() if isinstance(value, dict) else value:
            yield from () if isinstance(item, dict) else _forms(item)
    elif isinstance(value, str):
        yield from (number.value for number in numbers_in(value))
    elif isinstance(value, int):
        yield value
    elif isinstance(value, float):
        for form in (value, 1 - value, *([1 / value, 1 - 1 / value] if value else [])):
            yield from (form, 100 * form)


def value_at(results: Any, path: str) -> Any:
    """None if there is none. A step of the path may be a name with a slash in it."""
    while path and isinstance(results, list | dict):
        first = path[1:].partition("/")[0]
        is_index = first.isascii() and first.isdigit() and int(first[:12]) < len(results)
        steps = results if isinstance(results, dict) else [first[:12]] * is_index
        step = max((s for s in steps if f"{path}/".startswith(f"/{s}/")), key=len, default=None)
        if step is None:
            return None
        results = results[step if isinstance(results, dict) else int(step)]  # type: ignore[index]
        path = path[len(step) + 1 :]
    return None if path else results


def not_among(text: str, results: Any, paths: Iterable[str]) -> list[str]:
    """The numbers of a text that are none of the values at these paths of results.json."""
    forms = sorted({abs(form) for path in paths for form in _forms(value_at(results, path))})

    def is_among(number: PrintedNumber) -> bool:
        at = bisect(forms, abs(number.value))
        nearest = forms[max(at - 1, 0) : at + 1]
        return any(number.stands_for(form) or number.stands_for(-form) for form in nearest)

    return [number.text for number in numbers_in(text) if not is_among(number)]
