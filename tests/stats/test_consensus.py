from functools import cache
from itertools import permutations, product

import numpy as np
import pytest
from pytest import approx

from reportgen.stats import consensus
from reportgen.stats.consensus import borda_ranks, kemeny_median

FAMILIES = ["weak", "linear", "partial"]


def by_levels(levels):
    levels = np.array(levels)
    return levels[..., :, None] < levels[..., None, :]


@cache
def members(k, family):
    if family == "linear":
        return by_levels(list(permutations(range(k))))
    if family == "weak":
        return np.unique(by_levels(list(product(range(k), repeat=k))), axis=0)
    a, b = np.triu_indices(k, 1)
    signs = np.array(list(product([-1, 0, 1], repeat=len(a))))
    every = np.zeros((len(signs), k, k), dtype=bool)
    every[:, a, b], every[:, b, a] = signs < 0, signs > 0
    return every[~(every @ every & ~every).any(axis=(1, 2))]


def distances(candidates, relations, weights):
    return (candidates[:, None] != relations).sum(axis=(2, 3)) @ weights


def assert_is_the_median(relations, weights, family):
    candidates = members(relations.shape[1], family)
    totals = distances(candidates, relations, weights)
    best = candidates[totals <= totals.min() * (1 + 1e-12)]
    found = kemeny_median(relations, weights, family)
    listed = {optimum.tobytes() for optimum in found.optima}
    assert found.optimal
    assert found.distance == approx(totals.min())
    assert found.unique == (len(best) == 1)
    assert listed <= {optimum.tobytes() for optimum in best}
    assert len(listed) == len(found.optima) == min(len(best), consensus.MOST_OPTIMA)
    assert found.all_listed == (len(listed) == len(best))
    assert np.array_equal(found.shared, best.all(axis=0))


def random_profile(seed):
    rng = np.random.default_rng(seed)
    k, count = rng.integers(2, 6), rng.integers(1, 6)
    pool = members(k, FAMILIES[seed % 3])
    weights = rng.choice([0.1, 0.2, 0.3], count) if seed % 2 else np.ones(count)
    return pool[rng.integers(len(pool), size=count)], weights


def test_the_enumeration_has_the_known_sizes():
    assert [len(members(5, family)) for family in FAMILIES] == [541, 120, 4231]


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("seed", range(18))
def test_medians_agree_with_enumeration(seed, family):
    assert_is_the_median(*random_profile(seed), family)


@pytest.mark.parametrize("family", FAMILIES)
def test_condorcets_cycle_is_not_settled_silently(family):
    relations = by_levels([[0, 1, 2], [1, 2, 0], [2, 0, 1]])
    assert_is_the_median(relations, np.ones(3), family)


@pytest.mark.parametrize("family", FAMILIES)
def test_shared_pairs_hold_in_the_optima_beyond_the_list_too(family):
    relations = by_levels([[0, 1, 2, 3, 4], [0, 4, 3, 2, 1]])
    assert_is_the_median(relations, np.ones(2), family)
    assert not kemeny_median(relations, np.ones(2), family).all_listed


@pytest.mark.parametrize("weights", [[1, 1.001, 0], [1e-9, 2e-9, 5e-10], [1e4, 1e4, 1]])
def test_weights_of_any_size_decide(weights):
    relations = by_levels([[0, 1, 2, 3], [2, 3, 0, 1], [3, 0, 2, 1]])
    assert_is_the_median(relations, np.array(weights), "weak")


def cyclic_profile(k):
    return by_levels([np.roll(np.arange(k), shift) for shift in (0, k // 3, 2 * k // 3)])


@pytest.mark.parametrize("seed", range(3))
def test_ten_algorithms_agree_with_dynamic_programming(seed):
    rng = np.random.default_rng(seed)
    relations, weights = by_levels([rng.permutation(10) for _ in range(5)]), np.arange(3, 8)
    against = np.tensordot(weights, relations, 1).T.tolist()

    @cache
    def best(left):
        """The least distance of an order of those left, and how many orders have it."""
        options = [
            (2 * sum(against[first][b] for b in left) + cost, ways)
            for first in left
            for cost, ways in [best(left - {first})]
        ] or [(0, 1)]
        least = min(options)[0]
        return least, sum(ways for cost, ways in options if cost == least)

    least, ways = best(frozenset(range(10)))
    found = kemeny_median(relations, weights, "linear")
    assert (found.optimal, found.distance, found.unique) == (True, least, ways == 1)
    assert len(found.optima) == min(ways, consensus.MOST_OPTIMA)


@pytest.mark.parametrize("family", FAMILIES)
def test_the_work_limit_gives_an_order_but_no_claim(family):
    relations = cyclic_profile(12)
    found = kemeny_median(relations, np.ones(3), family, consensus.Effort(2000, 0, 400_000))
    assert (found.optimal, found.unique, found.all_listed) == (False, None, False)
    (order,) = found.optima
    assert not (order @ order & ~order).any()
    assert family != "linear" or order.sum() == 66
    assert found.distance == distances(order[None], relations, np.ones(3))[0]


def test_borda_ranks_count_an_undecided_pair_as_a_half():
    relations = by_levels([[0, 1, 2], [1, 0, 0]])
    assert borda_ranks(relations, np.array([3, 1])) == approx([6 / 4, 7.5 / 4, 10.5 / 4])
