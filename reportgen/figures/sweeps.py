"""A measure against each factor of a sweep."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from reportgen.figures import style
from reportgen.figures.style import VERMILION, literal
from reportgen.stats.common import Array

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_PANEL_WIDTH, _PANEL_HEIGHT = 1.6, 1.55  # inches, at least
_MOST_NAMED_NUMBERS = 4
_WIDE = 30  # a factor between a sweep's least and largest level


def _as_number(level: str) -> float:
    try:
        return float(level)
    except ValueError:
        return np.nan


def _places(axes: Axes, levels: list[str], across: float) -> tuple[Array, float]:
    """Sets up the horizontal axis. Returns each point's place, and the inches that labels need."""
    from matplotlib.ticker import LogLocator, MaxNLocator

    numbers, names = np.array([_as_number(level) for level in levels]), sorted(set(levels))
    is_blank = np.array([not level for level in levels])
    if np.isfinite(numbers[~is_blank]).all():
        if len(names) > _MOST_NAMED_NUMBERS:
            low, high = np.nanmin(numbers), np.nanmax(numbers)
            axes.xaxis.set_major_locator(MaxNLocator(3, steps=[1, 2, 5, 10]))
            # Levels that were drawn on a log scale crowd at the low end of a linear one.
            if 0 < _WIDE * low < high and np.nanmedian(numbers) < high / 4:
                style.log_axis(axes, "x", low / 1.5, high * 1.5)
                axes.xaxis.set_major_locator(LogLocator(numticks=4))
            return numbers, 0.2
        names.sort(key=lambda level: _as_number(level or "-inf"))
    place = {name: at for at, name in enumerate(names)}
    axes.set_xlim(-0.5, len(names) - 0.5)
    height = style.name_columns(axes, [name or "blank" for name in names], across)
    return np.array([place[level] for level in levels]) + style.jitter(len(levels), 0.4), height


def sweep(
    figure: Figure, levels: dict[str, list[str]], values: Array, best: int, label: str
) -> None:
    """Draws a panel for each factor, with a point for each configuration."""
    most = max(1, int((style.width(figure) - 0.6) // _PANEL_WIDTH))
    rows = -(-len(levels) // most)
    columns = -(-len(levels) // rows)
    grid = figure.subplots(rows, columns, sharey=True, squeeze=False)
    across, heights = (style.width(figure) - 0.7) / columns - 0.1, np.zeros(grid.size)
    for at, (axes, (factor, own)) in enumerate(zip(grid.flat, levels.items(), strict=False)):
        places, heights[at] = _places(axes, own, across)
        style.dots(axes, places, values, len(values) * len(levels))
        axes.plot(places[best], values[best], "*", color=VERMILION, markersize=8)
        axes.set_xlabel(literal(factor, 26))
    for axes in grid.flat[len(levels) :]:
        axes.remove()
    for axes in grid[:, 0]:
        style.value_axis(axes, "y", values, label)
    below = heights.reshape(grid.shape).max(axis=1).sum()
    style.resize(figure, rows * _PANEL_HEIGHT + below + 0.15)
