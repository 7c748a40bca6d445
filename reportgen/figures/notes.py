"""Shortening a name that is too long for its place, and giving it whole under the figure."""

import textwrap
from collections.abc import Callable
from contextvars import ContextVar
from typing import Any

SUPERSCRIPT = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_SIZE = 7  # points
_LETTERS_TO_THE_INCH = 23  # at most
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


def _make_room(figure: Any, inches: float) -> None:
    """Settle the layout, and then lengthen the figure below all that it holds."""
    if engine := figure.get_layout_engine():
        engine.execute(figure)
    figure.set_layout_engine("none")
    width, height = figure.get_size_inches()
    figure.set_size_inches(width, height + inches)
    share = height / (height + inches)
    for axes in figure.axes:
        box = axes.get_position(original=True)
        axes.set_position((box.x0, 1 - share * (1 - box.y0), box.width, share * box.height))
    for text in figure.texts:
        text.set_y(1 - share * (1 - text.get_position()[1]))
    for legend in figure.legends:
        legend.set_bbox_to_anchor((0, 1 - share, 1, share))


def _add_note(figure: Any, names: list[str]) -> None:
    text = "   ".join(f"{_mark(at)}\xa0{name}" for at, name in enumerate(names))
    note = figure.text(0.01, 0, "", size=_SIZE, va="bottom", in_layout=False)
    for letters in range(int(figure.get_figwidth() * _LETTERS_TO_THE_INCH), 0, -5):
        lines = textwrap.wrap(text, letters, break_on_hyphens=False)
        note.set_text("\n".join(lines).replace("$", r"\$"))
        if (box := note.get_window_extent()).x1 < figure.bbox.x1:
            break
    _make_room(figure, box.height / figure.dpi + 0.08)
    note.set_y(0.03 / figure.get_figheight())


def draw_with_notes(drawing: Callable[[Any], object], figure: Any) -> None:
    names: list[str] = []
    token = _noted.set(names)
    try:
        drawing(figure)
    finally:
        _noted.reset(token)
    if names:
        _add_note(figure, names)
