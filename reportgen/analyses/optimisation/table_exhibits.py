"""The table that optimisation papers print, and its summaries."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from reportgen.analyses import arrangement
from reportgen.analyses.optimisation import grouping
from reportgen.analyses.optimisation.table_result import TableResult
from reportgen.analyses.optimisation.table_statistics import (
    Statistic,
    gap_format,
    value_formats,
)
from reportgen.document import formats
from reportgen.document.notation import Format
from reportgen.document.tables import Column, Grid, mean_sd_cells
from reportgen.engine.study import Study
from reportgen.stats.common import Array
from reportgen.stats.gaps import smallest

_REFERENCES = {"optimum": "Optimum", "best_known": "Best known", "mixed": "Reference"}


def _averaged_rows(r: TableResult, groups: grouping.Grouping) -> dict[str, Array]:
    """Give the rows that are averaged in each group, and last, without a name, in all."""
    every = groups.rows | {"": np.arange(r.instances)}
    return {name: rows[r.cells.is_averaged[rows]] for name, rows in every.items()}


def _columns(
    one: Statistic, labels: list[str], order: Array, groups: list[Array], is_single: bool
) -> Iterator[tuple[Column, list[Column]]]:
    """Give each algorithm's column as it is printed, and its numbers."""
    values = np.vstack([one.values[order], one.averages(groups)])
    bold = smallest(one.sign * values) & bool(one.sign and len(labels) > 1)
    each = [one.each] * len(order) + [one.average] * len(groups)
    sds = one.sds(order, groups, one.cells.has_whole_series) if one.has_sd else None
    for j, label in enumerate(labels):
        header, group = (label, one.header) if is_single else (one.header, label)
        column = Column(header, values[:, j], one.each, bold[:, j].tolist(), each, group)
        if sds is None:
            yield column, [column]
        else:
            cells = mean_sd_cells(values[:, j].tolist(), sds[:, j].tolist(), each)
            printed = replace(column, values=cells, format=str, row_formats=None)
            yield printed, [column, replace(column, header=f"{header} (SD)", values=sds[:, j])]


def _grid(
    keys: list[Column],
    statistics: list[Statistic],
    labels: list[str],
    order: Array,
    groups: list[Array],
) -> Grid:
    """Give each algorithm's statistics on the instances in `order`, and then their averages."""
    by_statistic = (
        _columns(one, labels, order, groups, len(statistics) == 1) for one in statistics
    )
    body = [column for own in zip(*by_statistic, strict=True) for column in own]
    raw = [*keys, *(column for _, numbers in body for column in numbers)]
    return Grid([*keys, *(printed for printed, _ in body)], keys=len(keys), raw=raw)


def by_instance(r: TableResult, statistics: list[Statistic], study: Study) -> Grid:
    cells, pool = r.cells, r.cells.pool
    groups = _averaged_rows(r, grouping.by_name(pool))
    classes = pool.data.facts.classes[pool.rows].astype(str)
    order = np.argsort(classes, kind="stable")
    averages = [f"Average, {name}" if name else "Average" for name in groups]
    keys = [Column("Instance", [*map(pool.instance, order), *averages])]
    if r.reference:
        notation = study.notation(r.measure)
        references = np.append(cells.reference[order], np.full(len(groups), np.nan))
        header, each = notation.header(_REFERENCES[r.reference]), value_formats(cells, notation)[0]
        keys.append(Column(header, notation.factor * references, each))
    blocks = classes[order] if r.groups else pool.dataset_codes
    return replace(
        _grid(keys, statistics, study.labels(pool.algorithms), order, list(groups.values())),
        summary_rows=len(groups),
        rules=(np.flatnonzero(blocks[1:] != blocks[:-1]) + 1).tolist(),
        most_rows=200,
        keeps_columns=True,
    )


def by_class(r: TableResult, statistics: list[Statistic], study: Study) -> Grid:
    """Give the averages alone: by class, or else by data set, or else by size."""
    pool = r.cells.pool
    named = grouping.by_name(pool)
    chosen = named if named.by else grouping.by_size(pool)
    groups = _averaged_rows(r, chosen)
    header = chosen.by or ("class" if r.groups else "data set")
    keys = [
        Column(header.capitalize(), [name or "All" for name in groups]),
        Column("Instances", [len(rows) for rows in groups.values()], formats.number),
    ]
    labels, no_instances = study.labels(pool.algorithms), np.arange(0)
    grid = _grid(keys, statistics, labels, no_instances, list(groups.values()))
    return replace(grid, summary_rows=1)


def turned(averages: Grid, statistics: list[Statistic], r: TableResult, study: Study) -> Grid:
    """Turn a single row of averages into a row for each algorithm."""
    body, count = averages.columns[averages.keys :], len(statistics)
    columns = [
        Column(
            one.header,
            [column.cell(0) for column in body[at::count]],
            str,
            [bool(column.bold and column.bold[0]) for column in body[at::count]],
        )
        for at, one in enumerate(statistics)
    ]
    names = arrangement.algorithm_column(r.cells.pool.algorithms, study)
    return Grid([names, *columns], raw=averages.raw)


def _gap_format(r: TableResult, study: Study) -> Format:
    if r.is_absolute:
        return study.notation(r.measure).bare_difference
    gaps = [(row.mean_gap, row.best_gap) for row in r.algorithms]
    each = gap_format(100 * np.array(gaps, dtype=float))
    return lambda gap: formats.NONE if gap is None else f"{each(100 * gap)}%"


def standings(r: TableResult, study: Study) -> list[Column]:
    rows = r.algorithms

    def column(header: str, name: str, each: Format = formats.number, sign: int = -1) -> Column:
        values = [getattr(row, name) for row in rows]
        ranked = sign * np.array([v if v or sign > 0 else None for v in values], dtype=float)
        return Column(header, values, each, (smallest(ranked) & (len(rows) > 1)).tolist())

    columns = [arrangement.algorithm_column([row.algorithm for row in rows], study)]
    if r.reference:
        gap = _gap_format(r, study)
        columns.append(column("Mean gap", "mean_gap", gap, 1))
        if r.runs[1] > 1:
            columns.append(column("Best gap", "best_gap", gap, 1))
        columns.append(column("Hits", "hits"))
        if r.improvements:
            columns.append(column("Improved", "improved"))
    columns.append(column("Best mean" if r.runs[1] > 1 else "Best value", "best_means"))
    if any(row.without_value for row in rows):
        columns.append(arrangement.column("No value", rows, "without_value"))
    return columns


def improvements(r: TableResult, study: Study) -> list[Column]:
    rows, notation = r.improvements, study.notation(r.measure)

    def exact(header: str, name: str) -> Column:
        values = [notation.scaled(getattr(row, name)) for row in rows]
        return Column(notation.header(header), values, formats.exact)

    return [
        Column("Instance", [row.instance for row in rows]),
        exact(_REFERENCES[r.reference or "mixed"], "reference"),
        exact("Found", "value"),
        Column("By", [formats.series(study.labels(row.found_by), 4) for row in rows]),
    ]
