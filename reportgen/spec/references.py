"""Checks that the names used in one part of a spec are defined in another.

They read plain content, not models, so that they also run beside a spec's other mistakes.
"""

import re
from collections.abc import Iterator
from typing import Any

from reportgen.errors import KeyPath, suggestion
from reportgen.names import clean, fold
from reportgen.spec.fields import as_list
from reportgen.spec.sources import FACT_ROLES, KEY_ROLES, ROLES

Faults = Iterator[tuple[KeyPath, str]]
Content = dict[str, Any]

CAPTURE = re.compile(r"\{(\w+)\}")


def _mapping(value: Any) -> Content:
    return value if isinstance(value, dict) else {}


def _entries(content: Content, key: str, bare: str) -> list[tuple[KeyPath, Content]]:
    return [
        ((key, index), {bare: entry} if isinstance(entry, str) else _mapping(entry))
        for index, entry in enumerate(as_list(content.get(key) or []))
    ]


def _names(value: Any) -> list[str]:
    items = list(value) if isinstance(value, dict) else as_list(value)
    return [clean(item) for item in items if isinstance(item, str)]


def _unknown(path: KeyPath, entry: Content, key: str, what: str, known: list[str]) -> Faults:
    for index, name in enumerate(_names(entry.get(key))):
        if name not in known:
            step = name if isinstance(entry[key], dict) else index
            yield (
                (*path, key, step),
                f"{key}: there is no {what} {name!r}. {suggestion(name, known)}",
            )


def _repeats(named: list[tuple[KeyPath, Any]], what: str, remedy: str) -> Faults:
    seen = set()
    for path, value in named:
        for name in _names(value):
            if name in seen:
                yield path, f"{what} {name!r} is there twice. {remedy}"
            seen.add(name)


def _captures(path: KeyPath, value: Any, allowed: tuple[str, ...]) -> Faults:
    for pattern in _names(value):
        roles = CAPTURE.findall(pattern)
        for role in roles:
            if role not in allowed:
                yield path, f"{{{role}}} cannot be captured here. {suggestion(role, allowed)}"


def _source_faults(content: Content, measures: list[str]) -> Faults:
    sources = [(*entry, [*ROLES, *measures]) for entry in _entries(content, "results", "path")]
    facts = _mapping(content.get("instances"))
    sources.append((("instances",), facts, ["dataset", "instance", *FACT_ROLES]))
    constant = tuple(role for role in ROLES if role != "value")
    for path, source, roles in sources:
        yield from _unknown(path, source, "columns", "role or measure", roles)
        yield from _unknown(path, source, "set", "role", list(constant))
        yield from _captures((*path, "path"), source.get("path"), constant)
        for role, headers in _mapping(source.get("columns")).items():
            per_run = role in (*measures, "value", "status", "limit")
            allowed = (*KEY_ROLES, *(["measure"] if role == "value" else [])) if per_run else ()
            yield from _captures((*path, "columns", role), headers, allowed)
    yield from _captures(("instances", "name"), facts.get("name"), FACT_ROLES)


def _measure_faults(content: Content, measures: list[str]) -> Faults:
    limited = []
    for name, measure in _mapping(content.get("measures")).items():
        if fold(name) in ROLES:
            yield (
                ("measures", name),
                f"{name!r} is the name of a role, so no measure may take it. Rename the measure, "
                f"and read it with `columns: {{new_name: {name}}}`.",
            )
        if _mapping(measure).get("limit") is not None:
            limited.append(name)
    for name in limited[1:]:
        yield ("measures", name, "limit"), f"{limited[0]!r} has the limit already. Keep one."
    yield from _unknown((), content, "optimum_of", "measure", measures)
    for path, hypothesis in _entries(content, "hypotheses", "id"):
        yield from _unknown(path, hypothesis, "measure", "measure", measures)
        if len(measures) > 1 and not hypothesis.get("measure"):
            yield path, f"`measure` is missing, and there are several. {suggestion('', measures)}"
    for path, analysis in _entries(content, "analyses", "kind"):
        for key in ("measure", "measures", "objective"):
            yield from _unknown(path, analysis, key, "measure", measures)
        weights = _mapping(analysis.get("weights"))
        yield from _unknown((*path, "weights"), weights, "measures", "measure", measures)


def algorithm_faults(content: Content, algorithms: list[str]) -> Faults:
    def check(path: KeyPath, entry: Content, key: str, *words: str) -> Faults:
        yield from _unknown(path, entry, key, "algorithm", [*algorithms, *words])
        for word in set(words) & set(algorithms) & set(_names(entry.get(key))):
            yield (
                (*path, key),
                f"{key}: {word!r} is both a keyword and an algorithm. Rename the algorithm.",
            )

    for path, hypothesis in _entries(content, "hypotheses", "id"):
        yield from check(path, hypothesis, "algorithm")
        yield from check(path, hypothesis, "against", "optimum")
    for path, analysis in _entries(content, "analyses", "kind"):
        yield from check(path, analysis, "algorithms")
        yield from check(path, analysis, "control")
        for key in ("baseline", "candidate"):
            yield from check(path, analysis, key, "previous", "latest")


def dataset_faults(content: Content, datasets: list[str]) -> Faults:
    for path, entry in _entries(content, "hypotheses", "id") + _entries(
        content, "analyses", "kind"
    ):
        yield from _unknown(path, entry, "datasets", "data set", datasets)
        weights = _mapping(entry.get("weights"))
        yield from _unknown((*path, "weights"), weights, "datasets", "data set", datasets)


def reference_faults(content: Content) -> Faults:
    """All that can be told without reading the data."""
    if measures := _names(_mapping(content.get("measures"))):
        yield from _measure_faults(content, measures)
        yield from _source_faults(content, measures)

    algorithms = _entries(content, "algorithms", "name")
    names = [(path, entry.get("name")) for path, entry in algorithms]
    labels = [(path, entry.get("label") or entry.get("name")) for path, entry in algorithms]
    yield from _repeats(names, "algorithm", "Give each its own name and label.")
    yield from _repeats(labels, "algorithm", "Give each its own name and label.")
    if algorithms:
        yield from algorithm_faults(content, _names([name for _, name in names]))

    hypotheses = [(path, entry.get("id")) for path, entry in _entries(content, "hypotheses", "id")]
    yield from _repeats(hypotheses, "hypothesis", "Give each its own `id`.")
    claims = _names([name for _, name in hypotheses])
    earlier: list[tuple[KeyPath, Any]] = []
    for path, analysis in _entries(content, "analyses", "kind"):
        yield from _unknown(path, analysis, "hypotheses", "hypothesis", claims)
        yield from _unknown(
            path, analysis, "of", "earlier analysis", _names([n for _, n in earlier])
        )
        for key in ("of", "hypotheses", "algorithms", "datasets", "measures"):
            yield from _repeats([((*path, key), analysis.get(key))], f"{key}:", "Name it once.")
        earlier.append((path, analysis.get("id") or analysis.get("kind")))
    yield from _repeats(earlier, "analysis", "Give each its own `id`.")
