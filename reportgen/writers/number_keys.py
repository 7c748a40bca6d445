"""The numbers that an author's own text can quote by key, printed as the document prints them."""

import math
from collections.abc import Iterator
from dataclasses import is_dataclass
from numbers import Real
from typing import Any

from reportgen.document import formats
from reportgen.engine.results import Result, fields_of, keys_of
from reportgen.engine.running import Evaluation
from reportgen.names import slug
from reportgen.stats.quantities import Quantity


def _printed(value: Any, quantity: Quantity, result: Result) -> str:
    marks = result.marks(quantity)
    match quantity:
        case Quantity.P_VALUE:
            return formats.p_value(value, *marks[:1])
        case Quantity.SHARE:
            return formats.percent(value, *marks)
        case Quantity.RATIO:
            return formats.ratio(value, *marks)
        case Quantity.RELATIVE:
            return formats.relative(value)
        case Quantity.PARAMETER:
            return formats.exact(value)
        case Quantity.TWO_DECIMALS:
            return formats.two_decimals(value)
    return formats.number(value)


def _flatten(key: str, value: Any, quantity: Quantity, result: Result) -> Iterator[tuple[str, str]]:
    if quantity is Quantity.UNQUOTED or isinstance(value, bool):
        return
    if isinstance(value, Real):
        if math.isfinite(value):
            yield key, _printed(value, quantity, result)
    elif isinstance(value, str):
        if quantity in (Quantity.WORD, Quantity.NAME):
            yield key, value.replace("_", " ") if quantity is Quantity.WORD else value
    elif is_dataclass(value):
        for one in fields_of(value):
            inner = getattr(value, one.attribute)
            yield from _flatten(f"{key}/{slug(one.key)}", inner, one.quantity, result)
    elif isinstance(value, dict):
        for name, inner in value.items():
            yield from _flatten(f"{key}/{slug(name)}", inner, quantity, result)
    elif isinstance(value, list) and quantity is Quantity.COUNTED:
        yield key, formats.number(len(value))
    elif isinstance(value, tuple) and len(value) == 2 and all(isinstance(v, float) for v in value):
        yield from _flatten(f"{key}/low", value[0], quantity, result)
        yield from _flatten(f"{key}/high", value[1], quantity, result)
    elif isinstance(value, list):
        for row in filter(is_dataclass, value):
            yield from _flatten("/".join([key, *map(slug, keys_of(row))]), row, quantity, result)


def number_keys(evaluation: Evaluation) -> dict[str, str]:
    """Names that share a key are told apart by a number."""
    data = evaluation.summary
    found = [
        ("data/instances", formats.number(data.instances)),
        ("data/runs", formats.number(data.runs)),
    ]
    for name, outcome in evaluation.study.outcomes.items():
        for result in outcome.results:
            key = "/".join(map(slug, [name, *result.keys]))
            found += _flatten(key, result, Quantity.NUMBER, result)
    numbers: dict[str, str] = {}
    for key, text in found:
        unique, count = key, 1
        while unique in numbers:
            count += 1
            unique = f"{key}-{count}"
        numbers[unique] = text
    return numbers
