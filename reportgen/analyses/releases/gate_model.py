"""The options and the result of a release gate."""

from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import Field

from reportgen.analyses.releases.pairs import (
    ReleasePair,
    WrongAnswer,
)
from reportgen.analyses.solvers.running_times import DEFAULT_SHIFT
from reportgen.engine.results import Scoped, unstored
from reportgen.spec.fields import Amount, Name
from reportgen.spec.markers import (
    MeasureName,
    RefersTo,
    SetByFlag,
)
from reportgen.spec.options import TimeOptions
from reportgen.stats import timing
from reportgen.stats.quantities import (
    CountedNames,
    Key,
    Parameter,
    PValue,
    Quantity,
    QuotedName,
    Ratio,
)

_Build = Annotated[Name, RefersTo("algorithm", keywords=("previous", "latest")), SetByFlag()]


class GateOptions(TimeOptions):
    """Passes or fails a release against its baseline."""

    kind: Literal["release_gate"] = "release_gate"
    baseline: _Build = "previous"
    """A name, or `previous`: the release before the candidate."""
    candidate: _Build = "latest"
    """A name, `latest`, or `previous`: the release before the latest."""
    max_slowdown: Amount = 0.05
    """The slowdown that is allowed; 0.05 is 5%."""
    max_newly_unsolved: Annotated[int, Field(ge=0)] | None = None
    """Fail if more instances than this are newly unsolved."""
    min_time: Annotated[float, Field(gt=0)] | None = None
    """Shorter times are raised to this. Default: the smallest positive time."""
    shift: Amount = DEFAULT_SHIFT
    """Of the shifted geometric means, which decide nothing."""
    objective: MeasureName | None = None
    """The measure whose values are checked against the optimum, or else the baseline's."""
    tolerance: Amount = 1e-4
    """For the objective, relative to max(1, |optimum|)."""
    on_inconclusive: Literal["pass", "fail"] = "pass"
    """With `fail`, an inconclusive verdict exits with status 3 too."""


@dataclass(frozen=True, kw_only=True)
class Change:
    instance: str
    baseline_time: float
    candidate_time: float
    ratio: float


@dataclass(frozen=True, kw_only=True)
class Step(timing.SpeedRatio):
    newly_unsolved: int
    newly_solved: int
    reasons: list[str]  # on which a gate between the two would fail


@dataclass(frozen=True)
class Release:
    algorithm: Key
    against_previous: Step
    against_first: Step


@dataclass(frozen=True, kw_only=True)
class GateResult(timing.SpeedRatio, Scoped):
    baseline: QuotedName
    candidate: QuotedName
    alpha: Parameter
    max_slowdown: Parameter
    min_time: float
    raised_times: int
    baseline_charged_runs: int
    candidate_charged_runs: int
    verdict: Annotated[timing.GateVerdict, Quantity.WORD]
    reasons: list[str]
    exits_with_failure: bool
    n: int
    baseline_solved: int
    candidate_solved: int
    sgm_ratio: Ratio | None
    newly_unsolved: CountedNames
    newly_solved: CountedNames
    unsolved_p_value: PValue
    not_run: CountedNames
    only_candidate: CountedNames
    most_slowed: Annotated[list[Change], Quantity.UNQUOTED]
    wrong: CountedNames
    wrong_answers: Annotated[list[WrongAnswer], Quantity.UNQUOTED]
    answers_checked: int
    answers_unchecked: int
    instances_needed: int | None
    first: str | None
    history: list[Release]
    pair: ReleasePair = unstored()

    @property
    def fails(self) -> bool:
        return self.exits_with_failure

    def marks(self, quantity: Quantity) -> tuple[float, ...]:
        return {Quantity.P_VALUE: (self.alpha,), Quantity.RATIO: (1 + self.max_slowdown,)}.get(
            quantity, ()
        )
