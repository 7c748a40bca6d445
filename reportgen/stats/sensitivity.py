"""How far a binomial verdict is from changing."""

from dataclasses import dataclass

import numpy as np

from reportgen.stats.binomial import Verdict
from reportgen.stats.common import Array, rejects
from reportgen.stats.power import region


@dataclass(frozen=True)
class Band:
    """Holds the counts of successes, both ends included, that give one verdict."""

    verdict: Verdict
    fewest: int
    most: int


@dataclass(frozen=True)
class Stretch:
    """Holds the thresholds that give one verdict; None is unbounded."""

    verdict: Verdict
    """At these thresholds."""
    start: float | None
    """The lower end."""
    end: float | None
    """The upper end."""


def holm_level(others: list[float], alpha: float) -> float:
    """Gives the level that Holm's procedure sets for one p-value, the others being as they are."""
    left = len(others) + 1
    for p_value in sorted(others):
        if not rejects(p_value, alpha / left):
            break
        left -= 1
    return alpha / left


def bands(n: int, p0: float, case: int, refuting: float, establishing: float) -> list[Band]:
    """Lists the bands from no success to n, given the levels of the two tests."""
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


def _middle(found: list[Band]) -> Band:
    """The two tails never meet, since α is below a half."""
    return next(band for band in found if band.verdict == "not_refuted")


def _changes_to(band: Band, middle: Band, x: int, undetermined: int) -> int:
    """A lower tail counts the open outcomes as successes, and an upper tail as failures."""
    if band is middle:
        return max(0, band.fewest - x - undetermined, x - band.most)
    return max(0, x + undetermined - band.most if band.most < middle.fewest else band.fewest - x)


def verdict_at(x: int, found: list[Band], undetermined: int = 0) -> Verdict:
    return next(b.verdict for b in found if not _changes_to(b, _middle(found), x, undetermined))


def fewest_changes(
    x: int, found: list[Band], undetermined: int = 0
) -> tuple[int | None, Verdict | None]:
    """Gives the fewest instances that must change sides for another verdict, and that verdict."""
    changes = ((_changes_to(b, _middle(found), x, undetermined), b.verdict) for b in found)
    return min((one for one in changes if one[0]), default=(None, None))


def stretches(
    gamma: Array, found: list[Band], success_below: bool, at_best: Array | None = None
) -> list[Stretch]:
    """Gives the verdict at every γ0, in rising order.

    An end belongs to the side with more successes.

    Where outcomes are open, `gamma` holds the least favourable values, and `at_best` the most.
    """
    sign = 1 if success_below else -1
    certain, possible = (
        np.concatenate([[-np.inf], np.sort(sign * values), [np.inf]])
        for values in (gamma, gamma if at_best is None else at_best)
    )

    def edge(count: int) -> float:
        return float(sign * (possible if count <= _middle(found).fewest else certain)[count])

    spans = []
    for band in found[::sign]:
        start, end = sorted([edge(band.fewest), edge(band.most + 1)])
        if start < end:
            ends = (value + 0.0 if np.isfinite(value) else None for value in (start, end))
            spans.append(Stretch(band.verdict, *ends))
    return spans
