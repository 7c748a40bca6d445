"""From a table whose columns have roles to batches of runs and facts."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from reportgen.data import statuses
from reportgen.data.labels import Labels
from reportgen.data.runs import STANDING
from reportgen.errors import listing
from reportgen.ingest.instance_names import present_names
from reportgen.ingest.roles import Roles
from reportgen.names import fold
from reportgen.readers.numbers import (
    SHEET_ERROR,
    NumberReader,
    failure_word,
    is_missing,
    is_numeric,
)
from reportgen.readers.table import InputTable, Origin
from reportgen.spec.experiment import Experiment
from reportgen.spec.sources import (
    BUDGET,
    CLUSTER,
    KEY_ROLES,
    LEVEL,
    MACHINE,
    SETTING,
    ResultFile,
    marked,
)
from reportgen.stats.common import Array

_NUMERIC_FACTS = ("size", "optimum", "score_zero", "score_one")


@dataclass(frozen=True)
class Batch:
    """Holds runs from one file. A status of "" means that none was recorded."""

    origin: Origin
    lines: Array
    keys: dict[str, Labels]
    values: dict[str, Array]
    status: Labels | None
    limit: Array | None
    budget: Array | None

    def keep(self, mask: Array) -> "Batch":
        if mask.all():
            return self
        rows = np.flatnonzero(mask)
        return Batch(
            self.origin,
            self.lines[rows],
            {role: names.take(rows) for role, names in self.keys.items()},
            {measure: column[rows] for measure, column in self.values.items()},
            self.status and self.status.take(rows),
            None if self.limit is None else self.limit[rows],
            None if self.budget is None else self.budget[rows],
        )


@dataclass(frozen=True)
class FactBatch:
    origin: Origin
    lines: Array
    keys: dict[str, Labels]
    facts: dict[str, Array | Labels]


def _holds_words(table: InputTable, column: int) -> bool:
    return not is_numeric(table, column) and not table.text(column).where(is_missing).all()


class BatchReader:
    def __init__(self, roles: Roles, spec: Experiment, row_prefix: str = "") -> None:
        self.roles, self.spec, self.table = roles, spec, roles.table
        self.row_prefix = row_prefix
        self.known: dict[tuple[str, ...], Labels | None] = {}
        size = roles.column("size")
        if size is not None and not roles.has("class") and _holds_words(self.table, size):
            self.table.origin.guess("The sizes are words, so took them for classes.")
            roles.bound["class"] = roles.bound.pop("size")
        numeric = [*spec.measures, "value", "limit", *_NUMERIC_FACTS, BUDGET]
        groups = [[b.columns[0] for b in roles.bound.get(role, [])] for role in numeric]
        for role in numeric:
            if any(len(binding.columns) > 1 for binding in roles.bound.get(role, [])):
                raise self.table.fault(
                    None, f'{role!r} is a number: name one header, or a pattern such as "z{{run}}".'
                )
        self.numbers = NumberReader(self.table, groups, roles.options.decimal)

    def _key(self, role: str, captures: dict[str, str]) -> Labels | None:
        """The labels are cached, so that the batches of a wide file share their names."""
        key = (role, captures.get(role, ""))
        if key not in self.known:
            labels = self.roles.labels(role, captures)
            if labels is None and role == "instance":
                self.table.origin.guess("There is no instance column, so took each row for one.")
                rows = np.arange(len(self.table), dtype=np.int32)
                labels = Labels(rows, [f"{self.row_prefix}row {row + 1}" for row in rows])
            elif labels and role == "instance" and self.row_prefix:
                column = self.roles.column(role)
                if column is not None and self.roles.is_row_index(column):
                    labels = labels.renamed(f"{self.row_prefix}row ".__add__)
            if labels and role == "instance" and not self.table.is_exact:
                labels = present_names(labels, self.roles.options, self.spec, self.table.origin)
            needs_a_name = role in ("dataset", "instance", "algorithm") and not self.table.is_exact
            if labels and needs_a_name and "" in labels.names:
                raise self.table.fault(
                    labels.where("".__eq__).argmax(),
                    f"this row names no {role}. Fill in the cell (also under a merged one), "
                    "or remove the row.",
                )
            self.known[key] = labels
        return self.known[key]

    def _keys(self, captures: dict[str, str], roles: tuple[str, ...]) -> dict[str, Labels]:
        return {role: found for role in roles if (found := self._key(role, captures))}

    def _further_keys(self) -> list[str]:
        given = [*self.roles.bound, *self.roles.constants]
        levels = [role for role in given if role.startswith(marked(LEVEL))]
        return [role for role in (MACHINE, SETTING, *levels) if role not in self.spec.measures]

    def _number(self, role: str, captures: dict[str, str]) -> Array | None:
        if constant := self.roles.constants.get(role):
            table = InputTable(self.table.origin, [role], [Labels.of([constant])], np.zeros(1, int))
            return np.full(len(self.table), NumberReader(table, [[0]], ".").strictly(0)[0])
        binding = self.roles.binding(role, captures)
        return self.numbers.strictly(binding.columns[0]) if binding else None

    def _status(self, captures: dict[str, str], rows: Array) -> tuple[list[str], Array]:
        """Returns the status words, and each row's index into them."""
        labels = self.roles.labels("status", captures)
        if labels is None:
            return [""], np.zeros(len(self.table), dtype=np.int32)
        blank = "" if self.table.is_exact else statuses.NO_STATUS
        solved = self.spec.solved
        words = labels.renamed(
            lambda w: (
                blank if is_missing(w) and not statuses.means_solved(fold(w), solved) else fold(w)
            )
        )
        unknown = rows & words.where(lambda w: w and statuses.means_solved(w, solved) is None)
        if unknown.any():
            row = int(unknown.argmax())
            raise self.table.fault(
                row,
                f"the status {labels[row]!r} is not a word that reportgen knows. List the ones "
                f"that mean success, as in `solved: [ok]`; this file has {listing(words.names)}.",
            )
        return list(words.names), np.array(words.codes)

    def _values(
        self, measure: str, column: int, rows: Array, words: list[str], status: Array
    ) -> Array:
        """Returns a column's numbers. Cells that report a failure update the status in place."""
        options, origin = self.spec.measures[measure], self.table.origin
        numbers = self.numbers.read(column)
        values = numbers.values

        def unsolved() -> Array:
            return ~statuses.solved_rows(Labels(status, words), self.spec.solved)

        def fail(cells: Array, word: str, text: str) -> None:
            if (cells := cells & rows & ~unsolved()).any():
                words.append(word)
                status[cells] = len(words) - 1
                origin.guess(f"Read {text} in place of a value of {measure!r} as an unsolved run.")

        unread = np.zeros(len(values), dtype=bool)
        for cell in filter(None, dict.fromkeys(numbers.words.names if numbers.words else [])):
            if numbers.words and (word := failure_word(cell, self.spec.is_time(measure))):
                fail(numbers.words.where(cell.__eq__), word, repr(cell))
        if numbers.words:
            is_time = self.spec.is_time(measure)
            errors = set(filter(SHEET_ERROR.fullmatch, numbers.words.names))
            if isinstance(options.missing, float):  # which must not stand in for an error
                errors = set()
            if errors:
                origin.warn(f"Read {listing(sorted(errors))} in place of {measure!r} as missing.")
            unread = numbers.words.where(
                lambda cell: cell and cell not in errors and not failure_word(cell, is_time)
            )
        if (worst := values == options.sign * np.inf).any():
            fail(worst, statuses.INFINITE, "infinity")
            values = np.where(worst, np.nan, values)

        # Status comes before value: what an unsolved run left in a cell need not make sense.
        accepted = Labels(status, words).where(lambda word: word in map(fold, options.accept))
        counts = rows & (~unsolved() | accepted)
        self.numbers.check(
            column, values if counts.all() else np.where(counts, values, 0), unread & counts
        )
        if options.limit is not None and (negative := counts & (values < 0)).any():
            row = int(negative.argmax())
            raise self.table.fault(
                row,
                f"{measure} is {values[row]:g}, and a time cannot be negative. Correct it, or "
                "mark the run as unsolved with a status.",
            )
        return np.where(np.isinf(values), np.nan, values) if np.isinf(values).any() else values

    def _limit(self, captures: dict[str, str], ran: Array) -> Array:
        limit = self._number("limit", captures)
        if limit is None:
            raise self.table.fault(
                None,
                "the spec says `limit: column`, but there is no column `limit`. "
                "Name it with `columns: {limit: HEADER}`, or give the limit as a number.",
            )
        if (bad := ran & ~(limit > 0)).any():
            message = "this run's limit is missing or not above 0. Fill it in."
            raise self.table.fault(bad.argmax(), message)
        return np.where(ran, limit, np.nan)

    def _budget(self, captures: dict[str, str], rows: Array) -> Array | None:
        budget = None if BUDGET in self.spec.measures else self._number(BUDGET, captures)
        if budget is not None:
            bad = rows & ((budget < 0) | (np.isnan(budget) & (not self.table.is_exact)))
            if bad.any():
                message = "this row's budget is missing or negative. Give what was spent so far."
                raise self.table.fault(bad.argmax(), message)
        return budget

    def _batch(
        self, captures: dict[str, str], columns: dict[str, int], rows: Array
    ) -> Batch | None:
        keys = self._keys(captures, (*KEY_ROLES, *self._further_keys()))
        if self.spec.algorithms and not self.spec.factors:  # factors have yet to name them
            selected = {algorithm.name for algorithm in self.spec.algorithms}
            rows = rows & keys["algorithm"].where(selected.__contains__)
        if not rows.any():
            return None
        options, budget = self.roles.options, self._budget(captures, rows)
        if isinstance(options, ResultFile) and options.repeats == "runs" and "run" not in keys:
            codes = pd.DataFrame({role: labels.codes for role, labels in keys.items()})
            # Along a budget, rows repeat each other only at the same point of it.
            codes = codes.assign(kept=rows, spent=0 if budget is None else budget)
            numbers = codes.groupby(list(codes), dropna=False).cumcount().to_numpy(np.int32)
            keys["run"] = Labels(numbers, [str(number + 1) for number in range(numbers.max() + 1)])
        words, status = self._status(captures, rows)
        values = {m: self._values(m, column, rows, words, status) for m, column in columns.items()}
        empty = np.logical_and.reduce([np.isnan(column) for column in values.values()])
        if statuses.NO_STATUS in words and not self.table.is_exact:
            blank = rows & (status == words.index(statuses.NO_STATUS))
            words.append("")
            status[blank & empty] = len(words) - 1
            if (blank & ~empty).any():
                self.table.origin.warn("Counted runs whose status cell is empty as unsolved.")
        labels = Labels(status, words)
        limit, timed = None, self.spec.limited_measure
        if timed in columns and self.spec.measures[timed].limit == "column":
            limit = self._limit(captures, rows & (~np.isnan(values[timed]) | labels.where(bool)))
        if budget is not None and self.spec.traces.value == "last" and set(captures) & {*KEY_ROLES}:
            # Where runs stand side by side, empty cells only pad the shorter ones.
            is_padding = empty & ~labels.where(bool)
            rows = rows & ~is_padding if (rows & ~is_padding).any() else rows
        origin, lines = self.table.origin, self.table.lines
        return Batch(origin, lines, keys, values, labels, limit, budget).keep(rows)

    def _selections(self) -> Iterator[tuple[dict[str, str], dict[str, int], Array]]:
        """Columns whose headers capture the same roles hold the measures of the same runs."""
        groups: list[tuple[dict[str, str], dict[str, int]]] = []
        places: dict[frozenset[tuple[str, str]], int] = {}
        for measure in self.spec.measures:
            for binding in self.roles.bound.get(measure, []):
                key = frozenset(binding.captures.items())
                if key not in places or measure in groups[places[key]][1]:
                    places[key] = len(groups)
                    groups.append((binding.captures, {}))
                groups[places[key]][1][measure] = binding.columns[0]
        for captures, columns in groups:
            yield captures, columns, np.ones(len(self.table), dtype=bool)
        for binding in self.roles.bound.get("value", []) if self.roles.has("measure") else []:
            names = self.roles.labels("measure", binding.captures)
            assert names
            for measure in self.spec.measures:
                spelt = names if measure in names.names else names.renamed(fold)
                rows = spelt.where((measure if spelt is names else fold(measure)).__eq__)
                yield binding.captures, {measure: binding.columns[0]}, rows

    def runs(self) -> list[Batch]:
        return [batch for choice in self._selections() if (batch := self._batch(*choice))]

    def offered(self, role: str) -> list[str]:
        """Returns the algorithms or measures that this file could give, for a "did you mean"."""
        captured = [
            b.captures.get(role) for bindings in self.roles.bound.values() for b in bindings
        ]
        labels = self.roles.labels(role)
        unused = [self.table.headers[index] for index in self.roles.unused()]
        return labels.names if labels else list(filter(None, [*captured, *unused]))

    def facts(self, even_if_empty: bool = False) -> FactBatch | None:
        facts: dict[str, Array | Labels] = {}
        for role in _NUMERIC_FACTS:
            if role not in self.spec.measures and (numbers := self._number(role, {})) is not None:
                facts[role] = numbers
        if classes := self.roles.labels("class"):
            unknown = () if self.table.is_exact else ("-", "?")
            facts["class"] = classes.renamed(lambda name: "" if name in unknown else name)
        if CLUSTER not in self.spec.measures and (clusters := self.roles.labels(CLUSTER)):
            facts[CLUSTER] = clusters
        if STANDING in self.table.headers:
            facts[STANDING] = self.table.text(self.table.headers.index(STANDING))
        if not (facts or even_if_empty):
            return None
        keys = self._keys({}, ("dataset", "instance"))
        return FactBatch(self.table.origin, self.table.lines, keys, facts)
