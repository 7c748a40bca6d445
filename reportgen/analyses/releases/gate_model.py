"""The options and the result of a release gate."""

from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from reportgen.analyses.releases.answers import WrongAnswer
from reportgen.analyses.releases.pairs import ReleasePair
from reportgen.analyses.solvers.running_times import DEFAULT_SHIFT
from reportgen.engine.results import Scoped, unstored
from reportgen.spec.fields import Amount, Name, Share, number_or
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
    Relative,
)

SpeedCase = Literal["less", "more", "same", "factor", "difference", "from_zero", "unknown"]
_IMPERCEPTIBLE = 0.0005
_Build = Annotated[Name, RefersTo("algorithm", keywords=("previous", "latest")), SetByFlag()]


class GateOptions(TimeOptions):
    """Passes or fails a release against its baseline."""

    kind: Literal["release_gate"] = "release_gate"
    measure: MeasureName | None = None
    """Default: the measure with a limit, or the only one."""
    baseline: Annotated[
        Name, RefersTo("algorithm", ("previous", "latest"), ("recent",)), SetByFlag()
    ] = "previous"
    """A name, `previous` for the build before the candidate, or `recent` for the present level."""
    window: Annotated[int, Field(ge=1)] = 10
    """`recent` is the median of at most this many builds, since the last step."""
    candidate: _Build = "latest"
    """A name, `latest`, or `previous`: the release before the latest."""
    max_slowdown: Amount = 0.05
    """The worsening that is allowed; 0.05 is 5%, or with `scale: difference` 0.05 units."""
    scale: Literal["ratio", "difference"] = "ratio"
    """`difference` suits values that may be 0 or less."""
    max_total_slowdown: Amount = 0.25
    """A total that is worse by more than this, and than `max_slowdown`, does not pass."""
    max_instance_slowdown: Amount | None = None
    """A single instance that is worse by more does not pass, and fails if chance is ruled out."""
    max_new_crashes: Annotated[int, Field(ge=0)] | None = None
    """Fail if more instances than this crash that did not before."""
    per_class: Literal["doubt", "fail"] = "doubt"
    """What a class does that is worse by more than `max_slowdown`."""
    borderline: Share | None = None
    """Moving between a timeout and a time above this share of the limit raises no doubt."""
    machine_noise: (
        Annotated[Literal["history"] | Amount, BeforeValidator(number_or("history"))] | None
    ) = None
    """How the machine's speed varies; 0.02 is 2%. Default: `history` with `recent`, else 0."""
    max_newly_unsolved: Annotated[int, Field(ge=0)] | None = None
    """Fail if more instances than this are newly unsolved."""
    min_time: Annotated[float, Field(gt=0)] | None = None
    """Shorter times are raised to this. Default: the smallest positive value, or half of it
    where the measure is no duration."""
    shift: Amount = DEFAULT_SHIFT
    """Of the shifted geometric means, which decide nothing."""
    objective: MeasureName | None = None
    """The measure whose values are checked against the optimum, or else the baseline's."""
    tolerance: Amount = 1e-4
    """For the objective, relative to max(1, |optimum|)."""
    on_inconclusive: Literal["pass", "fail"] = "pass"
    """With `fail`, an inconclusive verdict exits with status 3 too."""
    on_incomplete: Literal["pass", "fail"] | None = None
    """The same for a candidate with incomplete results. Default: as `on_inconclusive`."""


@dataclass(frozen=True, kw_only=True)
class Change:
    instance: str
    """Its name."""
    baseline_time: float
    """The baseline's value."""
    candidate_time: float
    """The candidate's."""
    ratio: float | None
    """The second over the first; null on the scale of differences, and if the first is 0."""


@dataclass(frozen=True, kw_only=True)
class Step(timing.SpeedRatio):
    newly_unsolved: int
    """How many instances were lost."""
    newly_solved: int
    """How many were gained."""
    reasons: list[str]
    """On which a gate between the two would fail in speed or solved count."""
    floor: float | None
    """What smaller values were raised to for the ratio; null if none was."""


@dataclass(frozen=True)
class Release:
    algorithm: Key
    """Its name."""
    against_previous: Step
    """The release before it as the baseline."""
    against_first: Step
    """The first as the baseline."""


@dataclass(frozen=True, kw_only=True)
class Family(timing.SpeedRatio):
    """Its interval is Bonferroni's, over the classes."""

    class_: Key
    """Its name."""
    is_worse: bool
    """Whether the interval lies wholly beyond the allowed slowdown."""
    is_within: bool
    """Whether it lies wholly within it. A class that is neither is undecided."""


@dataclass(frozen=True, kw_only=True)
class Fallback(timing.SpeedRatio):
    """Compares the candidate with the build before a damaged baseline."""

    build: QuotedName
    """That build."""
    lost_by_baseline: int
    """The instances that it solved and the baseline did not."""
    verdict: Annotated[timing.GateVerdict, Quantity.WORD]
    """Against it, on the instances that the candidate ran."""
    reasons: list[str]
    """For that verdict."""
    newly_unsolved: CountedNames
    """The instances that it solved and the candidate did not."""


@dataclass(frozen=True, kw_only=True)
class GateResult(timing.SpeedRatio, Scoped):
    baseline: QuotedName
    """A build, or `recent`."""
    candidate: QuotedName
    """The build that is judged."""
    alpha: Parameter
    """Intervals have level 1 − α, and sign tests α/2."""
    max_slowdown: Parameter
    """The worsening that is allowed."""
    min_time: float
    """What smaller values are raised to for the ratio."""
    raised_times: int
    """How many were."""
    baseline_charged_runs: int
    """Its unsolved runs on instances that count as solved by both."""
    candidate_charged_runs: int
    """The same for the candidate."""
    verdict: Annotated[timing.GateVerdict, Quantity.WORD]
    """`pass`, `fail` or `inconclusive`."""
    reasons: list[str]
    """Those to fail or, without any, those not to pass."""
    exits_with_failure: bool
    """Whether the command exits with status 3."""
    n: int
    """The instances that the baseline ran."""
    baseline_solved: int
    """Of those."""
    candidate_solved: int
    """Of those."""
    sgm_ratio: Ratio | None
    """Of the shifted geometric means, for a measure with a limit."""
    newly_unsolved: CountedNames
    """The instances that only the baseline solved."""
    newly_solved: CountedNames
    """Those that only the candidate solved."""
    unsolved_p_value: PValue
    """Of McNemar's one-sided test."""
    not_run: CountedNames
    """The instances on which the candidate has fewer runs, or none."""
    only_candidate: CountedNames
    """Those that the baseline did not run, which are left out."""
    most_slowed: Annotated[list[Change], Quantity.UNQUOTED]
    """The instances that worsened most."""
    wrong: CountedNames
    """The instances with a wrong answer, or one that contradicts the baseline's."""
    wrong_answers: Annotated[list[WrongAnswer], Quantity.UNQUOTED]
    """The details."""
    answers_checked: int
    """The solved runs whose objective had a reference."""
    answers_unchecked: int
    """Those whose objective had none."""
    instances_needed: int | None
    """For an even chance to settle an inconclusive verdict, if that can be told."""
    first: str | None
    """The oldest release, if there are three or more."""
    history: list[Release]
    """Each later release."""
    scale: Literal["ratio", "difference"]
    """Of the comparison."""
    window: CountedNames
    """The builds that a `recent` baseline is the median of."""
    total_ratio: Ratio | None
    """Of the sums of each instance's mean, over the instances that either solved."""
    more_crashes: int
    """The instances on which a larger share of the runs crashed."""
    fewer_crashes: int
    """Those on which a smaller share did."""
    new_crashes: CountedNames
    """Those that had no crash before."""
    left_zero: int
    """The instances whose value was 0, and is no longer."""
    reached_zero: int
    """The reverse."""
    borderline: CountedNames
    """The lost and gained instances that only moved across the limit."""
    classes: list[Family]
    """If there are several."""
    fallback: Fallback | None
    """Null unless the baseline is damaged."""
    machine_noise: float
    """The deviation of a build's log level, by which every interval is widened."""
    observed_noise: float | None
    """That which dated builds show, where the gate assumes none."""
    decidable: float | None
    """With machine noise, the `max_slowdown` that an equal build would pass 4 times in 5."""
    change: Relative | None
    """The ratio less 1."""
    change_interval: tuple[Relative, Relative] | None
    """Its interval."""
    solved_change: int
    """How many more instances the candidate solved than the baseline."""
    slow_instances: CountedNames
    """Those beyond `max_instance_slowdown`, or without it twice as bad; the worst come first."""
    failing_instances: CountedNames
    """Those of them that fail the gate."""
    slow_changes: Annotated[list[Change], Quantity.UNQUOTED]
    """The values of the first few slow instances."""
    waived: list[str]
    """The reasons that do not count, because the candidate is an accepted build."""
    may_be_cut_off: bool
    """Whether the candidate's file lacks the last line end that the others have."""
    on_other_machines: int
    """The instances whose values are not compared, because the two ran on different machines."""
    lost_before: CountedNames
    """The instances that earlier builds solved, and that the baseline had lost already."""
    pair: ReleasePair = unstored()
    is_baseline_adjusted: bool = unstored()  # for a step, or a damaged or accepted build

    @property
    def speed_case(self) -> SpeedCase:
        """Decide how the release note gives the change in the measure."""
        if self.difference is not None:
            return "difference"
        is_objected_to = {"slow_instance", "slower_instance"} & {*self.reasons, *self.waived}
        if is_objected_to and self.left_zero and not self.slow_changes[0].baseline_time:
            return "from_zero"
        if self.ratio is None or {"resolution", "all_zero"}.intersection(self.reasons):
            return "unknown"
        if abs(self.ratio - 1) < _IMPERCEPTIBLE:
            return "same"
        # "99% less" and "900% more" are hard to read.
        return "factor" if not 0.1 < self.ratio < 2 else "less" if self.ratio < 1 else "more"

    @property
    def fails(self) -> bool:
        return self.exits_with_failure

    def marks(self, quantity: Quantity) -> tuple[float, ...]:
        bounds = (1 + self.max_slowdown, 1 / (1 + self.max_slowdown))
        return {Quantity.P_VALUE: (self.alpha,), Quantity.RATIO: bounds}.get(quantity, ())
