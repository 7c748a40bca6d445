"""Figures of running times."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from reportgen.figures import style
from reportgen.figures.points import name_points
from reportgen.figures.style import BLUE, GREEN, GREY, PALE, VERMILION, Series, literal
from reportgen.stats.common import Array, Interval
from reportgen.stats.timing import smallest_positive

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


def _staircases(
    figure: Figure, series: list[Series], values: Array, span: Interval, scale: float
) -> Axes:
    """Draw for each column how many finite values lie at or below each point."""
    axes, handles = figure.subplots(), []
    for index, one in enumerate(series):
        ordered = np.sort(values[np.isfinite(values[:, index]), index])
        steps = ordered[style.thinned(len(ordered), 400)]
        xs = np.concatenate([span[:1], steps, span[1:]])
        ys = scale * np.searchsorted(ordered, xs, side="right")
        marks = (0.02 + 0.12 * index / len(series), 0.14)
        handles += axes.step(xs, ys, where="post", markevery=marks, markersize=3.5, **one.line)
    style.log_axis(axes, "x", *span)
    axes.grid(color=PALE, linewidth=0.5)
    style.resize(figure, 2.8 + style.legend(figure, handles, [one.label for one in series]))
    return axes


def cactus(
    figure: Figure, series: list[Series], times: Array, solved: Array, limit: float, label: str
) -> None:
    floor = min(smallest_positive(times[solved]), limit)
    values = np.where(solved, np.maximum(times, floor), np.inf)
    axes = _staircases(figure, series, values, (floor / 1.3, limit * 1.05), 1)
    axes.set(xlabel=literal(f"{label} (log scale)"), ylabel="instances solved")
    axes.set_ylim(0, 1.03 * len(times))
    style.whole_numbers(axes.yaxis)


def profile(figure: Figure, series: list[Series], ratios: Array) -> None:
    largest = ratios[np.isfinite(ratios)].max(initial=2)
    axes = _staircases(figure, series, ratios, (1, largest * 1.15), 100 / len(ratios))
    axes.set(ylim=(0, 103), ylabel="instances (%)")
    axes.set_xlabel("solved within this factor of the best time (log scale)")


def old_against_new(
    figure: Figure,
    names: tuple[str, str],
    times: Array,
    solved: Array,
    instances: list[str],
    label: str,
) -> None:
    """The columns are the baseline's and the candidate's. `instances` names the `thinned` rows."""
    axes = figure.subplots()
    times = np.maximum(times, smallest_positive(times))
    old, new = solved.T
    handles, entries = [], []
    for entry, mask, look in (
        ("solved by both", old & new, {"color": BLUE}),
        ("newly unsolved", old & ~new, {"color": VERMILION, "marker": "X", "markersize": 5}),
        ("newly solved", ~old & new, {"color": GREEN, "marker": "^", "markersize": 5}),
        ("solved by neither", ~old & ~new, {"color": GREY, "marker": "s"}),
    ):
        if mask.any():
            x, y = times[mask][style.thinned(int(mask.sum()))].T
            handles.append(style.dots(axes, x, y, len(times), **look))
            entries.append(f"{entry} ({mask.sum():,})")
    named = style.thinned(len(times))
    name_points(axes, times[named, 0], times[named, 1], instances)
    span = times.min() / 1.6, times.max() * 1.6
    axes.plot(span, span, color="black", linewidth=0.6)
    for which, name in zip("xy", names, strict=True):
        style.log_axis(axes, which, *span)
        axes.set(**{f"{which}label": literal(f"{label} of {name}", 48)})
    axes.set_box_aspect(0.8)
    style.resize(figure, 3.1 + style.legend(figure, handles, entries))


def history(
    figure: Figure, releases: list[str], sides: dict[str, list[Interval | None]], bound: float
) -> None:
    """Each side has, for each release, the interval of its ratio."""
    axes, handles, ends = figure.subplots(), [], [1, bound]
    for (offset, marker, colour), intervals in zip(
        ((-0.13, "o", BLUE), (0.13, "s", VERMILION)), sides.values(), strict=True
    ):
        known = np.array([(row + offset, *pair) for row, pair in enumerate(intervals) if pair])
        rows, low, high = known.reshape(-1, 3).T
        axes.hlines(rows, low, high, colour)
        handles += axes.plot(np.sqrt(low * high), rows, marker, color=colour)
        ends += [*low, *high]
    axes.axvline(1, color="black", linewidth=0.6)
    handles.append(axes.axvline(bound, color=GREY, linestyle="--"))
    style.log_axis(axes, "x", min(ends) / 1.04, max(ends) * 1.04)
    axes.set_xlabel(f"ratio (log scale; {'above' if bound >= 1 else 'below'} 1 is worse)")
    height = style.name_rows(axes, releases, 0.3)
    style.resize(figure, 0.6 + height + style.legend(figure, handles, [*sides, "allowed"]))
