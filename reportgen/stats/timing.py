"""Means, profiles and paired ratios of running times."""

from dataclasses import dataclass
from math import ceil
from typing import Literal

import numpy as np
from scipy import special

from reportgen import limits
from reportgen.stats.binomial import at_least
from reportgen.stats.common import Array, rejects, t_interval, tied
from reportgen.stats.quantities import (
    Ratio,
)

GateVerdict = Literal["pass", "fail", "inconclusive"]


def shifted_geometric_mean(times: Array, shift: float) -> Array:
    """Of each column."""
    if shift:
        return shift * np.expm1(np.log1p(times / shift).mean(axis=0))
    with np.errstate(divide="ignore"):
        return np.exp(np.log(times).mean(axis=0))


def penalised_mean(times: Array, solved: Array, limit: Array, factor: int) -> Array:
    return np.where(solved, times, factor * limit[:, None]).mean(axis=0)


def smallest_positive(times: Array) -> float:
    """1 where there is none: all times are then equal, and any floor serves."""
    positive = times[times > 0]
    return float(positive.min()) if len(positive) else 1.0


def performance_ratios(times: Array, solved: Array) -> Array:
    """Each positive time over its instance's best; ∞ where unsolved."""
    best = np.where(solved, times, np.inf).min(axis=1, keepdims=True)
    ratios = np.where(solved, times / best, np.inf)
    for mark in (1.0, 2.0):
        ratios[tied(ratios, mark)] = mark
    return ratios


@dataclass(frozen=True, kw_only=True)
class SpeedRatio:
    n_timed: int
    ratio: Ratio | None
    interval: tuple[Ratio, Ratio] | None


def speed_ratio(log_ratios: Array, alpha: float) -> SpeedRatio:
    n = len(log_ratios)
    interval = None
    if n > 1:
        low, high = np.exp(np.clip(t_interval(log_ratios, alpha), -700, 700))
        interval = (float(low), float(high))
    ratio = float(np.exp(log_ratios.mean())) if n else None
    return SpeedRatio(n_timed=n, ratio=ratio, interval=interval)


def mcnemar(lost: int, gained: int) -> float:
    """The exact one-sided p-value of losing this many of the instances that changed."""
    return float(at_least(lost, lost + gained, 0.5)) if lost else 1.0


def exceeds(ratio: float, bound: float) -> bool:
    return ratio > bound and not tied(ratio, bound)


def gate_reasons(
    speed: SpeedRatio, lost: int, gained: int, alpha: float, max_slowdown: float
) -> tuple[list[str], list[str]]:
    """The statistical grounds to fail a release, and those that keep it from passing."""
    failing, doubts = [], []
    if rejects(mcnemar(lost, gained), alpha / 2):
        failing.append("solves_fewer")
    elif lost > gained:
        doubts.append("lost_more")
    if speed.interval is None:
        doubts.append("too_few_timed")
    elif exceeds(speed.interval[0], 1 + max_slowdown):
        failing.append("slower")
    elif exceeds(speed.interval[1], 1 + max_slowdown):
        doubts.append("speed_undecided")
    return failing, doubts


def _growing(start: int) -> Array:
    return np.unique(np.ceil(np.geomspace(start + 1, limits.SAMPLE_SIZE, 2000)).astype(int))


def timed_to_settle(log_ratios: Array, alpha: float, max_slowdown: float) -> int | None:
    """How many timed instances with this mean and spread would clear the margin."""
    gap = abs(log_ratios.mean() - np.log1p(max_slowdown))
    n = _growing(len(log_ratios))
    enough = special.stdtrit(n - 1, 1 - alpha / 2) * log_ratios.std(ddof=1) / np.sqrt(n) < gap
    return int(n[enough.argmax()]) if enough.any() else None


def instances_to_settle(n: int, lost: int, gained: int, alpha: float) -> int | None:
    """How many instances, lost and gained at these rates, would make the loss significant."""
    changed = _growing(lost + gained)
    losses = np.floor(changed * lost / (lost + gained) + 1e-9)
    enough = rejects(at_least(losses, changed, 0.5), alpha / 2)
    return ceil(n * int(changed[enough.argmax()]) / (lost + gained)) if enough.any() else None
