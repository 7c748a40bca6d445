"""CSV with any usual separator, and tables aligned with spaces."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

import numpy as np
import pandas as pd

from reportgen.data.header import SAMPLE_ROWS, Expected, Layout, find_layout, is_remark
from reportgen.data.numbers import is_number
from reportgen.data.table import Floats, Labels, Origin, Row, Table, check_shape, from_rows
from reportgen.names import clean, fold
from reportgen.spec.sources import KEY_ROLES, FileOptions

SPACES = " "
_SEPARATORS = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas", SPACES: "spaces"}
_WORD = re.compile(r'"([^"]*)"(?=\s|$)|(\S+)')
# Larger files go to pandas' parser if they are regular, which is ten times as fast.
LARGE_BYTES = 1_000_000


def split_rows(
    origin: Origin, content: bytes, separator: str, strict: bool = True
) -> Iterator[Row]:
    lines = io.TextIOWrapper(io.BytesIO(content), encoding="utf-8", newline="\n")
    if separator == SPACES:
        for number, line in enumerate(lines, 1):
            if not (line.lstrip().startswith(("#", "%")) and not line.lstrip()[1:2].isdigit()):
                yield number, [quoted or bare for quoted, bare in _WORD.findall(line)]
        return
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


def _find_separator(origin: Origin, content: bytes) -> str:
    """The one that splits most lines alike; of equals, the one less likely to occur in a cell."""
    head = b"".join(islice(io.BytesIO(content), SAMPLE_ROWS))

    def score(separator: str) -> tuple[float, bool]:
        rows = [cells for _, cells in split_rows(origin, head, separator, False)]
        rows = [cells for cells in rows if not is_remark(cells)]
        width, count = Counter(map(len, rows)).most_common(1)[0] if rows else (0, 0)
        if width < 2:
            return 0, False
        alike = [cells for cells in rows if len(cells) == width]
        has_numbers = any(is_number(cell) for cells in alike[-20:] for cell in cells)
        has_header = any(not any(map(is_number, cells)) for cells in alike[:20])
        # Ragged rows are to be refused, not to make the spaces inside cells look regular.
        regular = count / len(rows) if separator == SPACES else 0.5 + count / len(rows) / 2
        return round(regular + has_numbers + has_header / 2, 1), has_numbers

    scores = {separator: score(separator) for separator in _SEPARATORS}
    best = max(scores, key=scores.__getitem__)
    return best if scores[best][0] else ","


def _uncomment_header(content: bytes, origin: Origin) -> bytes:
    """Shell scripts often put the header in the last comment above the numbers."""
    rows = split_rows(origin, content, SPACES)
    line, cells = next((row for row in rows if row[1]), (1, []))
    lines = content.split(b"\n", line - 1)
    if any(map(is_number, cells)):
        for index in reversed(range(line - 1)):
            words = lines[index].lstrip(b"#% \t")
            if len(words.split()) == len(cells):
                origin.guess(f"Took the comment on line {index + 1} for the header.")
                return b"\n".join([*lines[:index], words, *lines[index + 1 :]])
    return content


def fit_rows(origin: Origin, rows: list[Row], headers: list[str]) -> list[Row]:
    """Without remarks, and each as long as the header."""
    width = len(headers)
    named = max((index + 1 for index, header in enumerate(headers) if header), default=0)
    fitted = []
    for line, cells in rows:
        if is_remark(cells):
            continue
        if len(cells) < named or any(cell.strip() for cell in cells[width:]):
            remedy = (
                "Is the file cut off? Complete the row, with empty cells for missing values."
                if len(cells) < named
                else "Put quotes around cells that hold the separator."
            )
            cause = f"this row has {len(cells)} cells, but the header has {named}."
            raise origin.fault(line, f"{cause} {remedy}")
        fitted.append((line, cells if len(cells) == width else (cells + [""] * width)[:width]))
    return fitted


def _read_regular(
    origin: Origin, content: bytes, separator: str, layout: Layout, sample: list[Row], floats: bool
) -> tuple[list[Labels | Floats], np.ndarray] | None:
    """Columns and lines, if every line is one whole row; else None."""
    width, first_line = len(layout.headers), sample[0][0]
    start = sum(map(len, islice(io.BytesIO(content), first_line - 1)))
    end = len(content)
    while content[end - 1 : end] == b"\n":
        end -= 1
    count = content.count(b"\n", start, end) + 1
    check_shape(origin, count, width)
    if content.count(separator.encode(), start) != count * (width - 1) or b"\0" in content:
        return None

    def parse(types: dict[int, str]) -> pd.DataFrame:
        stream = io.BytesIO(content)
        stream.seek(start)
        return pd.read_csv(
            stream,
            sep=separator,
            header=None,
            usecols=None if len(types) == width else list(types),
            dtype=types,
            nrows=count,
            skip_blank_lines=False,
            skipinitialspace=True,
            keep_default_na=False,
            na_values={i: ["", "NA", "NaN", "nan"] for i in types if types[i] == "float64"},
            float_precision="round_trip",
        )

    def labels(cells: pd.Series) -> Labels:
        codes, names = pd.factorize(cells)
        return Labels(codes.astype(np.int32), list(names)).renamed(clean)

    def column(index: int, cells: pd.Series) -> Labels | Floats:
        if cells.dtype != "float64":
            return labels(cells)
        return Floats(cells.to_numpy(), lambda: labels(parse({index: "object"})[index]))

    def likely_type(index: int) -> str:
        cells = {row[index] for _, row in sample if len(row) > index}
        is_name = fold(layout.headers[index]) in KEY_ROLES
        varied = 4 * len(cells) > len(sample)
        if floats and varied and not is_name and 2 * sum(map(is_number, cells)) > len(cells):
            return "float64"
        # Categories are fastest where there are few, and slowest where there are many.
        return "category" if len(cells) < 20 and not is_name else "object"

    try:
        frame = parse({index: likely_type(index) for index in range(width)})
    except ValueError:
        return _read_regular(origin, content, separator, layout, sample, False) if floats else None
    columns = [column(index, frame[index]) for index in range(width)]
    first = columns[0]
    if len(frame) != count or (isinstance(first, Labels) and first.where(_may_be_remark).any()):
        return None
    return columns, np.arange(first_line, first_line + count, dtype=np.int32)


def _may_be_remark(cell: str) -> bool:
    return cell.startswith(("#", "%", "//", "```", "--", "=="))


def read_delimited(
    origin: Origin, content: bytes, options: FileOptions, expected: Expected
) -> Table:
    separator = SPACES if options.format == "spaces" else options.separator
    if declared := re.match(rb'"?sep=([ -~\t])"?[,;\t]*\n', content):
        separator = separator or declared[1].decode()
        content = content[declared.end() - 1 :]
    if not separator:
        separator = _find_separator(origin, content)
        if separator != ",":
            origin.guess(f"Read columns separated by {_SEPARATORS[separator]}.")
    if separator == SPACES and not options.header_row:
        content = _uncomment_header(content, origin)
    origin.ends_with_newline = content.endswith(b"\n")

    stream = split_rows(origin, content, separator)
    rows = list(islice(stream, 10 * SAMPLE_ROWS))
    layout = find_layout(origin, rows, expected, options.header_row)
    rows = rows[layout.first_row :]
    point_is_decimal = separator in (",", SPACES)
    if len(content) > LARGE_BYTES and separator != SPACES and rows:
        cells = [cell for _, row in rows[:SAMPLE_ROWS] for cell in row]
        has_points = point_is_decimal or any(re.fullmatch(r"\d+\.(\d\d?|\d{4,})", c) for c in cells)
        floats = has_points and options.decimal != ","
        if regular := _read_regular(origin, content, separator, layout, rows, floats):
            return Table(
                origin, layout.headers, *regular, layout.header_line, layout.units, has_points
            )
    check_shape(origin, content.count(b"\n"), len(layout.headers))
    return from_rows(
        origin,
        layout.headers,
        fit_rows(origin, [*rows, *stream], layout.headers),
        header_line=layout.header_line,
        units=layout.units,
        point_is_decimal=point_is_decimal,
    )


def read_embedded(origin: Origin, content: bytes) -> Table:
    """The CSV that reports carry. An apostrophe guards names that look like formulas."""
    rows = [(line, cells) for line, cells in split_rows(origin, content, ",") if cells]
    if not rows or any(len(cells) != len(rows[0][1]) for _, cells in rows):
        raise origin.fault(None, "its rows differ in length. Extract the data again.")
    bare = [(line, [cell.removeprefix("'") for cell in cells]) for line, cells in rows]
    return from_rows(origin, bare[0][1], bare[1:], point_is_decimal=True, is_exact=True)
