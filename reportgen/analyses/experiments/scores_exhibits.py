"""The tables and figures of aggregate scores."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from reportgen.analyses import arrangement
from reportgen.analyses.experiments.scores_result import Pair, ScoresOptions, ScoresResult
from reportgen.data.budgets import along
from reportgen.document import formats
from reportgen.document.builder import SectionBuilder
from reportgen.document.notation import Format, typical
from reportgen.document.tables import Column, Grid, p_values
from reportgen.engine.analysis import Outcome
from reportgen.engine.study import Study
from reportgen.figures import scores as figures
from reportgen.stats.aggregates import Field, IqmCurves
from reportgen.stats.common import Array, Interval, tied

_STATISTICS = {"iqm": "IQM", "mean": "Mean", "median": "Median"}
_MOST_CURVES = 12
_MOST_PRINTED_PAIRS = 28
_BUDGETS, _BAND_RESAMPLES = 41, 500
_BOUNDS = 200


def _format(r: ScoresResult, values: Any, intervals: list[Interval | None]) -> Format:
    widths = [high - low for low, high in filter(None, intervals)]
    return r.notation.supported(values, typical(widths), is_difference=True)


def _aggregates(r: ScoresResult, study: Study) -> list[Column]:
    rows = r.best_first
    columns = [
        arrangement.algorithm_column([row.algorithm for row in rows], study),
        arrangement.column("Runs", rows, "runs"),
    ]
    for name, header in _STATISTICS.items():
        values = np.array([getattr(row, name) for row in rows])
        each = _format(r, values, [row.iqm_interval for row in rows])
        turned = r.runs.orientation * values
        best = tied(turned, turned.max()) & (len(rows) > 1)
        columns.append(Column(header, values, each, best.tolist()))
        if r.resampled:
            ends = [getattr(row, f"{name}_interval") for row in rows]
            columns.append(Column(f"{header} interval", ends, formats.bracketed(each)))
    return columns


def _pairs(r: ScoresResult, pairs: list[Pair], study: Study) -> Grid:
    differences = [pair.iqm_difference for pair in pairs]
    ends = [pair.iqm_difference_interval for pair in pairs]
    each = _format(r, differences, ends)

    def chance(share: float) -> str:
        return formats.percent(share, 0.5)

    gaps = [
        Column("Estimate", differences, each),
        Column("Interval", ends, formats.bracketed(each)),
        p_values(
            "Adjusted p" if len(r.pairs) > 1 else "p", [pair.p_value for pair in pairs], r.alpha
        ),
    ]
    chances = [
        arrangement.column("Estimate", pairs, "p_improvement", chance),
        arrangement.column("Interval", pairs, "p_improvement_interval", formats.bracketed(chance)),
    ]
    columns = [
        Column("a", study.labels([pair.a for pair in pairs])),
        Column("b", study.labels([pair.b for pair in pairs])),
        *(replace(one, group=r.notation.header("IQM of a − b")) for one in gaps),
        Column("Better", [pair.better and study.label(pair.better) for pair in pairs]),
        *(replace(one, group="Chance that a beats b") for one in chances),
    ]
    return Grid(columns, keys=2)


def _with_ends(value: float, ends: tuple[float, float] | None) -> list[float]:
    return [value, *(ends or (np.nan, np.nan))]


def _budgets(r: ScoresResult) -> Array:
    """Returns even steps from where every run has a value to where the longest ends."""
    data, traces = r.runs.pool.data, r.runs.pool.data.runs.traces
    if traces is None:
        return np.empty(0)
    counted = r.runs.counted & ~np.isnan(data.run_scores(r.measure).values)
    rows = counted[traces.run] & ~np.isnan(traces.recorded[r.measure])
    run, budget = traces.run[rows], traces.budget[rows]
    if not len(budget) or np.isnan(budget).any():
        return np.empty(0)
    recorded = np.unique(budget[budget >= budget[np.diff(run, prepend=-1) > 0].max()])
    is_short = len(recorded) <= _BUDGETS
    return recorded if is_short else np.linspace(recorded[0], recorded[-1], _BUDGETS)


def _curves(r: ScoresResult, budgets: Array, study: Study) -> IqmCurves:
    final, fields = study.data.run_scores(r.measure), []
    for values in along(study.data, r.measure, budgets).T:
        # A run that failed or has no record counts as it does in the aggregates.
        is_recorded = np.isfinite(final.losses) & ~np.isnan(values)
        fields.append(Field(r.runs.samples(np.where(is_recorded, values, final.values))))
    return IqmCurves(
        budgets, fields, r.resampled, min(r.resamples, _BAND_RESAMPLES), r.seed, r.alpha
    )


def _show_profile(part: SectionBuilder, r: ScoresResult, study: Study, label: str) -> None:
    scores = np.concatenate([sample.scores for sample in r.samples])
    # The few highest scores would squeeze the others into a corner.
    low, high = np.quantile(scores, [0.02, 0.98], method="nearest")
    margin = 0.03 * (high - low) or 0.5
    bounds = np.linspace(low - margin, high + margin, _BOUNDS)
    draw = partial(
        figures.profile,
        series=study.series(r.covered),
        bounds=r.runs.orientation * r.notation.factor * bounds,
        shares=np.array([sample.share_above(bounds) for sample in r.samples]),
        label=label,
    )
    part.figure("profile", draw, r)


def _show(part: SectionBuilder, r: ScoresResult, study: Study) -> None:
    rows, label = r.best_first, part.words("axis", r)
    estimates = [
        [_with_ends(getattr(row, name), getattr(row, f"{name}_interval")) for row in rows]
        for name in _STATISTICS
    ]
    draw = partial(
        figures.aggregates,
        series=study.series([row.algorithm for row in rows]),
        panels=dict(
            zip(_STATISTICS.values(), r.notation.factor * np.array(estimates), strict=True)
        ),
        label=label,
    )
    part.figure("intervals", draw, r)
    part.table("aggregates", _aggregates(r, study), r)
    lines = part if len(rows) <= _MOST_CURVES else part.unprinted()
    if len(budgets := _budgets(r)) > 1:
        draw = partial(
            figures.curves,
            series=study.series(r.covered),
            found=_curves(r, budgets, study),
            factor=r.runs.orientation * r.notation.factor,
            labels=(study.provenance.budget_unit or "budget", f"IQM of {label}"),
        )
        lines.figure("curves", draw, r)
    _show_profile(lines, r, study, label)
    if rivals := r.rivals:
        draw = partial(
            figures.improvement,
            series=study.series([pair.b for pair in rivals]),
            chances=np.array(
                [_with_ends(p.p_improvement, p.p_improvement_interval) for p in rivals]
            ),
            reference=study.label(r.reference),
        )
        own = arrangement.if_legible(part, len(rivals)) if len(rivals) > 1 else part.unprinted()
        own.figure("improvement", draw, r)
        is_short = len(r.pairs) <= _MOST_PRINTED_PAIRS
        order = [row.algorithm for row in rows]
        pairs = [pair.seen_from(min(pair.a, pair.b, key=order.index)) for pair in r.pairs]
        pairs.sort(key=lambda pair: (order.index(pair.a), order.index(pair.b)))
        shown = pairs if is_short and not r.control else rivals
        part.table("pairs", _pairs(r, shown, study), r, len(shown) < len(pairs))


def present(
    section: SectionBuilder, outcome: Outcome[ScoresOptions, ScoresResult], study: Study
) -> None:
    for part, r in arrangement.parts(section, outcome.results, study):
        part.say("results", r)
        _show(part, r, study)
