"""The layouts, by the spec's word for them."""

from reportgen.document.templates import Templates
from reportgen.document.tree import Document
from reportgen.engine.environment import Environment
from reportgen.engine.running import Evaluation
from reportgen.layout.brief import brief_document
from reportgen.layout.full import full_document
from reportgen.layout.wording import Wording

_LAYOUTS = {"full": full_document, "brief": brief_document}


def compose(
    evaluation: Evaluation, environment: Environment, templates: Templates, is_embedded: bool
) -> Document:
    lay_out = _LAYOUTS[evaluation.spec.layout]
    return lay_out(Wording(evaluation, templates), environment, is_embedded)
