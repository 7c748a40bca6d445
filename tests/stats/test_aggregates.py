"""Aggregates against SciPy, and the bootstrap against enumeration and exact variances."""

import itertools
import math

import numpy as np
import pytest
from scipy import stats

from reportgen.stats import aggregates
from reportgen.stats.aggregates import Field, Sample


def sample(cells):
    instance = np.repeat(np.arange(len(cells)), list(map(len, cells)))
    return Sample.of(instance, np.concatenate(cells).astype(float))


def chance(ours, theirs):
    cells = zip(ours, theirs, strict=True)
    return np.mean([stats.mannwhitneyu(a, b).statistic / (len(a) * len(b)) for a, b in cells])


@pytest.mark.parametrize(("n", "runs"), [(1, 1), (1, 3), (2, 2), (5, 3), (26, 3), (7, 10)])
def test_equal_runs_give_scipys_values(n, runs):
    a, b = np.random.default_rng(n).lognormal(size=(2, n, runs)).round(1)
    found = Field([sample(a), sample(b)], [(0, 1)]).observed()
    assert found.iqm[:, 0] == pytest.approx([stats.trim_mean(x, 0.25, axis=None) for x in (a, b)])
    assert found.mean[0, 0] == pytest.approx(a.mean())
    assert found.median[0, 0] == pytest.approx(np.median(a.mean(axis=1)))
    assert found.improvement[0, 0] == pytest.approx(chance(a, b))


@pytest.mark.parametrize("seed", range(5))
def test_unequal_runs_weigh_as_if_each_instance_were_repeated_to_the_same_length(seed):
    random = np.random.default_rng(seed)
    a, b = ([random.normal(size=k).round(1) for k in random.permutation(5) + 1] for _ in "ab")
    repeated = np.concatenate([np.repeat(cell, 60 // len(cell)) for cell in a])
    found = Field([sample(a), sample(b)], [(0, 1)]).observed()
    assert found.iqm[0, 0] == pytest.approx(stats.trim_mean(repeated, 0.25))
    assert found.improvement[0, 0] == pytest.approx(chance(a, b))
    assert sample(a).share_above(np.array([0.0])) == pytest.approx(np.mean(repeated > 0))


def test_a_huge_outlier_leaves_no_trace_in_the_interquartile_mean():
    cells = np.arange(36.0).reshape(12, 3)
    cells[-1] = 1e30
    assert Field([sample(cells)]).observed().iqm[0, 0] == pytest.approx(17.5)


def test_the_bootstrap_of_runs_has_the_unbiased_variance_of_a_mean():
    cells = [np.random.default_rng(k).normal(size=k) for k in (2, 3, 3, 7)]
    drawn = Field([sample(cells)]).bootstrap("runs", 20_000, 0).mean[0]
    exact = math.sqrt(sum(cell.var(ddof=1) / len(cell) for cell in cells)) / len(cells)
    assert drawn.std() == pytest.approx(exact, rel=0.02)


def test_resampled_runs_follow_the_enumeration_of_all_draws():
    a, b = [[1, 2, 9], [3, 5, 6]], [[2, 2, 4], [0, 5, 7]]

    def draws(cells):
        return list(itertools.product(*(itertools.product(cell, repeat=2) for cell in cells)))

    drawn = Field([sample(a), sample(b)], [(0, 1)]).bootstrap("runs", 20_000, 0)
    pairs = np.array(draws(a))[:, None, :, :, None] - np.array(draws(b))[None, :, :, None, :]
    chances = ((np.sign(pairs) + 1) / 2).mean(axis=(2, 3, 4))
    assert drawn.improvement.mean() == pytest.approx(chances.mean(), abs=0.005)
    assert drawn.improvement.std() == pytest.approx(chances.std(), rel=0.03)
    # Of six runs a sixth is cut from each end, so of four draws, each taken thrice, two copies.
    trimmed = [np.sort(np.repeat(one, 3))[2:-2].mean() for one in draws(a)]
    assert set(drawn.iqm[0].round(9)) == set(np.round(trimmed, 9))
    assert drawn.iqm[0].std() == pytest.approx(np.std(trimmed), rel=0.03)


def test_resampled_instances_are_the_same_for_all_algorithms():
    scores = np.random.default_rng(0).normal(size=(30, 1))
    drawn = Field([sample(scores), sample(scores + 1)], [(0, 1)]).bootstrap("instances", 5000, 0)
    for rows in (drawn.iqm, drawn.mean, drawn.median):
        assert rows[1] - rows[0] == pytest.approx(1)
    assert drawn.mean[0].std() == pytest.approx(stats.sem(scores[:, 0]), rel=0.04)
    assert not drawn.improvement.any()


def test_three_runs_on_one_instance_give_welchs_test():
    a, b = [1.0, 2.0, 4.0], [5.0, 5.5, 9.0]  # too few to be trimmed
    field = Field([sample([a]), sample([b])], [(0, 1)])
    drawn = field.bootstrap("runs", 50_000, 0).iqm
    (found,) = field.p_values("runs", field.observed().iqm[:, 0], drawn)
    assert found == pytest.approx(stats.ttest_ind(a, b, equal_var=False).pvalue, rel=0.03)


@pytest.mark.parametrize("what", ["runs", "instances"])
def test_the_size_of_the_batches_changes_no_resample(what, monkeypatch):
    field = Field([sample(np.random.default_rng(0).normal(size=(6, 3)))])
    whole = field.bootstrap(what, 100, 5).iqm
    monkeypatch.setattr(aggregates, "_CELLS_AT_ONCE", 1)
    assert field.bootstrap(what, 100, 5).iqm == pytest.approx(whole)
