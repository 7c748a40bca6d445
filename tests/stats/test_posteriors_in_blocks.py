"""Many differences are weighed in blocks, which must give what single weights give."""

import numpy as np
import pytest

from reportgen.stats import posteriors
from reportgen.stats.posteriors import MOST_SINGLY_WEIGHED, signed_rank

N = MOST_SINGLY_WEIGHED + 100


def differences(kind):
    """Each with a rope, and so near a balance that no probability is 0 or 1."""
    random = np.random.default_rng(3)
    noise = random.normal(size=N)
    noise -= noise.mean()
    return {
        "normal": (noise + 0.015, 0),
        "on the rope": (noise + 0.5, 0.55),
        "right or wrong": (np.repeat([-1.0, 0, 1], [300, N - 620, 320]), 0),
        "mostly ties": (np.where(random.random(N) < 0.6, 0, noise + 0.02), 0),
        "failures": (np.concatenate([noise[50:], [np.inf] * 35, [-np.inf] * 15]), 0.1),
    }[kind]


@pytest.mark.parametrize(
    "kind", ["normal", "on the rope", "right or wrong", "mostly ties", "failures"]
)
def test_blocks_give_the_posterior_of_single_weights(kind, monkeypatch):
    values, rope = differences(kind)
    (blocks,) = signed_rank([values], rope, 20_000, 0)
    monkeypatch.setattr(posteriors, "MOST_SINGLY_WEIGHED", N)
    (single,) = signed_rank([values], rope, 3000, 0)
    assert 0.4 < max(single.probabilities) < 0.98
    assert blocks.probabilities == pytest.approx(single.probabilities, abs=0.03)
    assert blocks.samples.mean(axis=0) == pytest.approx(single.samples.mean(axis=0), abs=0.0015)
    assert blocks.samples.std(axis=0) == pytest.approx(single.samples.std(axis=0), 0.08, 1e-6)


def test_swapping_the_algorithms_mirrors_the_blocks_exactly():
    values, rope = differences("failures")
    one, other = signed_rank([values, -values], rope, 2000, 0)
    assert one.probabilities == other.probabilities[::-1]
