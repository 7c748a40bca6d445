"""Finding a table's header below its titles, and the row of units below that."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

from reportgen.data.numbers import failure_word, is_missing, is_number
from reportgen.data.table import Origin, Row
from reportgen.names import clean, fold
from reportgen.spec.sources import ROLES

SAMPLE_ROWS = 200
_UNIT = re.compile(
    r"[(\[].*[)\]]|[-–%$€£#]|units?|[nµμum]?s|secs?|seconds?|min|minutes?|h|hours?"
    r"|[kmg]i?b|bytes?|[kcm]?m|[km]?g|k?wh?|[kmg]?hz|eur|usd|count|text|name|id",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Expected:
    """The folded names by which a header may be recognised."""

    headers: frozenset[str] = frozenset(ROLES)
    algorithms: frozenset[str] = frozenset()
    selected: frozenset[str] = frozenset()  # as spelt in `algorithms`; empty for all

    def hits(self, cells: list[str]) -> int:
        names = set(map(fold, cells))
        algorithms = len(names & self.algorithms)
        # One algorithm's name is what every row of a long file holds.
        return len(names & self.headers) + (algorithms if algorithms > 1 else 0)


@dataclass(frozen=True)
class Layout:
    headers: list[str]
    header_line: int
    units: list[str] | None
    first_row: int  # the index of the first row of data


def _filled(cells: list[str]) -> set[int]:
    return {index for index, cell in enumerate(cells) if cell.strip()}


def is_remark(cells: list[str]) -> bool:
    """Blank, a comment, a code fence or a rule. Not a row whose first cell is a name like #12."""
    if not cells or cells[0].lstrip()[:1].isalnum():
        return not cells
    text = "".join(cells).strip()
    if text.startswith(("#", "%", "//", "```")):
        return not any(map(is_number, cells[1:])) and not any(map(failure_word, cells[1:]))
    return not text or (len(text) > 2 * len(cells) and not text.strip("-=+:| "))


def _header_index(rows: list[Row], expected: Expected) -> int:
    data = [cells for _, cells in rows[1:] if any(map(is_number, cells))] or [rows[0][1]]
    counts = Counter(index for cells in data for index in _filled(cells))
    usual = sorted(index for index, count in counts.items() if 2 * count > len(data))
    # The first column may lack a header; R's write.table then shifts the others left.
    required = set(usual[1:])
    best, best_score, full_rows = 0, (-2, False), 0
    for index, (_, cells) in enumerate(rows):
        filled = _filled(cells)
        shifted = len(cells) == len(data[-1]) - 1 and len(filled) == len(cells) > 1
        covers = bool(filled) and (required <= filled or shifted)
        hits = expected.hits(cells)
        score = (hits if covers or hits > 1 else -1, covers)
        if score > best_score:
            best, best_score = index, score
        full_rows += covers and sum(map(is_number, cells)) > 0
        if full_rows > 1:
            break
    return best


def _is_units(cells: list[str], below: list[Row]) -> bool:
    filled = [clean(cell) for cell in cells if cell.strip()]
    if not below or not all(_UNIT.fullmatch(cell) for cell in filled):
        return False
    # `i1,-,-` and `(a),-,-` are instances without values.
    return all(map(is_missing, filled)) or not all(map(is_missing, filled[1:] or filled))


def find_layout(
    origin: Origin, rows: list[Row], expected: Expected, header_row: int | None
) -> Layout:
    """From the first rows of a file or sheet."""
    places = [
        index
        for index, (line, cells) in enumerate(rows[: SAMPLE_ROWS + (header_row or 0)])
        if line == header_row
        or (line > (header_row or 0) and (not is_remark(cells) or expected.hits(cells) > 1))
    ]
    if not places:
        raise origin.fault(None, "the file holds no table. Was its export or its run cut short?")
    sample = [rows[index] for index in places]
    at = 0 if header_row else _header_index(sample, expected)
    line, headers = sample[at][0], [clean(cell) for cell in sample[at][1]]
    named = [cell for cell in headers if cell]
    if not header_row and not expected.hits(headers) and all(map(is_number, named[1:] or named)):
        raise origin.fault(
            line,
            "the first row holds numbers, not names of columns. Add a header row; if this is "
            f"one, add `header_row: {line}` beside this file's `path`.",
        )
    if at:
        origin.guess(f"Took line {line} for the header, and skipped the lines above it.")
    if headers and headers[0].startswith("# "):
        headers[0] = headers[0][2:]
    body = sample[at + 1 :]
    if body and all(len(cells) == len(headers) + 1 for _, cells in body):
        if not any(cells[-1].strip() for _, cells in body):
            headers.append("")
        elif _has_row_names(body):
            origin.guess("The header is one cell short, so took the first column for row names.")
            headers.insert(0, "")
    if body and _is_units(body[0][1], body[1:]):
        origin.guess(f"Took line {body[0][0]} for a row of units.")
        return Layout(headers, line, [clean(cell) for cell in body[0][1]], places[at + 1] + 1)
    return Layout(headers, line, None, places[at] + 1)


def _has_row_names(body: list[Row]) -> bool:
    """Whether rows are longer than the header because R wrote them.

    An unquoted decimal comma makes them longer too, and leaves two integers side by side.
    """
    names = [cells[0] for _, cells in body]
    if names == [str(number + 1) for number in range(len(body))]:
        return all(not is_number(cells[1]) or "." in "".join(cells) for _, cells in body)
    may_be_split = all(
        any(a.lstrip("-").isdigit() and b.isdigit() for a, b in pairwise(cells))
        for _, cells in body
    )
    return len(set(names)) == len(names) and not may_be_split
