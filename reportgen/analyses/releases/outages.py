"""The instances that a history used to solve, and that are unsolved or have no row."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from reportgen.analyses.releases.timeline import Timeline
from reportgen.stats.common import Array, rejects
from reportgen.stats.held_levels import HELD, HELD_AT_AN_END, State
from reportgen.stats.timing import mcnemar

_EARLIER = 30  # builds, which tell how often an instance fails by chance
_UNLIKELY = 0.01 + 1e-9  # such as two failures in a row, where nine in ten builds were good
_LEAST_BUILDS = 2
_FAR_FROM_LIMIT = 10


@dataclass(frozen=True)
class Outage:
    row: int
    start: int  # the first build
    lasts: bool  # whether it reaches the latest build


@dataclass(frozen=True)
class Loss:
    """Holds the outages of one kind that began at one build, and are in one state."""

    place: int
    kind: Literal["unsolved", "absent"]
    state: State
    rows: list[int]
    crashes: int
    stands: bool  # whether it lasts, and nobody has accounted for it


def before(place: int) -> slice:
    """Give the builds that tell an instance's usual value before it was lost."""
    return slice(max(0, place - HELD), place)


def _spells(is_bad: Array) -> Iterator[tuple[int, int]]:
    """Find the spells of bad builds that are too long for flakes. A good build or two end none."""
    edges = np.flatnonzero(np.diff(is_bad, prepend=False, append=False)).reshape(-1, 2).tolist()
    counts = np.arange(len(is_bad)) >= is_bad.argmin()
    spell: tuple[int, int] | None = None
    for start, stop in edges:
        if spell and start - spell[1] < HELD_AT_AN_END:
            spell = spell[0], stop
        elif stop - start >= _LEAST_BUILDS:
            if spell:
                yield spell
                counts[spell[0] : spell[1]] = spell[1] - spell[0] < HELD_AT_AN_END
            earlier = is_bad[:start][counts[:start]][-_EARLIER:]
            is_telling = len(earlier) and earlier.mean() ** (stop - start) <= _UNLIKELY
            spell = (start, stop) if is_telling else None
    if spell:
        yield spell


def _outages(is_bad: Array, counts: Array) -> list[Outage]:
    """Look, for each instance, at the builds that count."""
    found = []
    for row in np.flatnonzero((is_bad & counts).any(axis=1) & (~is_bad & counts).any(axis=1)):
        places = np.flatnonzero(counts[row])
        for start, stop in _spells(is_bad[row, places]):
            found.append(Outage(int(row), int(places[start]), stop == len(places)))
    return found


def _is_telling_timeout(timeline: Timeline, one: Outage, margin: float | None) -> bool:
    """Tell whether reaching the limit is a slowdown beyond doubt."""
    usual = timeline.usual(one.row, before(one.start))
    factor = timeline.builds.limit[one.row] / max(usual[0], 1e-300) if usual else 1
    return bool(factor > _FAR_FROM_LIMIT or (margin is not None and factor > 1 + margin))


def losses(timeline: Timeline, alpha: float, instance_margin: float | None) -> list[Loss]:
    """`instance_margin` is what a single instance may slow down by."""
    ran, solved = timeline.ran, timeline.solved
    is_kept = np.broadcast_to(~timeline.known.retired[:, None], ran.shape)
    unsolved = _outages(~solved, ran & is_kept)
    # An instance that never had a value has lost nothing.
    absent = _outages(~ran, is_kept & solved.any(axis=1, keepdims=True))

    def has_crashed(one: Outage) -> bool:
        """A lasting crash need not have been one from the start."""
        after = timeline.crashed[one.row, one.start :][ran[one.row, one.start :]]
        return bool(after[0] or (one.lasts and after[-_LEAST_BUILDS:].all()))

    def is_judged(one: Outage) -> bool:
        return one.lasts and one.start > timeline.since and one.start not in timeline.accepted

    def are_many(lost: list[Outage], gained: int) -> bool:
        return bool(rejects(mcnemar(len(lost), gained), alpha / 2))

    judged = list(filter(is_judged, unsolved))
    timeouts = [
        one
        for one in judged
        if not has_crashed(one) and not timeline.is_on_a_new_machine(one.row, one.start)
    ]
    first = min((one.start for one in timeouts), default=0)
    gained = sum(one.lasts and one.start >= first for one in _outages(solved, ran & is_kept))
    is_open = set(filter(has_crashed, judged))
    is_open.update(
        timeouts
        if are_many(timeouts, gained)
        else (one for one in timeouts if _is_telling_timeout(timeline, one, instance_margin))
    )
    missed = list(filter(is_judged, absent))
    added = np.isin(ran.argmax(axis=1), [one.start for one in missed])
    if instance_margin is not None or are_many(missed, int(added.sum())):
        is_open.update(missed)

    def state(one: Outage) -> State:
        if not one.lasts:
            return "won_back"
        return (
            "open"
            if one in is_open
            else "accepted"
            if one.start in timeline.accepted
            else "tolerated"
        )

    events: dict[tuple[int, Literal["unsolved", "absent"], State], list[Outage]] = defaultdict(list)
    for one in unsolved:
        events[one.start, "unsolved", state(one)].append(one)
    for one in absent:
        events[one.start, "absent", state(one)].append(one)
    return [
        Loss(
            place,
            kind,
            judged_as,
            rows=[one.row for one in found],
            crashes=sum(map(has_crashed, found)) if kind == "unsolved" else 0,
            stands=judged_as == "open" or (kind == "unsolved" and is_judged(found[0])),
        )
        for (place, kind, judged_as), found in events.items()
    ]
