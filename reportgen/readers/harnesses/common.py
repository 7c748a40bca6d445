"""What the readers of harnesses share."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from reportgen import limits
from reportgen.names import fold
from reportgen.readers.files import too_large
from reportgen.readers.header import Expected
from reportgen.readers.table import Harness, Origin, Table, from_records
from reportgen.spec.sources import FileOptions

Record = dict[str, Any]
TIME = {"time": "minimize"}
NATIVE_STATUS = "native status"  # the harness's own word, beside ours under `status`


@contextmanager
def understood(origin: Origin, harness: str) -> Iterator[None]:
    """Whatever surprises a reader, the user is told whose file it seemed to be."""
    try:
        yield
    except (
        ValueError,
        SyntaxError,
        LookupError,
        TypeError,
        AttributeError,
        ArithmeticError,
        RecursionError,
    ) as error:
        line = getattr(error, "lineno", None) or getattr(error, "position", [None])[0]
        cause = f"it lacks {error}" if isinstance(error, KeyError) else str(error)[:150]
        raise origin.fault(
            line,
            f"this file of {harness} is cut off, or of a version that reportgen does not know "
            f"({cause}). Write it again, or save its results as CSV.",
        ) from None


def check_size(origin: Origin, content: bytes) -> None:
    if len(content) > limits.WORKBOOK_BYTES:
        raise too_large(origin, limits.WORKBOOK_BYTES)


def parsed_json(origin: Origin, content: bytes) -> Any:
    check_size(origin, content)
    return json.loads(content)


def table_of(origin: Origin, records: list[Record], harness: Harness) -> Table:
    """Lines count records, unless a record has its `line`."""
    if not harness.is_plain:
        origin.guess(f"Read as a file of {harness.name}.")
    numbered = [(record.pop("line", number), record) for number, record in enumerate(records, 1)]
    return from_records(origin, numbered, harness=harness, has_summaries=False)


def is_read_plainly(options: FileOptions, expected: Expected, own: list[str]) -> bool:
    """Whether the spec names the JSON's own fields, and not the columns that we make of them."""
    known = {*own, "instance", "run", "status", NATIVE_STATUS}
    named = {fold(header) for headers in options.columns.values() for header in headers}
    if options.format in ("json", "jsonl") or not {*named, *map(fold, options.where)} <= set(
        map(fold, known)
    ):
        return True
    return bool(expected.measures) and not (named or expected.measures & set(map(fold, own)))
