"""The list of a history's regressions."""

import numpy as np

from reportgen.analyses.releases.history_model import HistoryOptions, Regression
from reportgen.analyses.releases.outages import Loss, before, losses
from reportgen.analyses.releases.slowdowns import (
    NOTABLE,
    Slowdown,
    half_width,
    own_moves,
    slowdowns,
)
from reportgen.analyses.releases.timeline import Timeline
from reportgen.stats.common import Array
from reportgen.stats.held_levels import Rules

MOST_MOVED = 5


def _extent(timeline: Timeline, rows: list[int], were_there: Array) -> tuple[str | None, bool]:
    """Tell which class these instances are, and whether they are the suite."""
    members = np.isin(np.arange(len(were_there)), rows)
    is_missing = were_there & ~members & ~timeline.known.retired
    classes = (
        name
        for name, mask in timeline.classes.items()
        if mask[rows].all() and not is_missing[mask].any()
    )
    return next(classes, None), len(rows) > 1 and not is_missing.any()


def _slower(timeline: Timeline, found: Slowdown, alpha: float) -> Regression:
    scope, names, rows = timeline.builds.scope, timeline.names, list(found.steps)
    steps = list(found.steps.values())
    moves = np.concatenate(
        [own_moves(timeline.losses[row, None], s.before, s.after) for row, s in found.steps.items()]
    )
    order = np.argsort(-moves.round(9), kind="stable")[:MOST_MOVED].tolist()
    values = timeline.usual(rows[order[0]], steps[order[0]].before, steps[order[0]].now)
    size = scope.sign * float(moves.mean())
    half = half_width(timeline.tracks.centred[rows], steps[order[0]], alpha)
    were_there = timeline.solved[:, found.place] & timeline.solved[:, : found.place].any(axis=1)
    class_, is_suite = _extent(timeline, rows, were_there)
    return Regression(
        build=names[found.place],
        kind="slower",
        instances=[scope.instance(row) for row in rows],
        class_=class_,
        is_suite=is_suite,
        state=found.state,
        earliest=names[found.earliest],
        latest=names[found.latest],
        until=names[found.until] if found.until else None,
        ratio=float(np.exp(size)),
        interval=None
        if np.isnan(half)
        else (float(np.exp(size - half)), float(np.exp(size + half))),
        against_best=float(np.exp(scope.sign * np.mean([step.excess for step in steps]))),
        moved_most=[scope.instance(rows[at]) for at in order],
        before=values[0] if values else None,
        now=values[1] if values and timeline.solved[rows[order[0]], -2:].any() else None,
        rows=rows,
        weight=sum(step.remains for step in steps),
        is_notable=found.state == "tolerated"
        and max(step.remains for step in steps) > np.log1p(NOTABLE),
    )


def _lost(timeline: Timeline, found: Loss) -> Regression:
    scope, name = timeline.builds.scope, timeline.names[found.place]
    instances = [scope.instance(row) for row in found.rows]
    usual = timeline.usual(found.rows[0], before(found.place))
    class_, is_suite = _extent(
        timeline, found.rows, timeline.ran[:, before(found.place)].any(axis=1)
    )
    return Regression(
        build=name,
        kind=found.kind,
        instances=instances,
        class_=class_,
        is_suite=is_suite,
        state=found.state,
        earliest=name,
        latest=name,
        crashes=found.crashes,
        moved_most=instances[:MOST_MOVED],
        before=usual[0] if usual else None,
        rows=found.rows,
        weight=len(instances),
        is_notable=found.stands and found.state != "open",
    )


def regressions(
    timeline: Timeline, options: HistoryOptions, drifts: list[tuple[int, int]]
) -> list[Regression]:
    """`drifts` are the first and last builds of gradual worsenings. Each is accepted as a whole."""
    margin, single = float(np.log1p(options.max_slowdown)), options.max_instance_slowdown
    accepted = [
        (first, last)
        for first, last in drifts
        if any(first <= at <= last for at in timeline.accepted)
    ]
    accepted += [(place, place) for place in timeline.accepted]
    rules = Rules(margin, margin, accepted, timeline.since, timeline.are_versions, False)
    found = [_lost(timeline, one) for one in losses(timeline, options.alpha, single)]
    found += [
        _slower(timeline, one, options.alpha) for one in slowdowns(timeline, rules, single, drifts)
    ]
    places = {name: place for place, name in enumerate(timeline.names)}
    return sorted(found, key=lambda one: (places[one.build], one.kind, one.state))
