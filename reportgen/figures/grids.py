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


def _shaded(
    figure: Figure,
    rows: list[str],
    columns: list[str],
    values: Array,
    darkness: Array,
    text: Callable[[float], str],
) -> Axes:
    axes = figure.subplots()
    across = style.WIDTH - 0.3 - 0.06 * min(34, max(map(len, rows)))
    height = style.name_rows(axes, rows, 0.17)
    below = style.name_columns(axes, columns, across)
    style.resize(figure, height + below + 0.35)
    axes.pcolormesh(
        np.arange(len(columns) + 1) - 0.5,
        np.arange(len(rows) + 1) - 0.5,
        darkness,
        cmap="Blues",
        vmin=0,
        vmax=1.1,
        edgecolors="white",
        linewidth=0.4,
        rasterized=values.size > 2000,
    )
    tall = min(height, style.TALLEST - below - 0.35)
    size = min(7.5, 42 * across / len(columns), 60 * tall / len(rows))
    for (row, column), value in np.ndenumerate(values) if size > 3.5 else ():
        colour = "white" if darkness[row, column] > 0.62 else "black"
        if label := text(value):
            look = {"ha": "center", "va": "center_baseline", "size": size, "color": colour}
            axes.text(column, row, label, look, in_layout=False)
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    return axes


def ranks_by_scope(
    figure: Figure, series: list[Series], scopes: list[str], ranks: Array, set_apart: bool
) -> None:
    """`ranks` has a row for each scope; the first may be set apart, as the consensus."""
    darkness = 1 - (ranks - 1) / (len(series) - 1)
    names = [one.label for one in series]
    axes = _shaded(figure, scopes, names, ranks, darkness, lambda rank: f"{rank:g}")
    if set_apart:
        axes.axhline(0.5, color="white", linewidth=4)
        axes.get_yticklabels()[0].set_fontweight("bold")


def rank_frequencies(figure: Figure, series: list[Series], shares: Array) -> None:
    def percent(share: float) -> str:
        if 0 < share < 0.005 or 0.995 <= share < 1:
            return "<1" if share < 0.5 else ">99"
        return f"{100 * share:.0f}" if share else ""

    ranks = [str(rank + 1) for rank in range(len(series))]
    axes = _shaded(figure, [one.label for one in series], ranks, shares, shares, percent)
    axes.tick_params(axis="x", labelrotation=0, labelsize=min(8, 190 / len(series)))
    axes.set_xlabel("rank")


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
    height = style.name_columns(axes, [datasets[index] for index in order], style.WIDTH - 0.8)
    style.resize(figure, 2.6 + height + style.legend(figure, handles, [s.label for s in series]))
