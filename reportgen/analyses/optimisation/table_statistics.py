"""The statistics that a table of results can print, and their digits."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from reportgen.analyses.optimisation.cells import OF_GAPS, Cells
from reportgen.analyses.optimisation.table_result import TableResult
from reportgen.document import formats
from reportgen.document.notation import PLAIN, Format, Notation, fixed_gap, fixed_unless_lost
from reportgen.engine.study import Study
from reportgen.stats.common import Array

_HEADERS = {"sd": "SD", "best_gap": "Best gap", "mean_sd": "Mean"}
_WIDEST_RANGE = 100  # a column that spans more is printed to significant digits


@dataclass(frozen=True)
class Statistic:
    """Its numbers are as they are printed, so shares and gaps may be percentages."""

    name: str
    header: str
    cells: Cells
    values: Array  # instances × algorithms
    sign: int
    each: Format  # of an instance's value
    average: Format
    notation: Notation = PLAIN  # of the measure, if the values are in its unit

    @property
    def has_sd(self) -> bool:
        return self.name == "mean_sd"

    def averages(self, groups: Sequence[Array]) -> Array:
        nothing = np.full(self.values.shape[1], np.nan)
        means = [self.values[rows].mean(0) if len(rows) else nothing for rows in groups]
        return np.reshape(means, (len(groups), len(nothing)))

    def sds(self, instances: Array, groups: Sequence[Array], over_runs: bool) -> Array:
        """Give a row for each of these instances, and then one for each group."""
        own = self.cells.statistic("sd")[0][instances]
        of_groups = [self.cells.deviations_of_average(rows, over_runs) for rows in groups]
        return self.notation.factor * np.vstack([own, *of_groups])


def _decimals(count: int) -> Format:
    return partial(fixed_unless_lost, decimals=count)


def value_formats(cells: Cells, notation: Notation) -> tuple[Format, Format]:
    """Choose formats for recorded values and for their means: the data's own decimals, if few."""
    if notation.digits is not None:
        return (Notation(notation.digits).bare,) * 2
    recorded = notation.factor * np.append(cells.best_losses, cells.reference)
    recorded = recorded[np.isfinite(recorded)]
    for decimals in range(5):
        fits = np.allclose(np.round(recorded, decimals), recorded, rtol=1e-13, atol=0)
        if fits and np.abs(recorded).max(initial=0) < 1e12:
            return _decimals(decimals), _decimals(max(decimals, min(decimals + 1, 2)))
    # Enough digits to tell most values from the best of their instance.
    best = np.fmin.reduce(
        np.column_stack([cells.best_losses, cells.pool.sign * cells.reference]), 1
    )
    with np.errstate(invalid="ignore", divide="ignore"):
        apart = np.abs((cells.mean_losses - best[:, None]) / cells.mean_losses)
    apart = apart[np.isfinite(apart) & (apart > 0)]
    digits = int(np.clip(3 - np.log10(np.median(apart)), 3, 8)) if len(apart) else 4
    sizes = np.abs(recorded[recorded != 0])
    if sizes.min() > 1e-4 and sizes.max() < min(_WIDEST_RANGE * sizes.min(), 1e12):
        return (_decimals(max(0, digits - 1 - math.floor(np.log10(np.median(sizes))))),) * 2
    return (partial(formats.number, digits=digits),) * 2


def gap_format(gaps: Array) -> Format:
    """Choose the decimals of gaps that are percentages."""
    sizes = np.abs(gaps[np.isfinite(gaps) & (gaps != 0)])
    return partial(fixed_gap, decimals=3 if len(sizes) and np.median(sizes) < 0.1 else 2)


def measure_header(measure: str, study: Study) -> str:
    return study.notation(measure).heading(study.measure_label(measure))


def statistic(name: str, r: TableResult, study: Study) -> Statistic:
    """`name` may be that of a measure, whose mean is then given."""
    is_measure = name in study.spec.measures
    cells = Cells(replace(r.cells.pool, measure=name)) if is_measure else r.cells
    notation = study.notation(cells.pool.measure)
    values, sign = cells.statistic("mean" if is_measure else name)
    header = _HEADERS.get(name, name.capitalize())
    if name in OF_GAPS and not is_measure and not r.is_absolute:
        each = gap_format(100 * values)
        return Statistic(name, f"{header} (%)", cells, 100 * values, sign, each, each)
    each, average = value_formats(cells, notation)
    if is_measure:
        name, header, each = "", measure_header(name, study), average
    elif name in OF_GAPS:
        each = average = partial(Notation(notation.digits).bare_difference, significant=3)
    elif name in ("mean", "mean_sd") and r.runs[1] == 1:
        header = "Value"
    elif name not in ("best", "worst"):
        each = average
    header = notation.header(header) if name else header
    return Statistic(name, header, cells, notation.factor * values, sign, each, average, notation)
