from itertools import combinations

import numpy as np
import pytest
from pytest import approx
from scipy import stats
from statsmodels.stats.multitest import multipletests

from reportgen.stats.mixed import fit_mixed
from reportgen.stats.residuals import check_residuals, paired_holm


def check(values):
    return check_residuals(values, fit_mixed(values).residuals)


def noise(n=200, k=5, seed=0):
    return np.random.default_rng(seed).normal(size=(n, k))


LEVELS = np.linspace(10, 20, 200)[:, None]


@pytest.mark.parametrize(
    ("errors", "expected"),
    [
        (noise(), (False, False, False)),
        (noise() ** 3, (True, False, False)),
        (noise() * (LEVELS - 7) / 10, (False, True, False)),
        (noise() * [2.2, 1, 1, 1, 1], (False, False, True)),
    ],
)
@pytest.mark.parametrize("unit", [1, -1e-100, 1e140])
def test_each_fault_fails_its_own_check(errors, expected, unit):
    checks = check(unit * (LEVELS + errors))
    assert (checks.not_normal, checks.spread_follows_fit, checks.unequal_spreads) == expected
    assert checks.failed == any(expected)


def test_the_statistics_agree_with_scipy():
    values = LEVELS + noise() * LEVELS / 10
    residuals = fit_mixed(values).residuals
    checks, flat = check_residuals(values, residuals), residuals.ravel()
    assert checks.normal_correlation == approx(stats.probplot(flat)[1][2], abs=1e-4)
    assert checks.spread_trend == approx(stats.spearmanr(values.ravel() - flat, abs(flat))[0])
    assert checks.spread_ratio == approx(residuals.std(axis=0).max() / residuals.std(axis=0).min())


def test_a_harmless_departure_passes_however_many_instances_show_it():
    checks = check(noise(n=20_000) * [1.3, 1, 1, 1, 1])
    assert checks.spread_ratio > 1.15
    assert not checks.failed


def test_three_instances_rarely_show_unequal_spreads_by_chance():
    assert sum(check(noise(3, 10, seed)).unequal_spreads for seed in range(300)) <= 6


def test_paired_holm_agrees_with_scipy_on_the_shared_instances():
    values = LEVELS[:20] * 1e6 + noise(20, 4) + [0, 0.2, 1, 2]
    values[noise(20, 4, seed=1) > 1] = np.nan
    pairs = list(combinations(values.T, 2))
    p_values = [stats.ttest_rel(a, b, nan_policy="omit").pvalue for a, b in pairs]
    means, adjusted = paired_holm(values)
    assert means == approx([np.nanmean(a - b) for a, b in pairs])
    assert adjusted == approx(multipletests(p_values, method="holm")[1], 1e-5)


def test_a_pair_with_under_two_shared_instances_is_not_confirmed():
    values = np.array([[1, 9, np.nan], [2, np.nan, 5], [3, np.nan, 7], [1, np.nan, 6]])
    assert paired_holm(values)[1][[0, 2]].tolist() == [1, 1]


@pytest.mark.parametrize("seed", range(10))
def test_copies_with_different_gaps_do_not_differ(seed):
    values = noise(12, 2, seed)[:, [0, 0, 1]]
    values[0, 0] = values[1, 1] = np.nan
    assert paired_holm(values)[1][0] == 1


@pytest.mark.parametrize("unit", [1, 0.1, 7])
def test_rounding_does_not_decide_the_spread_check(unit):
    assert not check(unit * np.array([[0.0, 1, 0], [2, 1, 1]])).unequal_spreads
