"""What a notebook gets of a report: its first page, and its figures as Matplotlib's objects."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from html import escape

from matplotlib.figure import Figure

from reportgen.document import tree
from reportgen.document.references import without_absent
from reportgen.errors import suggestion
from reportgen.figures.render import draw, saved, styled
from reportgen.plugins.installed import blaming_plugins
from reportgen.writers.html import HtmlWriter
from reportgen.writers.outputs import Outputs
from reportgen.writers.pictures import Painter

_DOTS_PER_INCH = 150  # of a figure that the user saves as pixels
# A notebook's own style sets the fonts and colours, in a light theme or a dark one.
_STYLE = """
.reportgen { max-width: 52em; }
.reportgen .scroll { overflow-x: auto; }
.reportgen figure { margin: 1em 0; }
.reportgen img { max-width: 100%; background: white; }
.reportgen li p { margin: 0.3em 0; }
.reportgen table { margin-left: 0; border-collapse: collapse; }
.reportgen thead { border-bottom: 1px solid; }
.reportgen th, .reportgen td { padding: 0.2em 0.6em; text-align: right; }
.reportgen .text { text-align: left; }
"""


class _ShownFigure(Figure):
    """A notebook shows this figure even where pyplot has never been imported."""

    def _repr_svg_(self) -> str:
        with styled():
            return saved(self, "svg").decode()


class Figures(Mapping[str, Figure]):
    """Holds a report's figures by label.

    Each is drawn once, so that a user's changes to it stay.
    """

    def __init__(self, outputs: Outputs) -> None:
        document, self._outputs = outputs.document, outputs
        unprinted = (one for one in document.unprinted if isinstance(one, tree.Figure))
        self._by_label = {
            label: figure
            for figure in (*document.figures, *unprinted)
            for label in (figure.label, *figure.aliases)
        }
        self._drawn: dict[str, Figure] = {}

    def __getitem__(self, label: str) -> Figure:
        if label not in self:
            raise KeyError(f"there is no figure {label!r}. {suggestion(str(label), list(self))}")
        figure = self._by_label[label]
        if figure.label not in self._drawn:
            with blaming_plugins(), styled(self._outputs.typefaces.fallback_files):
                drawn = draw(figure.draw, figure_class=_ShownFigure)
            drawn.set_dpi(_DOTS_PER_INCH)
            self._drawn[figure.label] = drawn
        return self._drawn[figure.label]

    def __contains__(self, label: object) -> bool:
        return label in self._by_label

    def __iter__(self) -> Iterator[str]:
        return iter(self._by_label)

    def __len__(self) -> int:
        return len(self._by_label)

    def __repr__(self) -> str:
        return f"<figures {', '.join(map(repr, self))}>"


def _self_contained(block: tree.Block, labels: set[str]) -> tree.Block:
    """Takes out the references to anything but these labels."""

    def kept(content: list[tree.Inline]) -> list[tree.Inline]:
        return without_absent(content, lambda label: label not in labels, "the full report")

    match block:
        case tree.Paragraph():
            return replace(block, content=kept(block.content))
        case tree.Bullets():
            items = [[_self_contained(one, labels) for one in item] for item in block.items]
            return replace(block, items=items)
        case tree.Table():
            whole = block.whole_caption and kept(block.whole_caption)
            return replace(block, caption=kept(block.caption), whole_caption=whole)
        case tree.Figure():
            return replace(block, caption=kept(block.caption))
    return block


def _in_full_layout(outputs: Outputs) -> Outputs:
    """Only the full layout has a first page of its own."""
    study = outputs.evaluation.study
    if study.spec.layout == "full":
        return outputs
    study = replace(study, spec=study.spec.model_copy(update={"layout": "full"}))
    return Outputs(replace(outputs.evaluation, study=study), outputs.folder)


def first_page(outputs: Outputs, warnings: list[str]) -> str:
    """Returns the findings, their caveats and their table or figure as a piece of HTML."""
    outputs = _in_full_layout(outputs)
    findings = outputs.document.body[0]
    labels = {one.label for one in findings.blocks if isinstance(one, tree.Table | tree.Figure)}
    blocks = [_self_contained(block, labels) for block in findings.blocks]
    body = [replace(findings, blocks=blocks)]
    page = replace(outputs.document, abstract=[], body=body, appendix=[])
    fallbacks = outputs.typefaces.fallback_files if page.figures else []
    pictures = Painter(outputs.workers, for_pdf=False).finish(page, fallbacks)
    content = str(HtmlWriter(page, outputs.templates, True, pictures).blocks(blocks))
    if warnings:
        items = "".join(f"<li>{escape(line)}</li>" for line in warnings)
        content += f"<p><b>Warnings</b></p><ul>{items}</ul>"
    # The last two classes keep a notebook from reading dollar signs as mathematics.
    return (
        f'<div class="reportgen tex2jax_ignore mathjax_ignore"><style>{_STYLE}</style>'
        f"<h3>{escape(page.title)}</h3>{content}</div>"
    )
