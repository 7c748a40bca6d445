from itertools import count

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from reportgen.stats import timing

TIMES = np.array([[1.0, 4], [100, 0.5], [7, 100]])
SOLVED = np.array([[True, True], [False, True], [False, False]])


@pytest.mark.parametrize("shift", [0, 0.01, 10])
def test_the_shifted_geometric_mean_agrees_with_scipy(shift):
    assert timing.shifted_geometric_mean(TIMES, shift) == approx(stats.gmean(TIMES + shift) - shift)


@pytest.mark.parametrize(("time", "shift"), [(0.0, 0), (0.0, 10), (1e-12, 10)])
def test_tiny_times_survive_the_shift(time, shift):
    assert timing.shifted_geometric_mean(np.full(3, time), shift) == approx(time, rel=1e-9, abs=0)


def test_unsolved_runs_are_penalised_by_their_instances_limit():
    found = timing.penalised_mean(TIMES, SOLVED, np.array([10, 100, 1000]), 2)
    assert found == approx([2201 / 3, 2004.5 / 3])


def test_a_quick_failure_is_never_the_best_time():
    ratios = timing.performance_ratios(np.array([[1.0, 4], [0.01, 5], [7, 100]]), SOLVED)
    assert ratios.tolist() == [[1, 4], [np.inf, 1], [np.inf, np.inf]]


def test_rounding_does_not_cost_a_first_place():
    times = np.array([[0.3, 0.1 + 0.2, 0.2 + 0.4]])
    assert timing.performance_ratios(times, times > 0).tolist() == [[1, 1, 2]]


def test_the_smallest_positive_time():
    assert timing.smallest_positive(np.array([0, 3, np.nan, 0.2])) == 0.2
    assert timing.smallest_positive(np.zeros(2)) == 1


def test_the_speed_ratio_agrees_with_scipy():
    ratios = np.array([1.2, 0.9, 1.5, 1.1])
    found = timing.speed_ratio(np.log(ratios), 0.05)
    assert found.ratio == approx(stats.gmean(ratios))
    assert found.interval == approx(
        np.exp(stats.ttest_1samp(np.log(ratios), 0).confidence_interval())
    )
    assert timing.speed_ratio(np.zeros(1), 0.05).interval is None
    assert timing.speed_ratio(np.zeros(0), 0.05).ratio is None


@pytest.mark.parametrize(("lost", "gained"), [(0, 0), (0, 4), (6, 0), (9, 3)])
def test_mcnemar_agrees_with_scipy(lost, gained):
    assert timing.mcnemar(lost, gained) == approx(stats.binom.sf(lost - 1, lost + gained, 0.5))


@pytest.mark.parametrize(
    ("interval", "lost", "gained", "failing", "doubts"),
    [
        ((0.9, 1.05 + 1e-15), 2, 2, [], []),
        ((1.05, 1.2), 0, 0, [], ["speed_undecided"]),
        ((1.051, 1.2), 0, 9, ["slower"], []),
        ((0.5, 0.6), 5, 0, [], ["lost_more"]),  # p = 1/32 lies between α/2 and α
        ((0.5, 0.6), 6, 0, ["solves_fewer"], []),
        (None, 0, 0, [], ["too_few_timed"]),
    ],
)
def test_the_gates_reasons(interval, lost, gained, failing, doubts):
    speed = timing.SpeedRatio(n_timed=10, ratio=1, interval=interval)
    assert timing.gate_reasons(speed.worsening(1), lost, gained, 0.05, 0.05) == (failing, doubts)


@pytest.mark.parametrize("mean", [-0.05, 0.12])
def test_timed_to_settle_agrees_with_counting_up(mean):
    logs = mean + np.array([-0.2, 0, 0.2])
    gap = abs(mean - np.log(1.05))
    expected = next(n for n in count(4) if stats.t.isf(0.025, n - 1) * 0.2 / n**0.5 < gap)
    assert timing.timed_to_settle(logs, 0.05, np.log(1.05)) == expected


def test_no_number_of_instances_settles_a_ratio_on_the_margin_or_an_even_loss():
    assert timing.timed_to_settle(np.log(1.05) + np.array([-0.1, 0.1]), 0.05, 0.049) is None
    assert timing.instances_to_settle(50, 2, 2, 0.05) is None


def test_six_losses_without_a_gain_settle_it():
    assert timing.instances_to_settle(50, 2, 0, 0.05) == 150


@pytest.mark.parametrize("mean", [-0.02, 0.12, 0.15])
def test_the_timed_instances_suggested_settle_it_about_half_the_time(mean):
    n = timing.timed_to_settle(mean + np.array([-0.2, 0, 0.2]), 0.05, np.log(1.05))
    samples = np.random.default_rng(1).normal(mean, 0.2, (1000, n))
    doubts = [
        timing.gate_reasons(timing.speed_ratio(s, 0.05).worsening(1), 0, 0, 0.05, 0.05)[1]
        for s in samples
    ]
    assert 0.4 < doubts.count([]) / len(doubts) < 0.6


@pytest.mark.parametrize(("lost", "gained"), [(2, 0), (3, 1), (5, 4)])
def test_the_instances_suggested_settle_a_loss_about_half_the_time(lost, gained):
    n = timing.instances_to_settle(50, lost, gained, 0.05)
    shares = np.array([lost, gained, 50 - lost - gained]) / 50
    samples = np.random.default_rng(1).multinomial(n, shares, 1000)
    assert 0.4 < np.mean([timing.mcnemar(a, b) <= 0.025 for a, b, _ in samples]) < 0.6
