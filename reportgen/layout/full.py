"""The full layout's sections, in order."""

from reportgen.document.markup import from_author
from reportgen.document.tree import Document, Listing
from reportgen.engine.environment import Environment, shareable_content
from reportgen.layout.data_section import show_data
from reportgen.layout.data_tables import show_files, show_values
from reportgen.layout.finishing import finish
from reportgen.layout.front_page import (
    front_page,
    show_at_a_glance,
    show_front_page,
    show_other_findings,
)
from reportgen.layout.results import show_methods, show_notes, show_results
from reportgen.layout.wording import Wording
from reportgen.spec.whole import WholeSpec
from reportgen.spec.yaml_file import write_yaml

_BODY = ("findings", "introduction", "data", "methods", "results")
_APPENDIX = ("details", "values", "reproducing")


def _spec_listing(spec: WholeSpec, environment: Environment) -> str:
    content = shareable_content(spec) | environment.file_keys
    for entry in content.get("analyses", []):
        entry.pop("note", None)
    for index, claim in enumerate(content.get("hypotheses", [])):
        content["hypotheses"][index] = dict.fromkeys(("id", "algorithm", "against")) | claim
    for key, bare in (("analyses", "kind"), ("algorithms", "name")):
        if key in content:
            content[key] = [entry[bare] if len(entry) == 1 else entry for entry in content[key]]
    keys = [key for key in type(spec).model_fields if key not in ("abstract", "introduction")]
    return write_yaml({key: content[key] for key in keys if key in content}).rstrip("\n")


def full_document(wording: Wording, environment: Environment, is_embedded: bool) -> Document:
    evaluation, root = wording.evaluation, wording.root
    sections = {name: root.section(root.words(f"{name}_title"), name) for name in _BODY + _APPENDIX}

    show_results(sections["results"], wording)
    front = front_page(wording)
    show_front_page(sections["findings"], front, wording)
    show_at_a_glance(sections["findings"], front, wording)
    show_other_findings(front, wording)
    show_notes(sections["results"], wording)
    sections["details"].blocks.extend(wording.draft.details)
    sections["introduction"].blocks.extend(from_author(evaluation.spec.introduction))
    show_data(sections["data"], evaluation)
    show_methods(sections["methods"], evaluation)
    show_values(sections["values"], evaluation)
    show_files(sections["reproducing"], evaluation.study.provenance)
    sections["reproducing"].say("reproducing", environment.versions, is_embedded)
    sections["reproducing"].blocks.append(Listing(_spec_listing(evaluation.spec, environment)))
    return finish(wording, environment, root.blocks[: len(_BODY)], root.blocks[len(_BODY) :])
