"""Figures of paired comparisons: a forest plot, a scatter plot, and the matrix of all pairs."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from reportgen.figures import style
from reportgen.figures.points import name_points
from reportgen.figures.style import BLUE, PALE, VERMILION, Series, literal
from reportgen.stats.common import Array

if TYPE_CHECKING:
    from matplotlib.figure import Figure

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


def scatter(
    figure: Figure,
    series: list[Series],
    values: Array,
    failed: Array,
    names: list[str],
    label: str,
    is_ratio: bool,
) -> None:
    """The second algorithm's values against the first's. `names` are of the `thinned` rows."""
    axes, shown = figure.subplots(), style.thinned(len(values))
    points, failed = values[shown], failed[shown]
    x, y = points.T
    style.dots(axes, x[~failed], y[~failed], len(points), color=BLUE)
    key = 0.0
    if failed.any():
        look: dict[str, Any] = {"color": VERMILION, "marker": "X", "markersize": 5}
        handle = style.dots(axes, x[failed], y[failed], len(points), **look)
        key = style.legend(figure, [handle], ["with a failed run"])
    low, high = values.min(), values.max()
    margin = 0.05 * (high - low) or 0.05 * abs(high) or 1
    is_log = is_ratio or style.is_wide(values)
    span = (low / 1.3, high * 1.3) if is_log else (low - margin, high + margin)
    axes.plot(span, span, color="black", linewidth=0.6)
    for which, one in zip("xy", series, strict=True):
        if is_log:
            style.log_axis(axes, which, *span)
        axes.set(**{f"{which}lim": span, f"{which}label": literal(f"{label} of {one.label}", 44)})
    axes.set_box_aspect(0.85)
    name_points(axes, x, y, names)
    style.resize(figure, 2.8 + key)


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
