"""Overviews: a shaded number for each algorithm and each data set or rank."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np

from reportgen.figures import style
from reportgen.figures.style import Series
from reportgen.stats.common import Array

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


def _shade(
    axes: Axes,
    values: Array,
    darkness: Array,
    text: Callable[[float], str],
    cell: tuple[float, float],
) -> None:
    """`cell` is the width and height of one, in inches."""
    rows, columns = values.shape
    axes.pcolormesh(
        np.arange(columns + 1) - 0.5,
        np.arange(rows + 1) - 0.5,
        darkness,
        cmap="Blues",
        vmin=0,
        vmax=1.1,
        edgecolors="white",
        linewidth=0.4,
        rasterized=values.size > 2000,
    )
    size = min(7.5, 42 * cell[0], 60 * cell[1])
    for (row, column), value in np.ndenumerate(values) if size > 3.5 else ():
        colour = "white" if darkness[row, column] > 0.62 else "black"
        if not np.isnan(value) and (label := text(value)):
            look = {"ha": "center", "va": "center_baseline", "size": size, "color": colour}
            axes.text(column, row, label, look, in_layout=False)
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)


def _room_beside(figure: Figure, names: list[str]) -> float:
    return (
        style.width(figure)
        - 0.3
        - max(style.inches(style.row_label(name, figure)) for name in names)
    )


def ranks_by_scope(
    figure: Figure,
    series: list[Series],
    rows: list[str],
    panels: dict[str, Array],
    overall: dict[str, Array],
) -> None:
    """Each panel has a rank for each row and algorithm. Overall orders stand once, above them."""
    names, k = [one.label for one in series], len(series)
    room = _room_beside(figure, [*overall, *rows])
    across = room / len(panels) - 0.1
    style.needs(figure, style.width(figure) - room + 0.13 * k * len(panels))
    heights = [len(overall), len(rows)] if overall else [1]
    grid = figure.add_gridspec(len(heights), len(panels), height_ratios=heights)
    every = [figure.add_subplot(grid[-1, column]) for column in range(len(panels))]
    height = style.name_rows(every[0], rows, 0.17)
    for axes, (title, ranks) in zip(every, panels.items(), strict=True):
        below = style.name_columns(axes, names, across) + 0.3
        cell = across / k, min(height, style.TALLEST - below) / len(rows)
        _shade(axes, ranks, 1 - (ranks - 1) / (k - 1), "{:g}".format, cell)
        axes.set(ylim=(len(rows) - 0.5, -0.5), title=style.literal(title, 70 // len(panels)))
        if axes is not every[0]:
            axes.set_yticks([])
    if overall:
        axes, ranks = figure.add_subplot(grid[0, :]), np.array(list(overall.values()))
        height += 0.1 + style.name_rows(axes, list(overall), 0.17)
        _shade(axes, ranks, 1 - (ranks - 1) / (k - 1), "{:g}".format, (room / k, cell[1]))
        axes.set_ylim(len(overall) - 0.5, -0.5)
        axes.set_xticks([])
        if len(panels) > 1:
            height += style.name_columns(axes, names, room)
        for label in axes.get_yticklabels():
            label.set_fontweight("bold")
    style.resize(figure, height + below)


def rank_frequencies(figure: Figure, series: list[Series], shares: Array) -> None:
    def percent(share: float) -> str:
        if 0 < share <= 0.005 or 0.995 <= share < 1:
            return "<1" if share < 0.5 else ">99"
        return f"{100 * share:.0f}" if share else ""

    axes, names, k = figure.subplots(), [one.label for one in series], len(series)
    height, across = style.name_rows(axes, names, 0.2), _room_beside(figure, names)
    _shade(axes, shares, shares, percent, (across / k, height / k))
    axes.set_xticks(range(k), map(str, range(1, k + 1)), fontsize=min(8, 50 * across / k))
    axes.set_xlabel("rank")
    style.resize(figure, height + 0.5)


def interaction(
    figure: Figure, series: list[Series], datasets: list[str], means: Array, label: str
) -> None:
    axes = figure.subplots()
    order = np.argsort(means.mean(axis=1), kind="stable")
    handles = [
        axes.plot(means[order, index], linewidth=0.7, **one.line)[0]
        for index, one in enumerate(series)
    ]
    style.value_axis(axes, "y", means, label)
    height = style.name_columns(
        axes, [datasets[index] for index in order], style.width(figure) - 0.8
    )
    style.resize(figure, 2.6 + height + style.legend(figure, handles, [s.label for s in series]))
