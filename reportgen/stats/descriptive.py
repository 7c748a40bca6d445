"""Summaries of each algorithm's values, and the simple orders that follow from them."""

from dataclasses import dataclass

import numpy as np

from reportgen.stats import orders
from reportgen.stats.common import (
    Array,
    Interval,
    is_noise,
    rank_bounds,
    standard_deviation,
    t_interval,
)


@dataclass(frozen=True, kw_only=True)
class Description:
    n: int
    """The number of values."""
    mean: float
    """Their mean."""
    sd: float
    """Their standard deviation."""
    median: float
    """Their median."""
    min: float
    """The smallest."""
    max: float
    """The largest."""
    interval: Interval
    """The t interval of the mean."""


def describe(values: Array, alpha: float) -> Description:
    """Describes at least two values."""
    sd = standard_deviation(values)
    return Description(
        n=len(values),
        mean=float(values.mean()),
        sd=0.0 if is_noise(sd, values) else sd,
        median=float(np.median(values)),
        min=float(values.min()),
        max=float(values.max()),
        interval=t_interval(values, alpha),
    )


def simple_orders(rows: list[Description], sign: int) -> dict[str, tuple[Array, Array]]:
    """Gives, for each criterion, its relation and the losses to sort by."""
    means = sign * np.array([row.mean for row in rows])
    losses = {
        "mean": means,
        "median": sign * np.array([row.median for row in rows]),
        "minimax": np.array([max(sign * row.min, sign * row.max) for row in rows]),
    }
    lower, upper = np.sort(sign * np.array([row.interval for row in rows])).T
    found = {name: (orders.strictly_less(loss, loss), loss) for name, loss in losses.items()}
    return found | {"interval": (orders.strictly_less(upper, lower), means)}


def place_counts(losses: Array) -> Array:
    """Counts how often each algorithm takes each place; tied ones share theirs equally."""
    first, last = rank_bounds(losses)
    k, share = losses.shape[1], 1 / (last - first + 1)
    steps = [
        np.bincount(first[:, j] - 1, share[:, j], k + 1)
        - np.bincount(last[:, j], share[:, j], k + 1)
        for j in range(k)
    ]
    return np.round(np.cumsum(steps, axis=1)[:, :k], 6) + 0.0
