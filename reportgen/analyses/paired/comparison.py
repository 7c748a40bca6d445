"""The paired comparison that leads a report."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from reportgen.analyses.paired import exhibits
from reportgen.analyses.paired.findings import findings
from reportgen.analyses.paired.pairing import EVERY_ROW, Pairing, cluster_codes
from reportgen.analyses.paired.result import (
    ComparisonOptions,
    ComparisonResult,
    Group,
    Pair,
    PooledPair,
    Reversal,
    Test,
)
from reportgen.analyses.paired.scales import on_scale
from reportgen.analyses.paired.standings import (
    by_place,
    by_share_of_wins,
    headline,
    leader_of,
    standings,
)
from reportgen.data.comparable import comparable, has_folds_as_units, runs_by_name
from reportgen.document.builder import Exhibits
from reportgen.engine.analysis import Analysis, Default
from reportgen.engine.study import Study
from reportgen.errors import Unsuitable, require
from reportgen.stats.common import Array, holm
from reportgen.stats.paired import PairedTests, carrying_group
from reportgen.stats.rank_tests import signs_can_reject

_MOST_GROUP_PAIRS = 5_000  # beyond this, the groups hold only the reference's pairs
_MOST_CLASSES = 200
_LEAST_DATASETS = 3  # for a test of their means
_LEAST_SWEEP = 3  # losses without a win that reverse a verdict, even if not significant


def _pooled_pairs(
    pairing: Pairing, tests: PairedTests, of_means: PairedTests | None
) -> list[PooledPair]:
    values, found = pairing.values, pairing.found
    valued, ran = np.isfinite(values.values), ~np.isnan(found.losses)
    winners = pairing.winners(tests)
    p_values = holm(of_means.p_value).tolist() if of_means else [None] * len(winners)
    agrees = pairing.winners(of_means) == winners if of_means else None
    solved, charged = (valued & ~found.has_failure).T, (valued & values.failed).T
    ran, valued = ran.T.copy(), valued.T.copy()
    return [
        PooledPair(
            **fields,
            a_solved=int(np.count_nonzero(solved[i] & ran[j])),
            b_solved=int(np.count_nonzero(solved[j] & ran[i])),
            carried_by=None,
            charged=[
                found.algorithms[one]
                for one, other in ((i, j), (j, i))
                if (charged[one] & valued[other]).any()
            ],
            p_value_of_means=p_values[index],
            is_confirmed=None if agrees is None or winners[index] < 0 else bool(agrees[index]),
        )
        for index, (fields, (i, j)) in enumerate(
            zip(pairing.fields(tests, np.arange(len(winners))), found.columns.tolist(), strict=True)
        )
    ]


def _with_carriers(
    pairing: Pairing, pairs: list[PooledPair], reference: str, partitions: list[dict[str, Any]]
) -> Iterator[PooledPair]:
    """Names the data set, or else the class, that a verdict on the reference owes itself to."""
    groupings = []
    for members in filter(None, partitions):
        codes = np.full(len(pairing.found.rows), -1)
        for code, rows in enumerate(members.values()):
            codes[rows] = code
        groupings.append((list(members), codes))
    for index, pair in enumerate(pairs):
        if groupings and pair.better and reference in (pair.a, pair.b):
            signed = pairing.differences([index]).signed[0] * (1 if pair.better == pair.a else -1)
            found = ((names, carrying_group(signed, c, pairing.alpha)) for names, c in groupings)
            carrier = next((names[code] for names, code in found if code is not None), None)
            pair = replace(pair, carried_by=carrier)
        yield pair


def _groups(
    pairing: Pairing,
    members: dict[str, Any],
    make: Callable[[str, list[Pair]], Group],
    pooled: list[PooledPair],
    reference: str,
    test_share: float,
) -> tuple[list[Group], list[Reversal]]:
    own = np.array([reference in (pair.a, pair.b) for pair in pooled])
    chosen = np.flatnonzero(own | (len(members) * len(own) <= _MOST_GROUP_PAIRS))
    groups, reversals = [], []
    for name, rows in members.items():
        tests = pairing.tests(rows, test_share=test_share)
        group = make(name, [Pair(**fields) for fields in pairing.fields(tests, chosen, rows)])
        groups.append(group)
        for index, pair in zip(chosen, group.pairs, strict=True):
            if winner := pooled[index].better:
                seen = pair.seen_from(winner, pairing.scale)
                is_sweep = not seen.wins and seen.losses >= _LEAST_SWEEP
                if pair.better == seen.b or is_sweep:
                    reversals.append(Reversal(group, seen))
    return groups, reversals


def _pairing(
    options: ComparisonOptions, study: Study, measure: str, names: list[str], rows: Array
) -> Pairing:
    require(len(names), 2, "algorithms")
    if options.control and options.control not in names:
        raise Unsuitable(
            f"the control {options.control!r} is not among its `algorithms`", "Add it."
        )
    a, b = np.triu_indices(len(names), 1)
    if options.control:
        with_control = (a == names.index(options.control)) | (b == names.index(options.control))
        a, b = a[with_control], b[with_control]
    pairs = list(zip(a.tolist(), b.tolist(), strict=True))
    if has_folds_as_units(study.data, rows):
        found, clusters = runs_by_name(study.data, measure, int(rows[0]), names, pairs), None
    else:
        found = comparable(study.data, measure, rows, names, pairs)
        resampled = study.spec.resampled
        clusters = (
            None if resampled and resampled.role == "instance" else cluster_codes(study, rows)
        )
    scale, values = on_scale(study, measure, found, options.scale)
    return Pairing(names, a, b, found, scale, values, options.alpha, options.test == "t", clusters)


def _result(options: ComparisonOptions, study: Study, measure: str) -> ComparisonResult:
    scopes, control = list(study.scopes(options, [measure])), options.control
    stretches = [np.arange(scope.rows.start, scope.rows.stop) for scope in scopes]
    rows, ends = np.concatenate(stretches), np.cumsum(list(map(len, stretches)))
    starts = np.append(0, ends[:-1])
    pairing = _pairing(options, study, measure, scopes[0].algorithms, rows)

    resampled = study.spec.resampled
    are_samples = resampled and (
        resampled.role == "instance" or has_folds_as_units(study.data, rows)
    )
    share = resampled.test_share if resampled and are_samples else 0
    units = starts if share and len(scopes) > 1 else None
    is_corrected = bool(share) and units is None
    test: Test = "clustered_t" if pairing.clusters is not None else options.test
    test = "corrected_t" if is_corrected else test
    tests = pairing.tests(EVERY_ROW, units, share if is_corrected else 0)
    most = int((tests.wins + tests.ties + tests.losses).max())
    require(most, 1, f"instance on which two algorithms have a result in {measure!r}")
    has_means = len(scopes) >= _LEAST_DATASETS and not share
    pairs = _pooled_pairs(pairing, tests, pairing.tests(EVERY_ROW, starts) if has_means else None)

    found, n_complete, n_valued = standings(pairing, units)
    n, beaten = len(pairing.found.rows), {pair.worse for pair in pairs if pair.worse}
    ordered = by_share_of_wins(found, pairs) if 2 * n_complete < n else by_place(found)
    reference = control or min(ordered, key=lambda one: one.algorithm in beaten).algorithm
    datasets = {
        s.dataset: slice(*at) for s, *at in zip(scopes, starts, ends, strict=True) if s.dataset
    }
    classes = study.data.facts.classes[rows]
    kinds = [] if share else [name for name in dict.fromkeys(classes.tolist()) if name]
    in_datasets = datasets if len(datasets) > 1 else {}
    in_classes = {name: classes == name for name in kinds if 1 < len(kinds) <= _MOST_CLASSES}
    partitions: list[dict[str, Any]] = [] if share else [in_datasets, in_classes]
    pairs = list(_with_carriers(pairing, pairs, reference, partitions))
    grouped = partial(_groups, pairing, pooled=pairs, reference=reference, test_share=share)
    by_dataset, reversed_in_datasets = grouped(
        in_datasets, lambda name, own: Group(dataset=name, class_=None, pairs=own)
    )
    by_class, reversed_in_classes = grouped(
        in_classes, lambda name, own: Group(dataset=None, class_=name, pairs=own)
    )
    reversals = reversed_in_datasets + reversed_in_classes
    clusters = None if pairing.clusters is None else len(np.unique(pairing.clusters))
    can_reject = min(most, clusters or most) > 1
    if test == "signed_rank":
        can_reject = signs_can_reject(most, len(pairs), options.alpha)
    return ComparisonResult(
        dataset=None,
        measure=measure,
        alpha=options.alpha,
        scale=pairing.scale,
        test=test,
        clusters=clusters,
        unit="sample" if is_corrected else "data set" if share else "instance",
        datasets=list(datasets),
        n=n,
        n_complete=n_complete,
        n_valued=n_valued,
        control=control,
        leader=leader_of(by_place(found), beaten),
        reference=reference,
        can_reject=can_reject,
        algorithms=ordered,
        headline=headline(pairs, ordered, reference, bool(control), pairing),
        pairs=pairs,
        by_dataset=by_dataset,
        by_class=by_class,
        reversals=[one for one in reversals if reference in (one.pair.a, one.pair.b)],
        compared=pairing.names,
        found=pairing.found,
        values=pairing.values,
        sign=scopes[0].sign,
    )


def run(options: ComparisonOptions, study: Study) -> list[ComparisonResult]:
    return [
        _result(options, study, measure)
        for measure in options.measures or study.spec.compared_measures
    ]


ANALYSIS = Analysis(
    options=ComparisonOptions,
    result=ComparisonResult,
    run=run,
    findings=findings,
    allows_for_overlap=True,
    allows_for_clusters=True,
    exhibits=Exhibits(
        main=("against",),
        others=("forest", "scatter", "matrix", "diagram", "pairs", "datasets", "classes"),
        needs={
            "diagram": "verdicts on all pairs, so no `control`, and an instance that all ran",
            "scatter": "an instance on which two algorithms have a value",
            "forest": "two instances on which two algorithms have a value",
            "matrix": "3 to 10 algorithms and no `control`",
            "datasets": "several data sets",
            "classes": "several classes",
        },
    ),
    present=exhibits.present,
    at_a_glance=lambda section, outcome, study: section.move_here(outcome.name, "against"),
    default=Default(10, lambda study: [ComparisonOptions()]),
)
