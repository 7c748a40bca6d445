"""The document for Word, with its own headings, captions, references, tables and equations."""

import io
import re
import zipfile
from collections.abc import Sequence
from typing import Any

from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml.ns import qn
from docx.text.paragraph import Paragraph

from reportgen.document import tree
from reportgen.document.bibliography import works
from reportgen.document.symbols import symbols
from reportgen.figures.render import render
from reportgen.writers.docx_math import equation
from reportgen.writers.docx_styles import TEXT_WIDTH, empty_document
from reportgen.writers.docx_tables import add_table
from reportgen.writers.docx_xml import add_field, bookmark, element, numbering, put_in_list
from reportgen.writers.outputs import Outputs

_DEEPEST_HEADING = 4
_INDENT = 360  # twentieths of a point
_LONGEST_PROPERTY = 255
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def _legal(text: str) -> str:
    return _NOT_IN_XML.sub("\ufffd", text)


class _Writer:
    def __init__(self, outputs: Outputs) -> None:
        self.outputs, self.document = outputs, outputs.document
        self.word = empty_document(self.document.paper)
        targets = [*self.document.numbers, *(f"@{key}" for key in self.document.cited)]
        self.targets = {label: number for number, label in enumerate(targets, 1)}

    def _bookmark_name(self, label: str) -> str:
        """Word allows no hyphen, and 40 characters."""
        return f"_Ref{self.targets[label]:09}"

    def _mark(self, paragraph: Paragraph, label: str) -> None:
        bookmark(paragraph, self.targets[label], self._bookmark_name(label))

    def _text(self, paragraph: Paragraph, span: tree.Text) -> None:
        style = "Hyperlink" if span.link else "Code" if span.code else None
        run = paragraph.add_run(_legal(span.text), style)
        run.bold, run.italic = span.bold or None, span.italic or None
        if span.link:
            link = element("w:hyperlink", run._r)
            relation = self.word.part.relate_to(span.link, RELATIONSHIP_TYPE.HYPERLINK, True)
            link.set(qn("r:id"), relation)
            paragraph._p.append(link)

    def _reference(self, paragraph: Paragraph, label: str) -> None:
        word, number = self.document.numbers[label]
        target = self._bookmark_name(label)
        if word in ("Table", "Figure"):
            add_field(paragraph, f"REF {target} \\h", f"{word}\xa0{number}")
        else:
            paragraph.add_run(f"{word}\xa0")
            add_field(paragraph, f"REF {target} \\r \\h", number)

    def _citation(self, paragraph: Paragraph, keys: Sequence[str]) -> None:
        cited = self.document.cited
        for index, key in enumerate(sorted(keys, key=cited.index)):
            paragraph.add_run(", " if index else "")
            target = self._bookmark_name(f"@{key}")
            add_field(paragraph, f"REF {target} \\r \\h", f"[{cited.index(key) + 1}]")

    def _line(self, paragraph: Paragraph, content: Sequence[tree.Inline]) -> Paragraph:
        for node in content:
            match node:
                case tree.Text():
                    self._text(paragraph, node)
                case tree.Math():
                    for symbol in symbols(node.tex):
                        font = paragraph.add_run(symbol.text).font
                        font.italic = symbol.italic or None
                        if symbol.script:
                            setattr(
                                font, f"{'sub' if symbol.script == '_' else 'super'}script", True
                            )
                case tree.Ref():
                    self._reference(paragraph, node.label)
                case tree.Cite():
                    self._citation(paragraph, node.keys)
        return paragraph

    def _caption(self, exhibit: tree.Table | tree.Figure) -> Paragraph:
        word, number = self.document.numbers[exhibit.label]
        paragraph = self.word.add_paragraph(f"{word}\xa0", "Caption")
        add_field(paragraph, f"SEQ {word} \\* ARABIC", number)
        self._mark(paragraph, exhibit.label)
        return self._line(paragraph, [tree.Text(". "), *exhibit.caption])

    def _table(self, table: tree.Table) -> None:
        for index, columns in enumerate(table.grid.parts()):
            if index:
                caption = self.word.add_paragraph(style="Caption")
                self._line(caption, [tree.Ref(table.label), tree.Text(", continued.")])
            else:
                caption = self._caption(table)
            caption.paragraph_format.keep_with_next = True
            add_table(self.word, columns, table.grid.ruled)

    def _figure(self, figure: tree.Figure) -> None:
        number = self.document.numbers[figure.label][1]
        self.outputs.progress(f"drawing figure {number} of {len(self.document.figures)} for Word")
        png = render(figure.draw, "png", self.outputs.typefaces.fallback_files)
        run = self.word.add_paragraph(style="Figure").add_run()
        picture = run.add_picture(io.BytesIO(png), TEXT_WIDTH)._inline
        picture.docPr.set("descr", _legal(figure.alt))
        for side in "TBLR":  # LibreOffice would push the picture into the margin
            picture.set(f"dist{side}", "0")
        self._caption(figure)

    def _list(self, bullets: tree.Bullets, indent: int) -> None:
        level: dict[str, Any] = {"format": "bullet", "text": "•"}
        if bullets.start is not None:
            level = {"format": "decimal", "text": "%1.", "start": bullets.start}
        list_id = numbering(self.word, [level | {"left": indent, "hanging": _INDENT}])
        for item in bullets.items:
            for index, block in enumerate(item):
                if isinstance(block, tree.Bullets):
                    self._list(block, indent + _INDENT)
                elif isinstance(block, tree.Paragraph) and not index:
                    paragraph = self.word.add_paragraph(style="List Paragraph")
                    put_in_list(self._line(paragraph, block.content), list_id)
                else:
                    self._block(block, "List Paragraph")

    def _block(self, block: tree.Block, style: str | None = None) -> None:
        match block:
            case tree.Paragraph():
                self._line(self.word.add_paragraph(style=style), block.content)
            case tree.Bullets():
                self._list(block, _INDENT)
            case tree.Equation():
                self.word.add_paragraph()._p.append(equation(block.tex))
            case tree.Listing():
                self.word.add_paragraph(_legal(block.text), "Source Code")
            case tree.Table():
                self._table(block)
            case tree.Figure():
                self._figure(block)

    def _section(self, section: tree.Section, list_id: int, depth: int = 0) -> None:
        heading = self.word.add_heading(_legal(section.title), min(depth + 1, _DEEPEST_HEADING))
        put_in_list(heading, list_id, depth)
        self._mark(heading, section.label)
        for block in section.blocks:
            if isinstance(block, tree.Section):
                self._section(block, list_id, depth + 1)
            else:
                self._block(block)

    def _sections(self, sections: Sequence[tree.Section], first_format: str) -> None:
        levels = [
            {
                "format": "decimal" if depth else first_format,
                "text": ".".join(f"%{level + 1}" for level in range(depth + 1)),
                **dict.fromkeys(("left", "hanging"), _INDENT + 180 * depth),
            }
            for depth in range(6)
        ]
        list_id = numbering(self.word, levels)
        for section in sections:
            self._section(section, list_id)

    def _references(self) -> None:
        self.word.add_heading("References", 1)
        level = {"format": "decimal", "text": "[%1]", "left": 480, "hanging": 480}
        list_id = numbering(self.word, [level])
        for key in self.document.cited:
            entry = self._line(self.word.add_paragraph(style="Bibliography"), works()[key].entry())
            put_in_list(entry, list_id)
            self._mark(entry, f"@{key}")

    def _set_properties(self) -> None:
        """Record no time, and for an anonymous report nothing at all."""
        properties = self.word.core_properties
        properties._element[:] = []
        if not self.outputs.evaluation.spec.anonymous:
            properties.title = _legal(self.document.title)[:_LONGEST_PROPERTY]
            properties.author = _legal("; ".join(self.document.authors))[:_LONGEST_PROPERTY]

    def write(self) -> Any:
        document = self.document
        self._set_properties()
        self.word.add_paragraph(_legal(document.title), "Title")
        for line in filter(None, [", ".join(document.authors), document.date]):
            self.word.add_paragraph(_legal(line), "Author")
        for block in document.abstract:
            self._block(block, "Abstract")
        self._sections(document.body, "decimal")
        if document.cited:
            self._references()
        self._sections(document.appendix, "upperLetter")
        return self.word


def write_docx(outputs: Outputs) -> bytes:
    stamped, timeless = io.BytesIO(), io.BytesIO()
    _Writer(outputs).write().save(stamped)
    # python-docx dates each part of the archive by the clock.
    with zipfile.ZipFile(stamped) as source, zipfile.ZipFile(timeless, "w") as target:
        for name in source.namelist():
            target.writestr(zipfile.ZipInfo(name), source.read(name), zipfile.ZIP_DEFLATED)
    return timeless.getvalue()
