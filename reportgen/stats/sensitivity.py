"""How far a binomial verdict is from changing."""

from dataclasses import dataclass

import numpy as np

from reportgen.stats.binomial import Verdict
from reportgen.stats.common import Array, rejects
from reportgen.stats.power import region


@dataclass(frozen=True)
class Band:
    """The counts of successes, both ends included, that give one verdict."""

    verdict: Verdict
    fewest: int
    most: int


@dataclass(frozen=True)
class Stretch:
    """The thresholds that give one verdict; None is unbounded."""

    verdict: Verdict
    start: float | None
    end: float | None


def holm_level(others: list[float], alpha: float) -> float:
    """The level that Holm's procedure sets for one p-value, the others being as they are."""
    left = len(others) + 1
    for p_value in sorted(others):
        if not rejects(p_value, alpha / left):
            break
        left -= 1
    return alpha / left


def bands(n: int, p0: float, case: int, refuting: float, establishing: float) -> list[Band]:
    """From no success to n, given the levels of the two tests."""
    low, high = (int(bound[0]) for bound in region(n, p0, case, refuting))
    if case == 1:
        high = int(region(n, p0, 2, establishing)[1][0])
    elif case == 2:
        low = int(region(n, p0, 1, establishing)[0][0])
    found = [
        Band("established" if case == 2 else "refuted", 0, low),
        Band("not_refuted", low + 1, high - 1),
        Band("established" if case == 1 else "refuted", high, n),
    ]
    return [band for band in found if band.fewest <= band.most]


def verdict_at(x: int, found: list[Band]) -> Verdict:
    return next(band.verdict for band in found if band.fewest <= x <= band.most)


def fewest_changes(x: int, found: list[Band]) -> tuple[int | None, Verdict | None]:
    """The fewest instances that must change sides to alter the verdict, and what it becomes."""
    others = [
        (max(band.fewest - x, x - band.most), band.verdict)
        for band in found
        if not band.fewest <= x <= band.most
    ]
    return min(others) if others else (None, None)


def stretches(gamma: Array, found: list[Band], success_below: bool) -> list[Stretch]:
    """The verdict at every γ0, in rising order. An end belongs to the side with more successes."""
    sign = 1 if success_below else -1
    edges = np.concatenate([[-np.inf], np.sort(sign * gamma), [np.inf]])
    spans = []
    for band in found[::sign]:
        start, end = sorted([sign * edges[band.fewest], sign * edges[band.most + 1]])
        if start < end:
            ends = (float(edge) + 0.0 if np.isfinite(edge) else None for edge in (start, end))
            spans.append(Stretch(band.verdict, *ends))
    return spans
