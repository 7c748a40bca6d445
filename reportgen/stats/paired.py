"""Paired differences of many pairs of algorithms at once."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import special

from reportgen.stats.common import Array, tied
from reportgen.stats.rank_tests import RankTest, signed_rank_tests


@dataclass(frozen=True)
class Differences:
    """A row for each pair (a, b), and a column for each instance."""

    signed: Array  # below 0 where a is better, ±∞ where only one failed, NaN where one is missing
    measured: Array  # a − b on the scale; NaN where either has no value
    sizes: Array  # of the numbers that were subtracted

    def averaged(self, starts: Array) -> Self:
        """A column for each stretch of instances. Who alone failed more often loses it."""

        def mean(values: Array) -> Array:
            known = np.isfinite(values)
            totals = np.add.reduceat(np.where(known, values, 0), starts, axis=1)
            with np.errstate(invalid="ignore"):
                return totals / np.add.reduceat(known, starts, axis=1, dtype=np.int32)

        failures = np.where(np.isinf(self.signed), np.sign(self.signed), 0)
        balance, sizes = np.add.reduceat(failures, starts, axis=1), mean(self.sizes)
        signed = mean(np.where(np.isinf(self.signed), 0, self.signed))
        signed = np.where(np.abs(signed) <= 1e-14 * sizes, 0, signed)
        signed = np.where(balance == 0, signed, np.copysign(np.inf, balance))
        return type(self)(signed, mean(self.measured), sizes)


@dataclass(frozen=True)
class ScaledValues:
    """Matrices of instances × algorithms."""

    values: Array  # as recorded; NaN where there is none
    scaled: Array
    sizes: Array  # of the numbers that `scaled` was computed from
    failed: Array
    sign: int  # turns scaled values into losses

    def within(self, rows: Array | slice) -> Self:
        values, scaled, sizes = self.values[rows], self.scaled[rows], self.sizes[rows]
        return type(self)(values, scaled, sizes, self.failed[rows], self.sign)

    def differences(self, a: Array, b: Array) -> Differences:
        values, scaled, failed = self.values.T, self.scaled.T, self.failed.T
        measured = np.where(tied(values[a], values[b]), 0, scaled[a] - scaled[b])
        missing = np.isnan(values) & ~failed
        signed = np.select(
            [missing[a] | missing[b], failed[a] & failed[b], failed[a], failed[b]],
            [np.nan, 0, np.inf, -np.inf],
            self.sign * measured,
        )
        sizes = np.nan_to_num(np.fmax(self.sizes.T[a], self.sizes.T[b]))
        return Differences(signed, measured, sizes)


@dataclass(frozen=True)
class PairedTests:
    """An entry for each pair. NaN stands for what too few values leave undefined."""

    wins: Array
    ties: Array
    losses: Array
    decided_by_failure: Array
    n_valued: Array
    mean: Array
    half_width: Array
    p_value: Array  # unadjusted
    shift: Array  # below 0 where the test favours a

    @classmethod
    def joined(cls, parts: list[Self]) -> Self:
        return cls(*map(np.concatenate, zip(*(vars(part).values() for part in parts), strict=True)))


def _mean_and_error(values: Array, test_share: float) -> tuple[Array, Array, Array]:
    known = np.isfinite(values)
    n, values = known.sum(axis=1), np.where(known, values, 0)
    # Squares of values such as 1e-200 would be 0.
    unit = np.ldexp(1.0, np.frexp(np.abs(values).max(axis=1, initial=0))[1])
    with np.errstate(invalid="ignore", divide="ignore"):
        mean = values.sum(axis=1) / n
        deviations = np.where(known, values - mean[:, None], 0) / unit[:, None]
        variance = (deviations**2).sum(axis=1) / np.where(n > 1, n - 1, np.nan)
        return n, mean, unit * np.sqrt(variance * (1 / n + test_share / (1 - test_share)))


def paired_tests(found: Differences, alpha: float, test_share: float = 0) -> PairedTests:
    """By signed ranks; with a `test_share`, by Nadeau and Bengio's corrected t."""
    signed = found.signed
    n, mean, error = _mean_and_error(found.measured, test_share)
    p_value, shift, _ = signed_rank_tests(signed, found.sizes)
    if test_share:
        count, lead, spread = _mean_and_error(signed, test_share)
        with np.errstate(invalid="ignore", divide="ignore"):
            by_t = 2 * special.stdtr(count - 1, -np.abs(lead) / spread)
        # Differences that do not vary have no t; their signs still say something.
        varies = spread > 1e-14 * found.sizes.max(axis=1, initial=0)
        # A mean cannot count a failure, so it never favours the side that failed more.
        balance = np.where(np.isinf(signed), np.sign(signed), 0).sum(axis=1)
        shift = np.nan_to_num(lead)
        is_open = (balance * shift < 0) | (shift == 0)
        p_value = np.where(is_open, 1, np.where(varies, by_t, p_value))
    return PairedTests(
        wins=(signed < 0).sum(axis=1),
        ties=(signed == 0).sum(axis=1),
        losses=(signed > 0).sum(axis=1),
        decided_by_failure=np.isinf(signed).sum(axis=1),
        n_valued=n,
        mean=mean,
        half_width=special.stdtrit(np.maximum(n - 1, 1), 1 - alpha / 2) * error,
        p_value=p_value,
        shift=shift,
    )


def corrected_t_test(a: Array, b: Array, test_share: float) -> RankTest:
    """Of the losses on overlapping samples, where +∞ is a run without a value."""
    losses = np.column_stack([a, b])
    values = np.where(np.isinf(losses), np.nan, losses)
    scaled = ScaledValues(values, values, np.abs(values), np.isinf(losses), 1)
    tests = paired_tests(scaled.differences(np.array([0]), np.array([1])), 0.05, test_share)
    return RankTest(tests.p_value.item(), tests.shift.item())
