"""Means, profiles and paired ratios of running times."""

from dataclasses import dataclass
from math import ceil
from typing import Literal

import numpy as np
from scipy import special

from reportgen import limits
from reportgen.stats.binomial import at_least
from reportgen.stats.common import Array, Interval, rejects, tied
from reportgen.stats.machine import MachineNoise, widened_interval
from reportgen.stats.quantities import (
    Ratio,
)

GateVerdict = Literal["pass", "fail", "inconclusive"]


def shifted_geometric_mean(times: Array, shift: float) -> Array:
    """Gives the mean of each column."""
    if shift:
        return shift * np.expm1(np.log1p(times / shift).mean(axis=0))
    with np.errstate(divide="ignore"):
        return np.exp(np.log(times).mean(axis=0))


def penalised_mean(times: Array, solved: Array, limit: Array, factor: int) -> Array:
    return np.where(solved, times, factor * limit[:, None]).mean(axis=0)


def smallest_positive(times: Array) -> float:
    """Returns 1 where there is none: all times are then equal, and any floor serves."""
    positive = times[times > 0]
    return float(positive.min()) if len(positive) else 1.0


def floor_of(values: Array, is_exact: bool) -> float:
    """Gives what a 0 counts as in a ratio.

    A time of 0 is one too short to measure. A count of 0 `is_exact`, so any more is twice as much.
    """
    has_both = (values == 0).any() and (values > 0).any()
    return smallest_positive(values) / (2 if is_exact and has_both else 1)


def performance_ratios(times: Array, solved: Array) -> Array:
    """Gives each positive time over its instance's best; ∞ where unsolved."""
    best = np.where(solved, times, np.inf).min(axis=1, keepdims=True)
    ratios = np.where(solved, times / best, np.inf)
    for mark in (1.0, 2.0):
        ratios[tied(ratios, mark)] = mark
    return ratios


@dataclass(frozen=True, kw_only=True)
class SpeedRatio:
    n_timed: int
    """The instances that both solved."""
    ratio: Ratio | None
    """The geometric mean of candidate over baseline on those; null on the scale of differences."""
    interval: tuple[Ratio, Ratio] | None
    """Its t interval, widened by the machine's noise."""
    difference: float | None = None
    """On the scale of differences, the mean of candidate less baseline."""
    difference_interval: Interval | None = None
    """Its interval."""

    def worsening(self, sign: int) -> Interval | None:
        """Gives the interval of what the allowed slowdown bounds."""
        ends = [ratio**sign - 1 for ratio in self.interval or ()] or [
            sign * end for end in self.difference_interval or ()
        ]
        return (min(ends), max(ends)) if ends else None


def speed_ratio(
    changes: Array,
    alpha: float,
    noise: MachineNoise | None = None,
    builds: int = 1,
    is_ratio: bool = True,
) -> SpeedRatio:
    """`changes` are differences, of logarithms if the scale is a ratio."""
    n, ends = len(changes), widened_interval(changes, alpha, noise or MachineNoise(), builds)
    mean = float(changes.mean()) if n else None
    if not is_ratio:
        return SpeedRatio(
            n_timed=n, ratio=None, interval=None, difference=mean, difference_interval=ends
        )
    low, high = np.exp(np.clip(ends or (0, 0), -700, 700)).tolist()
    return SpeedRatio(
        n_timed=n,
        ratio=None if mean is None else float(np.exp(mean)),
        interval=ends and (low, high),
    )


def mcnemar(lost: int, gained: int) -> float:
    """Gives the exact one-sided p-value of losing this many of the instances that changed."""
    return float(at_least(lost, lost + gained, 0.5)) if lost else 1.0


def exceeds(ratio: float, bound: float) -> bool:
    return ratio > bound and not tied(ratio, bound)


def gate_reasons(
    worsening: Interval | None, lost: int, gained: int, alpha: float, max_slowdown: float
) -> tuple[list[str], list[str]]:
    """Gives the statistical grounds to fail a release, and those that keep it from passing."""
    failing, doubts = [], []
    if rejects(mcnemar(lost, gained), alpha / 2):
        failing.append("solves_fewer")
    elif lost > gained:
        doubts.append("lost_more")
    if worsening is None:
        doubts.append("too_few_timed")
    elif exceeds(1 + worsening[0], 1 + max_slowdown):
        failing.append("slower")
    elif exceeds(1 + worsening[1], 1 + max_slowdown):
        doubts.append("speed_undecided")
    return failing, doubts


def _growing(start: int) -> Array:
    return np.unique(np.ceil(np.geomspace(start + 1, limits.SAMPLE_SIZE, 2000)).astype(int))


def timed_to_settle(changes: Array, alpha: float, margin: float) -> int | None:
    """Gives how many instances with this mean and spread would clear the margin.

    None where the mean lies so near it that the answer would be an accident of this sample.
    """
    gap, spread = abs(changes.mean() - margin), changes.std(ddof=1)
    n = _growing(len(changes))
    enough = special.stdtrit(n - 1, 1 - alpha / 2) * spread / np.sqrt(n) < gap
    is_telling = gap > 0.5 * spread / np.sqrt(len(changes))
    return int(n[enough.argmax()]) if is_telling and enough.any() else None


def instances_to_settle(n: int, lost: int, gained: int, alpha: float) -> int | None:
    """Gives how many instances, lost and gained at these rates, would make the loss significant."""
    changed = _growing(lost + gained)
    losses = np.floor(changed * lost / (lost + gained) + 1e-9)
    enough = rejects(at_least(losses, changed, 0.5), alpha / 2)
    return ceil(n * int(changed[enough.argmax()]) / (lost + gained)) if enough.any() else None
