"""ASlib's ARFF, GAMS trace files and MIPLIB's .solu files."""

import csv
import re
from collections.abc import Iterator

from reportgen.data.runs import BEST_KNOWN, INFEASIBLE, STANDING
from reportgen.readers.delimited import fit_rows
from reportgen.readers.table import Origin, Row, Table, check_shape, from_rows

_ATTRIBUTE = re.compile(r"""@attribute\s+('[^']*'|"[^"]*"|\S+)""", re.IGNORECASE)
_ARFF_CELL = re.compile(r"""\s*('(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|[^,]*?)\s*(?:,|$)""")
_SOLU_TAGS = ("=opt=", "=best=", "=inf=", "=unkn=", "=unbd=", "=feas=", "=bestdual=", "=infeas=")
_STANDINGS = {"=best=": BEST_KNOWN, "=inf=": INFEASIBLE, "=infeas=": INFEASIBLE}


def _lines(origin: Origin, content: bytes) -> Iterator[tuple[int, str]]:
    origin.ends_with_newline = content.endswith(b"\n")
    check_shape(origin, content.count(b"\n"), 1)
    for number, line in enumerate(content.decode().split("\n"), 1):
        if line.strip():
            yield number, line.strip()


def _table(origin: Origin, headers: list[str], rows: list[Row]) -> Table:
    rows = fit_rows(origin, rows, headers)
    return from_rows(origin, headers, rows, header_line=None, point_is_decimal=True)


def _unquote(cell: str) -> str:
    if len(cell) > 1 and cell[0] == cell[-1] and cell[0] in "'\"":
        return re.sub(r"\\(.)", r"\1", cell[1:-1])
    return cell


def read_arff(origin: Origin, content: bytes) -> Table:
    # scipy.io.arff cannot read the STRING attributes that every ASlib scenario has.
    headers: list[str] = []
    rows: list[Row] | None = None
    for number, line in _lines(origin, content):
        if line.startswith("%"):
            continue
        if rows is None:
            if attribute := _ATTRIBUTE.match(line):
                headers.append(_unquote(attribute[1]))
            elif line.lower().startswith("@data"):
                rows = []
        elif line.startswith("{"):
            raise origin.fault(number, "this is sparse ARFF. Save it in the dense form.")
        elif "'" in line or '"' in line:
            cells = _ARFF_CELL.findall(line)[: None if line.endswith(",") else -1]
            rows.append((number, list(map(_unquote, cells))))
        else:
            rows.append((number, line.split(",")))
    if rows is None or not headers:
        raise origin.fault(None, "an ARFF file needs @ATTRIBUTE and @DATA lines. Is it cut off?")
    return _table(origin, headers, rows)


def read_trace(origin: Origin, content: bytes) -> Table:
    definition, closed = "", False
    rows: list[Row] = []
    for number, line in _lines(origin, content):
        if not line.startswith("*"):
            closed = True
            try:
                rows.append((number, next(csv.reader([line]))))
            except csv.Error as error:
                raise origin.fault(number, f"not a trace record ({error}). Correct it.") from None
            continue
        text = line[1:].strip()
        if closed or (not definition and "," not in text):
            continue
        # A wrapped line ends with a comma, or the next one starts with it.
        if not definition or definition.endswith(",") or text.startswith(","):
            definition += text
        elif "," in text and not text.split(",")[0].isupper():
            definition += "," + text
        else:
            closed = True
    headers = [name.strip() for name in definition.split(",") if name.strip()]
    if not headers:
        raise origin.fault(1, "no `*` line names the columns. Keep the trace record definition.")
    return _table(origin, headers, rows)


def read_solu(origin: Origin, content: bytes) -> Table:
    rows: list[Row] = []
    for number, line in _lines(origin, content):
        tag, *cells = line.split()
        has_value = tag in ("=opt=", "=best=")
        if tag.startswith("#"):
            continue
        if tag not in _SOLU_TAGS or len(cells) < 1 + has_value:
            raise origin.fault(number, "expected a line such as `=opt= name 302` or `=inf= name`.")
        rows.append((number, [cells[0], cells[1] if has_value else "", _STANDINGS.get(tag, "")]))
    return _table(origin, ["instance", "optimum", STANDING], rows)
