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
from reportgen.data.builds import without_machine
from reportgen.stats.common import Array
from reportgen.stats.held_levels import HELD_AT_AN_END, Drift, Rules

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
    worst, step = rows[order[0]], steps[order[0]]
    values = timeline.usual(worst, step.before, step.now, slice(-HELD_AT_AN_END, None))
    latest = timeline.usual(worst, step.before, step.now, slice(-1, None))
    is_back = latest and abs(latest[2] - latest[0]) < abs(latest[2] - latest[1])
    earlier = values or timeline.usual(worst, step.before)
    has_ratio = np.array(
        [not timeline.is_zero(row, s.before, s.after) for row, s in found.steps.items()]
    )
    ratio = interval = against_best = None
    if has_ratio.any():
        ratio = float(np.exp(scope.sign * moves[has_ratio].mean()))
        half = half_width(timeline.tracks.centred[rows][has_ratio], step, alpha)
        interval = (
            None if np.isnan(half) else (ratio * float(np.exp(-half)), ratio * float(np.exp(half)))
        )
        excess = np.mean([one.excess for one in steps], where=has_ratio)
        against_best = float(np.exp(scope.sign * excess))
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
        ratio=ratio,
        zeros=int(np.sum(~has_ratio)),
        interval=interval,
        against_best=against_best,
        moved_most=[scope.instance(rows[at]) for at in order],
        before=earlier[0] if earlier else None,
        now=values[1] if values else None,
        back_at=latest[2] if latest and is_back and found.state != "won_back" else None,
        rows=rows,
        weight=sum(one.remains for one in steps),
        is_notable=found.state == "tolerated"
        and max(one.remains for one in steps) > np.log1p(NOTABLE),
        is_from_held=step.is_from_held,
        stopped_machine=None,
    )


def _last_level(timeline: Timeline, row: int, place: int) -> slice:
    """Give the latest builds of the level that an instance had before this build."""
    track = timeline.tracks.instances[row]
    last = int(track.places[track.places < place].max(initial=0))
    cuts = (*track.cuts, *timeline.tracks.common.cuts, *timeline.accepted)
    return slice(max([before(last + 1).start, *(cut for cut in cuts if cut <= last)]), place)


def _stopped_machine(timeline: Timeline, found: Loss) -> str | None:
    scope = timeline.builds.scope
    plain = without_machine(scope.data.runs)

    def machine(row: int) -> str:
        name = scope.instance(row)
        return name.removeprefix(plain(name))[2:-1]

    own = set(map(machine, found.rows))
    running = np.flatnonzero(timeline.ran[:, found.place :].any(axis=1)).tolist()
    has_stopped = len(own) == 1 and all(own) and own.isdisjoint(map(machine, running))
    return own.pop() if has_stopped else None


def _lost(timeline: Timeline, found: Loss) -> Regression:
    scope, name = timeline.builds.scope, timeline.names[found.place]
    instances = [scope.instance(row) for row in found.rows]
    usual = timeline.usual(found.rows[0], _last_level(timeline, found.rows[0], found.place))
    class_, is_suite = _extent(
        timeline, found.rows, timeline.ran[:, before(found.place)].sum(axis=1) > 0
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
        is_from_held=True,
        stopped_machine=_stopped_machine(timeline, found),
    )


def regressions(
    timeline: Timeline, options: HistoryOptions, drifts: list[Drift]
) -> list[Regression]:
    """`drifts` are the gradual worsenings, each of which is accepted as a whole."""
    margin, single = float(np.log1p(options.max_slowdown)), options.max_instance_slowdown
    accepted = [d for d in drifts if any(d.first <= at <= d.last for at in timeline.accepted)]
    rules = Rules(
        margin=margin,
        tolerance=margin,
        accepted=timeline.accepted,
        accepted_drifts=accepted,
        since=timeline.since,
        are_versions=timeline.are_versions,
    )
    found = [_lost(timeline, one) for one in losses(timeline, options.alpha, single)]
    found += [
        _slower(timeline, one, options.alpha) for one in slowdowns(timeline, rules, single, drifts)
    ]
    places = {name: place for place, name in enumerate(timeline.names)}
    return sorted(found, key=lambda one: (places[one.build], one.kind, one.state))
