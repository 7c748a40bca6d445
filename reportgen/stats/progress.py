"""Step functions of a budget, such as runs and their means."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from reportgen.stats.common import Array


def _differs_from_next(*columns: Array) -> Array:
    is_last = np.ones(len(columns[0]), dtype=bool)
    is_last[:-1] = np.logical_or.reduce([column[1:] != column[:-1] for column in columns])
    return is_last


@dataclass(frozen=True)
class Steps:
    """Holds several functions, with a row for each step, sorted by function and then by budget.

    A function has no value before its first step, and keeps that of its last.
    """

    count: int
    function: Array  # numbered from 0
    budget: Array
    value: Array

    def at(self, budgets: Array) -> Array:
        """Returns a matrix of functions × rising budgets, with NaN where there is no value."""
        column = np.searchsorted(budgets, self.budget)
        rows = np.flatnonzero(_differs_from_next(self.function, column) & (column < len(budgets)))
        latest = np.full((self.count, len(budgets)), -1)
        latest[self.function[rows], column[rows]] = rows
        return np.append(self.value, np.nan)[np.maximum.accumulate(latest, axis=1)]

    def first(self, is_met: Array | bool = True) -> Array:
        """Returns each function's first budget among the marked steps, or ∞."""
        found = np.full(self.count, np.inf)
        np.minimum.at(found, self.function, np.where(is_met, self.budget, np.inf))
        return found

    def mean(self, groups: Array, count: int) -> "Steps":
        """Averages, at every step, those functions of each group that have a value."""
        is_last = _differs_from_next(self.function)
        is_first = np.roll(is_last, 1)
        change = self.value - np.where(is_first, 0, np.roll(self.value, 1))
        group = groups[self.function]
        final = np.bincount(group[is_last], self.value[is_last], count)
        order = np.lexsort((self.budget, group))
        group, budget = group[order], self.budget[order]
        # Summed from the end, since a gap that falls from 1e12 would drown one of 1e-8.
        backwards = pd.Series(change[order][::-1]).groupby(group[::-1])
        later = backwards.cumsum().groupby(group[::-1]).shift(fill_value=0).to_numpy()[::-1]
        present = pd.Series(is_first[order]).groupby(group).cumsum().to_numpy()
        rows = _differs_from_next(group, budget)
        return Steps(count, group[rows], budget[rows], ((final[group] - later) / present)[rows])
