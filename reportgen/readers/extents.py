"""Where a table starts and ends among prose and other tables."""

import re
from itertools import accumulate, groupby, pairwise

from reportgen.names import clean
from reportgen.readers.header import Expected, is_remark
from reportgen.readers.numbers import failure_word, is_missing, is_number
from reportgen.readers.table import Origin, Row

_MARKDOWN_RULE = re.compile(rb"^(?=.*\|)[ |]*+:?-[-:| ]*+$", re.MULTILINE)
_HEADING, _SECTION = re.compile(rb"#+ +\S"), b"section"
_TITLE_ROWS = 2  # that may stand between a gap and the header of a second table


def markdown_table(content: bytes, expected: Expected) -> bytes | None:
    """Empties the lines above a Markdown table and the prose below it, but keeps their ends."""
    if not _MARKDOWN_RULE.search(content):
        return None
    lines, tables = content.split(b"\n"), []
    for has_bars, group in groupby(range(len(lines)), lambda at: b"|" in lines[at]):
        start, *rest = group
        if has_bars and len(rest) > 1 and _MARKDOWN_RULE.match(lines[rest[0]]):
            header, *body = (lines[at].decode().split("|") for at in [start, *rest])
            has_numbers = any(re.match(r"[\s*]*-?\d", cell) for cells in body for cell in cells)
            tables.append((has_numbers, expected.hits(header), -start))
    if not tables:
        return None
    start = -max(tables)[2]
    if b"".join(lines[:start]).count(b'"') % 2:
        return None  # it stands within a quoted cell of a CSV file
    kept = [line if at >= start and b"|" in line else b"" for at, line in enumerate(lines)]
    return b"\n".join(_with_sections(kept, lines, start))


def _with_sections(kept: list[bytes], lines: list[bytes], start: int) -> list[bytes]:
    """Where like tables stand under several headings, adds a column that gives each row's."""

    def cells(line: bytes) -> list[bytes]:
        return [cell.strip() for cell in line.strip(b"| ").split(b"|")]

    marks = (at if _HEADING.match(line) else 0 for at, line in enumerate(lines))
    headings = [lines[at] for at in accumulate(marks, max)]
    header = cells(kept[start])
    headers = {at for at, line in enumerate(kept) if cells(line) == header}
    titles = {headings[at] for at in headers}
    if (
        len(titles) < 2
        or not all(map(_HEADING.match, titles))
        or _SECTION in cells(kept[start].lower())
    ):
        return kept

    def added(at: int) -> bytes:
        title = headings[at].strip(b"# ").translate(None, b'|"')
        cell = _SECTION if at in headers else b"---" if _MARKDOWN_RULE.match(kept[at]) else title
        line = kept[at].rstrip()
        return line + (b" %s |" if line.endswith(b"|") else b" | %s") % cell

    return [added(at) if line else line for at, line in enumerate(kept)]


def _is_name(cell: str) -> bool:
    return not (is_missing(clean(cell)) or is_number(cell) or failure_word(clean(cell)))


def _heads_numbers(cells: list[str], below: list[str], headers: list[str]) -> bool:
    """Says whether a row has names over all the numbers of the next, and is not our header."""
    numeric = [at for at, cell in enumerate(below) if is_number(cell)]
    names = [clean(cells[at]) for at in numeric if at < len(cells) and _is_name(cells[at])]
    is_ours = names == [headers[at] for at in numeric if at < len(headers)]
    return len(names) == len(numeric) > 0 and not is_ours and not any(map(is_number, cells))


def refuse_second_table(origin: Origin, rows: list[Row], headers: list[str]) -> None:
    """Looks for another header below a gap or a remark."""
    filled = [row for row in rows if not is_remark(row[1])]
    for at in range(1, len(filled)):
        if filled[at][0] == filled[at - 1][0] + 1 or not any(map(is_number, filled[at - 1][1])):
            continue
        following = [cells for _, cells in filled[at : at + _TITLE_ROWS + 2]]
        for cells, below in pairwise(following):
            if _heads_numbers(cells, below, headers):
                raise origin.fault(
                    filled[at][0],
                    "a second table starts here, with other headers. "
                    "Give each table a file or a sheet of its own.",
                )
            if any(map(is_number, cells)):
                break
