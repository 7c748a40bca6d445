"""What was run and what is claimed: all of a spec but its analyses."""

import re
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from reportgen.spec.fields import (
    Case,
    ErrorRate,
    FilePath,
    Markdown,
    Model,
    Name,
    Share,
    Some,
    Text,
    number_or,
    stands_for,
)
from reportgen.spec.sources import InstanceFacts, Source

_TIME_NAME = re.compile(r"time|duration|elapsed|seconds|\bpar\d+", re.IGNORECASE)
_TIME_UNITS = ("s", "sec", "seconds", "ms", "µs", "μs", "us", "ns", "min", "h")


def sounds_like_time(name: str) -> bool:
    return bool(_TIME_NAME.search(name))


class Algorithm(Model):
    name: Name
    """As the result files spell it."""
    label: Name | None = None
    """As the document prints it."""


class Measure(Model):
    direction: Literal["minimize", "maximize"]
    """Which way is better."""
    label: Name | None = None
    """As the document prints it."""
    unit: Name | None = None
    """Printed with values; nothing is converted."""
    aggregate: Literal["mean", "median", "best", "worst"] = "mean"
    """How several runs on one instance become one value."""
    missing: Annotated[
        Literal["drop", "error"] | float, BeforeValidator(number_or("drop", "error"))
    ] = "drop"
    """What a missing value does: drop the instance, stop, or take this number."""
    accept: Some[Name] = []
    """Unsolved statuses whose value still counts."""
    limit: Annotated[Literal["column"] | float, BeforeValidator(number_or("column"))] | None = None
    """The time limit, or `column` to read the role `limit`. Unsolved runs are charged it."""

    @property
    def sign(self) -> int:
        """Turns values into losses."""
        return 1 if self.direction == "minimize" else -1

    @model_validator(mode="after")
    def _limit_is_a_time(self) -> Self:
        if self.limit is not None and self.sign < 0:
            raise ValueError("a measure with a limit is a time. Write `direction: minimize`")
        if isinstance(self.limit, float) and self.limit <= 0:
            raise ValueError("`limit` must be above 0")
        if self.limit is not None and self.accept:
            raise ValueError(
                "unsolved runs are charged the limit. Move `accept` to another measure"
            )
        return self


class Design(Model):
    """The parameters of a binomial test."""

    p0: Share
    """The share of instances that is claimed."""
    case: Case = 1
    """1 or at_least: p ≥ p0; 2 or at_most: p ≤ p0; 3 or exactly: p = p0."""
    alpha: ErrorRate = 0.05
    """The chance of refuting a true claim. Also written α."""
    beta: ErrorRate = 0.2
    """The chance of missing a true share of p1. Also written β."""
    p1: Share | None = None
    """The share that the test should detect."""

    @model_validator(mode="after")
    def _p1_contradicts_the_claim(self) -> Self:
        p0, p1 = self.p0, self.p1
        if p1 is not None and not {1: p1 < p0, 2: p1 > p0, 3: p1 != p0}[self.case]:
            side = {1: "below", 2: "above", 3: "away from"}[self.case]
            raise ValueError(
                f"p1 is a share at which the claim is false, so in case {self.case} it must lie "
                f"{side} p0 = {p0}"
            )
        return self


class Hypothesis(Design):
    id: Name
    """Names the hypothesis in the document and in results.json."""
    algorithm: Name
    """The algorithm that the claim is about."""
    against: Name
    """Another algorithm, or `optimum`."""
    measure: Name | None = None
    """May be left out where there is one."""
    datasets: Some[Name] | None = None
    """The data sets to pool. Default: all."""
    gamma0: float = 0
    """The least relative gain, or the largest gap to the optimum; 0.05 is 5%. Also written γ0."""
    ties: Literal["success", "failure", "drop"] = "success"
    """What a tie counts as, at γ0 = 0 against an algorithm."""

    @property
    def against_optimum(self) -> bool:
        return self.against == "optimum"

    @property
    def has_tie_rule(self) -> bool:
        return self.gamma0 == 0 and not self.against_optimum

    @model_validator(mode="after")
    def _has_a_rival(self) -> Self:
        if self.algorithm == self.against:
            raise ValueError("`algorithm` and `against` are the same. Name the rival, or optimum")
        return self


def _version(value: Any) -> int:
    if str(value) != "1":
        raise ValueError("this release reads version 1. Upgrade reportgen, or correct the number")
    return 1


AlgorithmEntry = Annotated[
    Algorithm, BeforeValidator(stands_for("name"), json_schema_input_type=Algorithm | Name)
]
SourceEntry = Annotated[
    Source, BeforeValidator(stands_for("path"), json_schema_input_type=Source | str)
]
FactsEntry = Annotated[
    InstanceFacts, BeforeValidator(stands_for("path"), json_schema_input_type=InstanceFacts | str)
]


class Experiment(Model):
    version: Annotated[Literal[1], BeforeValidator(_version)] = 1
    """The spec's format. A version's defaults never change."""
    title: Name = "Comparison of algorithms"
    """The document's title."""
    authors: Some[Name] = []
    """Printed under the title."""
    anonymous: bool = False
    """Removes the authors from every output, for double-blind review."""
    date: Text | None = None
    """Printed as typed. Default: from SOURCE_DATE_EPOCH, else none."""
    abstract: Markdown | None = None
    """Markdown, printed above the findings."""
    introduction: Markdown | None = None
    """Markdown, printed after the findings."""
    paper: Literal["a4", "letter"] = "a4"
    """The page size."""
    templates: FilePath | None = None
    """A folder whose templates and CSS replace the bundled ones of the same name."""
    font: FilePath | None = None
    """A TrueType or OpenType file for characters that the bundled fonts lack."""
    embed_data: bool = True
    """Whether HTML and PDF carry the spec, data and results that `verify` needs."""
    results: Some[SourceEntry]
    """The result files. A bare string is a path."""
    instances: FactsEntry | None = None
    """Facts about instances. A bare string is a path."""
    algorithms: Some[AlgorithmEntry] | None = None
    """Selects and orders. Default: all, in natural order."""
    solved: Some[Name] | None = None
    """Status words that mean success; every other word is then unsolved."""
    measures: Annotated[dict[Name, Measure], Field(min_length=1)]
    """What was measured, by name."""
    optimum_of: Name | None = None
    """The measure that the optimum belongs to, where that is not plain."""
    hypotheses: Annotated[list[Hypothesis], Field(max_length=200)] = []
    """Claims about shares of instances."""
    correction: Literal["none", "holm"] = "none"
    """With `holm`, adjusted p-values decide the verdicts of several hypotheses."""

    @property
    def limited_measure(self) -> str | None:
        return next((name for name, m in self.measures.items() if m.limit is not None), None)

    def is_time(self, name: str) -> bool:
        measure = self.measures[name]
        return measure.limit is not None or measure.unit in _TIME_UNITS or sounds_like_time(name)

    def measure_of(self, hypothesis: Hypothesis) -> str:
        return hypothesis.measure or next(iter(self.measures))
