"""Finding a table's header below its titles, and the row of units below that."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

from reportgen.names import clean, fold
from reportgen.readers.numbers import failure_word, is_missing, is_number
from reportgen.readers.table import Origin, Row
from reportgen.spec.sources import ROLES, FileOptions

SAMPLE_ROWS = 200
_UNIT = re.compile(
    r"[(\[].*[)\]]|[-–%$€£#]|units?|[nµμum]?s|secs?|seconds?|min|minutes?|h|hours?"
    r"|[kmg]i?b|bytes?|[kcm]?m|[km]?g|k?wh?|[kmg]?hz|eur|usd|count|text|name|id",
    re.IGNORECASE,
)


def names_instances(cells: list[str]) -> bool:
    """Says whether a row with numbers is a header all the same, as `problem,2.9,2.10` is."""
    first, *rest = [name for name in map(fold, cells) if name] or [""]
    if first in ("problem", "benchmark") and rest and all(map(is_number, rest)):
        return True  # with words among the rest, it may be a title
    return bool({"instance", "dataset"} & {first, *rest})


@dataclass(frozen=True)
class Expected:
    """Holds the folded names by which a header may be recognised."""

    headers: frozenset[str] = frozenset(ROLES)
    algorithms: frozenset[str] = frozenset()
    measures: frozenset[str] = frozenset()
    is_one_algorithm: bool = False  # the path names it, or other files hold its rivals

    def hits(self, cells: list[str]) -> int:
        names = set(map(fold, cells))
        algorithms = len(names & self.algorithms)
        # One algorithm's name is what every row of a long file holds.
        return len(names & self.headers) + (algorithms if algorithms > 1 else 0)

    def recognises(self, cells: list[str]) -> bool:
        return self.hits(cells) > 0 or names_instances(cells)


@dataclass(frozen=True)
class Layout:
    headers: list[str]
    header_line: int | None
    units: list[str] | None
    first_row: int  # the index of the first row of data


def _filled(cells: list[str]) -> set[int]:
    return {index for index, cell in enumerate(cells) if cell.strip()}


def is_remark(cells: list[str]) -> bool:
    """Finds a blank, a comment, a code fence or a rule, but no row with a name like #12."""
    if not cells or cells[0].lstrip()[:1].isalnum():
        return not cells
    text = "".join(cells).strip()
    if text.startswith(("#", "%", "//", "```")):
        return not any(map(is_number, cells[1:])) and not any(map(failure_word, cells[1:]))
    return not text.strip("\x1a") or (
        len(text) > 2 * len(_filled(cells)) and not text.strip("-=+:| ")
    )


def _data_columns(rows: list[Row]) -> tuple[set[int], int]:
    """Returns the columns that most rows of numbers fill, and the length of those rows."""
    data = [cells for _, cells in rows[1:] if any(map(is_number, cells))] or [rows[0][1]]
    counts = Counter(index for cells in data for index in _filled(cells))
    return {index for index, count in counts.items() if 2 * count > len(data)}, len(data[-1])


def _replaces_a_number(cell: str) -> bool:
    return is_missing(cell) or bool(failure_word(cell))


def _holds_only_names(cells: list[str]) -> bool:
    rest = list(map(clean, cells[1:]))
    return bool(rest) and not any(is_number(cell) or _replaces_a_number(cell) for cell in rest)


def _header_index(rows: list[Row], expected: Expected) -> int:
    """Finds the first of the rows with most expected names, among those as wide as the data."""
    columns, width = _data_columns(rows)
    headed = columns - {min(columns, default=0)}  # the first column may lack a header
    scores, rows_of_data = [], 0
    for (_, cells), (_, below) in pairwise([*rows, (0, [])]):
        filled, has_numbers = _filled(cells), any(map(is_number, cells))
        is_shifted = len(filled) == len(cells) == width - 1 > 1  # as R's write.table leaves it
        is_wide_enough = bool(filled) and (headed <= filled or is_shifted)
        misfits = is_shifted or max(filled, default=0) >= width
        if misfits and len(below) == width and _holds_only_names(below):
            is_wide_enough = False  # a title that holds the separator
        hits = expected.hits(cells)
        if has_numbers and hits < 2:
            hits = int(names_instances(cells))  # an instance may be called size or cost
        scores.append((hits if is_wide_enough or hits > 1 else -1, is_wide_enough))
        rows_of_data += is_wide_enough and has_numbers
        if rows_of_data > 1:
            break
    return scores.index(max(scores))


def _is_units(cells: list[str], below: list[Row]) -> bool:
    filled = [clean(cell) for cell in cells if cell.strip()]
    if not below or not all(_UNIT.fullmatch(cell) for cell in filled):
        return False
    # `h,-,-` and `(a),-,-` are instances without values.
    return all(map(is_missing, filled)) or not all(map(is_missing, filled[1:] or filled))


def split_numbers(cells: list[str]) -> int:
    """Counts the pairs of integers side by side, which is what an unquoted decimal comma leaves."""
    return sum(a.strip().lstrip("-").isdigit() and b.isdigit() for a, b in pairwise(cells))


def _has_row_names(body: list[Row], comma_separates: bool) -> bool:
    """Says whether rows are longer than the header because R wrote them."""
    rows = [cells for _, cells in body]
    may_be_split = comma_separates and all(map(split_numbers, rows))
    names = [cells[0] for cells in rows]
    if names == [str(number + 1) for number in range(len(rows))]:
        return not may_be_split or not any(is_number(cells[1]) for cells in rows)
    return len(set(names)) == len(names) and not may_be_split


def _widened(
    origin: Origin, headers: list[str], body: list[Row], comma_separates: bool
) -> list[str]:
    """Adds an empty header for the one cell more that every row has, if that can be placed."""
    if not body or any(len(cells) != len(headers) + 1 for _, cells in body):
        return headers
    if not any(cells[-1].strip() for _, cells in body):
        return [*headers, ""]
    # Under a header such as `instance` belong names; numbers there mean a header is missing.
    is_shifted = fold(headers[0]) != "instance" or all(is_number(cells[0]) for _, cells in body)
    if is_shifted and _has_row_names(body, comma_separates):
        origin.guess("The header is one cell short, so took the first column for row names.")
        return ["", *headers]
    return headers


def _check_is_header(
    origin: Origin, line: int, headers: list[str], body: list[Row], expected: Expected
) -> None:
    """A row of data may hold words too, so it is judged by the columns that hold numbers."""
    named = [index for index, cell in enumerate(headers) if cell]
    named = named[1:] or named
    numeric = [i for i in named if any(is_number(cells[i]) for _, cells in body if i < len(cells))]
    cells = (headers[index] for index in numeric or named)
    values = [cell for cell in cells if not _replaces_a_number(cell)]
    if values and all(map(is_number, values)) and not expected.recognises(headers):
        raise origin.fault(
            line,
            "the first row holds numbers, not names of columns. Name them in `headers`; if this is "
            f"a header, add `header_row: {line}` beside this file's `path`.",
        )


def _heads_split_numbers(above: list[str], cells: list[str], expected: Expected) -> bool:
    """Says whether a header seems too short only because decimal commas have split the numbers."""
    is_split = split_numbers(cells) >= len(cells) - len(above) > 0
    return is_split and _holds_only_names(above) and not expected.recognises(cells)


def _carried(cells: list[str], width: int) -> list[str]:
    return [next(filter(None, cells[: at + 1][::-1]), "") for at in range(width)]


def _joined(origin: Origin, rows: list[Row], lines: list[int]) -> Layout:
    """A merged cell has its text in the first of its columns only."""
    places = [index for index, (line, _) in enumerate(rows) if line in lines]
    if len(places) < len(set(lines)):
        raise origin.fault(None, f"there is no line {lines[-1]}. Check `header_row`.")
    *above, last = (list(map(clean, rows[index][1])) for index in places)
    width = max(map(len, [*above, last]))
    last += [""] * (width - len(last))
    carried = [_carried(cells, width) for cells in above]
    headers = [
        " ".join(dict.fromkeys(filter(None, parts)))
        if parts[-1] or any(at < len(c) and c[at] for c in above)
        else ""
        for at, parts in enumerate(zip(*carried, last, strict=True))
    ]
    return Layout(headers, lines[-1], None, places[-1] + 1)


def find_layout(
    origin: Origin,
    rows: list[Row],
    expected: Expected,
    options: FileOptions,
    comma_separates: bool = False,
) -> Layout:
    """Finds the header and any row of units in the first rows of a file or sheet."""
    header_row = options.header_row
    if options.headers:
        return Layout(options.headers, None, None, 0)
    if isinstance(header_row, list):
        return _joined(origin, rows, header_row)
    if not any(cell.strip() for _, cells in rows for cell in cells):
        return Layout([], None, None, len(rows))
    places = [
        index
        for index, (line, cells) in enumerate(rows[: 10 * SAMPLE_ROWS])
        if line == header_row
        or (line > (header_row or 0) and (not is_remark(cells) or expected.hits(cells) > 1))
    ][:SAMPLE_ROWS]
    sample = [rows[index] for index in places]
    if not sample:
        raise origin.fault(None, "the file holds no table. Was its export or its run cut short?")
    at = 0 if header_row else _header_index(sample, expected)
    if at and comma_separates and _heads_split_numbers(sample[at - 1][1], sample[at][1], expected):
        at -= 1
    line, headers, body = sample[at][0], list(map(clean, sample[at][1])), sample[at + 1 :]
    if not any(headers):
        raise origin.fault(line, "this row is empty, so it is not the header. Check `header_row`.")
    if not header_row:
        _check_is_header(origin, line, headers, body, expected)
    if at:
        origin.guess(f"Took line {line} for the header, and skipped the lines above it.")
    headers[0] = headers[0].removeprefix("# ")
    headers = _widened(origin, headers, body, comma_separates)
    if body and _is_units(body[0][1], body[1:]):
        origin.guess(f"Took line {body[0][0]} for a row of units.")
        return Layout(headers, line, list(map(clean, body[0][1])), places[at + 1] + 1)
    return Layout(headers, line, None, places[at] + 1)
