import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy import stats
from statsmodels.stats.multitest import multipletests

from reportgen.stats.common import holm, midranks, paired_t, rank_bounds, rejects, t_interval, tied


@pytest.mark.parametrize(
    ("a", "b", "expected"),
    [
        (0.1 + 0.2, 0.3, True),
        (1, 1 + 1e-11, False),
        (1e-300, 2e-300, False),
        (0, 1e-300, False),
        (np.inf, np.inf, True),
        (np.inf, 1e300, False),
        (np.inf, -np.inf, False),
        (np.nan, np.nan, False),
    ],
)
def test_a_tie_is_relative(a, b, expected):
    assert tied(a, b) == tied(b, a) == expected


def test_a_p_value_equal_to_alpha_rejects():
    assert rejects(np.nextafter(0.05, 1), 0.05)
    assert rejects(0.0, 0.05)
    assert not rejects(0.0500001, 0.05)


def test_holm_agrees_with_statsmodels():
    p = [0.04, 0.001, 0.7, 0.011, 0.011, 0.0, 0.012, 0.6]
    assert holm(p) == approx(multipletests(p, method="holm")[1])


@given(st.lists(st.sampled_from([-2.5, 0.0, 1e-200, 1.0, 3.0, np.inf]), min_size=1, max_size=12))
def test_ranks_agree_with_scipy(values):
    first, last = rank_bounds(np.array(values))
    assert first.tolist() == stats.rankdata(values, "min").tolist()
    assert last.tolist() == stats.rankdata(values, "max").tolist()
    ranks, ties = midranks(np.array(values))
    sizes = np.unique(values, return_counts=True)[1]
    assert ranks.tolist() == stats.rankdata(values).tolist()
    assert ties == np.sum(sizes**3 - sizes)


def test_the_t_interval_agrees_with_scipy():
    values = np.array([3.0, 1, 4, 1.5])
    assert t_interval(values, 0.1) == approx(stats.ttest_1samp(values, 0).confidence_interval(0.9))


def test_paired_t_of_table_1_of_suarez_diaz():
    a = np.array([1875.0, 875, 1335, 542, 852, 1854, 185, 2583, 3541, 365])
    b = np.array([1897.0, 924, 842, 624, 892, 1896, 120, 2612, 3663, 369])
    test = paired_t(a, b)
    assert (round(test.mean, 1), round(test.sd, 1), round(test.t, 3)) == (16.8, 174.2, 0.305)
    assert test.p_value == approx(stats.ttest_rel(a, b).pvalue)


def test_paired_t_uses_finite_pairs_and_needs_two():
    assert paired_t(np.array([1, np.inf, 3, 4]), np.array([2, 1, np.nan, 7])).n == 2
    assert paired_t(np.array([1, np.inf]), np.array([2.0, 1])) is None


@pytest.mark.parametrize(("a", "b"), [([0, 0, 0], [0.1] * 3), ([1.1, 2.2, 9.3], [1.2, 2.3, 9.4])])
def test_a_constant_difference_has_no_t(a, b):
    for test in paired_t(np.array(a), np.array(b)), paired_t(np.array(b), np.array(a)):
        assert (test.sd, test.t, test.p_value) == (0, None, None)


def test_a_huge_tie_does_not_hide_the_other_differences():
    a, b = np.array([1, 5, 3, 1e20]), np.array([2, 9, 1, 1e20])
    assert paired_t(a, b).p_value == approx(stats.ttest_rel(a, b).pvalue)
