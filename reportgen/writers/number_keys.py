"""The numbers that an author's own text can quote by key, printed as the document prints them."""

import math
from collections.abc import Iterator
from dataclasses import is_dataclass
from numbers import Real
from typing import Any

from reportgen.document import formats
from reportgen.engine.quoting import printed
from reportgen.engine.results import Result, fields_of, keys_of
from reportgen.engine.running import Evaluation
from reportgen.names import slug
from reportgen.stats.quantities import Quantity


def _flatten(key: str, value: Any, quantity: Quantity, result: Result) -> Iterator[tuple[str, str]]:
    if quantity is Quantity.UNQUOTED or isinstance(value, bool):
        return
    if isinstance(value, Real):
        if math.isfinite(value):
            yield key, printed(value, quantity, result)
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
