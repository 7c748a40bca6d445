"""The analyses' own sections, and their methods."""

from collections import defaultdict
from dataclasses import replace

from reportgen.document.builder import SectionBuilder
from reportgen.document.markup import from_author
from reportgen.document.tree import Block, Bullets
from reportgen.engine.analysis import AnyOutcome
from reportgen.engine.running import Evaluation
from reportgen.layout.design import show_tuning
from reportgen.layout.wording import Wording, template_of
from reportgen.names import slug


def show_results(results: SectionBuilder, wording: Wording) -> None:
    study = wording.evaluation.study
    show_tuning(results, wording.evaluation)
    for name, outcome in study.outcomes.items():
        chosen, aside = outcome.options.show, outcome.analysis.set_aside(outcome, study)
        parent = results
        if aside:
            parent = replace(results, blocks=wording.draft.details, is_printed=not results.is_brief)
        section = replace(
            parent.section(wording.title(name), slug(name)),
            template=template_of(outcome.kind),
            analysis=name,
            exhibits=outcome.analysis.exhibits,
            chosen=chosen and tuple(chosen),
        )
        if aside:
            section.say(aside.macro, *aside.arguments)
        outcome.analysis.present(section.holds_evidence(), outcome, study)


def show_notes(results: SectionBuilder, wording: Wording) -> None:
    """An author's note stands first in its analysis's section."""
    for name, outcome in wording.outcomes.items():
        wording.draft.evidence[name,].blocks[:0] = from_author(outcome.options.note)


def by_kind(evaluation: Evaluation) -> dict[str, list[AnyOutcome]]:
    outcomes = defaultdict(list)
    for outcome in evaluation.study.outcomes.values():
        outcomes[outcome.kind].append(outcome)
    return outcomes


def options_and_results(outcomes: list[AnyOutcome]) -> tuple[list[object], list[object]]:
    """Gives the arguments of the macros `methods` and `brief_methods`."""
    return [one.options for one in outcomes], [r for one in outcomes for r in one.results]


def show_methods(methods: SectionBuilder, evaluation: Evaluation) -> None:
    kinds = by_kind(evaluation)
    reasons: list[list[Block]] = []
    for choice in evaluation.choices:
        if not choice.skipped_because:
            reasons.append(replace(methods, template=template_of(choice.kind)).render("why"))
        elif choice.kind not in kinds:
            reasons.append(methods.render("skipped", choice))
    if reasons:
        methods.say("chosen")
        methods.blocks.append(Bullets(reasons))
    methods.say("conventions", any(first.analysis.writes_orders for first, *_ in kinds.values()))
    for kind, outcomes in kinds.items():
        section = replace(methods, template=template_of(kind))
        section = section.part(section.words("methods_title"), kind)
        section.say("methods", *options_and_results(outcomes))
