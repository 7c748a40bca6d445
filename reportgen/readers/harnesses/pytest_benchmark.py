"""The JSON of pytest-benchmark."""

import re

from reportgen.readers.content import Content
from reportgen.readers.harnesses.common import (
    TIME,
    is_read_plainly,
    table_of,
    understood,
)
from reportgen.readers.json_files import flatten
from reportgen.readers.table import Harness, InputTable

NAME = "pytest-benchmark"
_TIMES = ("time", *(f"stats.{name}" for name in ("min", "max", "mean", "median")))


def recognises(content: Content) -> bool:
    first = content.fields("benchmarks", 0)
    return "machine_info" in content.fields() or {"fullname", "stats"} <= first


def read(content: Content) -> InputTable:
    """A saved run has no samples, and its mean stands in."""
    with understood(content, NAME):
        every, is_plain = (
            content.json()["benchmarks"],
            is_read_plainly(content, ["time"]),
        )
        records = (
            [flatten(one) for one in every]
            if is_plain
            else (
                {
                    "instance": one["fullname"],
                    "class": one.get("group"),
                    "run": run,
                    "time": float(time),
                }
                for one in every
                for run, time in enumerate(one["stats"].get("data") or [one["stats"]["mean"]], 1)
            )
        )
        is_save = bool(re.fullmatch(r"\d{4}_.+", content.path.stem))
        harness = Harness(
            NAME,
            content.path.stem if is_save else None,
            units=dict.fromkeys(_TIMES, "s"),
            directions=TIME,
            is_plain=is_plain,
            names_algorithm=is_save,
            is_history=is_save,
            is_timing=True,
        )
        return table_of(content, records, harness)
