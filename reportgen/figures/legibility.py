"""Whether a figure can be read at the size at which it was drawn."""

from __future__ import annotations

import io
from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from reportgen.figures.style import SMALLEST_TYPE

if TYPE_CHECKING:
    from matplotlib.axis import Axis
    from matplotlib.figure import Figure
    from matplotlib.text import Text

_SLACK = 0.4  # points: the box of a text is a little larger than its ink
_LEAST_DATA_SHARE = 0.4  # of the figure's width


def _axis_texts(axis: Axis) -> Iterator[Text]:
    """An axis also keeps labels for ticks beyond its ends, which it never draws."""
    low, high = sorted(axis.get_view_interval())
    margin = 1e-9 * (high - low)
    axis.get_majorticklabels()  # brings them up to date
    places = axis.get_majorticklocs()
    for tick, place in zip(axis.get_major_ticks(len(places)), places, strict=True):
        if low - margin <= place <= high + margin:
            yield from (tick.label1, tick.label2)
    yield from (axis.label, axis.get_offset_text())


def _texts(figure: Figure) -> Iterator[Text]:
    yield from figure.texts
    for axes in figure.axes:
        yield from (axes.title, *axes.texts)
        for axis in (axes.xaxis, axes.yaxis):
            yield from _axis_texts(axis) if axes.axison and axis.get_visible() else ()


def flaws(figure: Figure) -> Iterator[str]:
    """Find small, clipped or overlapping type and squeezed axes in a figure that is laid out."""
    from matplotlib.backends.backend_svg import RendererSVG

    renderer = RendererSVG(figure.bbox.width, figure.bbox.height, io.StringIO())
    for axes in figure.axes:
        axes.get_tightbbox(renderer, bbox_extra_artists=[])  # puts its labels in their places
    texts = [text for text in _texts(figure) if text.get_visible() and text.get_text()]
    legends = [*figure.legends, *filter(None, (axes.get_legend() for axes in figure.axes))]
    for text in (*texts, *(text for legend in legends for text in legend.get_texts())):
        if text.get_fontproperties().get_size_in_points() < SMALLEST_TYPE:
            yield f"{text.get_text()!r} is too small"
    names = [*(repr(text.get_text()) for text in texts), *("the legend" for _ in legends)]
    boxes = [part.get_window_extent(renderer).padded(-_SLACK) for part in [*texts, *legends]]
    starts, ends = np.hsplit(np.reshape([box.extents for box in boxes], (-1, 4)), 2)
    for index in np.flatnonzero(((starts < 0) | (ends > figure.bbox.max)).any(axis=1)):
        yield f"{names[index]} is clipped"
    reaches = (starts[:, None] < ends).all(axis=2)
    for one, other in np.argwhere(np.triu(reaches & reaches.T, 1)):
        yield f"{names[one]} overlaps {names[other]}"
    frames = [axes.get_position() for axes in figure.axes]
    if frames and max(f.x1 for f in frames) - min(f.x0 for f in frames) < _LEAST_DATA_SHARE:
        yield "the labels leave the data too little room"
