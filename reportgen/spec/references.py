"""Checks that the names used in one part of a spec are defined in another.

They read plain content, not models, so that they also run beside a spec's other mistakes.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from reportgen.errors import KeyPath, suggestion
from reportgen.release_names import builds_called
from reportgen.spec.content import Content, Faults, entries, mapping, names_in, repeats, unknown
from reportgen.spec.data_faults import data_faults
from reportgen.spec.fields import Model
from reportgen.spec.hypotheses import Hypothesis
from reportgen.spec.markers import Referent, RefersTo, SetByFlag, marks_of
from reportgen.spec.options import Options

Known = dict[Referent, list[str]]


@dataclass(frozen=True)
class Vocabulary:
    """Holds what the spec may say in an analysis of one kind."""

    options: type[Options]
    exhibits: list[str]


def _faults_in(path: KeyPath, entry: Content, model: type[Model], known: Known) -> Faults:
    for key, field in model.model_fields.items():
        for mark in marks_of(field) if key in entry else ():
            if isinstance(mark, type) and issubclass(mark, Model):
                yield from _faults_in((*path, key), mapping(entry[key]), mark, known)
            if not (isinstance(mark, RefersTo) and mark.what in known):
                continue
            names = known[mark.what]
            allowed = [*names, *mark.keywords, *mark.yielding]
            if SetByFlag() in marks_of(field):  # a build, which a hash or date may stand for
                allowed += [text for text in names_in(entry[key]) if builds_called(text, names)]
            yield from unknown(path, entry, key, mark.what, allowed)
            for word in set(mark.keywords) & set(names) & set(names_in(entry[key])):
                clash = f"{key}: {word!r} is both a keyword and an {mark.what}."
                yield (*path, key), f"{clash} Rename the {mark.what}."


def _analyses(
    content: Content, kinds: Mapping[str, Vocabulary]
) -> Iterator[tuple[KeyPath, Content, Vocabulary]]:
    for path, entry in entries(content, "analyses", "kind"):
        yield path, entry, kinds.get(str(entry.get("kind")), Vocabulary(Options, []))


def unknown_names(content: Content, kinds: Mapping[str, Vocabulary], known: Known) -> Faults:
    """Checks the hypotheses and analyses, for those sorts of name that are `known`."""
    for path, claim in entries(content, "hypotheses", "id"):
        yield from _faults_in(path, claim, Hypothesis, known)
    for path, entry, kind in _analyses(content, kinds):
        yield from _faults_in(path, entry, kind.options, known)


def _analysis_faults(content: Content, kinds: Mapping[str, Vocabulary]) -> Faults:
    earlier: list[tuple[KeyPath, object]] = []
    for path, entry, kind in _analyses(content, kinds):
        ids = names_in([name for _, name in earlier])
        yield from _faults_in(path, entry, kind.options, {"earlier analysis": ids})
        if kind.exhibits:
            yield from unknown(path, entry, "show", "exhibit", kind.exhibits)
        for key, field in kind.options.model_fields.items():
            if any(isinstance(mark, RefersTo) for mark in marks_of(field)):
                yield from repeats([((*path, key), entry.get(key))], f"{key}:", "Name it once.")
        earlier.append((path, entry.get("id") or entry.get("kind")))
    yield from repeats(earlier, "analysis", "Give each its own `id`.")


def reference_faults(content: Content, kinds: Mapping[str, Vocabulary]) -> Faults:
    """Finds every fault that can be told without reading the data."""
    claims = entries(content, "hypotheses", "id")
    ids = [(path, claim.get("id")) for path, claim in claims]
    known: Known = {"hypothesis": names_in([name for _, name in ids])}
    if measures := names_in(mapping(content.get("measures"))):
        known["measure"] = measures
        yield from data_faults(content, measures)
    for path, claim in claims:
        if len(measures) > 1 and not claim.get("measure"):
            yield path, f"`measure` is missing, and there are several. {suggestion('', measures)}"

    algorithms = entries(content, "algorithms", "name")
    names = [(path, entry.get("name")) for path, entry in algorithms]
    labels = [(path, entry.get("label") or entry.get("name")) for path, entry in algorithms]
    yield from repeats(names, "algorithm", "Give each its own name and label.")
    yield from repeats(labels, "algorithm", "Give each its own name and label.")
    if algorithms:
        known["algorithm"] = names_in([name for _, name in names])

    yield from repeats(ids, "hypothesis", "Give each its own `id`.")
    yield from unknown_names(content, kinds, known)
    yield from _analysis_faults(content, kinds)
