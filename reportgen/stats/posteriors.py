"""Bayesian tests with a region of practical equivalence, after Benavoli and others (2017).

Differences are of losses, a − b. Triples are ordered: a is better, equivalent, b is better.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import special

from reportgen.stats.common import Array, is_noise, standard_deviation

PRIOR_STRENGTH = 0.5
KEPT_SAMPLES = 1500  # for drawing
_CELLS_AT_ONCE = 50_000  # of weights, so that they stay in the processor's cache
MOST_SINGLY_WEIGHED = 2_000  # differences; more are weighed in blocks
_BLOCKS = 100
_ON_THE_EDGE = 1e-9  # of the rope: 0.83 − 0.82 is not exactly 0.01


@dataclass(frozen=True)
class Posterior:
    probabilities: tuple[float, float, float]
    samples: Array | None = None  # of the signed-rank test: rows of three shares
    student: tuple[float, float, int] | None = None  # of the t-test: centre, scale and df


@dataclass(frozen=True)
class _Tail:
    """Holds for each sorted difference, how many others sum with it to less than a bound."""

    below: Array
    up_to: Array | None  # with those on the bound, if there are any
    prior_below: int  # the same for the prior's observation at 0
    prior_up_to: int
    prior_with_itself: float

    @classmethod
    def of(cls, ordered: Array, bound: float, slack: float) -> "_Tail":
        partners = bound - np.append(ordered, 0)
        below = np.searchsorted(ordered, partners - slack, side="left")
        up_to = np.searchsorted(ordered, partners + slack, side="right")
        on_bound = up_to[:-1] if (below != up_to)[:-1].any() else None
        return cls(below[:-1], on_bound, below[-1], up_to[-1], (1 + np.sign(bound)) / 2)

    def mass(self, weights: Array, sums: Array, prior: Array) -> Array:
        """Gives Σ wᵢwⱼ over the pairs below the bound, and half of it over those on the bound."""
        mass = np.einsum("is,is->s", weights, sums[self.below])
        if self.up_to is not None:
            mass = (mass + np.einsum("is,is->s", weights, sums[self.up_to])) / 2
        with_prior = sums[self.prior_below] + sums[self.prior_up_to]
        return mass + prior * (with_prior + self.prior_with_itself * prior)

    def by_blocks(self, edges: Array) -> Array:
        """Gives, for each two blocks, the share of their pairs below the bound.

        The prior's comes last.
        """
        sizes = np.diff(edges)
        up_to = self.below if self.up_to is None else self.up_to
        ends = np.column_stack(
            [np.append(self.below, self.prior_below), np.append(up_to, self.prior_up_to)]
        )
        within = [
            np.add.reduceat((ends - start).clip(0, size).mean(axis=1), edges) / size
            for start, size in zip(edges[:-1], sizes, strict=True)
        ] / np.append(sizes, 1)
        return np.vstack([within, np.append(within[:, -1], self.prior_with_itself)])


@dataclass(frozen=True)
class _Pair:
    ordered: Array
    tails: tuple[_Tail, _Tail]  # below the rope, and below its upper end
    is_mirrored: bool


def _prepared(differences: Array, rope: float) -> _Pair:
    finite = np.abs(differences[np.isfinite(differences)])
    # Failures share the largest magnitude, so that one on each side cancels.
    far = 4 * (finite.max(initial=0) + rope) or 1
    ordered = np.sort(np.clip(differences, -far, far))
    # Swapping a and b must mirror the answer exactly, so both orders use the same weights.
    balance = ordered + ordered[::-1]
    is_mirrored = bool(balance[np.argmax(balance != 0)] > 0)
    ordered = -ordered[::-1] if is_mirrored else ordered
    slack = _ON_THE_EDGE * (rope or (float(np.median(finite)) if len(finite) else 0))
    tails = _Tail.of(ordered, -2 * rope, slack), _Tail.of(ordered, 2 * rope, slack)
    return _Pair(ordered, tails, is_mirrored)


def _weights(n: int, samples: int, seed: int) -> Iterator[tuple[Array, Array, Array]]:
    """Gives Dirichlet weights as columns, their running sums from 0, and the prior's weights."""
    random = np.random.RandomState(seed % 2**32)  # its stream never changes between releases
    step = max(16, _CELLS_AT_ONCE // n)
    for start in range(0, samples, step):
        count = min(step, samples - start)
        weights = random.standard_exponential((n, count))
        prior = random.standard_gamma(PRIOR_STRENGTH, count)
        total = weights.sum(axis=0) + prior
        weights /= total
        sums = np.zeros((n + 1, count))
        np.cumsum(weights, axis=0, out=sums[1:])
        yield weights, sums, prior / total


def _single_masses(pairs: list[_Pair], samples: int, seed: int) -> Iterator[Array]:
    """Batches of pairs × tails × samples, with a weight for every difference."""
    for weights in _weights(len(pairs[0].ordered), samples, seed):
        yield np.array([[tail.mass(*weights) for tail in pair.tails] for pair in pairs])


def _block_masses(pair: _Pair, samples: int, seed: int) -> Iterator[Array]:
    """Gives one pair's masses, with a weight for every block of neighbouring differences.

    A sum of Dirichlet weights is one itself, so this is exact where each block holds one value.
    Otherwise it loses only the variation within the blocks.
    """
    ordered, random = pair.ordered, np.random.RandomState(seed % 2**32)
    edges = np.flatnonzero(np.concatenate([[True], ordered[1:] != ordered[:-1], [True]]))
    if len(edges) > _BLOCKS:
        # An edge at each end of every percentile's ties gives a frequent value its own block.
        after = np.searchsorted(edges, np.linspace(0, len(ordered), _BLOCKS + 1))
        is_frequent = np.diff(edges, prepend=0)[after] > len(ordered) / _BLOCKS
        edges = edges[np.union1d(after, after[is_frequent] - 1)]
    shapes = np.append(np.diff(edges), PRIOR_STRENGTH)
    shares = np.array([tail.by_blocks(edges) for tail in pair.tails])
    step = _CELLS_AT_ONCE // len(shapes)
    for start in range(0, samples, step):
        weights = random.standard_gamma(shapes, (min(step, samples - start), len(shapes)))
        weights /= weights.sum(axis=1, keepdims=True)
        yield np.einsum("tsb,sb->ts", weights @ shares, weights)[None]


def _posteriors(pairs: list[_Pair], batches: Iterator[Array], samples: int) -> list[Posterior]:
    wins, kept, drawn = np.zeros((len(pairs), 3)), [], 0
    for masses in batches:
        low, high = masses[:, 0], masses[:, 1]
        shares = np.stack([low, high - low, 1 - high], axis=1)
        largest = shares >= shares.max(axis=1, keepdims=True) - 1e-12
        wins += (largest / largest.sum(axis=1, keepdims=True)).sum(axis=2)
        if drawn < KEPT_SAMPLES:
            kept.append(shares[:, :, : KEPT_SAMPLES - drawn].astype(np.float32))
            drawn += shares.shape[2]
    steps = [-1 if pair.is_mirrored else 1 for pair in pairs]
    return [
        Posterior(tuple((won[::step] / samples).tolist()), samples=shares[::step].T)
        for won, shares, step in zip(wins, np.concatenate(kept, axis=2), steps, strict=True)
    ]


def signed_rank(pairs: Sequence[Array], rope: float, samples: int, seed: int) -> list[Posterior]:
    """Gives a posterior for each array of differences, in which ±∞ is a failure of one side.

    The weights are exchangeable, so they can go to the sorted differences. One running sum then
    serves all pairs, and a sample costs n steps instead of n². Very many are weighed in blocks.
    """
    found: dict[int, Posterior] = {}
    for n in {len(differences) for differences in pairs}:
        places = [place for place, differences in enumerate(pairs) if len(differences) == n]
        prepared = [_prepared(pairs[place], rope) for place in places]
        if n <= MOST_SINGLY_WEIGHED:
            posteriors = _posteriors(prepared, _single_masses(prepared, samples, seed), samples)
        else:
            posteriors = [
                _posteriors([pair], _block_masses(pair, samples, seed), samples)[0]
                for pair in prepared
            ]
        found.update(zip(places, posteriors, strict=True))
    return [found[place] for place in range(len(pairs))]


def correlated_t(differences: Array, rope: float, test_share: float) -> Posterior:
    """Gives the posterior of the mean difference over overlapping samples of one data set."""
    n, mean = len(differences), float(differences.mean())
    spread = standard_deviation(differences)
    scale = spread * (1 / n + test_share / (1 - test_share)) ** 0.5
    margins = np.array([-rope - mean, mean - rope])
    if is_noise(spread / 1000, differences):
        scale = 0.0
        tails = np.where(np.abs(margins) <= _ON_THE_EDGE * rope, 0.5, margins > 0)
    else:
        tails = special.stdtr(n - 1, margins / scale)
    p_a, p_b = tails.tolist()
    return Posterior(
        (p_a, max(0.0, 1 - p_a - p_b) if rope else 0.0, p_b), None, (mean, scale, n - 1)
    )
