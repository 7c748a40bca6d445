"""All that the writers of one build share."""

from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from reportgen import limits
from reportgen.document.overrides import idle_overrides
from reportgen.document.plain import plain
from reportgen.document.templates import Templates
from reportgen.document.tree import Document
from reportgen.engine.environment import Environment, environment_of
from reportgen.engine.results_file import dump, results_content
from reportgen.engine.running import Evaluation, Progress, silent
from reportgen.errors import SpecError
from reportgen.layout.front_page import FrontPage, front_page
from reportgen.layout.registry import compose
from reportgen.layout.wording import Wording
from reportgen.writers import embedding, fonts, pictures
from reportgen.writers.csv_files import for_spreadsheets, table_files
from reportgen.writers.html import HtmlWriter
from reportgen.writers.registry import WRITERS
from reportgen.writers.visible_text import document_text, line_text
from reportgen.writers.workers import Pool, Workers


@dataclass
class Outputs:
    """Holds one set of results as it is published in some formats.

    The writers take their parts from here: the document, its fonts, its pictures and the files
    that it carries. Each part is made when a format first asks for it, and at most once.
    """

    evaluation: Evaluation
    folder: Path  # the spec's, from which its templates and its font are found
    formats: Collection[str] = ()
    progress: Progress = silent
    pool: Pool | None = None
    warnings: list[str] = field(default_factory=list)

    @property
    def has_document(self) -> bool:
        """Tells whether any of the formats is the whole document, and so can carry the data."""
        return any(WRITERS[name].is_document for name in self.formats)

    @cached_property
    def environment(self) -> Environment:
        return environment_of(self.evaluation.study)

    @property
    def workers(self) -> Workers:
        return Workers(self.progress, self.pool)

    @cached_property
    def _painter(self) -> pictures.Painter:
        return pictures.Painter(self.workers, "pdf" in self.formats)

    @cached_property
    def templates(self) -> Templates:
        own = self.evaluation.spec.templates
        if own and not (self.folder / own).is_dir():
            message = f"there is no folder {own!r}. Paths are relative to the spec."
            raise SpecError((("templates",), message))
        templates = Templates((self.folder / own).resolve() if own else None)
        self.warnings += idle_overrides(templates)
        return templates

    @cached_property
    def wording(self) -> Wording:
        """This words the findings without the sections, for the console and the short formats."""
        return Wording(self.evaluation, self.templates)

    @cached_property
    def front(self) -> FrontPage:
        return front_page(self.wording)

    @cached_property
    def _content(self) -> dict[str, Any]:
        return results_content(self.evaluation, self.environment)

    @cached_property
    def results(self) -> bytes:
        return dump(self._content)

    @cached_property
    def _statements(self) -> list[embedding.PrintedClaim]:
        writer = HtmlWriter(self.document, self.templates, False)
        return [
            embedding.statement(one, line_text(writer, one.content), self._content)
            for one in self.document.conclusions
        ]

    @cached_property
    def inputs(self) -> dict[str, bytes] | None:
        spec = self.evaluation.spec
        if not (spec.embed_data and self.has_document):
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
        parts = (self.evaluation, self.environment, self.templates, self.inputs is not None)
        has_page = "html" in self.formats or "pdf" in self.formats
        document = compose(*parts, self._painter.begin) if has_page else compose(*parts)
        self.warnings += document.warnings
        return document

    def compose(self) -> Document:
        """Makes the document now, which starts its figures and finds the faults of templates."""
        return self.document

    @cached_property
    def tables(self) -> dict[str, bytes]:
        return table_files(self.document)

    @cached_property
    def carried(self) -> dict[str, bytes]:
        if not self.inputs:
            return {}
        files = self.inputs | {embedding.RESULTS: self.results} | self.tables
        return {n: for_spreadsheets(c) if n.endswith(".csv") else c for n, c in files.items()}

    @cached_property
    def typefaces(self) -> fonts.Fonts:
        html = HtmlWriter(self.document, self.templates, True).write()
        styles = {"bold", "italic", "mono"}
        if "<strong><em>" in html:
            styles.add("bold italic")
        # Figures may name any data set, and only on paper do captions say what is left out.
        captions = (plain(table.caption) for table in self.document.tables)
        names = "".join(
            [*self.evaluation.summary.datasets, *self.carried, *captions, "CSV…•<>&\"'"]
        )
        own = self.evaluation.spec.font
        chosen = fonts.choose_fonts(html + names, styles, self.folder / own if own else None)
        self.warnings += chosen.warnings
        return chosen

    @cached_property
    def drawings(self) -> pictures.Pictures:
        return self._painter.finish(self.document, self.typefaces.fallback_files)

    def page(self, for_screen: bool) -> tuple[str, dict[str, bytes]]:
        """Returns the HTML, and the files that it or its PDF carries."""
        files = self.carried
        if files:
            text = document_text(
                self.document, self.templates, for_screen, [*files, embedding.MANIFEST]
            )
            files = embedding.with_manifest(files, self.evaluation.study, text, self._statements)
        downloads = files if for_screen else {}
        parts = (self.drawings, self.typefaces.faces, downloads)
        return HtmlWriter(self.document, self.templates, for_screen, *parts).write(), files
