"""ASlib's ARFF, GAMS trace files and MIPLIB's .solu files."""

import csv
import re
from collections.abc import Iterator

from reportgen.data.runs import BEST_KNOWN, INFEASIBLE, STANDING
from reportgen.readers.delimited import fit_rows
from reportgen.readers.table import InputTable, Origin, Row, check_shape, from_rows

_ATTRIBUTE = re.compile(r"""@attribute\s+('[^']*'|"[^"]*"|\S+)""", re.IGNORECASE)
_ARFF_TOKEN = re.compile(r""" *'(?:[^'\\]|\\.)*'| *"(?:[^"\\]|\\.)*"|%.*|[,\t]|[^,\t%]+""")
_TRACE_COLUMNS = (
    "InputFileName,ModelType,SolverName,NLP,MIP,JulianDate,Direction,NumberOfEquations,"
    "NumberOfVariables,NumberOfDiscreteVariables,NumberOfNonZeros,NumberOfNonlinearNonZeros,"
    "OptionFile,ModelStatus,SolverStatus,ObjectiveValue,ObjectiveValueEstimate,SolverTime,"
    "NumberOfIterations,NumberOfDomainViolations,NumberOfNodes,User1"
)
_GAMS_INFINITY = 1e20
_NO_SOLUTION = {"3", "4", "5", "6", "9", "10", "11", "12", "13", "14", "18", "19"}  # model statuses
_SOLU_TAGS = ("=opt=", "=best=", "=inf=", "=unkn=", "=unbd=", "=feas=", "=bestdual=", "=infeas=")
_STANDINGS = {"=best=": BEST_KNOWN, "=inf=": INFEASIBLE, "=infeas=": INFEASIBLE}


def _lines(origin: Origin, content: bytes) -> Iterator[tuple[int, str]]:
    origin.ends_with_newline = content.endswith(b"\n")
    check_shape(origin, content.count(b"\n"), 1)
    for number, line in enumerate(content.decode().split("\n"), 1):
        if line.strip():
            yield number, line.strip()


def _table(origin: Origin, headers: list[str], rows: list[Row]) -> InputTable:
    rows = fit_rows(origin, rows, headers)
    return from_rows(
        origin, headers, rows, header_line=None, point_is_decimal=True, has_summaries=False
    )


def _unquote(cell: str) -> str:
    if len(cell) > 1 and cell[0] == cell[-1] and cell[0] in "'\"":
        return re.sub(r"\\(.)", r"\1", cell[1:-1])
    return cell


def _arff_cells(line: str, width: int) -> list[str]:
    """Commas or white space separate; a comment and a weight in braces may follow."""
    cells = [""]
    for token in _ARFF_TOKEN.findall(line):
        if token in (",", "\t"):
            cells += [""] if cells[-1].strip() else []
        elif not token.startswith("%"):
            cells[-1] += token
    cells = [cell.strip() for cell in cells]
    if len(cells) == 1 < width:
        cells = re.findall(r"'[^']*'|\"[^\"]*\"|\S+", cells[0])
    if len(cells) == width + 1 and re.fullmatch(r"\{.*\}", cells[-1]):
        cells.pop()
    return list(map(_unquote, cells))


def _trace_value(cell: str) -> str:
    """A solver's infinity stands for no value."""
    word = cell.strip().upper()
    is_infinite = (
        re.fullmatch(r"[+-]?\d+\.?\d*(E[+-]?\d+)?", word) and abs(float(word)) >= _GAMS_INFINITY
    )
    return (
        "0"
        if word == "EPS"
        else ""
        if is_infinite or re.fullmatch(r"UNDF|ACR\?.*|[+-]?INF", word)
        else cell
    )


def _trace_records(headers: list[str], rows: list[Row]) -> Iterator[Row]:
    """One solver under several option files is several algorithms."""
    records = [dict(zip(headers, map(str.strip, cells), strict=True)) for _, cells in rows]
    settings = {(one.get("SolverName"), one.get("OptionFile")) for one in records}
    are_several = len(settings) > len({solver for solver, _ in settings})
    runs = {(one.get("SolverName"), one.get("InputFileName")) for one in records}
    for (line, _), record in zip(rows, records, strict=True):
        for header in headers:
            if re.match("Objective|NumberOf|SolverTime|ET", header):
                record[header] = _trace_value(record[header])
        if record.get("ModelStatus") in _NO_SOLUTION and "ObjectiveValue" in record:
            record["ObjectiveValue"] = ""
        if "InputFileName" in record:
            record["InputFileName"] = record["InputFileName"].removesuffix(".gms")
        if are_several and len(runs) < len(records) and "SolverName" in record:
            record["SolverName"] += f".{record['OptionFile']}"
        yield line, [record[header] for header in headers]


def read_arff(origin: Origin, content: bytes) -> InputTable:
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
        elif re.search(r"['\"%\t{]", line) or "," not in line:
            rows.append((number, _arff_cells(line, len(headers))))
        else:
            rows.append((number, line.split(",")))
    if rows is None or not headers:
        raise origin.fault(None, "an ARFF file needs @ATTRIBUTE and @DATA lines. Is it cut off?")
    return _table(origin, headers, rows)


def read_trace(origin: Origin, content: bytes) -> InputTable:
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
        headers = _TRACE_COLUMNS.split(",")
        if not rows or len(rows[0][1]) not in (len(headers) - 1, len(headers)):
            raise origin.fault(
                1, "no `*` line names the columns. Keep the trace record definition."
            )
        headers = headers[: len(rows[0][1])]
        origin.guess("No line names the columns, so took those of GAMS's default trace.")
    return _table(origin, headers, list(_trace_records(headers, fit_rows(origin, rows, headers))))


def read_solu(origin: Origin, content: bytes) -> InputTable:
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
