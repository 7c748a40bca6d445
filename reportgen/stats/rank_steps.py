"""Steps in many noisy series at once, by circular binary segmentation of their ranks.

Ranks assume nothing about the noise but that the order of the builds does not matter, so mixed
runners and heavy tails cause no steps.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from math import comb, log

import numpy as np
from scipy import special

from reportgen.stats.common import Array, midranks

LEAST_LEVELS = 5
_MOST_EXACT = 20  # values in the smaller sample; the normal tail is larger, and so errs safely
_LEAST_Z = 1.9  # no rank sum nearer to its mean can be significant
_LOG_LIKELY = log(0.03)  # nor can a spell that is likelier
_WIDEST_GAP = 1e6  # in ranges, for values that lie clear of constant ones
_ALIKE = 6  # longer spells than this hardly differ from those that are one longer
_BATCH = 200_000  # values


@dataclass(frozen=True)
class _Spell:
    """Holds consecutive values that differ from the others of their stretch."""

    start: int
    stop: int
    log_p: float

    def adjusted(self, n: int) -> float:
        """Allow for the places and the lengths that a spell among n values could have had."""
        shorter = min(self.stop - self.start, n - self.stop + self.start)
        places = 4 if self.start == 0 or self.stop == n else n
        return self.log_p + log(places * min(shorter, _ALIKE) * log(n))


def median(values: Array) -> float:
    """Take the median of a few known values, in a tenth of NumPy's time."""
    ordered = np.sort(values)
    return float(ordered[len(values) // 2] + ordered[(len(values) - 1) // 2]) / 2


@lru_cache(maxsize=256)
def rank_sum_tail(n: int, k: int) -> Array:
    """Give P(U ≤ u) for k among n values, from the Gaussian binomial coefficient."""
    size = k * (n - k) // 2 + 1
    counts = np.zeros(size)
    counts[0] = 1
    for i in range(1, k + 1):
        counts[n - k + i :] -= counts[: max(size - (n - k + i), 0)].copy()
        counts = np.pad(counts, (0, -size % i)).reshape(-1, i).cumsum(axis=0).ravel()[:size]
    return counts.cumsum() / comb(n, k)


def _by_rank_sum(start: int, stop: int, n: int, z: float) -> _Spell:
    k = min(stop - start, n - stop + start)
    if k > _MOST_EXACT or z < _LEAST_Z:
        return _Spell(start, stop, float(special.log_ndtr(-z)))
    u = k * (n - k) / 2 - z * (k * (n - k) * (n + 1) / 12) ** 0.5
    return _Spell(start, stop, log(rank_sum_tail(n, k)[int(u + 0.51)]))


def _ranked_spells(values: Array, n: Array) -> Iterator[tuple[int, _Spell]]:
    """Find each row's most telling opening, and its most telling spell in the middle."""
    width, rows, n = values.shape[1], np.arange(len(values)), n[:, None]
    places = np.arange(width + 1)
    centred = np.where(places[:-1] < n, midranks(values)[0] - (n + 1) / 2, 0)
    sums = np.pad(centred.cumsum(axis=1), ((0, 0), (1, 0)))

    def deviation(length: Array | int) -> Array:
        return np.sqrt(np.maximum(length * (n - length), 1) * (n + 1) / 12)

    z = np.abs(sums) / deviation(places) * ((places >= 2) & (places <= n - 2))
    for row, stop in enumerate(z.argmax(axis=1).tolist()):
        if stop:
            yield row, _by_rank_sum(0, stop, int(n[row, 0]), z[row, stop])
    best, starts, lengths = np.zeros(len(rows)), np.zeros_like(rows), np.zeros_like(rows)
    length = 4
    while length <= width - 4:
        spans = np.abs(sums[:, length + 2 :] - sums[:, 2:-length]) * (places[length + 2 :] <= n - 2)
        at = spans.argmax(axis=1)
        found = spans[rows, at] / deviation(length)[:, 0]
        wins = found > best
        best[wins], starts[wins], lengths[wins] = found[wins], at[wins] + 2, length
        length += max(1, length // 4)
    for row in np.flatnonzero(best > _LEAST_Z).tolist():
        start, stop = int(starts[row]), int(starts[row] + lengths[row])
        yield row, _by_rank_sum(start, stop, int(n[row, 0]), best[row])


def _log_choices(n: Array, k: Array) -> Array:
    return special.gammaln(n + 1) - special.gammaln(k + 1) - special.gammaln(n - k + 1)


def _clear_spells(values: Array, lengths: Array) -> Iterator[tuple[int, _Spell]]:
    """Find the spells that hold all of the k lowest values, and fewer others.

    The chance of that is C(length, k) / C(n, k). That of so wide a gap above the k, in ranges of
    the rest, is taken from the exponential distribution, whose tail is heavier than the normal.
    """
    order = np.argsort(values, axis=1, kind="stable")
    first, last = np.minimum.accumulate(order, axis=1), np.maximum.accumulate(order, axis=1)
    counts, ends = np.arange(1, values.shape[1] + 1), lengths[:, None] + 0 * first
    longest = np.minimum(np.where(counts <= _MOST_EXACT, 2 * counts - 1, counts), ends - 3)
    for starts, stops in ((first, last + 1), (first, ends), (0 * first, last + 1)):
        rows, at = np.nonzero((stops - starts <= longest) & (counts >= 2) & (counts < ends))
        n, k, start, stop = lengths[rows], at + 1, starts[rows, at], stops[rows, at]
        own, next_, top = (values[rows, order[rows, place]] for place in (at, k, n - 1))
        gap = k * (next_ - own) / np.maximum(top - next_, (next_ - own) / _WIDEST_GAP + 1e-300)
        log_p = _log_choices(stop - start, k) - _log_choices(n, k)
        log_p += _log_choices(k + gap, k) - _log_choices(n - 1 + gap, n - 1)
        log_p += 2 * np.log(1 + stop - start - k)  # for the numbers of others that were tried
        for index in np.flatnonzero((gap > 0) & (log_p < _LOG_LIKELY)):
            yield int(rows[index]), _Spell(int(start[index]), int(stop[index]), log_p[index])


def _best_spells(stretches: list[Array]) -> dict[int, _Spell]:
    """Find the most significant spell of each stretch. Like lengths are searched at once."""
    alike, best = defaultdict(list), dict[int, _Spell]()
    for index, values in enumerate(stretches):
        alike[len(values).bit_length()].append(index)
    for bits, indices in alike.items():
        size = max(1, _BATCH >> bits)
        for batch in (indices[at : at + size] for at in range(0, len(indices), size)):
            lengths = np.array([len(stretches[index]) for index in batch])
            is_value = np.arange(lengths.max()) < lengths[:, None]
            values = np.full(is_value.shape, np.inf)
            values[is_value] = np.concatenate([stretches[index] for index in batch])
            for row, spell in (
                *_ranked_spells(values, lengths),
                *_clear_spells(values, lengths),
                *_clear_spells(np.where(is_value, -values, np.inf), lengths),
            ):
                n, rival = lengths[row], best.get(batch[row])
                if rival is None or spell.adjusted(n) < rival.adjusted(n):
                    best[batch[row]] = spell
    return best


def _placed(values: Array, low: int, at: int, high: int) -> int:
    """Move a cut to where it best parts the medians on its sides. No value counts for much."""
    before, after = median(values[low:at]), median(values[at:high])
    margin = min(2, at - low, high - at)
    if before == after:
        return at
    sides = np.clip((values[low:high] - (before + after) / 2) / (after - before), -1, 1)
    return low + margin + int(sides.cumsum()[margin - 1 : len(sides) - margin].argmin())


def _settled(values: Array, bounds: list[int]) -> list[int]:
    for index in range(1, len(bounds) - 1):
        bounds[index] = _placed(values, *bounds[index - 1 : index + 2])
    return bounds


def level_bounds(series: list[Array], log_alpha: float) -> list[list[int]]:
    """Give the bounds of each series' levels. `log_alpha` is for one series."""
    bounds = [[0, len(values)] for values in series]
    waiting = [(row, 0, len(values)) for row, values in enumerate(series)]
    while waiting := [(row, low, high) for row, low, high in waiting if high - low >= LEAST_LEVELS]:
        searched, waiting = waiting, []
        stretches = [series[row][low:high] for row, low, high in searched]
        for index, spell in _best_spells(stretches).items():
            (row, low, high), values = searched[index], stretches[index]
            if spell.adjusted(high - low) <= log_alpha:
                found = _settled(values, sorted({0, spell.start, spell.stop, high - low}))
                bounds[row] += [low + at for at in found[1:-1]]
                waiting += [(row, low + a, low + b) for a, b in pairwise(found)]
    return [_settled(values, sorted(own)) for values, own in zip(series, bounds, strict=True)]
