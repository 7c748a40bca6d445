"""Figures and displayed formulas as SVG, for HTML and PDF."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from reportgen.document.tree import Document, Equation, Figure, walk
from reportgen.figures.points import NamedPoint, named_points
from reportgen.figures.render import render
from reportgen.writers.formulas import formula


@dataclass(frozen=True)
class Pictures:
    """Empty where only the text of a document is wanted."""

    figures: dict[str, bytes] = field(default_factory=dict)
    formulas: dict[str, tuple[bytes, float]] = field(default_factory=dict)  # with widths in em
    points: dict[str, list[NamedPoint]] = field(default_factory=dict)  # by the figure's label


def _drawn(figure: Figure, fallbacks: list[Path]) -> tuple[bytes, list[NamedPoint]]:
    canvases = []

    def draw(canvas: Any) -> None:
        canvases.append(canvas)
        figure.draw(canvas)

    return render(draw, "svg", fallbacks), list(named_points(canvases[-1]))


def draw_all(
    document: Document, fallbacks: list[Path], progress: Callable[[str], None]
) -> Pictures:
    equations = (block.tex for block in walk(document.blocks) if isinstance(block, Equation))
    pictures = Pictures(formulas={tex: formula(tex) for tex in equations})
    for number, figure in enumerate(document.figures, 1):
        progress(f"drawing figure {number} of {len(document.figures)}")
        pictures.figures[figure.label], pictures.points[figure.label] = _drawn(figure, fallbacks)
    return pictures
