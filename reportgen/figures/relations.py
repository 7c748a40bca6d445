"""Figures of who beats whom: intervals, matrices, Hasse and critical-difference diagrams."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from reportgen.figures import style
from reportgen.figures.style import BLUE, GREY, PALE, VERMILION, Series, literal
from reportgen.stats import orders
from reportgen.stats.common import Array, Interval

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


def contrasts(
    figure: Figure, rows: list[tuple[str, float, Interval, bool]], label: str, margin: float | None
) -> None:
    """Each row: a pair's name, its estimate, its interval and whether it is significant."""
    axes = figure.subplots()
    if margin:
        axes.axvspan(-margin, margin, color=PALE, linewidth=0)
    axes.axvline(0, color="black", linewidth=0.6)
    for row, (_, estimate, interval, significant) in enumerate(rows):
        colour = BLUE if significant else GREY
        axes.plot(interval, [row, row], "|-", color=colour)
        axes.plot(
            estimate, row, "o", color=colour, markerfacecolor=None if significant else "white"
        )
    axes.set_xlabel(literal(label, 60))
    style.resize(figure, 0.65 + style.name_rows(axes, [row[0] for row in rows], 0.17))


def matrix(figure: Figure, series: list[Series], beats: Array) -> None:
    axes, k = figure.subplots(), len(series)
    names = [f"{one.label}  ({place})" for place, one in enumerate(series, 1)]
    style.resize(figure, 0.8 + style.name_rows(axes, names, 0.17))
    size = min(5, 170 / k)
    handles = []
    for cells, colour, marker in (
        (beats, BLUE, "s"),
        (beats.T, VERMILION, "x"),
        (~(beats | beats.T | np.eye(k, dtype=bool)), GREY, "_"),
    ):
        rows, columns = np.nonzero(cells)
        handles += axes.plot(columns, rows, marker, markersize=size, color=colour)
    axes.set_xticks(range(k), map(str, range(1, k + 1)), fontsize=min(8, 190 / k))
    axes.set_xlim(-0.5, k - 0.5)
    style.legend(figure, handles, ["row is better", "row is worse", "no difference shown"])


def _layers(beats: Array) -> tuple[Array, Array]:
    """Horizontal places, between 0 and 1, and depths."""
    depth, edges = orders.depths(beats), orders.covering(beats)
    x, widest = np.zeros(len(beats)), max(np.bincount(depth).max(), 3)
    for level in range(depth.max() + 1):
        members = np.flatnonzero(depth == level)
        pull = [x[edges[:, member]].mean() if level else 0 for member in members]
        offsets = np.arange(len(members)) - (len(members) - 1) / 2
        x[members[np.argsort(pull, kind="stable")]] = 0.5 + offsets / widest
    return x, depth


def _edge(x: Array, depth: Array, a: int, b: int, reach: float) -> tuple[Array, Array]:
    """Straight, or bowed just enough not to seem to touch a node on a level that it skips."""
    along = np.linspace(0, 1, 2 if depth[b] == depth[a] + 1 else 41)
    ys = depth[a] + (depth[b] - depth[a]) * along
    between = (depth > depth[a]) & (depth < depth[b])
    near = np.abs(ys[:, None] - depth[between]) < 0.3

    def clearance(xs: Array) -> float:
        gaps = np.abs(xs[:, None] - x[between])[near]
        return min(reach, gaps.min(initial=reach)) if 0 < xs.min() <= xs.max() < 1 else -1

    bows = sorted(np.linspace(-0.3, 0.3, 31), key=abs)
    paths = (x[a] + (x[b] - x[a]) * along + bow * np.sin(np.pi * along) for bow in bows)
    return max(paths, key=clearance), ys


def hasse(figure: Figure, series: list[Series], beats: Array) -> None:
    from matplotlib.lines import Line2D

    axes = figure.subplots()
    x, depth = _layers(beats)
    slots = max(np.bincount(depth).max(), 3)
    widest = max(style.inches(literal(one.label), 8.5) for one in series)
    named = widest + 0.3 < style.width(figure) / slots
    key = 0.0
    if not named:
        handles = [Line2D([], [], linestyle="", **one.point) for one in series]
        key = style.legend(figure, handles, [f"{i}  {s.label}" for i, s in enumerate(series, 1)])
    levels = depth.max() + 1
    pitch = min(0.46, (style.TALLEST - key - 0.2) / levels)
    size = min(8.5, 32 * pitch, 210 / slots)
    reach = (widest if named else 0.15) / 2 / style.width(figure) + 0.02
    for a, b in np.argwhere(orders.covering(beats)):
        axes.plot(*_edge(x, depth, a, b, reach), color=GREY, linewidth=0.7 if len(x) < 15 else 0.4)
    for index, one in enumerate(series):
        frame = {"boxstyle": "round,pad=0.3", "facecolor": "white", "edgecolor": one.colour}
        text = literal(one.label) if named else str(index + 1)
        axes.text(x[index], depth[index], text, ha="center", va="center", size=size, bbox=frame)
    axes.set(xlim=(0, 1), ylim=(levels - 0.5, -0.5))
    axes.set_axis_off()
    style.resize(figure, 0.2 + key + pitch * levels)


def _rank_scale(axes: Axes, k: int, unit: float, difference: float | None) -> None:
    axes.plot([1, k], [0, 0], color="black", linewidth=0.8)
    step = max(1, int(np.ceil(0.2 * unit)))
    for rank in range(1, k + 1):
        axes.plot([rank, rank], [0, -0.04], color="black", linewidth=0.6)
        if (rank - 1) % step == 0:
            axes.text(rank, -0.06, str(rank), ha="center", va="bottom", size=8)
    if difference:
        axes.plot([1, 1 + difference], [-0.3, -0.3], "|-", color="black", linewidth=0.8)
        axes.text(1, -0.35, f"critical difference {difference:.2f}", va="bottom", size=8)


def critical_difference(
    figure: Figure, series: list[Series], mean_ranks: Array, beats: Array, difference: float | None
) -> None:
    """Vertical coordinates are inches below the scale."""
    figure.set_layout_engine("none")
    axes, k = figure.add_axes((0, 0, 1, 1)), len(series)
    order = orders.best_first(mean_ranks)
    labels = [
        literal(f"{s.label} ({rank:.2f})", 28) for s, rank in zip(series, mean_ranks, strict=True)
    ]
    margin = min(2.6, 0.25 + max(map(style.inches, labels)))
    unit = max(k - 1, difference or 0) / (style.width(figure) - 2 * margin)  # ranks to the inch
    _rank_scale(axes, k, unit, difference)

    bars = [group for group in orders.groups(beats, order) if len(group) > 1]
    for row, group in enumerate(bars, 1):
        # A line of no length would not be drawn.
        span = mean_ranks[group].min() - 1e-4, mean_ranks[group].max() + 1e-4
        look: dict[str, Any] = {"linewidth": 2.4, "solid_capstyle": "round", "zorder": 3}
        axes.plot(span, [0.03 + 0.075 * row] * 2, color="black", gid="group", **look)
    top, half = 0.24 + 0.075 * len(bars), (k + 1) // 2
    pitch = min(0.05 + 0.125 * style.line_count(labels), (style.TALLEST - top - 0.6) / half)
    size = min(8, 62 * pitch / style.line_count(labels))
    for place, index in enumerate(order):
        on_left = place < half
        y = top + pitch * (place if on_left else k - 1 - place)
        end = 1 - 0.1 * unit if on_left else k + 0.1 * unit
        rank, one = mean_ranks[index], series[index]
        axes.plot([rank, rank, end], [0, y, y], linewidth=0.7, markevery=[2], **one.point)
        axes.annotate(
            labels[index],
            (end, y),
            (-5 if on_left else 5, 0),
            textcoords="offset points",
            ha="right" if on_left else "left",
            va="center",
            size=size,
            linespacing=0.95,
        )
    above, below = (0.55 if difference else 0.25), top + pitch * (half - 0.3)
    axes.set(
        xlim=(1 - margin * unit, 1 + (style.width(figure) - margin) * unit), ylim=(below, -above)
    )
    axes.set_axis_off()
    style.resize(figure, above + below)
