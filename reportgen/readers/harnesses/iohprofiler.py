"""The folders of IOHprofiler: a JSON file for each function, which names the files of its runs."""

import math
import re
from collections import Counter
from collections.abc import Iterator

from reportgen.readers.content import Content
from reportgen.readers.files import read_attachment
from reportgen.readers.harnesses.common import Malformed, Record, no_results, table_of, understood
from reportgen.readers.table import Harness, InputTable
from reportgen.spec.sources import BUDGET

NAME = "IOHprofiler"
Trace = dict[int, float]  # values by the number of evaluations
# The `raw_y` of these, and their fellows up to f24, is the distance from the optimal value.
_BBOB = re.compile(
    "Sphere|Ellipsoid|Rastrigin|LinearSlope|AttractiveSector|Rosenbrock|Discus|BentCigar|SharpRidge"
    "|DifferentPowers|Weierstrass|Schaffers|Schwefel|Gallagher|Katsuura"
)
_LAST_DECIMAL = 1e-10  # of a .dat file


def _is_trace(content: Content) -> bool:
    return bool(re.match(r"evaluations raw_y\b", content.head))


def recognises(content: Content) -> bool:
    return {"function_id", "maximization"} <= content.fields() or _is_trace(content)


def _traces(text: bytes, count: int) -> list[Trace]:
    """Each run starts with a line of headers."""
    traces: list[Trace] = []
    headers: list[bytes] = []
    lines = text.split(b"\n")
    for number, line in enumerate(lines, 1):
        cells = line.split()
        if cells[:1] == [b"evaluations"]:
            headers = cells
            traces.append({})
        elif cells:
            try:
                row = dict(zip(headers, cells, strict=False))
                traces[-1][int(row[b"evaluations"])] = float(row[b"raw_y"])
            except (ValueError, LookupError):
                if len(traces) <= count:
                    raise Malformed(number, "this row is not complete") from None
    if len(traces) < count:
        raise Malformed(len(lines), f"it has {len(traces)} of {count} runs")
    return traces[:count]  # any further run was interrupted, and is not listed


def _best_so_far(trace: Trace, run: Record, sign: int) -> Trace:
    """The last row is the last evaluation, not the best. The JSON has more digits of the best."""
    reached, final = run["best"]["evals"], float(run["best"]["y"])
    is_same = not trace or math.isclose(trace.get(reached, math.nan), final, abs_tol=_LAST_DECIMAL)
    best, progress = math.inf, Trace()
    for spent, value in sorted((trace | {reached: final} if is_same else trace).items()):
        best = min(best, sign * value)
        progress[spent] = sign * (max(best, sign * final) if is_same else best)
    progress.setdefault(run["evals"], progress[max(progress)])
    return progress


def _is_bbob(document: Record) -> bool:
    """The suite is often given as unknown, so the function's number and name must tell."""
    values = (run["best"]["y"] for one in document["scenarios"] for run in one["runs"])
    is_named = 1 <= document["function_id"] <= 24 and _BBOB.search(document["function_name"])
    return bool(is_named) and not document["maximization"] and all(value >= 0 for value in values)


def _records(content: Content, document: Record) -> Iterator[Record]:
    sign = -1 if document["maximization"] else 1
    for scenario in document["scenarios"]:
        runs, dimension = scenario["runs"], scenario["dimension"]
        if attached := read_attachment(content.origin, scenario["path"]):
            with understood(Content(*attached, content.options, content.expected), NAME):
                traces = _traces(attached[1], len(runs))
        else:
            content.origin.warn(
                f"{scenario['path']} is missing, so read only each run's best value."
            )
            traces = [{} for _ in runs]
        name = f"f{document['function_id']} {document['function_name']} {dimension}D"
        facts = {"size": dimension, "optimum": 0} if _is_bbob(document) else {"size": dimension}
        repeats = Counter[int]()
        for run, trace in zip(runs, traces, strict=True):
            repeats[variant := run["instance"]] += 1
            keys = {"instance": name, "run": f"{variant}-{repeats[variant]}", **facts}
            for spent, value in _best_so_far(trace, run, sign).items():
                yield keys | {"evaluations": float(spent), "objective": value}


def read(content: Content) -> InputTable:
    if _is_trace(content):
        raise no_results(
            content, NAME, "Name the JSON files above it, which say whose runs it holds."
        )
    with understood(content, NAME):
        document = content.json()
        harness = Harness(
            NAME,
            str(document["algorithm"]["name"]),
            directions={"objective": "maximize" if document["maximization"] else "minimize"},
            names_algorithm=True,
            roles={BUDGET: "evaluations"},
        )
        return table_of(content, _records(content, document), harness)
