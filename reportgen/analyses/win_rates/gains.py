"""A hypothesis applied to the data: each instance's γ and whether it is a success."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated, Any, TypeVar

import numpy as np

from reportgen.data.comparable import Comparable, comparable
from reportgen.document import formats
from reportgen.document.tables import Column
from reportgen.engine.analysis import Outcome
from reportgen.engine.results import Result
from reportgen.engine.study import Study
from reportgen.errors import Unsuitable
from reportgen.spec.hypotheses import Hypothesis
from reportgen.stats.binomial import BinomialTest, binomial_test, reaches, relative_excess
from reportgen.stats.common import Array, tied
from reportgen.stats.quantities import (
    Key,
    Parameter,
    Quantity,
)


@dataclass(frozen=True)
class Outcomes:
    """Masks over the instances of some gains."""

    tested: Array
    success: Array
    undetermined: Array

    def counts(self, among: Array | bool = True) -> tuple[int, int, int]:
        masks = (self.tested, self.success, self.undetermined)
        n, x, undetermined = (int(np.sum(mask & self.tested & among)) for mask in masks)
        return n, x, undetermined

    def test(self, claim: Hypothesis, among: Array | bool = True) -> BinomialTest:
        n, x, undetermined = self.counts(among)
        return binomial_test(x, n, claim.p0, claim.case, claim.alpha, undetermined)


@dataclass(frozen=True, kw_only=True)
class Gains:
    """Holds the gains over the instances that both ran.

    `a` and `b` are losses; `b` may be the optimum.
    """

    claim: Hypothesis
    rows: Array
    a: Array
    b: Array
    gamma: Array
    at_worst: Array  # γ at its least favourable, since a charged time is only a bound
    at_best: Array
    a_failed: Array  # a failed run took the value away, or charged it
    b_failed: Array
    finished: Array  # γ of the runs that finished; NaN where there are none, or one was charged
    dropped: int
    found: Comparable

    @property
    def equal(self) -> Array:
        """Counts the ties, and the instances on which both failed alike."""
        return tied(self.a, self.b)

    def outcomes(self, ties: str | None = None) -> Outcomes:
        """Gives the outcomes under this tie rule, or else the claim's."""
        claim = self.claim
        rule = (ties or claim.ties) if claim.has_tie_rule else "success"

        def succeeds(gamma: Array) -> Array:
            if claim.against_optimum:
                return reaches(-gamma, -claim.gamma0)
            return reaches(gamma, claim.gamma0) if rule == "success" else gamma > 0

        dropped = (self.equal | (self.a_failed & self.b_failed)) & (rule == "drop")
        success = succeeds(self.at_worst)
        return Outcomes(~dropped, success, succeeds(self.at_best) & ~success)


@dataclass(frozen=True, kw_only=True)
class AboutHypothesis(Result):
    hypothesis: Key
    """Its id."""
    algorithm: str
    """The algorithm that the claim is about."""
    against: str
    """Its rival, or `optimum`."""
    measure: str
    """The measure's name."""
    gamma0: Parameter
    """The threshold of a success."""
    p0: Parameter
    """The claimed share."""
    p1: Parameter | None
    """The true share that was planned for."""
    goal: Annotated[str, Quantity.WORD]
    """`refute` or `establish`: what power and sample size are about."""
    case: int
    """1 for at least p0, 2 for at most, 3 for exactly."""
    alpha: Parameter
    """The level of the test."""
    beta: Parameter
    """1 less the planned power."""
    tie_rule: str | None
    """What a tie counts as, where that matters."""
    datasets: list[str] | None
    """Those that are pooled, if the claim names them."""

    def marks(self, quantity: Quantity) -> tuple[float, ...]:
        return {Quantity.P_VALUE: (self.alpha,), Quantity.SHARE: (self.p0,)}.get(quantity, ())


_About = TypeVar("_About", bound=AboutHypothesis)


def described(claim: Hypothesis, study: Study) -> dict[str, Any]:
    """Gives the fields of AboutHypothesis."""
    shared = {"algorithm", "against", "gamma0", "p0", "p1", "case", "alpha", "beta", "datasets"}
    return claim.model_dump(include=shared) | {
        "hypothesis": claim.id,
        "goal": claim.goal,
        "measure": study.spec.measure_of(claim),
        "tie_rule": claim.ties if claim.has_tie_rule else None,
    }


def _gamma(claim: Hypothesis, a: Array, b: Array) -> Array:
    """Without a value of its own the algorithm loses, whatever its rival did."""
    if claim.against_optimum:
        return relative_excess(a, b)
    return np.where(np.isinf(a), -np.inf, relative_excess(b, a))


def _sides(claim: Hypothesis, study: Study, found: Comparable, losses: Array) -> list[Array]:
    """Gives the algorithm's losses, and its rival's or the optimum's."""
    own, other = losses[:, found.columns[0]].T
    measure = study.spec.measure_of(claim)
    if claim.against_optimum:
        other = study.spec.measures[measure].sign * study.data.optimum(measure)[found.rows]
    return [own, other]


def _bounded(claim: Hypothesis, study: Study, found: Comparable, known: Array) -> Gains:
    sign = study.spec.measures[study.spec.measure_of(claim)].sign
    (a, b), (a_most, b_most), kept = (
        [side[known] for side in _sides(claim, study, found, matrix)]
        for matrix in (found.losses, found.upper, sign * found.values)
    )
    a_charged, b_charged = a_most > a, b_most > b
    at_worst = _gamma(claim, a_most, b)
    if not claim.against_optimum:
        at_worst[a_charged] = -1  # b/a − 1, however long a would have run
    return Gains(
        claim=claim,
        rows=found.rows[known],
        a=a,
        b=b,
        gamma=_gamma(claim, a, b),
        at_worst=at_worst,
        at_best=_gamma(claim, a, b_most),
        a_failed=np.isinf(a_most),
        b_failed=np.isinf(b_most),
        finished=np.where(a_charged | b_charged, np.nan, _gamma(claim, *kept)),
        dropped=int(np.sum(~known)),
        found=found,
    )


def _gains_of(claim: Hypothesis, study: Study) -> Gains:
    data, measure = study.data, study.spec.measure_of(claim)
    if claim.against_optimum and study.spec.denies_optimum(measure):
        raise Unsuitable(
            f"hypothesis {claim.id!r} sets {measure!r} against the optimum, which is that of "
            f"{study.spec.optimum_of!r}",
            "Correct its `measure`, or `optimum_of`.",
        )
    pooled = data.runs.datasets.where(lambda name: not claim.datasets or name in claim.datasets)
    names = [claim.algorithm] if claim.against_optimum else [claim.algorithm, claim.against]
    found = comparable(data, measure, np.flatnonzero(pooled), names, [(0, len(names) - 1)])
    known = np.isnan(_sides(claim, study, found, found.losses)).sum(axis=0) == 0
    rows = found.rows[known]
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
    gains = _bounded(claim, study, found, known)
    if not gains.outcomes().tested.any():
        raise Unsuitable(
            f"hypothesis {claim.id!r} drops ties, and all {len(rows)} instances are ties, so "
            "nothing is left to test",
            "Use `ties: success` or `ties: failure`.",
        )
    return gains


def gains_of(claim: Hypothesis, study: Study) -> Gains:
    return study.once(("gains", claim.id), lambda: _gains_of(claim, study))


def gamma_columns(outcome: Outcome[Any, _About], study: Study, measure: str) -> Iterator[Column]:
    """Gives the table of values each tested hypothesis's γ, after any optimum."""
    tested = {result.hypothesis for result in outcome.results if result.measure == measure}
    claims = [claim for claim in study.spec.hypotheses if claim.id in tested]
    if any(claim.against_optimum for claim in claims):
        yield Column("Optimum", study.data.optimum(measure), formats.exact)
    columns: dict[str, Array] = {}
    for claim in claims:
        header = f"γ, {study.label(claim.algorithm)} against {study.label(claim.against)}"
        gamma = columns.setdefault(header, np.full(len(study.data.instances), np.nan))
        gains = gains_of(claim, study)
        gamma[gains.rows] = gains.gamma
    yield from (Column(header, gamma, formats.relative) for header, gamma in columns.items())
