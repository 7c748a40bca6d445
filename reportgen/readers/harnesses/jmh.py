"""The JSON and CSV of the Java Microbenchmark Harness."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import product

from reportgen.readers.content import Content
from reportgen.readers.harnesses.common import (
    TIME,
    Malformed,
    Record,
    csv_headers,
    csv_records,
    is_read_plainly,
    table_of,
    understood,
)
from reportgen.readers.json_files import flatten
from reportgen.readers.numbers import is_number
from reportgen.readers.table import Harness, InputTable
from reportgen.readers.units import size_of

NAME = "JMH"
_DIRECTIONS = {"thrpt": "maximize", "avgt": "minimize", "sample": "minimize", "ss": "minimize"}
_SETTINGS = ("mode", "threads")
_UNITS = {
    "time": "s",
    "throughput": "ops/s",
    "score": "unit",
    "primaryMetric.score": "primaryMetric.scoreUnit",
}


def _runs(one: Record, varying: list[str]) -> Iterator[Record]:
    """Yields each iteration of each fork, both as a time and as a rate."""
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
            "line": one.get("line"),
        }


def _all_runs(every: list[Record]) -> Iterator[Record]:
    """Makes mode and threads part of a name only where that benchmark has several."""
    seen = defaultdict(set)
    for one, key in product(every, _SETTINGS):
        seen[one["benchmark"], key].add(one.get(key))
    for one in every:
        yield from _runs(one, [key for key in _SETTINGS if len(seen[one["benchmark"], key]) > 1])


def _harness(every: list[Record], is_plain: bool = False) -> Harness:
    ways = {_DIRECTIONS[one["mode"]] for one in every}
    directions = TIME | {"throughput": "maximize"}
    if ways == {"maximize"}:
        directions = {"throughput": "maximize"} | TIME
    directions |= dict.fromkeys(("score", "primaryMetric.score"), min(ways, default="minimize"))
    return Harness(NAME, units=_UNITS, directions=directions, is_plain=is_plain, is_timing=True)


def recognises(content: Content) -> bool:
    return content.is_json_list() and bool(content.fields(0) & {"jmhVersion", "primaryMetric"})


def read(content: Content) -> InputTable:
    with understood(content, NAME):
        every = content.json()
        for version in {str(one.get("jmhVersion", "1.")) for one in every}:
            if not version.startswith("1."):
                raise ValueError(f"it is from JMH {version}")
        is_plain = is_read_plainly(content, ["time", "throughput", "score"])
        records = map(flatten, every) if is_plain else _all_runs(every)
        return table_of(content, records, _harness(every, is_plain))


def recognises_csv(content: Content) -> bool:
    return {"Benchmark", "Mode", "Score", "Unit"} <= set(csv_headers(content))


def _is_secondary(name: str, names: set[str]) -> bool:
    """A profiler's or a percentile's row has its benchmark's name, a colon and its own."""
    return ":" in name and (name.partition(":")[0] in names or "·" in name)


def read_csv(content: Content) -> InputTable:
    with understood(content, NAME):
        rows, every = list(csv_records(content)), []
        names = {row["Benchmark"] for _, row in rows}
        for line, row in rows:
            if _is_secondary(row["Benchmark"], names):
                continue
            # JMH writes the locale's decimal mark, and never groups digits.
            score, unit, mode = row["Score"].replace(",", "."), row["Unit"], row["Mode"]
            if not (size_of(unit) and mode in _DIRECTIONS and (is_number(score) or score == "NaN")):
                raise Malformed(
                    line, f"it has the score {score!r} in {unit!r}, of the mode {mode!r}"
                )
            parameters = {
                k.removeprefix("Param: "): v for k, v in row.items() if v and "Param: " in k
            }
            metric = {"score": score, "scoreUnit": unit}
            every.append(
                {"benchmark": row["Benchmark"], "mode": mode, "threads": row.get("Threads")}
                | {"params": parameters, "primaryMetric": metric, "line": line}
            )
        return table_of(content, _all_runs(every), _harness(every))
