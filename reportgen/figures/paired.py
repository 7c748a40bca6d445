"""Figures of paired comparisons: a forest plot, a scatter plot, and the matrix of all pairs."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from reportgen.figures import style
from reportgen.figures.notes import shortened
from reportgen.figures.points import name_points
from reportgen.figures.style import BLUE, PALE, VERMILION, Series, literal
from reportgen.stats.common import Array

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_FAILED: dict[str, Any] = {"color": VERMILION, "marker": "X", "markersize": 5}
_NARROWEST_PANEL, _WIDEST_PANEL = 1.5, 2.0  # inches
_STEPS = [1, 2, 5, 10]
_FILLS = {1: "#C6E0F2", 0: "white", -1: "#F8D7BF"}


def forest(
    figure: Figure,
    series: list[Series],
    effects: Array,
    significant: list[bool],
    label: str,
    is_ratio: bool,
) -> None:
    """Each row of `effects` holds an estimate and the ends of its interval."""
    axes = figure.subplots()
    axes.axvline(int(is_ratio), color="black", linewidth=0.6)
    for row, (one, (estimate, *ends)) in enumerate(zip(series, effects, strict=True)):
        axes.plot(ends, [row, row], "|-", color=one.colour)
        axes.plot(
            estimate,
            row,
            markerfacecolor=None if significant[row] else "white",
            markersize=5,
            **one.point,
        )
    if is_ratio:
        low, high = max(min(effects.min(), 1), 1e-100), min(max(effects.max(), 1), 1e100)
        margin = max((high / low) ** 0.05, 1 + 1e-9)
        style.log_axis(axes, "x", low / margin, high * margin)
    axes.set_xlabel(literal(label, style.letters(figure, 70)))
    style.resize(figure, 0.65 + style.name_rows(axes, [one.label for one in series], 0.19))


@dataclass(frozen=True)
class Cloud:
    """Holds two algorithms' values, with a row for each instance."""

    series: list[Series]
    values: Array
    failed: Array
    names: list[str]  # of the `thinned` rows


def _span(clouds: list[Cloud], is_ratio: bool) -> tuple[tuple[float, float], bool]:
    """Choose the limits of both axes, and whether they are logarithmic."""
    values = np.concatenate([cloud.values for cloud in clouds])
    low, high = values.min(), values.max()
    if is_ratio or (style.is_wide(values) and np.median(values) < high / 10):
        return (low / 1.3, high * 1.3), True
    margin = 0.05 * (high - low) or 0.05 * abs(high) or 1
    return (low - margin, high + margin), False


def _plot(axes: Axes, cloud: Cloud, total: int, span: tuple[float, float], is_log: bool) -> None:
    shown = style.thinned(len(cloud.values))
    (x, y), failed = cloud.values[shown].T, cloud.failed[shown]
    style.dots(axes, x[~failed], y[~failed], total, color=BLUE)
    style.dots(axes, x[failed], y[failed], total, **_FAILED)
    axes.plot(span, span, color="black", linewidth=0.6)
    for which in "xy" if is_log else "":
        style.log_axis(axes, which, *span)
    axes.set(xlim=span, ylim=span)
    name_points(axes, x, y, cloud.names)


def _failure_key(figure: Figure, clouds: list[Cloud]) -> float:
    from matplotlib.lines import Line2D

    if not any(cloud.failed.any() for cloud in clouds):
        return 0
    handle = Line2D([], [], linestyle="", markeredgewidth=0, **_FAILED)
    return style.legend(figure, [handle], ["with a failed run"])


def scatter(figure: Figure, label: str, is_ratio: bool, **points: Any) -> None:
    """Plot the second algorithm's values against the first's. `points` make a `Cloud`."""
    axes, cloud = figure.subplots(), Cloud(**points)
    _plot(axes, cloud, len(cloud.names), *_span([cloud], is_ratio))
    for which, one in zip("xy", cloud.series, strict=True):
        axes.set(**{f"{which}label": literal(f"{label} of {one.label}", 44)})
    axes.set_box_aspect(0.85)
    style.resize(figure, 2.8 + _failure_key(figure, [cloud]))


def panels(figure: Figure, clouds: list[Cloud], label: str, is_ratio: bool) -> None:
    """Plot each rival against one algorithm, on the same axes."""
    from matplotlib.ticker import LogLocator, MaxNLocator

    rows = -(-len(clouds) // int(style.width(figure) // _NARROWEST_PANEL))
    columns = -(-len(clouds) // rows)
    side = min((style.width(figure) - 0.6) / columns, _WIDEST_PANEL)
    (span, is_log), total = _span(clouds, is_ratio), sum(len(cloud.names) for cloud in clouds)
    for at, cloud in enumerate(clouds):
        axes = figure.add_subplot(rows, columns, at + 1)
        _plot(axes, cloud, total, span, is_log)
        name = style.undirected(cloud.series[1].label)
        name = shortened(name, lambda text: style.inches(text) < side - 0.15)
        axes.set_title(literal(name), fontsize=8, pad=3)
        axes.tick_params(labelsize=7, labelleft=at % columns == 0)
        for axis in (axes.xaxis, axes.yaxis):  # a panel has room for few ticks
            if not is_log or span[1] < 5 * span[0]:
                axis.set_major_locator(MaxNLocator(4, steps=_STEPS))
            elif span[1] > 30 * span[0]:
                axis.set_major_locator(LogLocator(numticks=4))
    key = _failure_key(figure, clouds)
    across = literal(f"{label} of {clouds[0].series[0].label}", style.letters(figure, 80))
    if key:  # a figure has room for one thing below its axes
        figure.legends[0].set_title(across)
    else:
        figure.supxlabel(across, fontsize=8.5)
    figure.supylabel(literal(f"{label} of the rival", 24 * rows), fontsize=8.5)
    style.resize(figure, 0.15 + 0.13 * style.line_count([across]) + rows * (side + 0.25) + key)


def matrix(
    figure: Figure, series: list[Series], cells: dict[tuple[int, int], tuple[str, int]]
) -> None:
    """Each cell above the diagonal has a text, and 1 or −1 if its row is better or worse."""
    from matplotlib.patches import Rectangle

    axes, names = figure.subplots(), [one.label for one in series]
    beside = 0.3 + max(style.inches(style.row_label(name, figure)) for name in names[:-1])
    widest = max(style.inches(text) for text, _ in cells.values()) / 8 * 1.15
    style.needs(figure, beside + style.SMALLEST_TYPE * widest * (len(names) - 1))
    across = style.width(figure) - beside
    size = float(np.clip(across / (len(names) - 1) / widest, 4, 8))
    for (row, column), (text, verdict) in cells.items():
        frame = Rectangle(
            (column - 1.5, row - 0.5), 1, 1, facecolor=_FILLS[verdict], edgecolor=PALE
        )
        axes.add_artist(frame)
        look = {"ha": "center", "va": "center", "size": size, "weight": 700 if verdict else 400}
        axes.text(column - 1, row, text, look, in_layout=False)
    height = style.name_rows(axes, names[:-1], 0.5)
    height += style.name_columns(axes, names[1:], across)
    axes.set_xlim(-0.5, len(names) - 1.5)
    axes.xaxis.tick_top()
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    style.resize(figure, height + 0.2)
