import numpy as np
from pytest import approx
from scipy import stats

from reportgen.stats.tukey import tukey


def test_independent_groups_agree_with_scipy():
    rng = np.random.default_rng(0)
    groups = [rng.normal(mean, 1, n) for mean, n in [(0, 5), (2, 9), (1, 7)]]
    variance = sum(len(group) * group.var() for group in groups) / 18
    se = np.sqrt(variance * np.array([1 / 5 + 1 / 9, 1 / 5 + 1 / 7, 1 / 9 + 1 / 7]))
    found = tukey(np.array([group.mean() for group in groups]), se, np.full(3, 18), 0.1)
    expected, pairs = stats.tukey_hsd(*groups), np.triu_indices(3, 1)
    assert found.estimate == approx(expected.statistic[pairs])
    assert found.p_value == approx(expected.pvalue[pairs], rel=1e-5)
    assert found.estimate + found.half_width == approx(
        expected.confidence_interval(0.9).high[pairs], rel=1e-5
    )
