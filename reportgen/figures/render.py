"""Drawings to files: the same bytes each time, whatever the user's matplotlibrc says."""

from __future__ import annotations

import io
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from reportgen.figures.legibility import flaws
from reportgen.figures.notes import draw_with_notes
from reportgen.figures.style import WIDTH, TooNarrow

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Drawing = Callable[["Figure"], object]

_PLAIN_POWERS = (-4, 7)  # beyond these powers of ten, an axis gets a common factor
_SETTINGS: dict[Any, Any] = {
    "font.size": 8.5,
    "axes.titlesize": 8.5,
    "xtick.labelsize": 8,
    "ytick.labelsize": 8,
    "text.hinting": "no_hinting",  # so that text in a PNG is as wide as it was measured
    "mathtext.fontset": "stix",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.linewidth": 0.6,
    "axes.formatter.limits": _PLAIN_POWERS,
    "axes.formatter.useoffset": False,
    "xtick.major.width": 0.6,
    "ytick.major.width": 0.6,
    "lines.linewidth": 1.1,
    "lines.markersize": 4,
    "legend.frameon": False,
    "svg.hashsalt": "reportgen",
    "svg.fonttype": "path",
    "pdf.fonttype": 42,
}
_NO_METADATA = {
    "svg": {"Date": None, "Creator": None, "Format": None, "Type": None},
    "pdf": {"CreationDate": None, "Creator": None, "Producer": None},
    "png": {"Software": None},
}
_DOTS_PER_INCH = {"svg": 200, "pdf": 200, "png": 300}
_TALLEST_NARROW = 6.3  # inches, which leave a small page room for the caption


def _typeset_common_factors(figure: Figure) -> None:
    """Writes 1e8 as a power of ten, on the axes that may need it.

    The setting also sends every tick's label through the parser of formulas, which would take a
    quarter of the time of all figures.
    """
    from matplotlib.ticker import ScalarFormatter

    least, most = _PLAIN_POWERS
    for axis in (axis for axes in figure.axes for axis in (axes.xaxis, axes.yaxis)):
        formatter, largest = axis.get_major_formatter(), max(map(abs, axis.get_view_interval()))
        if isinstance(formatter, ScalarFormatter) and not 10 ** (least + 2) < largest < 10**most:
            formatter.set_useMathText(True)


def draw(
    drawing: Drawing, width: float = WIDTH, figure_class: type[Figure] | None = None
) -> Figure:
    from matplotlib.backends.backend_svg import FigureCanvasSVG
    from matplotlib.figure import Figure

    figure = (figure_class or Figure)(figsize=(width, 2.6), layout="constrained", dpi=72)
    FigureCanvasSVG(figure)  # measures text as it will be set, without hinting
    draw_with_notes(drawing, figure)
    _typeset_common_factors(figure)
    return figure


@contextmanager
def styled(fallbacks: Sequence[Path] = ()) -> Iterator[None]:
    """Applies our style and fonts to the figures that are drawn and saved in this context."""
    import matplotlib
    from matplotlib import font_manager

    families = ["STIXGeneral", "DejaVu Sans"]
    for path in fallbacks:
        font_manager.fontManager.addfont(path)
        families.append(font_manager.get_font(path).family_name)
    defaults = {key: value for key, value in matplotlib.rcParamsDefault.items() if key != "backend"}
    settings: dict[Any, Any] = defaults | _SETTINGS | {"font.family": families}
    with matplotlib.rc_context(settings), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # reported once for the document
        yield


def laid_out(drawing: Drawing, width: float = WIDTH) -> Figure:
    """Draws and lays out a figure. Left to itself, savefig would draw everything twice."""
    figure = draw(drawing, width)
    if engine := figure.get_layout_engine():
        engine.execute(figure)
    figure.set_layout_engine(None)
    return figure


def saved(figure: Figure, kind: str) -> bytes:
    target = io.BytesIO()
    figure.savefig(target, format=kind, dpi=_DOTS_PER_INCH[kind], metadata=_NO_METADATA[kind])
    return target.getvalue()


def render(drawing: Drawing, kind: str, fallbacks: Sequence[Path] = ()) -> bytes:
    with styled(fallbacks):
        return saved(laid_out(drawing), kind)


def warm_up() -> None:
    """Loads Matplotlib, its fonts and its parser of formulas, which the first figure would do."""
    render(lambda figure: figure.subplots().set_xlabel("$p_0$"), "svg")


def render_narrow(
    drawing: Drawing, kind: str, fallbacks: Sequence[Path], width: float
) -> bytes | None:
    """Returns None if the drawing cannot be read at this width."""
    with styled(fallbacks):
        warnings.filterwarnings("ignore", "constrained_layout not applied")  # `flaws` finds it
        try:
            figure = laid_out(drawing, width)
        except TooNarrow:
            return None
        if figure.get_figheight() > _TALLEST_NARROW or any(flaws(figure)):
            return None
        return saved(figure, kind)
