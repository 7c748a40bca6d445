"""Times the recipe for nights on a long history, beside the same recipe on two builds."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks import workloads
from benchmarks.replayed_nights import quiet_logs
from benchmarks.speed import Row, build, race

BUILDS, BENCHMARKS = 1000, 500
SPEC = """
results: [results.csv]
measures: {time: {direction: minimize, unit: s}}
analyses:
  - {kind: release_gate, baseline: recent, on_incomplete: fail, max_instance_slowdown: 0.25}
  - {kind: release_history, fail_on_regression: true, max_instance_slowdown: 0.25}
"""


def history() -> pd.DataFrame:
    """Writes mixed runners, ten classes, three steps of the suite and fifty of benchmarks."""
    rng = np.random.default_rng(0)
    logs = quiet_logs(rng, "mixed runners", BUILDS, BENCHMARKS)
    for first, size in ((200, -0.2), (500, 0.1), (800, -0.15)):
        logs[first:] += size
    for benchmark in rng.choice(BENCHMARKS, 50, replace=False):
        logs[rng.integers(BUILDS) :, benchmark] += rng.normal(0, 0.6)
    days, numbers = np.indices(logs.shape).reshape(2, -1)
    return pd.DataFrame(
        {
            "algorithm": pd.date_range("2024-01-01", periods=BUILDS).strftime("%Y-%m-%d")[days],
            "instance": np.char.add("b", numbers.astype(str)),
            "class": np.char.add("c", (numbers % 10).astype(str)),
            "time": np.exp(logs).ravel().round(9),
        }
    )


def long_history(folder: Path, repeats: int) -> Iterator[Row]:
    folder.mkdir()
    frame = history()
    long, short = (
        build(workloads.lay_out(folder / str(len(rows)), rows, SPEC)[0], "json,markdown")
        for rows in (frame, frame.tail(2 * BENCHMARKS))
    )
    work = "1,000 builds of 500 benchmarks to JSON and Markdown"
    yield Row(work, "two builds", *race(long, short, repeats), "s", 5)
    yield Row("its peak memory", "the budget", long.gigabytes, 1, "GB", 1)
