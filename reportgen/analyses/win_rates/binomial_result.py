"""The options and the result of the exact binomial test."""

from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np

from reportgen.analyses.win_rates.gains import (
    AboutHypothesis,
    Gains,
)
from reportgen.analyses.win_rates.planning import Reach
from reportgen.engine.results import unstored
from reportgen.spec.options import HypothesisOptions
from reportgen.stats import sensitivity
from reportgen.stats.binomial import BinomialTest, Verdict
from reportgen.stats.common import PairedT
from reportgen.stats.quantities import (
    Key,
    PValue,
    Quantity,
    Relative,
)


class BinomialOptions(HypothesisOptions):
    """Tests each hypothesis about a share of instances."""

    kind: Literal["binomial_test"] = "binomial_test"


@dataclass(frozen=True, kw_only=True)
class TieOutcome:
    rule: Key
    """What a tie counts as."""
    n: int
    """The instances that are then tested."""
    successes: int
    """The certain ones among them."""
    verdict: Annotated[Verdict | None, Quantity.WORD]
    """Null if nothing is left to test."""


@dataclass(frozen=True, kw_only=True)
class Sensitivity:
    fewest_changes: int | None
    """How many instances must change sides to alter the verdict."""
    changed_verdict: Verdict | None
    """What it then becomes."""
    by_gamma0: Annotated[list[sensitivity.Stretch], Quantity.UNQUOTED]
    """The verdict at every threshold."""
    by_tie_rule: list[TieOutcome]
    """The verdict under each tie rule, at γ0 = 0."""
    bands: list[sensitivity.Band] = unstored()  # with the ties
    at_n: list[sensitivity.Band] = unstored()


@dataclass(frozen=True, kw_only=True)
class DatasetTest(BinomialTest):
    dataset: Key
    """Its name."""


@dataclass(frozen=True, kw_only=True)
class MeanGamma:
    n: int
    """The instances with a finite γ from finished runs."""
    mean: Relative
    """Of γ."""
    interval: tuple[Relative, Relative] | None
    """The 1 − α t interval; null if γ does not vary."""


@dataclass(frozen=True, kw_only=True)
class BinomialResult(BinomialTest, Reach, AboutHypothesis):
    ties: int
    """The instances with equal values, or on which both failed alike."""
    dropped: int
    """The instances that one side did not run, or that have no optimum."""
    valueless: int
    """The instances on which a failed run took either side's value away."""
    decided_by_failure: int
    """Those, and the ones on which it charged a value."""
    infinite: int
    """The infinite values of γ."""
    beyond_optimum: int
    """The instances on which the algorithm beats the stated optimum."""
    gamma: MeanGamma | None
    """The size of the gain, or of the gap to the optimum."""
    paired_t: PairedT | None
    """The t-test of the differences, which decides nothing."""
    p_holm: PValue | None
    """`p_value`, adjusted over all tested hypotheses."""
    p_established_holm: PValue | None
    """`p_established`, adjusted likewise."""
    p_quoted: PValue
    """The one that the finding quotes with its verdict."""
    holm_decides: bool
    """Whether the verdict rests on the adjusted values."""
    other_verdict: Verdict | None
    """With Holm's correction if it does not decide, else without."""
    critical_low: int | None
    """The claim is refuted at this many possible successes or fewer."""
    critical_high: int | None
    """The claim is refuted at this many successes or more."""
    n_required: int | None
    """For power 1 − β against p1."""
    sensitivity: Sensitivity
    """How firm the verdict is."""
    by_dataset: list[DatasetTest]
    """The unadjusted test on each data set, if several are pooled."""
    beats_a_proof: bool = unstored()  # and not only a best-known value
    gains: Gains = unstored()

    @property
    def true_ties(self) -> int:
        return int(np.sum(self.gains.equal & ~self.gains.a_failed & ~self.gains.b_failed))

    @property
    def failures(self) -> dict[str, int]:
        """Gives, among the tested instances, those on which each side failed, and either."""
        gains, tested = self.gains, self.gains.outcomes().tested
        masks = {"own": gains.a_failed, "rival": gains.b_failed}
        masks["either"] = gains.a_failed | gains.b_failed
        return {side: int(np.sum(mask & tested)) for side, mask in masks.items()}

    @property
    def has_mean(self) -> bool:
        """A mean of the finite γ alone would be over instances chosen by their outcome."""
        return self.gamma is not None and not np.isinf(self.gains.finished).any()

    @property
    def by_default(self) -> int:
        """Gives the successes that it owes to a rival without a value."""
        return self.gains.outcomes().counts(np.isinf(self.gains.b))[1]

    @property
    def possible_verdicts(self) -> list[str]:
        """That some outcome on so many instances would give."""
        return [band.verdict for band in self.sensitivity.at_n]

    @property
    def reversals(self) -> list[DatasetTest]:
        """Lists the data sets with the opposite verdict, or with no support for this one."""
        if self.verdict == "not_refuted":
            return []
        is_high = self.share > self.p0

        def reverses(one: DatasetTest) -> bool:
            most = one.successes + one.undetermined
            if one.verdict != "not_refuted":
                return (one.share > self.p0) != is_high
            return one.n > 1 and (most == 0 if is_high else one.successes == one.n)

        found = filter(reverses, self.by_dataset)
        return sorted(found, key=lambda one: (one.share if is_high else -one.share, -one.n))
