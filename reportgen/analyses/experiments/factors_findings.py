"""Which sentences hold of the effects of factors."""

import math
from collections.abc import Iterator

import numpy as np

from reportgen.analyses.experiments.factors_result import Effect, FactorsOptions, FactorsResult
from reportgen.analyses.experiments.levels import setting
from reportgen.analyses.fairness import fairness_caveats
from reportgen.data.budgets import unequal_budgets
from reportgen.engine.analysis import Outcome
from reportgen.engine.findings import Finding, Priority, Statement
from reportgen.engine.study import Study

_FEW_CLUSTERS = 20


def _by_weight(r: FactorsResult) -> list[Effect]:
    """Lists verdicts first, then what is significant or at least tested, each by its size."""

    def weight(effect: Effect) -> tuple[bool, bool, bool, float]:
        size = math.log(effect.estimate or 1) if r.scale == "ratio" else effect.estimate or 0
        is_tested = effect.p_value is not None
        return effect.better is not None, r.is_significant(effect), is_tested, abs(size)

    return sorted((one for one in r.effects if one.n), key=weight, reverse=True)


def _failures(r: FactorsResult, featured: list[Effect]) -> Iterator[Statement]:
    """Tells of the featured effect's or, if it has none, of the effect's that has most."""
    by_count = sorted(r.effects, key=lambda one: -one.level_failed - one.base_failed)
    effect = next((one for one in featured + by_count if one.level_failed or one.base_failed), None)
    if effect is None:
        return
    unit = "run" if r.n == 1 else "instance"
    for level, other, count in (
        (effect.level, effect.base, effect.level_failed),
        (effect.base, effect.level, effect.base_failed),
    ):
        if count:
            yield Statement("failed_alone", effect, level, other, count, unit, is_vital=True)


def _others(r: FactorsResult, featured: Effect, effects: list[Effect]) -> Iterator[Statement]:
    """Tells of the other effects: those with a verdict, and the factors that show nothing."""
    for is_good in (featured.better == featured.level, featured.better != featured.level):
        own = [e for e in effects if e.better is not None and (e.better == e.level) == is_good]
        if own:
            yield Statement("also_better" if is_good else "also_worse", r, own)
    interactions = list(filter(r.is_significant, r.interactions))
    if interactions and not r.reversals:
        pairs = dict.fromkeys((one.factor, one.other_factor) for one in interactions)
        yield Statement("interacting", list(pairs))
    active = {one.factor for one in (*filter(r.is_significant, r.effects), *interactions)}
    active |= {one.other_factor for one in interactions}
    idle = list(dict.fromkeys(one.factor for one in r.tested if one.factor not in active))
    if idle and r.is_significant(featured):
        yield Statement("idle", idle)


def _untested(r: FactorsResult, effects: list[Effect]) -> Iterator[Statement]:
    if r.best is None:
        yield Statement("no_means", r)
    else:
        yield Statement("best_untested", r, r.of(r.best))
    if not r.effects:
        yield Statement("no_contexts")
    elif r.unit == "run" and {one.n for one in effects} == {1}:
        yield Statement("single_runs_only")
    else:
        yield Statement("too_few", r)
    if r.best is not None and r.is_sweep:
        yield Statement("best_levels", [setting(*one) for one in r.of(r.best).levels.items()])
        yield Statement("best_is_lucky")
    elif effects:
        yield Statement("largest", r, effects[0])


def _leaves_out_runs(r: FactorsResult) -> bool:
    if r.found is None or r.n > 1:
        return bool(r.found and r.found.matchings)
    level, base = (np.isnan(r.found.losses[:, side]) for side in r.found.columns.T)
    return bool((level != base).any())


def _sentences(r: FactorsResult, study: Study) -> Iterator[Statement]:
    effects = _by_weight(r)
    if not r.tested:
        yield from _untested(r, effects)
    else:
        first = effects[0]
        if not r.is_significant(first):
            yield Statement("no_effect", r, any(one.contexts > 1 for one in effects))
            yield Statement("largest", r, first)
        else:
            verdicts = {first.level: "improves", first.base: "worsens", None: "withheld"}
            yield Statement(verdicts[first.better], r, first)
            yield Statement("size", r, first)
        own = (one for one in r.reversals if (one.factor, one.level) == (first.factor, first.level))
        for reversal in [*own, *r.reversals][:1]:
            yield Statement("reverses", reversal, is_vital=True)
    yield from _failures(r, effects[:1])
    if _leaves_out_runs(r):
        yield Statement("on_matched_runs")
    if budgets := unequal_budgets(study.data, r.measure, r.covered, r.pool.rows):
        yield Statement("unequal_budgets", budgets, study.provenance.budget_unit, is_vital=True)
    if r.tested:
        yield from _others(r, effects[0], effects[1:])


def _caveats(r: FactorsResult, study: Study) -> Iterator[Statement]:
    if failed := [one for one in r.configurations if one.failed]:
        yield Statement("failure_caveat", r, failed)
    if r.tested and r.clusters and r.clusters < _FEW_CLUSTERS:
        yield Statement("few_clusters", r, template="analyses/comparison.md.j2")
    if r.tested and 0 < r.n_complete < max(one.n for one in r.tested) and r.unit == "instance":
        yield Statement("narrow_table_caveat", r)
    if r.tested and _leaves_out_runs(r):
        yield Statement("unmatched_table_caveat", r)
    if r.ambiguous:
        yield Statement("ambiguous_caveat", r)
    if r.tested:
        tested = {(one.factor, one.level) for one in r.tested}
        every = ((r.design.factors[change.factor], change.level) for change in r.design.changes)
        if lacking := [one for one in every if one not in tested]:
            yield Statement("untested_caveat", r, lacking)
    if r.found:
        yield from fairness_caveats(study, r.measure, r.found)


def findings(outcome: Outcome[FactorsOptions, FactorsResult], study: Study) -> Iterator[Finding]:
    for r in outcome.results:
        yield Finding(
            Statement("finding", r),
            Priority.QUESTION,
            r.keys,
            (r.measure,),
            list(_caveats(r, study)),
            sentences=list(_sentences(r, study)),
        )
