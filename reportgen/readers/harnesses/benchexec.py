"""BenchExec's results, and the CSV that its table-generator makes of them."""

import re
from collections import Counter
from xml.etree import ElementTree

from reportgen.data.statuses import WRONG
from reportgen.readers.harnesses.common import (
    NATIVE_STATUS,
    TIME,
    Record,
    check_size,
    table_of,
    understood,
)
from reportgen.readers.header import Expected
from reportgen.readers.separators import split_rows
from reportgen.readers.table import Harness, Origin, Table
from reportgen.readers.units import size_of
from reportgen.spec.sources import ROLES, FileOptions

NAME = "BenchExec"
_NEWEST_DTD = 3
_UNITS = {"time": "s", "cputime": "s", "walltime": "s", "memory": "B"}
_AMOUNT = re.compile(r"([\d.]+(?:[eE][-+]?\d+)?) ?([A-Za-z]*)")


def _amount(text: str, unit: str = "") -> float | None:
    """In seconds or bytes."""
    match = _AMOUNT.fullmatch(text.strip())
    if not match:
        return None
    size = size_of(match[2] or unit)
    return float(match[1]) * (size[1] if size else 1)


def _status(word: str, category: str | None) -> str:
    """Without an expected verdict there is no category, and any answer counts."""
    word = word.lower()
    if category == "wrong":
        return WRONG
    if category in ("correct", "correct-unconfirmed"):
        return "ok"
    if category in (None, "missing") and re.match(r"true|false|done|(un)?sat\b", word):
        return "ok"
    causes = {"timeout": "timeout", "out of": "memout", "unknown": "unsolved"}
    return next((ours for start, ours in causes.items() if word.startswith(start)), "error")


def _record(
    instance: str, cells: dict[str, str], units: dict[str, str], category: str | None
) -> Record:
    record: Record = {title: cell for title, cell in cells.items() if title not in ROLES}
    for title in ("cputime", "walltime", "memory", "memUsage"):
        if title in cells:
            record[title.replace("memUsage", "memory")] = _amount(
                cells[title], units.get(title, "")
            )
    word = cells["status"]
    own = {"instance": instance, "status": _status(word, category), NATIVE_STATUS: word}
    return own | {"time": record.get("cputime")} | record


def read(origin: Origin, content: bytes, options: FileOptions, expected: Expected) -> Table:
    check_size(origin, content)
    if b"<!ENTITY" in content:
        raise origin.fault(
            None, f"this XML defines entities, which no file of {NAME} does. Remove them."
        )
    with understood(origin, NAME):
        version = re.search(rb"DTD BenchExec result (\d+)", content[:1000])
        if version and int(version[1]) > _NEWEST_DTD:
            raise ValueError(f"its format has the version {version[1].decode()}")
        root, records = ElementTree.fromstring(content.decode()), []
        runs = root.findall("run") or root.findall("sourcefile")
        uses = Counter(run.attrib["name"] for run in runs)
        for run in runs:
            cells = {one.attrib["title"]: one.get("value", "") for one in run.findall("column")}
            name = run.attrib["name"]
            if cells.get("status"):  # else it was not run
                name += f" {run.get('properties', '')}" if uses[name] > 1 else ""
                records.append(_record(name, cells, {}, cells.get("category")))
        algorithm = " ".join(filter(None, map(root.get, ("tool", "version", "name"))))
        limit = _amount(root.get("timelimit", ""))
        return table_of(origin, records, Harness(NAME, algorithm, limit, _UNITS, TIME))


def _category(word: str, names: list[str]) -> str | None:
    """From the expected verdict, in a column of its own or in an old task's file name."""
    in_name = re.search(
        rf"_(true|false)-{re.escape(names[-1]) if len(names) > 1 else ''}", names[0]
    )
    verdicts = [name for name in names[1:] if re.match("true|false", name)] or (
        in_name.groups() if in_name else ()
    )
    if not (verdicts and re.match("true|false", word)):
        return None
    return "correct" if word[:4] == verdicts[0][:4] else "wrong"


def read_table(origin: Origin, content: bytes, options: FileOptions, expected: Expected) -> Table:
    with understood(origin, f"{NAME}'s table-generator"):
        (_, tools), (_, sets), (_, headers), *rows = (
            row for row in split_rows(origin, content, "\t") if row[1]
        )
        starts = [at for at, header in enumerate(headers) if header == "status"]
        names = [
            f"{tools[at]} {sets[at]}" if len(set(sets[starts[0] :])) > 1 else tools[at]
            for at in starts
        ]
        uses, records = Counter(cells[0] for _, cells in rows), []
        for number, (start, end) in enumerate(
            zip(starts, [*starts[1:], len(headers)], strict=True)
        ):
            units = dict(
                header.removesuffix(")").partition(" (")[::2] for header in headers[start:end]
            )
            name = names[number] + (f" ({number + 1})" if names.count(names[number]) > 1 else "")
            for line, row in rows:
                if len(row) != len(headers):
                    raise ValueError(f"line {line} has {len(row)} of {len(headers)} cells")
                cells, keys = dict(zip(units, row[start:end], strict=True)), row[: starts[0]]
                if cells["status"]:
                    category = cells.get("category") or _category(cells["status"], keys)
                    instance = " ".join(keys) if uses[keys[0]] > 1 else keys[0]
                    records.append(
                        {"algorithm": name, "line": line}
                        | _record(instance, cells, units, category)
                    )
        return table_of(
            origin, records, Harness(f"{NAME}'s table-generator", units=_UNITS, directions=TIME)
        )
