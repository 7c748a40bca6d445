"""The levels of each instance, of each class and of the suite over a history of builds."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from math import log

import numpy as np
from scipy import special

from reportgen.stats.change_points import (
    autocorrelation,
    known_means,
    sampling_error,
    segment,
    without_instance_effects,
)
from reportgen.stats.common import Array, midranks, row_medians
from reportgen.stats.rank_steps import LEAST_LEVELS, level_bounds, median

# The chance of a false step in a history: in the suite, in any class, and in any instance.
# A false step of an instance seldom matters, since it must be large to be a regression.
_SUITE_ALPHA, _CLASSES_ALPHA, _INSTANCES_ALPHA = 0.01, 0.01, 0.05
_LEAST_FOR_A_MODE, _MODE_ALPHA = 4, 0.001  # earlier slow builds, and the chance of a spell of them
_LEAST_FOR_COMMON = 5  # instances, for their median to tell of the machine
_FARTHEST, _NEIGHBOURS, _LEAST_FOR_LANDING = 8, 30, 8  # builds
_LONGEST_GAP = 2  # builds without a value, in which an instance still counts for its group


def _deviations(*sides: Array) -> Array:
    """Give those from each side's level, the largest first, but for the values at the step."""
    return -np.sort(-np.abs(np.concatenate([side[1:] - median(side) for side in sides])))


@dataclass(frozen=True)
class Track:
    """Holds one series, without its gaps. Its bounds index the values, and `places` the builds."""

    places: Array
    own: Array
    quiet: Array  # the same values, less the noise that the whole build shares
    bounds: list[int]
    shared: tuple[int, ...] = ()  # the builds at which the median instance takes a step

    @property
    def cuts(self) -> list[int]:
        """Give the builds at which a new level begins."""
        return self.places[self.bounds[1:-1]].tolist()

    def builds(self, start: int, stop: int) -> slice:
        return slice(int(self.places[start]), int(self.places[stop - 1]) + 1)

    def sides(self, cut: int, are_own: bool = False) -> tuple[Array, Array]:
        """Give the values near a bound, at the levels on its two sides, the nearest first."""
        index = self.bounds.index(cut)
        low = max(self.bounds[index - 1], cut - _NEIGHBOURS)
        high = min(self.bounds[index + 1], cut + _NEIGHBOURS)
        values = self.own if are_own else self.quiet
        return values[low:cut][::-1], values[cut:high]

    def reach(self, cut: int) -> tuple[int, int]:
        """Give the first and the last build at which the step at this bound may have come.

        It may have come c values away if these lie no further from the other side's level than
        the c-th largest deviation nearby does from its own, and a quarter.
        """
        # The shared noise was measured from the shared steps, so taking it out sharpens these.
        before, after = self.sides(cut, are_own=self.places[cut] in self.shared)
        if cut + len(after) == len(self.places) and len(after) >= LEAST_LEVELS:
            after = after[:-1]  # the latest build may begin a new level, and is no measure of noise
        old, new = median(before), median(after)
        allowed = np.append(1.25 * _deviations(before, after), 0)

        def extent(distances: Array) -> int:
            counts = np.arange(1, min(len(distances), _FARTHEST + 1))
            means = np.sign(new - old) * distances[: len(counts)].cumsum() / counts
            return int(np.cumprod(means <= allowed[: len(counts)]).sum())

        earliest, latest = cut - extent(new - before), cut + extent(after - old)
        return int(self.places[earliest - 1]) + 1, int(self.places[latest])


@dataclass(frozen=True)
class Tracks:
    common: Track  # the median instance
    suite: Track
    classes: list[Track]
    instances: list[Track]
    centred: Array  # instances × builds, without each instance's own effect


_Finder = Callable[[list[Array], float], list[list[int]]]


def _fitted(values: Array, bounds: list[int]) -> Array:
    levels = [median(values[a:b]) for a, b in pairwise(bounds) if b > a]
    return np.repeat(levels, np.diff(bounds)) if levels else values


def _by_ranks(series: list[Array], alpha: float) -> list[list[int]]:
    return level_bounds(series, log(alpha / max(len(series), 1)))


def _by_ranks_of_neighbours(series: list[Array], alpha: float) -> list[list[int]]:
    """Ask for more evidence where neighbouring builds resemble each other."""
    found = _by_ranks(series, alpha)
    for row, values in enumerate(series):
        if len(found[row]) > 2:
            ranks = midranks(values - _fitted(values, found[row]))[0]
            lag = max(0, autocorrelation(ranks - ranks.mean()) - len(values) ** -0.5)
            (found[row],) = level_bounds([values], log(alpha / len(series)) * (1 + lag) / (1 - lag))
    return found


def _by_least_squares(least_sd: float) -> _Finder:
    def find(series: list[Array], alpha: float) -> list[list[int]]:
        return [
            [0, *segment(one, least_sd, len(series), may_drift=False).cuts, len(one)]
            for one in series
        ]

    return find


def _confirmed(track: Track, smallest: float) -> Track:
    """Keep the steps that are not tiny, and of which the own values show at least half."""
    bounds = list(track.bounds)
    while len(bounds) > 2:
        own, quiet = (
            np.diff([median(values[a:b]) for a, b in pairwise(bounds)])
            for values in (track.own, track.quiet)
        )
        sizes = np.abs(quiet)
        is_weak = (sizes <= smallest) | (np.sign(quiet) * own < sizes / 2)
        if not is_weak.any():
            break
        del bounds[1 + int(np.where(is_weak, sizes, np.inf).argmin())]
    return replace(track, bounds=bounds)


def _with_landings(track: Track, smallest: float) -> Track:
    """Part two steps at successive builds: the value between them lies far from both levels."""
    bounds = set(track.bounds)
    for cut in track.bounds[1:-1]:
        before, after = track.sides(cut)
        deviations, (low, high) = _deviations(before, after), sorted(map(median, (before, after)))
        if len(deviations) >= _LEAST_FOR_LANDING and min(len(before), len(after)) > 1:
            far = max(2 * deviations[0], 5 * smallest)
            for value, bound in ((before[0], cut - 1), (after[0], cut + 1)):
                if low + far < value < high - far:
                    bounds.add(bound)
    return replace(track, bounds=sorted(bounds))


def _without_a_last_spike(track: Track) -> Track:
    """One build is no level, and the build before it has a step only if it stands out itself."""
    *earlier, cut, end = track.bounds
    if not earlier or end - cut > 2:
        return track
    before, after = track.sides(cut)
    first, second = abs(after[0] - median(before)), abs(after[-1] - after[0])
    if end - cut == 2 and first >= second:
        return track
    stands_out = end - cut == 2 and first > 2 * np.abs(before - median(before)).max()
    return replace(track, bounds=[*earlier, cut, cut + 1, end] if stands_out else [*earlier, end])


def _without_a_slow_mode(track: Track) -> Track:
    """A benchmark that is often slow for one build is now and then so for several in a row."""
    bounds = list(track.bounds)
    for cut in track.bounds[1:-1]:
        at = bounds.index(cut)
        fitted = _fitted(track.quiet[:cut], bounds[: at + 1])
        spell = track.quiet[cut : bounds[at + 1]] - fitted[-1]
        if (half := median(spell) / 2) <= 0:
            continue
        earlier = track.quiet[:cut] - fitted > half
        chance = special.bdtrc(np.sum(spell > half) - 1, len(spell), earlier.mean())
        if earlier.sum() >= _LEAST_FOR_A_MODE and chance > _MODE_ALPHA:
            del bounds[at]
    return replace(track, bounds=bounds)


def _with_shared_steps(track: Track, steps: dict[int, float]) -> Track:
    """End a new level at a step of the median instance, if half of its values came after that."""
    bounds = track.bounds[:2]
    for stop in track.bounds[2:]:
        for build, size in steps.items():
            start, cut = bounds[-1], int(np.searchsorted(track.places, build))
            if 2 <= cut - start <= stop - cut:
                move = median(track.own[cut:stop]) - median(track.own[start:cut])
                if move * np.sign(size) > abs(size) / 2:
                    bounds.append(cut)
        bounds.append(stop)
    return replace(track, bounds=bounds)


@dataclass(frozen=True)
class _Search:
    smallest: float
    are_versions: bool
    noise: Array  # what all instances of a build share
    steps: dict[int, float]  # those of the median instance, by build

    def tracks(self, rows: Array, find: _Finder, alpha: float) -> list[Track]:
        """A series that does not follow the machine is quieter as it is."""
        less = rows - self.noise
        roughness = [np.nansum(np.abs(np.diff(each, axis=1)), axis=1) for each in (rows, less)]
        quiet = np.where((roughness[1] < roughness[0])[:, None], less, rows).round(12)
        places = [np.flatnonzero(known) for known in ~np.isnan(rows)]
        series = [values[at] for values, at in zip(quiet, places, strict=True)]
        found = zip(places, rows, series, find(series, alpha), strict=True)
        return [
            self._refined(Track(at, own[at], values, bounds, tuple(self.steps)))
            for at, own, values, bounds in found
        ]

    def _refined(self, track: Track) -> Track:
        if not self.are_versions:
            track = _without_a_last_spike(track)
        track = _with_shared_steps(_confirmed(track, self.smallest), self.steps)
        return _with_landings(track, self.smallest)


def _median_instance(centred: Array) -> Array:
    """Polish with medians, so that an instance with a step of its own stays out of the middle."""
    common = row_medians(centred.T)
    return row_medians((centred - row_medians(centred - common)[:, None]).T)


def _group_levels(centred: Array, own_levels: Array) -> Array:
    """Give a group's level in each build, which an instance does not move by coming or going.

    The instances' own steps are chained, each among those that have values on both sides of it.
    """
    means = known_means(centred, 0)
    has_level = ~np.isnan(means)
    levels = own_levels[:, has_level]
    if not np.isnan(levels).any():
        return means
    steps = np.full(levels.shape, np.nan)
    for row, own in zip(steps, levels, strict=True):
        places = np.flatnonzero(~np.isnan(own))
        gaps = np.diff(places)
        if len(gaps):
            row[places[0] + 1 : places[-1] + 1] = np.repeat(
                np.where(gaps <= _LONGEST_GAP + 1, 0, np.nan), gaps
            )
            row[places[1:]] += np.diff(own[places])
    rest = known_means(without_instance_effects(centred[:, has_level] - levels), 0)
    chained = rest + np.nan_to_num(known_means(steps, 0)).cumsum()
    means[has_level] = chained + np.mean(means[has_level] - chained)
    return means


def find_tracks(
    losses: Array, classes: Sequence[Array], smallest: float, are_versions: bool
) -> Tracks:
    """Find the levels in instances × builds, with no step up to `smallest`.

    Versions are too few for ranks, and their suite and classes are divided by least squares.
    """
    centred = without_instance_effects(losses)
    find = _by_least_squares(sampling_error(centred)) if are_versions else _by_ranks_of_neighbours
    middle, noise = _median_instance(centred), np.zeros(losses.shape[1])
    (common,) = _Search(smallest, are_versions, noise, {}).tracks(middle[None], find, _SUITE_ALPHA)
    is_telling = np.sum(~np.isnan(losses), axis=0) >= _LEAST_FOR_COMMON
    fitted = _fitted(common.own, common.bounds)
    noise[common.places] = common.own - fitted
    steps = {int(common.places[at]): fitted[at] - fitted[at - 1] for at in common.bounds[1:-1]}
    search = _Search(smallest, are_versions, noise * is_telling, steps)
    instances = list(map(_without_a_slow_mode, search.tracks(losses, _by_ranks, _INSTANCES_ALPHA)))
    own_levels = np.full(losses.shape, np.nan)
    for row, track in zip(own_levels, instances, strict=True):
        row[track.places] = _fitted(track.own, track.bounds)
    groups = [np.ones(len(losses), dtype=bool), *classes]
    means = np.array([_group_levels(centred[mask], own_levels[mask]) for mask in groups])
    return Tracks(
        common,
        search.tracks(means[:1], find, _SUITE_ALPHA)[0],
        search.tracks(means[1:], find, _CLASSES_ALPHA),
        instances,
        centred,
    )


def joined(machines: Sequence[Array]) -> Array:
    """Join several machines' instances × builds, so that no change of machine is a step.

    Machines that ran side by side are set level by their nearest builds. One that followed the
    others begins at the level at which they ended.
    """
    totals, counts = np.nan_to_num(machines[0]), 1.0 * ~np.isnan(machines[0])
    for values in machines[1:]:
        so_far = totals / np.where(counts, counts, np.nan)
        rows = np.flatnonzero(counts.any(axis=1) & ~np.isnan(values).all(axis=1))
        offsets = np.zeros(len(values))
        offsets[rows] = _offsets(so_far[rows], values[rows]) if len(rows) else 0
        totals += np.nan_to_num(values - offsets[:, None])
        counts += ~np.isnan(values)
    return totals / np.where(counts, counts, np.nan)


def _offsets(old: Array, new: Array) -> list[float]:
    def with_cuts(losses: Array) -> list[tuple[Track, list[int]]]:
        found = find_tracks(losses, [], 0, False)
        return [(track, sorted({*track.cuts, *found.common.cuts})) for track in found.instances]

    def level(track: Track, cuts: list[int], at: int) -> float:
        parts = np.searchsorted(cuts, track.places, side="right")
        return median(track.own[parts == parts[at]])

    offsets = []
    for (theirs, their_cuts), (ours, our_cuts) in zip(with_cuts(old), with_cuts(new), strict=True):
        beside = (ours.places >= theirs.places[0]) & (ours.places <= theirs.places[-1])
        nearest = np.searchsorted(theirs.places, ours.places, side="right") - 1
        if beside.sum() > 2:
            offsets.append(median((ours.own - theirs.own[nearest])[beside]))
        else:
            offsets.append(level(ours, our_cuts, 0) - level(theirs, their_cuts, max(nearest[0], 0)))
    return offsets
