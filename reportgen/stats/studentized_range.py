"""The studentized range distribution, for many values at once.

SciPy's takes 10 ms a value and levels off near 5e-13; thirty algorithms need 435 values.
"""

from functools import lru_cache
from typing import Any

import numpy as np
from numpy.polynomial import Chebyshev
from scipy import special

from reportgen.stats.common import Array

# Beyond this range the union bound over pairs is exact to about 1e-8.
_WIDEST = 16.0
_TABLE_STEPS = 32_768
_LARGE_DF = 1e8


def _log_pair_tail(width: Array) -> Array:
    return np.log(2) + special.log_ndtr(-width / np.sqrt(2))


@lru_cache(maxsize=32)
def _excess_table(k: int) -> Array:
    """Tabulates log P(range of k normals > w) over the same for two, on a fine grid of w."""

    def excess(width: Array) -> Array:
        z = np.linspace(-9, 17, 400)
        below = special.ndtr(z)
        share = np.minimum(special.ndtr(z - width[:, None]) / below, 1 - 1e-16)
        some_far = -np.expm1((k - 1) * np.log1p(-share))
        density = k * np.exp(-z * z / 2) / np.sqrt(2 * np.pi) * below ** (k - 1)
        return np.log(some_far @ density * (z[1] - z[0])) - _log_pair_tail(width)

    smooth = Chebyshev.interpolate(excess, 130, domain=[0, _WIDEST])
    return smooth(np.linspace(0, _WIDEST, _TABLE_STEPS + 1))


def _log_range_tail(width: Array, k: int) -> Array:
    table = _excess_table(k)
    position = np.minimum(width, _WIDEST) * (_TABLE_STEPS / _WIDEST)
    left = np.minimum(position.astype(np.intp), _TABLE_STEPS - 1)
    return table[left] + (position - left) * (table[left + 1] - table[left]) + _log_pair_tail(width)


def _log_tail(q: Array, k: int, df: Array) -> Array:
    if np.all(df >= _LARGE_DF):
        return _log_range_tail(q, k)
    # The trapezoid rule in u = log(s/σ), around the integrand's peak, which moves with q.
    df = np.minimum(df, _LARGE_DF)
    spread = 1 / np.sqrt(2 * df)
    peak = -np.log1p(q * q / (2 * df)) / 2
    start, length = peak - 9 * spread - 25 / df, 9 * spread + 25 / df + np.minimum(10 * spread, 4)
    nodes = int(np.max(length / np.minimum(spread / 1.5, 0.04))) + 2
    u = start[:, None] + length[:, None] * np.linspace(0, 1, nodes)
    half = df[:, None] / 2
    constant = np.log(2) + half * np.log(half) - half - special.gammaln(half)
    log_density = constant + half * (2 * u - np.expm1(2 * u))
    terms = log_density + _log_range_tail(q[:, None] * np.exp(u), k)
    top = terms.max(axis=1)
    return top + np.log(np.exp(terms - top[:, None]).sum(axis=1) * length / (nodes - 1))


def range_tail(q: Any, k: int, df: Any) -> Array:
    """Gives P(Q > q) for k means."""
    q, df = np.broadcast_arrays(np.atleast_1d(np.asarray(q, dtype=float)), np.asarray(df, float))
    return np.minimum(1, np.exp(_log_tail(q, k, df)))


def range_quantile(alpha: float, k: int, df: Any) -> Array:
    """Solves P(Q > q) = α by the secant method, from the one-pair and Bonferroni bounds."""
    distinct, inverse = np.unique(np.asarray(df, dtype=float), return_inverse=True)

    def error(log_q: Array) -> Array:
        return _log_tail(np.exp(log_q), k, distinct) - np.log(alpha)

    previous, current = (
        np.log(-np.sqrt(2) * special.stdtrit(np.minimum(distinct, _LARGE_DF), alpha / tails))
        for tails in (2, k * (k - 1) + 1)
    )
    low, high = previous - 1e-3, current
    previous_error = error(previous)
    for _ in range(60):
        current_error = error(current)
        moving = (np.abs(current_error) > 1e-11) & (current != previous)
        if not moving.any():
            break
        low, high = np.where(current_error > 0, [current, high], [low, current])
        with np.errstate(divide="ignore", invalid="ignore"):
            step = current - current_error * (current - previous) / (current_error - previous_error)
        # With many means the tail is flat near 1, and a secant there shoots out of the bounds.
        step = np.where((low <= step) & (step <= high), step, (low + high) / 2)
        previous, current, previous_error = current, np.where(moving, step, current), current_error
    return np.exp(current)[inverse]
