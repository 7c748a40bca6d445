"""The averages and counts under a table of results."""

from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np

from reportgen.analyses.instance_pool import Pool, PoolResult
from reportgen.analyses.optimisation.cells import Cells
from reportgen.analyses.optimisation.grouping import classes_of
from reportgen.engine.results import unstored
from reportgen.errors import require
from reportgen.stats.common import Array
from reportgen.stats.gaps import smallest
from reportgen.stats.quantities import Key, Parameter, Quantity, QuotedName, Relative


@dataclass(frozen=True, kw_only=True)
class Standing:
    algorithm: Key
    """The algorithm's name."""
    mean_gap: Relative | None
    """The gap of the mean of its runs, averaged over the `n` instances."""
    best_gap: Relative | None
    """The gap of its best run, averaged over the `n` instances."""
    hits: int | None
    """The instances on which its best run reaches or beats the reference."""
    improved: int | None
    """The instances on which its best run beats the reference."""
    best_means: int
    """The instances on which no other algorithm has a better mean."""
    without_value: int
    """The instances on which it has no value."""


@dataclass(frozen=True, kw_only=True)
class AbsoluteStanding(Standing):
    """A gap is no percentage where every reference is 0."""

    mean_gap: float | None
    best_gap: float | None


@dataclass(frozen=True, kw_only=True)
class Group:
    class_: Key
    """The class's name."""
    n: int
    """Its instances that the averages are over."""
    algorithms: list[Standing]
    """Each algorithm's figures on the instances of this class."""


@dataclass(frozen=True, kw_only=True)
class Improvement:
    instance: Key
    """The instance's name."""
    reference: Parameter
    """The value that was beaten."""
    value: Parameter
    """The best value of any run."""
    found_by: list[str]
    """The algorithms that found that value."""
    is_best_known: bool
    """Whether the reference was only the best known value. An optimum cannot be beaten."""

    @property
    def is_slight(self) -> bool:
        return abs(self.value - self.reference) < 1e-6 * (abs(self.reference) or 1)


@dataclass(frozen=True, kw_only=True)
class TableResult(PoolResult):
    instances: int
    """The rows of the table."""
    with_reference: int
    """Those that have a reference value."""
    n: int
    """Those that are averaged: all algorithms have a value, and a reference if any has one."""
    reference: Literal["optimum", "best_known", "mixed"] | None
    """What the reference values are."""
    zero_references: int
    """The instances whose reference is 0, and whose gaps are therefore absolute."""
    valueless_runs: int
    """The runs that have no value, and are in no statistic."""
    charged_runs: int
    """The unsolved runs that count with the limit."""
    runs: tuple[int, int]
    """The fewest and the most runs with a value that one algorithm has on an instance."""
    unequal_runs: int
    """The instances on which the algorithms' best values are of different numbers of runs."""
    closest: list[QuotedName]
    """The algorithms with the smallest `mean_gap`."""
    algorithms: list[Standing]
    """Each algorithm's figures on all instances."""
    groups: list[Group]
    """The same figures for each class."""
    improvements: Annotated[list[Improvement], Quantity.COUNTED]
    """The instances on which a run beats the reference."""
    cells: Cells = unstored()

    @property
    def is_absolute(self) -> bool:
        return 0 < self.zero_references == self.with_reference


def _standings(cells: Cells, rows: Array, record: type[Standing]) -> list[Standing]:
    averaged, has_reference = rows[cells.is_averaged[rows]], cells.has_reference[rows].any()
    has_gaps = has_reference and len(averaged)
    best, means = cells.best_gaps[rows], cells.mean_losses[rows]
    best_means = smallest(means).sum(axis=0)
    return [
        record(
            algorithm=name,
            mean_gap=float(cells.mean_gaps[averaged, j].mean()) if has_gaps else None,
            best_gap=float(cells.best_gaps[averaged, j].mean()) if has_gaps else None,
            hits=int(np.sum(best[:, j] <= 0)) if has_reference else None,
            improved=int(np.sum(best[:, j] < 0)) if has_reference else None,
            best_means=int(best_means[j]),
            without_value=int(np.isnan(means[:, j]).sum()),
        )
        for j, name in enumerate(cells.pool.algorithms)
    ]


def _marked(names: list[str], mask: Array) -> list[str]:
    return [names[index] for index in np.flatnonzero(mask)]


def _improvements(cells: Cells) -> list[Improvement]:
    pool = cells.pool
    return [
        Improvement(
            instance=pool.instance(row),
            reference=float(cells.reference[row]),
            value=float(pool.sign * np.nanmin(cells.best_losses[row])),
            found_by=_marked(pool.algorithms, smallest(cells.best_losses[row])),
            is_best_known=bool(cells.is_best_known[row]),
        )
        for row in np.flatnonzero((cells.best_gaps < 0).any(axis=1))
    ]


def _kind_of_reference(cells: Cells) -> Literal["optimum", "best_known", "mixed"] | None:
    unproved = cells.is_best_known[cells.has_reference]
    if not len(unproved):
        return None
    return "best_known" if unproved.all() else "mixed" if unproved.any() else "optimum"


def tabulate(pool: Pool) -> TableResult:
    cells, data = Cells(pool), pool.data
    counts = np.where(cells.valued_runs > 0, cells.valued_runs, np.nan)
    require(int(np.sum(cells.valued_runs > 0)), 1, "run with a value")
    zeros, known = int(pool.optimum_is_zero.sum()), int(cells.has_reference.sum())
    record = AbsoluteStanding if 0 < zeros == known else Standing
    overall = _standings(cells, np.arange(len(pool.rows)), record)
    mean_gaps = np.array([one.mean_gap for one in overall], dtype=float)
    return TableResult(
        **pool.subject,
        instances=len(pool.rows),
        with_reference=known,
        n=int(cells.is_averaged.sum()),
        reference=_kind_of_reference(cells),
        zero_references=zeros,
        valueless_runs=int(np.sum(pool.select(data.run_counts) - cells.valued_runs)),
        charged_runs=int(pool.select(data.count(data.events(pool.measure).charged)).sum()),
        runs=(int(np.nanmin(counts)), int(np.nanmax(counts))),
        unequal_runs=int(np.sum(np.fmin.reduce(counts, 1) < np.fmax.reduce(counts, 1))),
        closest=_marked(pool.algorithms, smallest(mean_gaps)),
        algorithms=overall,
        groups=[
            Group(
                class_=name,
                n=int(cells.is_averaged[rows].sum()),
                algorithms=_standings(cells, rows, record),
            )
            for name, rows in classes_of(pool).items()
        ],
        improvements=_improvements(cells),
        cells=cells,
    )
