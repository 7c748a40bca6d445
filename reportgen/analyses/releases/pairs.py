"""Two builds side by side: what was lost, gained and slowed, and what crashed."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from reportgen.analyses.releases.builds import Side
from reportgen.stats.common import Array
from reportgen.stats.timing import floor_of


@dataclass(frozen=True)
class ReleasePair:
    """The rows are the baseline's instances. Of two columns, the baseline's is the first."""

    rows: Array  # among the instances of the data set
    times: Array
    means: Array
    solved: Array
    crashes: Array  # the share of runs; 0 where neither ever solved the instance, or one lacks it
    ran: Array  # whether the candidate did
    unfinished: Array  # the candidate lacks the instance, or some of its runs
    only_candidate: Array
    floor: float
    raised: int  # runs below the floor
    charged: list[int]  # unsolved runs on instances that count as solved by both
    paired: Array  # the values that are compared, where both solved
    measured: Array  # the same, but the plain mean where a run was raised to the floor
    is_ratio: bool
    timed: Array  # both solved the instance, on one machine
    elsewhere: Array  # they ran it on different machines

    @property
    def changes(self) -> Array:
        """Give candidate less baseline, of the logarithms if the scale is a ratio."""
        values = np.log(self.paired) if self.is_ratio else self.paired
        return values[:, 1] - values[:, 0]

    @property
    def lost(self) -> Array:
        return self.rows[self.solved[:, 0] & ~self.solved[:, 1]]

    @property
    def gained(self) -> Array:
        return self.rows[~self.solved[:, 0] & self.solved[:, 1]]

    @property
    def new_crashes(self) -> Array:
        return self.rows[(self.crashes[:, 0] == 0) & (self.crashes[:, 1] > 0)]


def pair_up(
    old: Side, new: Side, min_time: float | None, is_ratio: bool, is_exact: bool, among: Array
) -> ReleasePair:
    is_elsewhere = (new.reported > 0) & ~(old.is_comparable & new.is_comparable)
    # On another machine, a timeout says as little as a time does.
    times_out = (old.solved != new.solved) & (old.crashes + new.crashes == 0)
    counts = (old.reported > 0) & among & ~(is_elsewhere & times_out)
    rows, timed = np.flatnonzero(counts), counts & old.solved & new.solved & ~is_elsewhere
    samples = old.compared, new.compared
    used = [timed[one.places] & ~np.isnan(one.values) for one in samples]
    compared = np.concatenate([one.values[mask] for one, mask in zip(samples, used, strict=True)])
    floor = min_time or floor_of(compared, is_exact and is_ratio)

    def means(of: Callable[[Array], Array]) -> Array:
        return np.column_stack(
            [
                np.bincount(one.places[mask], of(one.values[mask]), len(timed))[timed]
                / np.bincount(one.places[mask], minlength=len(timed))[timed]
                for one, mask in zip(samples, used, strict=True)
            ]
        )

    paired = measured = means(lambda runs: runs)
    if is_ratio:
        paired = np.exp(means(lambda runs: np.log(np.maximum(runs, floor))))
        measured = np.where(means(lambda runs: runs < floor) > 0, measured, paired)

    def both(name: str) -> Array:
        return np.column_stack([getattr(old, name)[rows], getattr(new, name)[rows]])

    ran = new.reported[rows] > 0
    return ReleasePair(
        rows=rows,
        times=both("values"),
        means=both("means"),
        solved=both("solved"),
        crashes=both("crashes") * (ran & both("ever_solved").any(axis=1))[:, None],
        ran=ran,
        unfinished=(new.reported < old.reported)[rows] & ~is_elsewhere[rows],
        only_candidate=np.flatnonzero((old.reported == 0) & (new.reported > 0)),
        floor=floor,
        raised=int(np.sum(compared < floor)) if is_ratio else 0,
        charged=[int(side.unsolved_runs[timed].sum()) for side in (old, new)],
        paired=paired,
        measured=measured,
        is_ratio=is_ratio,
        timed=timed[rows],
        elsewhere=is_elsewhere[rows],
    )
