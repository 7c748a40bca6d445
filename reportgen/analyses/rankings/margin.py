"""How often, and by how much, the first of a ranking differs from a rival."""

from dataclasses import dataclass

import numpy as np

from reportgen.engine.scope import Scope
from reportgen.engine.study import Study
from reportgen.stats.common import Array, Interval, t_interval, tied
from reportgen.stats.quantities import QuotedName


@dataclass(frozen=True, kw_only=True)
class Margin:
    a: QuotedName
    """The first of the ranking."""
    b: QuotedName
    """The best of those that it beats, or else the second."""
    n: int
    """The instances of the ranking that both have."""
    wins: int
    """Those on which a is better."""
    losses: int
    """Those on which b is better."""
    decided_by_failure: int
    """Of the wins and losses, those with a failed run."""
    n_valued: int
    """Those on which both have a value."""
    mean: float | None
    """Of a − b on those, in the measure's unit."""
    interval: Interval | None
    """Its unadjusted t interval."""
    all_wins: int
    """The wins on all instances that both ran, also those that the ranking leaves out."""
    all_losses: int
    """The losses on those."""

    @property
    def is_turned_elsewhere(self) -> bool:
        return self.wins > self.losses and self.all_wins < self.all_losses


def margin_of(
    order: list[str], beats: Array, used: Array, scope: Scope, study: Study, alpha: float
) -> Margin:
    """`used` marks the cells that the ranking rests on."""
    places = [scope.algorithms.index(name) for name in order]
    a = min(places, key=lambda place: beats[:, place].any())
    b = min((place for place in places if place != a), key=lambda place: not beats[a, place])
    both = np.ix_(used[:, a] & used[:, b], np.array([a, b]))
    own, other = scope.losses[both].T
    differ = ~tied(own, other)
    failed = np.isinf(scope.select(study.upper_losses(scope.measure))[both]).any(axis=1)
    values = scope.values[both]
    gaps = np.subtract(*values[np.isfinite(values).all(axis=1)].T)
    ours, theirs = scope.losses[:, [a, b]].T
    return Margin(
        a=scope.algorithms[a],
        b=scope.algorithms[b],
        n=len(own),
        wins=int(np.sum(differ & (own < other))),
        losses=int(np.sum(differ & (own > other))),
        decided_by_failure=int(np.sum(differ & failed)),
        n_valued=len(gaps),
        mean=float(gaps.mean()) if len(gaps) else None,
        interval=t_interval(gaps, alpha) if len(gaps) > 1 else None,
        all_wins=int(np.sum(~tied(ours, theirs) & (ours < theirs))),
        all_losses=int(np.sum(~tied(ours, theirs) & (ours > theirs))),
    )
