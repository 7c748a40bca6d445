"""The document as a folder of LaTeX. The fragment needs amsmath, booktabs and graphicx only."""

import re
import textwrap
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from reportgen.document import tree
from reportgen.document.bibliography import Work, works
from reportgen.document.formats import series
from reportgen.document.measuring import COLUMN_GAP, PAGE_WIDTH, Printed, text_width
from reportgen.document.templates import Templates
from reportgen.errors import listing
from reportgen.figures.render import render
from reportgen.writers.latex_text import Escaper

_HEADINGS = ("section", "subsection", "subsubsection", "paragraph")
_LINES_IN_A_FLOAT = 44  # longtable does not work in two columns
_FLOATS_IN_A_ROW = 30  # LaTeX can hold back only so many
_SHRINK = r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}"
_PREFIXES = {"Table": "tab", "Figure": "fig"}


def _wrap(text: str, width: int) -> list[str]:
    if text_width(text) <= width:
        return [text]
    return textwrap.wrap(text, max(1, int(width * len(text) / text_width(text))))


def _wrapped(columns: list[Printed]) -> list[list[list[str]]]:
    """For each column and row, the header's first, its lines."""
    widths = [column.narrowest for column in columns]
    spare = PAGE_WIDTH - sum(widths) - COLUMN_GAP * len(columns)
    wanted = sum(column.widest - column.narrowest for column in columns)
    share = min(1, max(0, spare) / wanted) if wanted else 0
    lines = []
    for column in columns:
        width = column.narrowest + int(share * (column.widest - column.narrowest))
        texts = [column.header, *("…" if cell is None else cell for cell in column.cells)]
        lines.append([_wrap(text, width) for text in texts])
    return lines


class LatexWriter:
    def __init__(self, document: tree.Document, templates: Templates) -> None:
        self.document, self.templates = document, templates
        self.escape = Escaper()
        self.files: dict[str, str] = {}
        self.floats = 0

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

    def _row(self, columns: list[Printed], cells: list[list[str]], row: int) -> str:
        """Row −1 is the header."""
        set_cells = []
        for column, lines in zip(columns, cells, strict=True):
            texts = [self.escape(line) for line in lines]
            if row >= 0 and column.bold[row]:
                texts = [f"\\textbf{{{text}}}" for text in texts]
            stack = f"[{'b' if row < 0 else 't'}]{{@{{}}{'l' if column.is_text else 'r'}@{{}}}}"
            stacked = f"\\begin{{tabular}}{stack}" + r"\\ ".join(texts) + r"\end{tabular}"
            set_cells.append(stacked if len(texts) > 1 else texts[0])
        return " & ".join(set_cells) + r" \\"

    def _tabulars(self, table: tree.Table) -> Iterator[str]:
        for columns in table.grid.parts():
            header, *rows = map(list, zip(*_wrapped(columns), strict=True))
            pages: list[list[str]] = [[]]
            lines = 0
            for index, cells in enumerate(rows):
                lines += max(map(len, cells))
                if lines > _LINES_IN_A_FLOAT and pages[-1]:
                    pages.append([])
                    lines = max(map(len, cells))
                pages[-1].append(self._row(columns, cells, index))
            alignment = "".join("l" if column.is_text else "r" for column in columns)
            top = [f"\\begin{{tabular}}{{@{{}}{alignment}@{{}}}}", r"\toprule"]
            top += [self._row(columns, header, -1), r"\midrule"]
            for page in pages:
                yield "\n".join([*top, *page, r"\bottomrule", r"\end{tabular}"])

    def _float(self, kind: str, content: str) -> str:
        self.floats += 1
        flush = "\\clearpage\n" if self.floats % _FLOATS_IN_A_ROW == 0 else ""
        return f"\\begin{{{kind}*}}[tp]\n\\centering\n{content}\n\\end{{{kind}*}}\n{flush}"

    def _caption(self, node: tree.Table | tree.Figure) -> str:
        return f"\\caption[]{{{self._line(node.caption)}}}\\label{{{self._label(node.label)}}}"

    def _table(self, table: tree.Table) -> str:
        continued = (
            f"{{\\footnotesize {self._inline(tree.Ref(table.label))}, continued.\\par\\smallskip}}"
        )
        floats = [
            self._float(
                "table",
                f"{continued if index else self._caption(table)}\n"
                f"\\footnotesize\\setlength{{\\tabcolsep}}{{5pt}}\n{_SHRINK}{{%\n{tabular}}}",
            )
            for index, tabular in enumerate(self._tabulars(table))
        ]
        # A page break belongs to the fragment, not to a table that an author may use alone.
        last = floats[-1].removesuffix("\\clearpage\n")
        self.files[f"tables/{table.label}.tex"] = "".join([*floats[:-1], last])
        return f"\\input{{\\reportgendir tables/{table.label}}}\n{floats[-1][len(last) :]}"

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
                return f"\\[{_SHRINK}{{$\\displaystyle {block.tex}$}}\\]\n"
            case tree.Listing():
                return self._listing(block.text)
            case tree.Table():
                return self._table(block)
            case tree.Figure():
                size = r"width=\reportgenwidth,height=0.75\textheight,keepaspectratio"
                image = f"\\includegraphics[{size}]{{\\reportgendir figures/{block.label}.pdf}}"
                return self._float("figure", f"{image}\n{self._caption(block)}")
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

    def write(
        self, numbers: dict[str, str], fallbacks: list[Path], progress: Callable[[str], None]
    ) -> tuple[dict[str, bytes], list[str]]:
        """The files, and warnings."""
        document, escape = self.document, self.escape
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
            f"\\begin{{thebibliography}}{{99}}\n{items}\\end{{thebibliography}}\n" * bool(items)
        )

        files = {name: text.encode() for name, text in self.files.items()}
        for number, figure in enumerate(document.figures, 1):
            progress(f"drawing figure {number} of {len(document.figures)} for LaTeX")
            files[f"figures/{figure.label}.pdf"] = render(figure.draw, "pdf", fallbacks)
        lacking = listing(sorted(escape.unprintable), 6)
        warning = f"pdfLaTeX cannot print {lacking}, so latex/ shows their codes. Use a `label`."
        return files, [warning] if lacking else []
