"""The text of a first spec, with each guess marked."""

import json
import os
import re
from collections import defaultdict
from itertools import takewhile
from pathlib import Path
from typing import Any

from reportgen import limits
from reportgen.data.files import Match, read_bounded, unpack
from reportgen.data.header import Expected
from reportgen.data.readers import read_table
from reportgen.data.roles import Roles
from reportgen.data.rows import drop_non_results
from reportgen.errors import fault, listing
from reportgen.names import clean
from reportgen.spec.sources import ROLES, FileOptions
from reportgen.starter.guessing import Guess, Guesser

_FOOTER = """
# A claim to test, with the number of instances that it needs:
# hypotheses:
#   - {id: mostly-better, algorithm: NEW, against: OLD, gamma0: 0, p0: 0.8, p1: 0.6, case: 1}

# Without `analyses`, reportgen runs those that suit the data. To choose:
# analyses: [summary, mixed_model, friedman]
"""


def _flow(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_flow(key)}: {_flow(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return f"[{', '.join(map(_flow, value))}]"
    if isinstance(value, float):
        return f"{value:.12g}"
    is_plain = re.fullmatch(r"[A-Za-z][\w./-]*", value) and value.lower() != "null"
    return value if is_plain else json.dumps(value, ensure_ascii=False)


def _open(path: Path) -> tuple[Roles, float | None]:
    """The table, and the time limit that a GAMS trace declares."""
    origin, raw = unpack(Match(str(path), path.name, {}), read_bounded(path, limits.FILE_BYTES))
    roles = Roles(
        read_table(origin, raw, FileOptions(), Expected()), FileOptions(), {}, list(ROLES)
    )
    if not roles.table.headers:
        raise origin.fault(None, "the file holds no table. Name a table of results.")
    drop_non_results(roles)
    declared = re.search(rb"^\* TIMELIMIT,(\d+)", raw[:4096], re.MULTILINE)
    return roles, float(declared[1]) if declared else None


def _distinct_parts(paths: list[str]) -> list[str]:
    """What is left of each path without the words that all begin and end with."""
    words = [re.split(r"([/_-])", re.sub(r"(\.[A-Za-z]\w*)+$", "", path)) for path in paths]
    if len(paths) == 1:
        return [Path("".join(words[0])).name]
    shortest = min(map(len, words))

    def shared(lists: list[list[str]]) -> int:
        return len(list(takewhile(lambda same: len(set(same)) == 1, zip(*lists, strict=False))))

    start = min(shared(words), shortest - 1)
    end = min(shared([w[::-1] for w in words]), shortest - 1 - start)
    return ["".join(w[start : len(w) - end]) for w in words]


class _Text:
    def __init__(self) -> None:
        self.lines: list[str] = []
        self.guesses: list[str] = []

    def add(self, line: str, guess: str | None = None) -> None:
        self.lines.append(f"{line}  # GUESS: {guess}" if guess else line)
        if guess:
            self.guesses.append(f"{line.strip()} ({guess})")


def _add_source(text: _Text, path: str, guess: Guess, role: str | None, name: str) -> None:
    text.add(f"  - path: {_flow(path)}")
    if role:
        text.add(f"    set: {_flow({role: clean(name)})}", "from the file's name")
    if guess.columns:
        text.add(f"    columns: {_flow(guess.columns)}", "from the headers")
    if guess.where:
        text.add(f"    where: {_flow(guess.where)}", guess.notes["where"])


def _role_of_files(tables: list[Roles], guess: Guess) -> str | None:
    """What tells files apart that do not say so themselves."""
    if not guess.names_algorithms:
        return "algorithm"
    if len(tables) == 1 or tables[0].has("dataset"):
        return None
    mapped = [guess.columns.get(role, role) for role in ("instance", "algorithm", "run")]
    headers = [header for one in mapped for header in (one if isinstance(one, list) else [one])]
    keys = []
    for roles in tables:
        columns = [index for header in headers if (index := roles.find(header)) is not None]
        keys.append(set(zip(*(roles.table.text(index).tolist() for index in columns), strict=True)))
    return "dataset" if not all(keys) or len(set().union(*keys)) < sum(map(len, keys)) else None


def _spec_text(files: list[Path], out: Path) -> _Text:
    def relative(path: Path) -> str:
        return Path(os.path.relpath(path.resolve(), out.resolve().parent)).as_posix()

    alike: dict[tuple[str, ...], list[tuple[str, Roles, float | None]]] = defaultdict(list)
    facts = []
    for file in dict.fromkeys(files):
        roles, limit = _open(file)
        if set(roles.folded) <= {"dataset", "instance", "size", "class", "optimum"}:
            facts.append(relative(file))
        else:
            alike[tuple(roles.folded)].append((relative(file), roles, limit))
    if not alike or len(facts) > 1:
        cause = "this holds facts about instances, not results."
        raise fault(facts[-1], None, f"{cause} Name one such file, together with the result files.")

    text, guesses = _Text(), []
    text.add(
        "# Written by `reportgen init`. Check every line marked GUESS, above all the direction."
    )
    text.add("version: 1\ntitle: Comparison of algorithms\n\nresults:")
    every = [path for group in alike.values() for path, _, _ in group]
    names = dict(zip(every, _distinct_parts(every), strict=True))
    for group in alike.values():
        tables = [roles for _, roles, _ in group]
        guesses.append(guess := Guesser(tables).run(group[0][2]))
        role = _role_of_files(tables, guess)
        for path, _, _ in group:
            _add_source(text, path, guess, role, names[path])
    for path in facts:
        text.add(f"instances: {_flow(path)}")
    for key in ("algorithms", "solved"):
        having = [guess for guess in guesses if getattr(guess, key)]
        if having and (key == "solved" or len(having) == len(guesses)):
            merged = list(dict.fromkeys(name for guess in having for name in getattr(guess, key)))
            text.add(f"{key}: {_flow(merged)}", having[0].notes[key])
    text.add("\nmeasures:")
    for name, guess in {name: one for one in guesses for name in one.measures}.items():
        text.add(f"  {_flow(name)}: {_flow(guess.measures[name])}", guess.notes[name])
    if others := [header for guess in guesses for header in guess.others]:
        text.add(f"  # Other numeric columns: {listing(others)}")
    return text


def write_starter(files: list[Path], out: Path, overwrite: bool) -> list[str]:
    """Returns the guesses."""
    if out.resolve() in (path.resolve() for path in files):
        raise fault(str(out), None, "is one of the result files. Choose another --out.")
    text = _spec_text(files, out)
    try:
        out.parent.mkdir(parents=True, exist_ok=True)
        with out.open("w" if overwrite else "x", encoding="utf-8", errors="replace") as file:
            file.write("\n".join(text.lines) + "\n" + _FOOTER)
    except FileExistsError:
        raise fault(
            str(out), None, "exists already. Choose another --out, or add --force."
        ) from None
    except OSError as error:
        raise fault(
            str(out), None, f"cannot be written ({error.strerror}). Choose another --out."
        ) from None
    return list(dict.fromkeys(text.guesses))
