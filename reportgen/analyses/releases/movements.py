"""The steps and drifts of the suite and of its classes, for better or worse."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Literal

import numpy as np
from scipy import special

from reportgen.analyses.releases.history_model import Movement, Regression
from reportgen.analyses.releases.regressions import MOST_MOVED
from reportgen.analyses.releases.timeline import Timeline
from reportgen.stats.change_points import Segmentation, Shift, known_means, sampling_error, segment
from reportgen.stats.common import Array, row_medians
from reportgen.stats.held_levels import State

_GRAVEST_FIRST: tuple[State, ...] = ("open", "accepted", "won_back")


@dataclass(frozen=True)
class Course:
    """Holds the suite or a class over the builds, in the measure's own direction."""

    name: str | None
    members: Array
    levels: Array
    parts: Segmentation


def courses(timeline: Timeline) -> list[Course]:
    """The suite comes first."""
    tracks, found = timeline.tracks, []
    groups = [(None, np.ones(len(tracks.centred), dtype=bool)), *timeline.classes.items()]
    for (name, mask), track in zip(groups, [tracks.suite, *tracks.classes], strict=True):
        logs = timeline.builds.scope.sign * tracks.centred[mask]
        levels = np.full(logs.shape[1], np.nan)
        levels[track.places] = timeline.builds.scope.sign * track.own
        describe = partial(segment, levels, sampling_error(logs), cuts=track.cuts)
        parts = describe()
        # The steps of a few instances may look like a slope in the mean.
        for drift in (shift for shift in parts.shifts if shift.end > shift.start):
            if row_medians(_own_sizes(timeline, drift)[None, mask])[0] < abs(drift.size) / 2:
                parts = describe(may_drift=False)
        shifts = [own for one in parts.shifts if (own := _on_both_sides(timeline, mask, one))]
        found.append(Course(name, mask, levels, replace(parts, shifts=shifts)))
    return found


def _on_both_sides(timeline: Timeline, members: Array, shift: Shift) -> Shift | None:
    """Where instances came or went, a step is what the others show, if that is half of it."""
    before, after = (
        np.any(~np.isnan(timeline.losses[members, at]), axis=1)
        for at in (shift.before, shift.after)
    )
    if shift.end > shift.start or np.array_equal(before, after):
        return shift
    size = float(known_means(_own_sizes(timeline, shift)[members], 0))
    is_shown = size >= abs(shift.size) / 2
    return replace(shift, size=float(np.copysign(size, shift.size))) if is_shown else None


def _own_sizes(timeline: Timeline, shift: Shift) -> Array:
    """Give how far each instance moved in the direction of the shift."""
    after, before = (known_means(timeline.losses[:, at], 1) for at in (shift.after, shift.before))
    return timeline.builds.scope.sign * np.sign(shift.size) * (after - before)


def _coincide(first: Shift, second: Shift) -> bool:
    is_near = first.earliest <= second.latest + 1 and second.earliest <= first.latest + 1
    return is_near and first.size * second.size > 0


def distinct_shifts(timeline: Timeline, every: list[Course]) -> list[tuple[Course, Shift]]:
    """Tell a change once: as that of some classes if they explain it, and else as the suite's."""
    suite, *classes = every
    of_classes = [(course, shift) for course in classes for shift in course.parts.shifts]
    found = []
    for shift in suite.parts.shifts:
        along = [(course, own) for course, own in of_classes if _coincide(shift, own)]
        rest = _own_sizes(timeline, shift)[~np.any([c.members for c, _ in along], axis=0)].ravel()
        rest = rest[~np.isnan(rest)]
        if along and len(rest) and rest.mean() < abs(shift.size) / 2:
            continue
        found.append((suite, shift))
        alike = {id(own) for _, own in along if abs(own.size) < 2 * abs(shift.size)}
        of_classes = [(course, own) for course, own in of_classes if id(own) not in alike]
    return sorted([*found, *of_classes], key=lambda one: one[1].start)


def _state(
    timeline: Timeline, course: Course, shift: Shift, regressions: list[Regression]
) -> tuple[State | Literal["improvement"], str | None]:
    """Give the state of the gravest regression that the shift belongs to, and its build."""
    if timeline.builds.scope.sign * shift.size < 0:
        return "improvement", None
    builds = set(timeline.names[shift.earliest : shift.latest + 1])
    states = {
        one.state: one.build
        for one in regressions
        if one.kind == "slower"
        and not builds.isdisjoint([one.earliest, one.build, one.latest])
        and course.members[one.rows].any()
    }
    return next(((s, states[s]) for s in _GRAVEST_FIRST if s in states), ("tolerated", None))


def movement(
    timeline: Timeline, course: Course, shift: Shift, regressions: list[Regression], alpha: float
) -> Movement:
    names, t = timeline.names, special.stdtrit(course.parts.df, 1 - alpha / 2)
    moved = np.nan_to_num(_own_sizes(timeline, shift)) * course.members
    low, high = np.exp(shift.size + t * shift.error * np.array([-1, 1])).tolist()
    state, listed_at = _state(timeline, course, shift, regressions)
    return Movement(
        build=names[shift.start],
        class_=course.name,
        until=names[shift.end] if shift.end > shift.start else None,
        earliest=names[shift.earliest],
        latest=names[shift.latest],
        ratio=float(np.exp(shift.size)),
        interval=(low, high),
        state=state,
        listed_at=listed_at,
        moved_most=[
            timeline.builds.scope.instance(row)
            for row in np.argsort(-moved.round(9), kind="stable")[:MOST_MOVED]
            if moved[row] > 0
        ],
    )
