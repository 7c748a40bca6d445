"""Checks that the names used in one part of a spec are defined in another.

They read plain content, not models, so that they also run beside a spec's other mistakes.
"""

from typing import Any

from reportgen.errors import KeyPath, suggestion
from reportgen.spec.content import Content, Faults, entries, mapping, names_in, repeats, unknown
from reportgen.spec.data_faults import data_faults


def _measure_faults(content: Content, measures: list[str]) -> Faults:
    for path, hypothesis in entries(content, "hypotheses", "id"):
        yield from unknown(path, hypothesis, "measure", "measure", measures)
        if len(measures) > 1 and not hypothesis.get("measure"):
            yield path, f"`measure` is missing, and there are several. {suggestion('', measures)}"
    for path, analysis in entries(content, "analyses", "kind"):
        for key in ("measure", "measures", "objective"):
            yield from unknown(path, analysis, key, "measure", measures)
        weights = mapping(analysis.get("weights"))
        yield from unknown((*path, "weights"), weights, "measures", "measure", measures)


def algorithm_faults(content: Content, algorithms: list[str]) -> Faults:
    def check(path: KeyPath, entry: Content, key: str, *words: str) -> Faults:
        yield from unknown(path, entry, key, "algorithm", [*algorithms, *words])
        for word in set(words) & set(algorithms) & set(names_in(entry.get(key))):
            yield (
                (*path, key),
                f"{key}: {word!r} is both a keyword and an algorithm. Rename the algorithm.",
            )

    for path, hypothesis in entries(content, "hypotheses", "id"):
        yield from check(path, hypothesis, "algorithm")
        yield from check(path, hypothesis, "against", "optimum")
    for path, analysis in entries(content, "analyses", "kind"):
        yield from check(path, analysis, "algorithms")
        yield from check(path, analysis, "control")
        for key in ("baseline", "candidate"):
            yield from check(path, analysis, key, "previous", "latest")


def dataset_faults(content: Content, datasets: list[str]) -> Faults:
    for path, entry in entries(content, "hypotheses", "id") + entries(content, "analyses", "kind"):
        yield from unknown(path, entry, "datasets", "data set", datasets)
        weights = mapping(entry.get("weights"))
        yield from unknown((*path, "weights"), weights, "datasets", "data set", datasets)


def reference_faults(content: Content) -> Faults:
    """All that can be told without reading the data."""
    if measures := names_in(mapping(content.get("measures"))):
        yield from _measure_faults(content, measures)
        yield from data_faults(content, measures)

    algorithms = entries(content, "algorithms", "name")
    names = [(path, entry.get("name")) for path, entry in algorithms]
    labels = [(path, entry.get("label") or entry.get("name")) for path, entry in algorithms]
    yield from repeats(names, "algorithm", "Give each its own name and label.")
    yield from repeats(labels, "algorithm", "Give each its own name and label.")
    if algorithms:
        yield from algorithm_faults(content, names_in([name for _, name in names]))

    hypotheses = [(path, entry.get("id")) for path, entry in entries(content, "hypotheses", "id")]
    yield from repeats(hypotheses, "hypothesis", "Give each its own `id`.")
    claims = names_in([name for _, name in hypotheses])
    earlier: list[tuple[KeyPath, Any]] = []
    for path, analysis in entries(content, "analyses", "kind"):
        yield from unknown(path, analysis, "hypotheses", "hypothesis", claims)
        yield from unknown(
            path, analysis, "of", "earlier analysis", names_in([n for _, n in earlier])
        )
        for key in ("of", "hypotheses", "algorithms", "datasets", "measures"):
            yield from repeats([((*path, key), analysis.get(key))], f"{key}:", "Name it once.")
        earlier.append((path, analysis.get("id") or analysis.get("kind")))
    yield from repeats(earlier, "analysis", "Give each its own `id`.")
