"""Page one: the findings and their caveats, in words."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import reduce
from itertools import takewhile

from reportgen.document.builder import SectionBuilder
from reportgen.document.plain import plain
from reportgen.document.references import without_absent
from reportgen.document.tree import Bullets, Conclusion, Inline, Text, inlines
from reportgen.engine.findings import Finding, Place, Priority, Statement
from reportgen.layout.selection import (
    disagreements,
    fairness_caveats,
    for_page_one,
    general_caveats,
    guessed,
)
from reportgen.layout.wording import Wording

MOST_WORDS = 60


@dataclass(frozen=True)
class FrontPage:
    findings: list[Conclusion]
    caveats: list[Conclusion]  # each once; `of` names its findings
    chosen: list[Finding]
    advice: list[str]  # for the author, on the console


def _place(finding: Finding) -> Place | None:
    return Place(finding.analysis, finding.keys) if finding.analysis else None


def _joined(first: Conclusion, second: Conclusion) -> Conclusion:
    content = [*first.content, Text(" "), *second.content]
    return replace(first, content=content, paths=(*first.paths, *second.paths))


def _prefixed(prefix: list[Inline], one: Conclusion) -> Conclusion:
    return replace(one, content=[*prefix, *one.content])


def _as_caveats(conclusions: Iterable[Conclusion]) -> list[Conclusion]:
    return [replace(one, is_caveat=True) for one in conclusions]


def _is_authors(finding: Finding, statement: Statement, wording: Wording) -> bool:
    return wording.prose.is_overridden(wording.template(finding.analysis), statement.macro)


def _sentences(
    finding: Finding, statements: Iterable[Statement], wording: Wording
) -> Iterator[Statement]:
    for statement in statements:
        if statement.parts and not _is_authors(finding, statement, wording):
            yield from _sentences(finding, statement.parts, wording)
        else:
            yield statement


def _restriction(finding: Finding, wording: Wording) -> list[Inline]:
    if not finding.analysis or finding.priority is Priority.DECISION:
        return []
    limits = wording.outcomes[finding.analysis].restriction(wording.evaluation.study)
    opening = wording.root.render("restriction", *limits)
    return [*inlines(opening), Text(" ")] if opening else []


@dataclass(frozen=True)
class _Worded:
    finding: list[Conclusion]
    caveats: list[Conclusion]
    details: list[Conclusion]  # the sentences for which the finding has no room


def _worded(finding: Finding, wording: Wording) -> _Worded:
    place, prefix = _place(finding), _restriction(finding, wording)
    caveats = [
        one for each in _caveat_statements(finding, wording) for one in wording.state(each, place)
    ]

    def on_its_own(statement: Statement) -> list[Conclusion]:
        return wording.state(statement.alone, place) if statement.is_vital else []

    statements = _sentences(finding, finding.sentences, wording)
    sentences = [(each, one) for each in statements for one in wording.state(each, place)]
    if not sentences or _is_authors(finding, finding.statement, wording):
        whole = wording.state(finding.statement, place)
        caveats[:0] = (one for each, _ in sentences for one in on_its_own(each))
        return _Worded([_prefixed(prefix, one) for one in whole], _as_caveats(caveats), [])
    kept = replace(_prefixed(prefix, sentences[0][1]), id=finding.id)
    vital: list[Conclusion] = []
    details: list[Conclusion] = []
    for statement, sentence in sentences[1:]:
        if (vital or details) and statement.alone is not statement:  # what it leans on may be gone
            sentence = reduce(_joined, on_its_own(statement) or [sentence])
        longer = _joined(kept, sentence)
        if len(plain(longer.content).split()) <= MOST_WORDS:
            kept = longer
        elif statement.is_vital:
            vital += on_its_own(statement)
        else:
            details.append(sentence)
    return _Worded([kept], _as_caveats(vital + caveats), details and [reduce(_joined, details)])


def _caveat_statements(finding: Finding, wording: Wording) -> list[Statement]:
    own, together = list(finding.caveats), finding.all_caveats
    if together:
        own = [together] if _is_authors(finding, together, wording) else [*own, together]
    return [*own, *fairness_caveats(finding, wording.evaluation.study)]


def _merged(conclusions: Iterable[Conclusion]) -> list[Conclusion]:
    """Gives each text once, and each with an id of its own."""
    by_text: dict[tuple[object, ...], Conclusion] = {}
    uses: Counter[str] = Counter()
    for one in conclusions:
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
        and _is_authors(finding, finding.statement, wording)
    ]
    worded = [_worded(finding, wording) for finding in chosen]
    findings = _merged(one for each in worded for one in each.finding)
    ids = {tuple(one.content): one.id for one in findings}
    guesses, general = guessed(evaluation), general_caveats(evaluation)

    def of_the_study(statements: list[Statement]) -> list[Conclusion]:
        return _as_caveats(one for each in statements for one in wording.state(each))

    own = [
        replace(caveat, of=tuple(ids[tuple(one.content)] for one in each.finding))
        for each in worded
        for caveat in each.caveats
    ]
    caveats = _merged([*of_the_study(guesses), *own, *of_the_study(general)])
    advised = [
        (one, _place(finding))
        for finding in chosen
        for one in (*finding.sentences, *_caveat_statements(finding, wording))
    ]
    advised += [(one, None) for one in general]
    advice = (plain(line.content) for one in advised for line in wording.advice(*one))
    return FrontPage(findings, caveats, chosen, list(dict.fromkeys(advice)))


def show_front_page(section: SectionBuilder, front: FrontPage, wording: Wording) -> None:
    section.blocks.append(Bullets([[finding] for finding in front.findings]))
    if front.caveats:
        section.say("caveats_heading")
        section.blocks.append(Bullets([[caveat] for caveat in front.caveats]))
    said = "".join(plain(line.content) for line in [*front.findings, *front.caveats])
    if " ≻ " in said:  # an author's template may write an order in signs
        section.say("order_key", "{" in said)


def show_at_a_glance(section: SectionBuilder, front: FrontPage, wording: Wording) -> None:
    """Shows the exhibit of the first analysis on page one that has one."""
    for name in (finding.analysis for finding in front.chosen if finding.analysis):
        outcome = wording.outcomes[name]
        if show := outcome.analysis.at_a_glance:
            own = replace(section, template=wording.template(name))
            show(own, outcome, wording.evaluation.study)
            return


def show_other_findings(front: FrontPage, wording: Wording) -> None:
    """Those without a place on page one open their own sections, each with its caveats."""
    on_page_one = {finding.id for finding in front.chosen}
    told = {tuple(caveat.content) for caveat in front.caveats}
    remarks = [
        (later, wording.state(finding.statement))
        for second, finding in disagreements(wording.evaluation)
        if finding.priority is Priority.ASIDE and (later := wording.section_of(Place(second)))
        if not later.is_brief
    ]
    for finding in reversed(wording.evaluation.findings):
        place = finding.statement.place or _place(finding)
        section = wording.section_of(place) if place else None
        if not (section and section.is_printed):
            continue
        worded = _worded(finding, wording)
        if finding.id in on_page_one:
            conclusions = [] if section.is_brief else worded.details
        elif finding.statement.place:  # a remark on that analysis, to follow its own finding
            remarks.append((section, worded.finding))
            continue
        else:
            caveats = (one for one in worded.caveats if tuple(one.content) not in told)
            conclusions = _merged([*worded.finding, *worded.details, *caveats])
        section.blocks[:0] = [
            replace(one, content=without_absent(one.content, section.label.__eq__, "here"))
            for one in conclusions
        ]

    for section, conclusions in remarks:
        if section.is_printed:
            end = sum(1 for _ in takewhile(lambda one: isinstance(one, Conclusion), section.blocks))
            section.blocks[end:end] = conclusions
