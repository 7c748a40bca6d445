"""What a candidate is set against: one build, or the present level of the recent ones."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from reportgen.analyses.releases.builds import Builds, Side
from reportgen.analyses.releases.gate_model import GateOptions
from reportgen.analyses.releases.lineage import Lineage
from reportgen.analyses.releases.timeline import Knowledge, Timeline
from reportgen.stats.change_points import known_means
from reportgen.stats.common import Array, rejects, row_medians
from reportgen.stats.held_levels import HELD_AT_AN_END
from reportgen.stats.timing import floor_of, mcnemar

MOST_EARLIER = 60  # older builds may have run on another machine
_LEAST_FOR_ODD = 20  # builds; among fewer, one far out says that such builds are common


@dataclass(frozen=True)
class Spread:
    """Holds how far the earlier builds lay from their own levels, as losses."""

    deviations: Array  # instances × builds
    present: Array  # each instance's latest level
    is_new: Array  # whether that level rests on a build or two


def _tops(excess: Array, low: Array, high: Array) -> Array:
    return excess > high + (high - low) / 2 + 1e-9


def lies_clear(excess: Array, deviations: Array, is_new: Array | bool = False) -> Array:
    """Tell for each row whether its excess tops its deviations by half their range.

    On either side, one build that lies clear of the others in turn is set aside. That is never the
    latest, which may be the first of a new level.
    """
    known = np.nan_to_num(deviations)
    latest = known[:, -1:]
    # The latest build and the level itself stand twice, so that neither can be set aside.
    ordered = np.sort(np.hstack([known, latest, 0 * latest, 0 * latest]), axis=1)
    lowest, low, high, highest = (ordered[:, at] for at in (0, 1, -2, -1))
    is_rare = np.sum(~np.isnan(deviations), axis=1) >= _LEAST_FOR_ODD
    low, high = (
        np.where(_tops(-lowest, -high, -low), low, lowest),
        np.where(_tops(highest, low, high) & is_rare, high, highest),
    )
    return _tops(excess + low * is_new, low, high)


@dataclass(frozen=True)
class Baseline:
    builds: Builds  # on the candidate's machine
    lineage: Lineage
    options: GateOptions
    known: Knowledge

    def _timeline(self, names: list[str]) -> Timeline:
        options, is_ratio = self.options, self.options.scale == "ratio"
        values = self.builds.solved_values([*names, self.lineage.candidate])
        floor = options.min_time or floor_of(values, self.builds.is_exact)
        return Timeline(self.builds, names, self.known, floor, options.max_slowdown, is_ratio)

    @cached_property
    def here(self) -> list[str]:
        """Give the earlier builds of this machine."""
        earlier = self.lineage.earlier
        ran = (self.builds.ran_here(earlier).sum(axis=0) > 0) | (self.builds.machine is None)
        return [name for name, is_here in zip(earlier, ran, strict=True) if is_here]

    @cached_property
    def name(self) -> str:
        """Give the build that the options name, or else this machine's latest."""
        is_relative = self.lineage.is_recent or self.options.baseline == "previous"
        has_one = self.here and self.here[-1] in self._standing
        return self.here[-1] if is_relative and has_one else self.lineage.baseline

    @cached_property
    def _standing(self) -> list[str]:
        """Give the earlier builds from the last accepted one on, and since `since`."""
        earlier, known = self.lineage.earlier, self.known
        start = max((at for at, name in enumerate(earlier) if name in known.accepted), default=0)
        return [name for name in earlier[start:] if name not in known.too_old]

    def _damages(self, names: list[str]) -> dict[str, tuple[str, int]]:
        """Find the builds that lost significantly many instances, each with the one before it."""
        line, is_kept = self._timeline(names), ~self.known.retired
        solved, ran = line.solved[is_kept], line.ran[is_kept]
        lost = np.sum(solved[:, :-1] & ~solved[:, 1:], axis=0).tolist()
        gained = np.sum(solved[:, 1:] & ~solved[:, :-1] & ran[:, :-1], axis=0).tolist()
        return {
            name: (before, count)
            for (before, name), count, others in zip(pairwise(names), lost, gained, strict=True)
            if name not in self.known.accepted
            and rejects(mcnemar(count, others), self.options.alpha / 2)
        }

    @cached_property
    def damage(self) -> tuple[str, int] | None:
        """Give the build before a damaged baseline, and how many instances were lost since."""
        line = self.here if self.name in self.here else self.lineage.earlier
        at = line.index(self.name) if self.name in line else 0
        return self._damages(line[at - 1 : at + 1]).get(self.name) if at else None

    @cached_property
    def earlier(self) -> Timeline:
        """Give this machine's latest sound builds."""
        names = self.here[-max(MOST_EARLIER, self.options.window) :]
        damaged = self._damages(names)
        return self._timeline([name for name in names if name not in damaged])

    @cached_property
    def _found_cuts(self) -> list[list[int]]:
        """Give the builds at which each instance, or a class of it, or the suite changed."""
        line = self.earlier
        shared = {*line.tracks.common.cuts, *line.accepted}
        cuts = [shared.union(track.cuts) for track in line.tracks.instances]
        for mask, track in zip(line.classes.values(), line.tracks.classes, strict=True):
            for row in np.flatnonzero(mask):
                cuts[row].update(track.cuts)
        return [sorted(own - {0}) for own in cuts]

    @cached_property
    def _inherited(self) -> tuple[bool, Array]:
        """Tell whether the suite, and each instance, worsened in the build before a pull request.

        One build is no level, but it is one if the pull request repeats it.
        """
        line, lineage = self.earlier, self.lineage
        if lineage.is_release or not lineage.is_recent or len(line.names) <= HELD_AT_AN_END:
            return False, np.zeros(len(self.known.retired), dtype=bool)
        spread, allowed = self._spread(self._found_cuts), self.options.max_slowdown
        own = line.as_losses(self.builds.solved_values([lineage.candidate]))
        moves = np.hstack([spread.deviations, own - spread.present[:, None]])
        moves = np.vstack([known_means(moves, 0), moves])
        latest, repeated = moves[:, -2:].T
        is_worse = latest > (np.log1p(allowed) if line.is_ratio else allowed)
        found = is_worse & (repeated > latest / 2) & lies_clear(latest, moves[:, :-2])
        return bool(found[0]), found[1:] | found[0]

    @cached_property
    def _cuts(self) -> list[list[int]]:
        latest = len(self.earlier.names) - 1
        return [
            sorted({*own, latest}) if is_inherited else own
            for own, is_inherited in zip(self._found_cuts, self._inherited[1], strict=True)
        ]

    @property
    def anchor(self) -> str:
        """Give the build whose instances the candidate must run."""
        return self.damage[0] if self.damage and self.lineage.is_recent else self.name

    @cached_property
    def window(self) -> list[str]:
        if not self.lineage.is_recent:
            return []
        names, standing = self.earlier.names, set(self._standing)
        start = max(self.earlier.tracks.common.cuts, default=0) if names else 0
        found = [name for name in names[-1 if self._inherited[0] else start :] if name in standing]
        return found[-self.options.window :] or [self.anchor]

    def _own_starts(self) -> Array:
        """Give, for each instance, the earlier build at which its present level begins."""
        line = self.earlier
        starts = np.array([max(own, default=0) for own in self._cuts])
        if len(line.names) < 3:
            return starts
        # An instance whose crash was mended two builds ago is solved at the present level.
        after_crash = (line.crashed * np.arange(1, len(line.names) + 1)).max(axis=1)
        return np.maximum(starts, line.solved[:, -2:].all(axis=1) * after_crash)

    def answers_for(self, old: Side, new: Side) -> Array:
        """Leave out what is retired, and for a pull request what the latest build lost too."""
        counts = ~self.known.retired | (new.reported > 0)
        if self.lineage.is_release or not self.lineage.earlier:
            return counts
        latest = self.builds.side(self.lineage.earlier[-1])
        is_lost = old.solved & ~new.solved & ~latest.solved & (latest.reported * new.reported > 0)
        return counts & ~is_lost

    @cached_property
    def _counts(self) -> Array:
        """Mark, for each instance, the builds of the window that are at its present level."""
        if not self.window or self.window[0] not in self.earlier.names:
            return np.ones((len(self.known.retired), len(self.window)), dtype=bool)
        places = np.array([self.earlier.names.index(name) for name in self.window])
        return places >= self._own_starts()[:, None]

    @property
    def is_adjusted(self) -> bool:
        """Tell whether it is anything but the plain median of the latest builds, or one build."""
        latest = self.lineage.earlier[-self.options.window :] if self.window else []
        is_excused = self.name in self.known.accepted or bool(
            not self.lineage.is_release and (self.damage or self.window)
        )
        return is_excused or self.window != latest or not self._counts.all()

    @cached_property
    def side(self) -> Side:
        if not self.window:
            return self.builds.side(self.name)
        return self.builds.median(self.window, self._counts, self.anchor)

    def _spread(self, cuts: list[list[int]]) -> Spread:
        """A level of a build or two is noise here, unless it is accepted or the present one."""
        line, alike = self.earlier, defaultdict(list)
        count, known = len(line.names), {0, *line.accepted}
        for row, own in enumerate(cuts):
            spans = pairwise([0, *own, count])
            kept = (a for a, b in spans if a in known or b == count or b - a >= HELD_AT_AN_END)
            alike[tuple(kept)].append(row)
        deviations, present = line.losses.copy(), np.full(len(line.losses), np.nan)
        is_new = np.zeros(len(present), dtype=bool)
        for starts, rows in alike.items():
            is_new[rows] = count - starts[-1] < HELD_AT_AN_END
            for start, stop in pairwise([*starts, count]):
                level = row_medians(line.losses[rows, start:stop])
                deviations[rows, start:stop] -= level[:, None]
                present[rows] = np.where(np.isnan(level), present[rows], level)
        return Spread(deviations, present, is_new)

    @cached_property
    def spread(self) -> Spread:
        return self._spread(self._cuts)
