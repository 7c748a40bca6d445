"""Figures for LaTeX: drawn at several widths, of which the paper's class chooses one."""

from collections.abc import Container
from pathlib import Path

from reportgen.document.tree import Figure
from reportgen.figures import style
from reportgen.figures.render import render, render_narrow
from reportgen.writers.latex_text import SHRINK

# A folder, the width of its drawings, and the line below which they are set; in inches.
_SMALL = "figures/small", style.SMALL_PAGE, 6.1
_COLUMN = "figures/column", style.COLUMN, 4.6
_FULL_SIZE = r"width=\reportgenwidth,height=0.75\textheight,keepaspectratio"


def figure_files(figure: Figure, fallbacks: list[Path], is_printed: bool) -> dict[str, bytes]:
    full = render(figure.draw, "pdf", fallbacks)
    files = {f"figures/{name}.pdf": full for name in (figure.label, *figure.aliases)}
    for folder, width, _ in (_SMALL, _COLUMN) if is_printed else ():
        narrow = render_narrow(figure.draw, "pdf", fallbacks, width)
        if narrow is None:
            break
        files[f"{folder}/{figure.label}.pdf"] = narrow
    return files


def graphic(label: str, files: Container[str]) -> tuple[str, bool]:
    """Return the commands that set the widest drawing that fits, and whether one fits a column."""
    tex = f"\\includegraphics[{_FULL_SIZE}]{{\\reportgendir figures/{label}.pdf}}"
    for folder, _, below in (_SMALL, _COLUMN):
        if (path := f"{folder}/{label}.pdf") in files:
            image = f"{SHRINK}{{\\includegraphics{{\\reportgendir {path}}}}}"
            tex = f"\\ifdim\\linewidth<{below}in\n{image}\n\\else\n{tex}\n\\fi"
    return tex, f"{_COLUMN[0]}/{label}.pdf" in files
