"""The layouts, by the spec's word for them."""

from collections.abc import Callable

from reportgen.document.templates import Templates
from reportgen.document.tree import Document, Figure
from reportgen.engine.environment import Environment
from reportgen.engine.running import Evaluation
from reportgen.layout.brief import brief_document
from reportgen.layout.full import full_document
from reportgen.layout.wording import Wording

_LAYOUTS = {"full": full_document, "brief": brief_document}


def compose(
    evaluation: Evaluation,
    environment: Environment,
    templates: Templates,
    is_embedded: bool,
    on_figure: Callable[[Figure], None] = lambda figure: None,
) -> Document:
    wording = Wording(evaluation, templates)
    wording.draft.on_figure = on_figure
    return _LAYOUTS[evaluation.spec.layout](wording, environment, is_embedded)
