"""JSON records and JSON Lines."""

import json
import re
from typing import Any

from reportgen import limits
from reportgen.readers.files import too_large
from reportgen.readers.table import Origin, Table, cell_text, from_records

_NOT_JSON = re.compile(r"^(```\w*|[ \t]*//.*)$", re.MULTILINE)  # code fences and comments


def flatten(record: dict[str, Any], prefix: str = "") -> dict[str, str]:
    flat: dict[str, str] = {}
    for key, value in record.items():
        if isinstance(value, dict):
            flat |= flatten(value, f"{prefix}{key}.")
        else:
            flat[prefix + key] = cell_text(value)
    return flat


def _json_values(origin: Origin, text: str) -> list[tuple[int, Any]]:
    """The entries of one array, or a sequence of values, each with its line."""

    def unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        if len(record := dict(pairs)) < len(pairs):
            raise origin.fault(line, "this record gives a key twice. Keep one.")
        return record

    # Numbers stay as written, since they may be names.
    decoder = json.JSONDecoder(
        parse_float=str, parse_int=str, parse_constant=str, object_pairs_hook=unique
    )
    text = text.rstrip()
    is_array = text.lstrip().startswith("[")
    if is_array and not text.endswith("]"):
        raise origin.fault(text.count("\n") + 1, "the list does not end. Is the file cut off?")
    position, end = (text.index("[") + 1, len(text) - 1) if is_array else (0, len(text))
    gap = re.compile(r"[\s,]*")
    values, line, counted = [], 1, 0
    try:
        while (space := gap.match(text, position)) and (position := space.end()) < end:
            line, counted = line + text.count("\n", counted, position), position
            value, position = decoder.raw_decode(text, position)
            values.append((line, value))
    except json.JSONDecodeError as error:
        message = f"not valid JSON ({error.msg}). Is the file cut off? Correct this line."
        raise origin.fault(error.lineno, message) from None
    return values


def read_json(origin: Origin, content: bytes) -> Table:
    if len(content) > limits.WORKBOOK_BYTES:
        raise too_large(origin, limits.WORKBOOK_BYTES)
    try:
        values = _json_values(origin, _NOT_JSON.sub("", content.decode()))
        if len(values) == 1 and isinstance(wrapper := values[0][1], dict):
            lists = [key for key, v in wrapper.items() if isinstance(v, list) and v]
            lists = [key for key in lists if isinstance(wrapper[key][0], dict)]
            if len(lists) == 1:
                origin.guess(f"Read the records under {lists[0]!r}; lines count records.")
                values = list(enumerate(wrapper[lists[0]], 1))
            elif wrapper and all(isinstance(v, list | dict) for v in wrapper.values()):
                message = "this holds columns, not records. In pandas, write `orient='records'`."
                raise origin.fault(None, message)
        for line, value in values:
            if not isinstance(value, dict):
                raise origin.fault(line, 'expected a record, such as {"instance": "a", "cost": 1}.')
        records = [(line, flatten(value)) for line, value in values]
    except RecursionError:
        raise origin.fault(None, "the JSON is nested too deeply. Write flat records.") from None
    return from_records(origin, records)
