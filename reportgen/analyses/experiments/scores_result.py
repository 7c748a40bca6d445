"""The options and the result of the analysis of aggregate scores."""

from dataclasses import dataclass, replace
from typing import Annotated, Literal, Self

from pydantic import Field

from reportgen import limits
from reportgen.analyses.experiments.normalising import Normalisation, ScoredRuns
from reportgen.analyses.instance_pool import PoolResult
from reportgen.document.notation import PLAIN, Notation
from reportgen.engine.results import Ordering, unstored
from reportgen.spec.markers import AlgorithmName
from reportgen.spec.options import MeasuresOptions
from reportgen.stats.aggregates import Resampled, Sample
from reportgen.stats.common import Interval
from reportgen.stats.quantities import (
    CountedNames,
    Key,
    Parameter,
    PValue,
    Quantity,
    QuotedName,
    Share,
)


class ScoresOptions(MeasuresOptions):
    """Aggregates a few runs on each of a fixed set of instances, with bootstrap intervals."""

    kind: Literal["scores"] = "scores"
    normalise: Normalisation | Literal["auto"] = "auto"
    """`reference` maps `score_zero` and `score_one` to 0 and 1, and `range` each instance's worst
    and best mean. `auto` is `reference` where the instances have those scores, and else `none`."""
    control: AlgorithmName | None = None
    """Compares only this algorithm with each other one. Default: all pairs."""
    resamples: Annotated[int, Field(ge=100, le=limits.RESAMPLES)] | None = None
    """The size of the bootstrap. Default: 10,000, and fewer in very large studies."""
    seed: Annotated[int, Field(ge=0)] = 0
    """Fixes the resamples."""


@dataclass(frozen=True, kw_only=True)
class Score:
    algorithm: Key
    """The algorithm's name."""
    runs: int
    """Its runs with a value on the `n` instances."""
    failed: int
    """Its runs that failed, on any instance."""
    iqm: float
    """The interquartile mean, which is the mean of the middle half of those runs."""
    iqm_interval: Interval | None
    """Its percentile interval, which is null if nothing can be resampled."""
    mean: float
    """The mean of its means on the instances."""
    mean_interval: Interval | None
    """Its percentile interval."""
    median: float
    """The median of its means on the instances."""
    median_interval: Interval | None
    """Its percentile interval, which is only approximate."""


@dataclass(frozen=True, kw_only=True)
class Pair:
    a: Key
    """The algorithm that comes first in the study."""
    b: Key
    """The other algorithm."""
    p_improvement: Share
    """The chance that a run of a beats a run of b on the same instance, with ties halved."""
    p_improvement_interval: Annotated[Interval, Quantity.SHARE] | None
    """Its percentile interval."""
    iqm_difference: float
    """The interquartile mean of a, less that of b."""
    iqm_difference_interval: Interval | None
    """Its unadjusted percentile interval."""
    p_value: PValue | None
    """The test of that difference, adjusted by Bonferroni. It is null where there is no test."""
    a_failed: int
    """The instances on which a run of a failed, and none of b."""
    b_failed: int
    """The instances on which a run of b failed, and none of a."""
    better: QuotedName | None
    """The algorithm that the test and the interval favour, unless it alone failed somewhere."""

    def seen_from(self, name: str) -> Self:
        """Returns the same pair with this algorithm as a."""
        if name == self.a:
            return self
        chances, gaps = self.p_improvement_interval, self.iqm_difference_interval
        return replace(
            self,
            a=self.b,
            b=self.a,
            p_improvement=1 - self.p_improvement,
            p_improvement_interval=chances and (1 - chances[1], 1 - chances[0]),
            iqm_difference=0.0 - self.iqm_difference,
            iqm_difference_interval=gaps and (0.0 - gaps[1], 0.0 - gaps[0]),
            a_failed=self.b_failed,
            b_failed=self.a_failed,
        )


@dataclass(frozen=True, kw_only=True)
class ScoresResult(PoolResult):
    alpha: Parameter
    """The joint level of the tests. Each interval has the level 1 − α."""
    normalise: Annotated[Normalisation, Quantity.NAME]
    """How the scores were normalised."""
    direction: Literal["maximize", "minimize"]
    """Whether higher or lower scores are better, once they are normalised."""
    n: int
    """The instances that count."""
    incomplete: CountedNames
    """The instances left out because some algorithm has no value on them."""
    without_reference: CountedNames
    """The instances left out because they lack a reference score."""
    zero_range: CountedNames
    """The instances left out because the values for 0 and 1 are equal."""
    resampled: Annotated[Resampled, Quantity.NAME] | None
    """What the bootstrap draws. It is null if there is nothing to draw."""
    resamples: int
    """The size of the bootstrap."""
    seed: int
    """The seed of the bootstrap."""
    control: QuotedName | None
    """The control that the options name."""
    algorithms: list[Score]
    """The aggregates of each algorithm, in the study's order."""
    pairs: list[Pair]
    """All pairs, or those with the control."""
    leader: QuotedName
    """The algorithm with the best interquartile mean, and among equals the first."""
    lead: Pair | None
    """The pair that the finding quotes: the leader, as a, and its closest rival or the control."""
    runs: ScoredRuns = unstored()
    samples: list[Sample] = unstored()

    @property
    def notation(self) -> Notation:
        """A normalised score has no unit."""
        measure = self.runs.pool.data.spec.measures[self.measure]
        return Notation.of(measure) if self.normalise == "none" else PLAIN

    @property
    def covered(self) -> list[str]:
        return [one.algorithm for one in self.algorithms]

    @property
    def best_first(self) -> list[Score]:
        return sorted(
            self.algorithms,
            key=lambda one: (one.algorithm != self.leader, -self.runs.orientation * one.iqm),
        )

    @property
    def reference(self) -> str:
        """Gives the algorithm that the table and the figure of pairs compare with."""
        return self.control or self.leader

    @property
    def rivals(self) -> list[Pair]:
        """Gives the pairs of the reference, as a, with each other algorithm, the best first."""
        name = self.reference
        own = (pair.seen_from(name) for pair in self.pairs if name in (pair.a, pair.b))
        by_rival = {pair.b: pair for pair in own}
        return [by_rival[one.algorithm] for one in self.best_first if one.algorithm != name]

    def of(self, name: str) -> Score:
        return self.algorithms[self.covered.index(name)]

    def marks(self, quantity: Quantity) -> tuple[float, ...]:
        return {Quantity.P_VALUE: (self.alpha,), Quantity.SHARE: (0.5,)}.get(quantity, ())

    def ordering(self) -> Ordering:
        verdicts = frozenset(
            (pair.better, pair.seen_from(pair.better).b) for pair in self.pairs if pair.better
        )
        subject = self.dataset, (self.measure,)
        return Ordering(
            subject,
            self.covered,
            verdicts,
            is_tested=True,
            pooled=self.pooled,
            basis="trimmed_mean",
        )
