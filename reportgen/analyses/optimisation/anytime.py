"""Results over time: who leads at which budget, and what it costs to reach a target."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Annotated, Any, Literal

import numpy as np
import pandas as pd

from reportgen.analyses import arrangement
from reportgen.analyses.instance_pool import Pool, PoolResult, for_each_measure
from reportgen.document import formats
from reportgen.document.builder import Exhibits, SectionBuilder
from reportgen.document.tables import Column
from reportgen.engine.analysis import Analysis, Default, Outcome
from reportgen.engine.findings import Finding, Priority
from reportgen.engine.results import unstored
from reportgen.engine.study import Study
from reportgen.errors import Unsuitable, require
from reportgen.figures import convergence
from reportgen.spec.fields import Amount, Some
from reportgen.spec.markers import MeasureName
from reportgen.spec.options import SelectionOptions
from reportgen.stats.common import Array
from reportgen.stats.gaps import gaps_to, smallest
from reportgen.stats.progress import Progress
from reportgen.stats.quantities import Key, Parameter, Quantity

_GRID, _DEFAULT_BUDGETS = 60, 4
_TARGET_FACTORS = np.array([100, 10**1.5, 10, 10**0.5, 1])  # of the target, for the figure


class AnytimeOptions(SelectionOptions):
    """Compares runs that were recorded along a `budget`."""

    kind: Literal["anytime"] = "anytime"
    measures: Some[MeasureName] | None = None
    """Default: all but times."""
    budgets: Some[Amount] | None = None
    """At which to compare. Default: four, spread over those that were recorded."""
    target: Amount = 0.01
    """The gap that counts as a success; 0.01 is 1%."""


@dataclass(frozen=True, kw_only=True)
class Course:
    algorithm: Key
    """Its name."""
    runs: int
    """On the `n` instances."""
    successes: int
    """The runs that reach the target."""
    ert: float | None
    """The budget that all runs spent until they reached it or ended, for each success."""
    mean_gaps: list[float | None]
    """At each budget: of the best value so far, over the runs with one, then instances."""
    without_value: list[int]
    """At each budget, the runs that have no value yet."""


@dataclass(frozen=True, kw_only=True)
class LeadChange:
    after: float
    """The last budget of the grid with the old leader."""
    by: Annotated[float, Quantity.KEY]
    """The first with the new."""
    leaders: list[str]
    """From then on."""


@dataclass(frozen=True, kw_only=True)
class AnytimeResult(PoolResult):
    n: int
    """The instances that every algorithm ran, and on which some run has a value."""
    dropped: int
    """The others."""
    best_found: int
    """Of the `n`, those whose reference is the best value found, for lack of an optimum."""
    zero_references: int
    """Those whose reference is 0, so that their gaps are absolute."""
    budgets: list[float]
    """As the options give them."""
    target: Parameter
    """The gap that counts as a success."""
    algorithms: list[Course]
    """In the study's order."""
    leaders: list[list[str]]
    """At each budget: the smallest mean gap, of those whose runs lack a value least often."""
    lead_changes: list[LeadChange]
    """On a finer grid, from the first of the budgets to the last."""
    curves: convergence.Curves = unstored()

    @property
    def is_absolute(self) -> bool:
        return self.zero_references == self.n

    @property
    def covered(self) -> list[str]:
        return [course.algorithm for course in self.algorithms]


def _rounded(budgets: Array) -> Array:
    """To three digits, but never below the last, which would hide the runs' ends."""
    return np.unique([*(float(f"{one:.3g}") for one in budgets[:-1]), budgets[-1]])


def _leaders(names: list[str], means: Array, lacking: Array) -> list[str]:
    eligible = np.where(lacking == lacking.min(), means, np.nan)
    return [names[index] for index in np.flatnonzero(smallest(eligible))]


def _progress(pool: Pool) -> tuple[Progress, Array, Array, Array]:
    """The runs, their instances and algorithms, and which references were found or are 0."""
    data, traces = pool.data, pool.data.runs.traces
    if traces is None:
        raise Unsuitable(
            "needs runs that were recorded along a budget",
            "Name its column, as in `columns: {budget: evaluations}`.",
        )
    best = np.fmin.reduce(
        pool.select(data.reduce(pool.sign * data.runs.recorded[pool.measure], "best")), axis=1
    )
    is_used = np.isfinite(best) & (pool.select(data.run_counts).min(axis=1) > 0)
    require(int(is_used.sum()), 1, "instance that every algorithm ran")
    reference = np.where(np.isnan(pool.optimum), best, pool.sign * pool.optimum)[is_used]
    is_zero = (
        (reference == 0)
        | pool.optimum_is_zero[is_used]
        | (reference == data.spec.measures[pool.measure].floor)
    )
    places, columns = np.full(len(data.instances), -1), np.full(len(data.algorithms), -1)
    places[pool.rows[is_used]], columns[data.columns(pool.algorithms)] = (
        np.arange(len(reference)),
        np.arange(len(pool.algorithms)),
    )
    instance, algorithm = np.divmod(data.runs.cell, len(data.algorithms))
    instance, algorithm = places[instance], columns[algorithm]
    kept = (instance >= 0) & (algorithm >= 0)
    rows = kept[traces.run]
    run, budget = traces.run[rows], traces.budget[rows]
    if np.isnan(budget).any():
        raise Unsuitable(
            "needs a budget in every row, and some files have none", "Narrow `algorithms`."
        )
    losses = pool.sign * data.floored(pool.measure, traces.recorded[pool.measure][rows])
    gaps = gaps_to(losses, reference[instance[run]], is_zero[instance[run]])
    origins = np.column_stack([np.isnan(pool.optimum[is_used]), is_zero])
    return (
        Progress((np.cumsum(kept) - 1)[run], budget, gaps),
        instance[kept],
        algorithm[kept],
        origins,
    )


def _result(options: AnytimeOptions, pool: Pool) -> AnytimeResult:
    (progress, instance, algorithm, origins), names = _progress(pool), pool.algorithms
    last = float(progress.budget.max())
    first = float(progress.budget[progress.budget > 0].min(initial=last)) or 1
    start = max(first, float(np.median(progress.budget[progress.starts])))
    budgets = np.array(
        options.budgets or _rounded(np.geomspace(start, last or 1, _DEFAULT_BUDGETS))
    )
    grid = np.union1d(budgets, _rounded(np.geomspace(first, last or 1, _GRID)))
    gaps = progress.best_gaps(grid)
    by_instance = pd.DataFrame(gaps).groupby([algorithm, instance]).mean().groupby(level=0)
    means, runs = by_instance.mean().to_numpy(), np.bincount(algorithm)
    lacking = pd.DataFrame(np.isnan(gaps)).groupby(algorithm).sum().to_numpy()
    leaders = [_leaders(names, means[:, at], lacking[:, at] / runs) for at in range(len(grid))]
    hits, chosen = progress.hitting_budgets(options.target), np.searchsorted(grid, budgets)
    spent = np.bincount(algorithm, np.minimum(hits, progress.ends))
    successes = np.bincount(algorithm, np.isfinite(hits)).astype(int).tolist()
    reached = np.mean(
        [gaps <= target for target in np.unique(options.target * _TARGET_FACTORS)], axis=0
    )
    return AnytimeResult(
        **pool.subject,
        n=len(origins),
        dropped=len(pool.rows) - len(origins),
        best_found=int(origins[:, 0].sum()),
        zero_references=int(origins[:, 1].sum()),
        budgets=budgets.tolist(),
        target=options.target,
        algorithms=[
            Course(
                algorithm=name,
                runs=int(runs[j]),
                successes=successes[j],
                ert=float(spent[j] / successes[j]) if successes[j] else None,
                mean_gaps=[None if np.isnan(gap) else gap for gap in means[j, chosen].tolist()],
                without_value=lacking[j, chosen].tolist(),
            )
            for j, name in enumerate(names)
        ],
        leaders=[leaders[at] for at in chosen],
        lead_changes=[
            LeadChange(after=float(grid[at - 1]), by=float(grid[at]), leaders=leaders[at])
            for at in range(chosen.min() + 1, chosen.max() + 1)
            if leaders[at] != leaders[at - 1] and leaders[at - 1]
        ],
        curves=convergence.Curves(
            grid,
            np.where(lacking > 0, np.nan, means),
            by_instance.quantile(0.25).to_numpy(),
            by_instance.quantile(0.75).to_numpy(),
            pd.DataFrame(reached).groupby(algorithm).mean().to_numpy(),
        ),
    )


def run(options: AnytimeOptions, study: Study) -> list[AnytimeResult]:
    every = list(study.spec.measures)
    measures = options.measures or [name for name in every if not study.spec.is_time(name)] or every
    return for_each_measure(study, options, measures, partial(_result, options))


def findings(outcome: Outcome[AnytimeOptions, AnytimeResult], study: Study) -> Iterator[Finding]:
    return (arrangement.finding_on(result, Priority.LEAD) for result in outcome.results)


def _table(r: AnytimeResult, study: Study) -> list[Column]:
    rows, each = (
        r.algorithms,
        partial(formats.number, digits=3) if r.is_absolute else formats.relative,
    )

    def marked(lacking: int) -> Callable[[Any], str]:
        return lambda gap: each(gap) + (f" ({lacking:,})" if lacking else "")

    gaps = [
        Column(
            formats.exact(budget),
            [row.mean_gaps[at] for row in rows],
            each,
            [row.algorithm in r.leaders[at] and len(rows) > 1 for row in rows],
            [marked(row.without_value[at]) for row in rows],
            "Mean gap at the budget",
        )
        for at, budget in enumerate(r.budgets)
    ]
    totals = [
        arrangement.column(header, rows, name)
        for header, name in (("Runs", "runs"), ("Successes", "successes"), ("ERT", "ert"))
    ]
    return [arrangement.algorithm_column(r.covered, study), *gaps, *totals]


def present(
    section: SectionBuilder, outcome: Outcome[AnytimeOptions, AnytimeResult], study: Study
) -> None:
    for part, r in arrangement.parts(section, outcome.results, study):
        series = study.series(r.covered)
        part.say("results", r)
        part.figure(
            "convergence",
            partial(convergence.gaps, series=series, curves=r.curves, is_absolute=r.is_absolute),
            r,
            len(series) <= convergence.MOST_BANDS,
        )
        part.table("budgets", _table(r, study), r)
        part.figure("targets", partial(convergence.targets, series=series, curves=r.curves), r)


ANALYSIS = Analysis(
    options=AnytimeOptions,
    result=AnytimeResult,
    run=run,
    findings=findings,
    exhibits=Exhibits(main=("convergence",), others=("budgets", "targets")),
    present=present,
    at_a_glance=lambda section, one, study: section.move_here(
        one.name, "convergence", *one.results[0].keys
    ),
    default=Default(44, lambda study: [AnytimeOptions()] if study.data.runs.traces else []),
    allows_for_overlap=True,
)
