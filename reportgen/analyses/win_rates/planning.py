"""How many instances a hypothesis needs, and what those at hand can detect."""

from dataclasses import dataclass

from reportgen.engine.study import Study
from reportgen.spec.hypotheses import Hypothesis
from reportgen.stats import power
from reportgen.stats.quantities import Share


def derive(claim: Hypothesis, study: Study) -> power.SampleSize | None:
    if (p1 := claim.p1) is None:
        return None
    design = (claim.p0, p1, claim.planned_case, claim.alpha, claim.beta)
    return study.once(("sample size", design), lambda: power.sample_size(*design))


@dataclass(frozen=True, kw_only=True)
class Reach:
    """Holds what the available instances can detect."""

    power: Share | None
    """Against p1, of the test that serves the goal."""
    detectable_low: Share | None
    """The nearest share below p0 that refutes the claim with power 1 − β."""
    detectable_high: Share | None
    """The nearest such share above p0."""


def reach(claim: Hypothesis, n: int) -> Reach:
    low, high = power.detectable(n, claim.p0, claim.case, claim.alpha, claim.beta)
    chance = claim.p1 and power.power(n, claim.p0, claim.p1, claim.planned_case, claim.alpha)
    return Reach(power=chance, detectable_low=low, detectable_high=high)
