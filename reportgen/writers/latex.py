"""The document as a folder of LaTeX. The fragment needs amsmath, booktabs and graphicx only."""

import re
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from reportgen.document import tree
from reportgen.document.bibliography import Work, works
from reportgen.document.formats import series
from reportgen.document.templates import Templates
from reportgen.errors import listing
from reportgen.writers.latex_figures import figure_files, graphic
from reportgen.writers.latex_tables import tabulars
from reportgen.writers.latex_text import SHRINK, Escaper
from reportgen.writers.workers import Workers

_HEADINGS = ("section", "subsection", "subsubsection", "paragraph")
_FLOATS_IN_A_ROW = 30  # LaTeX can hold back only so many
_SMALL_TABLES = "tables/small"  # set for a small page, on which the others would shrink
_PREFIXES = {"Table": "tab", "Figure": "fig"}
# For a figure that a paper inputs without the fragment, or before it.
_FIGURE_DEFAULTS = r"""\ifdefined\reportgendir\else\edef\reportgendir{\CurrentFilePath/../}\fi
\providecommand{\reportgenwidth}{\ifdim\linewidth>6.3in 6.3in\else\linewidth\fi}
"""


def _float(kind: str, content: str, fits_a_column: bool) -> str:
    name, places = (kind, "!htbp") if fits_a_column else (f"{kind}*", "tp")
    return f"\\begin{{{name}}}[{places}]\n\\centering\n{content}\n\\end{{{name}}}\n"


def _exhibit_label(exhibit: tree.Table | tree.Figure, name: str) -> str:
    return f"rg:{_PREFIXES[type(exhibit).__name__]}:{name}"


class LatexWriter:
    def __init__(self, document: tree.Document, templates: Templates) -> None:
        self.document, self.templates = document, templates
        self.escape = Escaper()
        self.files: dict[str, str] = {}
        self.float_counts: dict[str, int] = {}  # by the label of a table
        self.least_pages: dict[str, int] = {}  # of the tables that have a version for small pages
        self.waiting = 0  # floats since the last page break

    def _label(self, label: str) -> str:
        return f"rg:{_PREFIXES.get(self.document.numbers[label][0], 'sec')}:{label}"

    def _inline(self, node: tree.Inline) -> str:
        match node:
            case tree.Text():
                tex = self.escape.breakable(node.text)
                for command, applies in (
                    ("texttt", node.code),
                    ("emph", node.italic),
                    ("textbf", node.bold),
                ):
                    tex = f"\\{command}{{{tex}}}" if applies else tex
                if node.link and node.link != node.text:
                    tex += f" (\\texttt{{{self.escape.breakable(node.link)}}})"
                return tex
            case tree.Math():
                return f"${node.tex}$"
            case tree.Ref():
                return f"{self.document.numbers[node.label][0]}~\\ref{{{self._label(node.label)}}}"
            case tree.Cite():
                return f"\\cite{{{','.join(f'rg-{key}' for key in node.keys)}}}"

    def _line(self, content: Sequence[tree.Inline]) -> str:
        return "".join(map(self._inline, content))

    def _caption(self, node: tree.Table | tree.Figure) -> str:
        labels = (_exhibit_label(node, name) for name in (node.label, *node.aliases))
        return f"\\caption[]{{{self._line(node.caption)}}}" + "".join(
            f"\\label{{{label}}}" for label in labels
        )

    def _file(self, folder: str, exhibit: tree.Table | tree.Figure, tex: str) -> None:
        self.files |= {f"{folder}/{name}.tex": tex for name in (exhibit.label, *exhibit.aliases)}

    def _write_tables(self) -> None:
        tables = self.document.all_tables
        fitted = [tabulars(table.grid, self.escape) for table in tables]
        wide = [at for at in range(len(self.document.tables)) if not fitted[at].fit_a_column]
        # Tables keep their order, so a narrow one between two that span would cost a page.
        spanning = range(wide[0], wide[-1]) if wide and self.document.layout == "brief" else ()
        for at, (table, own) in enumerate(zip(tables, fitted, strict=True)):
            self._write_table("tables", table, own.parts, own.fit_a_column and at not in spanning)
            if at in wide and (small := tabulars(table.grid, self.escape, True).parts) != own.parts:
                self._write_table(_SMALL_TABLES, table, small, False)
                self.least_pages[table.label] = own.least_page

    def _write_table(
        self, folder: str, table: tree.Table, parts: list[str], fits_a_column: bool
    ) -> None:
        name = f"Table~\\ref{{{_exhibit_label(table, table.label)}}}"
        continued = f"{{\\footnotesize {name}, continued.\\par\\smallskip}}"
        floats = [
            _float("table", f"{continued if at else self._caption(table)}\n{part}", fits_a_column)
            + ("\\clearpage\n" if (at + 1) % _FLOATS_IN_A_ROW == 0 else "")
            for at, part in enumerate(parts)
        ]
        self.float_counts[table.label] = len(floats)
        self._file(folder, table, "".join(floats))

    def _write_figure(self, figure: tree.Figure, drawn: dict[str, bytes]) -> None:
        image, fits_a_column = graphic(figure.label, drawn)
        content = f"{_FIGURE_DEFAULTS}{image}\n{self._caption(figure)}"
        self._file("figures", figure, _float("figure", content, fits_a_column))

    def _input(self, folder: str, label: str) -> str:
        """A page break belongs to the fragment, not to a file that an author may use alone."""
        count = self.float_counts.get(label, 1)
        is_full = 0 < self.waiting > _FLOATS_IN_A_ROW - count
        self.waiting = count + (0 if is_full else self.waiting)
        tex = f"\\input{{\\reportgendir {folder}/{label}}}\n"
        if label in self.least_pages:
            small = f"\\input{{\\reportgendir {_SMALL_TABLES}/{label}}}"
            tex = f"\\ifdim\\textwidth<{self.least_pages[label]}pt\n{small}\n\\else\n{tex}\\fi\n"
        return f"\\clearpage\n{tex}" if is_full else tex

    def _listing(self, text: str) -> str:
        lines = [
            "\\mbox{}"
            + re.sub("^ +| {2,}", lambda gap: "~" * len(gap[0]), self.escape.breakable(line))
            for line in text.split("\n")
        ]
        return (
            "\\begin{flushleft}\\ttfamily\\footnotesize\n"
            + "\\\\\n".join(lines)
            + "\n\\end{flushleft}\n"
        )

    def _block(self, block: tree.Block, depth: int) -> str:
        match block:
            case tree.Paragraph():
                return self._line(block.content) + "\n"
            case tree.Bullets():
                marks = [
                    "" if block.start is None else f"[{block.start + n}.]"
                    for n in range(len(block.items))
                ]
                items = [
                    f"\\item{m} {self._blocks(item, depth)}"
                    for m, item in zip(marks, block.items, strict=True)
                ]
                return "\\begin{itemize}\n" + "".join(items) + "\\end{itemize}\n"
            case tree.Equation():
                return f"\\[{SHRINK}{{$\\displaystyle {block.tex}$}}\\]\n"
            case tree.Listing():
                return self._listing(block.text)
            case tree.Table():
                return self._input("tables", block.label)
            case tree.Figure():
                return self._input("figures", block.label)
            case tree.Section():
                title = self.escape.breakable(block.title)
                heading = (
                    f"\\{_HEADINGS[min(depth, 3)]}{{{title}}}\\label{{{self._label(block.label)}}}"
                )
                if all(isinstance(inner, tree.Table) for inner in block.blocks):
                    # They float away, and would leave the heading bare.
                    names = [
                        self._inline(tree.Ref(t.label))
                        for t in block.blocks
                        if isinstance(t, tree.Table)
                    ]
                    heading += f"\n\nSee {series(names)}."
                return f"{heading}\n\n{self._blocks(block.blocks, depth + 1)}"

    def _blocks(self, blocks: Sequence[tree.Block], depth: int = 0) -> str:
        tex = "\n".join(self._block(block, depth) for block in blocks)
        return tex.replace("\n\n\\[", "\n\\[")

    def _bib_entry(self, key: str, work: Work) -> str:
        fields = {
            name: str(value) for name, value in vars(work).items() if value and name != "authors"
        }
        fields = {name: self.escape(value) for name, value in fields.items()}
        fields["title"] = f"{{{fields['title']}}}"
        fields["author"] = " and ".join(map(self.escape, work.authors))
        if work.pages:
            fields["pages"] = work.pages.replace("-", "--")
        kind = "article" if work.journal else "inproceedings" if work.booktitle else "book"
        lines = "".join(f"  {name} = {{{value}}},\n" for name, value in sorted(fields.items()))
        return f"@{kind}{{rg-{key},\n{lines}}}\n"

    def _fill(self, name: str, **parts: str) -> None:
        """LaTeX is full of Jinja's braces, so its shells mark their slots as <<name>>."""
        shell = self.templates.read(self.templates.versions(f"latex/{name}")[0])
        self.files[name] = re.sub(r"<<(\w+)>>", lambda slot: parts.get(slot[1], slot[0]), shell)

    def _draw(self, fallbacks: list[Path], workers: Workers) -> dict[str, bytes]:
        printed, files = self.document.figures, dict[str, bytes]()
        figures = [*printed, *(f for f in self.document.unprinted if isinstance(f, tree.Figure))]
        jobs = [
            partial(figure_files, figure, fallbacks, is_printed=index < len(printed))
            for index, figure in enumerate(figures)
        ]
        for figure, drawn in zip(figures, workers.draw(jobs), strict=True):
            self._write_figure(figure, drawn)
            files |= drawn
        return files

    def write(
        self, numbers: dict[str, str], fallbacks: list[Path], workers: Workers
    ) -> tuple[dict[str, bytes], list[str]]:
        """Return the files, and warnings."""
        document, escape = self.document, self.escape
        self._write_tables()
        drawn = self._draw(fallbacks, workers)
        self._fill(
            "appendix.tex",
            body=self._blocks(document.body),
            appendix=self._blocks(document.appendix),
        )
        abstract = self._blocks(document.abstract)
        self._fill(
            "report.tex",
            paper=f"{document.paper}paper",
            title=escape.breakable(document.title),
            authors=r" \and ".join(map(escape, document.authors)),
            date=escape(document.date or ""),
            abstract=f"\\begin{{abstract}}\n{abstract}\\end{{abstract}}" if abstract else "",
        )
        definitions = (
            f"\\reportgendefine{{{key}}}{{{escape(text)}}}" for key, text in numbers.items()
        )
        self._fill("numbers.tex", numbers="\n".join(definitions))
        cited = {key: works()[key] for key in document.cited}
        self.files["references.bib"] = "\n".join(self._bib_entry(*item) for item in cited.items())
        # With this, report.tex needs no run of BibTeX.
        items = "".join(f"\\bibitem{{rg-{k}}} {self._line(w.entry())}\n" for k, w in cited.items())
        self.files["report.bbl"] = (
            f"\\begin{{thebibliography}}{{99}}\n{items}\\end{{thebibliography}}\n" if items else ""
        )

        files = {name: text.encode() for name, text in self.files.items()} | drawn
        lacking = listing(sorted(escape.unprintable), 6)
        warning = f"pdfLaTeX cannot print {lacking}, so latex/ shows their codes. Use a `label`."
        return files, [warning] if lacking else []
