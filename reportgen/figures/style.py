"""One look for every figure, and the pieces that they share."""

from __future__ import annotations

import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, cast

import numpy as np

from reportgen.figures.notes import SUPERSCRIPT, shortened
from reportgen.stats.common import Array

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

# In inches: our own text block, that of a small page such as llncs's, and one column of two.
WIDTH, SMALL_PAGE, COLUMN = 6.3, 4.75, 3.3
TALLEST = 8.0
SMALLEST_TYPE = 7  # points
MOST_VECTOR_POINTS = 500
MOST_POINTS = 2_000
DIRECTION_MARKS = "\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069"

# Okabe and Ito's colours, without the yellow that vanishes on paper.
BLUE, VERMILION, GREEN, GREY, PALE = "#0072B2", "#D55E00", "#009E73", "#666666", "#E6E6E6"
_COLOURS = (BLUE, VERMILION, GREEN, "#CC79A7", "#E69F00", "#56B4E9", "#000000")
_MARKERS = "os^DvPX<>*"
_LEGEND_KEY = 3.3  # em: a handle, and the gaps on either side of it
_LONGEST_WORD = 40  # letters; a longer one would leave the data no room
_LONGEST_LABEL = 110  # letters; a longer one is shortened
_DASHES = ("-", "--", "-.", ":")


@dataclass(frozen=True)
class Series:
    """An algorithm's place among all algorithms fixes its look in every figure."""

    label: str
    index: int

    @property
    def colour(self) -> str:
        return _COLOURS[self.index % len(_COLOURS)]

    @property
    def point(self) -> dict[str, Any]:
        return {"color": self.colour, "marker": _MARKERS[self.index % len(_MARKERS)]}

    @property
    def line(self) -> dict[str, Any]:
        return self.point | {"linestyle": _DASHES[self.index % len(_DASHES)]}


class TooNarrow(Exception):
    """A drawing cannot be made at the width that it was given."""


def width(figure: Figure) -> float:
    """A drawing is given its width in inches, and chooses its height with `resize`."""
    return float(figure.get_figwidth())


def in_column(figure: Figure) -> bool:
    return width(figure) < SMALL_PAGE


def needs(figure: Figure, least: float) -> None:
    """Gives up a figure narrower than this many inches, so that a wider one is set instead."""
    if width(figure) < min(least, WIDTH):
        raise TooNarrow


def letters(figure: Figure, at_full_width: int) -> int:
    """Scale the length of a line of text, for `literal`, to the figure's width."""
    return round(at_full_width * width(figure) / WIDTH)


def undirected(text: str) -> str:
    """Drop direction marks, which would be drawn as boxes."""
    return text.translate(dict.fromkeys(map(ord, DIRECTION_MARKS)))


def literal(text: str, width: int = 70) -> str:
    """Wrap a user's text, and keep it from being read as mathematics."""
    text = shortened(undirected(text), lambda short: len(short) <= max(2 * width, _LONGEST_LABEL))
    width = max(width, len(text) // 4 + 1)
    fits = all(len(word) <= max(width, _LONGEST_WORD) for word in text.split(" "))
    lines = textwrap.wrap(text, width, break_long_words=not fits, break_on_hyphens=not fits)
    return "\n".join(lines).replace("$", r"\$")


def inches(text: str, size: float = 8) -> float:
    """Measure a label's longest line."""
    from matplotlib.font_manager import FontProperties
    from matplotlib.textpath import text_to_path

    font = FontProperties(size=size)
    lines = text.replace(r"\$", "$").split("\n")
    return max(text_to_path.get_text_width_height_descent(x, font, False)[0] for x in lines) / 72


def line_count(labels: Sequence[str]) -> int:
    return max((label.count("\n") + 1 for label in labels), default=1)


def resize(figure: Figure, height: float) -> None:
    figure.set_size_inches(width(figure), min(height, TALLEST))


def _figure_of(axes: Axes) -> Figure:
    return cast("Figure", axes.get_figure(root=True))


def row_label(name: str, figure: Figure | None = None) -> str:
    return literal(name, max(24, letters(figure, 38)) if figure else 38)


def name_rows(axes: Axes, names: Sequence[str], pitch: float = 0.24) -> float:
    """Labels one row for each name, from the top; returns the inches that they need."""
    labels = [row_label(name, _figure_of(axes)) for name in names]
    height = len(names) * max(pitch, 0.06 + 0.125 * line_count(labels))
    room = TALLEST - 1.2
    size = min(8, 66 * room / len(names) / line_count(labels))
    axes.set_yticks(range(len(names)), labels, fontsize=size, linespacing=0.95)
    axes.set_ylim(len(names) - 0.5, -0.5)
    axes.tick_params(axis="y", length=0)
    return min(height, room)


def name_columns(axes: Axes, names: Sequence[str], across: float) -> float:
    """Labels one column for each name, upright where they would touch; returns the height."""
    if max(inches(literal(name)) for name in names) + 0.1 < across / len(names):
        axes.set_xticks(range(len(names)), [literal(name) for name in names])
        return 0.2
    pitch = 72 * across / len(names)
    for length in (32, 64):
        labels = [literal(name, length) for name in names]
        size = min(8, 0.9 * pitch / line_count(labels))
        if size >= SMALLEST_TYPE:
            break
    axes.set_xticks(range(len(names)), labels, rotation=90, fontsize=size, linespacing=0.95)
    return 0.15 + max(inches(label, size) for label in labels)


def _legend_columns(widths: Array, room: float) -> int:
    """Choose as few columns as give the fewest rows that fit."""
    for rows in range(1, len(widths)):
        count = -(-len(widths) // rows)
        if sum(column.max() for column in np.array_split(widths, count)) < room:
            return count
    return 1


def legend(figure: Figure, handles: Sequence[Any], names: Sequence[str]) -> float:
    """Put it below the axes, where it hides nothing, and return the inches that it needs."""
    labels, room = [literal(name) for name in names], width(figure) - 0.1
    widths = np.array([inches(label, 1) + _LEGEND_KEY / 72 for label in labels])
    for size in (8, SMALLEST_TYPE):
        columns = _legend_columns(size * widths, room)
        height = 0.12 + -(-len(names) // columns) * line_count(labels) * size * 0.018
        if height < 0.7:
            break
    box = figure.legend(
        handles,
        ["x"] * len(names),  # a leading underscore would drop the entry
        loc="outside lower center",
        ncols=columns,
        fontsize=size,
        labelspacing=0.3,
        columnspacing=1.0,
        handlelength=1.8,
        handletextpad=0.5,
    )
    for text, label in zip(box.get_texts(), labels, strict=True):
        text.set_text(label)
    return height


def thinned(count: int, most: int = MOST_POINTS) -> Array:
    """Return indices that are spread evenly, with both ends."""
    return np.unique(np.linspace(0, count - 1, min(count, most)).round().astype(int))


def dots(axes: Axes, x: Any, y: Any, total: int, **look: Any) -> Any:
    """`total` counts the points of the whole figure."""
    many = total > MOST_VECTOR_POINTS
    look = {"marker": "o", "color": BLUE, "markersize": 2 if many else 3.2} | look
    look.setdefault("alpha", 0.5 if many else 0.8)
    return axes.plot(x, y, linestyle="", markeredgewidth=0, rasterized=many, **look)[0]


def jitter(count: int, width: float) -> Array:
    """Scatter offsets evenly, without randomness."""
    return ((np.arange(count) * 0.6180339887 + 0.5) % 1 - 0.5) * width


def whole_numbers(axis: Any, most: int = 7) -> None:
    from matplotlib.ticker import MaxNLocator

    axis.set_major_locator(MaxNLocator(most, integer=True, steps=[1, 2, 5, 10], min_n_ticks=1))


def _plain(value: float, _: object) -> str:
    return f"{value:,.10g}"


def _power(value: float, _: object) -> str:
    factor, exponent = f"{value:.0e}".split("e")
    power = "10" + str(int(exponent)).translate(SUPERSCRIPT)
    return power if factor == "1" else f"{factor}×{power}"


def log_axis(axes: Axes, which: str, low: float, high: float) -> None:
    """Label it with plain numbers where they are short, and with enough on a short range."""
    from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullLocator

    axes.set(**{f"{which}scale": "log", f"{which}lim": (low, high)})
    axis = axes.xaxis if which == "x" else axes.yaxis
    has_powers = high / low >= 10 and not 1e-4 <= low <= high < 1e5
    if high / low < 5:
        axis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
    else:
        is_short = high / low < (100 if has_powers else 700)
        axis.set_major_locator(LogLocator(subs=(1, 2, 5) if is_short else (1,), numticks=9))
    axis.set_major_formatter(FuncFormatter(_power if has_powers else _plain))
    axis.set_minor_locator(NullLocator())


def value_axis(axes: Axes, which: str, values: Array, label: str) -> None:
    """Label the axis, and make it logarithmic if the values span orders of magnitude."""
    low, high = np.nanmin(values), np.nanmax(values)
    if is_wide(values):
        log_axis(axes, which, low / 1.3, high * 1.3)
        label += " (log scale)"
    length = letters(_figure_of(axes), 70) if which == "x" else 36
    axes.set(**{f"{which}label": literal(label, length)})


def is_wide(values: Array) -> bool:
    return bool(0 < 200 * np.nanmin(values) < np.nanmax(values))


def box(axes: Axes, row: int, values: Array, total: int, **look: Any) -> None:
    """Draw quartiles and median over the points."""
    shown = np.sort(values)[thinned(len(values), MOST_POINTS // 4)]
    dots(axes, shown, row + jitter(len(shown), 0.5), total, **look)
    low, median, high = np.quantile(values, [0.25, 0.5, 0.75])
    edges = row + np.array([-0.36, -0.36, 0.36, 0.36, -0.36])
    axes.plot([low, high, high, low, low], edges, color="black", linewidth=0.7)
    axes.plot([median, median], edges[1:3], color="black", linewidth=1.5, solid_capstyle="butt")
