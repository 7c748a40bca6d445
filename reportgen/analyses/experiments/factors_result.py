"""The options and the result of the analysis of factors."""

from dataclasses import dataclass
from typing import Annotated, Literal

from reportgen.analyses.experiments.design import Design
from reportgen.analyses.instance_pool import Pool, PoolResult
from reportgen.analyses.paired.scales import Scale
from reportgen.data.comparable import Comparable
from reportgen.engine.results import unstored
from reportgen.spec.fields import Name, Text
from reportgen.spec.options import MeasuresOptions
from reportgen.stats.common import Interval, rejects
from reportgen.stats.quantities import CountedNames, Key, Parameter, PValue, Quantity, QuotedName

Unit = Literal["instance", "run", "sample", "data set"]
Test = Literal["t", "corrected_t", "clustered_t"]


class FactorsOptions(MeasuresOptions):
    """Gives the ablation table, and the effects and interactions of the study's `factors`."""

    kind: Literal["factors"] = "factors"
    base: dict[Name, Text] = {}
    """Each factor's base level. Default: the one that most configurations have."""
    scale: Scale | Literal["auto"] = "auto"
    """`auto`: gaps with an optimum, ratios for times and wide ranges, else differences."""


@dataclass(frozen=True, kw_only=True)
class Configuration:
    algorithm: Key
    """The configuration's name."""
    levels: dict[str, str]
    """Its level of each factor."""
    mean: float | None
    """Its mean on the `n_complete` instances. It is null if it has no value."""
    sd: float | None
    """The standard deviation over what `spread_over` names."""
    change: float | None
    """Its mean, less that of the base configuration."""
    failed: int
    """The number of its runs that failed."""


@dataclass(frozen=True, kw_only=True)
class Contrast:
    factor: Key
    """The factor's name."""
    level: Key
    """The level that is compared with the factor's base level."""
    contexts: int
    """The pairs, or for an interaction the sets of four, that differ in nothing else."""
    n: int
    """The units with a value, on which the estimate and the test rest."""
    estimate: float | None
    """The mean difference, the geometric mean ratio, or the mean difference of the gaps."""
    interval: Interval | None
    """Its unadjusted t interval. It is null with too few units."""
    p_value: PValue | None
    """The t-test's, with Holm's adjustment over the effects, or over the interactions."""


@dataclass(frozen=True, kw_only=True)
class Effect(Contrast):
    base: QuotedName
    """The factor's base level. The estimate is of the level against it."""
    level_failed: int
    """The units on which a configuration with the level failed, and its twin did not."""
    base_failed: int
    """The units on which a configuration with the base level failed, and its twin did not."""
    better: QuotedName | None
    """The level or the base, by the test. It is never one that failed alone."""


@dataclass(frozen=True, kw_only=True)
class Interaction(Contrast):
    other_factor: Key
    """The second factor. The estimate is the effect at its level, against that at its base."""
    other_level: Key
    """The second factor's level."""


@dataclass(frozen=True, kw_only=True)
class Reversal:
    factor: Key
    """The factor whose effect changes its sign."""
    level: Key
    """The level whose effect that is."""
    other_factor: Key
    """The factor with which it has a significant interaction."""
    helps_at: QuotedName
    """A level of that factor at which the effect's unadjusted interval is wholly good."""
    hurts_at: QuotedName
    """A level at which it is wholly bad."""


@dataclass(frozen=True, kw_only=True)
class FactorsResult(PoolResult):
    alpha: Parameter
    """The joint level of the tests of the effects, and that of the interactions."""
    scale: Annotated[Scale, Quantity.NAME]
    """What the estimates are."""
    test: Test
    """The kind of t-test."""
    clusters: int | None
    """The number of clusters, if the instances come in them."""
    unit: Unit
    """What the tests count."""
    base: dict[str, str]
    """Each factor's base level."""
    base_configuration: QuotedName | None
    """The configuration with all base levels, if there is one."""
    best: QuotedName | None
    """The configuration with the best mean, and among equals the first."""
    n: int
    """All instances."""
    n_complete: int
    """The instances on which every configuration with any value has one."""
    spread_over: Literal["runs", "instances"] | None
    """Whether `sd` is over runs, each averaged over the instances, or over the instances."""
    configurations: list[Configuration]
    """The configurations, in the study's order."""
    ambiguous: CountedNames
    """The configurations that enter no effect because another has the same levels."""
    effects: list[Effect]
    """An effect for each level that has a context."""
    interactions: list[Interaction]
    """An interaction for each two levels whose four configurations exist."""
    reversals: list[Reversal]
    """The effects that a significant interaction reverses."""
    design: Design = unstored()
    pool: Pool = unstored()
    found: Comparable | None = unstored()  # with a pair for each context

    @property
    def covered(self) -> list[str]:
        return [one.algorithm for one in self.configurations]

    @property
    def tested(self) -> list[Effect]:
        return [effect for effect in self.effects if effect.p_value is not None]

    @property
    def is_sweep(self) -> bool:
        """Tells whether nothing is tested, and the factors take many levels."""
        return not self.tested and len(self.design.changes) > 2 * len(self.base)

    def is_significant(self, contrast: Contrast) -> bool:
        return contrast.p_value is not None and bool(rejects(contrast.p_value, self.alpha))

    def of(self, name: str) -> Configuration:
        return self.configurations[self.covered.index(name)]

    def marks(self, quantity: Quantity) -> tuple[float, ...]:
        return (self.alpha,) if quantity is Quantity.P_VALUE else ()
