"""All pairwise contrasts of estimated means, with simultaneous intervals."""

from dataclasses import dataclass

import numpy as np

from reportgen.stats.common import Array
from reportgen.stats.studentized_range import range_quantile, range_tail


@dataclass(frozen=True)
class Contrasts:
    """One entry for each pair a < b, in the order of `numpy.triu_indices`; a − b is estimated."""

    estimate: Array
    se: Array
    df: Array
    half_width: Array
    p_value: Array


def differences(means: Array) -> Array:
    a, b = np.triu_indices(means.shape[-1], 1)
    return means[..., a] - means[..., b]


def half_widths(k: int, se: Array, df: Array, alpha: float) -> Array:
    return range_quantile(alpha, k, df) * se / np.sqrt(2)


def tukey(means: Array, se: Array, df: Array, alpha: float) -> Contrasts:
    estimate, k = differences(means), len(means)
    p_value = range_tail(np.sqrt(2) * np.abs(estimate) / se, k, df)
    return Contrasts(estimate, se, df, half_widths(k, se, df, alpha), p_value)
