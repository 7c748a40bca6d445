"""Reading unknown result files, and guessing what their columns and names mean."""

import re
from collections import defaultdict
from dataclasses import dataclass, replace
from itertools import takewhile
from pathlib import Path

from reportgen.cli.init.guess import Guess
from reportgen.cli.init.keys import find_keys
from reportgen.cli.init.measures import find_limit, find_measures
from reportgen.cli.init.vocabulary import SYNONYMS, is_metadata, sounds_like_run
from reportgen.data.runs import STANDING
from reportgen.errors import fault, listing
from reportgen.ingest.harnesses import file_stem
from reportgen.ingest.roles import Roles
from reportgen.ingest.rows import drop_non_results
from reportgen.names import naturally
from reportgen.readers.files import Match, read_results, unpack
from reportgen.readers.header import Expected
from reportgen.readers.registry import read_table
from reportgen.readers.table import Harness
from reportgen.readers.workbooks import SeveralSheets
from reportgen.release_names import are_releases, is_dotted
from reportgen.spec.sources import FACT_ROLES, KEY_ROLES, ROLES, FileOptions

_EXPECTED = Expected(frozenset([*ROLES, *SYNONYMS["instance"]]))


@dataclass(frozen=True)
class File:
    path: Path
    roles: Roles
    sheets: list[str]  # where several hold a table; the first was read
    limit: float | None  # as a GAMS trace declares it
    header_row: int | None


@dataclass(frozen=True)
class Source:
    file: File
    guess: Guess
    role: str | None  # what the file's name stands for
    name: str


def _open(path: Path, is_one_of_several: bool) -> File:
    match = Match(str(path), path.name)
    origin, raw = unpack(match, read_results(match))
    sheets, header_row = [], None
    # A header of run numbers would pass for data.
    if re.match(rb'[^,\n]*,"?(0"?,"?1"?,"?2"?,"?3|1"?,"?2"?,"?3"?,"?4)\b', raw):
        header_row = 1
    try:
        expected = replace(_EXPECTED, is_one_algorithm=is_one_of_several)
        table = read_table(origin, raw, FileOptions(header_row=header_row), expected)
    except SeveralSheets as error:
        sheets = error.names
        table = read_table(origin, raw, FileOptions(sheet=sheets[0]), _EXPECTED)
    if not table.headers:
        raise origin.fault(None, "the file holds no table. Name a table of results.")
    roles = Roles(table, FileOptions(), {}, list(ROLES))
    drop_non_results(roles)
    declared = re.search(rb"^\* TIMELIMIT,(\d{1,15})", raw[:4096], re.MULTILINE)
    return File(path, roles, sheets, float(declared[1]) if declared else None, header_row)


def _shared(lists: list[list[str]]) -> int:
    """How many first words all have in common."""
    return sum(1 for _ in takewhile(lambda same: len(set(same)) == 1, zip(*lists, strict=False)))


def _are_builds(names: list[str]) -> bool:
    return len(set(names)) == len(names) and are_releases(names) and all(map(is_dotted, names))


def _from_harness(guess: Guess, harness: Harness) -> None:
    name, direction = next(iter(harness.directions.items()))
    guess.measures[name] = {"direction": direction, "unit": "s" if name == "time" else "ops/s"}
    guess.reasons[name] = ""
    guess.found |= {role: bindings[0].columns for role, bindings in guess.tables[0].bound.items()}


def _distinct_parts(paths: list[Path]) -> list[str]:
    """What is left of each path without the words that all begin and end with."""
    bare = [re.sub(r"(\.[A-Za-z]\w*)+$", "", path.resolve().as_posix()) for path in paths]
    if len(paths) == 1:
        return [Path(bare[0]).name]
    if _are_builds(stems := [file_stem(path.name) for path in paths]):
        return stems
    words = [re.split(r"([/_-])", path) for path in bare]
    shortest = min(map(len, words))
    start = min(_shared(words), shortest - 1)
    end = min(_shared([w[::-1] for w in words]), shortest - 1 - start)
    return ["".join(w[start : len(w) - end]) for w in words]


def _overlap(guesses: list[Guess]) -> bool:
    """Whether several files hold a value of one measure for the same run."""
    seen: set[tuple[str, ...]] = set()
    for guess in guesses:
        keys = [index for role in KEY_ROLES for index in guess.found.get(role, [])]
        for roles in guess.tables:
            columns = [roles.table.text(index).tolist() for index in keys]
            runs = set(zip(*columns, strict=True)) or {()}
            held = {
                (measure, algorithm, *run)
                for measure in guess.measures
                for algorithm in guess.algorithms or [""]
                for run in runs
            }
            if held & seen:
                return True
            seen |= held
    return False


def _follow_one_algorithm(guesses: list[Guess]) -> bool:
    """Filters files named like releases to an algorithm that all hold, if there is one."""
    columns = [guess.found.get("algorithm", []) for guess in guesses]
    if any(len(found) != 1 for found in columns):
        return False
    held = [
        set(roles.table.text(column).names)
        for guess, [column] in zip(guesses, columns, strict=True)
        for roles in guess.tables
    ]
    if not (shared := naturally(set.intersection(*held))):
        return False
    for guess in guesses:
        guess.where[guess.table.headers[guess.found.pop("algorithm")[0]]] = shared[0]
        notes = [guess.notes.get("where"), f"the releases of one of {listing(shared, 6)}"]
        guess.notes["where"] = "; ".join(filter(None, notes))
    return True


def _role_of_files(guesses: list[Guess], names: list[str]) -> str | None:
    """What tells apart the files that name their algorithms, if they need it."""
    if sum(len(guess.tables) for guess in guesses) < 2 or not _overlap(guesses):
        return None
    # Not `are_releases` alone, which also holds of set1 and set2.
    are_dated = are_releases(names) and all(re.search(r"\d\.\d|\d{4}", name) for name in names)
    if are_dated and _follow_one_algorithm(guesses):
        return "algorithm"
    role = "run" if all(map(sounds_like_run, names)) else "dataset"
    return None if any(role in guess.found for guess in guesses) else role


def guess_sources(paths: list[Path]) -> tuple[list[Source], File | None]:
    """The result files, and the file of facts about instances."""
    files = [
        _open(path, len(paths) > 1) for path in {path.resolve(): path for path in paths}.values()
    ]
    facts = list(filter(fact_columns, files))
    results = [file for file in files if not fact_columns(file)]
    if not results or len(facts) > 1:
        cause = "this holds facts about instances, not results."
        remedy = "Name one such file, together with the result files."
        raise fault(str(facts[-1].path), None, f"{cause} {remedy}")

    alike = defaultdict(list)
    for file in results:
        alike[_layout(file)].append(file)
    guesses = {}
    for headers, group in alike.items():
        guesses[headers] = guess = Guess([file.roles for file in group])
        if harness := guess.table.harness:
            _from_harness(guess, harness)
            continue
        find_keys(guess)
        find_measures(guess)
        find_limit(guess, group[0].limit)

    names = _distinct_parts([file.path for file in results])
    role = _role_of_files([guess for guess in guesses.values() if guess.names_algorithms], names)
    sources = []
    for file, name in zip(results, names, strict=True):
        guess = guesses[_layout(file)]
        sources.append(Source(file, guess, role if guess.names_algorithms else "algorithm", name))
    return sources, next(iter(facts), None)


def _layout(file: File) -> tuple[str, ...]:
    harness = file.roles.table.harness
    return (harness.name,) if harness else tuple(file.roles.folded)


def fact_columns(file: File) -> dict[str, str] | None:
    """The header of each role, if the file holds only facts about instances."""
    roles, found = file.roles, dict[str, str]()
    for header, folded in zip(roles.table.headers, roles.folded, strict=True):
        known = (
            role
            for role in ("dataset", "instance", *FACT_ROLES)
            if folded in (role, *SYNONYMS.get(role, ()))
        )
        role = next(known, "optimum" if folded in ("best", "ub", "upper bound") else None)
        if role:
            found.setdefault(role, header)
        elif header != STANDING and folded not in ("lb", "lower bound") and not is_metadata(header):
            return None
    return found if "instance" in found and set(found) & set(FACT_ROLES) else None
