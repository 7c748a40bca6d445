"""The JSON of pytest-benchmark."""

from reportgen.readers.harnesses.common import (
    TIME,
    is_read_plainly,
    parsed_json,
    table_of,
    understood,
)
from reportgen.readers.header import Expected
from reportgen.readers.json_files import flatten
from reportgen.readers.table import Harness, Origin, Table
from reportgen.spec.sources import FileOptions

NAME = "pytest-benchmark"
_TIMES = ("time", *(f"stats.{name}" for name in ("min", "max", "mean", "median")))


def read(origin: Origin, content: bytes, options: FileOptions, expected: Expected) -> Table:
    """A saved run has no samples, and its mean stands in."""
    with understood(origin, NAME):
        every, is_plain = (
            parsed_json(origin, content)["benchmarks"],
            is_read_plainly(options, expected, ["time"]),
        )
        records = (
            [flatten(one) for one in every]
            if is_plain
            else [
                {
                    "instance": one["fullname"],
                    "class": one.get("group"),
                    "run": run,
                    "time": float(time),
                }
                for one in every
                for run, time in enumerate(one["stats"].get("data") or [one["stats"]["mean"]], 1)
            ]
        )
        harness = Harness(
            NAME, units=dict.fromkeys(_TIMES, "s"), directions=TIME, is_plain=is_plain
        )
        return table_of(origin, records, harness)
