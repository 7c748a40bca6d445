"""Large delimited files by way of Arrow's parser, which is many times as fast as `csv`."""

import io
import re
from functools import cache
from itertools import islice
from typing import Any

import numpy as np

from reportgen import limits
from reportgen.data.labels import Labels
from reportgen.names import fold
from reportgen.readers.numbers import is_number
from reportgen.readers.table import Floats, Origin, Row, check_shape
from reportgen.spec.sources import KEY_ROLES
from reportgen.stats.common import Array

_SURELY_POINT = re.compile(r"-?(\d+\.(\d\d?|\d{4,})|0\.\d+)")
_MISSING = ["", "NA", "NaN", "nan", "N/A", "n/a", "null", "NULL", "-", "?"]
_BLOCK_BYTES = 2 * limits.LINE_BYTES  # Arrow refuses a line that is longer than a block
_ROWS_WORTH_RELEASING = 500_000  # a shorter column frees too little to pay for the call


def _holds_floats(header: str, cells: list[str], decimal: str | None) -> bool:
    distinct = set(map(str.strip, cells))
    has_points = decimal == "." or (decimal is None and any(map(_SURELY_POINT.fullmatch, distinct)))
    are_numbers = 2 * sum(map(is_number, distinct)) > len(distinct)
    is_varied = 4 * len(distinct) > len(cells)
    return has_points and are_numbers and is_varied and fold(header) not in KEY_ROLES


def _may_be_remark(cell: str) -> bool:
    return cell.startswith(("#", "%", "//", "```", "--", "=="))


def _count_lines(body: memoryview) -> int:
    """This is several times as fast as `bytes.count`."""
    blocks = np.array_split(np.frombuffer(body, np.uint8), 1 + len(body) // _BLOCK_BYTES)
    return 1 + sum(int(np.count_nonzero(block == ord("\n"))) for block in blocks)


def _parse(body: memoryview, separator: str, width: int, are_floats: dict[int, bool]) -> Any:
    """Returns the chosen columns, or None if a row is ragged or a word stands among floats."""
    import pyarrow as pa
    from pyarrow import csv

    names = pa.dictionary(pa.int32(), pa.string())
    types = {
        str(index): pa.float64() if is_float else names for index, is_float in are_floats.items()
    }
    try:
        return csv.read_csv(
            pa.BufferReader(pa.py_buffer(body)),
            csv.ReadOptions(column_names=list(map(str, range(width))), block_size=_BLOCK_BYTES),
            csv.ParseOptions(delimiter=separator),
            csv.ConvertOptions(
                column_types=types,
                include_columns=list(types),
                null_values=_MISSING,
                check_utf8=False,  # it was decoded before
            ),
        )
    except pa.ArrowInvalid:
        return None


def _release_memory() -> None:
    """Arrow keeps what it has freed, where numpy cannot use it."""
    import pyarrow as pa

    pa.default_memory_pool().release_unused()


def _labels(column: Any) -> Labels:
    whole = column.combine_chunks()
    return Labels(whole.indices.to_numpy(), whole.dictionary.to_pylist()).cleaned()


def read_regular(
    origin: Origin,
    content: bytes,
    separator: str,
    headers: list[str],
    sample: list[Row],
    decimal: str | None,
) -> tuple[list[Labels | Floats], Array] | None:
    """Returns the columns and their lines, or None unless every line is one whole row."""
    first_line, width, end = sample[0][0], len(headers), len(content)
    start = sum(map(len, islice(io.BytesIO(content), first_line - 1)))
    while content[end - 1 : end] == b"\n":
        end -= 1
    body = memoryview(content)[start:end]
    count = _count_lines(body)
    check_shape(origin, count, width)
    rows = [cells for _, cells in sample if cells]
    # Arrow takes a quote after a space for text, and one that never closes for a cell.
    has_odd_quotes = b'"' in content and (
        f'{separator} "'.encode() in content or content.count(b'"', start) % 2
    )
    if has_odd_quotes or any(len(cells) != width for cells in rows):
        return None
    floats = {
        i: _holds_floats(headers[i], [cells[i] for cells in rows], decimal) for i in range(width)
    }
    table = _parse(body, separator, width, floats)
    if table is None and any(floats.values()):
        floats = dict.fromkeys(floats, False)
        table = _parse(body, separator, width, floats)
    if table is None or table.num_rows != count:
        return None

    def column(index: int, chunks: Any) -> Labels | Floats:
        if not floats[index]:
            return _labels(chunks)
        text = cache(lambda: _labels(_parse(body, separator, width, {index: False}).column(0)))
        return Floats(chunks.to_numpy(), text)

    # Each column is let go once it is converted, so that the next can take its memory.
    parsed, columns = table.columns[::-1], []
    del table
    for index in range(width):
        columns.append(column(index, parsed.pop()))
        if count > _ROWS_WORTH_RELEASING or not parsed:
            _release_memory()
    if isinstance(columns[0], Labels) and any(map(_may_be_remark, columns[0].names)):
        return None
    return columns, np.arange(first_line, first_line + count, dtype=np.int32)
