"""Runs as step functions of a budget. Rows are sorted by run, and then by budget."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from reportgen.stats.common import TIE_TOLERANCE, Array


@dataclass(frozen=True)
class Progress:
    run: Array  # numbered from 0
    budget: Array
    gap: Array  # NaN for a row without a value

    @cached_property
    def starts(self) -> Array:
        return np.flatnonzero(np.diff(self.run, prepend=-1))

    def best_gaps(self, budgets: Array) -> Array:
        """Runs × rising budgets: the best so far, and NaN before a run's first value."""
        cell = self.run * (len(budgets) + 1) + np.searchsorted(budgets, self.budget)
        firsts = np.flatnonzero(np.diff(cell, prepend=-1))
        gaps = np.full(len(self.starts) * (len(budgets) + 1), np.nan)
        gaps[cell[firsts]] = np.fmin.reduceat(self.gap, firsts)
        return np.fmin.accumulate(gaps.reshape(len(self.starts), -1)[:, :-1], axis=1)

    def hitting_budgets(self, target: float) -> Array:
        """∞ for a run that never reaches the target."""
        reached = self.gap <= target + TIE_TOLERANCE * max(1, target) * bool(target)
        return np.minimum.reduceat(np.where(reached, self.budget, np.inf), self.starts)

    @property
    def ends(self) -> Array:
        return np.maximum.reduceat(self.budget, self.starts)
