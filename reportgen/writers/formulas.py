"""Displayed formulas as SVG, since WeasyPrint flattens MathML: k/n would print as "kn".

Loading the typesetter takes a third of a second, so the bundled templates' formulas are stored.
`python -m reportgen.writers.formulas` sets them again; any other is set when it is needed.
"""

import hashlib
import re
from functools import cache
from pathlib import Path

from reportgen.errors import ReportgenError
from reportgen.resources import TEMPLATES

STORE = TEMPLATES / "formulas"
_SIZE = 24


def typeset(tex: str) -> bytes:
    import ziamath

    ziamath.config.svg2 = False
    ziamath.config.precision = 2
    try:
        return ziamath.Latex(tex, size=_SIZE).svg().encode()
    except Exception as error:  # it has no error of its own
        raise ReportgenError(f"a template's formula cannot be set ({error!r}): {tex}") from None


def stored_path(tex: str) -> Path:
    return STORE / f"{hashlib.sha256(tex.encode()).hexdigest()[:12]}.svg"


def bundled_formulas() -> set[str]:
    sources = (path.read_text(encoding="utf-8") for path in TEMPLATES.rglob("*.md.j2"))
    found = (re.findall(r"\$\$(.+?)\$\$", text, re.DOTALL) for text in sources)
    return {" ".join(tex.split()) for formulas in found for tex in formulas}


@cache
def formula(tex: str) -> tuple[bytes, float]:
    """Return the picture, and its width in em."""
    svg = stored_path(tex).read_bytes() if stored_path(tex).is_file() else typeset(tex)
    width = re.search(rb'width="([\d.]+)', svg)
    return svg, float(width[1] if width else 0) / _SIZE


if __name__ == "__main__":
    STORE.mkdir(exist_ok=True)
    for stale in STORE.glob("*.svg"):
        stale.unlink()
    for source in bundled_formulas():
        stored_path(source).write_bytes(typeset(source))
