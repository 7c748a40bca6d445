"""From results to the bytes of every file that the requested formats need."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from reportgen import limits
from reportgen.document.prose import Templates
from reportgen.document.tree import Document
from reportgen.engine.environment import Environment
from reportgen.engine.results_file import dump, results_content
from reportgen.engine.running import Evaluation, Progress
from reportgen.errors import SpecError
from reportgen.layout.full import compose
from reportgen.writers import embedding, fonts, pictures
from reportgen.writers.csv_files import table_files
from reportgen.writers.html import HtmlWriter
from reportgen.writers.latex import LatexWriter
from reportgen.writers.markdown import write_markdown
from reportgen.writers.number_keys import number_keys
from reportgen.writers.pdf import write_pdf
from reportgen.writers.visible_text import document_text


@dataclass
class Edition:
    """Each part is made when a format first asks for it, and at most once."""

    evaluation: Evaluation
    environment: Environment
    folder: Path
    formats: list[str]
    progress: Progress
    warnings: list[str] = field(default_factory=list)

    @cached_property
    def templates(self) -> Templates:
        own = self.evaluation.spec.templates
        if own and not (self.folder / own).is_dir():
            message = f"there is no folder {own!r}. Paths are relative to the spec."
            raise SpecError((("templates",), message))
        return Templates((self.folder / own).resolve() if own else None)

    @cached_property
    def content(self) -> dict[str, Any]:
        return results_content(self.evaluation, self.environment)

    @cached_property
    def results(self) -> bytes:
        return dump(self.content)

    @cached_property
    def inputs(self) -> dict[str, bytes] | None:
        spec = self.evaluation.spec
        if not (spec.embed_data and {"html", "pdf", "latex"} & set(self.formats)):
            return None
        files = embedding.inputs(spec, self.evaluation.study.data)
        if files is None:
            self.warnings.append(
                f"The data exceed {limits.EMBEDDED_BYTES // limits.MEGABYTE} MB, so the report "
                "does not carry them and cannot be verified. `embed_data: false` silences this."
            )
        return files

    @cached_property
    def document(self) -> Document:
        return compose(self.evaluation, self.environment, self.templates, self.inputs is not None)

    @cached_property
    def tables(self) -> dict[str, bytes]:
        return table_files(self.document)

    @cached_property
    def carried(self) -> dict[str, bytes]:
        return self.inputs | {embedding.RESULTS: self.results} | self.tables if self.inputs else {}

    @cached_property
    def typefaces(self) -> fonts.Fonts:
        html = HtmlWriter(self.document, self.templates, True).write()
        styles = {"bold", "italic", "mono", *["bold italic"] * ("<strong><em>" in html)}
        # Rows that a long table leaves out are not printed, but figures may name any data set.
        names = "".join([*self.evaluation.summary.datasets, *self.carried, "CSV•<>&\"'"])
        own = self.evaluation.spec.font
        chosen = fonts.choose_fonts(html + names, styles, self.folder / own if own else None)
        self.warnings += chosen.warnings
        return chosen

    @cached_property
    def drawings(self) -> pictures.Pictures:
        return pictures.draw_all(self.document, self.typefaces.fallback_files, self.progress)

    def _page(self, for_screen: bool) -> tuple[str, dict[str, bytes]]:
        """The HTML, and the files that it or its PDF carries."""
        files = self.carried
        if files:
            text = document_text(
                self.document, self.templates, for_screen, [*files, embedding.MANIFEST]
            )
            files = embedding.sealed(files, text, self.templates.own is not None)
        downloads = files if for_screen else {}
        parts = (self.drawings, self.typefaces.faces, downloads)
        return HtmlWriter(self.document, self.templates, for_screen, *parts).write(), files

    def _latex(self) -> dict[str, bytes]:
        writer = LatexWriter(self.document, self.templates)
        files, warnings = writer.write(
            number_keys(self.content), self.typefaces.fallback_files, self.progress
        )
        self.warnings += warnings
        return {f"latex/{name}": content for name, content in files.items()}

    def files(self) -> dict[str, bytes]:
        files: dict[str, bytes] = {}
        if "html" in self.formats:
            files["report.html"] = self._page(for_screen=True)[0].encode()
        if "pdf" in self.formats:
            page = self._page(for_screen=False)
            self.progress("setting the PDF")
            files["report.pdf"] = write_pdf(*page)
        if "json" in self.formats:
            files["results.json"] = self.results
        if "markdown" in self.formats:
            files["summary.md"] = write_markdown(self.document)
        if "latex" in self.formats:
            files |= self._latex()
        if {"html", "pdf", "latex"} & set(self.formats):
            files |= {f"tables/{name}": content for name, content in self.tables.items()}
        return files
