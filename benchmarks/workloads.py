"""Seeded data, specs and peer scripts for the speed benchmarks."""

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
    """Close means, so that many neighbours do not differ and the consensus has work to do."""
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
    """Seven algorithms, twelve instances, seven stacked measures and 25 runs."""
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
