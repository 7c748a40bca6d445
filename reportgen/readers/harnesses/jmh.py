"""The JSON of the Java Microbenchmark Harness."""

from collections.abc import Iterator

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
from reportgen.readers.units import size_of
from reportgen.spec.sources import FileOptions

NAME = "JMH"
_DIRECTIONS = {"thrpt": "maximize", "avgt": "minimize", "sample": "minimize", "ss": "minimize"}
_UNITS = {
    "time": "s",
    "throughput": "ops/s",
    "score": "unit",
    "primaryMetric.score": "primaryMetric.scoreUnit",
}


def _runs(one: Record, varying: list[str]) -> Iterator[Record]:
    """Each iteration of each fork, both as a time and as a rate."""
    metric, settings = (
        one["primaryMetric"],
        one.get("params", {}) | {key: one[key] for key in varying},
    )
    if not (unit := size_of(metric["scoreUnit"])):
        raise ValueError(f"it has the unit {metric['scoreUnit']!r}")
    name = " ".join(
        [one["benchmark"], *(f"{key}={value}" for key, value in sorted(settings.items()))]
    )
    scores = [score for fork in metric.get("rawData", ()) for score in fork] or [metric["score"]]
    for run, score in enumerate(map(float, scores), 1):
        sizes = score * unit[1], 1 / (score * unit[1]) if score else None
        time, rate = sizes[::-1] if unit[0] == "rate" else sizes
        yield {
            "instance": name,
            "run": run,
            "time": time,
            "throughput": rate,
            "score": score,
            "unit": metric["scoreUnit"],
        }


def read(origin: Origin, content: bytes, options: FileOptions, expected: Expected) -> Table:
    with understood(origin, NAME):
        every = parsed_json(origin, content)
        for version in {str(one.get("jmhVersion", "1.")) for one in every}:
            if not version.startswith("1."):
                raise ValueError(f"it is from JMH {version}")
        ways = {_DIRECTIONS[one["mode"]] for one in every}
        directions = TIME | {"throughput": "maximize"}
        if ways == {"maximize"}:
            directions = {"throughput": "maximize"} | TIME
        directions |= dict.fromkeys(("score", "primaryMetric.score"), min(ways, default="minimize"))
        is_plain = is_read_plainly(options, expected, ["time", "throughput", "score"])
        varying = [
            key
            for key in ("mode", "threads")
            if len({(one["benchmark"], one.get(key)) for one in every})
            > len({one["benchmark"] for one in every})
        ]
        records = (
            list(map(flatten, every))
            if is_plain
            else [run for one in every for run in _runs(one, varying)]
        )
        return table_of(
            origin, records, Harness(NAME, units=_UNITS, directions=directions, is_plain=is_plain)
        )
