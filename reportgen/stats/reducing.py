"""Reducing each stretch of equal keys to one value."""

import numpy as np

from reportgen.stats.common import Array


class Stretches:
    def __init__(self, keys: Array) -> None:
        """The keys must be sorted."""
        self.keys = keys
        self.starts = np.flatnonzero(np.append(True, keys[1:] != keys[:-1]))
        self.lengths = np.diff(self.starts, append=len(keys))

    def reduce(self, losses: Array, how: str) -> Array:
        """Takes the mean, the median, the best or the worst, passing over the missing ones."""
        if how in ("best", "worst"):
            return (np.fmin if how == "best" else np.fmax).reduceat(losses, self.starts)
        present = ~np.isnan(losses)
        counts, summands = self.lengths, losses
        if not present.all():
            counts = np.add.reduceat(present, self.starts, dtype=np.int32)
            summands = np.where(present, losses, 0)
        with np.errstate(invalid="ignore"):
            if how == "mean":
                return np.add.reduceat(summands, self.starts) / counts
            ordered = losses[np.lexsort((losses, self.keys))]
            low = ordered[self.starts + np.maximum(counts - 1, 0) // 2]
            return (low + ordered[self.starts + counts // 2]) / 2
