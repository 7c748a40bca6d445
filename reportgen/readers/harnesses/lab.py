"""The `properties` file of Downward Lab."""

from reportgen.readers.content import Content
from reportgen.readers.harnesses.common import (
    NATIVE_STATUS,
    TIME,
    Record,
    table_of,
    understood,
)
from reportgen.readers.table import Harness, InputTable
from reportgen.spec.sources import ROLES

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


def recognises(content: Content) -> bool:
    return (
        "domain" in content.fields(0)
        and not content.is_json_list()
        and bool(content.fields(0) & {"problem", "coverage"})
    )


def read(content: Content) -> InputTable:
    with understood(content, NAME):
        runs = list(content.json().values())
        if not any("coverage" in run for run in runs):
            raise KeyError("coverage")
        # The search's limit is only what each run's translation left of the planner's.
        planner, search = (
            max((float(run.get(key) or 0) for run in runs), default=0)
            for key in ("planner_time_limit", "limit_search_time")
        )
        units = dict.fromkeys(("time", "total_time", "search_time"), "s") | {"memory": "KiB"}
        harness = Harness(NAME, limit=planner or search or None, units=units, directions=TIME)
        return table_of(content, map(_record, runs), harness)
