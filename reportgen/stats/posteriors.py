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
_ON_THE_EDGE = 1e-9  # of the rope: 0.83 − 0.82 is not exactly 0.01


@dataclass(frozen=True)
class Posterior:
    probabilities: tuple[float, float, float]
    samples: Array | None = None  # of the signed-rank test: rows of three shares
    student: tuple[float, float, int] | None = None  # of the t-test: centre, scale and df


@dataclass(frozen=True)
class _Tail:
    """For each sorted difference, how many others sum with it to less than a bound."""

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
        """Σ wᵢwⱼ over the pairs below the bound, and half of it over those on the bound."""
        mass = np.einsum("is,is->s", weights, sums[self.below])
        if self.up_to is not None:
            mass = (mass + np.einsum("is,is->s", weights, sums[self.up_to])) / 2
        with_prior = sums[self.prior_below] + sums[self.prior_up_to]
        return mass + prior * (with_prior + self.prior_with_itself * prior)


def _prepared(differences: Array, rope: float) -> tuple[_Tail, _Tail, bool]:
    finite = np.abs(differences[np.isfinite(differences)])
    # Failures share the largest magnitude, so that one on each side cancels.
    far = 4 * (finite.max(initial=0) + rope) or 1
    ordered = np.sort(np.clip(differences, -far, far))
    # Swapping a and b must mirror the answer exactly, so both orders use the same weights.
    balance = ordered + ordered[::-1]
    is_mirrored = bool(balance[np.argmax(balance != 0)] > 0)
    ordered = -ordered[::-1] if is_mirrored else ordered
    slack = _ON_THE_EDGE * (rope or (float(np.median(finite)) if len(finite) else 0))
    return _Tail.of(ordered, -2 * rope, slack), _Tail.of(ordered, 2 * rope, slack), is_mirrored


def _weights(n: int, samples: int, seed: int) -> Iterator[tuple[Array, Array, Array]]:
    """Dirichlet weights as columns, their running sums from 0, and the prior's weights."""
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


def _of_equal_length(pairs: list[Array], rope: float, samples: int, seed: int) -> list[Posterior]:
    tails = [_prepared(differences, rope) for differences in pairs]
    wins, kept, drawn = np.zeros((len(pairs), 3)), [], 0
    for weights in _weights(len(pairs[0]), samples, seed):
        masses = np.array([[low.mass(*weights), high.mass(*weights)] for low, high, _ in tails])
        low, high = masses[:, 0], masses[:, 1]
        shares = np.stack([low, high - low, 1 - high], axis=1)
        largest = shares >= shares.max(axis=1, keepdims=True) - 1e-12
        wins += (largest / largest.sum(axis=1, keepdims=True)).sum(axis=2)
        if drawn < KEPT_SAMPLES:
            kept.append(shares[:, :, : KEPT_SAMPLES - drawn].astype(np.float32))
            drawn += shares.shape[2]
    steps = [-1 if is_mirrored else 1 for *_, is_mirrored in tails]
    return [
        Posterior(tuple((won[::step] / samples).tolist()), samples=shares[::step].T)
        for won, shares, step in zip(wins, np.concatenate(kept, axis=2), steps, strict=True)
    ]


def signed_rank(pairs: Sequence[Array], rope: float, samples: int, seed: int) -> list[Posterior]:
    """For each array of differences, in which ±∞ is a failure of one side.

    The weights are exchangeable, so they can go to the sorted differences. One running sum then
    serves all pairs, and a sample costs n steps instead of n².
    """
    found: dict[int, Posterior] = {}
    for n in {len(differences) for differences in pairs}:
        places = [place for place, differences in enumerate(pairs) if len(differences) == n]
        posteriors = _of_equal_length([pairs[place] for place in places], rope, samples, seed)
        found.update(zip(places, posteriors, strict=True))
    return [found[place] for place in range(len(pairs))]


def correlated_t(differences: Array, rope: float, test_share: float) -> Posterior:
    """The posterior of the mean difference over overlapping samples of one data set."""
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
