"""Shortening a name that is too long for its place, and giving it whole under the figure."""

import textwrap
from collections.abc import Callable
from contextvars import ContextVar
from typing import Any

SUPERSCRIPT = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_SIZE, _LINE = 7, 0.115  # points, and inches
_LETTERS_TO_THE_INCH = 17
_FEWEST_LETTERS = 6

_noted: ContextVar[list[str]] = ContextVar("the names that the figure in hand has shortened")


def _mark(index: int) -> str:
    return str(index + 1).translate(SUPERSCRIPT)


def shortened(name: str, fits: Callable[[str], bool]) -> str:
    """Cut out the middle of a name until it fits. A note's number keeps such names apart."""
    if fits(name):
        return name
    noted = _noted.get([])
    if name not in noted:
        noted.append(name)
    for kept in range(min(len(name) - 3, 200), _FEWEST_LETTERS - 1, -1):
        short = f"{name[: (kept + 1) // 2]}…{name[-(kept // 2) :]}{_mark(noted.index(name))}"
        if fits(short):
            return short
    return short if len(name) > _FEWEST_LETTERS + 2 else name + _mark(noted.index(name))


def _add_note(figure: Any, names: list[str]) -> None:
    width, height = figure.get_size_inches()
    text = "   ".join(f"{_mark(at)}\xa0{name}" for at, name in enumerate(names))
    lines = textwrap.wrap(text, int(width * _LETTERS_TO_THE_INCH), break_on_hyphens=False)
    added = 0.06 + _LINE * len(lines)
    figure.set_size_inches(width, height + added)
    bottom = added / (height + added)
    above = (0, bottom, 1, 1 - bottom)
    if figure.get_constrained_layout():
        figure.get_layout_engine().set(rect=above)
    else:
        for axes in figure.axes:
            box = axes.get_position()
            axes.set_position(
                (box.x0, bottom + box.y0 * above[3], box.width, box.height * above[3])
            )
    for legend in figure.legends:
        legend.set_bbox_to_anchor(above)
    note = "\n".join(lines).replace("$", r"\$")
    figure.text(0.01, 0.03 / (height + added), note, size=_SIZE, va="bottom", in_layout=False)


def draw_with_notes(drawing: Callable[[Any], object], figure: Any) -> None:
    names: list[str] = []
    token = _noted.set(names)
    try:
        drawing(figure)
    finally:
        _noted.reset(token)
    if names:
        _add_note(figure, names)
