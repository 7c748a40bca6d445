"""From the entries under `results` and `instances` to their tables, with roles and rows."""

from collections.abc import Iterator
from dataclasses import replace

from reportgen.data.labels import Labels
from reportgen.errors import KeyPath, ReportgenError, SpecError
from reportgen.ingest.builds import BuildChoice
from reportgen.ingest.inferred_roles import named_algorithms
from reportgen.ingest.roles import Roles
from reportgen.ingest.rows import apply_where, drop_non_results
from reportgen.names import fold
from reportgen.readers.files import Files, Match, checksummed, unpack
from reportgen.readers.frames import read_frame
from reportgen.readers.header import Expected
from reportgen.readers.patterns import Captures
from reportgen.readers.registry import read_table
from reportgen.readers.table import Floats, NoResults, Origin, Table
from reportgen.release_names import is_dotted
from reportgen.spec.experiment import Experiment
from reportgen.spec.sources import ROLES, FileOptions


def _spelt_out(captures: Captures) -> str:
    return " and ".join(f"{role} {name!r}" for role, name in captures.items())


def _without_marks(table: Table, marks: list[str]) -> Table:
    def cleared(column: int) -> Labels | Floats:
        cells = table.text(column)
        has_marks = not set(marks).isdisjoint(cells.names)
        return (
            cells.renamed(lambda cell: "" if cell in marks else cell)
            if has_marks
            else table.columns[column]
        )

    return replace(table, columns=list(map(cleared, range(len(table.headers))))) if marks else table


class Sources:
    def __init__(self, spec: Experiment, files: Files) -> None:
        """Looks for every file before reading any, so that all wrong paths are told at once."""
        self.spec, self.files = spec, files
        self.entries: dict[KeyPath, FileOptions] = {
            ("results", index): source for index, source in enumerate(spec.results)
        }
        if spec.instances and spec.instances.has_table:
            self.entries["instances",] = spec.instances
        self.matches: dict[KeyPath, list[Match]] = {}
        self.unselected: list[str] = []  # algorithms whose files were passed over
        self.warnings: list[str] = []
        faults: list[tuple[KeyPath, str]] = []
        for key, options in self.entries.items():
            try:
                self.matches[key] = files.find(options.path) if options.path else []
            except ReportgenError as error:
                faults.append(((*key, "path"), str(error)))
        if faults:
            raise SpecError(*faults)
        in_results = [self.matches["results", index] for index in range(len(spec.results))]
        self.builds = BuildChoice(spec, in_results)

    def _readings(self, match: Match) -> list[Captures]:
        if self.spec.factors:  # they have yet to name the algorithms
            return list(match.readings)
        selected = {None, *(algorithm.name for algorithm in self.spec.algorithms or [])}
        kept = [r for r in match.readings if len(selected) == 1 or r.get("algorithm") in selected]
        if not kept:
            self.unselected += [reading["algorithm"] for reading in match.readings]
        return kept

    def _open(self, key: KeyPath) -> Iterator[tuple[Table, Captures]]:
        """Each table of an entry, with the roles that are constant for it."""
        spec, options = self.spec, self.entries[key]
        if options.path is None:
            name = f"DataFrame {int(key[1]) + 1}" if key[1:] else "DataFrame of instances"
            yield read_frame(Origin(name, name), options.data), dict(options.set)
        mapped = [header for headers in options.columns.values() for header in headers]
        expected = Expected(
            frozenset(
                map(fold, [*ROLES, *spec.measures, *spec.parameters, *mapped, *options.where])
            ),
            frozenset(map(fold, named_algorithms(spec))),
            frozenset(map(fold, spec.measures)),
        )
        companions = []  # files of a harness's folder that hold no results
        for match in self.matches[key]:
            readings = self._readings(match)
            if not readings or readings[0].get("algorithm") in self.builds.unread:
                continue
            constants = readings[0] | options.set
            is_one = (
                "algorithm" in constants
                or sum(map(len, self.matches.values())) - len(self.matches.get(("instances",), ()))
                > 1
            )
            origin, raw = unpack(match, stored := self.files.fetch(match))
            if len(readings) > 1:
                origin.warn(
                    f"Read the path as {_spelt_out(readings[0])}, but it could be "
                    f"{_spelt_out(readings[1])}. `algorithms` or `set` settles it."
                )
            try:
                with checksummed(origin, stored):
                    table = read_table(
                        origin, raw, options, replace(expected, is_one_algorithm=is_one)
                    )
            except NoResults as error:
                companions.append(error)
            else:
                yield table, constants
        if companions and len(companions) == len(self.matches[key]):
            raise companions[0]

    def tables(self, key: KeyPath, wanted: list[str]) -> list[Roles]:
        tables, emptied = [], []
        is_result = key[0] == "results"
        builds = self.builds.in_paths[int(key[1])] if is_result else []
        earlier_builds = set(filter(is_dotted, builds[:-1]))
        for table, constants in self._open(key):
            if not len(table) and constants.get("algorithm") in earlier_builds:
                self.warnings.append(f"{table.origin.name} is empty, so its build was left out.")
                continue
            if not table.headers:
                message = "the file holds no table. Was its export or its run cut short?"
                raise table.fault(None, message)
            roles = Roles(
                _without_marks(table, self.entries[key].missing_marks),
                self.entries[key],
                constants,
                wanted,
                self.spec.parameters if is_result else (),
            )
            drop_non_results(roles)
            if not (cause := apply_where(roles)):
                tables.append(roles)
            elif "algorithm" in constants:
                # A release whose file matches nothing must not vanish from its history.
                raise table.fault(None, cause)
            else:
                emptied.append(table.fault(None, cause))
                self.warnings.append(f"{table.origin.name}: {cause}")
        if emptied and not tables:
            raise emptied[0]
        return tables
