from itertools import combinations, product

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy import stats

from reportgen.stats import orders


@st.composite
def rankings(draw):
    """Any pattern of significant pairs, as unequal standard errors can give."""
    k = draw(st.integers(2, 7))
    losses = np.array(draw(st.permutations(range(k))), dtype=float)
    pairs = k * (k - 1) // 2
    significant = draw(st.lists(st.booleans(), min_size=pairs, max_size=pairs))
    return orders.by_losses(losses, np.array(significant)), losses


def test_the_lower_loss_wins_a_significant_pair():
    beats = orders.by_losses(np.array([3.0, 1, 2]), np.array([True, False, True]))
    assert np.argwhere(beats).tolist() == [[1, 0], [1, 2]]
    assert orders.ranks(beats).tolist() == [2, 1, 2]


@given(rankings())
def test_tiers_are_cut_exactly_where_all_on_the_left_beat_all_on_the_right(ranking):
    beats, losses = ranking
    found, order = orders.tiers(beats, losses), np.argsort(losses).tolist()
    assert [member for tier in found for member in tier] == order == orders.best_first(losses)
    cuts = set(np.cumsum([len(tier) for tier in found]))
    for at in range(1, len(order)):
        assert (at in cuts) == all(beats[a, b] for a, b in product(order[:at], order[at:]))


@given(rankings())
def test_a_letter_is_shared_exactly_by_pairs_that_do_not_differ(ranking):
    beats, losses = ranking
    letters = orders.letters(beats, orders.best_first(losses))
    assert all(letters)
    assert letters[losses.argmin()].startswith("a")
    for a, b in combinations(range(len(beats)), 2):
        assert bool(set(letters[a]) & set(letters[b])) != (beats[a, b] or beats[b, a])


def test_letters_of_overlapping_groups():
    losses = np.arange(4.0)
    assert orders.letters(losses[:, None] + 1 < losses, [0, 1, 2, 3]) == ["a", "ab", "bc", "c"]


def test_numbers_take_over_when_the_letters_run_out():
    losses = np.arange(60)
    letters = orders.letters(losses[:, None] + 1 < losses, list(range(60)))
    assert letters[:2] + letters[-1:] == ["1", "1 2", "59"]


def test_intervals_that_touch_do_not_differ():
    lower, upper = np.array([0, 0.1 + 0.2, 2]), np.array([0.3, 1, 3])
    assert np.argwhere(orders.strictly_less(upper, lower)).tolist() == [[0, 2], [1, 2]]


@given(rankings())
def test_transitivity_agrees_with_enumeration(ranking):
    beats = ranking[0]
    triples = product(range(len(beats)), repeat=3)
    expected = all(beats[a, c] for a, b, c in triples if beats[a, b] and beats[b, c])
    assert orders.is_transitive(beats) == expected


def test_the_hasse_diagram_of_divisibility():
    numbers = np.array([12, 1, 3, 2, 4, 6])
    beats = (numbers % numbers[:, None] == 0) & (numbers != numbers[:, None])
    edges = {tuple(edge) for edge in numbers[np.argwhere(orders.covering(beats))]}
    assert edges == {(1, 2), (1, 3), (2, 4), (2, 6), (3, 6), (4, 12), (6, 12)}
    assert orders.depths(beats).tolist() == [3, 0, 1, 1, 2, 2]


def test_kendall_tau_agrees_with_scipy():
    reference = np.array([1, 1, 3, 4, 4])
    others = np.array([[1, 2, 3, 4, 5], [4, 4, 1, 1, 3], [1, 1, 1, 1, 1]])
    expected = [stats.kendalltau(reference, other).statistic for other in others[:2]]
    assert orders.kendall_tau(reference, others) == approx([*expected, np.nan], nan_ok=True)
