"""Figures and displayed formulas as SVG, for HTML and PDF."""

from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from reportgen.document.tree import Document, Equation, Figure, walk
from reportgen.figures.points import NamedPoint, named_points
from reportgen.figures.render import laid_out, saved, styled
from reportgen.writers.formulas import formula
from reportgen.writers.vectors import Vector, vector
from reportgen.writers.workers import Workers


@dataclass(frozen=True)
class Pictures:
    """Empty where only the text of a document is wanted."""

    figures: dict[str, bytes] = field(default_factory=dict)
    formulas: dict[str, tuple[bytes, float]] = field(default_factory=dict)  # with widths in em
    points: dict[str, list[NamedPoint]] = field(default_factory=dict)  # by the figure's label
    vectors: dict[bytes, Vector | None] = field(default_factory=dict)  # by the SVG


def _drawn(
    figure: Figure, fallbacks: list[Path], for_pdf: bool
) -> tuple[bytes, list[NamedPoint], Vector | None]:
    with styled(fallbacks):
        canvas = laid_out(figure.draw)
        svg = saved(canvas, "svg")
    return svg, list(named_points(canvas)), vector(svg) if for_pdf else None


def draw_all(
    document: Document, fallbacks: list[Path], workers: Workers, for_pdf: bool
) -> Pictures:
    equations = (block.tex for block in walk(document.blocks) if isinstance(block, Equation))
    pictures = Pictures(formulas={tex: formula(tex) for tex in equations})
    jobs = [partial(_drawn, figure, fallbacks, for_pdf) for figure in document.figures]
    for figure, (svg, points, converted) in zip(document.figures, workers.draw(jobs), strict=True):
        pictures.figures[figure.label], pictures.points[figure.label] = svg, points
        pictures.vectors[svg] = converted
    if for_pdf:
        pictures.vectors.update({svg: vector(svg) for svg, _ in pictures.formulas.values()})
    return pictures
