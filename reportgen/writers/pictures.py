"""Figures and displayed formulas as SVG, for HTML and PDF."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from reportgen.document.tree import Document, Equation, walk
from reportgen.figures.render import render

_FORMULA_SIZE = 24


@dataclass(frozen=True)
class Pictures:
    """Empty where only the text of a document is wanted."""

    figures: dict[str, bytes] = field(default_factory=dict)
    formulas: dict[str, tuple[bytes, float]] = field(default_factory=dict)  # with widths in em


@cache
def _formula(tex: str) -> tuple[bytes, float]:
    # WeasyPrint flattens MathML without a word: k/n would print as "kn".
    import ziamath

    ziamath.config.svg2 = False
    svg = ziamath.Latex(tex, size=_FORMULA_SIZE).svg()
    width = re.search(r'width="([\d.]+)', svg)
    return svg.encode(), float(width[1] if width else 0) / _FORMULA_SIZE


def draw_all(
    document: Document, fallbacks: list[Path], progress: Callable[[str], None]
) -> Pictures:
    figures = {}
    for number, figure in enumerate(document.figures, 1):
        progress(f"drawing figure {number} of {len(document.figures)}")
        figures[figure.label] = render(figure.draw, "svg", fallbacks)
    equations = (block.tex for block in walk(document.blocks) if isinstance(block, Equation))
    return Pictures(figures, {tex: _formula(tex) for tex in equations})
