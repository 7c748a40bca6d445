import numpy as np
import pytest
from pytest import approx
from scipy import stats

from reportgen.stats.binomial import at_least, at_most, binomial_test, reaches, relative_excess


def test_the_example_of_suarez_diaz_is_not_proof():
    test = binomial_test(8, 10, 0.8, 1, 0.05)
    assert (round(test.p_value, 2), test.verdict) == (0.62, "not_refuted")


def test_the_two_sided_p_value_doubles_the_smaller_tail():
    assert binomial_test(6, 10, 0.8, 3, 0.05).p_value == approx(2 * stats.binom.cdf(6, 10, 0.8))
    assert binomial_test(5, 10, 0.5, 3, 0.05).p_value == 1


@pytest.mark.parametrize(("n", "p"), [(1, 0.5), (17, 0.03), (400, 0.8)])
def test_tails_agree_with_scipy_however_small(n, p):
    x = np.arange(-1, n + 2)
    assert at_least(x, n, p) == approx(stats.binom.sf(x - 1, n, p), rel=1e-9, abs=0)
    assert at_most(x, n, p) == approx(stats.binom.cdf(x, n, p), rel=1e-9, abs=0)


@pytest.mark.parametrize("x", [0, 7, 20])
@pytest.mark.parametrize(("case", "level"), [(1, 0.9), (2, 0.9), (3, 0.95)])
def test_the_interval_is_clopper_and_pearsons(x, case, level):
    test = binomial_test(x, 20, 0.6, case, 0.05)
    assert test.level == approx(level)
    assert test.interval == approx(tuple(stats.binomtest(x, 20).proportion_ci(level)))


@pytest.mark.parametrize(
    ("case", "below", "above"),
    [(1, "refuted", "established"), (2, "established", "refuted"), (3, "refuted", "refuted")],
)
def test_the_verdict_agrees_with_the_interval(case, below, above):
    for x in range(41):
        test = binomial_test(x, 40, 0.7, case, 0.05)
        low, high = test.interval
        assert test.verdict == (below if high < 0.7 else above if low > 0.7 else "not_refuted")


@pytest.mark.parametrize(
    ("value", "reference", "expected"),
    [
        (12, 10, 0.2),
        (-8, -10, 0.2),
        (0, 0, 0),
        (1, 0, np.inf),
        (-1, 0, -np.inf),
        (np.inf, 5, np.inf),
        (5, np.inf, -np.inf),
        (np.inf, np.inf, 0),
        (0.1 + 0.2, 0.3, 0),
    ],
)
def test_relative_excess(value, reference, expected):
    found = relative_excess(np.array([value], float), np.array([reference], float))
    assert found[0] == approx(expected, abs=0, rel=1e-12)


def test_the_threshold_absorbs_rounding_and_no_more():
    gamma = relative_excess(np.array([3.3, 3.299999]), np.array([3.0, 3.0]))
    assert gamma[0] < 0.1
    assert reaches(gamma, 0.1).tolist() == [True, False]
    assert reaches(np.array([0, -1e-13]), 0).tolist() == [True, False]
