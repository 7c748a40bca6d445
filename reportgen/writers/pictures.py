"""Figures and displayed formulas as SVG, for HTML and PDF."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from reportgen.document.tree import Document, Equation, walk
from reportgen.figures.render import render
from reportgen.writers.formulas import formula


@dataclass(frozen=True)
class Pictures:
    """Empty where only the text of a document is wanted."""

    figures: dict[str, bytes] = field(default_factory=dict)
    formulas: dict[str, tuple[bytes, float]] = field(default_factory=dict)  # with widths in em


def draw_all(
    document: Document, fallbacks: list[Path], progress: Callable[[str], None]
) -> Pictures:
    figures = {}
    for number, figure in enumerate(document.figures, 1):
        progress(f"drawing figure {number} of {len(document.figures)}")
        figures[figure.label] = render(figure.draw, "svg", fallbacks)
    equations = (block.tex for block in walk(document.blocks) if isinstance(block, Equation))
    return Pictures(figures, {tex: formula(tex) for tex in equations})
