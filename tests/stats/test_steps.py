"""Finding steps by ranks, joining machines, and judging steps against the best level held."""

from math import log

import numpy as np
import pytest
from scipy import stats

from reportgen.stats.held_levels import Rules, worsenings
from reportgen.stats.rank_steps import _clear_spells, level_bounds, rank_sum_tail
from reportgen.stats.tracks import Track, joined


@pytest.mark.parametrize(("n", "k"), [(7, 3), (48, 2), (60, 15), (300, 20)])
def test_the_tail_of_the_rank_sum_is_exact(n, k):
    rng = np.random.default_rng(n)
    for shift in (0.5, 1.5, 9):
        low, others = rng.normal(-shift, 1, k), rng.normal(0, 1, n - k)
        expected = stats.mannwhitneyu(low, others, alternative="less", method="exact")
        if expected.pvalue < 0.5:
            assert rank_sum_tail(n, k)[int(expected.statistic)] == pytest.approx(expected.pvalue)


def test_the_chance_of_a_gap_is_that_of_exponential_values():
    values = -np.random.default_rng(0).exponential(size=(200_000, 6))
    spells = _clear_spells(values, np.full(len(values), 6))
    ends = {row: one for row, one in spells if (one.start, one.stop) == (4, 6)}
    chances = np.exp([one.log_p for one in ends.values()])
    for level in (0.02, 0.005):
        assert np.sum(chances <= level) / len(values) == pytest.approx(level, rel=0.1)


@pytest.mark.parametrize("noise", ["normal", "cauchy", "two modes", "ticks"])
def test_noise_without_an_order_has_few_steps(noise):
    rng = np.random.default_rng(1)
    series = {
        "normal": rng.normal(size=(1000, 50)),
        "cauchy": rng.standard_cauchy((1000, 50)),
        "two modes": rng.normal(size=(1000, 50)) + 30 * (rng.random((1000, 50)) < 0.2),
        "ticks": rng.integers(1, 4, (1000, 50)).astype(float),
    }[noise]
    # Gaps are judged by exponential tails, and those of Cauchy are heavier still.
    most = 0.03 if noise == "cauchy" else 0.02
    assert np.mean([len(one) > 2 for one in level_bounds(list(series), log(0.01))]) < most


def test_steps_are_placed_exactly_whatever_else_is_searched():
    rng = np.random.default_rng(2)
    shapes = [[20, 2], [10, 12, 30], [3, 40], [100, 9, 9, 60], [7]]
    series = [
        np.repeat(np.arange(len(shape)) % 2, shape) + rng.normal(0, 0.02, sum(shape))
        for shape in shapes
    ]
    assert level_bounds(series, log(0.001)) == [[0, *np.cumsum(shape)] for shape in shapes]


@pytest.mark.parametrize("is_second", [np.arange(40) >= 15, np.arange(40) % 2 == 1])
def test_a_change_of_machine_is_no_step_and_hides_none(is_second):
    rng = np.random.default_rng(3)
    truth = 0.5 * (np.arange(40) >= 19) + rng.normal(0, 0.01, (6, 40))
    slower = truth + rng.uniform(0.2, 1, (6, 1))
    machines = [np.where(is_second, np.nan, truth), np.where(is_second, slower, np.nan)]
    assert joined(machines) == pytest.approx(truth, abs=0.04)


@pytest.mark.parametrize(
    ("levels", "lengths", "accepted", "states"),
    [
        ([0, 1], [10, 10], [], {10: "open"}),
        ([0, 1, 0], [10, 10, 3], [], {10: "won_back"}),
        ([0, 1, 0], [10, 10, 2], [], {10: "open"}),
        ([0, 1, 0, 1], [10, 10, 7, 10], [], {10: "open"}),
        ([0, 1, 0, 1], [10, 10, 8, 10], [], {10: "won_back", 28: "open"}),
        ([0, -1, 0], [10, 7, 10], [], {}),
        ([0, 1], [2, 10], [], {}),
        ([0, 0.04, 0.08], [10, 10, 10], [], {10: "open", 20: "open"}),
        ([0, 0.02, 1], [10, 10, 10], [], {10: "tolerated", 20: "open"}),
        ([0, 1, 1.04], [10, 10, 10], [10], {10: "accepted", 20: "tolerated"}),
        ([0, 1], [10, 10], [9], {10: "open"}),
        ([0, 1], [10, 10], [11], {10: "open"}),
        ([0, 1, 0], [10, 10, 10], [20], {10: "won_back"}),
    ],
)
def test_a_step_is_judged_against_the_best_level_held(levels, lengths, accepted, states):
    values = np.repeat(levels, lengths).astype(float)
    track = Track(np.arange(len(values)), values, values, [0, *np.cumsum(lengths).tolist()])
    rules = Rules(0.05, 0.05, accepted, [], 0, False)
    assert {one.place: one.state for one in worsenings(track, rules)} == states
