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
_MARKS = 6  # on each line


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


def _marked(positions: Array, values: Array, phase: float) -> list[int]:
    """Spreads marks evenly along a line, out of step with those of the other lines."""
    drawn = np.flatnonzero(np.isfinite(values))
    if not len(drawn):
        return []
    along = positions[drawn]
    wanted = along[0] + (np.arange(_MARKS) + phase) / _MARKS * (along[-1] - along[0])
    return np.union1d(drawn[np.searchsorted(along[:-1], wanted)], drawn[-1]).tolist()


def _lines(
    axes: Axes,
    series: list[Series],
    budgets: Array,
    values: Array,
    is_stepped: bool,
    size: float = 3.5,
) -> list[Any]:
    positions = np.log(np.maximum(budgets, 1e-300)) if is_stepped else budgets
    axes.grid(color=PALE, linewidth=0.5)
    return [
        axes.plot(
            budgets,
            row,
            drawstyle="steps-post" if is_stepped else "default",
            markevery=_marked(positions, row, index / len(series)),
            markersize=size,
            **one.line,
        )[0]
        for index, (one, row) in enumerate(zip(series, values, strict=True))
    ]


def _bands(axes: Axes, series: list[Series], curves: Curves, ends: Array, step: Any = None) -> None:
    """`ends` has the lower and the upper edges, as they are to be drawn."""
    if curves.band and len(series) <= MOST_BANDS:
        for one, mean, low, high in zip(series, curves.means, *ends, strict=True):
            look = {"color": one.colour, "alpha": 0.15, "linewidth": 0}
            axes.fill_between(curves.budgets, low, high, np.isfinite(mean), step=step, **look)


def _legend(figure: Figure, handles: list[Any], series: list[Series], height: float) -> None:
    style.resize(figure, height + style.legend(figure, handles, [one.label for one in series]))


def _steps(
    figure: Figure, series: list[Series], budgets: Array, values: Array, unit: str | None
) -> Axes:
    axes = figure.subplots()
    handles = _lines(axes, series, budgets, values, is_stepped=True)
    style.log_axis(
        axes, "x", budgets[budgets > 0].min(initial=1e300) / 1.1, (budgets.max() or 1) * 1.1
    )
    axes.set_xlabel(style.literal(f"{unit or 'budget'} (log scale)"))
    _legend(figure, handles, series, 2.4)
    return axes


def gaps(
    figure: Figure, series: list[Series], curves: Curves, unit: str | None, is_absolute: bool
) -> None:
    scaled = (1 if is_absolute else 100) * np.array([curves.means, curves.low, curves.high])
    known, label = scaled[0][np.isfinite(scaled[0])], "mean gap" if is_absolute else "mean gap (%)"
    is_log = (
        len(known) and known.min() >= 0 and known.max() > 20 * known[known > 0].min(initial=np.inf)
    )
    floor = known[known > 0].min() / 2 if is_log else -np.inf
    axes = _steps(figure, series, curves.budgets, np.maximum(scaled[0], floor), unit)
    _bands(axes, series, curves, np.maximum(scaled[1:], floor), "post")
    if is_log:
        style.log_axis(axes, "y", floor, known.max() * 1.5)
    axes.set_ylabel(f"{label}, log scale" if is_log else label)


def targets(figure: Figure, series: list[Series], curves: Curves, unit: str | None) -> None:
    assert curves.reached is not None
    axes = _steps(figure, series, curves.budgets, 100 * curves.reached, unit)
    axes.set(ylim=(0, 103), ylabel="targets reached (%)")


def _short(value: float, _: object) -> str:
    """Writes 400k and 1.5M, as learning curves are labelled."""
    for size, letter in ((1e9, "B"), (1e6, "M"), (1e3, "k")):
        if abs(value) >= size:
            return f"{value / size:g}{letter}"
    return f"{value:g}"


def _plain(
    axes: Axes, series: list[Series], curves: Curves, factor: float, size: float
) -> list[Any]:
    handles = _lines(axes, series, curves.budgets, factor * curves.means, False, size)
    _bands(axes, series, curves, factor * np.array([curves.low, curves.high]))
    axes.xaxis.set_major_formatter(_short)
    axes.margins(x=0.02)
    return handles


def values(
    figure: Figure,
    series: list[Series],
    curves: Curves,
    unit: str | None,
    label: str,
    factor: float,
) -> None:
    axes = figure.subplots()
    handles = _plain(axes, series, curves, factor, 3.5)
    axes.set(xlabel=style.literal(unit or "budget"), ylabel=style.literal(f"mean {label}", 36))
    _legend(figure, handles, series, 2.4)


def panels(
    figure: Figure,
    series: list[Series],
    each: list[Panel],
    unit: str | None,
    label: str,
    factor: float,
) -> None:
    style.needs(figure, style.WIDTH if len(each) > 12 else style.SMALL_PAGE if len(each) > 6 else 0)
    rows = -(-len(each) // int(style.width(figure) / (1.25 if len(each) > 20 else 1.5)))
    columns = -(-len(each) // rows)
    grid = figure.subplots(rows, columns, squeeze=False).ravel()
    for at, panel in enumerate(each):
        axes = grid[at]
        handles = _plain(axes, series, panel.curves, factor, 2)
        axes.set_title(
            style.literal(panel.title, style.letters(figure, 100) // columns), fontsize=8
        )
        axes.tick_params(labelsize=style.SMALLEST_TYPE)
        axes.locator_params(nbins=3, steps=[1, 2, 5, 10])
        if at + columns >= len(each):
            axes.set_xlabel(style.literal(unit or "budget", 20))
    for axes in grid[len(each) :]:
        axes.remove()
    figure.supylabel(style.literal(label, 20 * rows), fontsize=8)
    _legend(figure, handles, series, 0.3 + 1.15 * rows)
