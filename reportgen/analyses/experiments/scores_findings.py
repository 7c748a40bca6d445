"""Which sentences hold of aggregate scores."""

from collections.abc import Iterator

import numpy as np

from reportgen.analyses.experiments.scores_result import Pair, ScoresOptions, ScoresResult
from reportgen.data.budgets import unequal_budgets
from reportgen.engine.analysis import Outcome
from reportgen.engine.findings import Finding, Priority, Statement
from reportgen.engine.study import Study
from reportgen.stats.common import rejects, tied

_FEW_DRAWS = 15  # in one resample
_WIDE = 10  # a factor between the sizes of the instances' values


def _verdict(r: ScoresResult, lead: Pair) -> str:
    if lead.iqm_difference == 0:
        return "level"
    if lead.p_value is None:
        return "untested"
    if not lead.better:
        is_withheld = lead.a_failed and rejects(lead.p_value, r.alpha)
        return "withheld" if is_withheld else "unclear"
    return "beats_all" if r.reference == r.leader and len(r.algorithms) > 2 else "beats_one"


def _sentences(r: ScoresResult, study: Study) -> Iterator[Statement]:
    first, lead = r.of(r.leader), r.lead
    if lead is None:
        yield Statement("alone", r, first)
        return
    second = r.of(lead.b)
    yield Statement(_verdict(r, lead), r, lead)
    if lead.iqm_difference == 0:
        yield Statement("same_size", r, first)
    elif lead.p_value is None:
        yield Statement("sizes", r, lead, first, second)
        yield Statement("one_instance" if r.n == 1 else "no_variation")
    else:
        yield Statement("sizes_and_test", r, lead, first, second)
    for name, other, count in ((lead.a, lead.b, lead.a_failed), (lead.b, lead.a, lead.b_failed)):
        if count:
            yield Statement("failed_alone", name, other, count, is_vital=True)
    rows = r.runs.pool.rows[r.runs.used]
    if budgets := unequal_budgets(study.data, r.measure, r.covered, rows):
        yield Statement("unequal_budgets", budgets, study.provenance.budget_unit, is_vital=True)
    if r.runs.orientation * (first.mean - second.mean) < 0 and not tied(first.mean, second.mean):
        yield Statement("behind_by_mean", r, lead, is_vital=True)
    elif lead.p_improvement_interval and lead.p_improvement_interval[1] < 0.5:
        yield Statement("usually_behind", r, lead, is_vital=True)


def _scale_caveats(r: ScoresResult) -> Iterator[Statement]:
    scores = np.concatenate([sample.scores for sample in r.samples])
    if r.normalise == "range":
        yield Statement("range_caveat", r)
    elif np.isin(r.runs.orientation * scores, (0, 1)).all():
        yield Statement("right_or_wrong_caveat", r)
    elif r.normalise == "none":
        sizes = np.abs([sample.means(sample.weights)[:, 0] for sample in r.samples]).max(axis=0)
        smallest, largest = np.where(sizes > 0, sizes, np.inf).argmin(), sizes.argmax()
        # Shares are on one scale, however small some are.
        if sizes[largest] > max(1, _WIDE * sizes[smallest]):
            names = map(r.runs.pool.instance, np.flatnonzero(r.runs.used)[[smallest, largest]])
            yield Statement("scales_caveat", r, *names)


def _caveats(r: ScoresResult) -> Iterator[Statement]:
    yield from _scale_caveats(r)
    for reason in ("incomplete", "without_reference", "zero_range"):
        if getattr(r, reason):
            yield Statement(f"{reason}_caveat", r)
    if r.resampled == "instances":
        is_single = any(sample.counts.min() == 1 for sample in r.samples)
        yield Statement("single_run_caveat" if is_single else "folds_caveat", r)
    draws = min(one.runs for one in r.algorithms) - r.n if r.resampled == "runs" else r.n - 1
    if r.resampled and draws < _FEW_DRAWS:
        yield Statement("few_caveat", r)
    if failed := [one.algorithm for one in r.best_first if one.failed]:
        yield Statement("failure_caveat", r, failed)


def findings(outcome: Outcome[ScoresOptions, ScoresResult], study: Study) -> Iterator[Finding]:
    for r in outcome.results:
        yield Finding(
            Statement("finding", r),
            Priority.TEST,
            r.keys,
            (r.measure,),
            list(_caveats(r)),
            sentences=list(_sentences(r, study)),
        )
