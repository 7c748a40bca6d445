"""Putting findings and caveats into words, with or without a document around them."""

from collections import Counter
from functools import cached_property

from reportgen.document import formats
from reportgen.document.builder import Draft, SectionBuilder
from reportgen.document.dialect import Filters
from reportgen.document.prose import Prose
from reportgen.document.templates import Templates
from reportgen.document.tree import Conclusion, Paragraph
from reportgen.engine.findings import Mention, Place, Statement
from reportgen.engine.quoting import Quotations
from reportgen.engine.results_file import computed
from reportgen.engine.running import Evaluation
from reportgen.engine.study import Study
from reportgen.layout.own_words import own_words
from reportgen.names import slug
from reportgen.stats.common import Interval

DOCUMENT = "document.md.j2"


def template_of(kind: str) -> str:
    return f"analyses/{kind}.md.j2"


def _filters(study: Study) -> Filters:
    def algorithms(names: list[str], word: str = "and") -> str:
        return formats.series(study.labels(names), word=word)

    def pairs(named: list[tuple[str, str]], most: int = 6) -> str:
        return formats.series((" over ".join(study.labels(pair)) for pair in named), most)

    def bare_difference(value: float, measure: str, interval: Interval | None = None) -> str:
        notation = study.notation(measure)
        if notation.digits is None:
            return formats.supported(value, interval, notation.factor)
        return notation.bare_difference(value)

    def difference(value: float, measure: str, interval: Interval | None = None) -> str:
        notation = study.notation(measure)
        unit = (
            " percentage points" if notation.percent else notation.unit and f"\xa0{notation.unit}"
        )
        return bare_difference(value, measure, interval) + (unit or "")

    return {
        "alg": study.label,
        "algs": algorithms,
        "pairs": pairs,
        "order": lambda tiers: formats.order([study.labels(tier) for tier in tiers]),
        "in_words": lambda tiers: "; then ".join(map(algorithms, tiers)),
        "measure": study.measure_label,
        "with_unit": study.with_unit,
        "amount": lambda value, measure, *digits: study.notation(measure).amount(value, *digits),
        "bare": lambda value, measure, *digits: study.notation(measure).bare(value, *digits),
        "exact_amount": lambda value, measure: study.notation(measure).exact_amount(value),
        "difference": difference,
        "bare_difference": bare_difference,
    }


class Wording:
    """References resolve to the sections that have been built in `draft`."""

    def __init__(self, evaluation: Evaluation, templates: Templates) -> None:
        self.evaluation, self.outcomes = evaluation, evaluation.study.outcomes
        names: dict[str, object] = {"spec": evaluation.spec, "data": evaluation.summary}
        self._quotations = Quotations(computed(evaluation))
        filters, nouns = _filters(evaluation.study), own_words(evaluation.study)
        self.prose = Prose(templates, filters, names, self._quotations.origin, nouns)
        self.draft = Draft(self.prose)
        self.root = SectionBuilder(self.draft, DOCUMENT)

    def template(self, analysis: str | None) -> str:
        return template_of(self.outcomes[analysis].kind) if analysis else DOCUMENT

    def section_of(self, place: Place) -> SectionBuilder | None:
        evidence = self.draft.evidence
        return evidence.get((place.analysis, *place.keys)) or evidence.get((place.analysis,))

    def _label(self, place: Place) -> str:
        section = self.section_of(place)
        return section.label if section else slug(place.analysis)

    def advice(self, statement: Statement, place: Place | None) -> list[Conclusion]:
        """Words the macro NAME_advice, if any, which tells the author what to do."""
        place, macro = statement.place or place, f"{statement.macro}_advice"
        template = self._template_for(statement, place)
        if not self.prose.find(template, macro):
            return []
        return self.state(Statement(macro, *statement.arguments, template=template), place)

    def _template_for(self, statement: Statement, place: Place | None) -> str:
        return statement.template or self.template(place.analysis if place else None)

    @cached_property
    def _repeats(self) -> Counter[str]:
        return Counter(outcome.kind for outcome in self.outcomes.values())

    def _suffix(self, name: str) -> str:
        kind = self.outcomes[name].kind
        return f" “{name}”" if self._repeats[kind] > 1 and name != kind else ""

    def title(self, name: str) -> str:
        options = self.outcomes[name].options
        words = self.prose.words(self.template(name), "title", options)
        return options.title or words + self._suffix(name)

    def _mention(self, name: str) -> str:
        outcome = self.outcomes[name]
        words = self.prose.words(self.template(name), "mention", outcome.options)
        if self._repeats[outcome.kind] == 1 or name != outcome.kind:
            return words + self._suffix(name)
        first = next(one for one in self.outcomes.values() if one.kind == outcome.kind)
        return f"first {words}" if first is outcome else f"{words} “{name}”"

    def _argument(self, value: object) -> object:
        if isinstance(value, Mention):
            label = self._label(Place(value.analysis))
            return {"label": label, "words": self._mention(value.analysis)}
        if isinstance(value, list | tuple) and any(isinstance(v, Mention | tuple) for v in value):
            return type(value)(map(self._argument, value))
        return self._label(value) if isinstance(value, Place) else value

    def state(self, statement: Statement, place: Place | None = None) -> list[Conclusion]:
        """Gives one for each paragraph. Without a place, the macro is the document's."""
        place = statement.place or place
        template = self._template_for(statement, place)
        arguments = list(map(self._argument, statement.arguments))
        label = self._label(place) if place else ""
        self._quotations.take()
        blocks = self.prose.blocks(template, statement.macro, label, *arguments)
        paths = self._quotations.take()
        name = "/".join(
            [place.analysis, *place.keys, statement.macro] if place else [statement.macro]
        )
        return [
            Conclusion(one.content, name, paths) for one in blocks if isinstance(one, Paragraph)
        ]
