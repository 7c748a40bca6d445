"""What the Bayesian tests find."""

import math
from dataclasses import dataclass, replace
from typing import Literal

from reportgen.analyses.instance_pool import PoolResult
from reportgen.analyses.posteriors.differences import Scale, Unit
from reportgen.data.comparable import Comparable
from reportgen.engine.results import unstored
from reportgen.stats.posteriors import Posterior
from reportgen.stats.quantities import Key, Parameter, Quantity, QuotedName, Share

Verdict = Literal["a_better", "equivalent", "b_better", "undecided"]
VERDICTS: tuple[Verdict, ...] = ("a_better", "equivalent", "b_better")


@dataclass(frozen=True, kw_only=True)
class Pair:
    a: Key
    """The algorithm that is listed first."""
    b: Key
    """The other."""
    n: int
    """The units that were compared."""
    p_a: Share
    """The probability that a is better by more than the rope."""
    p_rope: Share
    """The probability that they are practically equivalent."""
    p_b: Share
    """The probability that b is better by more than the rope."""
    verdict: Verdict
    """The one whose probability is at least 1 − α, if any; `equivalent` must fit the counts too."""
    within: int
    """The units whose difference lies in the rope."""
    a_beyond: int
    """Those on which a is better by more than the rope."""
    b_beyond: int
    """The same for b."""
    mean: float | None
    """The mean advantage of a, on the units that no failure decides."""
    decided_by_failure: int
    """Of the `n`, those that one side lost by a failed run."""
    left_out: int
    """The units with a missing value or two failures; for the t-test, with any failure."""
    posterior: Posterior = unstored()

    def seen_from(self, name: str) -> "Pair":
        """Turns the pair so that this algorithm is a."""
        if name == self.a:
            return self
        mirror: dict[Verdict, Verdict] = {"a_better": "b_better", "b_better": "a_better"}
        samples, student = self.posterior.samples, self.posterior.student
        return replace(
            self,
            a=self.b,
            b=self.a,
            p_a=self.p_b,
            p_b=self.p_a,
            verdict=mirror.get(self.verdict, self.verdict),
            a_beyond=self.b_beyond,
            b_beyond=self.a_beyond,
            mean=self.mean and -self.mean,
            posterior=Posterior(
                (self.p_b, self.p_rope, self.p_a),
                None if samples is None else samples[:, ::-1],
                student and (-student[0], student[1], student[2]),
            ),
        )


@dataclass(frozen=True, kw_only=True)
class BayesianResult(PoolResult):
    test: Literal["signed_rank", "correlated_t"]
    """The test that suits the units."""
    unit: Unit
    """What one difference is of: an instance, a data set's mean, or an overlapping sample."""
    scale: Scale
    """That of the differences and the rope."""
    rope: Parameter
    """Differences up to this size, either way, are practically none."""
    alpha: Parameter
    """A verdict needs a probability of 1 − α."""
    samples: int | None
    """Drawn from the posterior of the signed-rank test."""
    seed: int | None
    """Of those samples."""
    control: QuotedName | None
    """The algorithm that all others are compared with, if the spec names one."""
    focus: QuotedName
    """The control, or else the algorithm whose `p_a` exceed its `p_b` the most in sum."""
    pairs: list[Pair]
    """All pairs, or those with the control."""
    found: Comparable = unstored()  # its pairs are in the order of `pairs`

    def marks(self, quantity: Quantity) -> tuple[float, ...]:
        return (1 - self.alpha,) if quantity is Quantity.SHARE else ()

    @property
    def rivals(self) -> list[Pair]:
        """Gives the pairs with the focus, which is a in each."""
        return [one.seen_from(self.focus) for one in self.pairs if self.focus in (one.a, one.b)]

    @property
    def factor(self) -> float:
        """Gives the rope of a ratio, which is given as a logarithm."""
        return math.exp(self.rope)

    def probability(self, value: float) -> str:
        """Prints neither 0 nor 1, which no posterior can promise, and never rounds across 1 − α."""
        level = 1 - self.alpha
        least = max(3, math.ceil(-math.log10(self.alpha) - 1e-9))
        if min(value, 1 - value) < 10**-least and (self.rope or value):
            edge = 10**-least
            return f"<\xa0{edge:.{least}f}" if value < 0.5 else f">\xa0{1 - edge:.{least}f}"
        enough = (d for d in range(least, 12) if (round(value, d) >= level) == (value >= level))
        return f"{value:.{next(enough, 12)}f}"
