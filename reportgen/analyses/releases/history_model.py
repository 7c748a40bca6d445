"""The options and the result of a release history."""

from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from reportgen.engine.results import Scoped, unstored
from reportgen.spec.fields import Amount, Name, as_list
from reportgen.spec.markers import MeasureName
from reportgen.spec.options import TimeOptions
from reportgen.stats.common import Array
from reportgen.stats.quantities import CountedNames, Key, Parameter, QuotedName, Ratio


class HistoryOptions(TimeOptions):
    """Finds the builds at which a measure changed, in the whole suite or in one class."""

    kind: Literal["release_history"] = "release_history"
    measure: MeasureName | None = None
    """Default: the measure with a limit, or the only one."""
    max_slowdown: Amount = 0.05
    """A change that is worse by more than this is a regression; 0.05 is 5%."""
    min_time: Annotated[float, Field(gt=0)] | None = None
    """Smaller values are raised to this. Default: the smallest positive value."""
    fail_on_regression: bool = False
    """Whether an open regression exits with status 3."""
    accepted: Annotated[
        list[Name], BeforeValidator(as_list, json_schema_input_type=list[Name] | Name)
    ] = []
    """The builds of regressions that are not to be mended."""


@dataclass(frozen=True, kw_only=True)
class Movement:
    build: Key
    """The first after the step, or the first of the drift."""
    class_: Key | None
    """Null for the whole suite. A class is judged against the rest."""
    until: QuotedName | None
    """The last build of a drift."""
    earliest: QuotedName
    """The first build at which the step may have come."""
    latest: QuotedName
    """The last."""
    ratio: Ratio
    """Of the level after it to the level before."""
    interval: tuple[Ratio, Ratio]
    """Given its place."""
    state: Literal["open", "accepted", "won_back", "tolerated", "improvement"]
    """`tolerated` is a worsening within `max_slowdown`, or only against the other classes."""
    moved_most: list[str]
    """Instances, by their own ratios."""


@dataclass(frozen=True)
class Track:
    """The levels of the suite, or of a class against the rest, as logarithms."""

    levels: Array
    fitted: Array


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
    tracks: dict[str | None, Track] = unstored()

    @property
    def fails(self) -> bool:
        return self.exits_with_failure

    @property
    def movements(self) -> list[Movement]:
        return sorted([*self.changes, *self.drifts], key=lambda one: self.builds.index(one.build))
