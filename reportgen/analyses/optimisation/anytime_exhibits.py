"""The curves and the table of the analysis `anytime`."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from reportgen.analyses import arrangement
from reportgen.analyses.optimisation.anytime_result import AnytimeOptions, AnytimeResult, LeadChange
from reportgen.analyses.optimisation.anytime_runs import TracedRuns
from reportgen.document import formats
from reportgen.document.builder import Exhibits, SectionBuilder
from reportgen.document.tables import Column
from reportgen.engine.analysis import Outcome
from reportgen.engine.study import Study
from reportgen.figures import convergence
from reportgen.figures.style import thinned
from reportgen.stats.common import Array

_POINTS, _MOST_PANELS = 120, 36
_TARGET_FACTORS = np.array([100, 10**1.5, 10, 10**0.5, 1])  # of the target, for the figure

EXHIBITS = Exhibits(
    main=("convergence",),
    others=("budgets", "targets", "panels"),
    needs={"panels": f"`traces: {{value: last}}` and 2 to {_MOST_PANELS} instances"},
)


def _grid(runs: TracedRuns, changes: list[LeadChange]) -> Array:
    """Recorded budgets, among them those on either side of a change of lead."""
    recorded = np.union1d(runs.recorded, runs.ends.max())
    if runs.scale == "gap":  # on a log scale
        recorded = recorded[recorded > 0] if recorded[-1] else np.ones(1)
    if len(recorded) <= 2 * _POINTS:
        return recorded
    even = (np.geomspace if runs.scale == "gap" else np.linspace)(
        recorded[0], recorded[-1], _POINTS
    )
    around = [(changes[at].after, changes[at].by) for at in thinned(len(changes), _POINTS)]
    return np.union1d(recorded[np.searchsorted(recorded[:-1], even)], np.ravel(around))


def _until_the_end(curves: convergence.Curves, ends: Array) -> convergence.Curves:
    """A learning curve stops where its last run does. `ends` has that for each algorithm."""
    is_drawn = curves.budgets <= curves.budgets[np.searchsorted(curves.budgets[:-1], ends), None]
    return replace(curves, means=np.where(is_drawn, curves.means, np.nan))


def curves_of(
    runs: TracedRuns, changes: list[LeadChange], target: float
) -> tuple[convergence.Curves, list[convergence.Panel]]:
    grid, n, k = _grid(runs, changes), len(runs.pool.rows), len(runs.pool.algorithms)
    values = runs.shown.at(grid)
    cells = pd.DataFrame(values).groupby([runs.algorithm, runs.instance])
    cell_means = cells.mean()
    is_waiting = runs.lacking(grid) > runs.lacking(np.array([grid[-1]]))
    means = np.where(is_waiting, np.nan, runs.means.at(grid))
    gaps = values if runs.scale == "gap" else runs.gaps.at(grid)
    reached = np.mean([gaps <= one for one in np.unique(target * _TARGET_FACTORS)], axis=0)
    shares = pd.DataFrame(reached).groupby(runs.algorithm).mean().to_numpy()
    low, high = (cell_means.groupby(level=0).quantile(q).to_numpy() for q in (0.25, 0.75))
    curves = convergence.Curves(grid, means, low, high, "instances" if n > 1 else None, shares)
    if runs.scale == "gap":
        return curves, []

    centres, errors = (one.to_numpy().reshape(k, n, -1) for one in (cell_means, cells.sem()))
    if np.isfinite(errors[:, :, -1]).all():
        error = np.sqrt(np.square(errors).sum(axis=1)) / n
        curves = replace(curves, low=means - error, high=means + error, band="runs")
    ends = (
        pd.Series(runs.ends).groupby([runs.algorithm, runs.instance]).max().to_numpy().reshape(k, n)
    )
    panels = []
    for at in range(n if 1 < n <= _MOST_PANELS else 0):
        centre, error = centres[:, at], errors[:, at]
        own = convergence.Curves(grid, centre, centre - error, centre + error, "runs")
        panels.append(convergence.Panel(runs.pool.instance(at), _until_the_end(own, ends[:, at])))
    return _until_the_end(curves, ends.max(axis=1)), panels


def _table(r: AnytimeResult, study: Study) -> list[Column]:
    rows = r.algorithms
    each: Callable[[Any], str] = formats.relative
    if r.scale != "gap":
        means = [mean for row in rows for mean in row.mean_values if mean is not None]
        each = (
            study.notation(r.measure).column(means)
            if r.scale == "value"
            else formats.aligned(means)
        )
    elif r.is_absolute:
        each = partial(formats.number, digits=3)

    def marked(lacking: int) -> Callable[[Any], str]:
        return lambda mean: each(mean) + (f" ({lacking:,})" if lacking else "")

    unit = f" ({r.budget_unit})" if r.budget_unit and r.scale != "gap" else ""
    at_budgets = [
        Column(
            formats.exact(budget),
            [row.means(r.scale)[at] for row in rows],
            each,
            [row.algorithm in r.leaders[at] and len(rows) > 1 for row in rows],
            [marked(row.without_value[at]) for row in rows],
            "Mean gap at the budget" if r.scale == "gap" else f"Mean at the budget{unit}",
        )
        for at, budget in enumerate(r.budgets)
    ]
    totals = [arrangement.column("Runs", rows, "runs")]
    if r.scale == "gap":
        totals.append(arrangement.column("Successes", rows, "successes"))
        totals.append(arrangement.column("ERT", rows, "ert"))
    return [arrangement.algorithm_column(r.covered, study), *at_budgets, *totals]


def _show_gaps(part: SectionBuilder, r: AnytimeResult, study: Study) -> None:
    series = study.series(r.covered)
    draw = partial(
        convergence.gaps,
        series=series,
        curves=r.curves,
        unit=r.budget_unit,
        is_absolute=r.is_absolute,
    )
    part.say("results", r)
    part.figure("convergence", draw, r, r.n > 1 and len(series) <= convergence.MOST_BANDS)
    part.table("budgets", _table(r, study), r)


def _show_values(part: SectionBuilder, r: AnytimeResult, study: Study) -> None:
    series, notation = study.series(r.covered), study.notation(r.measure)
    label, factor = notation.header(study.with_unit(r.measure)), notation.factor
    if r.scale == "normalised":
        label, factor = f"normalised {study.measure_label(r.measure)}", 1
    look: dict[str, Any] = {
        "series": series,
        "unit": r.budget_unit,
        "label": label,
        "factor": factor,
    }
    has_bands = len(series) <= convergence.MOST_BANDS
    part.say("curve_results", r, bool(r.panels))
    draw = partial(convergence.values, curves=r.curves, **look)
    part.figure(
        "convergence", draw, r, r.curves.band if has_bands else None, caption="curves_figure"
    )
    part.table("budgets", _table(r, study), r, caption="means_table")
    if r.panels:
        has_bands &= any(np.isfinite(panel.curves.low).any() for panel in r.panels)
        part.figure("panels", partial(convergence.panels, each=r.panels, **look), r, has_bands)


def present(
    section: SectionBuilder, outcome: Outcome[AnytimeOptions, AnytimeResult], study: Study
) -> None:
    for part, r in arrangement.parts(section, outcome.results, study):
        (_show_gaps if r.scale == "gap" else _show_values)(part, r, study)
        draw = partial(
            convergence.targets, series=study.series(r.covered), curves=r.curves, unit=r.budget_unit
        )
        (part if r.scale == "gap" else part.unprinted()).figure("targets", draw, r)
