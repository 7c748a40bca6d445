"""Giving each column of a table its meaning."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from reportgen.data.labels import Labels
from reportgen.errors import listing, suggestion
from reportgen.ingest.summary_names import is_statistic, is_total
from reportgen.names import fold
from reportgen.readers.patterns import Pattern, is_pattern
from reportgen.readers.table import InputTable
from reportgen.spec.sources import LEVEL, ROLES, FileOptions, marked, marked_role

_UNNAMED = re.compile(r"|unnamed: \d+|\.\.\.\d+")


@dataclass(frozen=True)
class Binding:
    """Holds the columns to join, and the roles that their header gives."""

    columns: list[int]
    captures: dict[str, str] = field(default_factory=dict)


class Roles:
    def __init__(
        self,
        table: InputTable,
        options: FileOptions,
        constants: dict[str, str],
        wanted: list[str],
        parameters: Sequence[str] = (),
    ) -> None:
        """`wanted` are found by their own names, and `parameters` before them."""
        self.table, self.constants, self.options = table, dict(constants), options
        self.folded = [fold(header) for header in table.headers]
        self.bound: dict[str, list[Binding]] = {}
        self.used = {
            index for index, name in enumerate(self.folded) if name in map(fold, options.ignore)
        }
        for role, headers in options.columns.items():
            if role in constants:
                message = f"{role!r} comes from both `columns` and the path or `set`. Keep one."
                raise table.fault(None, message)
            self.bind(role, self._explicit(role, headers))
        if table.is_exact:
            for column, header in enumerate(table.headers):
                if header not in wanted and (later := marked_role(header)):
                    self.bind(later, [Binding([column])])
        else:
            for name in parameters:
                self._bind_parameter(name)
        for role in wanted:
            if not self.has(role) and (index := self.find(role, unused=True)) is not None:
                self.bind(role, [Binding([index])])

    def _bind_parameter(self, name: str) -> None:
        """A parameter called `size` is not the instance's, but `algorithm` may be both."""
        if name in self.constants:
            self.constants[marked(LEVEL, name)] = self.constants[name]
            if name != "algorithm":
                del self.constants[name]
        elif (index := self.find(name)) is not None:
            self.bound[marked(LEVEL, name)] = [Binding([index])]
            if fold(name) != "algorithm":
                self.used.add(index)

    def find(self, header: str, unused: bool = False) -> int | None:
        free = self.unused() if unused else range(len(self.folded))
        exact = [index for index in free if self.table.headers[index] == header]
        found = exact or [index for index in free if self.folded[index] == fold(header)]
        if len(found) > 1:
            message = f"{len(found)} columns are headed {header!r}. Rename or remove all but one."
            raise self.table.fault(None, message)
        return found[0] if found else None

    def require(self, header: str, purpose: str) -> int:
        index = self.find(header)
        if index is None:
            remedy = suggestion(header, self.table.headers)
            raise self.table.fault(None, f"there is no column {header!r} for {purpose}. {remedy}")
        return index

    def _explicit(self, role: str, headers: list[str]) -> list[Binding]:
        if len(headers) > 1 or not is_pattern(headers[0]) or self.find(headers[0]) is not None:
            return [Binding([self.require(header, repr(role)) for header in headers])]
        pattern = Pattern(headers[0], any_case=True)
        named = {fold(header) for others in self.options.columns.values() for header in others}
        bindings = [
            Binding([index], readings[0])
            for index in self.unused()
            if self.folded[index] not in named.union(ROLES)
            and (readings := pattern.readings(self.table.headers[index]))
        ]
        if not bindings or (len(bindings) > 1 and not pattern.roles):
            raise self.table.fault(
                None,
                f"{len(bindings) or 'no'} columns match {headers[0]!r} for {role!r}, among "
                f"{listing(self.table.headers)}. Correct the pattern; `{{run}}` or "
                "`{algorithm}` tells several columns apart.",
            )
        return self._numbered_runs(self._without_summaries(bindings))

    def _without_summaries(self, bindings: list[Binding]) -> list[Binding]:
        """Under `{instance}`, a column named Avg, or Best at the end, is no instance."""
        names = [binding.captures.get("instance", "") for binding in bindings]
        end = max(
            (at + 1 for at, name in enumerate(names) if not is_statistic(name)), default=len(names)
        )
        left = [name for at, name in enumerate(names) if at >= end or is_total(name)]
        if not left or len(left) == len(names) or self.options.summary_rows == "keep":
            return bindings
        self.table.origin.warn(
            f"Left out the columns named {listing(left)} as summaries. "
            "`summary_rows: keep` reads them as data."
        )
        return [b for b, name in zip(bindings, names, strict=True) if name not in left]

    def _numbered_runs(self, bindings: list[Binding]) -> list[Binding]:
        """Beside z1 and z2, `z{run}` also matches z_mean and zone, which are no runs."""
        numbered = [b for b in bindings if b.captures.get("run", "").isdigit()]
        if len(numbered) < 2:
            return bindings
        if others := [self.table.headers[b.columns[0]] for b in bindings if b not in numbered]:
            self.table.origin.warn(f"Left out {listing(others)}, as the other runs are numbered.")
        return numbered

    def bind(self, role: str, bindings: list[Binding]) -> None:
        self.bound[role] = bindings
        self.used.update(index for binding in bindings for index in binding.columns)

    def unused(self) -> list[int]:
        return [index for index in range(len(self.folded)) if index not in self.used]

    def has(self, role: str) -> bool:
        captured = (role in b.captures for bindings in self.bound.values() for b in bindings)
        return role in self.bound or role in self.constants or any(captured)

    def column(self, role: str) -> int | None:
        return self.bound[role][0].columns[0] if role in self.bound else None

    def binding(self, role: str, captures: dict[str, str]) -> Binding | None:
        """Finds the binding that goes with a column of values whose header captured these roles."""
        fitting = (b for b in self.bound.get(role, []) if b.captures.items() <= captures.items())
        found = next(fitting, None)
        if found is None and role in self.bound:
            message = f"no {role} column goes with {listing(captures.values())}. Add one."
            raise self.table.fault(None, message)
        return found

    def labels(self, role: str, captures: dict[str, str] | None = None) -> Labels | None:
        captures = captures or {}
        if constant := captures.get(role) or self.constants.get(role):
            return Labels.constant(constant, len(self.table))
        if not (binding := self.binding(role, captures)):
            return None
        labels = self.table.text(binding.columns[0])
        for column in binding.columns[1:]:
            labels = labels.joined(self.table.text(column))
        return labels

    def is_unnamed(self, column: int) -> bool:
        return bool(_UNNAMED.fullmatch(self.folded[column]))

    def is_unique(self, column: int) -> bool:
        return len(self.table.text(column).names) == len(self.table)

    def is_row_index(self, column: int) -> bool:
        """Returns whether a column merely counts the rows, as pandas' and R's index does."""
        if not self.is_unnamed(column):
            return False
        cells = self.table.text(column)
        if not self.is_unique(column) or not all(map(str.isdecimal, cells.names)):
            return False
        # In any order, since sorting a DataFrame keeps its index.
        counting = (map(str, range(start, start + len(cells))) for start in (0, 1))
        return any(set(cells.names) == set(numbers) for numbers in counting)
