"""The table that optimisation papers print, and its summaries."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from reportgen.analyses import arrangement
from reportgen.analyses.optimisation.cells import OF_GAPS, Cells
from reportgen.analyses.optimisation.table_result import TableResult, classes_of
from reportgen.document import formats
from reportgen.document.tables import Column, Grid
from reportgen.engine.study import Study
from reportgen.stats.common import Array
from reportgen.stats.gaps import smallest

_HEADERS = {"sd": "SD", "best_gap": "Best gap"}
_REFERENCES = {"optimum": "Optimum", "best_known": "Best known", "mixed": "Reference"}
_Format = Callable[[Any], str]


@dataclass(frozen=True)
class _Statistic:
    header: str
    values: Array  # instances × algorithms
    sign: int
    each: _Format  # of an instance's value
    average: _Format


def _fixed(decimals: int) -> _Format:
    def text(value: Any) -> str:
        if value is None or not np.isfinite(value):
            return formats.number(value)
        # A gap that is not 0 must not pass for a hit.
        if value and round(value, decimals) == 0:
            return formats.number(value, 1)
        return f"{value + 0.0:,.{decimals}f}".replace("-", "−")

    return text


def _significant(digits: int) -> _Format:
    return lambda value: formats.number(value, digits)


def _value_formats(cells: Cells) -> tuple[_Format, _Format]:
    """For recorded values and for their means: the data's own decimals, if those are few."""
    recorded = np.append(cells.best_losses, cells.reference)
    recorded = recorded[np.isfinite(recorded)]
    for decimals in range(5):
        fits = np.allclose(np.round(recorded, decimals), recorded, rtol=1e-13, atol=0)
        if fits and np.abs(recorded).max(initial=0) < 1e12:
            return _fixed(decimals), _fixed(max(decimals, min(decimals + 1, 2)))
    # Enough digits to tell most values from the best of their instance.
    best = np.fmin.reduce(
        np.column_stack([cells.best_losses, cells.pool.sign * cells.reference]), 1
    )
    with np.errstate(invalid="ignore", divide="ignore"):
        apart = np.abs((cells.mean_losses - best[:, None]) / cells.mean_losses)
    apart = apart[np.isfinite(apart) & (apart > 0)]
    digits = int(np.clip(3 - np.log10(np.median(apart)), 3, 8)) if len(apart) else 4
    return _significant(digits), _significant(digits)


def _gap_statistic(header: str, gaps: Array, r: TableResult) -> _Statistic:
    if r.is_absolute:
        return _Statistic(header, gaps, 1, _significant(3), _significant(3))
    sizes = 100 * np.abs(gaps[np.isfinite(gaps) & (gaps != 0)])
    each = _fixed(3 if len(sizes) and np.median(sizes) < 0.1 else 2)
    return _Statistic(f"{header} (%)", 100 * gaps, 1, each, each)


def _statistic(name: str, r: TableResult, study: Study) -> _Statistic:
    if name in study.spec.measures:
        other = Cells(replace(r.cells.pool, measure=name))
        means = _value_formats(other)[1]
        return _Statistic(study.with_unit(name), *other.statistic("mean"), means, means)
    values, sign = r.cells.statistic(name)
    header = _HEADERS.get(name, name.capitalize())
    if name in OF_GAPS:
        return _gap_statistic(header, values, r)
    recorded, means = _value_formats(r.cells)
    if name == "mean" and r.runs[1] == 1:
        return _Statistic("Value", values, sign, recorded, means)
    return _Statistic(header, values, sign, recorded if name in ("best", "worst") else means, means)


def _averaged_groups(cells: Cells) -> dict[str, Array]:
    """By class or else by data set, and last all together: the rows that are averaged."""
    pool, codes = cells.pool, cells.pool.dataset_codes
    groups = classes_of(pool) or {
        pool.data.datasets[code] or formats.NONE: np.flatnonzero(codes == code)
        for code in np.unique(codes)
    }
    groups = groups if len(groups) > 1 else {}
    groups[""] = np.arange(len(pool.rows))
    return {name: rows[cells.is_averaged[rows]] for name, rows in groups.items()}


def _averages(values: Array, groups: dict[str, Array]) -> Array:
    nothing = np.full(values.shape[1], np.nan)
    return np.array([values[rows].mean(0) if len(rows) else nothing for rows in groups.values()])


def _body(
    statistics: list[_Statistic], labels: list[str], order: Array, groups: dict[str, Array]
) -> list[Column]:
    """For each algorithm its statistics: on the instances in `order`, and then their averages."""
    blocks = []
    for one in statistics:
        values = np.vstack([one.values[order], _averages(one.values, groups)])
        bold = smallest(one.sign * values) & bool(one.sign and len(labels) > 1)
        blocks.append((one, values, bold, [one.each] * len(order) + [one.average] * len(groups)))
    is_single = len(statistics) == 1
    return [
        Column(
            label if is_single else one.header,
            values[:, j],
            one.each,
            bold[:, j].tolist(),
            row_formats,
            group=one.header if is_single else label,
        )
        for j, label in enumerate(labels)
        for one, values, bold, row_formats in blocks
    ]


def grids(r: TableResult, names: Sequence[str], study: Study) -> tuple[Grid, Grid]:
    """With a row for each instance, and with the averages alone."""
    cells, pool = r.cells, r.cells.pool
    statistics = [_statistic(name, r, study) for name in names]
    labels, groups = study.labels(pool.algorithms), _averaged_groups(cells)
    classes = pool.data.facts.classes[pool.rows].astype(str)
    order = np.argsort(classes, kind="stable")
    averages = [f"Average, {name}" if name else "Average" for name in groups]
    keys = [Column("Instance", [*map(pool.instance, order), *averages])]
    if r.reference:
        references = np.append(cells.reference[order], np.full(len(groups), np.nan))
        keys.append(Column(_REFERENCES[r.reference], references, _value_formats(cells)[0]))
    blocks = classes[order] if r.groups else pool.dataset_codes
    by_instance = Grid(
        [*keys, *_body(statistics, labels, order, groups)],
        keys=len(keys),
        summary_rows=len(groups),
        rules=(np.flatnonzero(blocks[1:] != blocks[:-1]) + 1).tolist(),
        most_rows=200,
        keeps_columns=True,
    )
    keys = [
        Column("Class" if r.groups else "Data set", [name or "All" for name in groups]),
        Column("Instances", [len(rows) for rows in groups.values()], formats.number),
    ]
    body = _body(statistics, labels, order[:0], groups)
    return by_instance, Grid([*keys, *body], keys=2, summary_rows=1)


def standings(r: TableResult, study: Study) -> list[Column]:
    rows = r.algorithms

    def column(header: str, name: str, each: _Format = formats.number, sign: int = -1) -> Column:
        values = [getattr(row, name) for row in rows]
        ranked = sign * np.array([v if v or sign > 0 else None for v in values], dtype=float)
        return Column(header, values, each, (smallest(ranked) & (len(rows) > 1)).tolist())

    columns = [arrangement.algorithm_column([row.algorithm for row in rows], study)]
    if r.reference:
        gap = _significant(3) if r.is_absolute else formats.relative
        columns += [column("Mean gap", "mean_gap", gap, 1)]
        columns += [column("Best gap", "best_gap", gap, 1)] * (r.runs[1] > 1)
        columns += [column("Hits", "hits")]
        columns += [column("Improved", "improved")] * bool(r.improvements)
    columns.append(column("Best mean" if r.runs[1] > 1 else "Best value", "best_means"))
    if any(row.without_value for row in rows):
        columns.append(arrangement.column("No value", rows, "without_value"))
    return columns


def improvements(r: TableResult, study: Study) -> list[Column]:
    rows = r.improvements
    return [
        Column("Instance", [row.instance for row in rows]),
        arrangement.column(_REFERENCES[r.reference or "mixed"], rows, "reference", formats.exact),
        arrangement.column("Found", rows, "value", formats.exact),
        Column("By", [formats.series(study.labels(row.found_by), 4) for row in rows]),
    ]
