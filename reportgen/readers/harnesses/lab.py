"""The `properties` file of Downward Lab."""

from reportgen.readers.harnesses.common import (
    NATIVE_STATUS,
    TIME,
    Record,
    parsed_json,
    table_of,
    understood,
)
from reportgen.readers.header import Expected
from reportgen.readers.table import Harness, Origin, Table
from reportgen.spec.sources import ROLES, FileOptions

NAME = "Downward Lab"


def _status(run: Record) -> str:
    error = str(run.get("error", ""))
    if run.get("coverage"):
        return "ok"
    if "out-of-time" in error or "timeout" in error:
        return "timeout"
    return "memout" if "out-of-memory" in error else "unsolved" if "unsolv" in error else "error"


def _record(run: Record) -> Record:
    numbers = {
        key: value
        for key, value in run.items()
        if isinstance(value, int | float) and key not in ROLES
    }
    return numbers | {
        "algorithm": run["algorithm"],
        "instance": f"{run['domain']} {run['problem']}",
        "class": run["domain"],
        "domain": run["domain"],
        "problem": run["problem"],
        "status": _status(run),
        NATIVE_STATUS: run.get("error"),
        "time": run.get("total_time", run.get("planner_time")),
    }


def read(origin: Origin, content: bytes, options: FileOptions, expected: Expected) -> Table:
    with understood(origin, NAME):
        runs = list(parsed_json(origin, content).values())
        if not any("coverage" in run for run in runs):
            raise KeyError("coverage")
        limits = [
            run[key]
            for run in runs
            for key in ("limit_search_time", "planner_time_limit")
            if run.get(key)
        ]
        units = dict.fromkeys(("time", "total_time", "search_time"), "s") | {"memory": "KiB"}
        harness = Harness(
            NAME, limit=float(min(limits)) if limits else None, units=units, directions=TIME
        )
        return table_of(origin, list(map(_record, runs)), harness)
