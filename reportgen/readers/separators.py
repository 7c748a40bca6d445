"""Splitting lines into cells, and finding out what separates them."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice, pairwise

from reportgen import limits
from reportgen.readers.header import SAMPLE_ROWS, Expected, is_remark
from reportgen.readers.numbers import is_number
from reportgen.readers.table import Origin, Row

SPACES = " "
SEPARATORS = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas", SPACES: "spaces"}
_WORD = re.compile(r'"([^"]*)"(?=\s|$)|(\S+)')
_BETWEEN_NUMBERS = re.compile(r"[±(:]|\+/?-")
_AROUND_NUMBERS = re.compile(r"^[$€£]|([$€£)]|\s[a-zµμ]{1,3}|m?s)$")


def split_rows(
    origin: Origin, content: bytes, separator: str, strict: bool = True
) -> Iterator[Row]:
    lines = io.TextIOWrapper(io.BytesIO(content), encoding="utf-8", newline="\n")
    if separator == SPACES:
        for number, line in enumerate(lines, 1):
            if not (line.lstrip().startswith(("#", "%")) and not line.lstrip()[1:2].isdigit()):
                yield number, [quoted or bare for quoted, bare in _WORD.findall(line)]
        return
    # The module has one limit for the whole process, so it is only ever raised.
    csv.field_size_limit(max(csv.field_size_limit(), limits.LINE_BYTES))
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)
    start = 1
    try:
        for cells in reader:
            yield start, cells
            start = reader.line_num + 1
    except csv.Error as error:
        if "expected after" in str(error):  # as in "a" ,b: nothing is lost by reading on
            yield from (r for r in split_rows(origin, content, separator, False) if r[0] >= start)
            return
        message = f"a quoted cell starts here and does not end ({error}). Close the quote."
        raise origin.fault(start, message) from None


def _is_quantity(cell: str) -> bool:
    """Also takes € 12,50 and 1.5 ± 0.2, whose pieces would otherwise pass for numbers."""
    bare = _AROUND_NUMBERS.sub("", cell.strip())
    return all(map(is_number, _BETWEEN_NUMBERS.split(bare)))


def _may_be_header(cells: list[str], expected: Expected) -> bool:
    return expected.recognises(cells) or not any(map(_is_quantity, cells))


def _splits_digits(cells: list[str]) -> bool:
    return any(a[-1:].isdigit() and b[:1].isdigit() for a, b in pairwise(cells))


def _is_padding(alike: list[list[str]]) -> bool:
    """Finds a tab as in `a,<tab>b`. The first row may be a title of as many words."""
    inner = [cell for cells in alike[1:] or alike for cell in cells[:-1]]
    return any(all(cell.endswith(mark) for cell in inner) for mark in ",;")


def _sample(origin: Origin, head: bytes, separator: str) -> tuple[list[list[str]], float, bool]:
    """Returns the rows of the commonest length above 1, their share, and if they come last."""
    rows = [cells for _, cells in split_rows(origin, head, separator, False)]
    rows = [cells for cells in rows if not is_remark(cells)]
    width, count = Counter(map(len, rows)).most_common(1)[0] if rows else (0, 0)
    alike = [cells for cells in rows if len(cells) == width > 1]
    return alike, count / len(rows) if alike else 0, alike == rows[-count:]


def find_separator(origin: Origin, content: bytes, expected: Expected) -> str:
    """Returns the one that splits most lines alike, and of equals the rarer within cells."""
    head = b"".join(islice(io.BytesIO(content), SAMPLE_ROWS))
    scores: dict[str, tuple[float, float]] = {}
    needs_no_spaces = False
    for separator in SEPARATORS:
        alike, share, is_unbroken = _sample(origin, head, separator)
        if not alike or _is_padding(alike) or (separator == SPACES and needs_no_spaces):
            continue
        has_values = any(_is_quantity(cell) for cells in alike[-20:] for cell in cells)
        has_header = any(_may_be_header(cells, expected) for cells in alike[:20])
        # Ragged rows are to be refused, not to make the spaces inside cells look regular.
        regular = share if separator == SPACES else 0.5 + share / 2
        scores[separator] = round(regular + has_values + has_header / 2, 1), share
        follows_titles = is_unbroken and has_values and not _splits_digits(alike[0])
        is_certain = share == 1 or (
            share > 0.5 and (follows_titles or " " not in "".join(alike[0]))
        )
        # Cells such as 1.5 ± 0.2 would make spaces, which come last, look better.
        needs_no_spaces |= is_certain and has_header
    return max(scores, key=scores.__getitem__, default=",")
