"""Every output format. Each loads its libraries only once it is asked for."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from reportgen.errors import ReportgenError, suggestion

if TYPE_CHECKING:
    from reportgen.writers.outputs import Outputs

Files = dict[str, bytes]


@dataclass(frozen=True)
class Writer:
    write: Callable[["Outputs"], Files]
    is_default: bool = False
    is_document: bool = False  # the whole document, with its tables as CSV files beside it


def _html(outputs: "Outputs") -> Files:
    return {"report.html": outputs.page(for_screen=True)[0].encode()}


def _pdf(outputs: "Outputs") -> Files:
    from reportgen.writers.pdf import write_pdf
    from reportgen.writers.vectors import with_fallback

    html, attachments = outputs.page(for_screen=False)
    outputs.progress("setting the PDF")
    is_archival = outputs.evaluation.spec.pdf == "archival"
    write = partial(write_pdf, html, attachments, is_archival=is_archival)
    return {"report.pdf": with_fallback(write, outputs.drawings.vectors)}


def _json(outputs: "Outputs") -> Files:
    return {"results.json": outputs.results}


def _latex(outputs: "Outputs") -> Files:
    from reportgen.writers.latex import LatexWriter
    from reportgen.writers.number_keys import number_keys

    files, warnings = LatexWriter(outputs.document, outputs.templates).write(
        number_keys(outputs.evaluation), outputs.typefaces.fallback_files, outputs.workers
    )
    outputs.warnings += warnings
    return {f"latex/{name}": content for name, content in files.items()}


def _markdown(outputs: "Outputs") -> Files:
    from reportgen.writers.markdown import write_markdown

    return {"summary.md": write_markdown(outputs)}


def _docx(outputs: "Outputs") -> Files:
    from reportgen.writers.docx import write_docx

    return {"report.docx": write_docx(outputs)}


def _junit(outputs: "Outputs") -> Files:
    from reportgen.writers.junit import write_junit

    return {"junit.xml": write_junit(outputs)}


WRITERS = {
    "html": Writer(_html, is_default=True, is_document=True),
    "pdf": Writer(_pdf, is_default=True, is_document=True),
    "json": Writer(_json, is_default=True),
    "latex": Writer(_latex, is_document=True),
    "markdown": Writer(_markdown),
    "docx": Writer(_docx, is_document=True),
    "junit": Writer(_junit),
}
DEFAULT_FORMATS = [name for name, writer in WRITERS.items() if writer.is_default]


def chosen_formats(formats: Iterable[str] | str | None) -> list[str] | None:
    """Checks the names of formats, given as a list or with commas between them."""
    if formats is None:
        return None
    names = formats.split(",") if isinstance(formats, str) else formats
    chosen = [name.strip().lower() for name in names]
    for name in chosen:
        if name not in WRITERS:
            raise ReportgenError(f"there is no format {name!r}. {suggestion(name, list(WRITERS))}")
    return chosen
