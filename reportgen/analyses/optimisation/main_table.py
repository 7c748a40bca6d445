"""The table with a row for each algorithm, which most papers print first."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from reportgen.analyses import arrangement
from reportgen.analyses.instance_pool import Pool
from reportgen.analyses.optimisation import grouping
from reportgen.analyses.optimisation.table_result import TableResult
from reportgen.analyses.optimisation.table_statistics import Statistic, measure_header, statistic
from reportgen.analyses.paired.result import ComparisonResult, Pair
from reportgen.document.notation import Notation, typical
from reportgen.document.tables import Column, Grid, mean_sd_cells
from reportgen.engine.study import Study
from reportgen.stats.common import Array
from reportgen.stats.gaps import smallest

_MOST_INSTANCES = 10  # with a column each
_WIDE = 100  # a factor between the sizes of the instances' values
_AVERAGE = "Average"
_MARK = "†"
_MEANS = ("mean", "mean_sd")
_TESTED = (*_MEANS, "gap")  # the statistics that `comparison` speaks of


@dataclass(frozen=True)
class Key:
    """Holds what the caption must say."""

    by: str | None  # what has a column, beside the average
    has_average: bool
    is_one_direction: bool
    statistics: list[str]
    sd_over_runs: bool  # in an average; else over instances
    runs: tuple[int, int]
    tested: list[str]  # the columns that can have marks
    is_all_tested: bool
    has_marks: bool
    is_lopsided: bool  # whether a few instances decide an average of raw values


@dataclass(frozen=True)
class _Place:
    """Stands for the instances under one column of one measure."""

    name: str
    rows: Array  # of the pool
    is_instance: bool
    pairs: Sequence[Pair]  # the verdicts of `comparison` on just these instances


def _grouping(pool: Pool) -> grouping.Grouping:
    if (named := grouping.by_name(pool)).by:
        return named
    if len(pool.rows) > _MOST_INSTANCES:
        return grouping.by_size(pool)
    rows = {pool.instance(row): np.array([row]) for row in range(len(pool.rows))}
    return grouping.Grouping("instance", rows)


def _places(r: TableResult, groups: grouping.Grouping, study: Study) -> list[_Place]:
    same = (
        one
        for one in study.results_of(ComparisonResult)
        if one.measure == r.measure and np.array_equal(np.unique(one.rows), r.cells.pool.rows)
    )
    test, is_instance = next((one for one in same if one.can_reject), None), groups.by == "instance"
    tested = {"class": test.by_class, "data set": test.by_dataset} if test else {}
    pairs = {group.name: group.pairs for group in tested.get(groups.by or "", [])}
    places = [
        _Place(
            f"Size {name}" if groups.by == "size" else name, rows, is_instance, pairs.get(name, [])
        )
        for name, rows in groups.rows.items()
    ]
    if not (is_instance and (len(places) == 1 or not r.n)):
        places.append(_Place(_AVERAGE, np.arange(r.instances), False, test.pairs if test else []))
    return places


def _not_worse(names: list[str], is_best: Array, pairs: Sequence[Pair]) -> list[bool] | None:
    """Mark those that no best one beats; None unless each was tested against each best one."""
    best = [name for name, is_one in zip(names, is_best, strict=True) if is_one]
    winners = {frozenset((pair.a, pair.b)): pair.better for pair in pairs if pair.n}
    needed = {name: [frozenset((name, one)) for one in best] for name in names if name not in best}
    if not (best and pairs) or any(key not in winners for keys in needed.values() for key in keys):
        return None
    return [
        name in needed and all(winners[key] in (None, name) for key in needed[name])
        for name in names
    ]


@dataclass(frozen=True)
class _Filled:
    place: _Place
    statistic: Statistic
    printed: Column
    raw: list[Column]
    marks: list[bool] | None


def _filled(one: Statistic, place: _Place, over_runs: bool, headers: list[str]) -> _Filled:
    names, rows = one.cells.pool.algorithms, place.rows
    instances = rows if place.is_instance else rows[:0]
    groups = [] if place.is_instance else [rows[one.cells.is_averaged[rows]]]
    (values,) = np.vstack([one.values[instances], one.averages(groups)])
    sds = one.sds(instances, groups, over_runs)[0] if one.has_sd else np.full(len(names), np.nan)
    is_best = smallest(one.sign * values) & bool(one.sign and len(names) > 1)
    marks = _not_worse(names, is_best, place.pairs) if one.name in _TESTED else None
    span = typical([np.fmax.reduce(values) - np.fmin.reduce(values)])
    # The smallest deviation gets a digit too, if one more decimal gives it that.
    least = max(typical(sds) / 10, 10 * sds[sds > 0].min(initial=np.inf))
    spread = min(typical(sds), least, span if np.isfinite(sds).any() else span / 10)
    each = Notation(one.notation.digits).supported(values, spread)
    signs = [_MARK if mark else "" for mark in marks or ()]
    cells = mean_sd_cells(values.tolist(), sds.tolist(), [each] * len(names), signs)
    *above, header = filter(None, headers)
    raw = [Column(header, values, each, group=", ".join(above) or None)]
    if one.has_sd:
        raw.append(replace(raw[0], header=f"{header} (SD)", values=sds))
    printed = replace(raw[0], values=cells, format=str, bold=is_best.tolist())
    return _Filled(place, one, printed, raw, marks)


def _headers(measure: str, place: str, one: Statistic, is_single: bool) -> list[str]:
    """Order what tells a column from the others: the last heads it, and the rest span it."""
    if not is_single:
        return [measure, place, one.header]
    return [measure, "" if one.name in _MEANS else one.header, place]


def _columns(
    results: Sequence[TableResult], names: Sequence[str], over_runs: bool, study: Study
) -> Iterator[_Filled]:
    groups = _grouping(results[0].cells.pool)
    for r in results:
        statistics = [statistic(name, r, study) for name in names]
        is_named = len(results) > 1 or not groups.by
        measure = measure_header(r.measure, study) if is_named else ""
        for place in _places(r, groups, study):
            for one in statistics:
                headers = _headers(measure, place.name if groups.by else "", one, len(names) == 1)
                yield _filled(one, place, over_runs, headers)


def _tested(filled: Sequence[_Filled], study: Study) -> list[str]:
    """Name the columns that can have marks, with their measures where those differ in this."""
    untested = {one.place.name for one in filled if one.marks is None}
    names = (
        f"{one.place.name} ({study.measure_label(one.statistic.cells.pool.measure)})"
        if one.place.name in untested
        else one.place.name
        for one in filled
        if one.marks is not None
    )
    return list(dict.fromkeys(names))


def _is_lopsided(r: TableResult) -> bool:
    sizes = np.abs(r.cells.mean_losses[r.cells.is_averaged]).max(axis=1, initial=0)
    # Shares are on one scale, however small some are.
    return bool(len(sizes) and sizes.max() > max(100, _WIDE * sizes[sizes > 0].min(initial=np.inf)))


def main_table(
    results: Sequence[TableResult], names: Sequence[str], study: Study
) -> tuple[Grid, Key]:
    pool = results[0].cells.pool
    over_runs = "mean_sd" in names and all(r.cells.has_whole_series for r in results)
    filled = list(_columns(results, names, over_runs, study))
    first = arrangement.algorithm_column(pool.algorithms, study)
    grid = Grid(
        [first, *(one.printed for one in filled)],
        raw=[first, *(column for one in filled for column in one.raw)],
        most_rows=200,
        keeps_columns=True,
    )
    testable = [one for one in filled if one.statistic.name in _TESTED]
    key = Key(
        by=_grouping(pool).by,
        has_average=not all(one.place.is_instance for one in filled),
        is_one_direction=len({r.cells.pool.sign for r in results}) == 1,
        statistics=list(names),
        sd_over_runs=over_runs,
        runs=(min(r.runs[0] for r in results), max(r.runs[1] for r in results)),
        tested=_tested(testable, study),
        is_all_tested=all(one.marks is not None for one in testable),
        has_marks=any(any(one.marks or ()) for one in testable),
        is_lopsided=bool(set(names) & {*_MEANS}) and any(map(_is_lopsided, results)),
    )
    return grid, key
