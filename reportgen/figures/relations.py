"""Figures of who beats whom: intervals, matrices, Hasse and critical-difference diagrams."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from reportgen.figures import style
from reportgen.figures.notes import shortened
from reportgen.figures.style import BLUE, GREY, PALE, VERMILION, Series, literal
from reportgen.stats import orders
from reportgen.stats.common import Array, Interval

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_BESIDE_LABEL = 0.17  # inches from the scale's end to a label, and from the label to the edge
_BARE_END = 0.07  # inches beside an end of the scale that has no labels
_MOST_ON_ONE_SIDE = 24


def contrasts(
    figure: Figure, rows: list[tuple[str, float, Interval, bool]], label: str, margin: float | None
) -> None:
    """Each row holds a pair's name, its estimate, its interval and whether it is significant."""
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
    """Return horizontal places, between 0 and 1, and depths."""
    depth, edges = orders.depths(beats), orders.covering(beats)
    x, widest = np.zeros(len(beats)), max(np.bincount(depth).max(), 3)
    for level in range(depth.max() + 1):
        members = np.flatnonzero(depth == level)
        pull = [x[edges[:, member]].mean() if level else 0 for member in members]
        offsets = np.arange(len(members)) - (len(members) - 1) / 2
        x[members[np.argsort(pull, kind="stable")]] = 0.5 + offsets / widest
    return x, depth


def _edge(x: Array, depth: Array, a: int, b: int, reach: float) -> tuple[Array, Array]:
    """An edge is straight, or bowed just enough to clear the nodes on a level that it skips."""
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


def _scale_ends(places: Array, difference: float) -> tuple[int, int]:
    """Show every place, unless the mean places crowd into less than half of them."""
    first, last = int(np.floor(places.min())), int(np.ceil(places.max()))
    if 2 * (last - first) >= len(places) - 1 or len(places) < 5:
        first, last = 1, len(places)
    return first, max(last, first + 1, int(np.ceil(first + difference)))


def _rank_scale(axes: Axes, ranks: range, unit: float, difference: float | None) -> None:
    axes.plot([ranks[0], ranks[-1]], [0, 0], color="black", linewidth=0.8)
    labelled = ranks[:: max(1, int(np.ceil(0.16 * unit)))]
    for rank in ranks:
        axes.plot([rank, rank], [0, -0.04], color="black", linewidth=0.6)
        if rank in labelled:
            axes.text(rank, -0.06, str(rank), ha="center", va="bottom", size=8)
    if difference:
        axes.plot([ranks[0], ranks[0] + difference], [-0.3] * 2, "|-", color="black", linewidth=0.8)
        axes.text(ranks[0], -0.35, f"critical difference {difference:.2f}", va="bottom", size=8)


def _place_labels(series: list[Series], places: Array, room: float, size: float) -> list[str]:
    def label(name: str, place: float) -> str:
        return f"{name} ({place:.2f})".replace("$", r"\$")

    def fitted(name: str, place: float) -> str:
        short = shortened(name, lambda text: style.inches(label(text, place), size) <= room)
        return label(short, place)

    return [fitted(style.undirected(s.label), p) for s, p in zip(series, places, strict=True)]


def _sides(series: list[Series], width: float) -> tuple[int, float, float]:
    """Choose how many labels go on the left, the inches that one may take, and their size.

    The scale keeps half of the width. Labels that would not fit on both sides go on one.
    """
    at_eight = max(style.inches(f"{one.label} ({len(series)}.00)") for one in series)
    widest = 1.02 * at_eight / 8  # at one point; type does not scale quite evenly
    both, one = width / 4 - _BESIDE_LABEL, width / 2 - _BESIDE_LABEL - _BARE_END
    if style.SMALLEST_TYPE * widest <= both or len(series) > _MOST_ON_ONE_SIDE:
        on_left, room = (len(series) + 1) // 2, both
    else:
        on_left, room = len(series), one
    return on_left, room, float(np.clip(room / widest, style.SMALLEST_TYPE, 8))


def critical_difference(
    figure: Figure, series: list[Series], mean_ranks: Array, beats: Array, difference: float | None
) -> None:
    """Vertical coordinates are inches below the scale."""
    figure.set_layout_engine("none")
    axes, k, width = figure.add_axes((0, 0, 1, 1)), len(series), style.width(figure)
    order, (first, last) = orders.best_first(mean_ranks), _scale_ends(mean_ranks, difference or 0)
    on_left, room, size = _sides(series, width)
    labels = _place_labels(series, mean_ranks, room, size)
    left = _BESIDE_LABEL + max(style.inches(label, size) for label in labels)
    right = left if on_left < k else _BARE_END
    unit = (last - first) / (width - left - right)  # ranks to the inch
    _rank_scale(axes, range(first, min(last, k) + 1), unit, difference)

    bars = [group for group in orders.groups(beats, order) if len(group) > 1]
    for row, group in enumerate(bars, 1):
        # A line of no length would not be drawn.
        span = mean_ranks[group].min() - 1e-4, mean_ranks[group].max() + 1e-4
        look: dict[str, Any] = {"linewidth": 2.4, "solid_capstyle": "round", "zorder": 3}
        axes.plot(span, [0.03 + 0.075 * row] * 2, color="black", gid="group", **look)
    top, rows = 0.18 + 0.075 * len(bars), on_left
    pitch = min(0.02 * size, (style.TALLEST - top - 0.6) / rows)
    for place, index in enumerate(order):
        is_left = place < on_left
        y = top + pitch * (place if is_left else k - 1 - place)
        end = first - 0.07 * unit if is_left else last + 0.07 * unit
        rank, one = mean_ranks[index], series[index]
        axes.plot([rank, rank, end], [0, y, y], linewidth=0.7, markevery=[2], **one.point)
        axes.annotate(
            labels[index],
            (end, y),
            (-4 if is_left else 4, 0),
            textcoords="offset points",
            ha="right" if is_left else "left",
            va="center",
            size=min(size, 62 * pitch),
        )
    above, below = (0.52 if difference else 0.22), top + pitch * (rows - 0.3)
    axes.set(xlim=(first - left * unit, last + right * unit), ylim=(below, -above))
    axes.set_axis_off()
    style.resize(figure, above + below)
