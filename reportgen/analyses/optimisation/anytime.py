"""Results over time: who leads at which budget, and what it costs to reach a target."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from reportgen.analyses import arrangement
from reportgen.analyses.instance_pool import Pool, for_each_measure
from reportgen.analyses.optimisation.anytime_exhibits import (
    EXHIBITS,
    at_a_glance,
    present,
)
from reportgen.analyses.optimisation.anytime_result import AnytimeOptions, AnytimeResult, Course
from reportgen.analyses.optimisation.anytime_runs import TracedRuns, lead_between, traced_runs
from reportgen.data.budgets import unequal_budgets
from reportgen.engine.analysis import Analysis, Default, Outcome
from reportgen.engine.findings import Finding, Priority, Statement
from reportgen.engine.study import Study
from reportgen.stats.common import TIE_TOLERANCE, Array

_DEFAULT_BUDGETS = 4
_MOST_OF_THE_WAY = 0.8
_DOMINANT = {"value": 5, "gap": 20}  # times the median of the others' ranges or final gaps


def _rounded(budgets: Array) -> Array:
    """Rounds to three digits, but not the last, since that could hide the runs' ends."""
    return np.unique([*(float(f"{one:.3g}") for one in budgets[:-1]), budgets[-1]])


def _budgets(options: AnytimeOptions, runs: TracedRuns) -> tuple[Array, float]:
    """Returns the budgets to compare at, and the one from which the lead is followed."""
    if options.budgets:
        return np.array(options.budgets), min(options.budgets)
    last = float(runs.ends.max())
    first = float(runs.recorded[runs.recorded > 0].min(initial=last)) or 1
    if runs.scale == "gap":
        start = max(first, float(np.median(runs.firsts)))
        budgets = _rounded(np.geomspace(start, last or 1, _DEFAULT_BUDGETS))
        return budgets, budgets[0]
    # Nobody leads for having logged sooner, or by the luck of an untrained model.
    starts = runs.shown.first()
    start = min(last, starts[np.isfinite(starts)].max(initial=first))
    quarters = _rounded(np.linspace(0, last, _DEFAULT_BUDGETS + 1)[1:])
    return np.unique(np.maximum(quarters, start)), start


def _courses(runs: TracedRuns, budgets: Array, target: float) -> list[Course]:
    rising, places = np.unique(budgets, return_inverse=True)
    means = runs.means.at(rising)[:, places]
    gaps = means if runs.scale == "gap" else runs.mean(runs.gaps).at(rising)[:, places]
    lacking = runs.lacking(budgets)
    tolerance = TIE_TOLERANCE * max(1, target) if target else 0
    hits = runs.gaps.first(runs.gaps.value <= target + tolerance)
    spent = np.bincount(runs.algorithm, np.minimum(hits, runs.ends))
    successes, failed = (
        np.bincount(runs.algorithm, one) for one in (np.isfinite(hits), runs.failed)
    )

    def listed(row: Array) -> list[float | None]:
        return [None if np.isnan(value) else value for value in row.tolist()]

    return [
        Course(
            algorithm=name,
            runs=int(runs.run_counts[j]),
            failed=int(failed[j]),
            successes=int(successes[j]),
            ert=float(spent[j] / successes[j]) if successes[j] else None,
            mean_gaps=listed(gaps[j]),
            mean_values=[] if runs.scale == "gap" else listed(means[j]),
            without_value=lacking[j].tolist(),
        )
        for j, name in enumerate(runs.pool.algorithms)
    ]


def _dominant(runs: TracedRuns) -> str | None:
    """Returns an instance whose scale gives it far more weight in the means than others have."""
    if runs.scale == "normalised" or len(runs.pool.rows) == 1:
        return None
    if runs.scale == "value":
        values = pd.Series(runs.shown.value).groupby(runs.instance[runs.shown.function])
        weights = values.max() - values.min()
    else:
        finals = pd.Series(np.abs(runs.gaps.at(runs.ends.max(keepdims=True))[:, 0]))
        weights = finals.groupby([runs.instance, runs.algorithm]).mean().groupby(level=0).sum()
    others = weights.drop(weights.idxmax())
    is_dominant = weights.max() > _DOMINANT[runs.scale] * others[others > 0].median()
    return runs.pool.instance(weights.idxmax()) if is_dominant else None


def _result(options: AnytimeOptions, unit: str | None, every: Pool) -> AnytimeResult:
    runs = traced_runs(every)
    pool, (budgets, start) = runs.pool, _budgets(options, runs)
    lead = lead_between(runs, start, budgets.max())
    rising, places = np.unique(budgets, return_inverse=True)
    is_short = runs.ends < 0.9 * runs.ends.max()
    return AnytimeResult(
        **every.subject,
        n=len(pool.rows),
        dropped=len(every.rows) - len(pool.rows),
        best_found=int(np.isnan(pool.optimum).sum()),
        zero_references=int(runs.is_zero.sum()),
        scale=runs.scale,
        dominant=_dominant(runs),
        budgets=budgets.tolist(),
        budget_unit=unit,
        short_instances=int(pd.Series(is_short).groupby(runs.instance).all().sum()),
        short_runs=int(np.sum(is_short & ~runs.failed)),
        unequal_budgets=unequal_budgets(pool.data, pool.measure, pool.algorithms, pool.rows),
        target=options.target,
        algorithms=_courses(runs, budgets, options.target),
        leaders=list(map(runs.names, runs.leading(rising)[0][places])),
        lead_changes=lead.changes,
        lead_since=lead.since,
        earlier_share=lead.earlier_share,
        earlier_leaders=lead.earlier,
        longest_leader=lead.longest,
        traced=runs,
    )


def run(options: AnytimeOptions, study: Study) -> list[AnytimeResult]:
    every = study.spec.compared_measures
    measures = options.measures or [name for name in every if not study.spec.is_time(name)] or every
    result = partial(_result, options, study.provenance.budget_unit)
    return for_each_measure(study, options, measures, result)


def _standing(r: AnytimeResult) -> Iterator[Statement]:
    """Says who leads at the largest budget, since when, and by how much."""
    leaders = r.leaders[r.last]
    if len(r.algorithms) == 1:
        yield Statement("alone", r)
        return
    means = {one.algorithm: one.means(r.scale)[r.last] for one in r.algorithms}
    losses = {name: r.traced.sign * mean for name, mean in means.items() if mean is not None}
    rivals = [one for one in r.algorithms if one.algorithm in set(losses) - set(leaders)]
    rival = min(rivals, key=lambda one: losses[one.algorithm], default=None)
    if rival and losses[rival.algorithm] <= losses[leaders[0]]:
        yield Statement("held_back", r, rival, losses[rival.algorithm] < losses[leaders[0]])
        yield Statement("lead_by_default", r)
    else:
        yield Statement("level" if len(leaders) == len(r.algorithms) else "lead", r)
    if r.earlier_leaders:
        is_brief = len(leaders) == 1 and r.earlier_share >= _MOST_OF_THE_WAY
        yield Statement("briefly" if is_brief else "earlier", r, is_vital=True)
    yield Statement("margin", r, rival)


def _sentences(r: AnytimeResult) -> Iterator[Statement]:
    if not r.leaders[r.last]:
        yield Statement("no_value", r)
        return
    yield from _standing(r)
    if r.unequal_budgets:
        yield Statement("unequal_ends", r, r.unequal_budgets, is_vital=True)
    if r.scale == "gap":
        reaching = [one for one in r.algorithms if one.ert is not None]
        fastest = min(reaching, key=lambda one: one.ert or 0, default=None)
        yield Statement("fastest", r, fastest) if fastest else Statement("unreached", r)


def _caveats(r: AnytimeResult) -> Iterator[Statement]:
    first = r.budgets.index(min(r.budgets))
    if failing := [one for one in r.algorithms if one.failed]:
        yield Statement("failed_runs", r, failing)
    if waiting := sum(one.without_value[first] - one.failed for one in r.algorithms):
        yield Statement("waiting_runs", r, waiting)
    if r.short_instances and r.scale != "gap":
        yield Statement("short_instances", r)
    if r.dropped:
        yield Statement("dropped", r)
    if r.scale == "gap" and r.zero_references and not r.is_absolute:
        yield Statement("zero_references", r)
    if r.dominant:
        yield Statement("dominant_gap" if r.scale == "gap" else "dominant", r)


def findings(outcome: Outcome[AnytimeOptions, AnytimeResult], study: Study) -> Iterator[Finding]:
    for r in outcome.results:
        finding = arrangement.finding_on(r, Priority.QUESTION, list(_caveats(r)))
        yield replace(finding, sentences=list(_sentences(r)))


ANALYSIS = Analysis(
    options=AnytimeOptions,
    result=AnytimeResult,
    run=run,
    findings=findings,
    exhibits=EXHIBITS,
    present=present,
    at_a_glance=at_a_glance,
    default=Default(44, lambda study: [AnytimeOptions()] if study.data.runs.traces else []),
    allows_for_overlap=True,
)
