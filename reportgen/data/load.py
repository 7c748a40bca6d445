"""From a spec to its observations."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from reportgen.data.batches import Batch, BatchReader, FactBatch, missing_name
from reportgen.data.facts import gather_facts
from reportgen.data.files import Files
from reportgen.data.header import Expected
from reportgen.data.observations import Observations
from reportgen.data.readers import open_tables
from reportgen.data.roles import Roles, complete_results, named_algorithms
from reportgen.data.rows import apply_where, drop_non_results
from reportgen.data.runs import merge, near_misses
from reportgen.data.statuses import means_solved
from reportgen.data.summary import InputFile, Provenance
from reportgen.errors import KeyPath, SpecError, listing
from reportgen.names import fold, likeness
from reportgen.spec.experiment import Experiment
from reportgen.spec.sources import FACT_ROLES, ROLES, FileOptions


@dataclass(frozen=True)
class Loaded:
    data: Observations
    provenance: Provenance


def _tables(
    spec: Experiment, options: FileOptions, key: KeyPath, files: Files, wanted: list[str]
) -> Iterator[Roles]:
    mapped = [header for headers in options.columns.values() for header in headers]
    expected = Expected(
        frozenset(map(fold, [*ROLES, *spec.measures, *mapped, *options.where])),
        frozenset(map(fold, named_algorithms(spec))),
        frozenset(algorithm.name for algorithm in spec.algorithms or []),
    )
    unmatched, matched = [], False
    for table, constants in open_tables(options, key, files, expected):
        if not table.headers:
            raise table.fault(None, "the file holds no table. Was its export or its run cut short?")
        roles = Roles(table, options, constants, wanted)
        drop_non_results(roles)
        if cause := apply_where(roles):
            # A release whose file matches nothing must not vanish from its history.
            if "algorithm" in constants:
                raise table.fault(None, cause)
            unmatched.append(table.fault(None, cause))
        else:
            matched = True
            yield roles
    if unmatched and not matched:
        raise unmatched[0]


def _result_readers(spec: Experiment, files: Files) -> list[BatchReader]:
    reads_limit = any(measure.limit == "column" for measure in spec.measures.values())
    wanted = [role for role in (*ROLES, *spec.measures) if role != "limit" or reads_limit]
    tables = [
        roles
        for index, source in enumerate(spec.results)
        for roles in _tables(spec, source, ("results", index), files, wanted)
    ]
    readers = []
    for number, roles in enumerate(tables, 1):
        if (limit := roles.find("limit", unused=True)) is not None:
            roles.used.add(limit)
        complete_results(roles, spec)
        # Row numbers never pair rows across files.
        readers.append(BatchReader(roles, spec, f"file {number} " if len(tables) > 1 else ""))
    return readers


def _fact_readers(spec: Experiment, files: Files) -> Iterator[BatchReader]:
    if not (spec.instances and spec.instances.has_table):
        return
    wanted = ["dataset", "instance", *FACT_ROLES]
    for roles in _tables(spec, spec.instances, ("instances",), files, wanted):
        if not (roles.has("instance") and any(map(roles.has, FACT_ROLES))):
            raise roles.table.fault(
                None,
                "a file of facts needs the column `instance` and one of `size`, `class` and "
                f"`optimum`; this has {listing(roles.table.headers)}. Name them under `columns`.",
            )
        yield BatchReader(roles, spec)


def _check_all_found(spec: Experiment, readers: list[BatchReader], batches: list[Batch]) -> None:
    def offered(role: str) -> list[str]:
        return list(dict.fromkeys(name for reader in readers for name in reader.offered(role)))

    algorithms = {name for batch in batches for name in batch.keys["algorithm"].names}
    measures = {name for batch in batches for name in batch.values}
    faults: list[tuple[KeyPath, str]] = [
        (("algorithms", index), missing_name("algorithm", algorithm.name, offered("algorithm")))
        for index, algorithm in enumerate(spec.algorithms or [])
        if algorithm.name not in algorithms
    ]
    if not batches and set(offered("algorithm")) & set(named_algorithms(spec)):
        faults = []
    if batches or not faults:
        faults += [
            (("measures", name), missing_name("measure", name, offered("measure")))
            for name in spec.measures
            if name not in measures
        ]
    if faults:
        raise SpecError(*faults)


def _check_values(data: Observations) -> None:
    k = len(data.algorithms)
    for name, measure in data.spec.measures.items():
        events = data.events(name)
        lacking = events.absent | (data.count(events.missing) > 0)
        if measure.missing == "error" and lacking.any():
            instance, algorithm = divmod(int(lacking.argmax()), k)
            message = (
                f"{data.algorithms[algorithm]!r} has no value of {name!r} on instance "
                f"{data.instances[instance]!r} ({int(lacking.sum())} missing in all). "
                "Supply the values, or set `missing` to drop or to a number."
            )
            raise SpecError((("measures", name, "missing"), message))
        if events.missing.all():
            message = f"every value of {name!r} is missing. Check which column holds it."
            raise SpecError((("measures", name), message))


def _warnings(data: Observations, readers: list[BatchReader]) -> Iterator[str]:
    spec, runs = data.spec, data.runs
    chosen = set(map(likeness, data.algorithms))
    offered = {name for reader in readers for name in reader.offered("algorithm")}
    spellings = sorted(name for name in offered - set(data.algorithms) if likeness(name) in chosen)
    yield from near_misses("algorithms", [*data.algorithms, *spellings])
    yield from near_misses("data sets", runs.datasets.names)
    partial = np.unique(runs.instances.codes[(data.run_counts == 0).any(axis=1)])
    yield from near_misses("instances", [runs.instances.names[code] for code in partial])
    words = [word for word in runs.status.take(np.arange(len(runs.cell))).names if word]
    if (
        words
        and not any(means_solved(word, spec.solved) for word in words)
        and not data.solved.any()
    ):
        yield f"No run counts as solved; the statuses are {listing(words)}. Check `solved`."


def _maybe_cut_off(readers: list[BatchReader]) -> list[str]:
    """Files that lack the final line end that their fellows have, after a number that is used."""
    if not any(reader.table.origin.ends_with_newline for reader in readers):
        return []
    return [
        reader.roles.constants["algorithm"]
        for reader in readers
        if not reader.table.origin.ends_with_newline
        and "algorithm" in reader.roles.constants
        and len(reader.table.headers) - 1 in map(reader.roles.column, reader.spec.measures)
    ]


def load(spec: Experiment, files: Files) -> Loaded:
    readers = _result_readers(spec, files)
    batches = [batch for reader in readers for batch in reader.runs()]
    _check_all_found(spec, readers, batches)
    runs = merge(batches, spec)
    fact_readers = list(_fact_readers(spec, files))

    def facts_of(some: list[BatchReader]) -> list[FactBatch]:
        return [facts for reader in some if (facts := reader.facts())]

    pattern = spec.instances.name if spec.instances else None
    facts, warnings = gather_facts(runs, facts_of(readers), facts_of(fact_readers), pattern)
    data = Observations(spec, runs, facts)
    _check_values(data)
    inputs = [
        InputFile(
            name=(origin := reader.table.origin).name,
            sha256=origin.sha256,
            rows=len(reader.table),
            guesses=origin.guesses,
            warnings=origin.warnings,
        )
        for reader in [*readers, *fact_readers]
    ]
    provenance = Provenance(
        files=inputs,
        warnings=[*warnings, *_warnings(data, readers)],
        maybe_cut_off=_maybe_cut_off(readers),
    )
    return Loaded(data, provenance)
