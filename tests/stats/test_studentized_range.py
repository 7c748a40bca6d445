import numpy as np
import pytest
from pytest import approx
from scipy import stats

from reportgen.stats.studentized_range import range_quantile, range_tail


@pytest.mark.parametrize("k", [3, 30, 200])
@pytest.mark.parametrize("df", [1, 2.5, 20, 3000, np.inf])
def test_the_tail_agrees_with_scipy(k, df):
    q = np.array([1, 4.5, 8])
    assert range_tail(q, k, df) == approx(stats.studentized_range.sf(q, k, df), rel=1e-5, abs=1e-10)


@pytest.mark.parametrize("df", [0.5, 1, 7, 1e3, 1e6, np.inf])
def test_two_means_give_students_t_far_into_the_tail(df):
    q = np.array([0, 0.01, 3, 12, 40])
    assert range_tail(q, 2, df) == approx(2 * stats.t.sf(q / 2**0.5, df), rel=1e-5, abs=0)


def test_the_far_tail_approaches_the_sum_over_pairs():
    assert range_tail(25, 10, 1e4) == approx(90 * stats.t.sf(25 / 2**0.5, 1e4), rel=1e-4, abs=0)
    assert range_tail(1e15, 10, 1e4) == 0


def test_the_quantile_agrees_with_scipy():
    assert range_quantile(0.05, 5, [12]) == approx(stats.studentized_range.isf(0.05, 5, 12))


@pytest.mark.parametrize("k", [2, 7, 200])
@pytest.mark.parametrize("alpha", [1e-8, 0.05, 0.49])
def test_the_quantile_inverts_the_tail_for_each_df(k, alpha):
    df = np.array([30, 0.5, np.inf, 1, 30, 4.2])
    assert range_tail(range_quantile(alpha, k, df), k, df) == approx(alpha, rel=1e-6, abs=0)
