"""Results against the budget."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from reportgen.figures import style
from reportgen.figures.style import PALE, Series
from reportgen.stats.common import Array

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

MOST_BANDS = 7
_MARKS, _MARK_SIZE = 6, 3.5  # on each line, and in points


@dataclass(frozen=True)
class Curves:
    """Its matrices are of algorithms × budgets."""

    budgets: Array
    means: Array
    low: Array
    high: Array
    band: Literal["instances", "runs"] | None  # whose spread it shows
    reached: Array | None = None


@dataclass(frozen=True)
class Panel:
    title: str
    curves: Curves


@dataclass(frozen=True)
class Look:
    budget: str
    label: str
    factor: float  # 100 for percentages
    is_gap: bool  # gaps are drawn as steps, over a logarithmic budget


def _marked(positions: Array, phase: float) -> list[int]:
    """Spreads marks evenly along a line, out of step with those of the other lines."""
    if not len(positions):
        return []
    wanted = positions[0] + (np.arange(_MARKS) + phase) / _MARKS * np.ptp(positions)
    return np.union1d(np.searchsorted(positions[:-1], wanted), len(positions) - 1).tolist()


def _lines(
    axes: Axes,
    series: list[Series],
    budgets: Array,
    values: Array,
    is_stepped: bool,
    size: float,
) -> list[Any]:
    positions = np.log(budgets) if is_stepped else budgets
    axes.grid(color=PALE, linewidth=0.5)
    return [
        axes.plot(
            budgets[drawn],
            row[drawn],
            drawstyle="steps-post" if is_stepped else "default",
            markevery=_marked(positions[drawn], index / len(series)),
            markersize=size,
            **one.line,
        )[0]
        for index, (one, row, drawn) in enumerate(
            zip(series, values, np.isfinite(values), strict=True)
        )
    ]


def _bands(axes: Axes, series: list[Series], curves: Curves, ends: Array, step: Any = None) -> None:
    """`ends` has the lower and the upper edges, as they are to be drawn."""
    if curves.band and len(series) <= MOST_BANDS:
        for one, mean, low, high in zip(series, curves.means, *ends, strict=True):
            look = {"color": one.colour, "alpha": 0.15, "linewidth": 0}
            at = np.isfinite(mean)
            axes.fill_between(curves.budgets[at], low[at], high[at], step=step, **look)


def _steps(
    axes: Axes, series: list[Series], budgets: Array, values: Array, size: float
) -> list[Any]:
    last = budgets[np.isfinite(values).any(axis=0)].max(initial=0) or 1
    edge = budgets[budgets > 0].min(initial=last) / 1.1
    handles = _lines(axes, series, np.maximum(budgets, edge), values, True, size)
    style.log_axis(axes, "x", edge, last * 1.1)
    return handles


def _gaps(
    axes: Axes, series: list[Series], curves: Curves, factor: float, size: float
) -> list[Any]:
    scaled = factor * np.array([curves.means, curves.low, curves.high])
    known = scaled[0][np.isfinite(scaled[0])]
    least = known[known > 0].min(initial=np.inf)
    is_log = len(known) and known.min() >= 0 and known.max() > 20 * least
    scaled = np.maximum(scaled, least / 2) if is_log else scaled
    handles = _steps(axes, series, curves.budgets, scaled[0], size)
    _bands(axes, series, curves, scaled[1:], "post")
    if is_log:
        style.log_axis(axes, "y", least / 2, known.max() * 1.5)
    return handles


def _short(value: float, _: object) -> str:
    """Writes 400k and 1.5M, as learning curves are labelled."""
    for size, letter in ((1e9, "B"), (1e6, "M"), (1e3, "k")):
        if abs(value) >= size:
            return f"{value / size:g}{letter}"
    return f"{value:g}"


def _values(
    axes: Axes, series: list[Series], curves: Curves, factor: float, size: float
) -> list[Any]:
    handles = _lines(axes, series, curves.budgets, factor * curves.means, False, size)
    _bands(axes, series, curves, factor * np.array([curves.low, curves.high]))
    axes.xaxis.set_major_formatter(_short)
    axes.margins(x=0.02)
    return handles


def _legend(figure: Figure, handles: list[Any], series: list[Series], height: float) -> None:
    style.resize(figure, height + style.legend(figure, handles, [one.label for one in series]))


def means(figure: Figure, series: list[Series], curves: Curves, look: Look) -> None:
    axes = figure.subplots()
    handles = (_gaps if look.is_gap else _values)(axes, series, curves, look.factor, _MARK_SIZE)
    label = f"mean {look.label}" + (", log scale" if axes.get_yscale() == "log" else "")
    budget = look.budget + (" (log scale)" if look.is_gap else "")
    axes.set(xlabel=style.literal(budget), ylabel=style.literal(label, 36))
    _legend(figure, handles, series, 2.4)


def targets(figure: Figure, series: list[Series], curves: Curves, look: Look) -> None:
    assert curves.reached is not None
    axes = figure.subplots()
    handles = _steps(axes, series, curves.budgets, 100 * curves.reached, _MARK_SIZE)
    axes.set_xlabel(style.literal(f"{look.budget} (log scale)"))
    axes.set(ylim=(0, 103), ylabel="targets reached (%)")
    _legend(figure, handles, series, 2.4)


def _few_ticks(axes: Axes) -> None:
    from matplotlib.ticker import LogFormatterMathtext, LogLocator, MaxNLocator

    axes.tick_params(labelsize=style.SMALLEST_TYPE)
    for axis in (axes.xaxis, axes.yaxis):
        low, high = axis.get_view_interval()
        if axis.get_scale() == "log" and high > 20 * low:
            axis.set_major_locator(LogLocator(numticks=4))
            axis.set_major_formatter(LogFormatterMathtext())
        else:
            axis.set_major_locator(MaxNLocator(3, steps=[1, 2, 5, 10]))


def panels(figure: Figure, series: list[Series], each: list[Panel], look: Look) -> None:
    style.needs(figure, style.WIDTH if len(each) > 12 else style.SMALL_PAGE if len(each) > 6 else 0)
    rows = -(-len(each) // int(style.width(figure) / (1.25 if len(each) > 20 else 1.5)))
    columns = -(-len(each) // rows)
    grid = figure.subplots(rows, columns, squeeze=False).ravel()
    for at, (axes, panel) in enumerate(zip(grid, each, strict=False)):
        handles = (_gaps if look.is_gap else _values)(axes, series, panel.curves, look.factor, 2)
        title = style.literal(panel.title, style.letters(figure, 100) // columns)
        axes.set_title(title, fontsize=8)
        _few_ticks(axes)
        if at + columns >= len(each):
            axes.set_xlabel(style.literal(look.budget, 20))
    for axes in grid[len(each) :]:
        axes.remove()
    figure.supylabel(style.literal(look.label, 20 * rows), fontsize=8)
    _legend(figure, handles, series, 0.4 + 1.15 * rows)
