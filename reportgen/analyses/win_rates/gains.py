"""A hypothesis applied to the data: each instance's γ and whether it is a success."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np

from reportgen.document import formats
from reportgen.document.tables import Column
from reportgen.engine.analysis import Outcome
from reportgen.engine.results import Result
from reportgen.engine.study import Study
from reportgen.errors import Unsuitable
from reportgen.spec.hypotheses import Hypothesis
from reportgen.stats import power
from reportgen.stats.binomial import reaches, relative_excess
from reportgen.stats.common import Array
from reportgen.stats.quantities import (
    Key,
    Parameter,
    Quantity,
    Share,
)


@dataclass(frozen=True)
class Gains:
    """Over the instances with both values. `a` and `b` are losses; `b` may be the optimum."""

    claim: Hypothesis
    rows: Array
    a: Array
    b: Array
    gamma: Array
    dropped: int

    def outcomes(self, ties: str | None = None) -> tuple[Array, Array]:
        """Which instances are tested and which succeed, under this tie rule or the claim's."""
        claim, gamma = self.claim, self.gamma
        tested = np.ones(len(gamma), dtype=bool)
        if claim.against_optimum:
            return tested, reaches(-gamma, -claim.gamma0)
        ties = ties or claim.ties
        if not claim.has_tie_rule or ties == "success":
            return tested, reaches(gamma, claim.gamma0)
        return (gamma != 0 if ties == "drop" else tested), gamma > 0


@dataclass(frozen=True, kw_only=True)
class AboutHypothesis(Result):
    hypothesis: Key
    algorithm: str
    against: str
    measure: str
    gamma0: Parameter
    p0: Parameter
    p1: Parameter | None
    case: int
    alpha: Parameter
    beta: Parameter
    tie_rule: str | None
    datasets: list[str] | None

    def marks(self, quantity: Quantity) -> tuple[float, ...]:
        return {Quantity.P_VALUE: (self.alpha,), Quantity.SHARE: (self.p0,)}.get(quantity, ())


_About = TypeVar("_About", bound=AboutHypothesis)


def described(claim: Hypothesis, study: Study) -> dict:
    """The fields of AboutHypothesis."""
    shared = {"algorithm", "against", "gamma0", "p0", "p1", "case", "alpha", "beta", "datasets"}
    return claim.model_dump(include=shared) | {
        "hypothesis": claim.id,
        "measure": study.spec.measure_of(claim),
        "tie_rule": claim.ties if claim.has_tie_rule else None,
    }


def _gains_of(claim: Hypothesis, study: Study) -> Gains:
    data, measure = study.data, study.spec.measure_of(claim)
    losses = data.scores(measure).losses
    a = losses[:, data.algorithms.index(claim.algorithm)]
    if claim.against_optimum:
        if study.spec.optimum_of not in (None, measure):
            raise Unsuitable(
                f"hypothesis {claim.id!r} sets {measure!r} against the optimum, which is that of "
                f"{study.spec.optimum_of!r}",
                "Correct its `measure`, or `optimum_of`.",
            )
        b = study.spec.measures[measure].sign * data.facts.optimum
        gamma = relative_excess(a, b)
    else:
        b = losses[:, data.algorithms.index(claim.against)]
        gamma = relative_excess(b, a)
    pooled = data.runs.datasets.where(lambda name: not claim.datasets or name in claim.datasets)
    rows = np.flatnonzero(pooled & ~np.isnan(a) & ~np.isnan(b))
    if not len(rows) and claim.against_optimum:
        raise Unsuitable(
            f"hypothesis {claim.id!r} needs the optimum, which is known for none of its instances",
            "Add a column `optimum`, or a file under `instances`.",
        )
    if not len(rows):
        raise Unsuitable(
            f"hypothesis {claim.id!r} needs at least 1 instance with a value of both "
            f"{claim.algorithm!r} and {claim.against!r}",
            "Name the instances alike in all files; row numbers never pair rows across files.",
        )
    gains = Gains(claim, rows, a[rows], b[rows], gamma[rows], int(pooled.sum()) - len(rows))
    if not gains.outcomes()[0].any():
        raise Unsuitable(
            f"hypothesis {claim.id!r} drops ties, and all {len(rows)} instances are ties, so "
            "nothing is left to test",
            "Use `ties: success` or `ties: failure`.",
        )
    return gains


def gains_of(claim: Hypothesis, study: Study) -> Gains:
    return study.once(("gains", claim.id), lambda: _gains_of(claim, study))


def gamma_columns(outcome: Outcome[Any, _About], study: Study, measure: str) -> Iterator[Column]:
    """For the table of a measure's values: each tested hypothesis's γ, after any optimum."""
    tested = {result.hypothesis for result in outcome.results if result.measure == measure}
    claims = [claim for claim in study.spec.hypotheses if claim.id in tested]
    if any(claim.against_optimum for claim in claims):
        yield Column("Optimum", study.data.facts.optimum, formats.exact)
    columns: dict[str, Array] = {}
    for claim in claims:
        header = f"γ, {study.label(claim.algorithm)} against {study.label(claim.against)}"
        gamma = columns.setdefault(header, np.full(len(study.data.instances), np.nan))
        gains = gains_of(claim, study)
        gamma[gains.rows] = gains.gamma
    yield from (Column(header, gamma, formats.relative) for header, gamma in columns.items())


def derive(claim: Hypothesis, study: Study) -> power.SampleSize | None:
    if (p1 := claim.p1) is None:
        return None
    design = (claim.p0, p1, claim.case, claim.alpha, claim.beta)
    return study.once(("sample size", design), lambda: power.sample_size(*design))


@dataclass(frozen=True, kw_only=True)
class Reach:
    """What the available instances can detect."""

    power: Share | None
    detectable_low: Share | None
    detectable_high: Share | None


def reach(claim: Hypothesis, n: int) -> Reach:
    low, high = power.detectable(n, claim.p0, claim.case, claim.alpha, claim.beta)
    chance = claim.p1 and power.power(n, claim.p0, claim.p1, claim.case, claim.alpha)
    return Reach(power=chance, detectable_low=low, detectable_high=high)
