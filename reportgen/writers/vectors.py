"""Our own SVG pictures as PDF operators.

WeasyPrint's general SVG renderer would take a quarter of a build. Figures and formulas use only
paths, rectangles and references to them; a picture with anything else is left to that renderer.
So are all pictures if WeasyPrint changes the private interface through which ours are drawn.
"""

import inspect
import math
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby
from typing import Any
from xml.etree import ElementTree

from reportgen.errors import ReportgenError

_Opacity = tuple[float, float]  # of the fill and the stroke
_OPAQUE = (1.0, 1.0)
_NUMBER = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?")
_LINK = "{http://www.w3.org/1999/xlink}href"
_STYLE = {
    "fill": "#000000",
    "stroke": "none",
    "stroke-width": "1",
    "stroke-linecap": "butt",
    "stroke-linejoin": "round",
    "stroke-dasharray": "",
    "stroke-dashoffset": "0",
    **dict.fromkeys(("opacity", "fill-opacity", "stroke-opacity"), "1"),
}
_DRAWING_ARGUMENTS = ["self", "stream", "concrete_width", "concrete_height"]
_CAPS, _JOINS = ("butt", "round", "square"), ("miter", "round", "bevel")


@dataclass(frozen=True)
class Vector:
    """Offers the two methods that WeasyPrint calls on an image."""

    box: tuple[float, ...]  # left, top, width, height
    pieces: list[tuple[_Opacity, bytes]]
    pixels: float  # in one unit of the box

    def get_intrinsic_size(self, *_: object) -> tuple[float, float, float]:
        width, height = self.box[2:]
        return width * self.pixels, height * self.pixels, width / height

    def draw(self, stream: Any, width: float, height: float, *_: object) -> None:
        stream.transform(a=width / self.box[2], d=height / self.box[3])
        stream.transform(e=-self.box[0], f=-self.box[1])
        for (fill, stroke), operators in self.pieces:
            if (fill, stroke) == _OPAQUE:
                stream.stream.append(operators)
                continue
            with stream.stacked():
                stream.set_alpha(fill)
                stream.set_alpha(stroke, stroke=True)
                stream.stream.append(operators)


def _numbers(text: str) -> list[float]:
    return list(map(float, _NUMBER.findall(text)))


def _operator(name: str, *operands: float, digits: int = 3) -> str:
    return " ".join([*(f"{one:.{digits}f}".rstrip("0").rstrip(".") for one in operands), name])


@lru_cache(maxsize=2048)  # the letters recur
def _outline(path: str) -> str:
    operators, at = [], [0.0, 0.0]
    for command, text in re.findall(r"([A-DF-Za-df-z])([^A-DF-Za-df-z]*)", path):
        points = _numbers(text)
        name = {"M2": "m", "L2": "l", "C6": "c", "Q4": "c", "z0": "h", "Z0": "h"}[
            f"{command}{len(points)}"
        ]
        if command == "Q":
            ends = zip([*at, *points[2:]], points[:2] * 2, strict=True)
            points = [*((end + 2 * control) / 3 for end, control in ends), *points[2:]]
        operators.append(_operator(name, *points))
        at = points[-2:] or at
    return " ".join(operators)


def _rectangle(element: ElementTree.Element) -> str:
    return _operator("re", *(float(element.get(key, 0)) for key in ("x", "y", "width", "height")))


def _transforms(text: str) -> Iterator[str]:
    for name, arguments in re.findall(r"(\w+)\(([^)]*)\)", text):
        match name, _numbers(arguments):
            case "translate", [x, *y]:
                matrix = [1, 0, 0, 1, x, *(y or [0])]
            case "scale", [x, *y]:
                matrix = [x, 0, 0, *(y or [x]), 0, 0]
            case "rotate", [degrees]:
                cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
                matrix = [cos, sin, -sin, cos, 0, 0]
            case _:
                raise ValueError(name)
        yield _operator("cm", *matrix, digits=6)


@lru_cache(maxsize=256)
def _colour(name: str, operator: str) -> str:
    channels = bytes.fromhex(name.replace("black", "#000000")[1:])
    return _operator(operator, *(channel / 255 for channel in channels))


def _painted(outline: str, style: dict[str, str]) -> tuple[_Opacity, str]:
    fills = style["fill"] != "none"
    strokes = style["stroke"] != "none" and float(style["stroke-width"]) > 0
    settings = [_colour(style["fill"], "rg")] if fills else []
    if strokes:
        dashes = _operator("]", *_numbers(style["stroke-dasharray"]))
        settings += [
            _colour(style["stroke"], "RG"),
            _operator("w", float(style["stroke-width"])),
            f"{_CAPS.index(style['stroke-linecap'])} J {_JOINS.index(style['stroke-linejoin'])} j",
            f"[{dashes} {_operator('d', float(style['stroke-dashoffset']))}",
        ]
    whole = float(style["opacity"])
    opacity = whole * float(style["fill-opacity"]), whole * float(style["stroke-opacity"])
    return opacity, " ".join([*settings, outline, "nfSB"[fills + 2 * strokes]])


def _pieces(
    element: ElementTree.Element, inherited: dict[str, str], by_id: dict[str, ElementTree.Element]
) -> Iterator[tuple[_Opacity, str]]:
    tag = element.tag.rpartition("}")[2]
    if tag in ("defs", "metadata"):
        return
    own = {key: value for key, value in element.items() if key in _STYLE}
    own |= dict(re.findall(r"([\w-]+): *([^;]+)", element.get("style", "")))
    if not own.keys() <= _STYLE.keys():
        raise ValueError(own)
    style, opening = inherited | own, list(_transforms(element.get("transform", "")))
    if clip := element.get("clip-path"):
        (frame,) = by_id[clip[5:-1]]
        if not frame.tag.endswith("rect"):
            raise ValueError(frame.tag)
        opening.append(f"{_rectangle(frame)} W n")
    if tag == "use":
        opening += _transforms(f"translate({element.get('x', 0)} {element.get('y', 0)})")
    if opening:
        yield _OPAQUE, " ".join(["q", *opening])
    if tag in ("path", "rect"):
        if outline := _outline(element.get("d", "")) if tag == "path" else _rectangle(element):
            yield _painted(outline, style)
    elif tag in ("svg", "g", "use"):
        for child in [by_id[element.attrib[_LINK][1:]]] if tag == "use" else element:
            yield from _pieces(child, style, by_id)
    else:
        raise ValueError(tag)
    if opening:
        yield _OPAQUE, "Q"


def vector(svg: bytes) -> Vector | None:
    """Converts an SVG picture, or returns None if it needs the general renderer."""
    root = ElementTree.fromstring(svg)
    by_id = {name: element for element in root.iter() if (name := element.get("id"))}
    try:
        runs = groupby(_pieces(root, _STYLE, by_id), lambda piece: piece[0])
        pieces = [(key, "\n".join(text for _, text in run).encode()) for key, run in runs]
        pixels = 96 / 72 if root.attrib["width"].endswith("pt") else 1
        return Vector(tuple(_numbers(root.attrib["viewBox"])), pieces, pixels)
    except (KeyError, ValueError):
        return None


def _draws_as_we_expect() -> bool:
    """Arguments in another order would raise no error, but would spoil the pictures."""
    try:
        from weasyprint.images import SVGImage

        return list(inspect.signature(SVGImage.draw).parameters)[:4] == _DRAWING_ARGUMENTS
    except (ImportError, AttributeError):
        return False


def with_fallback(
    write: Callable[[dict[bytes, Vector | None]], bytes], vectors: dict[bytes, Vector | None]
) -> bytes:
    """Writes a PDF with our pictures if WeasyPrint takes them, and else with its own renderer."""
    if _draws_as_we_expect():
        try:
            return write(vectors)
        except ReportgenError:
            raise
        except Exception:
            pass  # a failure that is not our pictures' comes again below
    return write({})
