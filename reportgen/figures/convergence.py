"""Results against the budget."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from reportgen.figures import style
from reportgen.figures.style import PALE, Series
from reportgen.stats.common import Array

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

MOST_BANDS = 7


@dataclass(frozen=True)
class Curves:
    """Algorithms × budgets."""

    budgets: Array
    means: Array
    low: Array
    high: Array
    reached: Array


def _lines(figure: Figure, series: list[Series], budgets: Array, values: Array) -> Axes:
    axes, handles = figure.subplots(), []
    for index, one in enumerate(series):
        marks = [*range(index % 9, len(budgets) - 1, 9), len(budgets) - 1]
        handles += axes.step(
            budgets, values[index], where="post", markevery=marks, markersize=3.5, **one.line
        )
    style.log_axis(
        axes, "x", budgets[budgets > 0].min(initial=np.inf) / 1.1, max(budgets.max(), 1) * 1.1
    )
    axes.set_xlabel("budget (log scale)")
    axes.grid(color=PALE, linewidth=0.5)
    style.resize(figure, 2.4 + style.legend(figure, handles, [one.label for one in series]))
    return axes


def gaps(figure: Figure, series: list[Series], curves: Curves, is_absolute: bool) -> None:
    means, low, high = (
        (1 if is_absolute else 100) * one for one in (curves.means, curves.low, curves.high)
    )
    known, label = means[np.isfinite(means)], "mean gap" if is_absolute else "mean gap (%)"
    is_log = (
        len(known) and known.min() >= 0 and known.max() > 20 * known[known > 0].min(initial=np.inf)
    )
    floor = known[known > 0].min() / 2 if is_log else -np.inf
    axes = _lines(figure, series, curves.budgets, np.maximum(means, floor))
    for index, one in enumerate(series if len(series) <= MOST_BANDS else ()):
        ends = [np.maximum(end[index], floor) for end in (low, high)]
        axes.fill_between(
            curves.budgets,
            ends[0],
            ends[1],
            np.isfinite(means[index]),
            step="post",
            color=one.colour,
            alpha=0.13,
            linewidth=0,
        )
    if is_log:
        style.log_axis(axes, "y", floor, known.max() * 1.5)
    axes.set_ylabel(f"{label}, log scale" if is_log else label)


def targets(figure: Figure, series: list[Series], curves: Curves) -> None:
    axes = _lines(figure, series, curves.budgets, 100 * curves.reached)
    axes.set(ylim=(0, 103), ylabel="targets reached (%)")
