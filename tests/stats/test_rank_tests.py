from itertools import product

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from reportgen.stats.rank_tests import (
    friedman_test,
    rank_sum_test,
    signed_rank_test,
    vargha_delaney,
)


def samples(m, n):
    rng = np.random.default_rng(m)
    return rng.normal(0, 3, m), rng.normal(1, 3, n)


def test_friedman_agrees_with_scipy_on_ties_and_unsolved_runs():
    losses = np.random.default_rng(0).integers(0, 4, (12, 4)) + np.array([0.0, 0, 1, 2])
    test, mean_ranks = friedman_test(np.where(losses == 5, np.inf, losses))
    chi_squared, p_value = stats.friedmanchisquare(*losses.T)
    ranks = stats.rankdata(losses, axis=1)
    assert (test.chi_squared, test.p_value) == approx((chi_squared, p_value))
    assert mean_ranks == approx(ranks.mean(axis=0))
    # Iman and Davenport's F is that of the two-way analysis of the ranks.
    f = 12 * mean_ranks.var(ddof=1) / (np.sum((ranks - mean_ranks) ** 2) / 33)
    assert (test.iman_davenport_f, test.iman_davenport_p_value) == approx((f, stats.f.sf(f, 3, 33)))


def test_friedman_leaves_out_what_is_undefined():
    assert set(vars(friedman_test(np.ones((5, 3)))[0]).values()) == {None}
    unanimous = friedman_test(np.tile([1.0, 2, 2], (5, 1)))[0]
    assert (unanimous.chi_squared, unanimous.iman_davenport_f) == (approx(10), None)


@pytest.mark.parametrize("n", [1, 6, 49, 50])
def test_signed_ranks_are_exact_below_50(n):
    a, b = samples(n, n)
    expected = stats.wilcoxon(a, b, method="exact" if n < 50 else "asymptotic", correction=True)
    assert signed_rank_test(a, b).p_value == approx(expected.pvalue)


@pytest.mark.parametrize("gaps", [[1, 2, -3, 4, 5, 0], [1, 1, -1, 2, 3, 3, 4]])
def test_zeros_or_ties_in_decimal_are_tested_exactly(gaps):
    b = np.array([0.1, 1234567.8, 2.2, 0.7, 55.5, 9.1, 3.3])[: len(gaps)]
    a = (b + np.array(gaps) / 10).round(1)
    assert signed_rank_test(a, b).p_value == approx(by_enumeration(gaps))
    assert signed_rank_test(a, b).shift == -signed_rank_test(b, a).shift > 0


def test_an_unsolved_run_is_the_largest_difference_and_two_tie():
    a, b = np.array([np.inf, np.inf, 1, 2, np.inf, 9]), np.array([1, 5, 2, np.inf, np.inf, 2])
    assert signed_rank_test(a, b).p_value == approx(by_enumeration([99, 99, -1, -99, 7]))


@pytest.mark.parametrize(("m", "n"), [(1, 1), (3, 8), (49, 49), (50, 10)])
def test_rank_sums_are_exact_below_50(m, n):
    a, b = samples(m, n)
    expected = stats.mannwhitneyu(a, b, method="exact" if m < 50 else "asymptotic")
    found = rank_sum_test(a, b)
    assert (found.p_value, found.shift) == approx((expected.pvalue, expected.statistic - m * n / 2))


def test_rank_sums_and_vargha_delaney_with_ties():
    a, b = map(np.round, samples(9, 14))
    assert rank_sum_test(a, b).p_value == approx(stats.mannwhitneyu(a, b).pvalue)
    assert vargha_delaney(a, b) == approx(np.mean((a[:, None] < b) + (a[:, None] == b) / 2))


@pytest.mark.parametrize("test", [signed_rank_test, rank_sum_test])
@pytest.mark.parametrize("value", [0.0, 2.5, np.inf])
def test_identical_samples_do_not_differ(test, value):
    found = test(np.full(8, value), np.full(8, value))
    assert (found.p_value, found.shift) == (1, 0)


def by_enumeration(gaps):
    gaps = np.array([gap for gap in gaps if gap])
    ranks = stats.rankdata(np.abs(gaps))
    sums = np.array(list(product([-1, 1], repeat=len(gaps)))) @ ranks
    return np.mean(np.abs(sums) >= abs(np.sign(gaps) @ ranks))
