"""Seeded studies that exercise every analysis at once."""

import itertools

import numpy as np
import pandas as pd

from reportgen import Spec

AWKWARD_NAMES = [
    "<b>x</b>",
    "a$_$b",
    "_under 100% & #1",
    "x^2~y\\z{w}",
    "αβ-Ωmega é",
    "=1+1",
    "[*a*](b)--`c`",
]


def short_names(count):
    return [f"alg{number + 1}" for number in range(count)]


def long_names(count):
    stem = "Adaptive large neighbourhood search with restarts, variant"
    return [f"{stem} {number + 1}"[-60:] for number in range(count)]


def runs(names, datasets=3, instances=12, repeats=5, seed=1):
    """Later algorithms cost more and run longer; a few runs time out."""
    random = np.random.default_rng(seed)
    rows = []
    for dataset, instance in itertools.product(range(datasets), range(instances)):
        level, hardness = random.uniform(80, 120), random.lognormal(2, 1.2)
        for index, name in enumerate(names):
            effect = index * (1.5 + 0.3 * dataset) + random.normal(0, 2)
            for run in range(repeats):
                time = hardness * (1 + 0.05 * index) * random.lognormal(0, 0.2)
                cost = level + effect + random.normal(0, 1)
                size = 10 * (1 + instance % 3)
                rows.append((f"set {dataset}", f"i{instance}", name, run, size, cost, time))
    columns = ["dataset", "instance", "algorithm", "run", "size", "cost", "time"]
    frame = pd.DataFrame(rows, columns=columns).round(3)
    place = frame.algorithm.map(names.index)
    return frame.assign(
        depth=place % 2, width=place // 2, status=np.where(frame.time > 60, "timeout", "ok")
    )


def traced(frame):
    """An entry of `results` in which each run ends at its value, after a worse start."""
    worse = frame.cost + 0.1 * frame.cost.abs() * np.sign(frame.cost.mean())
    rows = [frame.assign(evaluations=10, cost=worse), frame.assign(evaluations=100)]
    return {"data": pd.concat(rows, ignore_index=True), "columns": {"budget": "evaluations"}}


def content(names):
    """A spec with every kind of analysis, less its `results`."""
    scope = {"datasets": ["set 0"]}
    cost = scope | {"measures": ["cost"]}
    claim = {"algorithm": names[0], "against": names[1], "measure": "cost"}
    return {
        "title": "Every analysis",
        "algorithms": names,
        "measures": {
            "cost": {"direction": "minimize", "accept": ["timeout"]},
            "time": {"direction": "minimize", "unit": "s", "limit": 60},
        },
        "factors": ["depth", "width"],
        "hypotheses": [{"id": "first-wins", "p0": 0.6, "p1": 0.4, **claim}],
        "analyses": [
            "binomial_test",
            "sample_size",
            "size_anova",
            {"kind": "summary", "lines": True, **cost},
            {"kind": "mixed_model", **cost},
            {"kind": "rank_stability", "resamples": 50},
            {"kind": "friedman", **cost},
            {"kind": "friedman", "id": "all-sets", "measures": ["cost"], "posthoc": "wilcoxon"},
            "consensus",
            {"kind": "domain_model", "measures": ["cost"]},
            {"kind": "per_instance", **cost},
            {"kind": "runtime", **scope},
            {"kind": "performance_profile", **scope},
            {"kind": "release_gate", **scope},
            {"kind": "release_history", **scope},
            {"kind": "comparison", **cost},
            {"kind": "results_table", **cost},
            {"kind": "bayesian", "rope": 0.5, "samples": 1000, **cost},
            {"kind": "anytime", **cost},
            {"kind": "scores", "resamples": 200, **cost},
            {"kind": "factors", **cost},
        ],
    }


def every_analysis(names, **keys):
    return Spec(results=[traced(runs(names))], **content(names) | keys)
