import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy.stats import binom, norm

from reportgen.errors import Unsuitable
from reportgen.stats.power import critical_values, detectable, power, region, sample_size


def rejected(n, p0, case, alpha):
    x, tail = np.arange(n + 1), (alpha / 2 if case == 3 else alpha) * (1 + 1e-12)
    low, high = binom.cdf(x, n, p0) <= tail, binom.sf(x - 1, n, p0) <= tail
    return x[{1: low, 2: high, 3: low | high}[case]]


def enumerated_power(n, p0, p1, case, alpha):
    return binom.pmf(rejected(n, p0, case, alpha), n, p1).sum()


@given(
    st.integers(1, 3000),
    st.sampled_from([0.001, 0.05, 0.5, 0.8, 0.999]),
    st.integers(1, 3),
    st.sampled_from([1e-9, 0.01, 0.05, 0.25, 0.49]),
)
def test_the_region_is_the_largest_within_alpha(n, p0, case, alpha):
    low, high = region(n, p0, case, alpha)
    x = np.arange(n + 1)
    assert x[(x <= low) | (x >= high)].tolist() == rejected(n, p0, case, alpha).tolist()


def test_a_tail_that_equals_alpha_rejects_and_an_empty_one_is_none():
    assert critical_values(5, 0.5, 3, 1 / 16) == (0, 5)
    assert critical_values(5, 0.5, 3, 0.06) == (None, None)


@pytest.mark.parametrize(
    ("p0", "p1", "case", "alpha", "beta"),
    [
        (0.8, 0.6, 1, 0.05, 0.1),
        (0.1, 0.35, 2, 0.01, 0.2),
        (0.5, 0.75, 3, 0.05, 0.2),
        (0.9, 0.6, 3, 0.1, 0.05),
        (0.999, 0.9, 1, 0.05, 0.2),
        (0.95, 0.9999, 2, 0.05, 0.2),
    ],
)
def test_sample_sizes_agree_with_enumeration(p0, p1, case, alpha, beta):
    size = sample_size(p0, p1, case, alpha, beta)
    powers = {n: enumerated_power(n, p0, p1, case, alpha) for n in range(1, size.n_searched + 1)}
    n = min(n for n in powers if powers[n] >= 1 - beta)
    assert size.n_required == n
    assert size.n_stable == 1 + max(n for n in powers if powers[n] < 1 - beta)
    assert size.beta_actual == approx(1 - powers[n])
    assert size.alpha_actual == approx(enumerated_power(n, p0, p0, case, alpha))
    z = norm.isf([alpha / 2 if case == 3 else alpha, beta])
    assert size.n_normal == approx((z @ np.sqrt([p0 * (1 - p0), p1 * (1 - p1)]) / (p1 - p0)) ** 2)


def test_a_design_over_a_million_is_refused():
    with pytest.raises(Unsuitable, match="more than 1,000,000"):
        sample_size(0.5, 0.5001, 2, 0.05, 0.1)


@pytest.mark.parametrize("case", [1, 2, 3])
def test_the_detectable_share_has_the_power_asked_for(case):
    below, above = detectable(60, 0.7, case, 0.05, 0.2)
    assert (below is None, above is None) == (case == 2, case == 1)
    assert (below or 0) < 0.7 < (above or 1)
    for share in filter(None, [below, above]):
        assert enumerated_power(60, 0.7, share, case, 0.05) == approx(0.8)
        assert power(60, 0.7, share, case, 0.05) == approx(0.8)


def test_too_few_instances_detect_nothing():
    assert detectable(4, 0.5, 3, 0.05, 0.2) == (None, None)
