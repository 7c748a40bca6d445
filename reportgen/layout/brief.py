"""The brief layout: one section for a paper, with findings, methods and the main exhibits."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from reportgen.document.builder import SectionBuilder
from reportgen.document.markup import from_author
from reportgen.document.tree import (
    Block,
    Bullets,
    Conclusion,
    Document,
    Figure,
    Inline,
    Paragraph,
    Ref,
    Section,
    Table,
    Text,
    inlines,
    walk,
)
from reportgen.engine.environment import Environment
from reportgen.engine.findings import Priority
from reportgen.layout.data_section import show_overview
from reportgen.layout.data_tables import show_files, show_values
from reportgen.layout.finishing import finish
from reportgen.layout.front_page import (
    FrontPage,
    front_page,
    show_at_a_glance,
    show_front_page,
    show_other_findings,
)
from reportgen.layout.results import by_kind, options_and_results, show_notes, show_results
from reportgen.layout.wording import Wording, template_of

_TEMPLATE = "brief.md.j2"


def _exhibits(blocks: Sequence[Block]) -> list[Table | Figure]:
    return [block for block in walk(blocks) if isinstance(block, Table | Figure)]


def _flattened(blocks: Sequence[Block]) -> list[Block]:
    return [
        inner
        for block in blocks
        for inner in (_flattened(block.blocks) if isinstance(block, Section) else [block])
    ]


def _first_exhibits(blocks: Sequence[Block], above: str = "") -> Iterator[tuple[str, str]]:
    """Pair each section with its first exhibit, or else with that of the section around it."""
    for part in (block for block in blocks if isinstance(block, Section)):
        first = next((one.label for one in _exhibits(part.blocks)), above)
        if first:
            yield part.label, first
        direct = (one.label for one in part.blocks if isinstance(one, Table | Figure))
        yield from _first_exhibits(part.blocks, next(direct, above))


def _trim(blocks: list[Block], front: FrontPage, wording: Wording) -> list[Conclusion]:
    """Take out what only repeats the answer in other words, and return the caveats.

    A second test keeps its finding, but not the sentences for which that had no room.
    """
    chosen = {finding.id for finding in front.chosen}
    surplus = set()
    for finding in (one for one in wording.evaluation.findings if one.id not in chosen):
        surplus |= {replace(finding, statement=one).id for one in finding.sentences}
        surplus -= {finding.id}
        if finding.priority is Priority.DESCRIPTION:
            surplus.add(finding.id)
    caveats = [one for one in walk(blocks) if isinstance(one, Conclusion) and one.is_caveat]
    for part in [block for block in walk(blocks) if isinstance(block, Section)]:
        part.blocks[:] = [
            one
            for one in part.blocks
            if not (isinstance(one, Conclusion) and (one.is_caveat or one.id in surplus))
        ]
    return list({tuple(caveat.content): caveat for caveat in caveats}.values())


def _redirected(block: Block, targets: dict[str, str]) -> Block:
    """References to a section lead to its first exhibit, unless the text names that already."""
    if isinstance(block, Bullets):
        return replace(block, items=[[_redirected(b, targets) for b in one] for one in block.items])
    if not isinstance(block, Paragraph):
        return block
    content = list(block.content)
    for index, node in enumerate(content):
        if isinstance(node, Ref) and (to := targets.get(node.label)) and Ref(to) not in content:
            content[index] = Ref(to)
    return replace(block, content=content)


def _methods(
    section: SectionBuilder, wording: Wording, environment: Environment, unnamed: list[str]
) -> Paragraph:
    said = replace(wording.root, blocks=[])
    show_overview(said, wording.evaluation)
    blocks = [*section.render("opening"), *said.blocks, *section.render("conventions")]
    for kind, outcomes in by_kind(wording.evaluation).items():
        own = replace(section, template=template_of(kind))
        blocks += own.render("brief_methods", *options_and_results(outcomes))
    if unnamed:
        blocks += section.render("other_exhibits", unnamed)
    blocks += section.render("closing", environment.versions)
    content: list[Inline] = []
    for block in blocks:
        content += [Text(" "), *inlines([block])] if content else inlines([block])
    return Paragraph(content)


def brief_document(wording: Wording, environment: Environment, is_embedded: bool) -> Document:
    evaluation, root = wording.evaluation, wording.root
    section = replace(root, template=_TEMPLATE)
    section = section.section(section.words("title"), "findings")
    # The full layout's sections are built too, so that every exhibit has its usual file.
    results, values, files = (
        replace(root.section(name, name), is_brief=True)
        for name in ("results", "values", "reproducing")
    )
    for name in ("introduction", "data", "methods", "details"):
        wording.draft.claim(name)

    show_results(results, wording)
    front, findings = front_page(wording), replace(section, template=root.template)
    section.blocks.extend(from_author(evaluation.spec.introduction))
    show_other_findings(front, wording)
    caveats = _trim(results.blocks, front, wording)
    targets = dict(_first_exhibits([*results.blocks, *wording.draft.details]))
    show_front_page(findings, replace(front, caveats=[*front.caveats, *caveats]), wording)
    show_at_a_glance(replace(findings, is_brief=True).unprinted(), front, wording)
    show_notes(results, wording)
    show_values(values.unprinted(), evaluation)
    show_files(files.unprinted(), evaluation.study.provenance)

    evidence = [*results.blocks, *wording.draft.details]
    text: list[Block] = [
        block for block in _flattened(evidence) if not isinstance(block, Table | Figure)
    ]
    text = [_redirected(block, targets) for block in [*section.blocks, *text]]
    # A journal wants every table and figure named in the text.
    named = set(inlines(text))
    exhibits = _exhibits([*text, *evidence])
    others = [one.label for one in exhibits if Ref(one.label) not in named]
    methods = _methods(section, wording, environment, others)
    section.blocks[:] = [*text, methods, *_exhibits(evidence)]
    return finish(wording, environment, root.blocks[:1], [])
