"""A history of builds, with its steps."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from reportgen.figures import style
from reportgen.figures.style import BLUE, VERMILION, literal
from reportgen.stats.common import Array

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def levels(figure: Figure, builds: list[str], panels: list[tuple[str, Array, Array]]) -> None:
    """Each panel has a title, the builds' log levels, and those that were fitted."""
    every = figure.subplots(len(panels), sharex=True, squeeze=False)[:, 0]
    for axes, (title, logs, fitted) in zip(every, panels, strict=True):
        start = logs[np.isfinite(logs)][0] if np.isnan(fitted[0]) else fitted[0]
        ratios = np.exp(logs - start)
        style.dots(
            axes,
            np.arange(len(builds)),
            ratios,
            len(builds) * len(panels),
            color=BLUE,
            markersize=2.4,
        )
        axes.step(np.arange(len(builds)), np.exp(fitted - start), where="mid", color=VERMILION)
        style.log_axis(axes, "y", np.nanmin(ratios) / 1.02, np.nanmax(ratios) * 1.02)
        if np.nanmax(ratios) < 4 * np.nanmin(ratios):
            axes.yaxis.get_major_locator().set_params(nbins=4)
        axes.set_title(literal(title, style.letters(figure, 90)), loc="left", pad=3)
    labels = [literal(name, 24) for name in builds]
    room = max(style.inches(labels[place]) for place in style.thinned(len(labels), 20)) + 0.35
    ticks = style.thinned(len(builds), max(2, int((style.width(figure) - 0.8) / room)))
    every[-1].set_xticks(ticks, [labels[place] for place in ticks])
    figure.supylabel("ratio to the start", fontsize=8.5)
    style.resize(figure, 0.5 + 0.12 * style.line_count(labels) + max(1.3, 0.95 * len(panels)))
