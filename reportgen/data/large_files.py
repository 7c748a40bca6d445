"""Large delimited files by way of pandas' parser, which is ten times as fast as `csv`."""

import io
import re
from functools import cache
from itertools import islice

import numpy as np
import pandas as pd

from reportgen.data.numbers import is_number
from reportgen.data.table import Floats, Labels, Origin, Row, check_shape
from reportgen.names import clean, fold
from reportgen.spec.sources import KEY_ROLES
from reportgen.stats.common import Array

_QUOTED = re.compile(rb'"[^"\n]*"')
_SURELY_POINT = re.compile(r"-?(\d+\.(\d\d?|\d{4,})|0\.\d+)")
_MISSING = ["", "NA", "NaN", "nan", "N/A", "n/a", "null", "NULL", "-", "?"]
_BLOCK_BYTES = 1 << 24
_WIDEST_BYTES = 40
_SPREAD_LINES = 200
# From 3.1 on pandas always rounds correctly, and warns of this option.
_PANDAS = tuple(int(part) for part in pd.__version__.split(".")[:2])
_EXACT_FLOATS = {"float_precision": "round_trip"} if _PANDAS < (3, 1) else {}


def _text_type(cells: list[str]) -> str:
    """Bytes of a fixed width, with room to spare, cost far less than Python strings.

    Never "category": pandas 3.1 reads the categories 2.10 and 2.1 as one number.
    """
    width = 8 * (max((len(cell.encode()) for cell in cells), default=0) // 8 + 1)
    return f"S{width}" if width <= _WIDEST_BYTES else "object"


def _holds_floats(header: str, cells: list[str], decimal: str | None) -> bool:
    distinct = set(map(str.strip, cells))
    has_points = decimal == "." or (decimal is None and any(map(_SURELY_POINT.fullmatch, distinct)))
    are_numbers = 2 * sum(map(is_number, distinct)) > len(distinct)
    is_varied = 4 * len(distinct) > len(cells)
    return has_points and are_numbers and is_varied and fold(header) not in KEY_ROLES


def _labels(cells: pd.Series) -> Labels:
    codes, names = pd.factorize(cells)
    return Labels(codes.astype(np.int32), list(names)).renamed(clean)


def _labels_from_bytes(cells: Array) -> Labels | None:
    """None if a cell fills the width, and so may have been cut short."""
    words = cells.view("<u8").reshape(len(cells), -1)
    if words[:, -1].max() >> np.uint64(56):
        return None
    codes, distinct = pd.factorize(words[:, 0], size_hint=1024)
    for word in words.T[1:]:
        if word.any():
            more, values = pd.factorize(word, size_hint=1024)
            codes, distinct = pd.factorize(codes * len(values) + more, size_hint=1024)
    examples = np.empty(len(distinct), dtype=cells.dtype)
    examples[codes] = cells
    names = [name.decode() for name in examples.tolist()]
    return Labels(codes.astype(np.int32), names).renamed(clean)


def _may_be_remark(cell: str) -> bool:
    return cell.startswith(("#", "%", "//", "```", "--", "=="))


class _Body:
    """The lines below the header."""

    def __init__(self, content: bytes, separator: str, first_line: int, width: int) -> None:
        self.content, self.separator, self.width = content, separator, width
        self.start = sum(map(len, islice(io.BytesIO(content), first_line - 1)))
        self.end = len(content)
        while content[self.end - 1 : self.end] == b"\n":
            self.end -= 1
        self.rows = content.count(b"\n", self.start, self.end) + 1

    def _separators(self, start: int) -> int:
        """Those outside quotes."""
        count, mark = 0, self.separator.encode()
        while start < self.end:
            end = self.content.find(b"\n", start + _BLOCK_BYTES) + 1 or self.end
            count += _QUOTED.sub(b"", self.content[start:end]).count(mark)
            start = end
        return count

    def has_whole_rows(self) -> bool:
        """pandas refuses a long row but pads a short one, which only the count gives away."""
        wanted = self.rows * (self.width - 1)
        last_line = max(self.start, self.content.rfind(b"\n", 0, self.end) + 1)
        if b"\0" in self.content or self._separators(last_line) != self.width - 1:
            return False
        found = self.content.count(self.separator.encode(), self.start)
        return found == wanted or (b'"' in self.content and self._separators(self.start) == wanted)

    def parse(self, types: dict[int, str]) -> pd.DataFrame:
        stream = io.BytesIO(self.content)
        stream.seek(self.start)
        return pd.read_csv(
            stream,
            sep=self.separator,
            header=None,
            usecols=None if len(types) == self.width else list(types),
            dtype=types,
            nrows=self.rows,
            skip_blank_lines=False,
            skipinitialspace=b" " in self.content,
            keep_default_na=False,
            na_values={index: _MISSING for index in types if types[index] == "float64"},
            **_EXACT_FLOATS,
        )

    def spread(self) -> list[list[str]]:
        """Lines from all over the file, roughly split: names tend to grow towards its end."""
        ends = np.linspace(self.start, self.end, _SPREAD_LINES, dtype=np.int64).tolist()
        rows = []
        for end in (self.content.find(b"\n", place) % (len(self.content) + 1) for place in ends):
            line = self.content[max(self.start, self.content.rfind(b"\n", 0, end) + 1) : end]
            rows.append([cell.strip('"') for cell in line.decode().split(self.separator)])
        return [cells for cells in rows if len(cells) == self.width]

    def columns(self, types: dict[int, str]) -> list[Labels | Floats] | None:
        try:
            frame = self.parse(types)
        except ValueError:
            return None
        if frame.shape != (self.rows, self.width):
            return None
        return [self._column(index, kind, frame.pop(index)) for index, kind in types.items()]

    def _column(self, index: int, kind: str, cells: pd.Series) -> Labels | Floats:
        text = cache(lambda: _labels(self.parse({index: "object"})[index]))
        if kind == "float64":
            return Floats(cells.to_numpy(), text)
        if kind == "object":
            return _labels(cells)
        return _labels_from_bytes(np.ascontiguousarray(cells.to_numpy(), dtype=kind)) or text()


def read_regular(
    origin: Origin,
    content: bytes,
    separator: str,
    headers: list[str],
    sample: list[Row],
    decimal: str | None,
) -> tuple[list[Labels | Floats], Array] | None:
    """Columns and lines, if every line is one whole row; else None."""
    first_line = sample[0][0]
    body = _Body(content, separator, first_line, len(headers))
    check_shape(origin, body.rows, len(headers))
    sample = [row for row in sample if row[1]]
    if any(len(cells) != len(headers) for _, cells in sample) or not body.has_whole_rows():
        return None
    rows = [*(cells for _, cells in sample), *body.spread()]
    cells = [[row[index] for row in rows] for index in range(len(headers))]
    texts = dict(enumerate(map(_text_type, cells)))
    floats = {i: "float64" for i in texts if _holds_floats(headers[i], cells[i], decimal)}
    # A word among the numbers fails the first attempt.
    columns = body.columns(texts | floats) or (body.columns(texts) if floats else None)
    if not columns or (
        isinstance(columns[0], Labels) and any(map(_may_be_remark, columns[0].names))
    ):
        return None
    return columns, np.arange(first_line, first_line + body.rows, dtype=np.int32)
