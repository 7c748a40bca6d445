"""Figures of the values themselves, and of residuals."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from reportgen.figures import style
from reportgen.figures.style import GREY, PALE, Series, literal
from reportgen.stats.common import Array, rank_bounds
from reportgen.stats.residuals import normal_scores

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_MOST_JOINED = 300


def _present(column: Array) -> Array:
    return column[np.isfinite(column)]


def _density(axes: Axes, row: int, values: Array, is_log: bool, colour: str) -> None:
    """Estimate it with a Gaussian kernel and Silverman's bandwidth, within the observed range."""
    values = np.sort(np.log(values) if is_log else values)
    spread = min(values.std(), np.ptp(np.quantile(values, [0.25, 0.75])) / 1.34) or values.std()
    grid = np.linspace(values[0], values[-1], 150)
    bandwidth = max(0.9 * spread * len(values) ** -0.2, grid[1] - grid[0])
    height = np.ones_like(grid)
    if bandwidth > 0:
        points = values[style.thinned(len(values))]
        height = np.exp(-0.5 * ((grid[:, None] - points) / bandwidth) ** 2).sum(axis=1)
    top = row + 0.4 - 0.8 * height / height.max()
    xs = np.exp(grid) if is_log else grid
    axes.fill_between(xs, row + 0.4, top, facecolor=f"{colour}66", edgecolor=colour, linewidth=0.7)


def spreads(figure: Figure, series: list[Series], values: Array, label: str) -> None:
    """Draw boxes over dots, beside densities."""
    boxes, densities = figure.subplots(1, 2)
    for row, one in enumerate(series):
        column = _present(values[:, row])
        style.box(boxes, row, column, values.size, **one.point)
        _density(densities, row, column, style.is_wide(values), one.colour)
    height = style.name_rows(boxes, [one.label for one in series], 0.32)
    densities.set(ylim=boxes.get_ylim(), yticks=[])
    for axes in (boxes, densities):
        style.value_axis(axes, "x", values, label)
        axes.set_xlabel(literal(axes.get_xlabel().replace(r"\$", "$"), 34))
        axes.locator_params(axis="x", **{"numticks" if style.is_wide(values) else "nbins": 4})
    style.resize(figure, 0.7 + height)


def boxes_by_scope(figure: Figure, series: list[Series], panels: list[tuple[str, Array]]) -> None:
    """Draw range, quartiles and median in small multiples."""
    columns = min(len(panels), 4 if len(series) <= 12 else 2)
    rows = -(-len(panels) // columns)
    for number, (name, values) in enumerate(panels, 1):
        axes = figure.add_subplot(rows, columns, number)
        marks = np.nanquantile(values, [0, 0.25, 0.5, 0.75, 1], axis=0)
        places, colours = np.arange(len(series)), [one.colour for one in series]
        axes.vlines(places, marks[0], marks[4], colours, linewidth=0.6)
        axes.vlines(places, marks[1], marks[3], colours, linewidth=2.4)
        handles = [
            axes.plot(place, marks[2, place], linestyle="", markerfacecolor="white", **one.point)[0]
            for place, one in enumerate(series)
        ]
        axes.set(xticks=[], xlim=(-0.7, len(series) - 0.3))
        axes.set_title(literal(name, 96 // columns), fontsize=8)
        axes.tick_params(labelsize=7)
        if style.is_wide(values):
            style.log_axis(axes, "y", marks.min() / 1.3, marks.max() * 1.3)
    style.resize(figure, 1.25 * rows + style.legend(figure, handles, [s.label for s in series]))


def podium(
    figure: Figure,
    series: list[Series],
    values: Array,
    losses: Array,
    counts: Array,
    label: str,
    lines: bool,
) -> None:
    """`counts[algorithm, place]` covers all instances; dots may show a part of them."""
    from matplotlib.collections import LineCollection
    from matplotlib.lines import Line2D

    k = len(series)
    top, bottom = figure.subplots(2, 1, sharex=True, height_ratios=[3, 1.2])
    rows = style.thinned(len(values), 3 * style.MOST_POINTS // k)
    values, (first, last) = values[rows], rank_bounds(losses[rows])
    lanes = 0.84 * ((np.arange(k) + 0.5) / k - 0.5)
    if lines:
        joined = style.thinned(len(values), _MOST_JOINED)
        points = np.stack([(first + last) / 2 + lanes, values], axis=-1)[joined]
        paths = [path[np.argsort(path[:, 0])] for path in points]
        many = len(paths) > 50
        top.add_collection(LineCollection(paths, color=GREY, lw=0.3, alpha=0.3, rasterized=many))
    places, stacked = np.arange(1, k + 1), np.zeros(k)
    for index, one in enumerate(series):
        at, place = np.nonzero((first[:, [index]] <= places) & (places <= last[:, [index]]))
        style.dots(top, place + 1 + lanes[index], values[at, index], values.size, **one.point)
        taken = counts[index] > 0
        if k <= 10:
            xs = places[taken] + lanes[index]
            bottom.vlines(xs, 0, counts[index, taken], one.colour, linewidth=min(14, 290 / k**2))
            bottom.plot(
                xs,
                counts[index, taken],
                linestyle="",
                markeredgecolor="white",
                markeredgewidth=0.3,
                **one.point,
            )
        else:
            ends = stacked + counts[index]
            bottom.vlines(places[taken], stacked[taken], ends[taken], one.colour, linewidth=300 / k)
            middles = (stacked + ends)[taken] / 2
            size = min(3, 75 / k)
            bottom.plot(
                places[taken], middles, linestyle="", ms=size, **one.point | {"color": "white"}
            )
            stacked = ends
    for axes in (top, bottom):
        axes.vlines(
            places[1:] - 0.5, 0, 1, PALE, lw=0.6, transform=axes.get_xaxis_transform(), zorder=0
        )
    style.value_axis(top, "y", values, label)
    bottom.set(xlim=(0.5, k + 0.5), ylim=(0, None), xlabel="place", ylabel="instances")
    bottom.set_xticks(places[:: -(-k // 30)])
    style.whole_numbers(bottom.yaxis, 3)
    top.tick_params(axis="x", length=0)
    handles = [Line2D([], [], linestyle="", **one.point) for one in series]
    style.resize(figure, 3.4 + style.legend(figure, handles, [one.label for one in series]))


def residual_checks(figure: Figure, series: list[Series], values: Array, residuals: Array) -> None:
    panels = figure.subplot_mosaic([["normal", "fit"], ["spread", "spread"]])
    seen = np.isfinite(residuals)
    ordered = np.sort(residuals[seen])
    shown = style.thinned(len(ordered))
    scores = normal_scores(len(ordered))[shown]
    style.dots(panels["normal"], scores, ordered[shown], len(shown))
    panels["normal"].plot(scores[[0, -1]], scores[[0, -1]] * ordered.std(), color="black", lw=0.7)
    panels["normal"].set(xlabel="normal quantile", ylabel="residual")
    fitted = (values - residuals)[seen]
    shown = np.argsort(fitted, kind="stable")[shown]
    style.dots(panels["fit"], fitted[shown], residuals[seen][shown], len(shown))
    panels["fit"].axhline(0, color="black", linewidth=0.7)
    panels["fit"].set(xlabel="fitted value", ylabel="residual")
    panels["fit"].locator_params(axis="x", nbins=4)

    axes = panels["spread"]
    deviations = np.sqrt(np.nanmean(residuals**2, axis=0))
    axes.vlines(range(len(series)), 0, deviations, [one.colour for one in series])
    for place, one in enumerate(series):
        axes.plot(place, deviations[place], **one.point)
    axes.set(
        xlim=(-0.5, len(series) - 0.5), ylim=(0, 1.15 * deviations.max()), ylabel="residual sd"
    )
    height = style.name_columns(axes, [one.label for one in series], style.WIDTH - 0.8)
    axes.get_gridspec().set_height_ratios([2, 1])  # type: ignore[union-attr]
    style.resize(figure, 2.9 + height)
