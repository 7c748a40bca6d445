"""Simulated studies of several parts: whole default reports, nights, and cross-validation."""

import re
from typing import Any, Literal
from unittest.mock import patch

import numpy as np
import pandas as pd
from numpy.random import Generator

import reportgen
from benchmarks.error_trials import Trials, batches, normal, results_of
from reportgen.analyses.rankings import rank_stability

_TIME = {"time": {"direction": "minimize", "unit": "s", "limit": 1e6}}
_CALLS_BETTER = re.compile(
    r"(?<!not )significantly (better|worse) than|finds? \S+ over "
    r"|wins more often|puts [A-H] ahead|ahead of|[A-H] leads|No algorithm leads"
)


def default_report(
    rng: Generator,
    trials: int,
    *,
    n: int,
    k: int,
    values: Literal["normal", "tied", "skewed", "timeouts"],
    lead: float = 0,
) -> Trials:
    """Reads page one's findings. But for `lead`, the algorithms are exchangeable."""
    measure: dict[str, Any] = {"direction": "minimize"}
    measure |= {"limit": 1} if values == "timeouts" else {}
    for _ in range(trials):
        drawn = 2 * normal(rng, (n, 1)) + normal(rng, (n, k)) - lead * (np.arange(k) == 0)
        shaped = {"normal": drawn, "tied": np.round(drawn / 2)}.get(values, np.exp(drawn))
        frame = pd.DataFrame(shaped, columns=list("ABCDEFGH")[:k])
        spec = reportgen.Spec.model_validate({"results": [frame], "measures": {"y": measure}})
        # Resampling the ranks would take most of the time, and is never on page one by default.
        with patch.object(rank_stability, "_MOST_VALUES_UNASKED", 0):
            findings = reportgen.build(spec, formats=[]).findings
        yield {"calls one better": bool(_CALLS_BETTER.search(" ".join(findings)))}


def _nights(
    rng: Generator, count: int, builds: int, first_slow: int, step: float
) -> dict[str, Any]:
    """There are 40 instances, with noise of 2% in each night and of 10% in each run."""
    shape = count, builds, 40
    logs = 1.5 * normal(rng, (count, 1, 40)) + 0.02 * normal(rng, (count, builds, 1))
    logs = logs + 0.1 * normal(rng, shape)
    logs[:, first_slow:] += np.log1p(step)
    trial, build, instance = np.indices(shape).reshape(3, -1)
    dates = pd.date_range("2026-01-01", periods=builds).strftime("%Y-%m-%d")
    return {
        "dataset": trial,
        "algorithm": dates[build],
        "instance": instance,
        "time": np.exp(logs).ravel().round(6),
    }


def night(rng: Generator, trials: int, *, slowdown: float, baseline: str) -> Trials:
    gate = {"kind": "release_gate", "baseline": baseline}
    for count in batches(trials):
        for result in results_of(_nights(rng, count, 15, 14, slowdown), _TIME, gate):
            yield {"fails": result.verdict == "fail", "passes": result.verdict == "pass"}


def history(rng: Generator, trials: int, *, step: float) -> Trials:
    """A history has 100 nights, and any step is at the 61st."""
    for count in batches(trials):
        table = _nights(rng, count, 100, 60, step)
        for result in results_of(table, _TIME, {"kind": "release_history"}):
            true = [
                step and abs(result.builds.index(one.build) - 60) <= 3 for one in result.movements
            ]
            yield {"step found": any(true), "false step": not all(true)}


def _fold_errors(rng: Generator) -> list[list[float]]:
    """Two nearest-centroid classifiers each see three of six equally telling features."""
    labels = np.arange(100) % 2
    features = normal(rng, (100, 2, 3)) + 0.6 * labels[:, None, None]
    errors = []
    for fold in (fold for _ in range(4) for fold in np.split(rng.permutation(100), 10)):
        train = np.setdiff1d(np.arange(100), fold)
        centres = [features[train[labels[train] == one]].mean(axis=0) for one in (0, 1)]
        near, far = (((features[fold] - centre) ** 2).sum(axis=2) for centre in centres)
        errors.append(((far < near) != labels[fold, None]).mean(axis=0).tolist())
    return errors


def cross_validation(rng: Generator, trials: int, *, is_declared: bool) -> Trials:
    keys = {"resampled": {"role": "instance", "test_share": 0.1}} if is_declared else {}
    for count in batches(trials):
        errors = {f"trial{number}": np.ravel(_fold_errors(rng)) for number in range(count)}
        table = {"instance": np.repeat(range(40), 2), "algorithm": ["a", "b"] * 40} | errors
        measures = {name: {"direction": "minimize"} for name in errors}
        for result in results_of(table, measures, {"kind": "comparison"}, **keys):
            yield {"false claim": result.pairs[0].better is not None}
