"""What is simulated, and the bounds on each true rate. Effects are in residual deviations."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from numpy.random import Generator

from benchmarks import error_experiments as experiments
from benchmarks import error_studies as studies
from benchmarks import error_trials as sim
from benchmarks.error_trials import ALPHA
from benchmarks.replayed_nights import FAULTS, NOISES, replayed

Bounds = tuple[float, float]

EXACT = (0.0, ALPHA)
ABOUT = (0.04, 0.06)  # for a test that only approximates α
NOT_ABOVE = (0.0, ABOUT[1])
RARE = (0.0, 0.03)  # three residual checks at 1% each
LIBERAL = (ALPHA, 0.25)  # the rows that show why a warning is needed


@dataclass(frozen=True)
class Scenario:
    design: str
    simulate: Callable[[Generator, int], sim.Trials]
    trials: int
    bounds: dict[str, Bounds]


def at_least(rate: float) -> Bounds:
    return rate, 1.0


_mixed = partial(sim.ranking, analysis={"kind": "mixed_model"}, n=30, spreads=[1] * 5)
_nemenyi = partial(_mixed, analysis={"kind": "friedman"})
_wilcoxon = partial(_mixed, analysis={"kind": "friedman", "posthoc": "wilcoxon"})
_UNEQUAL = [3, 1, 1, 1, 1]
_EQUAL_STUDIES: list[tuple[int, int, Any]] = [
    *((n, 2, "normal") for n in (3, 6, 100)),
    (10, 2, "tied"),
    (30, 2, "skewed"),
    (30, 2, "timeouts"),
    (4, 4, "tied"),
    (30, 5, "skewed"),
    (100, 4, "timeouts"),
]
_SIX = [5, 8, 10, 15, 20, 40]

HOLDING = [
    Scenario(
        "Binomial, at least 80%; true share 80%, n = 100",
        partial(sim.binomial, case=1, n=100, p0=0.8, p=0.8),
        50_000,
        {"refuted": EXACT, "established": EXACT, "interval misses": (0, 2 * ALPHA)},
    ),
    Scenario(
        "Binomial, at most 30%; true share 30%, n = 40",
        partial(sim.binomial, case=2, n=40, p0=0.3, p=0.3),
        50_000,
        {"refuted": EXACT, "established": EXACT},
    ),
    Scenario(
        "Binomial, exactly 70%; true share 70%, n = 60",
        partial(sim.binomial, case=3, n=60, p0=0.7, p=0.7),
        50_000,
        {"refuted": EXACT, "interval misses": EXACT},
    ),
    *(
        Scenario(
            f"Derived sample size, {claim} {p0:.0%}; p1 = {p1:.0%}, β = {beta}",
            partial(sim.derived, case=case, p0=p0, p1=p1, beta=beta),
            50_000,
            {"refuted at p0": EXACT, "refuted at p1": at_least(1 - beta)},
        )
        for case, claim, p0, p1, beta in [
            (1, "at least", 0.8, 0.7, 0.1),
            (2, "at most", 0.1, 0.2, 0.2),
            (3, "exactly", 0.5, 0.65, 0.05),
        ]
    ),
    Scenario(
        "Size check, 3 equal classes of 30",
        partial(sim.size_check, sizes=[30, 30, 30]),
        3000,
        {"Welch rejects": ABOUT, "χ² rejects": ABOUT, "size matters": (ALPHA, 2 * ALPHA)},
    ),
    Scenario(
        "Size check, one of 3 classes of 30 shifted by 1",
        partial(sim.size_check, sizes=[30, 30, 30], means=[0, 0, 1]),
        1000,
        {"size matters": at_least(0.95)},
    ),
    Scenario(
        "Tukey, 30 × 5, all equal",
        _mixed,
        2000,
        {
            "false claim": EXACT,
            "global test rejects": EXACT,
            "residual check fails": RARE,
            "a pair is unconfirmed": EXACT,
        },
    ),
    Scenario(
        "Tukey, 30 × 5, one leads by 1",
        partial(_mixed, lead=1),
        1000,
        # The noncentral t distribution gives a power of 86.2%.
        {"lead found": (0.86, 0.87), "false claim": EXACT, "a pair is unconfirmed": (0, 0.5)},
    ),
    Scenario(
        "Tukey, 6 × 3, no instance effect",
        partial(_mixed, n=6, spreads=[1] * 3, instance_sd=0),
        2000,
        {"false claim": EXACT, "residual check fails": RARE},
    ),
    Scenario(
        "Tukey, 30 × 5, 20% missing",
        partial(_mixed, missing=0.2),
        1000,
        {"false claim": ABOUT, "global test rejects": ABOUT, "residual check fails": RARE},
    ),
    Scenario(
        "Tukey, 10 × 4, 30% missing, no instance effect",
        partial(_mixed, n=10, spreads=[1] * 4, instance_sd=0, missing=0.3),
        1000,
        {"false claim": ABOUT, "global test rejects": ABOUT},
    ),
    Scenario(
        "Domain, 6 data sets of 5 to 40, no interaction",
        partial(sim.domain, sizes=_SIX, interaction_sd=0),
        800,
        {"interaction found": EXACT, "false claim": NOT_ABOVE},
    ),
    Scenario(
        "Domain, 3 data sets of 10, interaction 0.3",
        partial(sim.domain, sizes=[10] * 3, interaction_sd=0.3),
        800,
        {"false claim": NOT_ABOVE},
    ),
    Scenario(
        "Domain, data sets of 5, 5, 5, 5 and 100, interaction 0.3",
        partial(sim.domain, sizes=[5, 5, 5, 5, 100], interaction_sd=0.3),
        600,
        {"false claim": NOT_ABOVE},
    ),
    Scenario(
        "Domain, 6 data sets of 5 to 40, interaction 1",
        partial(sim.domain, sizes=_SIX, interaction_sd=1),
        800,
        {"interaction found": at_least(0.95), "false claim": ABOUT, "residual check fails": RARE},
    ),
    Scenario(
        "Domain, 6 data sets of 5 to 40, interaction 0.3, one leads by 1",
        partial(sim.domain, sizes=_SIX, interaction_sd=0.3, lead=1),
        300,
        {"lead found": at_least(0.8)},
    ),
    Scenario(
        "Friedman and Nemenyi, 30 × 5, all equal",
        _nemenyi,
        2000,
        {"global test rejects": NOT_ABOVE, "false claim": NOT_ABOVE},
    ),
    Scenario("Wilcoxon and Holm, 30 × 5, all equal", _wilcoxon, 1500, {"false claim": EXACT}),
    *(
        Scenario(
            f"{name}, 30 × 5, one leads by 1.2",
            partial(simulate, lead=1.2),
            500,
            {"lead found": at_least(0.8), "false claim": EXACT},
        )
        for name, simulate in [("Friedman and Nemenyi", _nemenyi), ("Wilcoxon and Holm", _wilcoxon)]
    ),
    Scenario(
        "Gate, equal release",
        partial(sim.gate, slowdown=0),
        500,
        {"fails": EXACT, "passes": at_least(0.6)},
    ),
    Scenario(
        "Gate, equal release, 10% of runs crash",
        partial(sim.gate, slowdown=0, crashes=0.1),
        1000,
        {"fails": EXACT},
    ),
    Scenario(
        "Gate, 5% slower (the margin)",
        partial(sim.gate, slowdown=0.05),
        1000,
        {"fails": (0, ALPHA / 2), "passes": (0, ALPHA / 2)},
    ),
    Scenario("Gate, 20% slower", partial(sim.gate, slowdown=0.2), 500, {"fails": at_least(0.95)}),
]

FAILING = [
    Scenario(
        "Size check, classes of 10, 30 and 60 with spreads 3, 1 and 1",
        partial(sim.size_check, sizes=[10, 30, 60], spreads=[3, 1, 1]),
        3000,
        {
            "classical F rejects": (0.2, 0.4),
            "Welch rejects": ABOUT,
            "size matters": (ALPHA, 2 * ALPHA),
        },
    ),
    Scenario(
        "Size check, skewed, classes of 10, 30 and 60",
        partial(sim.size_check, sizes=[10, 30, 60], noise=sim.skewed),
        3000,
        {"size matters": (ALPHA, 3 * ALPHA), "size matters, no warning": (0, 2 * ALPHA)},
    ),
    Scenario(
        "Tukey, 30 × 5, one spread tripled",
        partial(_mixed, spreads=_UNEQUAL),
        1000,
        {
            "false claim": LIBERAL,
            "residual check fails": at_least(0.95),
            "false claim, pair not flagged": EXACT,
            "false claim, no warning": (0, 0.01),
        },
    ),
    Scenario(
        "Tukey, 10 × 5, one spread tripled",
        partial(_mixed, n=10, spreads=_UNEQUAL),
        1000,
        {
            "false claim": LIBERAL,
            "residual check fails": at_least(0.3),
            "false claim, no warning": EXACT,
        },
    ),
    Scenario(
        "Tukey, 30 × 5, skewed errors",
        partial(_mixed, noise=sim.skewed),
        1000,
        {"false claim": NOT_ABOVE, "residual check fails": at_least(0.95)},
    ),
    Scenario(
        "Tukey, 30 × 5, log-normal values",
        partial(_mixed, exponentiate=True),
        500,
        {"false claim": NOT_ABOVE, "residual check fails": at_least(0.95)},
    ),
    Scenario(
        "Tukey, 30 × 5, log-normal values, `transform: log`",
        partial(_mixed, analysis={"kind": "mixed_model", "transform": "log"}, exponentiate=True),
        1000,
        {"false claim": EXACT, "residual check fails": RARE},
    ),
    Scenario(
        "Friedman and Nemenyi, 30 × 5, skewed errors",
        partial(_nemenyi, noise=sim.skewed),
        1000,
        {"false claim": NOT_ABOVE},
    ),
    Scenario(
        "Wilcoxon and Holm, 30 × 5, skewed errors",
        partial(_wilcoxon, noise=sim.skewed),
        1000,
        {"false claim": EXACT},
    ),
    Scenario(
        "Friedman and Nemenyi, 30 × 5, one spread tripled",
        partial(_nemenyi, spreads=_UNEQUAL),
        1000,
        {"false claim": (0, 2 * ALPHA)},
    ),
    Scenario(
        "Wilcoxon and Holm, 30 × 5, one spread tripled",
        partial(_wilcoxon, spreads=_UNEQUAL),
        1000,
        {"false claim": EXACT},
    ),
    Scenario(
        "Gate, 5% slower (the margin), heavy-tailed noise",
        partial(sim.gate, slowdown=0.05, noise=sim.heavy_tailed),
        1000,
        {"fails": (0, ALPHA / 2)},
    ),
]

PAGE_ONE = [
    *(
        Scenario(
            f"Default report, {n} × {k}, all equal, {values}",
            partial(studies.default_report, n=n, k=k, values=values),
            500,
            {"calls one better": EXACT},
        )
        for n, k, values in _EQUAL_STUDIES
    ),
    Scenario(
        "Default report, 30 × 2, one leads by 1",
        partial(studies.default_report, n=30, k=2, values="normal", lead=1),
        100,
        {"calls one better": at_least(0.9)},
    ),
]

NIGHTS = [
    Scenario(
        "Equal night, `baseline: previous`",
        partial(studies.night, slowdown=0, baseline="previous"),
        500,
        {"fails": EXACT},
    ),
    Scenario(
        "Night 5% slower (the margin), `baseline: previous`",
        partial(studies.night, slowdown=0.05, baseline="previous"),
        500,
        {"fails": (ALPHA / 2, 0.25)},
    ),
    Scenario(
        "Equal night, `baseline: recent`",
        partial(studies.night, slowdown=0, baseline="recent"),
        500,
        {"fails": (0, 0.01), "passes": (0.1, 0.6)},
    ),
    Scenario(
        "Night 5% slower (the margin), `baseline: recent`",
        partial(studies.night, slowdown=0.05, baseline="recent"),
        500,
        {"fails": EXACT, "passes": EXACT},
    ),
    Scenario(
        "Night 25% slower, `baseline: recent`",
        partial(studies.night, slowdown=0.25, baseline="recent"),
        500,
        {"fails": at_least(0.95)},
    ),
    Scenario(
        "History without a change", partial(studies.history, step=0), 300, {"false step": EXACT}
    ),
    *(
        Scenario(
            f"History with a step of {step:.0%}",
            partial(studies.history, step=step),
            300,
            {"step found": at_least(found), "false step": (0, 1 - found)},
        )
        for step, found in [(0.05, 0.8), (0.1, 0.95)]
    ),
]

FOLDS = [
    Scenario(
        f"4 × 10-fold cross-validation of equal learners, {word} `resampled`",
        partial(studies.cross_validation, is_declared=word == "with"),
        1000,
        {"false claim": bounds},
    )
    for word, bounds in [("without", (0.2, 0.6)), ("with", (0, 2 * ALPHA))]
]

PAIRS = [
    *(
        Scenario(
            f"`test: t`, {n} × {k}, all equal{words}",
            partial(experiments.paired, n=n, runs=[1] * k, test="t", noise=noise),
            1000,
            {"false claim": EXACT},
        )
        for n, k, noise, words in [
            (3, 2, sim.normal, ""),
            (5, 4, sim.normal, ""),
            (10, 2, sim.skewed, ", skewed errors"),
        ]
    ),
    *(
        Scenario(
            f"`test: {test}`, 5 × 2, one leads by 3",
            partial(experiments.paired, n=5, runs=[1, 1], test=test, lead=3),
            500,
            {"lead found": bounds},
        )
        for test, bounds in [("t", at_least(0.9)), ("signed_rank", (0, 0))]
    ),
    Scenario(
        "10 runs against 3, 100 × 2, equal, skewed errors",
        partial(experiments.paired, n=100, runs=[10, 3], noise=sim.skewed),
        500,
        {"false claim": EXACT},
    ),
    Scenario(
        "10 runs against 3, 40 × 2, equal, 8% of runs time out",
        partial(experiments.timeouts, runs=[10, 3]),
        500,
        {"false claim": EXACT},
    ),
    Scenario(
        "10 runs against 3, 40 × 2, one a third faster, 8% of runs time out",
        partial(experiments.timeouts, runs=[10, 3], factor=0.67),
        300,
        {"lead found": at_least(0.55)},
    ),
]

CLUSTERS_AND_TUNING = [
    *(
        Scenario(
            f"Equal models, {clusters} clusters of 10 items, {word} `cluster`",
            partial(experiments.clustered, clusters=clusters, is_declared=word == "with"),
            1000,
            {"false claim": bounds},
        )
        for clusters, word, bounds in [
            (40, "without", (0.2, 0.6)),
            (40, "with", NOT_ABOVE),
            (8, "with", NOT_ABOVE),
        ]
    ),
    *(
        Scenario(
            f"20 settings against 2, all equal, chosen on the {by} score",
            partial(experiments.tuning, by=by),
            trials,
            {"false claim": bounds},
        )
        for by, trials, bounds in [("test", 100, at_least(0.9)), ("validation", 500, EXACT)]
    ),
]

_MISSES = (0.0, 0.08)
SCORES = [
    Scenario(
        "26 tasks, 3 equal agents with 3 runs",
        partial(experiments.scores, n=26, runs=[3] * 3),
        1000,
        {
            "false claim": EXACT,
            "interval misses the IQM": _MISSES,
            "interval misses the mean": (0, 2 * ALPHA),
            "interval misses the median": (ALPHA, 0.2),
            "interval misses the probability": _MISSES,
        },
    ),
    *(
        Scenario(
            design,
            partial(experiments.scores, n=n, runs=runs),
            1000,
            {"false claim": EXACT, "interval misses the IQM": misses},
        )
        for design, n, runs, misses in [
            ("26 tasks, 2 equal agents with 10 and 3 runs", 26, [10, 3], _MISSES),
            ("8 tasks, 2 equal agents with 5 runs", 8, [5, 5], _MISSES),
            ("3 tasks, 2 equal agents with 3 runs", 3, [3, 3], LIBERAL),
        ]
    ),
    *(
        Scenario(design, partial(experiments.scores, **keys), 1000, {"false claim": EXACT})
        for design, keys in list[tuple[str, dict[str, Any]]](
            [
                ("26 tasks, 2 equal agents with 1 run", {"n": 26, "runs": [1, 1]}),
                ("5 tasks, 2 equal agents with 1 run", {"n": 5, "runs": [1, 1]}),
                (
                    "26 tasks, 2 equal agents with 3 runs, `normalise: range`",
                    {"n": 26, "runs": [3, 3], "normalise": "range"},
                ),
            ]
        )
    ),
    Scenario(
        "26 tasks, 3 agents with 3 runs, one leads by 1",
        partial(experiments.scores, n=26, runs=[3] * 3, lead=1),
        300,
        {"lead found": at_least(0.9), "false claim": EXACT},
    ),
]

_GRID = partial(experiments.factors, n=8, runs=1, is_grid=True)
_ON_SEEDS = partial(experiments.factors, n=1, runs=5, is_grid=False)
FACTORS = [
    Scenario(
        "Grid on 8 instances, no effects",
        _GRID,
        1000,
        {"false effect": EXACT, "false interaction": EXACT},
    ),
    Scenario(
        "Grid on 8 instances, one effect of 1",
        partial(_GRID, worth=1),
        500,
        {"effect found": at_least(0.85), "false effect": EXACT, "false interaction": EXACT},
    ),
    Scenario("Ablation with 5 seeds, no effects", _ON_SEEDS, 1000, {"false effect": EXACT}),
    Scenario(
        "Ablation with 5 seeds, no effects, skewed errors",
        partial(_ON_SEEDS, noise=sim.skewed),
        1000,
        {"false effect": EXACT},
    ),
    Scenario(
        "Ablation with 5 seeds, one effect of 3",
        partial(_ON_SEEDS, worth=3),
        500,
        {"effect found": at_least(0.6), "false effect": EXACT},
    ),
]

REPLAYED = [
    Scenario(
        fault.name,
        partial(replayed, fault=fault),
        200,
        {f"{fault.outcome}, {noise}": fault.bounds for noise in NOISES},
    )
    for fault in FAULTS
]

SECTIONS = {
    "Page one": PAGE_ONE,
    "Where the assumptions hold": HOLDING,
    "Where they fail": FAILING,
    "Nights": NIGHTS,
    "Faults in a nightly history": REPLAYED,
    "Folds": FOLDS,
    "Few instances and unequal runs": PAIRS,
    "Clusters and tuning": CLUSTERS_AND_TUNING,
    "Aggregate scores": SCORES,
    "Factors": FACTORS,
}
