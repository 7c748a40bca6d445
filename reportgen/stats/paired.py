"""Paired differences of many pairs of algorithms at once."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import special

from reportgen.stats.common import TIE_TOLERANCE, Array, rejects, tied
from reportgen.stats.oneway import kruskal_wallis
from reportgen.stats.rank_tests import RankTest, signed_rank_tests

_MOST_WINS_WITHOUT_A_LEAD = 0.6  # of the untied instances


@dataclass(frozen=True)
class Differences:
    """Holds a row for each pair (a, b), and a column for each instance."""

    signed: Array  # below 0 where a is better, ±∞ where only one failed, NaN where one is missing
    measured: Array  # a − b on the scale; NaN where either has no value
    sizes: Array  # of the numbers that were subtracted
    sign: int = 1  # turns `measured` into a difference of losses

    def averaged(self, starts: Array) -> Self:
        """Gives a column for each stretch of instances. Who alone failed more often loses it."""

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
        return type(self)(signed, mean(self.measured), sizes, self.sign)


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
        return Differences(signed, measured, sizes, self.sign)


@dataclass(frozen=True)
class PairedTests:
    """Holds an entry for each pair. NaN stands for what too few values leave undefined."""

    wins: Array
    ties: Array
    losses: Array
    decided_by_failure: Array
    n_valued: Array
    mean: Array
    half_width: Array
    p_value: Array  # unadjusted
    shift: Array  # below 0 where the test favours a, and 0 where it may favour neither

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


def _t_test(mean: Array, error: Array, df: Array) -> Array:
    with np.errstate(invalid="ignore", divide="ignore"):
        return 2 * special.stdtr(df, -np.abs(mean) / error)


def _clustered_errors(values: Array, clusters: Array) -> tuple[Array, Array]:
    """Gives each row's cluster-robust standard error of the mean, and its degrees of freedom."""
    from statsmodels.regression.linear_model import OLS

    errors, df = np.full(len(values), np.nan), np.zeros(len(values))
    for index, row in enumerate(values):
        known = np.isfinite(row)
        names, groups = np.unique(clusters[known], return_inverse=True)
        if len(names) > 1:
            model = OLS(row[known], np.ones(known.sum()))
            fit = model.fit(cov_type="cluster", cov_kwds={"groups": groups}, use_t=True)
            errors[index], df[index] = np.sqrt(max(fit.cov_params().item(), 0)), len(names) - 1
    return errors, df


def _cluster_signs(signed: Array, clusters: Array) -> Array:
    """Gives the exact p-value where all clusters differ alike, and leave no error."""
    counts = [len(np.unique(clusters[np.isfinite(row) & (row != 0)])) for row in signed]
    return np.minimum(1, 2.0 ** (1 - np.array(counts)))


def paired_tests(
    found: Differences,
    alpha: float,
    test_share: float = 0,
    *,
    by_means: bool = False,
    clusters: Array | None = None,
) -> PairedTests:
    """Tests by signed ranks, or else by a t-test of the mean.

    That is Nadeau and Bengio's with a `test_share`, the cluster-robust one with `clusters`, and
    the plain one `by_means`.
    """
    signed = found.signed
    n, mean, error = _mean_and_error(found.measured, test_share)
    df, least_error = n - 1, 1e-14 * found.sizes.max(axis=1, initial=0)
    p_value, shift, _ = signed_rank_tests(signed, found.sizes)
    if test_share:
        count, lead, spread = _mean_and_error(signed, test_share)
        # Differences that do not vary have no t; their signs still say something.
        p_value = np.where(spread > least_error, _t_test(lead, spread, count - 1), p_value)
        # A mean cannot count a failure, so it never favours the side that failed more.
        balance = np.where(np.isinf(signed), np.sign(signed), 0).sum(axis=1)
        shift = np.nan_to_num(lead)
        p_value = np.where((balance * shift < 0) | (shift == 0), 1, p_value)
    elif by_means or clusters is not None:
        if clusters is not None:
            error, df = _clustered_errors(found.measured, clusters)
        units = np.arange(signed.shape[1]) if clusters is None else clusters
        shift = found.sign * np.nan_to_num(mean)
        p_value = np.where(error > least_error, _t_test(mean, error, df), 1.0)
        is_constant = ~(error > least_error) & (shift != 0)
        p_value[is_constant] = _cluster_signs(found.measured[is_constant], units)
        # A mean cannot count a failure, so it favours no side that failed where the other did not.
        shift[(signed == np.copysign(np.inf, -shift)[:, None]).any(axis=1)] = 0
    return PairedTests(
        wins=(signed < 0).sum(axis=1),
        ties=(signed == 0).sum(axis=1),
        losses=(signed > 0).sum(axis=1),
        decided_by_failure=np.isinf(signed).sum(axis=1),
        n_valued=n,
        mean=mean,
        half_width=special.stdtrit(np.maximum(df, 1), 1 - alpha / 2) * error,
        p_value=p_value,
        shift=shift,
    )


def carrying_group(signed: Array, groups: Array, alpha: float) -> int | None:
    """Gives the group without which a's lead is gone. `signed` is below 0 where a is better."""
    known = ~np.isnan(signed) & (groups >= 0)
    largest = np.abs(signed[np.isfinite(signed)]).max(initial=0) or 1
    values, groups = (
        np.clip(signed[known] / largest, -2, 2),
        groups[known],
    )  # a failure is beyond all
    codes = np.unique(groups)
    parts = [values[groups == code] for code in codes]
    if len(parts) < 2 or np.ptp(values) <= TIE_TOLERANCE:
        return None
    if not rejects(kruskal_wallis(parts)[1], alpha):
        return None
    best = codes[np.argmin([part.mean() for part in parts])]
    rest = np.delete(signed, np.flatnonzero(known)[groups == best])
    wins, untied = int(np.sum(rest < 0)), int(np.sum(rest < 0) + np.sum(rest > 0))
    are_many = wins and rejects(2 * special.bdtrc(wins - 1, untied, 0.5), alpha)
    return None if are_many or wins > _MOST_WINS_WITHOUT_A_LEAD * untied else int(best)


def corrected_t_test(a: Array, b: Array, test_share: float) -> RankTest:
    """Tests the losses on overlapping samples, where +∞ is a run without a value."""
    losses = np.column_stack([a, b])
    values = np.where(np.isinf(losses), np.nan, losses)
    scaled = ScaledValues(values, values, np.abs(values), np.isinf(losses), 1)
    tests = paired_tests(scaled.differences(np.array([0]), np.array([1])), 0.05, test_share)
    return RankTest(tests.p_value.item(), tests.shift.item())
