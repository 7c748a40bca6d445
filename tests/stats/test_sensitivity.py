import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from reportgen.stats import sensitivity
from reportgen.stats.binomial import binomial_test
from reportgen.stats.common import holm, rejects

shares, cases = st.sampled_from([0.2, 0.5, 0.8]), st.integers(1, 3)


@given(st.integers(1, 30), shares, cases)
def test_bands_and_fewest_changes_agree_with_testing_every_count(n, p0, case):
    verdicts = [binomial_test(x, n, p0, case, 0.05).verdict for x in range(n + 1)]
    found = sensitivity.bands(n, p0, case, 0.05, 0.05)
    assert [band.verdict for band in found for _ in range(band.fewest, band.most + 1)] == verdicts
    for x, verdict in enumerate(verdicts):
        others = [(abs(y - x), other) for y, other in enumerate(verdicts) if other != verdict]
        assert sensitivity.verdict_at(x, found) == verdict
        assert sensitivity.fewest_changes(x, found) == min(others, default=(None, None))


@pytest.mark.parametrize("case", [1, 2])
def test_refuting_and_establishing_have_their_own_levels(case):
    found = sensitivity.bands(40, 0.5, case, 0.2, 0.001)
    for x in range(41):
        test, verdict = binomial_test(x, 40, 0.5, case, 0.05), sensitivity.verdict_at(x, found)
        assert (verdict == "refuted") == (test.p_value <= 0.2)
        assert (verdict == "established") == (test.p_established <= 0.001)


@given(st.lists(st.sampled_from([0.001, 0.0125, 0.015, 0.02, 0.025, 0.04, 0.3]), max_size=5))
def test_holms_level_is_the_largest_p_value_that_holm_rejects(others):
    level = sensitivity.holm_level(others, 0.05)
    assert rejects(holm([level, *others])[0], 0.05)
    assert not rejects(holm([level * 1.001, *others])[0], 0.05)


@given(
    st.lists(st.sampled_from([-np.inf, -2, -1, 0, 1, 2, 3, np.inf]), min_size=1, max_size=25),
    shares,
    cases,
    st.booleans(),
)
def test_stretches_agree_with_testing_every_threshold(gamma, p0, case, success_below):
    gamma = np.array(gamma, dtype=float)
    bands = sensitivity.bands(len(gamma), p0, case, 0.1, 0.1)
    found = sensitivity.stretches(gamma, bands, success_below)
    starts = [-np.inf if one.start is None else one.start for one in found]
    ends = [np.inf if one.end is None else one.end for one in found]
    assert [*starts, np.inf] == [-np.inf, *ends]
    for gamma0 in np.arange(-3, 4, 0.5):
        x = int(np.sum(gamma <= gamma0 if success_below else gamma >= gamma0))
        stretch = found[np.searchsorted(ends, gamma0, "right" if success_below else "left")]
        assert stretch.verdict == binomial_test(x, len(gamma), p0, case, 0.1).verdict
