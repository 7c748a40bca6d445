"""Page one: the findings and their caveats, in words."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace

from reportgen.document.builder import SectionBuilder
from reportgen.document.plain import plain
from reportgen.document.references import without_absent
from reportgen.document.tree import Bullets, Stated, Text, inlines
from reportgen.engine.findings import Finding, Place, Priority
from reportgen.layout.selection import disagreements, for_page_one, general_caveats
from reportgen.layout.wording import Wording


@dataclass(frozen=True)
class FrontPage:
    findings: list[Stated]
    caveats: list[Stated]  # each once; `of` names its findings
    chosen: list[Finding]


def _place(finding: Finding) -> Place | None:
    return Place(finding.analysis, finding.keys) if finding.analysis else None


def _worded(finding: Finding, wording: Wording) -> list[Stated]:
    stated = wording.state(finding.statement, _place(finding))
    if finding.analysis and finding.priority is not Priority.DECISION:
        limits = wording.outcomes[finding.analysis].restriction(wording.evaluation.study)
        if opening := wording.root.render("restriction", *limits):
            prefix = [*inlines(opening), Text(" ")]
            return [replace(one, content=[*prefix, *one.content]) for one in stated]
    return stated


def _caveats(finding: Finding, wording: Wording) -> list[Stated]:
    statements = list(finding.caveats)
    if together := finding.all_caveats:
        is_own = wording.prose.is_overridden(wording.template(finding.analysis), together.macro)
        statements = [together] if is_own else [*statements, together]
    return [
        replace(caveat, is_caveat=True)
        for statement in statements
        for caveat in wording.state(statement, _place(finding))
    ]


def _merged(stated: Iterable[Stated]) -> list[Stated]:
    """Each text once, and each with an id of its own."""
    by_text: dict[tuple[object, ...], Stated] = {}
    uses: Counter[str] = Counter()
    for one in stated:
        if first := by_text.get(tuple(one.content)):
            by_text[tuple(one.content)] = replace(first, of=(*first.of, *one.of))
        else:
            uses[one.id] += 1
            unique = one.id if uses[one.id] == 1 else f"{one.id}-{uses[one.id]}"
            by_text[tuple(one.content)] = replace(one, id=unique)
    return list(by_text.values())


def front_page(wording: Wording) -> FrontPage:
    evaluation = wording.evaluation
    chosen = for_page_one(evaluation)
    # An author who words a finding has always had it on page one.
    chosen += [
        finding
        for finding in evaluation.findings
        if finding.id not in {one.id for one in chosen}
        and wording.prose.is_overridden(wording.template(finding.analysis), finding.statement.macro)
    ]
    worded = [(finding, _worded(finding, wording)) for finding in chosen]
    findings = _merged(one for _, stated in worded for one in stated)
    ids = {tuple(one.content): one.id for one in findings}
    caveats = [
        replace(caveat, of=tuple(ids[tuple(one.content)] for one in stated))
        for finding, stated in worded
        for caveat in _caveats(finding, wording)
    ]
    general = (one for caveat in general_caveats(evaluation) for one in wording.state(caveat))
    caveats += [replace(one, is_caveat=True) for one in general]
    return FrontPage(findings, _merged(caveats), chosen)


def show_front_page(section: SectionBuilder, front: FrontPage, wording: Wording) -> None:
    section.blocks.append(Bullets([[finding] for finding in front.findings]))
    if front.caveats:
        section.say("caveats_heading")
        section.blocks.append(Bullets([[caveat] for caveat in front.caveats]))
    said = "".join(plain(line.content) for line in [*front.findings, *front.caveats])
    if " ≻ " in said:  # an author's template may write an order in signs
        section.say("order_key", "{" in said)


def show_at_a_glance(section: SectionBuilder, front: FrontPage, wording: Wording) -> None:
    """The exhibit of the first analysis on page one that has one."""
    for name in (finding.analysis for finding in front.chosen if finding.analysis):
        outcome = wording.outcomes[name]
        if show := outcome.analysis.at_a_glance:
            own = replace(section, template=wording.template(name))
            show(own, outcome, wording.evaluation.study)
            return


def show_other_findings(front: FrontPage, wording: Wording) -> None:
    """Those without a place on page one open their own sections, each with its caveats."""
    on_page_one = {finding.id for finding in front.chosen}
    names = {finding.analysis for finding in front.chosen}
    for first, second, finding in disagreements(wording.evaluation):
        later = wording.section_of(Place(second))
        if later and later.is_printed and not names.issuperset([first, second]):
            later.blocks[:0] = wording.state(finding.statement)
    for finding in reversed(wording.evaluation.findings):
        place = _place(finding)
        section = wording.section_of(place) if place else None
        if section and section.is_printed and finding.id not in on_page_one:
            stated = _merged([*_worded(finding, wording), *_caveats(finding, wording)])
            section.blocks[:0] = [
                replace(one, content=without_absent(one.content, section.label.__eq__, "here"))
                for one in stated
            ]
