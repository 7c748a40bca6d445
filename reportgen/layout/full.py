"""The document's sections, in order."""

from collections import Counter, defaultdict
from dataclasses import replace
from typing import Any

from reportgen.analyses.arrangement import order_text
from reportgen.document import formats
from reportgen.document.builder import Draft, SectionBuilder
from reportgen.document.markup import from_author
from reportgen.document.plain import plain
from reportgen.document.prose import Prose, Templates
from reportgen.document.tree import Block, Bullets, Document, Listing, Ref, Section, Text, inlines
from reportgen.engine.analysis import Study
from reportgen.engine.environment import Environment, shareable_content
from reportgen.engine.running import Evaluation
from reportgen.errors import fault
from reportgen.layout.data_tables import show_data, show_files, show_values
from reportgen.names import slug
from reportgen.spec.yaml_file import write_yaml
from reportgen.spec_file import Spec

_TEMPLATE = "document.md.j2"
_BODY = ("findings", "introduction", "data", "methods", "results")
_APPENDIX = ("details", "values", "reproducing")


def _prose(evaluation: Evaluation, templates: Templates) -> Prose:
    study = evaluation.study

    def algorithms(names: list[str], word: str = "and") -> str:
        return formats.series(study.labels(names), word=word)

    def pairs(named: list[tuple[str, str]], most: int = 6) -> str:
        return formats.series((" < ".join(study.labels(pair)) for pair in named), most)

    def in_unit(text: str, measure: str) -> str:
        unit = study.spec.measures[measure].unit
        return text + (f"\xa0{unit}" if unit else "")

    filters: dict[str, Any] = {
        "alg": study.label,
        "algs": algorithms,
        "pairs": pairs,
        "order": lambda tiers: order_text(tiers, study),
        "measure": study.measure_label,
        "with_unit": study.with_unit,
        "amount": lambda value, measure, *digits: in_unit(formats.number(value, *digits), measure),
        "exact_amount": lambda value, measure: in_unit(formats.exact(value), measure),
    }
    return Prose(templates, filters, {"spec": study.spec, "data": evaluation.summary})


def _template(kind: str) -> str:
    return f"analyses/{kind}.md.j2"


def _show_results(results: SectionBuilder, study: Study) -> dict[str, dict[str, str]]:
    """Returns each analysis's label and its name in a sentence."""
    repeats = Counter(outcome.kind for outcome in study.outcomes.values())
    named: dict[str, dict[str, str]] = {}
    for name, outcome in study.outcomes.items():
        section, options = replace(results, template=_template(outcome.kind)), outcome.options
        suffix = f" “{name}”" if repeats[outcome.kind] > 1 and name != outcome.kind else ""
        title = options.title or section.words("title", options) + suffix
        section = section.section(title, slug(name))
        section.blocks.extend(from_author(options.note))
        earlier = len(section.draft.findings)
        outcome.analysis.present(section, outcome, study)
        if opening := results.render("restriction", *outcome.restriction(study)):
            prefix = [*inlines(opening), Text(" ")]
            for finding in section.draft.findings[earlier:]:
                finding.content[:0] = prefix
        words = section.words("mention", options) + suffix
        if repeats[outcome.kind] > 1 and not suffix:
            is_first = all(study.outcomes[other].kind != outcome.kind for other in named)
            words = f"first {words}" if is_first else f"{words} “{name}”"
        named[name] = {"label": section.label, "words": words}
    return named


def _show_methods(methods: SectionBuilder, evaluation: Evaluation) -> None:
    by_kind = defaultdict(list)
    for outcome in evaluation.study.outcomes.values():
        by_kind[outcome.kind].append(outcome)
    if evaluation.choices:
        methods.say("chosen")
    reasons: list[list[Block]] = []
    for choice in evaluation.choices:
        section = replace(methods, template=_template(choice.kind))
        if not choice.skipped_because:
            reasons.append(section.render("why"))
        elif choice.kind not in by_kind:
            reasons.append(methods.render("skipped", choice))
    methods.blocks.extend([Bullets(reasons)] if reasons else [])
    methods.say("conventions", any(hasattr(o[0].results[0], "unbeaten") for o in by_kind.values()))
    for kind, outcomes in by_kind.items():
        section = replace(methods, template=_template(kind))
        section = section.part(section.words("methods_title"), kind)
        results = [result for outcome in outcomes for result in outcome.results]
        section.say("methods", [outcome.options for outcome in outcomes], results)


def _show_disagreements(
    section: SectionBuilder, evaluation: Evaluation, named: dict[str, Any]
) -> None:
    by_pair = defaultdict(list)
    for found in evaluation.disagreements:
        by_pair[found.first, found.second].append(found)
    for (first, second), found_all in by_pair.items():
        section.finding("disagreement", named[first], named[second], found_all)


def _spec_listing(spec: Spec, environment: Environment) -> str:
    content = shareable_content(spec) | environment.file_keys
    for entry in content.get("analyses", []):
        entry.pop("note", None)
    for index, claim in enumerate(content.get("hypotheses", [])):
        content["hypotheses"][index] = dict.fromkeys(("id", "algorithm", "against")) | claim
    for key, bare in (("analyses", "kind"), ("algorithms", "name")):
        if key in content:
            content[key] = [entry[bare] if len(entry) == 1 else entry for entry in content[key]]
    keys = [key for key in Spec.model_fields if key not in ("abstract", "introduction")]
    return write_yaml({key: content[key] for key in keys if key in content}).rstrip("\n")


def _check_references(document: Document, templates: Templates) -> None:
    for node in inlines(document.blocks):
        if isinstance(node, Ref) and node.label not in document.numbers:
            cause = f"a template refers to {node.label!r}, which is not in this document."
            if templates.own:
                raise fault(str(templates.own), None, f"{cause} Correct it.")
            raise KeyError(cause)  # a bug in the bundled templates


def compose(
    evaluation: Evaluation, environment: Environment, templates: Templates, is_embedded: bool
) -> Document:
    spec, study = evaluation.spec, evaluation.study
    draft = Draft(_prose(evaluation, templates))
    root = SectionBuilder(draft, _TEMPLATE, "", (), [])
    pages = {name: root.section(root.words(f"{name}_title"), name) for name in _BODY + _APPENDIX}
    draft.labels |= {"references", "downloads", "contents"}

    named = _show_results(pages["results"], study)
    pages["details"].blocks.extend(draft.details)
    pages["introduction"].blocks.extend(from_author(spec.introduction))
    show_data(pages["data"], evaluation)
    _show_methods(pages["methods"], evaluation)
    show_values(pages["values"], evaluation)
    show_files(pages["reproducing"], study.provenance)
    pages["reproducing"].say("reproducing", environment.versions, is_embedded)
    pages["reproducing"].blocks.append(Listing(_spec_listing(spec, environment)))

    front = pages["findings"]
    _show_disagreements(front, evaluation, named)
    findings = [*draft.decisions, *draft.findings]
    front.caveat("caveats", study.provenance)
    front.blocks.append(Bullets([[finding] for finding in findings]))
    if draft.caveats:
        front.say("caveats_heading")
        front.blocks.append(Bullets([[caveat] for caveat in draft.caveats]))
    said = "".join(plain(line.content) for line in [*findings, *draft.caveats])
    if any(
        f"{study.label(name)}{close} < " in said
        for name in study.data.algorithms
        for close in ("", "}")
    ):
        front.say("order_key", "{" in said)

    sections = [block for block in root.blocks if isinstance(block, Section) and block.blocks]
    document = Document(
        title=spec.title,
        authors=[] if spec.anonymous else spec.authors,
        date=environment.date,
        paper=spec.paper,
        abstract=from_author(spec.abstract),
        findings=findings,
        caveats=draft.caveats,
        body=[section for section in sections if section.label in _BODY],
        appendix=[section for section in sections if section.label in _APPENDIX],
    )
    _check_references(document, templates)
    return document
