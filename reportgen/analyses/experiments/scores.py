"""Aggregate scores of a few runs on each of a fixed set of instances."""

from dataclasses import replace
from functools import partial
from itertools import combinations

import numpy as np

from reportgen.analyses.experiments import scores_exhibits
from reportgen.analyses.experiments.normalising import scored_runs
from reportgen.analyses.experiments.scores_findings import findings
from reportgen.analyses.experiments.scores_result import Pair, Score, ScoresOptions, ScoresResult
from reportgen.analyses.instance_pool import Pool, for_each_measure
from reportgen.document.builder import Exhibits
from reportgen.engine.analysis import Analysis
from reportgen.engine.study import Study
from reportgen.errors import Unsuitable
from reportgen.stats.aggregates import Aggregates, Field, Resampled, percentile_intervals
from reportgen.stats.common import Array, Interval, rejects, tied

_RESAMPLES, _FEWEST_RESAMPLES = 10_000, 1_000
_MOST_STEPS = 200_000_000  # resamples × weights: a few seconds


def _resampled(field: Field, study: Study) -> Resampled | None:
    are_folds = study.spec.resampled and study.spec.resampled.role == "run"
    if not are_folds and all(sample.counts.min() > 1 for sample in field.samples):
        return "runs"
    return "instances" if field.n > 1 else None


def _affordable(field: Field, what: Resampled | None) -> int:
    sizes = [len(sample.scores) for sample in field.samples]
    steps = sum(sizes) + sum(sizes[a] // 4 for a, _ in field.pairs if what == "runs")
    return min(_RESAMPLES, max(_FEWEST_RESAMPLES, _MOST_STEPS // steps // 1000 * 1000))


def _failed_runs(pool: Pool) -> Array:
    events = pool.data.events(pool.measure)
    return pool.select(pool.data.count(events.charged | events.valueless))


def _lone_failures(pool: Pool) -> Array:
    """Counts the instances on which the row's algorithm failed, and the column's ran without."""
    failed = _failed_runs(pool) > 0
    sound = (pool.select(pool.data.run_counts) > 0) & ~failed
    return (failed.T.astype(float) @ sound).astype(int)


def _interval(drawn: Array, alpha: float) -> Interval | None:
    if not len(drawn):
        return None
    low, high = percentile_intervals(drawn, alpha).tolist()
    return low + 0.0, high + 0.0


def _scores(
    pool: Pool, field: Field, observed: Aggregates, drawn: Aggregates, alpha: float
) -> list[Score]:
    failed = _failed_runs(pool).sum(axis=0)
    return [
        Score(
            algorithm=name,
            runs=len(field.samples[at].scores),
            failed=failed.item(at),
            iqm=observed.iqm.item(at),
            iqm_interval=_interval(drawn.iqm[at], alpha),
            mean=observed.mean.item(at),
            mean_interval=_interval(drawn.mean[at], alpha),
            median=observed.median.item(at),
            median_interval=_interval(drawn.median[at], alpha),
        )
        for at, name in enumerate(pool.algorithms)
    ]


def _with_verdict(pair: Pair, orientation: int, alpha: float) -> Pair:
    if pair.p_value is None or not rejects(pair.p_value, alpha):
        return pair
    ahead = pair.seen_from(pair.a if orientation * pair.iqm_difference > 0 else pair.b)
    agrees = all(orientation * end > 0 for end in ahead.iqm_difference_interval or ())
    return replace(pair, better=ahead.a) if agrees and not ahead.a_failed else pair


def _pairs(
    pool: Pool, field: Field, observed: Aggregates, drawn: Aggregates, p_values: Array, alpha: float
) -> list[Pair]:
    failures, iqm = _lone_failures(pool), observed.iqm[:, 0]
    adjusted = np.minimum(p_values * len(p_values), 1)
    return [
        Pair(
            a=pool.algorithms[a],
            b=pool.algorithms[b],
            p_improvement=observed.improvement.item(at),
            p_improvement_interval=_interval(drawn.improvement[at], alpha),
            iqm_difference=0.0 if tied(iqm[a], iqm[b]) else float(iqm[a] - iqm[b]),
            iqm_difference_interval=_interval(drawn.iqm[a] - drawn.iqm[b], alpha),
            p_value=None if np.isnan(adjusted[at]) else adjusted.item(at),
            a_failed=failures.item(a, b),
            b_failed=failures.item(b, a),
            better=None,
        )
        for at, (a, b) in enumerate(field.pairs)
    ]


def _lead(r: ScoresResult) -> Pair | None:
    """The leader meets the control, or else the best rival that it is not shown to beat."""
    if r.reference != r.leader:
        return next(pair for pair in r.rivals if pair.b == r.leader).seen_from(r.leader)
    return min(r.rivals, key=lambda pair: pair.better is not None, default=None)


def _result(options: ScoresOptions, study: Study, pool: Pool) -> ScoresResult:
    names, control, alpha = pool.algorithms, options.control, options.alpha
    if control and control not in names:
        raise Unsuitable(f"the control {control!r} is not among its `algorithms`", "Add it.")
    runs = scored_runs(pool, options.normalise)
    chosen = [
        (a, b)
        for a, b in combinations(range(len(names)), 2)
        if control in (None, names[a], names[b])
    ]
    field = Field(runs.samples(pool.data.run_scores(pool.measure).values), chosen)
    what = _resampled(field, study)
    resamples = options.resamples or _affordable(field, what)
    observed = field.observed()
    drawn = field.bootstrap(what, resamples, options.seed) if what else observed.emptied()
    p_values = np.full(len(chosen), np.nan)
    if what and field.n > 1:
        p_values = field.p_values(what, observed.iqm[:, 0], drawn.iqm)
    leader = names[int(np.argmax(tied(observed.iqm, observed.iqm.max())))]
    observed, drawn = observed.times(runs.orientation), drawn.times(runs.orientation)
    pairs = _pairs(pool, field, observed, drawn, p_values, alpha)
    result = ScoresResult(
        **pool.subject,
        alpha=alpha,
        normalise=runs.normalisation,
        direction="maximize" if runs.orientation > 0 else "minimize",
        n=field.n,
        incomplete=runs.names(runs.incomplete),
        without_reference=runs.names(runs.without_reference),
        zero_range=runs.names(runs.zero_range),
        resampled=what,
        resamples=resamples,
        seed=options.seed,
        control=control,
        algorithms=_scores(pool, field, observed, drawn, alpha),
        pairs=[_with_verdict(pair, runs.orientation, alpha) for pair in pairs],
        leader=leader,
        lead=None,
        runs=runs,
        samples=list(field.samples),
    )
    return replace(result, lead=_lead(result))


def run(options: ScoresOptions, study: Study) -> list[ScoresResult]:
    measures = options.measures or study.spec.compared_measures
    return for_each_measure(study, options, measures, partial(_result, options, study))


ANALYSIS = Analysis(
    options=ScoresOptions,
    result=ScoresResult,
    run=run,
    findings=findings,
    exhibits=Exhibits(
        main=("intervals",), others=("aggregates", "curves", "profile", "improvement", "pairs")
    ),
    present=scores_exhibits.present,
    at_a_glance=lambda section, one, study: section.move_here(
        one.name, "intervals", *one.results[0].keys
    ),
)
