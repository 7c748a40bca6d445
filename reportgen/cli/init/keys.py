"""The key: a smallest set of columns that tells the rows apart."""

import numpy as np

from reportgen.cli.init.columns import Column, distinct, follows, groups
from reportgen.cli.init.vocabulary import CENTRE, EXTREME, SPREAD, quantity, words
from reportgen.readers.numbers import is_missing

_NAMING = ("algorithm", "model", "instance", "dataset")
_COUNTING = ("run", "sample", "budget")
_NEVER = ("limit", "optimum", "unit")


def _is_even(column: Column) -> bool:
    counts = np.bincount(column.codes)
    return bool(counts.max() <= 4 * np.median(counts) and counts.max() < 0.7 * counts.sum())


def _recurs(column: Column) -> bool:
    """The levels of a design come again and again; what is measured comes as it likes."""
    single = np.count_nonzero(np.bincount(column.codes) == 1)
    return bool(10 * single <= len(column.codes) and (column.hint.role or _is_even(column)))


def _may_name(column: Column) -> bool:
    if column.levels < 2 or column.hint.role in _NEVER:
        return False
    if column.numbers is None:
        blank = column.where(filter(is_missing, column.names[:2000]))
        return bool(blank.mean() < 0.5)
    name = words(column.header)
    is_measured = quantity(name) or any(one.search(name) for one in (CENTRE, SPREAD, EXTREME))
    return bool(column.hint.role) or not is_measured


def _worth(column: Column) -> tuple[float, ...]:
    """Of columns that say the same, the one that makes the best names is kept."""
    role, is_exact, rank = column.hint
    if role in ("machine", "version"):
        standing = 0 if role == "machine" else 1
    elif role and role != "date":
        standing = 5 if is_exact else 3
    elif column.place == "path":
        standing = 4
    else:
        standing = 2 if column.numbers is None else 1
    names = column.names[:200]
    has_words = all(name[:1].isalpha() for name in names)
    is_telling = has_words or (column.place == "path" and column.are_builds)
    return standing, -column.levels, role != "model", -rank, is_telling, -sum(map(len, names))


def pruned(columns: list[Column], kept: list[Column]) -> list[Column]:
    """Without those that follow from the rest. A seed or version never replaces a name."""
    key = list(dict.fromkeys([*kept, *columns]))
    for column in sorted([c for c in key[::-1] if c not in kept], key=_worth):
        rest = [other for other in key if other is not column]
        if (
            column.numbers is None
            and column.hint.role not in ("version", "machine")
            and column.place == "cells"
            and not column.are_builds
        ):
            rest = [other for other in rest if other.hint.role != "version"]
        if column.hint.role in _NAMING or column.place == "path":
            rest = [other for other in rest if other.hint.role not in _COUNTING]
        if follows(column, rest):
            key.remove(column)
    return key


def rises(column: Column, key: list[Column]) -> bool:
    """Whether its numbers go up from row to row within each combination of the key."""
    if column.numbers is None:
        return False
    group = groups(key, len(column.codes))
    order = np.argsort(group, kind="stable")
    steps = np.diff(column.numbers[order])[np.diff(group[order]) == 0]
    return 2 * len(steps) > len(group) and bool((steps > 0).all())


def _gain(column: Column, key: list[Column]) -> float:
    """How many times more rows the key tells apart with the column than without it."""
    return distinct([*key, column]) / distinct([other for other in key if other is not column])


def _is_accident(column: Column, key: list[Column], design: list[Column]) -> bool:
    """Whether it tells a few repeated rows apart by chance, as a count or a message may."""
    if column.hint.role or column.place != "cells":
        return False
    if column.numbers is not None:
        return _gain(column, key) < 1.1
    if distinct(key) == len(column.codes):
        return False
    if 2 * column.levels > distinct(key):  # a command line, which has displaced the names in it
        return _gain(column, design) < 1.1
    return _gain(column, key) < 1.5 and not _is_even(column)


def find_key(columns: list[Column], given: list[Column], is_wide: bool) -> list[Column]:
    """It holds those that are given. It falls short where nothing tells repeated rows apart."""
    rows, candidates = len(columns[0].codes), list(filter(_may_name, columns))
    texts = [column for column in candidates if column.numbers is None]
    row_names = [c for c in candidates if c.levels > 0.9 * rows and c.place == "cells"]
    design = [c for c in candidates if c not in row_names and (c in texts or _recurs(c))]
    hinted = {column.hint.role for column in design if column.hint.is_exact}
    if is_wide and not ({"algorithm", "model"} & hinted and {"instance", "dataset"} & hinted):
        design += (c for c in row_names if c in texts or c.hint.role or c is columns[0])
    key = pruned(design, given)
    while accident := next(
        (c for c in key if c not in given and _is_accident(c, key, design)), None
    ):
        design.remove(accident)
        key = pruned(design, given)
    if distinct(key) == rows:
        return key

    has_axes = sum(column.hint.role not in _COUNTING for column in key) > 1
    for column in sorted((c for c in columns if c not in key), key=_worth, reverse=True):
        is_name = column in texts and column in row_names and not has_axes
        is_level = (
            column in candidates and column.levels <= rows / 10 and 1.1 < rows / distinct(key) < 2
        )
        is_progress = not column.is_counter and not quantity(column.header) and rises(column, key)
        is_fit = is_name or is_level or is_progress or column.hint.role in _COUNTING
        if is_fit and distinct([*key, column]) == rows:
            return pruned(key, [*given, column]) if is_name else [*key, column]
    return key
