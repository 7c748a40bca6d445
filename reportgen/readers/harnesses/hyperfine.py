"""The JSON that hyperfine exports."""

import re

from reportgen.readers.harnesses.common import (
    TIME,
    Record,
    is_read_plainly,
    parsed_json,
    table_of,
    understood,
)
from reportgen.readers.header import Expected
from reportgen.readers.json_files import flatten
from reportgen.readers.table import Harness, Origin, Table
from reportgen.spec.sources import FileOptions

NAME = "hyperfine"
_TIMES = ("time", "mean", "median", "min", "max", "user", "system")


def _template(result: Record) -> str:
    """The command, with its parameters' names in place of their values."""
    command = str(result["command"])
    for name, value in result.get("parameters", {}).items():
        command = f"{{{name}}}".join(
            re.split(rf"(?<![^\W_]){re.escape(str(value))}(?![^\W_])", command)
        )
    return command


def _keys(results: list[Record], is_one_algorithm: bool) -> list[Record]:
    """A file on its own compares its commands; one of several is an algorithm."""
    templates = list(map(_template, results))
    settings = [
        ", ".join(f"{k}={v}" for k, v in one.get("parameters", {}).items()) for one in results
    ]
    is_scan = all(settings) and len(set(templates)) == 1
    if is_one_algorithm:
        return [
            {"instance": s if is_scan else one["command"]}
            for s, one in zip(settings, results, strict=True)
        ]
    if is_scan:
        return [{"algorithm": setting, "instance": templates[0]} for setting in settings]
    return [
        {"algorithm": t, "instance": s or "all"} for t, s in zip(templates, settings, strict=True)
    ]


def _status(code: int | None) -> str:
    return "ok" if code == 0 else "timeout" if code == 124 else "crash"  # 124: of `timeout`


def read(origin: Origin, content: bytes, options: FileOptions, expected: Expected) -> Table:
    with understood(origin, NAME):
        results, is_plain = (
            parsed_json(origin, content)["results"],
            is_read_plainly(options, expected, ["time"]),
        )
        records: list[Record] = []
        has_failures = any(code != 0 for one in results for code in one.get("exit_codes", ()))
        for one, keys in zip(results, _keys(results, expected.is_one_algorithm), strict=True):
            times = one.get("times") or [one["mean"]]
            codes = one.get("exit_codes") or [0] * len(times)
            if is_plain:
                status = next((_status(code) for code in codes if code != 0), "ok")
                records.append(flatten(one) | ({"status": status} if has_failures else {}))
                continue
            records += (
                keys | {"run": run, "status": _status(code), "time": float(time)}
                for run, (time, code) in enumerate(zip(times, codes, strict=True), 1)
            )
        harness = Harness(
            NAME, units=dict.fromkeys(_TIMES, "s"), directions=TIME, is_plain=is_plain
        )
        return table_of(origin, records, harness)
