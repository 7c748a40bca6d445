"""Whether a slowdown, of the suite or of one instance, is more than one build shows by chance."""

import numpy as np
from scipy import special

from reportgen.analyses.releases.baseline import Baseline, lies_clear
from reportgen.analyses.releases.builds import Sample, Side
from reportgen.analyses.releases.pairs import ReleasePair
from reportgen.stats.change_points import known_means
from reportgen.stats.common import Array
from reportgen.stats.held_levels import DOUBLING
from reportgen.stats.machine import LEAST_BUILDS


def _excess(pair: ReleasePair, baseline: Baseline) -> tuple[Array, Array, Array]:
    """Give each timed instance's distance from its present level, and the spread about that."""
    rows, spread = pair.rows[pair.timed], baseline.spread
    excess = baseline.earlier.as_losses(pair.paired[:, 1]) - spread.present[rows]
    return excess, spread.deviations[rows], spread.is_new[rows]


def is_beyond_chance(pair: ReleasePair, baseline: Baseline) -> bool:
    """Real noise has heavier tails than an interval allows for, so ask the earlier builds too."""
    if not baseline.window or len(baseline.earlier.names) < LEAST_BUILDS:
        return True
    excess, deviations, is_new = _excess(pair, baseline)
    means = known_means(excess[None], 1), known_means(deviations, 0)[None]
    return bool(lies_clear(*means, is_new.mean() > 0.5)[0])


def _moments(sample: Sample, pair: ReleasePair, count: int) -> tuple[Array, Array, Array]:
    """Give each timed instance's runs: their mean logarithm, its variance, and their number."""
    known = ~np.isnan(sample.values)
    logs, places = np.log(np.maximum(sample.values[known], pair.floor)), sample.places[known]
    n = np.bincount(places, minlength=count)
    means = np.bincount(places, logs, count) / np.maximum(n, 1)
    squares = np.bincount(places, (logs - means[places]) ** 2, count)
    rows = pair.rows[pair.timed]
    return means[rows], (squares / np.maximum(n * (n - 1), 1))[rows], n[rows]


def _repetitions_agree(pair: ReleasePair, baseline: Baseline, new: Side, margin: float) -> Array:
    """Apply Welch's one-sided test against the margin, with Bonferroni's correction."""
    (old_mean, old_variance, old_n), (mean, variance, n) = (
        _moments(side.repetitions, pair, len(new.reported)) for side in (baseline.side, new)
    )
    both = np.maximum(old_variance + variance, 1e-30)
    shares = (old_variance / both) ** 2 / np.maximum(old_n - 1, 1)
    shares += (variance / both) ** 2 / np.maximum(n - 1, 1)
    t = (baseline.builds.scope.sign * (mean - old_mean) - margin) / np.sqrt(both)
    p = special.stdtr(1 / np.maximum(shares, 1e-3), -t)
    return (np.minimum(old_n, n) > 1) & (p * len(p) <= baseline.options.alpha / 2)


def slow_instances(pair: ReleasePair, baseline: Baseline, new: Side) -> tuple[Array, Array]:
    """Mark the timed instances that are too slow, and those of them that fail the gate."""
    worse, allowed = (
        baseline.builds.scope.sign * pair.changes,
        baseline.options.max_instance_slowdown,
    )
    nowhere = np.zeros(len(worse), dtype=bool)
    if allowed is None:
        return (worse >= DOUBLING) & pair.is_ratio, nowhere
    margin = float(np.log1p(allowed))
    is_slow = worse > margin + 1e-9
    if not is_slow.any():
        return is_slow, nowhere
    is_sure = _repetitions_agree(pair, baseline, new, margin)
    if len(baseline.earlier.names) >= LEAST_BUILDS:
        # Repetitions within a build do not see the machine, and the earlier builds do.
        excess, deviations, is_new = _excess(pair, baseline)
        is_known = np.sum(~np.isnan(deviations), axis=1) >= LEAST_BUILDS
        is_clear = (worse >= DOUBLING) & lies_clear(excess, deviations, is_new)
        is_sure = np.where(is_known, is_clear, is_sure)
    return is_slow, is_slow & is_sure
