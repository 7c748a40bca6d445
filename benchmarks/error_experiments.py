"""Simulated experiments with unequal runs, clusters, tuning, aggregate scores and factors."""

from collections.abc import Sequence
from itertools import product
from typing import Any

import numpy as np
from numpy.random import Generator
from scipy import stats

from benchmarks.error_trials import Noise, Trials, batches, normal, results_of
from reportgen.stats.common import Array

_SCORE = {"direction": "maximize"}


def _design(n: int, runs: Sequence[int]) -> dict[str, Array]:
    """Gives the rows of n instances, for algorithms a0, a1, … with these numbers of runs."""
    rows = [(i, j, run) for i in range(n) for j, count in enumerate(runs) for run in range(count)]
    instance, algorithm, run = np.array(rows).T
    return {"instance": instance, "algorithm": np.char.add("a", algorithm.astype(str)), "run": run}


def _results(table: dict[str, Any], values: Array, analysis: dict[str, Any], **keys: Any) -> Any:
    """Each row of `values` is a trial, and becomes a measure."""
    trials = {f"trial{number}": trial for number, trial in enumerate(values)}
    return results_of(table | trials, dict.fromkeys(trials, _SCORE), analysis, **keys)


def _claims(result: Any, lead: float) -> dict[str, bool]:
    """In truth the first algorithm leads by `lead`, and the others are equal."""
    verdicts = {(pair.a, pair.b): pair.better for pair in result.pairs if pair.better}
    return {
        "false claim": any(better != "a0" or not lead for better in verdicts.values()),
        "lead found": verdicts.get(("a0", "a1")) == "a0",
    }


def paired(
    rng: Generator,
    trials: int,
    *,
    n: int,
    runs: Sequence[int],
    test: str = "signed_rank",
    lead: float = 0,
    noise: Noise = normal,
) -> Trials:
    table, analysis = _design(n, runs), {"kind": "comparison", "scale": "difference", "test": test}
    for count in batches(trials):
        values = 2 * normal(rng, (count, n))[:, table["instance"]]
        values += noise(rng, values.shape) + lead * (table["algorithm"] == "a0")
        yield from (_claims(result, lead) for result in _results(table, values, analysis))


def timeouts(rng: Generator, trials: int, *, runs: Sequence[int], factor: float = 1) -> Trials:
    """On 40 instances, 8% of all runs time out, and the first takes `factor` times as long."""
    table, measures = _design(40, runs), {"time": {"direction": "minimize", "limit": 600}}
    for _ in range(trials):
        time = rng.uniform(10, 60, 40)[table["instance"]] * rng.lognormal(0, 0.2, len(table["run"]))
        time *= np.where(table["algorithm"] == "a0", factor, 1)
        is_late = rng.random(len(time)) < 0.08
        rows = {"time": np.where(is_late, 600, time), "status": np.where(is_late, "timeout", "ok")}
        (result,) = results_of(table | rows, measures, {"kind": "comparison"})
        yield _claims(result, 1 - factor)


def clustered(rng: Generator, trials: int, *, clusters: int, is_declared: bool = True) -> Trials:
    """Each of two models answers the 10 items of a passage with a chance of its own."""
    table = _design(10 * clusters, [1, 1])
    passage, model = table["instance"] // 10, (table["algorithm"] == "a1").astype(int)
    source = {"path": "results.csv", "columns": {"cluster": "passage"} if is_declared else {}}
    for count in batches(trials):
        chances = rng.random((count, clusters, 2))[:, passage, model]
        values = (rng.random(chances.shape) < chances).astype(int)
        found = _results(
            table | {"passage": passage}, values, {"kind": "comparison"}, results=[source]
        )
        yield from (_claims(result, 0) for result in found)


def tuning(rng: Generator, trials: int, *, by: str) -> Trials:
    """On 20 instances, one learner tries 20 settings and the other 2. All are equally good."""
    table = _design(20, [20, 2])
    table["setting"] = table.pop("run")
    measures = dict.fromkeys(("validation", "test"), _SCORE)
    analysis = {"kind": "comparison", "measures": ["test"]}
    for _ in range(trials):
        values = {name: rng.normal(0.8, 0.02, len(table["setting"])) for name in measures}
        keys = {"tuning": {"over": ["setting"], "by": by}}
        yield _claims(results_of(table | values, measures, analysis, **keys)[0], 0)


def _true_aggregates(levels: Array, spread: float) -> dict[str, float]:
    """A score is log-normal around its task's level."""
    quantiles = stats.norm.ppf((np.arange(2000) + 0.5) / 2000)
    population = np.exp(levels[:, None] + spread * quantiles)
    means = np.exp(levels + spread**2 / 2)
    iqm = stats.trim_mean(population, 0.25, axis=None)
    return {"iqm": iqm, "mean": means.mean(), "median": np.median(means)}


def scores(
    rng: Generator,
    trials: int,
    *,
    n: int,
    runs: Sequence[int],
    lead: float = 0,
    normalise: str = "none",
) -> Trials:
    """The logarithms of the scores vary by 0.9 between tasks, and by 0.4 between runs."""
    table, spread = _design(n, runs), 0.4
    analysis = {"kind": "scores", "normalise": normalise, "resamples": 1000}
    for count in batches(trials):
        levels = rng.normal(-0.7, 0.9, (count, n))
        logs = levels[:, table["instance"]] + lead * spread * (table["algorithm"] == "a0")
        values = np.exp(logs + spread * normal(rng, logs.shape))
        for result, own in zip(_results(table, values, analysis), levels, strict=True):
            events = _claims(result, lead)
            for name, truth in _true_aggregates(own, spread).items():
                low, high = getattr(result.algorithms[-1], f"{name}_interval")
                events[f"interval misses the {name.replace('iqm', 'IQM')}"] = (
                    not low <= truth <= high
                )
            low, high = result.pairs[-1].p_improvement_interval
            yield events | {"interval misses the probability": not low <= 0.5 <= high}


def factors(
    rng: Generator,
    trials: int,
    *,
    n: int,
    runs: int,
    is_grid: bool,
    worth: float = 0,
    noise: Noise = normal,
) -> Trials:
    """Three factors have 2, 2 and 3 levels. Only the first has an effect, of the size `worth`."""
    levels = [one for one in product("xy", "xy", "xyz") if is_grid or one.count("x") >= 2]
    table: dict[str, Any] = _design(n, [runs] * len(levels))
    own = np.array(levels)[np.char.lstrip(table.pop("algorithm"), "a").astype(int)]
    table |= dict(zip("abc", own.T, strict=True))
    analysis = {"kind": "factors", "scale": "difference"}
    for count in batches(trials):
        values = 2 * normal(rng, (count, n))[:, table["instance"]]
        values += noise(rng, values.shape) + worth * (table["a"] == "y")
        for result in _results(table, values, analysis, factors=list("abc")):
            claimed = {(one.factor, one.better) for one in result.effects if one.better}
            yield {
                "false effect": bool(claimed - {("a", "y")} if worth else claimed),
                "effect found": ("a", "y") in claimed,
                "false interaction": any(map(result.is_significant, result.interactions)),
            }
