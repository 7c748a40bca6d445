"""Guessing what was measured, which way is better, and under what time limit."""

import re
from collections import defaultdict

import numpy as np

from reportgen.cli.init.guess import Guess
from reportgen.cli.init.status_words import is_success
from reportgen.cli.init.vocabulary import direction, is_metadata, quantity, sounds_like_run
from reportgen.data.labels import Labels
from reportgen.data.statuses import is_timeout
from reportgen.errors import ReportgenError, listing
from reportgen.ingest.summary_names import is_statistic
from reportgen.ingest.units import split_unit
from reportgen.names import fold, slug
from reportgen.readers.numbers import NumberReader, failure_word
from reportgen.readers.table import Table
from reportgen.spec.experiment import sounds_like_time
from reportgen.spec.fields import LARGEST_NUMBER
from reportgen.spec.sources import ROLES
from reportgen.stats.common import Array

_MOST_MEASURES = 3
_NO_ANSWER = re.compile("indet|unknown|time")


def _numbers(table: Table, column: int) -> Array:
    """All NaN if they cannot be read: the spec is to be written, and its build will say why."""
    try:
        values = NumberReader(table, [[column]], None).read(column).values
    except ReportgenError:
        return np.full(len(table), np.nan)
    return np.where(np.abs(values) < LARGEST_NUMBER, values, np.nan)


def _known(table: Table, columns: list[int]) -> Array:
    values = np.concatenate([np.empty(0), *(_numbers(table, column) for column in columns)])
    return values[~np.isnan(values)]


def _add(guess: Guess, title: str, columns: list[int], source: str | None = None) -> None:
    """`source` is the header or pattern that holds the measure, where there is one."""
    stem, unit = split_unit(title)
    name = slug(stem).replace("-", "_") if source else title
    while fold(name) in ROLES or name in guess.measures:
        name += "_measured"
    if source and fold(source) != fold(name):
        guess.sources[name] = source
    way, reason = direction(title), "from its name"
    if not way:
        values = _known(guess.table, columns)
        if len(values) and 0 <= values.min() <= values.max() <= 1 and np.median(values) > 0.5:
            way, reason = "maximize", "the values look like accuracies"
        else:
            way, reason = "minimize", "nothing says which way is better"
    other = "minimize if less" if way == "maximize" else "maximize if more"
    guess.measures[name] = {"direction": way} | ({"unit": unit} if unit.strip() else {})
    guess.measured[name], guess.reasons[name] = columns, f"{reason}; write {other} is better"


def _run_families(guess: Guess) -> dict[str, list[int]]:
    """Headers such as z0, z1, z2, by their stem, if they are runs and not algorithms."""
    stems = defaultdict(list)
    for index in guess.numeric():
        if match := re.fullmatch(r"(.*[^\d.])\d+", guess.table.headers[index]):
            stems[match[1]].append(index)
    families = {stem: columns for stem, columns in stems.items() if len(columns) > 2}
    if len(families) > 1 or len(guess.tables) > 1:
        return families
    return {stem: columns for stem, columns in families.items() if sounds_like_run(stem)}


def _are_numbered(headers: list[str]) -> bool:
    return len(headers) > 2 and any(
        headers == [str(start + n) for n in range(len(headers))] for start in (0, 1)
    )


def _wide(guess: Guess) -> None:
    table, numeric = guess.table, guess.numeric()
    scales = {i: np.median(np.abs(np.append(_known(table, [i]), 0))) for i in numeric}
    # A parameter of the instances, unlike a result, is on a scale of its own.
    described = [i for i in numeric if is_metadata(table.headers[i]) and len(table.headers[i]) > 1]
    scales = {i: scale for i, scale in scales.items() if i not in described} or scales
    least = np.median(list(scales.values())) / 300 if len(numeric) > 3 else 0
    columns = [i for i in scales if scales[i] >= least and not is_statistic(table.headers[i])]
    columns = columns if len(columns) > 1 else numeric
    guess.algorithms = [table.headers[index] for index in columns]
    left = [table.headers[index] for index in numeric if index not in columns]
    for index in guess.texts()[0 if "instance" in guess.found else 1 :]:
        words = table.text(index).names
        if 2 * sum(word[:1].isdigit() for word in words) > len(words):
            guess.question = (
                f"Is {table.headers[index]!r} an algorithm? It holds cells such as {words[0]!r}. "
                "If so, write them as numbers, and add it to `algorithms`."
            )
    guess.notes["algorithms"] = "the numeric columns" + f", but for {listing(left)}" * bool(left)
    cells = (cell for index in columns for cell in table.text(index).names[:2000])
    is_time = any(failure_word(cell) == "timeout" for cell in cells)
    named = quantity(table.origin.name.partition(".")[0])
    _add(guess, named or ("time" if is_time else "result"), columns)


def _long(guess: Guess) -> None:
    table, numeric = guess.table, guess.numeric()
    if "value" in guess.found:
        [column] = guess.found.pop("value")
        _add(guess, "result", [column], table.headers[column])
    named = [index for index in numeric if quantity(table.headers[index])]
    times = [index for index in named if sounds_like_time(table.headers[index])]
    chosen = [
        i
        for i in numeric
        if not is_metadata(table.headers[i])
        and not (named and fold(table.headers[i]) in ("nodes", "iterations"))
    ] or numeric
    if len(numeric) > _MOST_MEASURES:
        # With statuses these are solvers, whose other numbers are diagnostics.
        wanted = times[:1] if times and "status" in guess.found else named
        chosen = wanted[:_MOST_MEASURES] or numeric[:1]
    for index in chosen:
        _add(guess, table.headers[index], [index], table.headers[index])
    guess.others = [table.headers[index] for index in numeric if index not in chosen]


def find_measures(guess: Guess) -> None:
    table, found = guess.table, guess.found
    headers = [table.headers[index] for index in guess.numeric()]
    if not headers and "value" not in found:
        message = "no column holds numbers, so these are not results. Name a table of results."
        raise table.fault(None, message)
    stacked = table.text(found["measure"][0]).names if {"measure", "value"} <= set(found) else []
    if any(stacked):
        for name in filter(None, stacked):
            _add(guess, name, [])
    elif "algorithm" in found:
        _long(guess)
    elif _are_numbered(headers) and len(guess.tables) > 1:
        names = (quantity(roles.table.origin.name.partition(".")[0]) for roles in guess.tables)
        guess.found.setdefault("instance", guess.texts()[:1])
        _add(guess, next(filter(None, names), "result"), guess.numeric(), "{run}")
    elif families := _run_families(guess):
        for stem, columns in families.items():
            title = {"t": "time", "z": "objective"}.get(fold(stem), stem)
            _add(guess, "result" if sounds_like_run(stem) else title, columns, f"{stem}{{run}}")
    elif (
        "status" in found
        or len(headers) < 2
        or all(map(quantity, headers))
        or (len(guess.tables) > 1 and any(map(quantity, headers)))
    ):
        _long(guess)
    else:
        _wide(guess)


def _limit_in_cells(guess: Guess, columns: list[int]) -> float | None:
    """From a cell such as >3600."""
    cells = (cell for index in columns for cell in guess.table.text(index).names if ">" in cell)
    marks = (re.fullmatch(r">=? ?(\d{1,15}\.?\d*)\D{0,4}", cell) for cell in cells)
    return next((float(mark[1]) for mark in marks if mark), None)


def _limit_of_timeouts(guess: Guess, measure: str) -> float | None:
    """The round time at which the runs that timed out were stopped."""
    if len(guess.found.get("status", [])) != 1 or len(guess.measured[measure]) != 1:
        return None
    status = Labels.of(
        [
            fold(word)
            for roles in guess.tables
            for word in roles.table.text(guess.found["status"][0]).tolist()
        ]
    )
    every = np.concatenate(
        [_numbers(roles.table, guess.measured[measure][0]) for roles in guess.tables]
    )
    times = every[status.where(is_timeout)]
    if not len(times):  # runs that end without an answer, and later than all that found one
        solved = every[status.where(is_success) & ~np.isnan(every)]
        times = every[status.where(_NO_ANSWER.search) & (every >= solved.max(initial=0))]
    times = times[times > 0]
    if not len(times):
        return None
    typical = float(np.median(times))
    factor = int(par[1]) if (par := re.fullmatch(r"par([1-9]\d?)", measure)) else 1
    if times.min() <= 0.9 * typical:
        return None
    # Runs are stopped a little after the limit: the roundest number that none falls far short of.
    typical, least = typical / factor, float(times.min()) / factor
    rounded = (float(f"{least:.{digits}g}") for digits in (1, 2, 3, 4))
    return next(
        (limit for limit in rounded if abs(limit - least) <= 0.01 * least), round(typical, 3)
    )


def find_limit(guess: Guess, declared: float | None) -> None:
    timed = next((name for name in guess.measures if sounds_like_time(name)), None)
    if timed is None or guess.measures[timed]["direction"] != "minimize":
        guess.found.pop("limit", None)
        return
    limit = (
        "column"
        if "limit" in guess.found
        else declared
        or _limit_in_cells(guess, guess.measured[timed])
        or _limit_of_timeouts(guess, timed)
    )
    if limit:
        guess.measures[timed]["limit"] = limit
        guess.reasons[timed] += "; the limit is from the file"
    else:
        guess.reasons[timed] += "; add `limit: SECONDS` if runs had one"
