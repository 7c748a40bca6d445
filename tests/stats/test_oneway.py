import numpy as np
import pytest
from pytest import approx
from scipy import stats
from statsmodels.stats.oneway import anova_oneway

from reportgen.stats.oneway import class_effect


def effect(*groups):
    groups = [np.array(group, dtype=float) for group in groups]
    return class_effect(groups, [group >= 0 for group in groups], 0.05)


@pytest.mark.parametrize("scale", [1e-8, 1, 1e60])
def test_every_test_agrees_with_scipy_or_statsmodels(scale):
    rng = np.random.default_rng(0)
    groups = [rng.normal(m, s, n).round(1) for m, s, n in [(0, 3, 8), (1, 1, 20), (0, 1, 35)]]
    found = effect(*(scale * group for group in groups))
    welch = anova_oneway(groups, use_var="unequal")
    table = [[np.sum(group >= 0), np.sum(group < 0)] for group in groups]
    pearson = stats.chi2_contingency(table, correction=False)
    assert (found.f, found.p_value) == approx(tuple(stats.f_oneway(*groups)))
    assert (found.welch_f, found.welch_p_value) == approx((welch.statistic, welch.pvalue))
    assert (found.kruskal_h, found.kruskal_p_value) == approx(tuple(stats.kruskal(*groups)))
    assert (found.success_chi_squared, found.success_p_value) == approx(pearson[:2])
    assert found.smallest_expected == approx(pearson.expected_freq.min())
    within = sum(len(group) * group.var() for group in groups)
    assert found.eta_squared == approx(1 - within / (63 * np.concatenate(groups).var()))
    assert found.df == (2, 60)


def test_welch_overrules_the_classical_f():
    found = effect([1, 30, 60], np.linspace(1, 2, 40))
    assert found.p_value < 0.001
    assert not found.size_matters


def test_the_classical_f_stands_in_for_a_class_of_one():
    found = effect([50], [1, 2, 3])
    assert found.welch_p_value is None
    assert found.p_value == approx(stats.f_oneway([50], [1, 2, 3]).pvalue)
    assert found.size_matters


def test_shares_alone_can_make_size_matter():
    found = effect([1] * 18 + [-9] * 2, [9] * 2 + [-1] * 18)
    assert (found.means_differ, found.shares_differ, found.size_matters) == (False, True, True)


def test_infinite_values_count_in_the_successes_only():
    found = effect([1, 2, 4] + [-np.inf] * 9, [2, 3, 7])
    assert found.f == approx(stats.f_oneway([1, 2, 4], [2, 3, 7]).statistic)
    assert found.success_p_value == approx(stats.chi2_contingency([[3, 9], [3, 0]], False).pvalue)


@pytest.mark.parametrize("groups", [[[1, -2, 3]], [[0, 0], [0, 0]], [[0.3, 0.3], [0.1 + 0.2] * 2]])
def test_without_variation_or_a_second_class_there_is_no_test(groups):
    assert not any(vars(effect(*groups)).values())


def test_a_vast_gamma_does_not_overflow():
    found, tame = (effect([0, 1, size], [1, 2, 3], [7, 8, 9.5]) for size in (1e200, 1e30))
    assert (found.f, found.welch_p_value) == approx((tame.f, tame.welch_p_value))
    assert effect([1e200], [0, 0.1]).eta_squared == 1
