"""A history of builds, with its steps and regressions."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

import numpy as np

from reportgen.figures import style
from reportgen.figures.style import BLUE, VERMILION, literal
from reportgen.stats.common import Array

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_MOST_NAMED, _MOST_ROWS, _MOST_FAINT = 24, 300, 30  # instances
_LONGEST_NAME = 34  # letters


def _build_label(name: str) -> str:
    """Put a commit's hash on a line of its own, and leave out the time of day."""
    return literal(re.sub(r"(?<=\d) \d\d:\d\d:\d\d(?= \w)", "", name), 14)


def _shortened(name: str) -> str:
    """Keep both ends, since benchmarks share their beginnings."""
    if len(name) > _LONGEST_NAME:
        name = f"{name[: _LONGEST_NAME // 3]}…{name[_LONGEST_NAME // 3 - _LONGEST_NAME + 1 :]}"
    return literal(name)


def _name_builds(axes: Axes, builds: list[str], across: float) -> float:
    """Label as many builds as fit in so many inches, and return the height of the labels."""
    sample = [_build_label(builds[place]) for place in style.thinned(len(builds), 20)]
    room = max(map(style.inches, sample)) + 0.35
    ticks = style.thinned(len(builds), max(2, int(across / room)))
    axes.set_xticks(ticks, [_build_label(builds[place]) for place in ticks])
    return 0.135 * style.line_count(sample)


def _mark_steps(axes: Axes, builds: list[str], marks: dict[int, bool], across: float) -> float:
    """Draw the steps, and date the first listed that have room. Return the dates' height."""
    dated: dict[int, str] = {}
    for place, is_open in marks.items():
        dashes, width = ("-", 0.9) if is_open else ("--", 0.5)
        axes.axvline(place - 0.5, color="black", linestyle=dashes, linewidth=width)
        label = _build_label(builds[place])
        room = (style.inches(label, 7) + 0.1) / across * len(builds)
        if all(abs(place - other) > room for other in dated):
            dated[place] = label
    if not dated:
        return 0
    above = axes.secondary_xaxis("top")
    above.set_xticks([place - 0.5 for place in dated], list(dated.values()), fontsize=7)
    above.spines[:].set_visible(False)
    return 0.08 + 0.12 * style.line_count(list(dated.values()))


def heat_map(
    figure: Figure,
    builds: list[str],
    instances: list[str],
    logs: Array,
    ran: Array,
    sign: int,
    marks: dict[int, bool],
) -> None:
    """`marks` are the builds with a step, each with whether it is an open regression."""
    from matplotlib import colormaps
    from matplotlib.cm import ScalarMappable
    from matplotlib.colors import Normalize

    axes, rows = figure.subplots(), style.thinned(len(instances), _MOST_ROWS)
    sizes = np.abs(np.nan_to_num(logs)).max(axis=1)
    most = next((f for f in (1.1, 1.25, 1.5, 2) if np.log(f) >= np.quantile(sizes, 0.98)), 4)
    shades = ScalarMappable(
        Normalize(-np.log(most), np.log(most)), colormaps["RdBu_r" if sign > 0 else "RdBu"]
    )
    colours = shades.to_rgba(np.nan_to_num(logs[rows]))
    colours[np.isnan(logs[rows]), :3] = 0
    colours[~ran[rows], :3] = 0.72
    axes.imshow(colours, aspect="auto", interpolation="nearest")
    across = style.width(figure) - 1.2
    is_named = len(instances) <= _MOST_NAMED and not style.in_column(figure)
    if is_named:
        names = list(map(_shortened, instances))
        axes.set_yticks(range(len(names)), names, fontsize=style.SMALLEST_TYPE)
        across -= max(style.inches(name, style.SMALLEST_TYPE) for name in names)
    else:
        axes.set(
            yticks=[],
            ylabel=f"{len(rows)} of {len(instances):,}"
            if len(rows) < len(instances)
            else f"all {len(rows)}",
        )
    axes.tick_params(axis="y", length=0)
    axes.spines[:].set_visible(False)
    labels = _name_builds(axes, builds, across) + _mark_steps(axes, builds, marks, across)
    key = figure.colorbar(shades, ax=axes, fraction=0.03, pad=0.015, extend="both")
    key.set_ticks(
        np.log([1 / most, 1, most]).tolist(), labels=[f"{1 / most:.2g}×", "1×", f"{most:g}×"]
    )
    key.outline.set_visible(False)
    height = 0.125 * len(instances) if is_named else min(0.1 * len(instances), 2)
    style.resize(figure, 0.3 + labels + max(height, 0.9))


def regression(
    figure: Figure,
    builds: list[str],
    place: int,
    names: list[str],
    rows: list[int],
    values: Array,
    label: str | None,
) -> None:
    """The first of the `rows` have `names`. Without a `label`, the values are ratios."""
    axes, named = figure.subplots(), len(names)
    others = np.array(rows[named:], dtype=int)[style.thinned(len(rows) - named, _MOST_FAINT)]
    is_many = len(builds) * len(rows) > style.MOST_POINTS
    if len(others):
        axes.plot(values[others].T, color="#BBBBBB", linewidth=0.4, rasterized=is_many)
    handles = [
        axes.plot(
            values[row],
            linewidth=0.8,
            markersize=2.2 if len(builds) < 100 else 0,
            **style.Series(name, index).line,
        )[0]
        for index, (row, name) in enumerate(zip(rows, names, strict=False))
    ]
    axes.axvline(place - 0.5, color="black", linewidth=0.9)
    shown = values[[*rows[:named], *others]]
    style.log_axis(axes, "y", np.nanmin(shown) / 1.05, np.nanmax(shown) * 1.05)
    axes.set(xlim=(-0.5, len(builds) - 0.5), ylabel=literal(label or "ratio to median", 22))
    below = _name_builds(axes, builds, style.width(figure) - 0.8)
    if len(rows) > 1:
        below += style.legend(figure, handles, names)
    style.resize(figure, 1.5 + below)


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
    below = _name_builds(every[-1], builds, style.width(figure) - 0.8)
    figure.supylabel("ratio to the start", fontsize=8.5)
    style.resize(figure, 0.5 + below + max(1.3, 0.95 * len(panels)))
