"""The fonts that a document needs, cut down to its characters."""

from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from reportgen.errors import fault, listing

SERIF, MONO, FALLBACK = "Report Serif", "Report Mono", "Report Fallback"
_FACES = {
    "regular": (SERIF, "STIXGeneral.ttf", 400, "normal"),
    "italic": (SERIF, "STIXGeneralItalic.ttf", 400, "italic"),
    "bold": (SERIF, "STIXGeneralBol.ttf", 700, "normal"),
    "bold italic": (SERIF, "STIXGeneralBolIta.ttf", 700, "italic"),
    "mono": (MONO, "DejaVuSansMono.ttf", 400, "normal"),
}


@dataclass(frozen=True)
class Face:
    family: str
    weight: int
    style: str
    content: bytes


@dataclass(frozen=True)
class Fonts:
    faces: list[Face]
    fallback_files: list[Path]  # for figures
    warnings: list[str]


@cache
def _bundled(name: str) -> Path:
    """Locate one of matplotlib's fonts, without the time that importing it takes."""
    package = find_spec("matplotlib")
    assert package and package.origin
    return Path(package.origin).parent / "mpl-data" / "fonts" / "ttf" / name


@cache
def _coverage(path: Path) -> frozenset[str]:
    import uharfbuzz

    try:
        face = uharfbuzz.Face(path.read_bytes())
    except OSError:
        return frozenset()
    has_outlines = {"glyf", "CFF ", "CFF2"} & set(face.table_tags)
    return frozenset(map(chr, face.unicodes) if has_outlines else ())


def _subset(path: Path, characters: set[str]) -> bytes:
    import uharfbuzz  # much quicker than fontTools

    wanted = uharfbuzz.SubsetInput()
    wanted.unicode_set.update(map(ord, characters))
    wanted.flags = uharfbuzz.SubsetFlags.NO_HINTING | uharfbuzz.SubsetFlags.NOTDEF_OUTLINE
    return uharfbuzz.subset(uharfbuzz.Face(path.read_bytes()), wanted).blob.data


def _system_fonts() -> list[Path]:
    from matplotlib.font_manager import findSystemFonts

    paths = sorted(map(Path, findSystemFonts()))
    return sorted(paths, key=lambda path: "bold" in path.name.lower())


def choose_fonts(text: str, styles: set[str], own: Path | None) -> Fonts:
    """`styles` names the faces in use beside the regular one."""
    if own and not (own.is_file() and _coverage(own)):
        raise fault(str(own), None, "this is no TrueType or OpenType font. Correct `font`.")
    characters = {c for c in text if c.isprintable()} | set(" \xa00123456789")
    faces, lacking = [], set()
    for style, (family, name, weight, slant) in _FACES.items():
        if style == "regular" or style in styles:
            faces.append(Face(family, weight, slant, _subset(_bundled(name), characters)))
            if style in ("regular", "bold"):
                lacking |= characters - _coverage(_bundled(name))

    used: list[Path] = []

    def borrow(candidates: list[Path]) -> None:
        for path in candidates:
            if lacking and (covered := lacking & _coverage(path)):
                lacking.difference_update(covered)
                used.append(path)
                faces.append(Face(f"{FALLBACK} {len(used)}", 400, "normal", _subset(path, covered)))

    borrow([_bundled("STIXGeneral.ttf"), *([own] if own else []), _bundled("DejaVuSans.ttf")])
    warnings = []
    if foreign := listing(sorted(lacking), 6):
        borrow(_system_fonts())
        outcome = "Some print as boxes" if lacking else "A font of this system stands in"
        warnings.append(f"The bundled fonts lack {foreign}. {outcome}; `font` names a file to use.")
    return Fonts(faces, [path for path in used if path.parent != _bundled("x").parent], warnings)
