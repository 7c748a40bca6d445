"""Names for the points of a figure, which a screen shows on request."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

_MOST_NAMED = 2_000

_named: WeakKeyDictionary[Any, tuple[Any, Sequence[str]]] = WeakKeyDictionary()


@dataclass(frozen=True)
class NamedPoint:
    """Lies at shares of the figure's width and height, from its top left corner."""

    name: str
    left: float
    top: float


def name_points(axes: Any, x: Any, y: Any, names: Sequence[str]) -> None:
    """Name points in data coordinates, once for each axes. Of very many, the first are named."""
    _named[axes] = np.column_stack([x, y])[:_MOST_NAMED], names[:_MOST_NAMED]


def named_points(figure: Any) -> Iterator[NamedPoint]:
    """Locate the named points of a figure whose layout is settled."""
    for axes in (axes for axes in figure.axes if axes in _named):
        points, names = _named[axes]
        shares = (axes.transData + figure.transFigure.inverted()).transform(points)
        for name, (x, y) in zip(names, shares.tolist(), strict=True):
            if 0 <= x <= 1 and 0 <= y <= 1:
                yield NamedPoint(name, round(x, 4), round(1 - y, 4))
