"""Drawings to SVG or PDF: the same bytes each time, whatever the user's matplotlibrc says."""

import io
import warnings
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from reportgen.figures.style import WIDTH

_SETTINGS: dict[Any, Any] = {
    "font.size": 8.5,
    "axes.titlesize": 8.5,
    "xtick.labelsize": 8,
    "ytick.labelsize": 8,
    "mathtext.fontset": "stix",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.linewidth": 0.6,
    "axes.formatter.limits": (-4, 7),
    "axes.formatter.use_mathtext": True,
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
}


def draw(drawing: Callable[[Any], None]) -> Any:
    from matplotlib.backends.backend_svg import FigureCanvasSVG
    from matplotlib.figure import Figure

    figure = Figure(figsize=(WIDTH, 2.6), layout="constrained", dpi=72)
    FigureCanvasSVG(figure)  # measures text as it will be set, without hinting
    drawing(figure)
    return figure


def styled(fallbacks: Sequence[Path] = ()) -> Any:
    """A context in which figures are drawn and saved."""
    import matplotlib
    from matplotlib import font_manager

    families = ["STIXGeneral", "DejaVu Sans"]
    for path in fallbacks:
        font_manager.fontManager.addfont(path)
        families.append(font_manager.get_font(path).family_name)
    defaults = {key: value for key, value in matplotlib.rcParamsDefault.items() if key != "backend"}
    settings: dict[Any, Any] = defaults | _SETTINGS | {"font.family": families}
    return matplotlib.rc_context(settings)


def render(drawing: Callable[[Any], None], kind: str, fallbacks: Sequence[Path] = ()) -> bytes:
    with styled(fallbacks), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # reported once for the document
        target = io.BytesIO()
        figure = draw(drawing)
        # Left to itself, savefig would draw everything twice to find the layout.
        if engine := figure.get_layout_engine():
            engine.execute(figure)
        figure.set_layout_engine(None)
        figure.savefig(target, format=kind, dpi=200, metadata=_NO_METADATA[kind])
    return target.getvalue()
