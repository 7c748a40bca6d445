"""Guessing which columns say what was run, and how it ended."""

import re
from itertools import combinations

import pandas as pd

from reportgen.cli.init.guess import Guess
from reportgen.cli.init.status_words import is_success
from reportgen.cli.init.vocabulary import SYNONYMS
from reportgen.data.statuses import means_solved
from reportgen.errors import listing
from reportgen.ingest.summary_names import is_statistic, is_total
from reportgen.names import fold, naturally
from reportgen.readers.numbers import is_missing, is_numeric
from reportgen.spec.sources import KEY_ROLES

# Globally or locally optimal, or proved infeasible, each with a normal completion.
_GAMS_SOLVED = ["1 1", "2 1", "8 1", "15 1", "16 1", "17 1", "4 1", "10 1", "19 1"]
_MACHINE = re.compile(
    r"\b(host(name)?|machine|node|server|cpu( model)?"
    r"|computer|os|platform|date|timestamp)\b"
)
_VERSION = re.compile("version|release")
_MOST_CANDIDATES = 12


def _is_unique(guess: Guess, *more: int) -> bool:
    keys = [
        index
        for role in (*KEY_ROLES, "measure", "statistic")
        for index in guess.found.get(role, [])
    ]
    frame = pd.DataFrame({index: guess.table.text(index).codes for index in (*keys, *more)})
    return not frame.duplicated().any()


def _is_constant_per_instance(guess: Guess, column: int) -> bool:
    columns = [*guess.found.get("instance", []), column]
    frames = (
        pd.DataFrame({i: roles.table.text(i).tolist() for i in columns}) for roles in guess.tables
    )
    pairs = pd.concat(frames).drop_duplicates()
    return not pairs.drop(columns=column).duplicated().any()


def _by_header(guess: Guess) -> None:
    folded, found = guess.tables[0].folded, guess.found
    found |= {role: bindings[0].columns for role, bindings in guess.tables[0].bound.items()}
    if {"modelstatus", "solverstatus"} <= set(folded):
        found["status"] = [folded.index("modelstatus"), folded.index("solverstatus")]
        guess.solved = _GAMS_SOLVED
        guess.notes["solved"] = "GAMS's codes for optimal and for proved infeasible"
    for role, names in SYNONYMS.items():
        free = guess.free()
        columns = [index for name in names for index in free if folded[index] == name]
        if role in ("size", "optimum"):  # `nodes` may as well count those of a search
            columns = [i for i in columns if is_numeric(guess.table, i)]
            columns = [i for i in columns if _is_constant_per_instance(guess, i)]
        if columns and role not in found:
            found[role] = columns[:1]


def _naming(guess: Guess) -> list[int]:
    return [index for index in guess.texts() if not _MACHINE.search(guess.tables[0].folded[index])]


def _by_content(guess: Guess) -> None:
    """Of columns of names, the most varied is the instance, and the least the algorithm."""
    table, found = guess.table, guess.found
    distinct = {index: len(table.text(index).names) for index in _naming(guess)}
    texts = sorted((i for i in distinct if distinct[i] > 1), key=lambda index: -distinct[index])
    is_long = "algorithm" in found or (len(texts) > 1 and 2 * distinct[texts[0]] <= len(table))
    if "instance" not in found and texts and is_long:
        found["instance"] = [texts.pop(0)]
    if "algorithm" not in found and "instance" in found and texts and not _is_unique(guess):
        found["algorithm"] = texts[-1:]


def _separate_repeats(guess: Guess) -> None:
    """Finds the fewest columns that tell apart the rows of one instance and algorithm."""
    table, found, folded = guess.table, guess.found, guess.tables[0].folded
    versions = [index for index in guess.numeric() if _VERSION.search(folded[index])]
    candidates = [*found.get("size", []), *_naming(guess), *versions][:_MOST_CANDIDATES]
    options = (some for count in (1, 2, 3) for some in combinations(candidates, count))
    for index in sorted(next((some for some in options if _is_unique(guess, *some)), ())):
        if [index] == found.get("size"):
            found["instance"] = [*found["instance"], *found.pop("size")]
        elif _VERSION.search(folded[index]) or "algorithm" not in found:
            found["algorithm"] = [*found.get("algorithm", []), index]
        else:
            names = table.text(index).names
            guess.where[table.headers[index]] = "default" if "default" in names else names[0]
            guess.notes["where"] = f"one of {listing(naturally(names), 6)}"


def _find_solved(guess: Guess) -> None:
    cells = (roles.table.text(guess.found["status"][0]) for roles in guess.tables)
    words = sorted(
        {fold(word) for labels in cells for word in labels.names if not is_missing(word)}
    )
    if all(means_solved(word, None) is not None for word in words):
        return
    guess.solved = list(filter(is_success, words)) or ["ok"]
    guess.notes["solved"] = f"the statuses are {listing(words)}"
    if unknown := [word for word in words if is_success(word) is None]:
        guess.question = (
            f"Which of the statuses {listing(unknown)} mean success? List them under `solved`."
        )


def find_keys(guess: Guess) -> None:
    _by_header(guess)
    _choose_statistic(guess)
    _by_content(guess)
    if "instance" in guess.found and not _is_unique(guess):
        _separate_repeats(guess)
    if "status" in guess.found and not guess.solved:
        _find_solved(guess)


def _choose_statistic(guess: Guess) -> None:
    """A column that says Mean or Std tells statistics apart, and not algorithms."""
    for index in guess.texts():
        names = guess.table.text(index).names
        if len(names) > 1 and all(map(is_statistic, names)):
            guess.where[guess.table.headers[index]] = max(names, key=is_total)
            guess.notes["where"] = f"one of {listing(names, 6)}"
            guess.found["statistic"] = [index]
