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
# From 3.1 on pandas always rounds correctly, and warns of this option.
_PANDAS = tuple(int(part) for part in pd.__version__.split(".")[:2])
_EXACT_FLOATS = {"float_precision": "round_trip"} if _PANDAS < (3, 1) else {}


def _likely_type(header: str, cells: list[str], decimal: str | None) -> str:
    distinct = set(map(str.strip, cells))
    if fold(header) in KEY_ROLES:
        return "object"
    has_points = decimal == "." or (decimal is None and any(map(_SURELY_POINT.fullmatch, distinct)))
    are_numbers = 2 * sum(map(is_number, distinct)) > len(distinct)
    # Never "category": pandas 3.1 reads the categories 2.10 and 2.1 as one number.
    return "float64" if has_points and are_numbers and 4 * len(distinct) > len(cells) else "object"


def _labels(cells: pd.Series) -> Labels:
    codes, names = pd.factorize(cells)
    return Labels(codes.astype(np.int32), list(names)).renamed(clean)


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
            skipinitialspace=True,
            keep_default_na=False,
            na_values={index: _MISSING for index in types if types[index] == "float64"},
            **_EXACT_FLOATS,
        )

    def columns(self, types: dict[int, str]) -> list[Labels | Floats] | None:
        try:
            frame = self.parse(types)
        except ValueError:
            # Most often a word among the numbers.
            as_text = dict.fromkeys(types, "object")
            return self.columns(as_text) if as_text != types else None
        if frame.shape != (self.rows, self.width):
            return None
        return [self._column(index, frame[index]) for index in types]

    def _column(self, index: int, cells: pd.Series) -> Labels | Floats:
        if cells.dtype != "float64":
            return _labels(cells)
        text = cache(lambda: _labels(self.parse({index: "object"})[index]))
        return Floats(cells.to_numpy(), text)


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
    types = {
        index: _likely_type(header, [cells[index] for _, cells in sample], decimal)
        for index, header in enumerate(headers)
    }
    columns = body.columns(types)
    if not columns or (
        isinstance(columns[0], Labels) and any(map(_may_be_remark, columns[0].names))
    ):
        return None
    return columns, np.arange(first_line, first_line + body.rows, dtype=np.int32)
