"""Claims about shares of instances."""

from typing import Annotated, Literal, Self

from pydantic import model_validator

from reportgen.spec.fields import Case, ErrorRate, Model, Name, Share, Some
from reportgen.spec.markers import AlgorithmName, DatasetName, MeasureName, RefersTo


class Design(Model):
    """These are the parameters of a binomial test."""

    p0: Share
    """The share of instances that is claimed."""
    case: Case = 1
    """1 or at_least: p ≥ p0; 2 or at_most: p ≤ p0; 3 or exactly: p = p0."""
    alpha: ErrorRate = 0.05
    """The chance of refuting a true claim. Also written α."""
    beta: ErrorRate = 0.2
    """The chance of missing a true share of p1. Also written β."""
    p1: Share | None = None
    """A true share to plan for: on the claim's side to establish it, else to refute it."""

    @property
    def goal(self) -> Literal["refute", "establish"]:
        """Returns what the test is planned to do."""
        p1 = self.p0 if self.p1 is None else self.p1
        return "establish" if {1: p1 > self.p0, 2: p1 < self.p0}.get(self.case) else "refute"

    @property
    def planned_case(self) -> int:
        """To establish a claim is to refute its opposite."""
        return 3 - self.case if self.goal == "establish" else self.case

    @model_validator(mode="after")
    def _p1_differs(self) -> Self:
        if self.p1 == self.p0:
            raise ValueError(f"no test can tell p1 from p0 if both are {self.p0}. Move p1 away")
        return self


class Hypothesis(Design):
    id: Name
    """Names the hypothesis in the document and in results.json."""
    algorithm: AlgorithmName
    """The algorithm that the claim is about."""
    against: Annotated[Name, RefersTo("algorithm", keywords=("optimum",))]
    """Another algorithm, or `optimum`."""
    measure: MeasureName | None = None
    """May be left out where there is one."""
    datasets: Some[DatasetName] | None = None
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
