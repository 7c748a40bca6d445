"""The many CSV files of a history, which need not each be examined for their layout."""

import re
from contextlib import suppress
from functools import cache, partial

import numpy as np

from reportgen.data.labels import Labels
from reportgen.readers.delimited import LARGE_BYTES
from reportgen.readers.table import Floats, InputTable, Origin
from reportgen.spec.sources import FileOptions

_LETTERS_OF_NUMBERS = re.compile(r"[\d.eE+,-]*")


def _numbers(cells: list[str]) -> Floats | None:
    if _LETTERS_OF_NUMBERS.fullmatch(",".join(cells)):
        with suppress(ValueError):
            return Floats(np.array(cells, dtype=float), cache(partial(Labels.of, cells)))
    return None


class Sibling:
    """Reads files that have the header of an earlier one, and leave nothing to be guessed."""

    def __init__(self, headers: list[str]) -> None:
        self.headers = headers
        # Printable ASCII but for commas and quotes. A row that starts otherwise may be a remark.
        cell = r"[ !#-+\--~]*+"
        row = r"\w" + ",".join([cell] * len(headers))
        self.layout = re.compile(rf"{re.escape(','.join(headers))}\n((?:{row}\n)++)".encode())
        self.earlier: dict[int, tuple[list[str], Labels]] = {}

    @classmethod
    def of(cls, table: InputTable, raw: bytes, options: FileOptions) -> "Sibling | None":
        """Returns one only if it would have read this file as the full reader has."""
        is_plain = not (table.harness or table.units or table.origin.guesses or options.decimal)
        if not (is_plain and table.header_line == 1 and len(table.headers) > 1):
            return None
        sibling = cls(table.headers)
        again = sibling.read(Origin("", ""), raw)
        return sibling if again and len(again) == len(table) else None

    def _names(self, column: int, cells: list[str]) -> Labels:
        """Files with the same instances share them, which spares matching them again."""
        if column not in self.earlier or self.earlier[column][0] != cells:
            self.earlier[column] = cells, Labels.of(cells)
        return self.earlier[column][1]

    def read(self, origin: Origin, raw: bytes) -> InputTable | None:
        """Returns None for a file that needs the full reader."""
        match = len(raw) <= LARGE_BYTES and self.layout.fullmatch(raw.replace(b"\r\n", b"\n"))
        if not match:
            return None
        cells, width = match[1].decode().replace("\n", ",").split(",")[:-1], len(self.headers)
        columns = [
            _numbers(cells[at::width]) or self._names(at, cells[at::width]) for at in range(width)
        ]
        # Without a column of numbers, the second row could be one of units.
        if not any(isinstance(column, Floats) for column in columns):
            return None
        lines = np.arange(2, 2 + len(cells) // width, dtype=np.int32)
        return InputTable(origin, self.headers, columns, lines, point_is_decimal=True)
