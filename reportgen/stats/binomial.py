"""The exact binomial test of a share of successes. Cases: 1 at least, 2 at most, 3 exactly."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal

import numpy as np
from scipy import special

from reportgen.stats.common import TIE_TOLERANCE, Array, rejects, tied
from reportgen.stats.quantities import (
    PValue,
    Quantity,
    Share,
)

Verdict = Literal["refuted", "established", "not_refuted"]


@dataclass(frozen=True, kw_only=True)
class BinomialTest:
    n: int
    """The instances that are tested."""
    successes: int
    """Those that are certain."""
    undetermined: int
    """The instances on which a charged time leaves the outcome open."""
    share: Share
    """Of certain successes."""
    p_value: PValue
    """Of the test that would refute the claim."""
    p_established: PValue | None
    """Of the opposite test; null in case 3."""
    verdict: Annotated[Verdict, Quantity.WORD]
    """`refuted`, `established` or `not_refuted`."""
    interval: tuple[Share, Share]
    """Clopper and Pearson's, from the certain successes to the possible ones."""
    level: Share
    """Of the interval."""


def at_least(x: Any, n: Any, p: float) -> Array:
    """Gives P(X ≥ x)."""
    inside = np.clip(x, 1, n)
    return np.where(x <= 0, 1.0, np.where(x > n, 0.0, special.betainc(inside, n - inside + 1, p)))


def at_most(x: Any, n: Any, p: float) -> Array:
    """Gives P(X ≤ x)."""
    return at_least(n - x, n, 1 - p)


def p_values(
    x: Any, n: int, p0: float, case: int, undetermined: int = 0
) -> tuple[Array, Array | None]:
    """Gives the p-values that would refute and establish the claim.

    An open outcome helps neither.
    """
    low, high = at_most(x + undetermined, n, p0), at_least(x, n, p0)
    if case == 3:
        return np.minimum(1, 2 * np.minimum(low, high)), None
    return (low, high) if case == 1 else (high, low)


def decide(p_value: float, p_established: float | None, alpha: float) -> Verdict:
    if rejects(p_value, alpha):
        return "refuted"
    if p_established is not None and rejects(p_established, alpha):
        return "established"
    return "not_refuted"


def tail_alpha(alpha: float, case: int) -> float:
    return alpha / 2 if case == 3 else alpha


def binomial_test(
    x: int, n: int, p0: float, case: int, alpha: float, undetermined: int = 0
) -> BinomialTest:
    refuting, establishing = p_values(x, n, p0, case, undetermined)
    p_established = None if establishing is None else float(establishing)
    tail, most = tail_alpha(alpha, case), x + undetermined
    return BinomialTest(
        n=n,
        successes=x,
        undetermined=undetermined,
        share=x / n,
        p_value=float(refuting),
        p_established=p_established,
        verdict=decide(float(refuting), p_established, alpha),
        interval=(
            float(special.betaincinv(x, n - x + 1, tail)) if x else 0.0,
            float(special.betaincinv(most + 1, n - most, 1 - tail)) if most < n else 1.0,
        ),
        level=1 - 2 * tail,
    )


def relative_excess(value: Array, reference: Array) -> Array:
    """Gives (value − reference)/|reference| of losses, where +∞ is a run without a value."""
    with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
        excess = (value - reference) / np.abs(reference)
    return np.where(tied(value, reference), 0.0, np.where(np.isinf(reference), -np.inf, excess))


def reaches(gamma: Array, gamma0: float) -> Array:
    """Tells whether γ ≥ γ0, and absorbs rounding: 3 against 3.3 meets 0.1."""
    return gamma >= gamma0 - (TIE_TOLERANCE * (1 + abs(gamma0)) if gamma0 else 0)
