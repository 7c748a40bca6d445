"""The curves and the table of the analysis `anytime`."""

from collections.abc import Callable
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

_Outcome = Outcome[AnytimeOptions, AnytimeResult]
_POINTS, _MOST_PANELS, _MOST_PANELS_IN_FRONT = 120, 36, 12
_TARGET_FACTORS = np.array([100, 10**1.5, 10, 10**0.5, 1])  # of the target, for the figure

EXHIBITS = Exhibits(
    main=("convergence", "panels"),
    others=("budgets", "targets"),
    needs={"panels": f"2 to {_MOST_PANELS} instances"},
)


def _grid(runs: TracedRuns, changes: list[LeadChange]) -> Array:
    """Returns recorded budgets, among them those on either side of a change of lead."""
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


def _is_drawn(runs: TracedRuns, grid: Array) -> Array:
    """Marks the points to draw, in an array of algorithms × instances × budgets."""
    shape = len(runs.pool.algorithms), len(runs.pool.rows), len(grid)
    is_new, run = np.zeros(shape, dtype=bool), runs.recorded_by
    point = np.searchsorted(grid[:-1], runs.recorded)
    is_new[runs.algorithm[run], runs.instance[run], point] = True
    if runs.scale != "gap":  # a learning curve joins its own records
        return is_new
    # A best value holds until the instance's last record, or the budget that all runs had.
    is_new[:, :, -1] |= bool(runs.pool.data.spec.traces.until)
    is_running = np.logical_or.accumulate(is_new[:, :, ::-1].max(axis=0), axis=1)[:, ::-1]
    return np.broadcast_to(is_running, shape)


def curves_of(r: AnytimeResult) -> tuple[convergence.Curves, list[convergence.Panel]]:
    """Returns the mean curves, and those of each instance if there are few."""
    runs: TracedRuns = r.traced
    grid, n, k = _grid(runs, r.lead_changes), r.n, len(r.algorithms)
    cell = [runs.algorithm, runs.instance]
    cells = pd.DataFrame(runs.shown.at(grid)).groupby(cell)
    counts, centres, errors = (
        one.to_numpy().reshape(k, n, -1) for one in (cells.count(), cells.mean(), cells.sem())
    )
    has_all_instances = ((counts > 0) == (counts[:, :, -1:] > 0)).all(axis=1)
    has_most_runs = counts.sum(axis=1) >= 0.9 * counts[:, :, -1:].sum(axis=1)
    is_drawn = _is_drawn(runs, grid)
    has_point = has_all_instances & has_most_runs & is_drawn.any(axis=1)
    means = np.where(has_point, runs.means.at(grid), np.nan)
    gaps = runs.gaps.at(grid)
    reached = np.mean([gaps <= one for one in np.unique(r.target * _TARGET_FACTORS)], axis=0)
    shares = pd.DataFrame(reached).groupby(runs.algorithm).mean().to_numpy()
    if runs.scale != "gap" and np.isfinite(errors[:, :, -1]).all():
        error = np.sqrt(np.square(errors).sum(axis=1)) / n
        curves = convergence.Curves(grid, means, means - error, means + error, "runs", shares)
    else:
        low, high = (cells.mean().groupby(level=0).quantile(q).to_numpy() for q in (0.25, 0.75))
        # A band beside its curve would be taken for another's, and a vast one hides the rest.
        misfits = (means < low) | (means > high) | ((low > 0) & (high > 100 * low))
        fits = n > 1 and 2 * misfits.sum() < np.isfinite(means).sum()
        curves = convergence.Curves(grid, means, low, high, "instances" if fits else None, shares)

    panels = []
    for at in range(n if 1 < n <= _MOST_PANELS else 0):
        centre, error = np.where(is_drawn[:, at], centres[:, at], np.nan), errors[:, at]
        own = convergence.Curves(grid, centre, centre - error, centre + error, "runs")
        panels.append(convergence.Panel(runs.pool.instance(at), own))
    return curves, panels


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
    # Between whole budgets nothing happens, so 7.37 evaluations are 7.
    whole = np.floor(r.budgets)
    is_counted = not np.any(r.traced.recorded % 1) and len(set(whole)) == len(whole)
    at_budgets = [
        Column(
            formats.exact(budget),
            [row.means(r.scale)[at] for row in rows],
            each,
            [row.algorithm in r.leaders[at] and len(rows) > 1 for row in rows],
            [marked(row.without_value[at]) for row in rows],
            "Mean gap at the budget" if r.scale == "gap" else f"Mean at the budget{unit}",
        )
        for at, budget in enumerate(whole if is_counted else r.budgets)
    ]
    totals = [arrangement.column("Runs", rows, "runs")]
    if r.scale == "gap":
        totals.append(arrangement.column("Successes", rows, "successes"))
        totals.append(arrangement.column("ERT", rows, "ert"))
    return [arrangement.algorithm_column(r.covered, study), *at_budgets, *totals]


def _look(r: AnytimeResult, study: Study) -> convergence.Look:
    notation = study.notation(r.measure)
    label, factor = {
        "gap": ("gap", 1) if r.is_absolute else ("gap (%)", 100),
        "value": (notation.header(study.with_unit(r.measure)), notation.factor),
        "normalised": (f"normalised {study.measure_label(r.measure)}", 1),
    }[r.scale]
    return convergence.Look(r.budget_unit or "budget", label, factor, r.scale == "gap")


def _main_figure(r: AnytimeResult) -> str:
    """A mean that one instance decides shows less than a few panels do."""
    return "panels" if r.dominant and r.n <= _MOST_PANELS_IN_FRONT else "convergence"


def _show(part: SectionBuilder, r: AnytimeResult, study: Study) -> None:
    series, look, main = study.series(r.covered), _look(r, study), _main_figure(r)
    curves, panels = curves_of(r)
    has_bands = len(series) <= convergence.MOST_BANDS
    band = curves.band if has_bands else None
    printed = (
        {main} if part.is_brief else {main, "convergence", "targets" if look.is_gap else "panels"}
    )

    def figure(name: str, draw: Any, *arguments: object, caption: str | None = None) -> None:
        place = part if name in printed else part.unprinted()
        place.figure(name, partial(draw, series=series, look=look), r, *arguments, caption=caption)

    draw = partial(convergence.means, curves=curves)
    if look.is_gap:
        part.say("results", r)
        figure("convergence", draw, bool(band))
    else:
        part.say("curve_results", r)
        figure("convergence", draw, band, caption="curves_figure")
    if panels and "panels" in printed:
        part.say("panel_results")
    part.table("budgets", _table(r, study), r, caption=None if look.is_gap else "means_table")
    figure("targets", partial(convergence.targets, curves=curves))
    if panels:
        has_bands &= any(np.isfinite(panel.curves.low).any() for panel in panels)
        figure("panels", partial(convergence.panels, each=panels), has_bands)


def present(section: SectionBuilder, outcome: _Outcome, study: Study) -> None:
    for part, r in arrangement.parts(section, outcome.results, study):
        _show(part, r, study)


def at_a_glance(section: SectionBuilder, outcome: _Outcome, study: Study) -> None:
    first = outcome.results[0]
    section.move_here(outcome.name, _main_figure(first), *first.keys)
