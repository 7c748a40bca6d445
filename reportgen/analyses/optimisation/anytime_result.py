"""The options and the result of the analysis `anytime`."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal

from reportgen.analyses.instance_pool import PoolResult
from reportgen.data.budgets import UnequalBudgets
from reportgen.engine.results import unstored
from reportgen.spec.fields import Amount, Some
from reportgen.spec.markers import MeasureName
from reportgen.spec.options import SelectionOptions
from reportgen.stats.quantities import Key, Parameter, Quantity, Share

Scale = Literal["gap", "value", "normalised"]


class AnytimeOptions(SelectionOptions):
    """Compares runs that were recorded along a `budget`."""

    kind: Literal["anytime"] = "anytime"
    measures: Some[MeasureName] | None = None
    """Default: all but times."""
    budgets: Some[Amount] | None = None
    """At which to compare. Default: four, spread over those that were recorded."""
    target: Amount = 0.01
    """The gap that counts as a success; 0.01 is 1%."""


@dataclass(frozen=True, kw_only=True)
class Course:
    algorithm: Key
    """The algorithm's name."""
    runs: int
    """Its runs on the `n` instances."""
    failed: int
    """Those that failed. They have no value at any budget."""
    successes: int
    """The runs that reach the target."""
    ert: float | None
    """The budget that all runs spent until they reached it or ended, for each success."""
    mean_gaps: list[float | None]
    """At each budget, the mean gap over the runs with a value, and then over instances."""
    mean_values: list[float | None]
    """The same for the values, or normalised values. It is empty if `scale` is gap."""
    without_value: list[int]
    """At each budget, the runs that failed or have no value yet."""

    def means(self, scale: Scale) -> list[float | None]:
        return self.mean_gaps if scale == "gap" else self.mean_values


@dataclass(frozen=True, kw_only=True)
class LeadChange:
    after: float
    """The last recorded budget with the old leader."""
    by: Annotated[float, Quantity.KEY]
    """The next recorded budget, which has the new one."""
    leaders: list[str]
    """The leaders from then on."""


@dataclass(frozen=True, kw_only=True)
class AnytimeResult(PoolResult):
    n: int
    """The instances that every algorithm ran, and on which some run has a value."""
    dropped: int
    """The other instances."""
    best_found: int
    """Of the `n`, those whose reference is the best value found, for lack of an optimum."""
    zero_references: int
    """Those whose reference is 0, so that their gaps are absolute."""
    scale: Scale
    """What is averaged: gaps, or with `value: last` the values, normalised if they can be."""
    dominant: str | None
    """An instance whose gaps or range of values far outweigh those of the others."""
    budgets: list[float]
    """The budgets, as the options give them."""
    budget_unit: str | None
    """What the budget counts, if that is known."""
    short_instances: int
    """The instances on which all runs end over a tenth sooner than the longest of the study."""
    short_runs: int
    """The runs that end over a tenth sooner than the last, and keep their value from then on."""
    unequal_budgets: UnequalBudgets | None
    """Given if the algorithms' median last budgets differ by more than a tenth."""
    target: Parameter
    """The gap that counts as a success."""
    algorithms: list[Course]
    """A course for each algorithm, in the study's order."""
    leaders: list[list[str]]
    """At each budget, the best means among the algorithms whose runs lack a value least often."""
    lead_changes: list[LeadChange]
    """Every change of lead up to the largest of the budgets."""
    lead_since: float | None
    """From here on the last leaders lead, and have the best mean if they do so at the end."""
    earlier_share: Share
    """How much of the way up to `lead_since` the last leaders were already ahead."""
    earlier_leaders: list[str]
    """The others that were in the lead before, unless all algorithms were level."""
    longest_leader: str | None
    """The one of those that led alone over more than half of the range of budgets."""
    traced: Any = unstored()  # the TracedRuns, from which the curves are drawn

    @property
    def is_absolute(self) -> bool:
        return self.zero_references == self.n

    @property
    def covered(self) -> list[str]:
        return [course.algorithm for course in self.algorithms]

    @property
    def last(self) -> int:
        """Returns the place of the largest among the budgets."""
        return self.budgets.index(max(self.budgets))

    def digits(self, index: int) -> int:
        """Gives the significant digits that tell the two best means at this budget apart."""
        means = (one.means(self.scale)[index] for one in self.algorithms)
        best = sorted(self.traced.sign * mean for mean in means if mean is not None)[:2]
        return next((n for n in range(3, 6) if len({f"{mean:.{n}g}" for mean in best}) > 1), 3)
