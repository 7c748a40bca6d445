"""Giving each column of a table its meaning."""

import re
from dataclasses import dataclass, field

from reportgen.data.numbers import is_numeric
from reportgen.data.patterns import compile_pattern, is_pattern
from reportgen.data.table import Labels, Table
from reportgen.errors import listing, suggestion
from reportgen.names import clean, fold
from reportgen.spec.experiment import Experiment
from reportgen.spec.sources import ROLES, FileOptions

_UNNAMED = re.compile(r"|unnamed: \d+|\.\.\.\d+")
_UNIT_SUFFIX = re.compile(r" ?[(\[]([^()\[\]]*)[)\]]$")


@dataclass(frozen=True)
class Binding:
    """Columns to join, and the roles that their header gives."""

    columns: list[int]
    captures: dict[str, str] = field(default_factory=dict)


class Roles:
    def __init__(
        self, table: Table, options: FileOptions, constants: dict[str, str], wanted: list[str]
    ) -> None:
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
        for role in wanted:
            if not self.has(role) and (index := self.find(role, unused=True)) is not None:
                self.bind(role, [Binding([index])])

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
        regex = compile_pattern(headers[0], any_case=True)
        named = {fold(header) for others in self.options.columns.values() for header in others}
        bindings = [
            Binding([index], {key: clean(text) for key, text in match.groupdict().items()})
            for index in self.unused()
            if self.folded[index] not in named.union(ROLES)
            and (match := regex.fullmatch(self.table.headers[index]))
        ]
        if not bindings or (len(bindings) > 1 and not regex.groups):
            raise self.table.fault(
                None,
                f"{len(bindings) or 'no'} columns match {headers[0]!r} for {role!r}, among "
                f"{listing(self.table.headers)}. Correct the pattern; `{{run}}` or "
                "`{algorithm}` tells several columns apart.",
            )
        return bindings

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
        """The one that goes with a column of values whose header captured these roles."""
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

    def is_row_index(self, column: int) -> bool:
        """Whether a column merely counts the rows, as pandas' and R's index does."""
        if not self.is_unnamed(column):
            return False
        cells = self.table.text(column)
        counting = (map(str, range(start, start + len(cells))) for start in (0, 1))
        return any(cells.names == list(numbers) for numbers in counting)


def _find_with_unit(roles: Roles, spec: Experiment) -> None:
    """`time (s)` serves for the measure `time`, unless the spec gives another unit."""
    table = roles.table
    for name, measure in spec.measures.items():
        for index in [] if roles.has(name) else roles.unused():
            unit = _UNIT_SUFFIX.search(roles.folded[index])
            if unit and roles.folded[index][: unit.start()] == fold(name) and not roles.has(name):
                if measure.unit and unit[1] != fold(measure.unit):
                    continue
                table.origin.guess(f"Read {name!r} from the column {table.headers[index]!r}.")
                roles.bind(name, [Binding([index])])


def _choose_instance(roles: Roles, is_long: bool, named_algorithms: list[str]) -> None:
    table = roles.table
    free = [
        index
        for index in roles.unused()
        if not table.is_blank(index).all()
        and roles.folded[index] not in map(fold, named_algorithms)
    ]
    first = min((i for i in range(len(table.headers)) if not table.is_blank(i).all()), default=0)
    candidates = free[:1] if free[:1] == [first] else []
    if candidates and roles.is_row_index(first) and free[1:2] == [first + 1]:
        candidates.insert(0, first + 1)
    # Names in any later column serve too, if it is the only one that is not a number.
    texts = [index for index in free if not is_numeric(table, index)]
    candidates += texts if len(texts) == 1 else []
    for index in [] if is_long else candidates:
        if is_numeric(table, index) and not roles.is_unnamed(index):
            continue
        cells = table.text(index)
        if len(cells.names) == len(cells):
            table.origin.guess(f"Took column {index + 1} for the names of the instances.")
            roles.bind("instance", [Binding([index])])
            return
        if (index == first and 2 * len(cells.names) > len(cells)) or roles.has("run"):
            raise table.fault(
                None,
                f"column {index + 1} looks like names of instances, but some repeat. Add "
                f"`columns: {{instance: {table.headers[index]!r}}}` if it is, else list it under "
                "`ignore`.",
            )
    datasets = None if "dataset" in roles.options.columns else roles.column("dataset")
    if datasets is not None:
        cells = table.text(datasets)
        if is_long or roles.has("run") or len(cells.names) == len(cells):
            table.origin.guess("There is no instance column, so took each data set for one.")
            roles.bound["instance"] = roles.bound.pop("dataset")
            return
    if is_long or (roles.has("run") and "run" in roles.bound):
        raise table.fault(
            None,
            f"no column names the instances, among {listing(table.headers)}. "
            "Add `columns: {instance: HEADER}` beside this file's `path`.",
        )


def _bind_wide(roles: Roles, spec: Experiment, named: list[str]) -> None:
    table = roles.table
    spelling = {fold(name): name for name in named}
    if spec.algorithms:
        found = {name: roles.find(name, unused=True) for name in named}
        columns = {name: index for name, index in found.items() if index is not None}
    else:
        numeric = [index for index in roles.unused() if is_numeric(table, index)]
        for index in numeric:
            if roles.is_unnamed(index) and not roles.is_row_index(index):
                table.origin.warn(f"Left out column {index + 1}, which has no header.")
            elif not roles.is_unnamed(index):
                roles.find(table.headers[index], unused=True)  # refuses a repeated header
        exact = set(table.headers)
        columns = {
            name
            if (name := spelling.get(roles.folded[i])) and name not in exact
            else table.headers[i]: i
            for i in numeric
            if not roles.is_unnamed(i)
        }
        others = [table.headers[i] for i in roles.unused() if i not in numeric and table.headers[i]]
        rest = f" Left out {listing(others)}." if others else ""
        table.origin.warn(
            f"Took these columns for algorithms: {listing(columns, 40)}.{rest} "
            "List the algorithms under `algorithms` to choose."
        )
    measure = next(iter(spec.measures))
    if not columns:
        headers = [header for header in table.headers if header]
        remedy = suggestion(named[0], headers) if named else f"The columns are {listing(headers)}."
        raise table.fault(None, f"no column holds an algorithm's values of {measure!r}. {remedy}")
    if table.units:
        units = {table.units[i] for i in columns.values() if i < len(table.units)} - {"", "-"}
        if len(units) > 1:
            message = f"the algorithms' columns are in {listing(sorted(units))}. Use one unit."
            raise table.fault(None, message)
    roles.bind(measure, [Binding([i], {"algorithm": name}) for name, i in columns.items()])


def named_algorithms(spec: Experiment) -> list[str]:
    if spec.algorithms:
        return [algorithm.name for algorithm in spec.algorithms]
    return [name for claim in spec.hypotheses for name in (claim.algorithm, claim.against)]


def complete_results(roles: Roles, spec: Experiment) -> None:
    """Settle what the spec and the headers' own names left open in a result file."""
    table, named = roles.table, named_algorithms(spec)
    _find_with_unit(roles, spec)
    measured = [name for name in spec.measures if name in roles.bound]
    if roles.has("value") and not roles.has("measure") and not measured and len(spec.measures) == 1:
        table.origin.guess(f"Read {next(iter(spec.measures))!r} from the column 'value'.")
        roles.constants["measure"] = next(iter(spec.measures))
    is_stacked = roles.has("measure") and "value" in roles.bound
    if not roles.has("instance"):
        _choose_instance(roles, "algorithm" in roles.bound or "measure" in roles.bound, named)
    if not roles.has("algorithm"):
        if measured or is_stacked or len(spec.measures) > 1:
            raise table.fault(
                None,
                f"nothing says which algorithm a value belongs to; the columns are "
                f"{listing(table.headers)}. Add `columns: {{algorithm: HEADER}}`, "
                "`set: {algorithm: NAME}`, or {algorithm} in the path or in a header pattern.",
            )
        _bind_wide(roles, spec, named)
    elif not (measured or is_stacked):
        name = next(iter(spec.measures))
        raise table.fault(
            None,
            f"no column holds the measure {listing(spec.measures)}. "
            f"{suggestion(name, table.headers)} Name it with `columns: {{{name}: HEADER}}`.",
        )
