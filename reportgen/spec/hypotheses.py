"""Claims about shares of instances."""

from typing import Annotated, Literal, Self

from pydantic import model_validator

from reportgen.spec.fields import Case, ErrorRate, Model, Name, Share, Some
from reportgen.spec.markers import AlgorithmName, DatasetName, MeasureName, RefersTo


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
