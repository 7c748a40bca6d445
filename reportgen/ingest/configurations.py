"""Algorithms that are combinations of levels, and the settings that tuning chooses among."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from reportgen.data.labels import Labels
from reportgen.data.runs import Levels
from reportgen.errors import KeyPath, SpecError, suggestion
from reportgen.ingest.batches import Batch
from reportgen.ingest.roles import Roles
from reportgen.names import fold
from reportgen.spec.experiment import Experiment
from reportgen.spec.sources import LEVEL, SETTING, marked

_Cells = tuple[str, ...]
_ONLY_INSTANCE = "all"
_LONGEST_NAME = 100  # letters; beyond this, configurations are numbered


def supply_roles(tables: list[Roles], spec: Experiment) -> None:
    """Lets parameters stand in for the algorithm's column, and a sweep do without instances."""
    keys: dict[KeyPath, list[str]] = {
        ("factors",): spec.factors,
        ("tuning", "over"): spec.tuning.over if spec.tuning else [],
    }
    if not spec.parameters or all(roles.table.is_exact for roles in tables):
        return
    headers = list(dict.fromkeys(header for roles in tables for header in roles.table.headers))
    faults = [
        ((*key, index), f"no result file has the column {name!r}. {suggestion(name, headers)}")
        for key, names in keys.items()
        for index, name in enumerate(names)
        if not any(roles.has(marked(LEVEL, name)) for roles in tables)
    ]
    if faults:
        raise SpecError(*faults)
    for roles in tables:
        if spec.factors and not roles.has("algorithm"):
            roles.constants["algorithm"] = ""
        if not (roles.has("instance") or roles.has("dataset")):
            roles.table.origin.guess("There is no instance column, so all rows are of one.")
            roles.constants["instance"] = _ONLY_INSTANCE


def spelling_warnings(batches: list[Batch], spec: Experiment) -> Iterator[str]:
    """Levels are text, so one value in two spellings would pass for two."""
    for name in spec.parameters:
        role, first_of = marked(LEVEL, name), dict[float | str, str]()
        levels = (level for one in batches if role in one.keys for level in one.keys[role].names)
        for level in dict.fromkeys(levels):
            try:
                meaning: float | str = float(level)
            except ValueError:
                meaning = fold(level)
            if (first := first_of.setdefault(meaning, level)) != level:
                yield (
                    f"The levels {first!r} and {level!r} of {name!r} were kept apart. "
                    "If they are the same, spell them alike."
                )
                break


def _combinations(batch: Batch, roles: list[str]) -> tuple[np.ndarray, list[_Cells]]:
    """Numbers the distinct rows of these keys as they first appear. A key it lacks is empty."""
    columns = [batch.keys.get(role) or Labels.constant("", len(batch.lines)) for role in roles]
    codes = np.zeros(len(batch.lines), dtype=np.int64)
    for column in columns:
        codes = pd.factorize(codes * len(column.names) + column.codes)[0]
    firsts = np.unique(codes, return_index=True)[1]
    return codes.astype(np.int32), [tuple(column[row] for column in columns) for row in firsts]


def _spelt(levels: dict[str, str]) -> list[str]:
    return [f"{name}={level}" for name, level in levels.items() if level]


def _with_key(batch: Batch, role: str, codes: np.ndarray, names: list[str]) -> Batch:
    return replace(batch, keys=batch.keys | {role: Labels.of(names).at(codes)})


def name_settings(batches: list[Batch], over: list[str]) -> list[Batch]:
    """Gives each row the key `setting`. One that has it comes from a report, and keeps it."""

    def named(batch: Batch) -> Batch:
        codes, rows = _combinations(batch, [marked(LEVEL, name) for name in over])
        names = [
            row[0] if len(over) == 1 else ", ".join(_spelt(dict(zip(over, row, strict=True))))
            for row in rows
        ]
        return _with_key(batch, SETTING, codes, names)

    return [batch if SETTING in batch.keys else named(batch) for batch in batches]


def _names(rows: list[_Cells], factors: list[str]) -> dict[_Cells, str]:
    """A row is an algorithm and its levels. Its name adds the levels that tell it apart."""
    variants = defaultdict(list)
    for row in rows:
        variants[row[0]].append(row)
    names = {}
    for algorithm, own in variants.items():
        varying = [at for at in range(1, len(own[0])) if len({row[at] for row in own}) > 1]
        told = varying or ([] if algorithm else range(1, len(own[0])))
        spelt = [", ".join(_spelt({factors[at - 1]: row[at] for at in told})) for row in own]
        if max(map(len, spelt)) > _LONGEST_NAME:
            spelt = [f"configuration {number}" for number in range(1, len(own) + 1)]
        for row, levels in zip(own, spelt, strict=True):
            names[row] = ", ".join(filter(None, [algorithm, levels])) or "default"
    return names


def _is_a_factor(rows: list[_Cells]) -> bool:
    """Tells whether the algorithm's column is one more factor, and no name for the levels."""
    algorithms, *levels = zip(*rows, strict=True)
    return 1 < len(set(algorithms)) < len(rows) and algorithms not in levels


def name_configurations(batches: list[Batch], spec: Experiment) -> tuple[list[Batch], Levels]:
    """Makes each combination of levels an algorithm, and lists them as they first appear."""
    factors = list(spec.factors)
    if "algorithm" not in factors and any(marked(LEVEL, "algorithm") in b.keys for b in batches):
        factors.insert(0, "algorithm")  # a report carries the factor that was added below
    roles = ["algorithm", *(marked(LEVEL, name) for name in factors)]
    found = [_combinations(batch, roles) for batch in batches]
    rows = list(dict.fromkeys(row for _, own in found for row in own))
    names = _names(rows, factors)
    added = ["algorithm"] if _is_a_factor(rows) else []
    levels = {
        names[row]: dict.fromkeys(added, row[0]) | dict(zip(factors, row[1:], strict=True))
        for row in rows
    }
    named = [
        _with_key(batch, "algorithm", codes, [names[row] for row in own])
        for batch, (codes, own) in zip(batches, found, strict=True)
    ]
    return named, levels
