"""Seeded data, specs and peer scripts for the speed benchmarks."""

from itertools import permutations
from pathlib import Path

import numpy as np
import pandas as pd

COST = "measures: {cost: {direction: minimize}}\n"

AUTORANK = """
import sys, autorank, matplotlib, pandas
matplotlib.use("Agg")
runs = pandas.read_csv(sys.argv[1]).query("MetricName == 'HV'")
table = runs.pivot_table("MetricValue", "Instance", "Algorithm", aggfunc="median")
result = autorank.autorank(table.reset_index(drop=True), force_mode="nonparametric")
autorank.latex_report(result, figure_path=sys.argv[2])
"""
MIXEDLM = """
import sys, pandas, statsmodels.formula.api as smf
runs = pandas.read_csv(sys.argv[1])
smf.mixedlm("cost ~ algorithm", runs, groups=runs["instance"]).fit()
"""
READ_CSV = "import sys, pandas; pandas.read_csv(sys.argv[1])"
IMPORTS = "import pandas, scipy.stats, matplotlib"


def blocks(instances: int, algorithms: int, runs: int = 1) -> pd.DataFrame:
    """The means are close, so that many neighbours do not differ and the consensus has work."""
    random = np.random.default_rng(0)
    shape = (instances, algorithms, runs)
    cost = random.normal(100, 10, (instances, 1, 1)) + random.normal(0, 1, shape)
    cost += random.uniform(0, 1, (algorithms, 1))
    instance, algorithm, run = np.indices(shape).reshape(3, -1)
    frame = pd.DataFrame(
        {
            "instance": pd.Categorical.from_codes(instance, [f"i{n}" for n in range(instances)]),
            "algorithm": pd.Categorical.from_codes(algorithm, [f"a{n}" for n in range(algorithms)]),
            "run": run,
            "cost": cost.ravel().round(4),
        }
    )
    return frame if runs > 1 else frame.drop(columns="run")


def swarm() -> pd.DataFrame:
    """Makes seven algorithms, twelve instances, seven stacked measures and 25 runs."""
    random = np.random.default_rng(0)
    levels = {
        "MetricName": ["EP", "SP", "GD", "HV", "NHV", "IGD", "IGD+"],
        "Algorithm": [f"swarm-{letter}" for letter in "ABCDEFG"],
        "Instance": [f"P{number}" for number in range(12)],
        "ExecutionId": range(25),
    }
    frame = pd.MultiIndex.from_product(list(levels.values()), names=list(levels)).to_frame(False)
    quality = random.uniform(0.1, 0.7, (12, 1)) * np.linspace(0.6, 1, 7)[:, None, None]
    values = (
        quality
        * random.lognormal(0, 0.2, (7, 7, 12, 1))
        * random.lognormal(0, 0.05, (7, 7, 12, 25))
    )
    return frame.assign(MetricValue=values.ravel())


SWARM_SPEC = """
results:
  - path: results.csv
    columns: {run: ExecutionId, measure: MetricName, value: MetricValue}
measures: {HV: {direction: maximize, aggregate: median, label: hypervolume}}
analyses: [summary, friedman]
"""


def block_spec(analyses: str, more: str = "") -> str:
    return f"results: [results.csv]\n{COST}analyses: [{analyses}]\n{more}\n"


def lay_out(folder: Path, frame: pd.DataFrame, spec: str) -> tuple[Path, Path]:
    folder.mkdir()
    frame.to_csv(folder / "results.csv", index=False)
    (folder / "spec.yaml").write_text(spec)
    return folder / "spec.yaml", folder / "results.csv"


DEFAULTS = f"results: [results.csv]\n{COST}"
NIGHTLY = "results: [results.csv]\nmeasures: {time: {direction: minimize, unit: s, limit: 600}}\n"
BAYCOMP = """
import itertools, sys, baycomp, pandas
table = pandas.read_csv(sys.argv[1]).pivot(index="instance", columns="algorithm", values="cost")
for a, b in itertools.combinations(table, 2):
    baycomp.SignedRankTest.probs(table[a].values, table[b].values, rope=0.1, nsamples=50_000)
"""


def data_sets(count: int, instances: int, algorithms: int, disorder: float) -> pd.DataFrame:
    """`disorder` is the deviation of an algorithm's level from one data set to the next."""
    random = np.random.default_rng(1)
    frame = blocks(count * instances, algorithms)
    dataset = frame.instance.cat.codes // instances
    levels = random.normal(0, disorder, (count, algorithms))
    cost = frame.cost + levels[dataset, frame.algorithm.cat.codes]
    return frame.assign(dataset="d" + dataset.astype(str), cost=cost.round(4))


def hypotheses(count: int) -> str:
    claims = (
        f"  - {{id: h{n}, algorithm: a{a}, against: a{b}, p0: 0.5, p1: 0.3}}"
        for n, (a, b) in enumerate(list(permutations(range(6), 2))[:count])
    )
    return "\n".join([f"{DEFAULTS}hypotheses:", *claims])


def nights(builds: int, instances: int, seeds: int) -> pd.DataFrame:
    """Makes five families, a machine that varies by 2%, and one step of 10% in the middle."""
    random = np.random.default_rng(0)
    build, instance, run = np.indices((builds, instances, seeds)).reshape(3, -1)
    level = random.normal(0, 0.02, builds) + 0.1 * (np.arange(builds) >= builds / 2)
    logs = random.normal(3, 1.5, instances)[instance] + level[build]
    time = np.exp(logs + random.normal(0, 0.1, len(run))).round(3)
    dates = pd.date_range("2012-01-01", periods=builds).strftime("%Y-%m-%d")
    return pd.DataFrame(
        {
            "algorithm": dates[build],
            "instance": [f"i{n}" for n in instance],
            "class": [f"family {n % 5}" for n in instance],
            "run": run,
            "status": np.where(time < 600, "ok", "timeout"),
            "time": np.minimum(time, 600),
        }
    )


def traces() -> pd.DataFrame:
    """Makes a million rows: 100 instances × 10 algorithms × 10 runs × 100 budgets."""
    frame = blocks(100, 10, runs=1000)
    step = frame.run % 100 + 1
    return frame.assign(run=frame.run // 100, step=step, cost=(frame.cost + 50 / step).round(4))
