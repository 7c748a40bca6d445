"""Large delimited files by way of pandas' parser, which is ten times as fast as `csv`."""

import io
import os
import re
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from itertools import accumulate, islice, pairwise

import numpy as np
import pandas as pd

from reportgen.data.labels import Labels
from reportgen.names import fold
from reportgen.readers.numbers import is_number
from reportgen.readers.table import Floats, Origin, Row, check_shape
from reportgen.spec.sources import KEY_ROLES
from reportgen.stats.common import Array

_QUOTED = re.compile(rb'"[^"\n]*"')
_SURELY_POINT = re.compile(r"-?(\d+\.(\d\d?|\d{4,})|0\.\d+)")
_MISSING = ["", "NA", "NaN", "nan", "N/A", "n/a", "null", "NULL", "-", "?"]
_BLOCK_BYTES = 1 << 23
_THREADS = min(os.cpu_count() or 1, 4)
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


def _labels(cells: Array) -> Labels:
    codes, names = pd.factorize(cells)
    return Labels(codes.astype(np.int32), list(names)).cleaned()


def _factorize_bytes(cells: Array) -> tuple[Array, Array]:
    words = cells.view("<u8").reshape(len(cells), -1)
    codes, distinct = pd.factorize(words[:, 0], size_hint=1024)
    for word in words.T[1:]:
        if word.any():
            more, values = pd.factorize(word, size_hint=1024)
            codes, distinct = pd.factorize(codes * len(values) + more, size_hint=1024)
    examples = np.empty(len(distinct), dtype=cells.dtype)
    examples[codes] = cells
    return codes.astype(np.int32), examples


class _Target:
    """A column that the blocks fill in place, since fresh memory costs more than parsing does."""

    def __init__(self, kind: str, rows: int) -> None:
        self.kind, self.is_coded = kind, kind.startswith("S")
        self.cells = np.empty(rows, dtype=np.int32 if self.is_coded else kind)
        self.names: list[tuple[slice, Array]] = []

    def fill(self, rows: slice, cells: pd.Series) -> None:
        values = np.ascontiguousarray(cells.to_numpy(), dtype=self.kind)
        if self.is_coded:
            values, names = _factorize_bytes(values)
            self.names.append((rows, names))
        self.cells[rows] = values

    def labels(self) -> Labels | None:
        """None if a cell fills the width, and so may have been cut short."""
        if not self.is_coded:
            return _labels(self.cells)
        blocks = sorted(self.names, key=lambda block: block[0].start)
        renumbered, names = _factorize_bytes(np.concatenate([own for _, own in blocks]))
        if names.view(np.uint8)[names.itemsize - 1 :: names.itemsize].any():
            return None
        for rows, own in blocks:
            self.cells[rows] = renumbered[self.cells[rows]]
            renumbered = renumbered[len(own) :]
        return Labels(self.cells, [name.decode() for name in names.tolist()]).cleaned()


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
        self.blocks: list[slice] = []
        start = self.start
        while start < self.end:
            end = content.find(b"\n", start + _BLOCK_BYTES, self.end)
            self.blocks.append(slice(start, end if end > 0 else self.end))
            start = self.blocks[-1].stop + 1
        firsts = [0, *accumulate(self._count(block, "\n") + 1 for block in self.blocks)]
        self.rows, self.spans = firsts[-1], [slice(*ends) for ends in pairwise(firsts)]

    def _count(self, block: slice, character: str) -> int:
        # Unlike bytes.count, this lets other threads run.
        return int(np.count_nonzero(np.frombuffer(self.content, np.uint8)[block] == ord(character)))

    def _read(self, targets: dict[int, _Target], block: slice, span: slice) -> None:
        """Raises ValueError unless each of the block's lines is one whole row."""
        text, rows = self.content[block], span.stop - span.start
        types = {index: target.kind for index, target in targets.items()}
        # pandas refuses a long row but pads a short one, which only the count gives away.
        if b'"' in text:
            separators = _QUOTED.sub(b"", text).count(self.separator.encode())
        else:
            separators = self._count(block, self.separator)
        if separators != rows * (self.width - 1) or b"\0" in text:
            raise ValueError("rows of another length")
        frame = pd.read_csv(
            io.BytesIO(text),
            sep=self.separator,
            header=None,
            usecols=None if len(types) == self.width else list(types),
            dtype=types,
            skip_blank_lines=False,
            skipinitialspace=b" " in text,
            keep_default_na=False,
            na_values={index: _MISSING for index in types if types[index] == "float64"},
            **_EXACT_FLOATS,
        )
        if frame.shape != (rows, len(types)):
            raise ValueError("a row that spans lines")
        for index, target in targets.items():
            target.fill(span, frame[index])

    def _parse(self, types: dict[int, str]) -> dict[int, _Target]:
        targets = {index: _Target(kind, self.rows) for index, kind in types.items()}
        with ThreadPoolExecutor(_THREADS) as pool:
            list(pool.map(partial(self._read, targets), self.blocks, self.spans))
        return targets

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
            parsed = self._parse(types)
        except ValueError:
            return None
        return [self._column(index, target) for index, target in parsed.items()]

    def _column(self, index: int, target: _Target) -> Labels | Floats:
        text = cache(lambda: _labels(self._parse({index: "object"})[index].cells))
        return Floats(target.cells, text) if target.kind == "float64" else target.labels() or text()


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
    if any(len(cells) != len(headers) for _, cells in sample) or not body.blocks:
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
