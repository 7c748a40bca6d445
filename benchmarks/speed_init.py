"""Times `init` on a million rows beside `check` on the spec that it wrote."""

from collections.abc import Iterator
from pathlib import Path

from benchmarks import workloads
from benchmarks.speed import REPORTGEN, Process, Row, race


def init(folder: Path, repeats: int) -> Iterator[Row]:
    """The headers say nothing, so that every role has to be found from the structure."""
    frame = workloads.blocks(10_000, 10, runs=10).rename(
        columns={"instance": "arena", "algorithm": "contender", "run": "go"}
    )
    frame["maker"] = frame["contender"].astype(str) + " version 1"
    spec, data = workloads.lay_out(folder, frame, "")
    writing = Process(REPORTGEN, "init", data, "--out", spec, "--force")
    times = race(writing, Process(REPORTGEN, "check", spec), repeats)
    yield Row("`init` on 1,000,000 rows", "`check` on them", *times, "s", 2)
