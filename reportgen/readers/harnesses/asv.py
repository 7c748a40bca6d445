"""The result folders of airspeed velocity: a file for each machine, commit and environment."""

import math
import re
from collections.abc import Iterator
from itertools import product
from typing import Any

from reportgen.readers.content import Content
from reportgen.readers.harnesses.common import Record, build_name, no_results, understood
from reportgen.readers.harnesses.measurements import Measurement, measured_table
from reportgen.readers.table import Harness, InputTable

NAME = "asv"
CODE_VERSION = "benchmark version"  # the header of what asv changes when a benchmark is edited
_NEWEST_VERSION = 2
_MEASURES = {
    "time": r"time(raw)?_|Time(raw)?[A-Z_]",
    "memory": r"mem_|Mem[A-Z_]",
    "peak_memory": r"peakmem_|PeakMem[A-Z_]",
    "track": r"track_|Track[A-Z_]",
}


def _is_description(content: Content) -> bool:
    """Recognises machine.json, benchmarks.json and asv.conf.json."""
    return (
        ({"machine", "version"} <= content.fields() and content.path.name == "machine.json")
        or {"name", "param_names", "params"} <= content.fields(0)
        or {"version", "project", "repo"} <= content.fields()
    ) and not content.is_json_list()


def recognises(content: Content) -> bool:
    marks = content.fields() & {"env_name", "params", "requirements", "result_columns"}
    return ("commit_hash" in content.fields() and len(marks) > 1) or _is_description(content)


def _entry(document: Record, name: str) -> Record:
    """Returns a benchmark's entry as the first version of the format has it at its fullest."""
    entry: Any = document["results"][name]
    if "result_columns" in document:
        return dict(zip(document["result_columns"], entry, strict=False))
    version = document.get("benchmark_version", {}).get(name)
    return (entry if isinstance(entry, dict) else {"result": entry}) | {"version": version}


def _measure(name: str, entry: Record) -> str:
    """A benchmark may have been given a name of any form, but only a timing has statistics."""
    for measure, prefix in _MEASURES.items():
        if re.match(prefix, name.rpartition(".")[2]):
            return measure
    is_timed = entry.get("stats_number") or entry.get("stats") or entry.get("result") is None
    return "time" if is_timed else "track"


def _measurements(document: Record) -> Iterator[Measurement]:
    machine = str(document["params"]["machine"])
    for name in document["results"]:
        entry = _entry(document, name)
        measure, parameters = _measure(name, entry), entry.get("params") or []
        count, results = math.prod(map(len, parameters)), entry.get("result")
        if not isinstance(results, list):
            if count > 100_000:
                raise ValueError(f"{name} has {count:,} settings")
            results = [results] * count
        roles = {"class": name.partition(".")[0] if "." in name else None, "machine": machine}
        roles[CODE_VERSION] = entry.get("version")
        for setting, result in zip(product(*parameters), results, strict=True):
            instance = f"{name}({', '.join(map(str, setting))})" if setting else name
            if result is None:
                yield Measurement(instance, {measure: None}, status="crash", roles=roles)
            elif isinstance(result, int | float) and not math.isnan(result):  # else it was skipped
                yield Measurement(instance, {measure: float(result)}, roles=roles)


def read(content: Content) -> InputTable:
    if _is_description(content):
        raise no_results(content, NAME, "Name the files of the commits, as in `results/*/*.json`.")
    with understood(content, NAME):
        document = content.json()
        if document.get("version", 1) > _NEWEST_VERSION:
            raise ValueError(f"its format has the version {document['version']}")
        environment = document.get("env_name") or f"py{document.get('python', '')}"
        harness = Harness(
            NAME,
            build_name(document["date"] / 1000, document["commit_hash"]),
            names_algorithm=True,
            is_history=True,
            is_timing=True,
            roles={"machine": "machine"},
            qualifier=("machine", str(environment)),
        )
        return measured_table(content, list(_measurements(document)), harness)
