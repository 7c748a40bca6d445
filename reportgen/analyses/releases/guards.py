"""What a candidate must clear to pass against one baseline."""

from dataclasses import dataclass
from functools import cached_property
from math import ceil

import numpy as np

from reportgen.analyses.releases.builds import Builds
from reportgen.analyses.releases.gate_model import Family, GateOptions
from reportgen.analyses.releases.pairs import ReleasePair
from reportgen.names import naturally
from reportgen.stats import timing
from reportgen.stats.common import Array, rejects
from reportgen.stats.machine import MachineNoise

_ONE_IN_FIVE = 0.8416  # the normal quantile
_NOT_CURED_BY_SPEED = {
    "lost_more",
    "slower_class",
    "crashes_more",
    "total",
    "resolution",
    "slower_instance",
    "all_zero",
}


@dataclass(frozen=True)
class Judgement:
    pair: ReleasePair
    builds: Builds
    options: GateOptions
    noise: MachineNoise
    window: int = 1

    def _speed(self, changes: Array, alpha: float) -> timing.SpeedRatio:
        return timing.speed_ratio(changes, alpha, self.noise, self.window, self.pair.is_ratio)

    def _is_significant(self, worse: int, better: int) -> bool:
        return bool(rejects(timing.mcnemar(worse, better), self.options.alpha / 2))

    @cached_property
    def speed(self) -> timing.SpeedRatio:
        return self._speed(self.pair.changes, self.options.alpha)

    @cached_property
    def totals(self) -> tuple[float, float]:
        means = self.pair.means[self.pair.solved.any(axis=1)]
        old, new = means[np.isfinite(means).all(axis=1)].sum(axis=0).tolist()
        return old, new

    @property
    def crashes(self) -> tuple[int, int]:
        """Count the instances that crash more often, and those that crash less often."""
        old, new = self.pair.crashes.T
        return int(np.sum(new > old)), int(np.sum(new < old))

    @property
    def zeros(self) -> tuple[int, int]:
        """Count the instances that leave 0, and those that reach it."""
        old, new = (self.pair.means[self.pair.timed] == 0).T
        return int(np.sum(old & ~new)), int(np.sum(new & ~old))

    @cached_property
    def borderline(self) -> Array:
        pair = self.pair
        near = (self.options.borderline or np.inf) * self.builds.limit[pair.rows]
        is_slow = np.all((pair.times > near[:, None]) & (pair.solved | (pair.crashes == 0)), axis=1)
        return pair.rows[is_slow & pair.ran & (pair.solved.sum(axis=1) == 1)]

    @cached_property
    def classes(self) -> list[Family]:
        scope, changes = self.builds.scope, self.pair.changes
        classes = scope.data.facts.classes[scope.rows][self.pair.rows[self.pair.timed]]
        names, families = naturally(set(classes) - {""}), []
        for name in names if len(names) > 1 or "" in classes else ():
            speed = self._speed(changes[classes == name], self.options.alpha / len(names))
            ends = speed.worsening(scope.sign)
            beyond = [timing.exceeds(1 + end, 1 + self.options.max_slowdown) for end in ends or ()]
            is_worse, is_within = beyond == [True, True], beyond == [False, False]
            families.append(
                Family(**vars(speed), class_=name, is_worse=is_worse, is_within=is_within)
            )
        return families

    def in_speed_and_count(self) -> tuple[list[str], list[str]]:
        """Give the reasons to fail, and those not to pass."""
        pair, options = self.pair, self.options
        lost, gained = len(pair.lost), len(pair.gained)
        worsening = self.speed.worsening(self.builds.scope.sign)
        failing, doubts = timing.gate_reasons(
            worsening, lost, gained, options.alpha, options.max_slowdown
        )
        if options.max_newly_unsolved is not None and lost > options.max_newly_unsolved:
            failing.append("too_many_lost")
        if options.borderline:
            lost, gained = (
                len(np.setdiff1d(rows, self.borderline)) for rows in (pair.lost, pair.gained)
            )
            doubts = [one for one in doubts if one != "lost_more" or lost > gained]
        return failing, doubts

    def reasons(self) -> tuple[list[str], list[str]]:
        failing, doubts = self.in_speed_and_count()
        options, sign, pair = self.options, self.builds.scope.sign, self.pair
        solves_nothing = pair.ran.any() and len(pair.lost) and not pair.solved[:, 1].any()
        is_all_zero = self.zeros[1] and not pair.means[pair.timed, 1].any()
        (more, fewer), (old, new), most = self.crashes, self.totals[::sign], options.max_new_crashes
        has_worse_class = any(family.is_worse for family in self.classes)
        allowed = 1 + max(options.max_total_slowdown, options.max_slowdown)
        is_coarse = not options.min_time and self._is_significant(*self.zeros[::sign])
        for found, reason, applies in (
            (failing, "solves_nothing", solves_nothing and "solves_fewer" not in failing),
            (doubts, "all_zero", is_all_zero and pair.is_ratio),
            (failing, "crashes", self._is_significant(more, fewer)),
            (failing, "too_many_crashes", most is not None and len(self.pair.new_crashes) > most),
            (failing if options.per_class == "fail" else doubts, "slower_class", has_worse_class),
            (doubts, "crashes_more", more > fewer),
            (doubts, "total", self.pair.is_ratio and timing.exceeds(new, allowed * old)),
            (doubts, "resolution", self.pair.is_ratio and is_coarse),
        ):
            if applies:
                found.append(reason)
        return failing, doubts

    @property
    def decidable(self) -> float | None:
        ends = self.speed.difference_interval or self.speed.interval
        if not (ends and self.noise.sd):
            return None
        half = np.ptp(np.log(ends) if self.pair.is_ratio else ends) / 2
        margin = half + _ONE_IN_FIVE * np.sqrt(
            self.noise.sd**2 * (1 + 1 / self.window)
            + self.pair.changes.var(ddof=1) / self.speed.n_timed
        )
        return float(np.expm1(margin) if self.pair.is_ratio else margin)

    def instances_needed(self, doubts: list[str]) -> int | None:
        """Count those that resolve every doubt, or reach a failure. None cures a noisy machine."""
        pair, options = self.pair, self.options
        n, changes = len(pair.rows), self.builds.scope.sign * pair.changes
        margin = np.log1p(options.max_slowdown) if pair.is_ratio else options.max_slowdown
        by_losses = by_speed = None
        if "lost_more" in doubts:
            by_losses = timing.instances_to_settle(
                n, len(pair.lost), len(pair.gained), options.alpha
            )
        if "speed_undecided" in doubts and not self.noise.sd:
            timed = timing.timed_to_settle(changes, options.alpha, margin)
            if timed and (changes.mean() > margin or not set(doubts) & _NOT_CURED_BY_SPEED):
                by_speed = ceil(timed * n / len(changes))
        return min(filter(None, [by_losses, by_speed]), default=None)
