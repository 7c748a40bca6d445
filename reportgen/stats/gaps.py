"""Distances from a reference value."""

import numpy as np

from reportgen.stats.common import Array, tied


def gaps_to(losses: Array, reference: Array, is_absolute: Array) -> Array:
    """Gives gaps relative to the reference's size, unless `is_absolute`.

    Both are turned so less is better.
    """
    with np.errstate(invalid="ignore", over="ignore"):
        distance = np.where(tied(losses, reference), 0.0, losses - reference)
        return distance / np.where(is_absolute, 1, np.abs(reference))


def smallest(values: Array) -> Array:
    """Marks the smallest finite values along the last axis, with their ties."""
    least = np.fmin.reduce(values, axis=-1, keepdims=True)
    return tied(values, least) & np.isfinite(values)
