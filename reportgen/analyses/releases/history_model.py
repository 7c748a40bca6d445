"""The options and the result of a release history."""

from dataclasses import dataclass
from itertools import zip_longest
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from reportgen.engine.results import Scoped, unstored
from reportgen.spec.fields import Amount, Name, as_list
from reportgen.spec.markers import MeasureName
from reportgen.spec.options import TimeOptions
from reportgen.stats.common import Array
from reportgen.stats.held_levels import State
from reportgen.stats.quantities import CountedNames, Key, Parameter, Quantity, QuotedName, Ratio


class HistoryOptions(TimeOptions):
    """Lists the regressions of the suite, of classes and of instances, and when each came."""

    kind: Literal["release_history"] = "release_history"
    measure: MeasureName | None = None
    """Default: the measure with a limit, or the only one."""
    max_slowdown: Amount = 0.05
    """A change that is worse by more than this is a regression; 0.05 is 5%."""
    max_instance_slowdown: Amount | None = None
    """The same for a single instance. Without it, one beyond 25% is named, and tolerated."""
    min_time: Annotated[float, Field(gt=0)] | None = None
    """Smaller values are raised to this. Default: the smallest positive value, or half of it
    where the measure is no duration."""
    fail_on_regression: bool = False
    """Whether an open regression exits with status 3."""
    accepted: Annotated[
        list[Name], BeforeValidator(as_list, json_schema_input_type=list[Name] | Name)
    ] = []
    """The builds whose changes are meant, besides those of `builds.accepted`."""


@dataclass(frozen=True, kw_only=True)
class Movement:
    build: Key
    """The first after the step, or the first of the drift."""
    class_: Key | None
    """Null for the whole suite."""
    until: QuotedName | None
    """The last build of a drift."""
    earliest: QuotedName
    """The first build at which the step may have come."""
    latest: QuotedName
    """The last."""
    ratio: Ratio
    """Of their own level after it to their level before."""
    interval: tuple[Ratio, Ratio]
    """Given its place."""
    state: Literal["open", "accepted", "won_back", "tolerated", "improvement"]
    """`tolerated` is a worsening that is no open regression, such as a small one."""
    moved_most: list[str]
    """Instances, by their own ratios."""
    listed_at: str | None = unstored()  # the build of the regression whose state it has


@dataclass(frozen=True, kw_only=True)
class Regression:
    build: QuotedName
    """The first that shows it."""
    kind: Literal["slower", "unsolved", "absent"]
    """`slower` stands for worse in any measure, and `absent` for having no row."""
    instances: CountedNames
    """Those whose own values moved at that build."""
    class_: QuotedName | None
    """Their class, if they are just that class."""
    is_suite: bool
    """Whether they are the whole suite."""
    state: State
    """`open`, `accepted`, `won_back` or `tolerated`."""
    earliest: QuotedName
    """The first build at which it may have come."""
    latest: QuotedName
    """The last."""
    until: QuotedName | None = None
    """The last build of a drift."""
    ratio: Ratio | None = None
    """The geometric mean, over the instances, of the median after it over the median before.

    It leaves out those with a median of 0, and is null if none is left.
    """
    zeros: int = 0
    """The instances that the ratio leaves out."""
    interval: tuple[Ratio, Ratio] | None = None
    """Its interval, given its place."""
    against_best: Ratio | None = None
    """The same for their present level over the best that they held, accepted steps aside."""
    crashes: int = 0
    """Of unsolved instances, those that crash. The others time out."""
    moved_most: list[str]
    """A few of the instances, the worst first."""
    before: float | None
    """The median of the first of those before it."""
    now: float | None = None
    """Its median at its present level, if the latest builds solve it on that machine."""
    back_at: float | None = None
    """Its value in the latest build, if that is nearer to its level before."""
    rows: list[int] = unstored()
    weight: float = unstored()  # how much of it is left, for the order on page one
    is_notable: bool = unstored()  # whether page one should name it, although it is not open
    is_from_held: bool = unstored()  # whether the level before it was a standard
    stopped_machine: str | None = unstored()  # theirs, if it has run nothing since they went


@dataclass(frozen=True)
class Panel:
    """Holds the levels of the suite or of a class, as logarithms."""

    levels: Array
    fitted: Array


@dataclass(frozen=True)
class Heat:
    """The matrices are instances × builds."""

    instances: list[str]
    logs: Array  # of each value over the instance's usual one; NaN unless it is solved
    ran: Array
    values: Array | None  # as they were measured, if that was on one machine


@dataclass(frozen=True, kw_only=True)
class HistoryResult(Scoped):
    alpha: Parameter
    """Intervals have level 1 − α."""
    max_slowdown: Parameter
    """Beyond it, a change is a regression."""
    builds: CountedNames
    """Oldest first."""
    n: int
    """The instances that some build solved."""
    noise: float | None
    """The deviation of a build's log level; null with too few builds to seek changes."""
    changes: list[Movement]
    """The steps, oldest first."""
    drifts: list[Movement]
    """The gradual changes."""
    outliers: CountedNames
    """The builds that differ from their neighbours, and count towards no step."""
    without_level: CountedNames
    """The builds that solved nothing."""
    open: CountedNames
    """The builds of regressions that are neither won back nor accepted."""
    exits_with_failure: bool
    """Whether the command exits with status 3."""
    regressions: Annotated[list[Regression], Quantity.UNQUOTED]
    """An entry for each event, oldest first."""
    open_count: int
    """How many of them are open."""
    machines: int
    """How many ran these builds. Values are compared only within each."""
    pull_request: QuotedName | None
    """A candidate that is no release, and that open regressions do not fail."""
    unmatched: list[str]
    """The accepted names that are no builds, and not older than the first."""
    zero_counts_as: float | None
    """What a value of 0 is raised to in levels and figures; null if there is none."""
    panels: dict[str | None, Panel] = unstored()
    heat: Heat = unstored()

    @property
    def fails(self) -> bool:
        return self.exits_with_failure

    @property
    def worst(self) -> list[Regression]:
        """Give the open regressions: the weightiest of each kind, then the next, and so on."""
        found = sorted(self.regressions, key=lambda one: -one.weight)
        kinds = (
            [one for one in found if one.state == "open" and one.kind == kind]
            for kind in ("unsolved", "slower", "absent")
        )
        return [one for rank in zip_longest(*kinds) for one in rank if one]

    @property
    def other_steps(self) -> list[str]:
        """Give the builds of the changes and regressions that are not open, the latest first."""
        builds = {one.build for one in self.regressions}
        builds.update(one.build for one in self.movements if one.state != "open")
        return [name for name in reversed(self.builds) if name in builds and name not in self.open]

    @property
    def movements(self) -> list[Movement]:
        return sorted([*self.changes, *self.drifts], key=lambda one: self.builds.index(one.build))
