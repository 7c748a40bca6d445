"""Figures and displayed formulas as SVG, for HTML and PDF."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from reportgen.document.tree import Document, Equation, Figure, walk
from reportgen.figures.points import NamedPoint, named_points
from reportgen.figures.render import Drawing, laid_out, saved, styled
from reportgen.writers.formulas import formula
from reportgen.writers.vectors import Vector, vector
from reportgen.writers.workers import Workers


@dataclass(frozen=True)
class Pictures:
    """Holds the pictures of a document. There are none where only its text is wanted."""

    figures: dict[str, bytes] = field(default_factory=dict)
    formulas: dict[str, tuple[bytes, float]] = field(default_factory=dict)  # with widths in em
    points: dict[str, list[NamedPoint]] = field(default_factory=dict)  # by the figure's label
    vectors: dict[bytes, Vector | None] = field(default_factory=dict)  # by the SVG


_Drawn = tuple[bytes, list[NamedPoint], Vector | None]


def _drawn(drawing: Drawing, fallbacks: list[Path], for_pdf: bool) -> _Drawn:
    with styled(fallbacks):
        canvas = laid_out(drawing)
        svg = saved(canvas, "svg")
    return svg, list(named_points(canvas)), vector(svg) if for_pdf else None


@dataclass(frozen=True)
class Painter:
    """Has the figures of one document drawn, as early as they are known."""

    workers: Workers
    for_pdf: bool
    _begun: dict[str, Callable[[], _Drawn]] = field(default_factory=dict)  # by the label

    def _start(self, figure: Figure, fallbacks: list[Path]) -> Callable[[], _Drawn]:
        return self.workers.start(partial(_drawn, figure.draw, fallbacks, self.for_pdf))

    def begin(self, figure: Figure) -> None:
        """Starts a figure before the fonts are known, since few need any but the bundled ones."""
        self._begun[figure.label] = self._start(figure, [])

    def finish(self, document: Document, fallbacks: list[Path]) -> Pictures:
        equations = (block.tex for block in walk(document.blocks) if isinstance(block, Equation))
        pictures = Pictures(formulas={tex: formula(tex) for tex in equations})
        if self.for_pdf:
            pictures.vectors.update({svg: vector(svg) for svg, _ in pictures.formulas.values()})
        usable = {} if fallbacks else self._begun
        figures = document.figures
        drawn = self.workers.collect(
            [usable.get(figure.label) or self._start(figure, fallbacks) for figure in figures]
        )
        for figure, (svg, points, converted) in zip(figures, drawn, strict=True):
            pictures.figures[figure.label], pictures.points[figure.label] = svg, points
            pictures.vectors[svg] = converted
        return pictures
