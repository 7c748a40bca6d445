"""From unknown files to a reading of them, step by step."""

from reportgen.cli.init.blocks import Block, find_block
from reportgen.cli.init.columns import Column, distinct, follows, stack
from reportgen.cli.init.evidence import CLEAR, leaning
from reportgen.cli.init.experiments import add_experiment_keys, add_wording, read_export
from reportgen.cli.init.files import File
from reportgen.cli.init.keys import find_key, pruned
from reportgen.cli.init.measures import find_measures, names_measures
from reportgen.cli.init.reading import Answers, Measure, Reading, flags
from reportgen.cli.init.roles import assign_roles, filter_rows
from reportgen.cli.init.statuses import ask_of_statuses, find_limit, find_status, find_wide_status
from reportgen.cli.init.vocabulary import quantity
from reportgen.errors import ReportgenError, listing, suggestion
from reportgen.ingest.harness_names import file_stem
from reportgen.names import fold


def _named(columns: list[Column], header: str) -> Column | None:
    return next((c for c in columns if fold(c.header) == fold(header)), None)


def _column(columns: list[Column], header: str, flag: str) -> Column:
    if not (column := _named(columns, header)):
        remedy = suggestion(header, [column.header for column in columns])
        raise ReportgenError(f"--{flag}: there is no column {header!r}. {remedy}")
    return column


def _take_answers(reading: Reading, block: Block | None) -> None:
    columns = [*reading.columns, *([block.axis] if block else [])]
    for role, headers in reading.answers.roles.items():
        for header in headers:
            column = _column(columns, header, role)
            if any(column in some for some in reading.roles.values()):
                raise ReportgenError(f"--{role}: {header!r} is given twice. Give it one role.")
            reading.roles[role].append(column)


def _is_wide(reading: Reading, block: Block, key: list[Column]) -> bool:
    """It is, unless the rows and the paths already say which algorithm ran on which instance."""
    given = {column: role for role, some in reading.roles.items() for column in some}
    if block.axis in given:
        return True
    if any(column in given for column in block.columns):
        return False
    is_plain = "{}" in block.families
    if block.axis.is_counter and len(block.names) > 2 and not is_plain:
        return True
    points = sorted(
        {"algorithm": 8, "instance": -8}.get(given.get(column, ""), leaning(column, reading))
        for column in key
        if column.hint.role != "run" and given.get(column) != "run" and not names_measures(column)
    )
    if len(points) < 2 or points[0] > 0 or points[-1] < 0:
        return True
    has_measure = any(
        column.numbers is not None and column not in block.columns and quantity(column.header)
        for column in reading.free()
    )
    is_named = not is_plain or (has_measure and len(block.names) < 6)
    return not is_named and not (points[0] <= -CLEAR and points[-1] >= CLEAR)


def _find_key(reading: Reading, block: Block | None, measured: list[Column]) -> list[Column]:
    given = [
        c for role in reading.answers.roles for c in reading.roles[role] if c.place != "headers"
    ]
    values = block.columns if block else measured
    free = [column for column in reading.free() if column not in values]
    columns = [*given, *reading.settings, *free]
    return find_key(columns, [*given, *reading.settings], bool(block)) if columns else []


def _add_facts(reading: Reading) -> None:
    """What follows from the instance describes it."""
    roles = reading.roles
    instance = [*roles["dataset"], *roles["instance"]]
    if not instance or any(column.place == "headers" for column in instance):
        return
    for column in reading.free():
        role = fold(column.header) if fold(column.header) in ("class", "dataset") else None
        if column.hint.role in ("size", "optimum") and column.numbers is not None:
            role = column.hint.role
        is_fact = role and (column.levels > 1 or role == "optimum") and follows(column, instance)
        if role == "dataset" and 2 * column.levels > distinct(instance):
            continue  # nothing could be compared within data sets so small
        if role and is_fact and not roles[role]:
            roles[role] = [column]


def _add_constants(reading: Reading, key: list[Column]) -> None:
    """A study may have one algorithm, or one instance. In a wide table, each row may be one."""
    roles = reading.roles
    for role in ("algorithm", "instance"):
        if roles[role] or "factors" in reading.keys:
            continue
        named = [c for c in reading.free() if c.levels == 1 and c.hint[:2] == (role, True)]
        if named:
            roles[role] = named[:1]
        elif role == "algorithm":
            reading.constants[role] = file_stem(reading.files[0].path.name)
        elif key or not reading.block:
            reading.constants[role] = "all"


def _note_what_is_left(reading: Reading, block: Block) -> None:
    """No column of numbers is left out in silence."""
    left = [column for column in reading.free() if column.numbers is not None and column.header]
    reading.other_measures += (column.header for column in left)
    if unlike := [column.header for column in left if column in block.doubtful]:
        reading.doubt("block", f"left out {listing(unlike)}, whose numbers are unlike the rest")


def _find_layout(reading: Reading, measured: list[Column]) -> list[Column]:
    """Settles whether the table is wide, and returns the key of its rows."""
    block = None if measured or reading.settings else find_block(reading.columns, reading.free())
    _take_answers(reading, block)
    find_status(reading)
    key = _find_key(reading, block, measured)
    if block and not _is_wide(reading, block, key):
        block, key = None, _find_key(reading, None, measured)
    reading.block = block
    repeats = len(reading.columns[0].codes) / distinct(key) if key or not block else 1
    reading.has_repeats = repeats > 1
    if 1 < repeats < 1.9:
        reading.doubt("repeats", "only some rows are repeated, perhaps by mistake")
    return key


def _ask_for_headers(reading: Reading) -> None:
    roles = flags(algorithm=reading.roles["algorithm"], instance=reading.roles["instance"])
    cause = f"{reading.files[0].path} has no header, so its columns are column1 and so on."
    confirm = f"If these are their roles, run `init` again with --force and:\n  {roles}"
    reading.question = f"{cause} {reading.question or confirm}"


def _read_tables(reading: Reading) -> None:
    read_export(reading)
    measured = [c for name in reading.answers.measures if (c := _named(reading.columns, name))]
    if text := next((column for column in measured if column.numbers is None), None):
        raise ReportgenError(f"--measure: {text.header!r} holds no numbers. Name another column.")
    key = filter_rows(reading, _find_layout(reading, measured))
    block = reading.block
    stacked = [
        name for column in reading.columns if names_measures(column) for name in column.names
    ]
    for name in reading.answers.measures:
        if not block and name not in stacked:
            _column(reading.columns, name, "measure")
    find_measures(reading, key, measured)
    assign_roles(reading, [*key, block.axis] if block else key)
    if block and block.axis in reading.roles["algorithm"]:
        find_wide_status(reading, block)
    ask_of_statuses(reading)
    find_limit(reading)
    add_experiment_keys(reading)
    _add_facts(reading)
    _add_constants(reading, key)
    if block:
        _note_what_is_left(reading, block)
    if block and len(reading.columns[0].codes) == 1 and not reading.answers.roles:
        reading.doubt("roles", "the file holds a single record")
        reading.ask(
            f"The file holds a single record. If {listing(block.names, 3)} are all results of one "
            "kind, build the spec as it is. Otherwise, export the results with a row for each."
        )
    if "headers" in reading.files[0].options and not reading.answers.roles:
        _ask_for_headers(reading)


def _read_harness(reading: Reading) -> None:
    """Its columns have their roles already, so only the paths are left to explain."""
    table = reading.files[0].table
    harness = table.harness
    assert harness
    if reading.answers.roles:
        message = (
            f"{harness.name} fixes the roles itself. Leave out --algorithm, --instance and --run."
        )
        raise table.fault(None, message)
    # These two offer one measurement under several names.
    has_aliases = harness.name in ("JMH", "Google Benchmark")
    harnesses = (file.table.harness for file in reading.files)
    ways = {name: way for one in harnesses if one for name, way in one.directions.items()}
    offered = [name for name in ways if _named(reading.columns, name)]
    for name in reading.answers.measures or offered[: 1 if has_aliases else None]:
        column, way = _column(reading.columns, name, "measure"), ways.get(name)
        if not (way := way or reading.answers.direction):
            raise table.fault(
                None, f"which way is better in {name!r}? Add --minimize or --maximize."
            )
        holding = (f.table.harness for f in reading.files if name in f.table.headers)
        unit = next((one.unit_of(name) for one in holding if one), None)
        keys = {"direction": way} | ({"unit": unit} if unit else {})
        reading.measures.append(Measure(name, keys, [column]))
    if not reading.measures:
        numeric = listing(c.header for c in reading.columns if c.numbers is not None)
        raise table.fault(None, f"which of {numeric} is to be compared? Name it with --measure.")
    inside = [c for c in reading.columns if c.header in ("dataset", "instance", "algorithm")]
    paths = [column for column in reading.columns if column.place == "path"]
    # Saves of one name in several folders are of several interpreters or systems.
    builds = {one.algorithm for file in reading.files if (one := file.table.harness)}
    are_twins = harness.is_history and len(builds) == 1 and not harness.roles
    if harness.names_algorithm and not are_twins:
        return
    for column in pruned(paths, inside)[len(inside) :]:
        role = "dataset" if _named(inside, "algorithm") else "algorithm"
        reading.roles["run" if column.hint.role == "run" else role].append(column)


def guess(files: list[File], paths: list[Column], answers: Answers) -> Reading:
    """`paths` are the parts in which the files' paths differ."""
    reading = Reading(files, [*stack([file.table for file in files]), *paths], answers)
    if all(file.table.harness for file in files):
        _read_harness(reading)
    else:
        _read_tables(reading)
    add_wording(reading)
    return reading
