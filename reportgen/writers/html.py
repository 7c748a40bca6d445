"""The document as one HTML file, for the screen or as the source of the PDF."""

import base64
import hashlib
import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from html import escape
from itertools import groupby

from jinja2 import StrictUndefined, Template
from jinja2.sandbox import SandboxedEnvironment
from markupsafe import Markup

from reportgen.document import tree
from reportgen.document.bibliography import works
from reportgen.document.plain import plain
from reportgen.document.symbols import symbols
from reportgen.document.templates import Templates
from reportgen.resources import TEMPLATES
from reportgen.writers.fonts import FALLBACK, SERIF, Face
from reportgen.writers.html_tables import length_class, on_screen, table_html
from reportgen.writers.pictures import Pictures

_TYPES = {"csv": "text/csv", "json": "application/json", "yaml": "application/yaml"}
CSV_OF_FRACTIONS = "CSV (fractions, not percent or points)"
_DESCRIPTIONS = {
    "spec.yaml": "what was analysed, and how",
    "data.csv": "the recorded values",
    "instances.csv": "sizes, classes and optima",
    "results.json": "every result in full, with percentages as fractions",
    "manifest.json": "the checksums and text that verification uses",
}


def data_uri(content: bytes, media_type: str) -> str:
    return f"data:{media_type};base64,{base64.b64encode(content).decode()}"


@lru_cache(maxsize=4)
def _compiled(source: str, path: str) -> Template:
    environment = SandboxedEnvironment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    code = environment.compile(source, path, path)
    return Template.from_code(environment, code, environment.globals)


def _text(span: tree.Text) -> str:
    html = escape(span.text, quote=False)
    for tag, applies in (("code", span.code), ("em", span.italic), ("strong", span.bold)):
        html = f"<{tag}>{html}</{tag}>" if applies else html
    return f'<a href="{escape(span.link)}">{html}</a>' if span.link else html


def _math(tex: str) -> str:
    parts = []
    for (script, italic), run in groupby(symbols(tex), lambda s: (s.script, s.italic)):
        html = escape("".join(symbol.text for symbol in run), quote=False)
        html = f"<i>{html}</i>" if italic else html
        tag = {"_": "sub", "^": "sup"}.get(script)
        parts.append(f"<{tag}>{html}</{tag}>" if tag else html)
    return f'<span class="math">{"".join(parts)}</span>'


@dataclass(frozen=True)
class HtmlWriter:
    document: tree.Document
    templates: Templates
    for_screen: bool
    pictures: Pictures = field(default_factory=Pictures)
    faces: Sequence[Face] = ()
    downloads: dict[str, bytes] = field(default_factory=dict)

    def _name(self, label: str) -> str:
        return "\xa0".join(self.document.numbers[label])

    def _inline(self, node: tree.Inline) -> str:
        match node:
            case tree.Text() if node.text in self.downloads and node.code and not node.link:
                return f'<a class="file" href="#file--{node.text}">{_text(node)}</a>'
            case tree.Text():
                return _text(node)
            case tree.Math():
                return _math(node.tex)
            case tree.Ref():
                return f'<a href="#{node.label}">{self._name(node.label)}</a>'
            case tree.Cite():
                numbers = sorted(self.document.cited.index(key) + 1 for key in node.keys)
                return "[" + ", ".join(f'<a href="#cited--{n}">{n}</a>' for n in numbers) + "]"

    def line(self, content: Sequence[tree.Inline]) -> str:
        return "".join(map(self._inline, content))

    def _download(self, name: str, text: str) -> str:
        kind = _TYPES[name.rpartition(".")[2]]
        source = data_uri(self.downloads[name], kind)
        return f'<a id="file--{name}" download="{name}" href="{source}">{text}</a>'

    def _described(self, name: str) -> Markup:
        words = _DESCRIPTIONS.get(name)
        if table := self._tables_by_file.get(name):
            words = plain(table.whole_caption or table.caption).partition(". ")[0].rstrip(".")
            words += "; fractions, not percent or points" if table.grid.holds_fractions else ""
        described = f' <span class="about">{escape(words)}</span>' if words else ""
        return Markup(self._download(name, name) + described)

    @cached_property
    def _tables_by_file(self) -> dict[str, tree.Table]:
        tables = self.document.all_tables
        return {f"{name}.csv": one for one in tables for name in (one.label, *one.aliases)}

    def _scroller(self, label: str) -> str:
        if not self.for_screen:
            return '<div class="scroll">'
        points = [[one.name, one.left, one.top] for one in self.pictures.points.get(label, [])]
        data = f' data-points="{escape(json.dumps(points))}"' if points else ""
        name = self._name(label)
        return f'<div class="scroll" tabindex="0" role="region" aria-label="{name}"{data}>'

    def _table(self, table: tree.Table) -> Iterator[str]:
        name = self._name(table.label)
        grid = on_screen(table.grid) if self.for_screen else table.grid
        words = table.caption if grid is table.grid else table.whole_caption or table.caption
        for index, columns in enumerate([grid.printed] if self.for_screen else grid.parts()):
            caption = f"<b>{name}</b>, continued."
            if index == 0:
                caption = f"<b>{name}.</b> {self.line(words)}"
                if f"{table.label}.csv" in self.downloads:
                    link = CSV_OF_FRACTIONS if grid.holds_fractions else "CSV"
                    caption += " " + self._download(f"{table.label}.csv", link)
            anchor = "" if index else f' id="{table.label}"'
            yield f'<div class="table {length_class(columns)}"{anchor}>'
            yield f'<p class="caption">{caption}</p>{self._scroller(table.label)}'
            yield from table_html(columns, grid, self.for_screen)
            yield "</div></div>\n"

    def _block(self, block: tree.Block, depth: int) -> Iterator[str]:
        match block:
            case tree.Paragraph():
                yield f"<p>{self.line(block.content)}</p>\n"
            case tree.Bullets():
                tag, start = ("ul", 0) if block.start is None else ("ol", block.start)
                yield f'<{tag} role="list">'
                for number, item in enumerate(block.items, start):
                    # Real text, not a CSS counter, so that the PDF's text can be verified.
                    mark = "" if tag == "ul" else f'<span class="mark">{number}.</span> '
                    content = str(self.blocks(item, depth)).replace("<p>", f"<p>{mark}", 1)
                    yield f"<li>{content}</li>"
                yield f"</{tag}>\n"
            case tree.Equation():
                svg, width = self.pictures.formulas.get(block.tex, (b"", 0))
                image = f'alt="{escape(block.tex)}" src="{data_uri(svg, "image/svg+xml")}"'
                yield f'<p class="equation"><img style="width:{width:.2f}em" {image}></p>\n'
            case tree.Listing():
                yield f"<pre>{escape(block.text, quote=False)}</pre>\n"
            case tree.Table():
                yield from self._table(block)
            case tree.Figure():
                source = data_uri(self.pictures.figures.get(block.label, b""), "image/svg+xml")
                yield f'<figure id="{block.label}">{self._scroller(block.label)}'
                yield f'<img alt="{escape(block.alt)}" src="{source}"></div>'
                yield f'<figcaption class="caption"><b>{self._name(block.label)}.</b> '
                yield f"{self.line(block.caption)}</figcaption></figure>\n"
            case tree.Section():
                title = f"{self.document.numbers[block.label][1]}\xa0\xa0{escape(block.title)}"
                yield f'<section id="{block.label}"><h{depth}>{title}</h{depth}>\n'
                yield f"{self.blocks(block.blocks, depth + 1)}</section>\n"

    def blocks(self, blocks: Sequence[tree.Block], depth: int = 2) -> Markup:
        return Markup("".join(html for block in blocks for html in self._block(block, depth)))

    def _contents(self, sections: Sequence[tree.Block], depth: int = 0) -> list[dict]:
        return [
            {
                "label": section.label,
                "number": self.document.numbers[section.label][1],
                "title": section.title,
                "parts": [] if depth else self._contents(section.blocks, depth + 1),
            }
            for section in sections
            if isinstance(section, tree.Section)
        ]

    def _style(self) -> Markup:
        rules = [
            f'@font-face {{ font-family: "{face.family}"; font-weight: {face.weight}; '
            f"font-style: {face.style}; src: url({data_uri(face.content, 'font/ttf')}); }}"
            for face in self.faces
        ]
        families = [SERIF, *(f.family for f in self.faces if f.family.startswith(FALLBACK))]
        quoted = ", ".join(f'"{family}"' for family in families)
        rules += [
            f":root {{ --text-fonts: {quoted}, serif; }}",
            f"@page {{ size: {self.document.paper}; }}",
        ]
        names = ["report.css", *(["screen.css"] if self.for_screen else []), "custom.css"]
        sheets = [path for name in names for path in self.templates.versions(name)[:1]]
        css = "\n".join([*rules, *map(self.templates.read, sheets)])
        return Markup(css.replace("</", "<\\/"))

    def write(self) -> str:
        document, path = self.document, self.templates.versions("page.html.j2")[0]
        tables = {f"{table.label}.csv" for table in document.tables}
        script = (TEMPLATES / "screen.js").read_text(encoding="utf-8")
        names = {
            "script": Markup(script),
            "script_hash": base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
            "title": document.title,
            "authors": document.authors,
            "date": document.date,
            "style": self._style(),
            "for_screen": self.for_screen,
            "body_contents": self._contents(document.body),
            "appendix_contents": self._contents(document.appendix),
            "abstract": self.blocks(document.abstract),
            "body": self.blocks(document.body),
            "references": [Markup(self.line(works()[key].entry())) for key in document.cited],
            "appendix": self.blocks(document.appendix),
            "downloads": [self._described(name) for name in self.downloads if name not in tables],
        }
        with self.templates.blaming_the_user():
            return _compiled(self.templates.read(path), str(path)).render(names)
