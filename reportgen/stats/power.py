"""Rejection regions, power and sample sizes of the exact binomial test."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import special

from reportgen import limits
from reportgen.errors import Unsuitable
from reportgen.stats.binomial import at_least, at_most, tail_alpha
from reportgen.stats.common import Array, rejects


@dataclass(frozen=True, kw_only=True)
class SampleSize:
    z_alpha: float
    """The normal quantile for α."""
    z_beta: float
    """The normal quantile for β."""
    n_normal: float
    """The normal approximation of the instances needed."""
    n_required: int
    """The fewest instances whose exact power is 1 − β."""
    n_stable: int
    """From here on the power never falls short."""
    n_searched: int
    """How far that was searched."""
    critical_low: int | None
    """At `n_required`, the test rejects at this many successes or fewer."""
    critical_high: int | None
    """At `n_required`, the test rejects at this many successes or more."""
    alpha_actual: float
    """The chance of rejecting under p0, at `n_required`."""
    beta_actual: float
    """The chance of not rejecting under p1, at `n_required`."""


def _lower_critical(n: Array, p0: float, tail: float) -> Array:
    """Gives the largest r with P(X ≤ r) ≤ tail, or −1; a Cornish–Fisher guess, then exact steps."""
    z = special.ndtri(tail)
    guess = n * p0 + z * np.sqrt(n * p0 * (1 - p0)) + (z * z - 1) * (1 - 2 * p0) / 6 - 0.5
    r = np.clip(np.floor(guess), -1, n).astype(np.int64)
    for step, offset in ((-1, 0), (1, 1)):
        moving = np.arange(len(n))
        while len(moving):
            inside = rejects(at_most(r[moving] + offset, n[moving], p0), tail)
            moving = moving[inside == (step > 0)]
            r[moving] += step
    return r


def region(n: Any, p0: float, case: int, alpha: float) -> tuple[Array, Array]:
    """The test rejects at X ≤ low or X ≥ high; −1 and n + 1 mark an empty tail."""
    n = np.atleast_1d(n)
    tail = tail_alpha(alpha, case)
    low = np.full_like(n, -1) if case == 2 else _lower_critical(n, p0, tail)
    high = n + 1 if case == 1 else n - _lower_critical(n, 1 - p0, tail)
    return low, high


def critical_values(n: int, p0: float, case: int, alpha: float) -> tuple[int | None, int | None]:
    low, high = (int(bound[0]) for bound in region(n, p0, case, alpha))
    return (low if low >= 0 else None), (high if high <= n else None)


def power_curve(n: Any, p0: float, p1: float, case: int, alpha: float) -> Array:
    low, high = region(n, p0, case, alpha)
    if case == 3:
        return at_most(low, n, p1) + at_least(high, n, p1)
    return at_most(low, n, p1) if case == 1 else at_least(high, n, p1)


def power(n: int, p0: float, p1: float, case: int, alpha: float) -> float:
    return float(power_curve(n, p0, p1, case, alpha)[0])


def sample_size(p0: float, p1: float, case: int, alpha: float, beta: float) -> SampleSize:
    z_alpha = float(special.ndtri(1 - tail_alpha(alpha, case)))
    z_beta = float(special.ndtri(1 - beta))
    spread = z_alpha * (p0 * (1 - p0)) ** 0.5 + z_beta * (p1 * (1 - p1)) ** 0.5
    refusal = Unsuitable(
        f"telling p1 = {p1} from p0 = {p0} needs more than {limits.SAMPLE_SIZE:,} instances",
        "Move p1 away from p0, or allow a larger alpha or beta.",
    )
    if abs(spread) > abs(p1 - p0) * limits.SAMPLE_SIZE**0.5:
        raise refusal
    n_normal = (spread / (p1 - p0)) ** 2
    searched = int(3 * n_normal + 100)
    while True:
        enough = power_curve(np.arange(1, searched + 1), p0, p1, case, alpha) >= 1 - beta - 1e-12
        if enough[-1] or searched > limits.SAMPLE_SIZE:
            break
        searched *= 3  # near p = 0 or 1 the normal approximation falls far short
    n_required = int(enough.argmax()) + 1
    if not enough[-1] or n_required > limits.SAMPLE_SIZE:
        raise refusal
    low, high = critical_values(n_required, p0, case, alpha)
    return SampleSize(
        z_alpha=z_alpha,
        z_beta=z_beta,
        n_normal=n_normal,
        n_required=n_required,
        n_stable=int(np.flatnonzero(~enough).max(initial=-1)) + 2,
        n_searched=searched,
        critical_low=low,
        critical_high=high,
        alpha_actual=power(n_required, p0, p0, case, alpha),
        beta_actual=1 - power(n_required, p0, p1, case, alpha),
    )


def detectable(
    n: int, p0: float, case: int, alpha: float, beta: float
) -> tuple[float | None, float | None]:
    """Gives the nearest shares below and above p0 that n instances detect with power 1 − β."""
    low, high = region(n, p0, case, alpha)

    def bisect(far: float) -> float:
        near = p0
        for _ in range(60):
            middle = (near + far) / 2
            if (at_most(low, n, middle) + at_least(high, n, middle))[0] >= 1 - beta:
                far = middle
            else:
                near = middle
        return far

    return (bisect(0.0) if low[0] >= 0 else None), (bisect(1.0) if high[0] <= n else None)
