"""Gathers the steps of instances, classes and the suite into one entry for each event."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from math import ceil

import numpy as np
from scipy import special

from reportgen.analyses.releases.timeline import Timeline
from reportgen.stats.change_points import known_means
from reportgen.stats.common import Array, row_medians
from reportgen.stats.held_levels import Drift, Rules, State, Worsening, worsenings
from reportgen.stats.machine import spread_of_steps

NOTABLE = 0.25  # the slowdown of an instance that is named where the spec sets no margin for it
_BLAME_ALPHA = 0.002  # of blaming the others, where some instances explain most of a step
_ERRATIC = 0.1  # the share of a group whose moves do not speak for it


@dataclass(frozen=True)
class Claim:
    """Claims a step for the worse of these instances together."""

    rows: Array
    step: Worsening
    is_group: bool  # whether they are the suite or a class


@dataclass(frozen=True)
class Slowdown:
    place: int
    until: int | None  # the last build of a drift
    earliest: int
    latest: int
    state: State
    steps: dict[int, Worsening]  # by instance: its own, or that of its group


def _claims(timeline: Timeline, rules: Rules, instance_margin: float | None) -> list[Claim]:
    tracks, is_kept = timeline.tracks, ~timeline.known.retired
    groups = zip(
        [is_kept, *timeline.classes.values()], [tracks.suite, *tracks.classes], strict=True
    )
    claims = [
        Claim(np.flatnonzero(mask & is_kept), step, True)
        for mask, track in groups
        for step in worsenings(track, rules)
    ]
    margin = float(np.log1p(NOTABLE if instance_margin is None else instance_margin))
    alone = replace(rules, margin=margin, is_instance=True)
    for row in np.flatnonzero(is_kept):
        for step in worsenings(tracks.instances[row], alone):
            is_let_off = instance_margin is None and step.state == "open"
            judged = replace(step, state="tolerated") if is_let_off else step
            claims.append(Claim(np.array([row]), judged, False))
    return claims


def _events(claims: list[Claim], builds: int) -> Iterator[tuple[int, list[Claim]]]:
    """Give each step to the build at which the most may have come, and of those the most did."""
    first, place, last = (
        np.array([getattr(claim.step, name) for claim in claims], dtype=int)
        for name in ("earliest", "place", "latest")
    )
    waiting = np.ones(len(claims), dtype=bool)
    while waiting.any():
        opened, found, closed = (
            np.bincount(at[waiting], minlength=builds + 1) for at in (first, place, last + 1)
        )
        at = int(np.argmax((np.cumsum(opened - closed) + found) * (found > 0)))
        taken = waiting & (first <= at) & (at <= last)
        waiting &= ~taken
        yield at, [claims[index] for index in np.flatnonzero(taken)]


def own_moves(losses: Array, before: slice, after: slice) -> Array:
    return row_medians(losses[:, after]) - row_medians(losses[:, before])


def half_width(centred: Array, step: Worsening, alpha: float) -> float:
    """Give that of the interval for these instances' move, from the noise of their level."""
    levels = known_means(centred, 0)
    sides = [side[~np.isnan(side)] for side in (levels[step.before], levels[step.after])]
    differences = np.concatenate([np.diff(side) for side in sides])
    if len(differences) < 2 or not all(map(len, sides)):
        return np.nan
    sd, df = spread_of_steps(differences)
    error = sd * np.sqrt(np.pi / 2 * sum(1 / len(side) for side in sides))  # of two medians
    return float(special.stdtrit(max(df, 1), 1 - alpha / 2) * error)


def _take_in(group: Claim, steps: dict[int, Worsening], centred: Array) -> None:
    """Add a group's step to those of its instances, or let them stand for it if they explain it."""
    step = group.step
    moves = own_moves(centred, step.before, step.after)
    rows = group.rows[~np.isnan(moves[group.rows])].tolist()
    moved, rest = [row for row in rows if row in steps], [row for row in rows if row not in steps]
    is_most = sum(steps[row].size for row in moved) >= len(rows) * step.size / 2
    if not rest:
        is_shared = False
    elif is_most:
        chance = half_width(centred[rest], step, _BLAME_ALPHA)
        is_shared = np.median(moves[rest]) >= np.fmax(step.size / 2, chance)
    else:
        # A few erratic instances move a mean by chance. Had they a step, it would have been found.
        erratic = ceil(_ERRATIC * len(rest)) if len(rest) > 2 else 0
        is_shared = np.sort(moves[rest])[: len(rest) - erratic].mean() >= step.size / 3
    if is_shared:
        steps |= {row: step for row in rows if row not in steps or steps[row].state != "open"}
    elif step.state == "open" and is_most:
        standing = [row for row in moved if steps[row].remains > steps[row].size / 2]
        if sum(steps[row].remains for row in standing) >= len(rows) * step.remains / 2:
            steps |= {row: replace(steps[row], state="open") for row in standing}


def slowdowns(
    timeline: Timeline, rules: Rules, instance_margin: float | None, drifts: list[Drift]
) -> Iterator[Slowdown]:
    """The steps within one of the `drifts` are one event."""
    least = np.log1p(NOTABLE if instance_margin is None else min(NOTABLE, instance_margin))
    events: dict[tuple[int, int | None], list[Claim]] = {}
    for place, claims in _events(_claims(timeline, rules, instance_margin), len(timeline.names)):
        is_sudden = any(claim.step.size > least for claim in claims)
        spans = ((d.first, d.last) for d in drifts if d.first <= place <= d.last and not is_sudden)
        events.setdefault(next(spans, (place, None)), []).extend(claims)
    for (place, until), claims in events.items():
        claims = _as_wholes(claims)
        steps = {int(claim.rows[0]): claim.step for claim in claims if not claim.is_group}
        groups = sorted((one for one in claims if one.is_group), key=lambda one: len(one.rows))
        for group in groups:
            _take_in(group, steps, timeline.tracks.centred)
        for state in dict.fromkeys(step.state for step in steps.values()):
            own = {row: steps[row] for row in sorted(steps) if steps[row].state == state}
            if (
                state == "open"
                or any(step.size > least for step in own.values())
                or any(
                    group.step.state == state and group.step.size > rules.margin for group in groups
                )
            ):
                # Another entry's build is none of theirs if they have no value there.
                is_seen = until or not np.isnan(timeline.losses[list(own), place]).all()
                at = place if is_seen else min(step.place for step in own.values())
                earliest = min(at, max(step.earliest for step in own.values()))
                latest = max(at, min(step.latest for step in own.values()))
                yield Slowdown(at, until, earliest, until or latest, state, own)


def _as_wholes(claims: list[Claim]) -> list[Claim]:
    """Join the steps that the same instances took, one after the other, within one event."""
    wholes: dict[tuple[bool, bytes], Claim] = {}
    for claim in sorted(claims, key=lambda one: one.step.place):
        key = claim.is_group, claim.rows.tobytes()
        if key in wholes:
            old, new = wholes[key].step, claim.step
            step = replace(
                old if old.state == "open" else new,
                before=old.before,
                after=new.after,
                size=old.size + new.size,
                remains=old.remains + new.remains,
            )
            claim = replace(claim, step=step)
        wholes[key] = claim
    return list(wholes.values())
