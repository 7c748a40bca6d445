"""A study's own nouns, and the names in which they must not be touched."""

from collections.abc import Iterator

from reportgen.document.nouns import OwnWords
from reportgen.engine.study import Study


def _names(study: Study) -> Iterator[str | None]:
    spec, data = study.spec, study.data
    yield from (*data.algorithms, *study.labels(data.algorithms), *data.datasets)
    yield from (*data.instances.names, *data.status.names, *data.facts.classes.tolist())
    for name, measure in spec.measures.items():
        yield from (name, measure.label, measure.unit)
    yield from (*spec.parameters, study.provenance.budget_unit)
    yield from (level for levels in data.levels.values() for level in levels.values())
    yield from (one.setting for one in data.tuned.chosen) if data.tuned else ()
    yield from (claim.id for claim in spec.hypotheses)
    yield from (file.name for file in study.provenance.files)
    for outcome in study.outcomes.values():
        yield from (outcome.name, outcome.options.title)


def own_words(study: Study) -> OwnWords:
    return OwnWords.of(dict(study.spec.nouns), filter(None, _names(study)))
