"""Posterior distributions of the differences between one algorithm and its rivals."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from reportgen.figures import style
from reportgen.figures.style import BLUE, GREY, PALE, literal
from reportgen.stats.posteriors import Posterior

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_HEIGHT = 3**0.5 / 2
_CORNERS = np.array([[0, 0], [0.5, _HEIGHT], [1, 0]])  # a is better, equivalent, b is better


def _simplex(axes: Axes, names: tuple[str, str], posterior: Posterior, letters: int) -> int:
    """Returns the lines of text under it."""
    assert posterior.samples is not None
    x, y = (posterior.samples @ _CORNERS).T
    style.dots(axes, x, y, len(x), alpha=0.3, clip_on=False)
    axes.plot(*_CORNERS[[0, 1, 2, 0]].T, color="black", linewidth=0.6, clip_on=False)
    for middle in (_CORNERS + np.roll(_CORNERS, 1, axis=0)) / 2:
        axes.plot(*np.array([middle, _CORNERS.mean(axis=0)]).T, color=GREY, linewidth=0.6)
    labels = [literal(f"{name} better", letters) for name in names]
    for text, at, side in zip(labels, (-0.06, 1.06), ("left", "right"), strict=True):
        axes.text(at, -0.05, text, ha=side, va="top", fontsize=7.5, linespacing=0.95)
    axes.text(0.5, _HEIGHT + 0.03, "equivalent", ha="center", va="bottom", fontsize=7.5)
    axes.set_axis_off()
    return style.line_count(labels)


def simplices(figure: Figure, focus: str, panels: list[tuple[str, Posterior]]) -> None:
    """Draw a triangle for each rival, with the focus in the left corner."""
    columns = min(len(panels), 2 if style.in_column(figure) or len(panels) == 4 else 3)
    rows = -(-len(panels) // columns)
    side = min(style.width(figure) / columns, 2.5)
    figure.set_layout_engine("none")
    boxes = [figure.add_axes((0, 0, 1, 1)) for _ in panels]
    lines = max(
        _simplex(axes, (focus, name), posterior, int(8.5 * side))
        for axes, (name, posterior) in zip(boxes, panels, strict=True)
    )
    # In inches, so that the triangles are equilateral whatever their labels need.
    base, under = 0.78 * side, 0.18 + 0.115 * lines
    pitch = base * _HEIGHT + under + 0.22
    style.resize(figure, rows * pitch)
    for index, axes in enumerate(boxes):
        row, column = divmod(index, columns)
        across = base / style.width(figure)
        left, bottom = (
            (column + 0.5) / columns - across / 2,
            (rows - 1 - row + under / pitch) / rows,
        )
        axes.set_position((left, bottom, across, base * _HEIGHT / pitch / rows))
        axes.set(xlim=(0, 1), ylim=(0, _HEIGHT))


def densities(figure: Figure, panels: list[tuple[str, Posterior]], rope: float, label: str) -> None:
    """Draw a ridge for each rival, of the amount by which the focus is better."""
    axes = figure.subplots()
    axes.axvspan(-rope, rope, color=PALE, linewidth=0)
    axes.axvline(0, color=GREY, linewidth=0.6)
    steps = np.linspace(-4.5, 4.5, 121)
    for row, (_, posterior) in enumerate(panels):
        assert posterior.student
        centre, scale, df = posterior.student
        x, top = scale * steps - centre, row + 0.4 - 0.8 * (1 + steps**2 / df) ** (-(df + 1) / 2)
        axes.fill_between(x, row + 0.4, top, color=BLUE, alpha=0.3, linewidth=0)
        axes.plot(x, top, color=BLUE)
    axes.locator_params(axis="x", nbins=5)
    label = literal(label, style.letters(figure, 75))
    axes.set_xlabel(label)
    height = style.name_rows(axes, [name for name, _ in panels], max(0.4, 1.2 / len(panels)))
    style.resize(figure, 0.45 + 0.15 * style.line_count([label]) + height)
