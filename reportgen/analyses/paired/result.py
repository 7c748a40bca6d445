"""The options and the result of a paired comparison."""

from dataclasses import dataclass, replace
from typing import Annotated, Literal, Self, cast

import numpy as np

from reportgen.analyses.paired.scales import Scale
from reportgen.data.comparable import Comparable
from reportgen.engine.results import Basis, Scoped, unstored
from reportgen.spec.markers import AlgorithmName
from reportgen.spec.options import MeasuresOptions
from reportgen.stats.common import Array, Interval, rejects
from reportgen.stats.paired import ScaledValues
from reportgen.stats.quantities import Key, Parameter, PValue, Quantity, QuotedName, TwoDecimals

Test = Literal["signed_rank", "t", "corrected_t", "clustered_t"]


class ComparisonOptions(MeasuresOptions):
    """Compares algorithms pair by pair: who is better, how often, and by how much."""

    kind: Literal["comparison"] = "comparison"
    control: AlgorithmName | None = None
    """Compare each algorithm with this one only. Default: all pairs."""
    scale: Scale | Literal["auto"] = "auto"
    """`auto`: gaps with an optimum, ratios for times and wide ranges, else differences."""
    test: Literal["signed_rank", "t"] = "signed_rank"
    """`t` is the paired t-test, for three to five instances. Folds and clusters have their own."""


@dataclass(frozen=True, kw_only=True)
class Pair:
    a: Key
    """The algorithm that comes first in the study."""
    b: Key
    """The other."""
    n: int
    """The instances on which neither is missing; a failed run is not missing."""
    wins: int
    """Those on which a is better."""
    ties: int
    """Those on which they are equal, or both failed."""
    losses: int
    """Those on which b is better."""
    decided_by_failure: int
    """Those on which only one of them failed."""
    n_valued: int
    """Those on which both have a value, and on which the estimate rests."""
    estimate: float | None
    """The mean of a − b, the geometric mean of a/b, or the mean difference of the gaps."""
    interval: Interval | None
    """Its unadjusted t interval."""
    p_value: PValue
    """Of the test, with Holm's adjustment over the pairs."""
    better: QuotedName | None
    """By that test."""
    shared_runs_only: int
    """The instances on which runs were left out, so that both count alike."""

    @property
    def worse(self) -> str | None:
        return self.better and self.other_than(self.better)

    def ahead_on_average(self, scale: Scale, sign: int) -> str | None:
        """Gives the one that the whole interval favours. `sign` turns scaled values into losses."""
        sides = {sign * np.sign(end - (scale == "ratio")) for end in self.interval or ()}
        return self.a if sides == {-1} else self.b if sides == {1} else None

    @property
    def varies(self) -> bool:
        """Tells whether there is an interval that is more than a point."""
        return self.interval is not None and not np.isclose(*self.interval, rtol=1e-9, atol=0)

    def other_than(self, name: str) -> str:
        return self.b if name == self.a else self.a

    def seen_from(self, name: str, scale: Scale) -> Self:
        """Turns the pair so that this algorithm is a."""
        if name == self.a:
            return self

        def turned(value: float) -> float:
            return 1 / value if scale == "ratio" else 0.0 - value

        return replace(
            self,
            a=self.b,
            b=self.a,
            wins=self.losses,
            losses=self.wins,
            estimate=None if self.estimate is None else turned(self.estimate),
            interval=self.interval and (turned(self.interval[1]), turned(self.interval[0])),
        )


@dataclass(frozen=True, kw_only=True)
class PooledPair(Pair):
    a_solved: int
    """The instances that both ran, and on which a has no failed run."""
    b_solved: int
    """The same for b."""
    carried_by: QuotedName | None
    """The data set or class without which the verdict's lead is gone; sought for the reference."""
    charged: list[str]
    """Those of the two whose charged times enter the estimate."""
    p_value_of_means: PValue | None
    """Of the same test on the means of the data sets, if there are three or more."""
    is_confirmed: bool | None
    """Whether that test finds the same algorithm better; null if there is nothing to confirm."""


@dataclass(frozen=True, kw_only=True)
class Headline(Pair):
    """Holds the pair that the finding gives. Here a is the algorithm that the finding is about."""

    a_failed: int
    """The instances that both ran, and on which a has a failed run."""
    b_failed: int
    """The same for b."""
    a_mean: float | None
    """The mean value of a where both have one."""
    b_mean: float | None
    """The same for b."""
    charged: list[str] = unstored()


@dataclass(frozen=True, kw_only=True)
class Standing:
    algorithm: Key
    """Its name."""
    mean_place: TwoDecimals | None
    """On the instances where none is missing; a failed run comes last."""
    mean: float | None
    """Where all have a value: the mean, the geometric mean or the mean gap."""
    solved: int
    """The instances on which it has a value and no failed run."""


@dataclass(frozen=True, kw_only=True)
class Group:
    dataset: Key | None
    """The data set, if the group is one."""
    class_: Key | None
    """The class, if the group is one."""
    pairs: list[Pair]
    """Adjusted within the group. Of very many, those with the `reference`."""

    @property
    def name(self) -> str:
        return self.dataset or self.class_ or ""


@dataclass(frozen=True)
class Reversal:
    group: Group
    pair: Pair  # within the group, with the pooled winner as a


@dataclass(frozen=True, kw_only=True)
class ComparisonResult(Scoped):
    alpha: Parameter
    """The joint level of the tests."""
    scale: Annotated[Scale, Quantity.NAME]
    """What the estimates are."""
    test: Test
    """`corrected_t` is for overlapping samples of one data set, and `clustered_t` for clusters."""
    clusters: int | None
    """How many there are, if the instances come in clusters."""
    unit: Literal["instance", "sample", "data set"]
    """What the pairs count."""
    datasets: list[str]
    """Those that are pooled; empty if the study has none."""
    n: int
    """All instances, or the samples of the only one."""
    n_complete: int
    """Those on which no algorithm is missing."""
    n_valued: int
    """Those on which every algorithm has a value."""
    control: QuotedName | None
    """As the options name it."""
    leader: QuotedName | None
    """Of those that no `better` goes against, the one with the best mean place."""
    reference: QuotedName
    """What the table compares with: the control, else the first that nothing beats."""
    can_reject: bool
    """Whether any outcome could have been significant with so few."""
    algorithms: list[Standing]
    """By mean place; if most instances are incomplete, by the share of wins in their pairs."""
    headline: Headline
    """The pair that the finding gives."""
    pairs: list[PooledPair]
    """All, or those with the control."""
    by_dataset: Annotated[list[Group], Quantity.UNQUOTED]
    """The same figures within each data set, if there are several."""
    by_class: Annotated[list[Group], Quantity.UNQUOTED]
    """The same figures within each class, if there are several."""
    reversals: list[Reversal] = unstored()
    compared: list[str] = unstored()  # in the order of the first columns of `values`
    found: Comparable = unstored()  # its pairs are in the order of `pairs`
    values: ScaledValues = unstored()
    sign: int = unstored()  # turns the measure's own values into losses

    @property
    def rows(self) -> Array:
        """Gives the instance of each row of `values`."""
        return self.found.rows

    def index_of(self, a: str, b: str) -> int:
        return next(at for at, pair in enumerate(self.pairs) if {pair.a, pair.b} == {a, b})

    def columns_of(self, a: str, b: str) -> list[int]:
        """Gives the two columns of `values` that hold this pair's comparable runs."""
        index = self.index_of(a, b)
        columns = self.found.columns[index].tolist()
        return columns if self.pairs[index].a == a else columns[::-1]

    @property
    def basis(self) -> Basis:
        return cast(Basis, f"{'ranked' if self.test == 'signed_rank' else 'mean'}_{self.scale}")

    def ahead_on_average(self, pair: Pair) -> str | None:
        return pair.ahead_on_average(self.scale, self.values.sign)

    def is_clear(self, pair: Pair) -> bool:
        """Tells whether the pair has a verdict that the interval of its mean bears out."""
        return pair.better is not None and self.ahead_on_average(pair) == pair.better

    @property
    def is_withheld(self) -> bool:
        """Tells whether a test of means would have decided the featured pair but for failures."""
        return not self.headline.better and bool(rejects(self.headline.p_value, self.alpha))

    @property
    def has_failures(self) -> bool:
        return bool(self.found.has_failure.any())

    @property
    def has_unclear_verdicts(self) -> bool:
        return any(pair.better and not self.is_clear(pair) for pair in self.rivals)

    @property
    def is_sparse(self) -> bool:
        """Tells whether most instances lack some algorithm, so that places would rest on a few."""
        return 2 * self.n_complete < self.n

    @property
    def is_binary(self) -> bool:
        """Tells whether the values say only if an instance was got right."""
        values = self.values.values[np.isfinite(self.values.values)]
        is_score = self.values.sign < 0 and self.scale == "difference" and self.unit != "data set"
        return is_score and not self.values.failed.any() and bool(np.isin(values, (0, 1)).all())

    @property
    def libraries(self) -> tuple[str, ...]:
        return ("statsmodels",) if self.clusters else ()

    @property
    def pooled(self) -> tuple[str, ...]:
        return tuple(self.datasets)

    @property
    def covered(self) -> list[str]:
        return self.compared

    @property
    def significant(self) -> int:
        return sum(pair.better is not None for pair in self.pairs)

    @property
    def rivals(self) -> list[PooledPair]:
        """Gives the pairs with the reference, by the other's mean place."""
        own = (pair for pair in self.pairs if self.reference in (pair.a, pair.b))
        by_other = {pair.other_than(self.reference): pair for pair in own}
        return [by_other[one.algorithm] for one in self.algorithms if one.algorithm in by_other]

    @property
    def unconfirmed(self) -> list[tuple[str | None, str | None]]:
        """Lists the unconfirmed pairs, those of the reference first."""
        doubtful = [pair for pair in self.pairs if pair.is_confirmed is False]
        doubtful.sort(key=lambda pair: self.reference not in (pair.a, pair.b))
        return [(pair.better, pair.worse) for pair in doubtful]

    def marks(self, quantity: Quantity) -> tuple[float, ...]:
        return (self.alpha,) if quantity is Quantity.P_VALUE else ()
