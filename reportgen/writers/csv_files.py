"""Tables as CSV, in which no name can become a formula."""

import codecs
import csv
import io
import math
from collections.abc import Sequence
from typing import Any

from reportgen.document.tree import Document

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "'")


def _cell(value: Any) -> Any:
    if isinstance(value, str):
        return f"'{value}" if value.startswith(_FORMULA_STARTS) else value
    if isinstance(value, float) and math.isnan(value):
        return ""
    return "'-inf" if value == -math.inf else value


def to_csv(columns: Sequence[tuple[str, Sequence[Any]]]) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow([_cell(header) for header, _ in columns])
    writer.writerows(zip(*(map(_cell, values) for _, values in columns), strict=True))
    return text.getvalue().encode()


def table_files(document: Document) -> dict[str, bytes]:
    files: dict[str, bytes] = {}
    for table in document.all_tables:
        content = to_csv(table.grid.raw_columns())
        files |= {f"{label}.csv": content for label in (table.label, *table.aliases)}
    return files


def for_spreadsheets(content: bytes) -> bytes:
    """Excel reads UTF-8 only after a byte-order mark."""
    return content if content.isascii() else codecs.BOM_UTF8 + content
