import numpy as np
import pytest
from pytest import approx
from scipy import stats

from reportgen.stats.descriptive import Description, describe, place_counts, simple_orders
from reportgen.stats.orders import tiers

# Eugster and Leisch (Compstat 2008): mean, sd, median, maximum and the mean's 95% interval.
MOTORCYCLE = {
    "nnet": (1438.1, 868.4, 977.2, 3090.2, 1329.4, 1546.8),
    "lm": (2209.2, 294.1, 2209.8, 3219.4, 2172.3, 2246.0),
    "rpart": (812.4, 181.2, 809.2, 1304.6, 789.7, 835.1),
    "gamboost": (583.7, 116.5, 582.1, 1022.9, 569.1, 598.3),
    "gam": (565.2, 122.6, 563.6, 1256.0, 549.9, 580.6),
    "nls": (1818.1, 242.3, 1808.5, 2674.7, 1787.8, 1848.4),
    "loess": (604.3, 134.6, 596.6, 1363.1, 587.4, 621.1),
}


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize(
    ("criterion", "printed"),
    [
        ("mean", "gam < gamboost < loess < rpart < nnet < nls < lm"),
        ("minimax", "gamboost < gam < rpart < loess < nls < nnet < lm"),
        ("interval", "gamboost ≈ gam ≈ loess < rpart < nnet < nls < lm"),
    ],
)
def test_the_talks_table_gives_the_talks_orders(criterion, printed, sign):
    rows = [
        Description(
            n=250,
            mean=sign * mean,
            sd=sd,
            median=sign * median,
            min=min(0, sign * worst),  # the talk prints no best case, and no order uses it
            max=max(0, sign * worst),
            interval=tuple(sorted([sign * low, sign * high])),
        )
        for mean, sd, median, worst, low, high in MOTORCYCLE.values()
    ]
    names = list(MOTORCYCLE)
    found = [{names[i] for i in tier} for tier in tiers(*simple_orders(rows, sign)[criterion])]
    assert found == [set(tier.split(" ≈ ")) for tier in printed.split(" < ")]


def test_describe():
    values = np.array([2.0, 9, 4, 1])
    row = describe(values, 0.05)
    assert (row.n, row.mean, row.median, row.min, row.max) == (4, 4, 3, 1, 9)
    assert row.sd == approx((38 / 3) ** 0.5)
    assert row.interval == approx(stats.t.interval(0.95, 3, 4, stats.sem(values)))


def test_the_median_order_is_not_the_means():
    rows = [describe(np.array(values), 0.05) for values in ([1.0, 1, 10], [2.0, 2, 2])]
    found = simple_orders(rows, 1)
    assert (tiers(*found["median"]), tiers(*found["mean"])) == ([[0], [1]], [[1], [0]])


def test_rounding_makes_neither_a_spread_nor_an_order():
    rows = [describe(np.full(n, 0.1), 0.05) for n in (3, 4)]
    assert rows[0].sd == 0
    assert not any(beats.any() for beats, _ in simple_orders(rows, 1).values())


def test_tied_algorithms_share_their_places():
    counts = place_counts(np.array([[1, 2, 3], [5, 5, 1], [np.inf] * 3]))
    assert counts == approx(np.array([[1, 0.5, 0.5], [0, 1.5, 0.5], [1, 0, 1]]) + 1 / 3, abs=1e-6)


def test_values_whose_squares_vanish_keep_their_spread():
    values = np.array([2.0, 9, 4, 1])
    row, tiny = describe(values, 0.05), describe(values * 1e-200, 0.05)
    assert np.array([tiny.sd, *tiny.interval]) * 1e200 == approx([row.sd, *row.interval])
