"""Times aggregate scores beside rliable, and one Bayesian pair beside the paired comparison."""

import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks import workloads
from benchmarks.first_release import ROOT
from benchmarks.speed import Process, Row, build, race

# rliable needs an older pandas than reportgen is timed with, so it has an environment of its own.
_PEER = ROOT / "build" / "rliable"
_PEER_PACKAGES = ["rliable==1.2.0", "pandas<3"]
_RLIABLE = """
import sys, numpy, pandas
from rliable import library, metrics
frame = pandas.read_csv(sys.argv[1])
scores = {
    name: own.pivot(index="run", columns="instance", values="score").to_numpy()
    for name, own in frame.groupby("algorithm")
}
statistics = metrics.aggregate_iqm, metrics.aggregate_mean, metrics.aggregate_median
together = lambda matrix: numpy.array([statistic(matrix) for statistic in statistics])
library.get_interval_estimates(scores, together, reps=10_000)
"""
_SPEC = "results: [results.csv]\nmeasures: {score: {direction: maximize}}\nanalyses: [%s]\n"


def _peer_python() -> Path:
    python = _PEER / "bin" / "python"
    if not python.exists():
        subprocess.run([sys.executable, "-m", "venv", _PEER], check=True)
    subprocess.run([python, "-m", "pip", "install", "--quiet", *_PEER_PACKAGES], check=True)
    return python


def _runs(instances: int, algorithms: int, runs: int) -> pd.DataFrame:
    random = np.random.default_rng(1)
    instance, algorithm, run = np.indices((instances, algorithms, runs)).reshape(3, -1)
    logs = random.normal(-0.7, 0.9, instances)[instance] + random.normal(0.05 * algorithm, 0.4)
    names = [f"a{number}" for number in algorithm]
    columns = {"instance": instance, "algorithm": names, "run": run, "score": np.exp(logs)}
    return pd.DataFrame(columns)


def scores(folder: Path, repeats: int) -> Iterator[Row]:
    spec, data = workloads.lay_out(folder, _runs(26, 6, 5), _SPEC % "scores")
    times = race(build(spec, "json"), Process(_peer_python(), "-c", _RLIABLE, data), repeats)
    work = "`scores` of 6 agents × 26 tasks × 5 runs, 10,000 resamples, to JSON"
    yield Row(work, "rliable's `get_interval_estimates`", *times, "s", 0.15)


def items(folder: Path, repeats: int) -> Iterator[Row]:
    folder.mkdir()
    ours, theirs = (
        build(workloads.lay_out(folder / name, _runs(14_000, 2, 1), _SPEC % analysis)[0], "json")
        for name, analysis in (("one", "{kind: bayesian, rope: 0.01}"), ("other", "comparison"))
    )
    times = race(ours, theirs, repeats)
    yield Row("one Bayesian pair on 14,000 items, to JSON", "`comparison`", *times, "s", 5)
