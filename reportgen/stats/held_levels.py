"""What has become of each step for the worse, against the best level that a series held."""

from dataclasses import dataclass
from itertools import pairwise
from math import log
from typing import Literal

import numpy as np

from reportgen.stats.rank_steps import median
from reportgen.stats.tracks import Track

State = Literal["open", "accepted", "won_back", "tolerated"]

HELD, HELD_AT_AN_END = 8, 3  # builds
DOUBLING = log(2) - 1e-9


@dataclass(frozen=True)
class Drift:
    first: int
    last: int
    size: float


@dataclass(frozen=True)
class Rules:
    """Sizes are differences of logarithms, and places are builds."""

    margin: float  # a series that is worse by more has open steps
    tolerance: float  # what may remain of a step that is won back
    accepted: list[int]
    accepted_drifts: list[Drift]
    since: int
    are_versions: bool  # whether every level is held, however short
    is_instance: bool = False  # whether a level of two builds counts only if it is a doubling


@dataclass(frozen=True)
class Worsening:
    place: int
    earliest: int
    latest: int
    before: slice  # the builds of the level that it left
    after: slice
    now: slice
    size: float
    remains: float  # what no later level has won back
    excess: float  # of the present level over the best that was held
    state: State
    is_from_held: bool = True  # whether the level that it left lasted long enough to be a standard


def _reaches(track: Track, cut: int, first: int, last: int) -> bool:
    earliest, latest = track.reach(cut)
    return earliest <= last and first <= latest


def _accepting(track: Track, cuts: set[int], rules: Rules) -> set[int]:
    """Give the cuts at accepted builds. One that may have come at such a build is moved there.

    A series without a value at that build was not seen to move there.
    """
    accepted: set[int] = set()
    for build in rules.accepted:
        known = int(np.searchsorted(track.places, build))
        if 0 < known < len(track.places) and track.places[known] == build:
            near = [cut for cut in cuts - accepted if _reaches(track, cut, build, build)]
            cuts.discard(min(near, key=lambda cut: abs(cut - known), default=known))
            accepted.add(known)
    for drift in rules.accepted_drifts:
        for cut in cuts:
            before, after = map(median, track.sides(cut))
            if _reaches(track, cut, drift.first, drift.last) and after - before < 2 * drift.size:
                accepted.add(cut)
    return accepted


def _holders(levels: list[float], lengths: list[int]) -> list[int]:
    """Give, for each level, the one that stands for it: itself, unless it is a short dip."""
    holders, last = [], len(levels) - 1
    for index, length in enumerate(lengths):
        low = high = holder = index
        while high - low < last and length < (HELD_AT_AN_END if low == 0 or high == last else HELD):
            if high == last or (low > 0 and levels[low - 1] <= levels[high + 1]):
                low = added = low - 1
            else:
                high = added = high + 1
            length += lengths[added]
            holder = added if levels[added] > levels[holder] else holder
        holders.append(holder)
    return holders


def _with_the_latest_builds(track: Track, bounds: list[int], rules: Rules) -> list[int]:
    """The last three builds overrule the last level, and a new level needs them all.

    The builds of a level that is too young are left out, lest an earlier step be blamed for them.
    """
    *earlier, present = (median(track.quiet[a:b]) for a, b in pairwise(bounds))
    recent = bounds[-1] - HELD_AT_AN_END
    if not earlier or rules.are_versions:
        return bounds
    if bounds[-2] > recent and rules.is_instance and 0 < present - earlier[-1] < DOUBLING:
        return bounds[:-1]
    best = int(np.argmin(earlier))
    highest = track.quiet[bounds[best] : bounds[best + 1]].max()
    still_high = max(highest, (3 * earlier[-1] + present) / 4)
    is_short_recovery = present < earlier[-1] > earlier[best] and bounds[-1] - bounds[-2] < 5
    if is_short_recovery and track.quiet[max(recent, bounds[-2]) :].max() > still_high:
        return [*bounds[:-2], bounds[-1]]
    if bounds[-2] >= recent or present <= earlier[best]:
        return bounds
    as_before = min(highest, track.quiet[bounds[-2] : recent].min())
    is_mended = track.quiet[recent:].max() < max((present + earlier[best]) / 2, as_before)
    return [*bounds[:-1], recent, bounds[-1]] if is_mended else bounds


def worsenings(track: Track, rules: Rules) -> list[Worsening]:
    if len(track.bounds) < 3:
        return []
    start, cuts = int(np.searchsorted(track.places, rules.since)), set(track.bounds[1:-1])
    accepted = _accepting(track, cuts, rules)
    later = sorted(cut for cut in cuts | accepted if cut > start)
    if not later:
        return []
    bounds = _with_the_latest_builds(track, [start, *later, len(track.places)], rules)
    spans = list(pairwise(bounds))
    own, quiet = (np.array([median(v[a:b]) for a, b in spans]) for v in (track.own, track.quiet))
    builds = [track.builds(*span) for span in spans]
    young = track.builds(bounds[-1], len(track.places)) if bounds[-1] < len(track.places) else None
    is_accepted = np.array([cut in accepted for cut in bounds[1:-1]], dtype=bool)
    moves = np.diff(quiet)
    for levels in (own, quiet):  # an accepted step moves the standard
        levels[1:] -= np.cumsum(is_accepted * np.maximum(np.diff(levels), 0))
    holders = list(range(len(spans)))
    if not rules.are_versions:
        holders = _holders(quiet.tolist(), np.diff(bounds).tolist())
    best = holders[int(quiet[holders].argmin())]
    if len(spans) > 2 and moves[-1] < 0 and bounds[-1] - bounds[-2] < HELD:
        # A few builds cannot show that a recovery fell short, if the best level had such values.
        usual = track.quiet[slice(*spans[best])]
        if 0 < quiet[-1] - quiet[best] <= np.quantile(usual, 0.9) - median(usual):
            own[-1], quiet[-1] = own[best], quiet[best]
    own, held = own[holders], quiet[holders]
    sizes = np.diff(held)
    remains = np.maximum(np.minimum.accumulate(held[::-1])[::-1][1:] - held[:-1], 0)
    excess = own[-1] - own[held.argmin()]
    add_up = remains[remains <= rules.margin].sum() > rules.margin
    now = young or builds[-1]
    found = [
        Worsening(at, at, at, builds[j], builds[j + 1], now, moves[j], 0, excess, "accepted")
        for j, at in enumerate(track.places[bounds[1:-1]].tolist())
        if is_accepted[j]
        and moves[j] > 0
        and any(_reaches(track, cut, at, at) for cut in track.bounds[1:-1])
    ]
    now = young or builds[holders[-1]]

    def place(cut: int) -> tuple[int, int, int]:
        at = int(track.places[cut])
        return at, *(track.reach(cut) if cut in track.bounds else (at, at))

    # A first level that is too short to be held opens nothing, but a lasting doubling is told.
    rise = min(held.min(), quiet[1]) - quiet[0] if holders[0] else 0
    if rules.is_instance and rise >= DOUBLING:
        sides = builds[0], builds[1], now
        found.append(Worsening(*place(bounds[1]), *sides, moves[0], rise, rise, "tolerated", False))
    for j in np.flatnonzero(sizes > 1e-9).tolist():
        if bounds[j + 1] == len(track.places) - 1 and not rules.are_versions:
            continue  # one build is no level
        state: State = "tolerated"
        if remains[j] <= min(rules.tolerance, sizes[j] / 2):
            state = "won_back"
        elif excess > rules.margin and (add_up or remains[j] > rules.margin):
            state = "open"
        sides = builds[holders[j]], builds[holders[j + 1]], now
        found.append(Worsening(*place(bounds[j + 1]), *sides, sizes[j], remains[j], excess, state))
    return found
