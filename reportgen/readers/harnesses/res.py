"""The `.res` tables of SCIP's test scripts and of Mittelmann's benchmarks."""

import re

from reportgen.data.statuses import WRONG
from reportgen.readers.content import Content
from reportgen.readers.harnesses.common import NATIVE_STATUS, TIME, Record, table_of, understood
from reportgen.readers.table import Harness, InputTable

NAME = "SCIP's or Mittelmann's scripts (.res)"
_NO_VALUE = re.compile(r"--?|[+-]?1e\+?20|Large|infinity", re.IGNORECASE)
_RENAMED = {"name": "instance", "primal bound": "objective", "solvingtime": "time"}
_STATUSES = {
    r"ok\b.*|solved.*|gaplimit|sollimit": "ok",
    r"timeout|stopped|better": "timeout",
    r"memlimit": "memout",
    # The scripts for CPLEX and Gurobi write a bare `fail` where the bounds miss the optimum.
    r"mismatch|fail|fail \((objective|dual|primal|solution).*": WRONG,
    r"abort|fail.*|readerror|error": "crash",
}


def _record(headers: list[str], words: list[str]) -> Record:
    """The status comes last, and may have no header."""
    named = headers[: headers.index("status")] if "status" in headers else headers
    rest = words[len(named) :]
    if not rest:
        raise ValueError(f"the row of {words[0]!r} has no status")
    is_checked = "solution" in headers and len(rest) > 1 and not rest[-1].endswith(")")
    check = rest.pop() if is_checked else ""
    word = " ".join(rest)
    status = next(
        (ours for theirs, ours in _STATUSES.items() if re.fullmatch(theirs, word)), "unsolved"
    )
    record = {
        header: None if _NO_VALUE.fullmatch(cell) else cell
        for header, cell in zip(named, words, strict=False)
    }
    return record | {
        "status": WRONG if check in ("fail", "mismatch") else status,
        NATIVE_STATUS: word,
    }


def recognises(content: Content) -> bool:
    top = re.match(r"(?:[^\n]*\n){0,20}?(---[-+][^\n]*)\n\s*Name\s*\|", content.head)
    return bool(top and "-+-" in top[1] and re.search(r"\|\s*Primal Bound\s*\|", content.head))


def read(content: Content) -> InputTable:
    with understood(content, NAME):
        text, headers = content.data.decode(), list[str]()
        lines = enumerate(text.split("\n"), 1)
        top = next((line for _, line in lines if re.match(r"\s*Name\s*\|", line)), "")
        for title in filter(None, (part.strip().lower() for part in top.split("|"))):
            headers.append(f"presolved {title}" if title in headers else _RENAMED.get(title, title))
        records: list[Record] = []
        for number, line in lines:
            if line.startswith("---") and records:
                break
            if line.strip() and not line.startswith("---"):
                records.append(_record(headers, line.split()) | {"line": number})
        else:
            raise ValueError("no rule closes its table")
        limit, solver = (
            re.search(r"^@02 timelimit: *([\d.]+(?:[eE][-+]?\d+)?)", text, re.M),
            re.search(r"^@01 +([^\[\n]+)", text, re.M),
        )
        harness = Harness(
            NAME,
            solver[1].strip() if solver else None,
            float(limit[1]) if limit else None,
            {"time": "s"},
            TIME,
        )
        return table_of(content, records, harness)
