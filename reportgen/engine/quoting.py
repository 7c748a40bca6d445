"""How the declared quantity of a result's field prints, in sentences and in numbers.tex."""

from functools import cached_property, partial
from typing import Any

from reportgen.document import formats
from reportgen.document.quoted import Origin
from reportgen.engine.results import Result, StoredField, fields_of, records_in
from reportgen.stats.quantities import Quantity


def printed(value: Any, quantity: Quantity, result: Result | None) -> str:
    marks = result.marks(quantity) if result else ()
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


def _field(record: object, attribute: str) -> StoredField | None:
    try:
        return next((one for one in fields_of(record) if one.attribute == attribute), None)
    except (TypeError, NameError):  # it is no dataclass, or not one that could be stored
        return None


class Quotations:
    """Gives templates numbers that print themselves, and lists those that they printed."""

    def __init__(self, content: dict[str, Any]) -> None:
        """`content` is that of results.json, still as records."""
        self._content = content
        self._made: list[str] = []

    @cached_property
    def _places(self) -> dict[int, tuple[str, Result | None]]:
        """Gives each record's path and the result that holds it. Records cannot be hashed."""
        places, result, start = {}, None, ""
        for path, record in records_in(self._content):
            if isinstance(record, Result):
                result, start = record, path
            places[id(record)] = path, result if path.startswith(start) else None
        return places

    def origin(self, record: object, attribute: str) -> Origin | None:
        if not (field := _field(record, attribute)):
            return None
        path, result = self._places.get(id(record), (None, None))
        result = record if isinstance(record, Result) else result
        each = partial(printed, quantity=field.quantity, result=result)
        return Origin(path and f"{path}/{field.key}", each, self._made)

    def take(self) -> tuple[str, ...]:
        """Returns those made since the last call."""
        made = tuple(dict.fromkeys(self._made))
        self._made.clear()
        return made
