"""Restricting a study to some instances, and splitting it by a file of facts."""

import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from reportgen.data.builds import without_machine
from reportgen.data.labels import Labels
from reportgen.data.runs import Facts, Runs
from reportgen.errors import SpecError, listing
from reportgen.ingest.batches import FactBatch
from reportgen.ingest.facts import matches
from reportgen.names import naturally
from reportgen.spec.experiment import Experiment
from reportgen.spec.selection import Selection
from reportgen.stats.common import Array

_UNLISTED = "unlisted"  # the data set of instances that the file of facts lacks


def _matching(labels: Labels, patterns: list[str], key: str, must_match: bool) -> Array:
    found = np.zeros(len(labels), dtype=bool)
    for index, pattern in enumerate(patterns):
        # Atomic groups, so that many stars cannot take exponential time.
        first, *rest = map(re.escape, pattern.split("*"))
        inner = "".join(f"(?>.*?{part})" for part in rest[:-1])
        regex = re.compile(first + inner + (f".*{rest[-1]}" if rest else ""))
        hits = labels.where(lambda name, regex=regex: name and regex.fullmatch(name))  # type: ignore[misc]
        if must_match and not hits.any():
            there = listing(naturally(filter(None, labels.names[:1000])), 20) or "none"
            message = f"{key}: {pattern!r} matches nothing. There are {there}."
            raise SpecError((("select", key, index), message))
        found |= hits
    return found


def _conditions(runs: Runs, facts: Facts, select: Selection, must_match: bool) -> Iterator[Array]:
    # The names that a report carries may have gained their machines since they were selected.
    plain = str if must_match else without_machine(runs)
    classes, names = Labels.of(facts.classes).renamed(plain), runs.instances.renamed(plain)
    if select.size:
        low, high = select.size.min, select.size.max
        yield facts.size >= (-np.inf if low is None else low)
        yield facts.size <= (np.inf if high is None else high)
    if select.class_:
        yield _matching(classes, select.class_, "class", must_match)
    if select.instances:
        yield _matching(names, select.instances, "instances", must_match)
    if select.exclude:
        yield ~_matching(names, select.exclude, "exclude", must_match)


def _nothing_left(runs: Runs, facts: Facts, key: str) -> SpecError:
    sizes = [f"{size:g}" for size in np.unique(facts.size[np.isfinite(facts.size)])]
    message = (
        f"this leaves no instance. There are {listing(runs.instances.names)}, with the sizes "
        f"{listing(sizes) or 'unknown'} and the classes "
        f"{listing(naturally(set(facts.classes) - {''})) or 'unknown'}."
    )
    return SpecError(((key,), message))


def _datasets(runs: Runs, files: list[FactBatch]) -> Labels:
    """Returns the data sets of the results, or else those of the files of facts."""
    naming = [batch for batch in files if "dataset" in batch.keys]
    if runs.datasets.names != [""] or not naming:
        return runs.datasets
    names = np.full(len(runs.instances), _UNLISTED, dtype=object)
    for batch in naming:
        rows, instances = matches(runs, batch)
        given = np.array(batch.keys["dataset"].tolist(), dtype=object)[rows]
        before, names[instances] = names[instances], given
        clash = (names[instances] != given) | ((before != _UNLISTED) & (before != given))
        if clash.any():
            name = runs.instances[instances[clash.argmax()]]
            batch.origin.warn(f"Puts {name!r} in two data sets, so its data sets were not used.")
            return runs.datasets
    order = {name: code for code, name in enumerate(naturally(set(names)))}
    return Labels(np.array([order[name] for name in names]), list(order))


def restrict(
    runs: Runs, facts: Facts, files: list[FactBatch], spec: Experiment
) -> tuple[Runs, Facts]:
    kept = np.ones(len(runs.instances), dtype=bool)
    if spec.instances and spec.instances.where and files:
        listed = np.concatenate([matches(runs, batch)[1] for batch in files])
        kept = np.isin(np.arange(len(kept)), listed)
        if not kept.any():
            raise _nothing_left(runs, facts, "instances")
    if spec.select:
        # The data that a report carries have been selected already.
        must_match = all(source.format != "embedded" for source in spec.results)
        for condition in _conditions(runs, facts, spec.select, must_match):
            kept &= condition
        if not kept.any():
            raise _nothing_left(runs, facts, "select")
    datasets = _datasets(runs, files)
    if kept.all() and datasets is runs.datasets:
        return runs, facts
    instances = np.flatnonzero(kept)
    instances = instances[np.argsort(datasets.codes[instances], kind="stable")]
    return replace(runs, datasets=datasets).take(instances), facts.take(instances)
