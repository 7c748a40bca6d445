"""Figures of aggregate scores: intervals, curves along a budget, profiles and probabilities."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from reportgen.figures import style
from reportgen.figures.style import PALE, Series, literal
from reportgen.stats.aggregates import IqmCurves
from reportgen.stats.common import Array

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_MARKS_ON_A_LINE = 6
_LEAST_ABBREVIATED = 100_000  # a budget that is labelled as 100k


def _bars(axes: Axes, series: list[Series], estimates: Array) -> None:
    """Each row holds an estimate and the ends of its interval, which may be NaN."""
    for row, (one, (estimate, *ends)) in enumerate(zip(series, estimates, strict=True)):
        axes.plot(ends, [row, row], color=one.colour, alpha=0.35, lw=7, solid_capstyle="butt")
        axes.plot(estimate, row, markersize=4.5, **one.point)
    axes.grid(axis="x", color=PALE, linewidth=0.5)


def aggregates(figure: Figure, series: list[Series], panels: dict[str, Array], label: str) -> None:
    """Draws a panel for each statistic: side by side, or in a column one above the other."""
    from matplotlib.ticker import MaxNLocator

    names, is_stacked = [one.label for one in series], style.in_column(figure)
    shape = (len(panels), 1) if is_stacked else (1, len(panels))
    grid = figure.subplots(*shape, sharex=is_stacked, sharey=not is_stacked)
    height = 0.0
    for axes, (title, estimates) in zip(grid, panels.items(), strict=True):
        _bars(axes, series, estimates)
        axes.set_title(title)
        axes.margins(x=0.08)
        axes.xaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 2.5, 5, 10]))
        height = 0.3 + style.name_rows(axes, names, 0.2)
    figure.supxlabel(literal(label, style.letters(figure, 90)), fontsize=8.5)
    style.resize(figure, 0.5 + height * shape[0])


def _lines(figure: Figure, series: list[Series], x: Array, rows: Array, **look: Any) -> Axes:
    axes, handles = figure.subplots(), []
    step = max(1, len(x) // _MARKS_ON_A_LINE)
    for index, (one, y) in enumerate(zip(series, rows, strict=True)):
        marks = slice(index * step // len(series), None, step)
        handles += axes.plot(x, y, markevery=marks, markersize=3.5, **one.line, **look)
    axes.grid(color=PALE, linewidth=0.5)
    axes.margins(x=0.01)
    style.resize(figure, 2.4 + style.legend(figure, handles, [one.label for one in series]))
    return axes


def curves(
    figure: Figure, series: list[Series], found: IqmCurves, factor: float, labels: tuple[str, str]
) -> None:
    from matplotlib.ticker import EngFormatter

    budgets, values = found.budgets, factor * found.with_bands()
    axes = _lines(figure, series, budgets, values[:, 0])
    if budgets[-1] >= _LEAST_ABBREVIATED:
        axes.xaxis.set_major_formatter(EngFormatter(sep=""))
    for one, (_, *edges) in zip(series, values, strict=True):
        axes.fill_between(budgets, *edges, color=one.colour, alpha=0.15, linewidth=0)
    axes.set(xlabel=literal(labels[0], style.letters(figure, 70)), ylabel=literal(labels[1], 36))


def profile(figure: Figure, series: list[Series], bounds: Array, shares: Array, label: str) -> None:
    axes = _lines(figure, series, bounds, 100 * shares, drawstyle="steps-post")
    axes.set(ylim=(-2, 102), ylabel="runs with a better score (%)")
    axes.set_xlabel(literal(label, style.letters(figure, 70)))


def improvement(figure: Figure, series: list[Series], chances: Array, reference: str) -> None:
    axes = figure.subplots()
    axes.axvline(50, color="black", linewidth=0.6)
    _bars(axes, series, 100 * chances)
    axes.set_xlim(min(45, 100 * np.nanmin(chances) - 3), 102)
    label = f"chance that a run of {reference} is the better (%)"
    axes.set_xlabel(literal(label, style.letters(figure, 70)))
    style.resize(figure, 0.65 + style.name_rows(axes, [one.label for one in series], 0.2))
