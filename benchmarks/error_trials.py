"""Simulated experiments. Each returns, for each event, whether it happened in each trial.

The decisions are the product's: win rates go through `reportgen.stats`, and rankings and gates
through the whole pipeline, from a result file to the analysis's result.
"""

import json
import tempfile
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.random import Generator

from reportgen.pipeline import analyse
from reportgen.spec_file import open_spec
from reportgen.stats.binomial import binomial_test
from reportgen.stats.common import Array, rejects
from reportgen.stats.oneway import class_effect
from reportgen.stats.power import sample_size

ALPHA = 0.05
_BATCH = 100  # trials in one file, as its measures or its data sets

Trials = Iterator[dict[str, bool]]
Noise = Callable[[Generator, tuple[int, ...]], Array]


def normal(rng: Generator, shape: tuple[int, ...]) -> Array:
    return rng.normal(size=shape)


def skewed(rng: Generator, shape: tuple[int, ...]) -> Array:
    """Draws log-normal noise with mean 0."""
    return rng.lognormal(size=shape) - np.exp(0.5)


def heavy_tailed(rng: Generator, shape: tuple[int, ...]) -> Array:
    """Draws Student's t with 3 degrees of freedom, scaled to variance 1."""
    return rng.standard_t(3, size=shape) / np.sqrt(3)


def binomial(rng: Generator, trials: int, *, case: int, n: int, p0: float, p: float) -> Trials:
    counts = rng.binomial(n, p, trials).tolist()
    tests = {x: binomial_test(x, n, p0, case, ALPHA) for x in set(counts)}
    for test in map(tests.__getitem__, counts):
        yield {
            "refuted": test.verdict == "refuted",
            "established": test.verdict == "established",
            "interval misses": not test.interval[0] <= p <= test.interval[1],
        }


def derived(rng: Generator, trials: int, *, case: int, p0: float, p1: float, beta: float) -> Trials:
    n = sample_size(p0, p1, case, ALPHA, beta).n_required
    at_p0, at_p1 = (binomial(rng, trials, case=case, n=n, p0=p0, p=p) for p in (p0, p1))
    for null, other in zip(at_p0, at_p1, strict=True):
        yield {"refuted at p0": null["refuted"], "refuted at p1": other["refuted"]}


def size_check(
    rng: Generator,
    trials: int,
    *,
    sizes: Sequence[int],
    means: Sequence[float] = (0, 0, 0),
    spreads: Sequence[float] = (1, 1, 1),
    noise: Noise = normal,
) -> Trials:
    for _ in range(trials):
        gammas = [
            mean + spread * noise(rng, (n,))
            for n, mean, spread in zip(sizes, means, spreads, strict=True)
        ]
        effect = class_effect(gammas, [gamma >= 0 for gamma in gammas], ALPHA)
        yield {
            "classical F rejects": rejects(effect.p_value, ALPHA),
            "Welch rejects": effect.means_differ,
            "χ² rejects": effect.shares_differ,
            "size matters": effect.size_matters,
            "size matters, no warning": effect.size_matters and not effect.rests_on_means,
        }


def results_of(
    table: dict[str, Any], measures: dict[str, Any], analysis: dict[str, Any], **keys: Any
) -> Any:
    spec = {"results": ["results.csv"], "measures": measures, "analyses": [analysis], **keys}
    with tempfile.TemporaryDirectory() as folder:
        pd.DataFrame(table).to_csv(Path(folder, "results.csv"), index=False)
        path = Path(folder, "spec.yaml")
        path.write_text(json.dumps(spec), encoding="utf-8")
        (outcome,) = analyse(open_spec(path))[0].study.outcomes.values()
    return outcome.results


def batches(trials: int) -> list[int]:
    return [min(_BATCH, trials - done) for done in range(0, trials, _BATCH)]


def _rankings(values: Array, datasets: Array | None, analysis: dict[str, Any]) -> Any:
    """`values` is trials × instances × algorithms."""
    instance, algorithm = np.indices(values.shape[1:]).reshape(2, -1)
    table: dict[str, Any] = {"instance": instance, "algorithm": [f"a{j}" for j in algorithm]}
    if datasets is not None:
        table["dataset"] = datasets[instance]
    trials = {f"trial{number}": trial.ravel() for number, trial in enumerate(values)}
    return results_of(
        table | trials, {name: {"direction": "minimize"} for name in trials}, analysis
    )


def _claims(result: Any, lead: float) -> dict[str, bool]:
    """In truth the first algorithm leads by `lead`, and the others are equal."""
    true = {("a0", name) for name in result.compared if lead}
    claimed = {(pair.better, pair.worse) for pair in result.pairs if pair.better}
    events = {"false claim": bool(claimed - true), "lead found": ("a0", "a1") in claimed}
    if hasattr(result, "unconfirmed"):
        warned = result.checks.failed or bool(result.unconfirmed)
        events |= {
            "residual check fails": result.checks.failed,
            "a pair is unconfirmed": bool(result.unconfirmed),
            "false claim, pair not flagged": bool(claimed - true - set(result.unconfirmed)),
            "false claim, no warning": events["false claim"] and not warned,
        }
    return events


def ranking(
    rng: Generator,
    trials: int,
    *,
    analysis: dict[str, Any],
    n: int,
    spreads: Sequence[float],
    lead: float = 0,
    instance_sd: float = 2,
    missing: float = 0,
    noise: Noise = normal,
    exponentiate: bool = False,
) -> Trials:
    k = len(spreads)
    for count in batches(trials):
        values = noise(rng, (count, n, k)) * spreads + instance_sd * normal(rng, (count, n, 1))
        values[:, :, 0] -= lead
        # Two instances stay complete, so that no design is refused as disconnected.
        values[:, 2:][rng.random((count, n - 2, k)) < missing] = np.nan
        for result in _rankings(np.exp(values) if exponentiate else values, None, analysis):
            yield _claims(result, lead) | {"global test rejects": rejects(result.p_value, ALPHA)}


def domain(
    rng: Generator,
    trials: int,
    *,
    sizes: Sequence[int],
    interaction_sd: float,
    lead: float = 0,
    k: int = 4,
) -> Trials:
    datasets, d = np.repeat(np.arange(len(sizes)), sizes), len(sizes)
    for count in batches(trials):
        cells = 2 * normal(rng, (count, d, 1)) + interaction_sd * normal(rng, (count, d, k))
        values = cells[:, datasets] + normal(rng, (count, len(datasets), 1))
        values += normal(rng, values.shape)
        values[:, :, 0] -= lead
        for result in _rankings(values, datasets, {"kind": "domain_model"}):
            yield _claims(result, lead) | {
                "interaction found": rejects(result.interaction.p_value, ALPHA),
                "residual check fails": bool(result.checks and result.checks.failed),
            }


def gate(
    rng: Generator,
    trials: int,
    *,
    slowdown: float,
    n: int = 100,
    crashes: float = 0,
    noise: Noise = normal,
) -> Trials:
    """Each run's log time has noise with a standard deviation of 0.15."""
    measures = {"time": {"direction": "minimize", "unit": "s", "limit": 1e6}}
    for count in batches(trials):
        logs = 1.5 * normal(rng, (count, n, 1)) + 0.15 * noise(rng, (count, n, 2))
        trial, instance, release = np.indices(logs.shape).reshape(3, -1)
        table = {
            "dataset": trial,
            "instance": instance,
            "algorithm": np.array(["v1", "v2"])[release],
            "status": np.where(rng.random(logs.size) < crashes, "crash", "ok"),
            "time": (np.exp(logs) * [1, 1 + slowdown]).ravel(),
        }
        for result in results_of(table, measures, {"kind": "release_gate"}):
            yield {"fails": result.verdict == "fail", "passes": result.verdict == "pass"}
