"""The paired comparison that leads a report."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from reportgen.analyses.paired import exhibits
from reportgen.analyses.paired.findings import findings
from reportgen.analyses.paired.result import (
    ComparisonOptions,
    ComparisonResult,
    Group,
    Pair,
    PooledPair,
    Reversal,
    Standing,
)
from reportgen.analyses.paired.scales import Scale, on_scale
from reportgen.document.builder import Exhibits
from reportgen.engine.analysis import Analysis, Default
from reportgen.engine.study import Study
from reportgen.errors import Unsuitable, require
from reportgen.stats import orders
from reportgen.stats.common import Array, holm, midranks, rejects, tied
from reportgen.stats.paired import Differences, PairedTests, ScaledValues, paired_tests
from reportgen.stats.rank_tests import signs_can_reject

_CELLS_AT_ONCE = 1_000_000
_MOST_GROUP_PAIRS = 5_000  # beyond this, the groups hold only the reference's pairs
_MOST_CLASSES = 200
_LEAST_DATASETS = 3  # for a test of their means
_LEAST_SWEEP = 3  # losses without a win that reverse a verdict, even if not significant


@dataclass(frozen=True)
class _Pairing:
    names: list[str]
    a: Array
    b: Array
    scale: Scale
    values: ScaledValues
    alpha: float

    def tests(
        self, rows: Array | slice, starts: Array | None = None, test_share: float = 0
    ) -> PairedTests:
        """On these rows or, with `starts`, on the means of the stretches that begin there."""
        values = self.values.within(rows)
        step = max(1, _CELLS_AT_ONCE // len(values.values))

        def part(start: int) -> Differences:
            found = values.differences(self.a[start : start + step], self.b[start : start + step])
            return found if starts is None else found.averaged(starts)

        parts = map(part, range(0, len(self.a), step))
        return PairedTests.joined([paired_tests(one, self.alpha, test_share) for one in parts])

    def winners(self, tests: PairedTests) -> Array:
        """The column of the better algorithm, or −1."""
        is_significant = rejects(holm(tests.p_value), self.alpha)
        return np.where(is_significant, np.where(tests.shift < 0, self.a, self.b), -1)

    def fields(self, tests: PairedTests, chosen: Array) -> Iterator[dict[str, Any]]:
        estimates = tests.mean + np.outer([0, -1, 1], tests.half_width)
        estimates[0] = tests.mean
        if self.scale == "ratio":
            estimates = np.exp(np.clip(estimates, -700, 700))
        adjusted, winners = holm(tests.p_value), self.winners(tests)
        counted = ("wins", "ties", "losses", "decided_by_failure", "n_valued")
        for index in chosen.tolist():
            counts = {name: vars(tests)[name].item(index) for name in counted}
            estimate, low, high = estimates[:, index].tolist()
            yield counts | {
                "a": self.names[self.a[index]],
                "b": self.names[self.b[index]],
                "n": counts["wins"] + counts["ties"] + counts["losses"],
                "estimate": estimate if counts["n_valued"] else None,
                "interval": (low, high) if counts["n_valued"] > 1 else None,
                "p_value": adjusted.item(index),
                "better": self.names[winners[index]] if winners[index] >= 0 else None,
            }


def _standings(pairing: _Pairing, starts: Array | None) -> tuple[list[Standing], int, int]:
    """In the study's order; and the numbers of complete and of fully valued instances."""
    values = pairing.values
    losses = np.where(values.failed, np.inf, values.sign * values.scaled)
    scaled, complete = values.scaled, np.isnan(losses).sum(axis=1) == 0
    valued = np.sum(~np.isfinite(scaled), axis=1) == 0

    def averaged(matrix: Array, used: Array) -> Array:
        if starts is None:
            return matrix[used]
        counts = np.add.reduceat(used, starts, dtype=np.int32)
        totals = np.add.reduceat(np.where(used[:, None], matrix, 0), starts)
        return totals[counts > 0] / counts[counts > 0, None]

    nothing = [None] * len(pairing.names)
    places = midranks(averaged(losses, complete))[0].mean(axis=0) if complete.any() else None
    means = averaged(scaled, valued).mean(axis=0) if valued.any() else None
    if means is not None and pairing.scale == "ratio":
        means = np.exp(means)
    columns = [nothing if one is None else one.tolist() for one in (places, means)]
    solved = np.isfinite(losses).sum(axis=0).tolist()
    standings = [
        Standing(algorithm=name, mean_place=place, mean=mean, solved=count)
        for name, place, mean, count in zip(pairing.names, *columns, solved, strict=True)
    ]
    return standings, int(complete.sum()), int(valued.sum())


def _leader(by_place: list[Standing], beaten: set[str]) -> str | None:
    unbeaten = [one for one in by_place if one.algorithm not in beaten]
    if not unbeaten or unbeaten[0].mean_place is None:
        return None
    first, *rest = unbeaten
    is_shared = any(tied(one.mean_place, first.mean_place) for one in rest[:1])
    return None if is_shared else first.algorithm


def _pooled_pairs(
    pairing: _Pairing, tests: PairedTests, of_means: PairedTests | None
) -> list[PooledPair]:
    values, a, b = pairing.values, pairing.a, pairing.b
    valued = np.isfinite(values.values)
    ran = (valued | values.failed).astype(float)
    solved = (valued & ~values.failed).T @ ran
    charged = (valued & values.failed).T @ valued.astype(float)
    winners = pairing.winners(tests)
    p_values = holm(of_means.p_value).tolist() if of_means else [None] * len(a)
    agrees = pairing.winners(of_means) == winners if of_means else None
    return [
        PooledPair(
            **fields,
            a_solved=int(solved[i, j]),
            b_solved=int(solved[j, i]),
            charged=[pairing.names[one] for one, other in ((i, j), (j, i)) if charged[one, other]],
            p_value_of_means=p_values[index],
            is_confirmed=None if agrees is None or winners[index] < 0 else bool(agrees[index]),
        )
        for index, (fields, i, j) in enumerate(
            zip(pairing.fields(tests, np.arange(len(a))), a, b, strict=True)
        )
    ]


def _groups(
    pairing: _Pairing,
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
        group = make(name, [Pair(**fields) for fields in pairing.fields(tests, chosen)])
        groups.append(group)
        for index, pair in zip(chosen, group.pairs, strict=True):
            if winner := pooled[index].better:
                seen = pair.seen_from(winner, pairing.scale)
                is_sweep = not seen.wins and seen.losses >= _LEAST_SWEEP
                if pair.better == seen.b or is_sweep:
                    reversals.append(Reversal(group, seen))
    return groups, reversals


def _result(options: ComparisonOptions, study: Study, measure: str) -> ComparisonResult:
    data, scopes = study.data, list(study.scopes(options, [measure]))
    names, control = scopes[0].algorithms, options.control
    require(len(names), 2, "algorithms")
    if control and control not in names:
        raise Unsuitable(f"the control {control!r} is not among its `algorithms`", "Add it.")
    stretches = [np.arange(scope.rows.start, scope.rows.stop) for scope in scopes]
    rows, ends = np.concatenate(stretches), np.cumsum(list(map(len, stretches)))
    starts = np.append(0, ends[:-1])
    a, b = np.triu_indices(len(names), 1)
    if control:
        with_control = (a == names.index(control)) | (b == names.index(control))
        a, b = a[with_control], b[with_control]
    pairing = _Pairing(
        names, a, b, *on_scale(study, measure, rows, names, options.scale), options.alpha
    )

    resampled = study.spec.resampled
    share = resampled.test_share if resampled and resampled.role == "instance" else 0
    units = starts if share and len(scopes) > 1 else None
    is_corrected = bool(share) and units is None
    tests = pairing.tests(slice(None), units, share if is_corrected else 0)
    most = int((tests.wins + tests.ties + tests.losses).max())
    require(most, 1, f"instance on which two algorithms have a result in {measure!r}")
    has_means = len(scopes) >= _LEAST_DATASETS and not share
    pairs = _pooled_pairs(pairing, tests, pairing.tests(slice(None), starts) if has_means else None)

    standings, n_complete, n_valued = _standings(pairing, units)
    places = np.array([one.mean_place or 0 for one in standings])
    by_place = [standings[index] for index in orders.best_first(places)]
    beaten = {pair.worse for pair in pairs if pair.worse}
    first = min(by_place, key=lambda one: one.algorithm in beaten).algorithm
    grouped = partial(_groups, pairing, pooled=pairs, reference=control or first, test_share=share)
    datasets = {
        s.dataset: slice(*at) for s, *at in zip(scopes, starts, ends, strict=True) if s.dataset
    }
    by_dataset, reversed_in_datasets = grouped(
        datasets if len(datasets) > 1 else {},
        lambda name, found: Group(dataset=name, class_=None, pairs=found),
    )
    classes = data.facts.classes[rows]
    kinds = [] if share else [name for name in dict.fromkeys(classes.tolist()) if name]
    by_class, reversed_in_classes = grouped(
        {name: classes == name for name in kinds if 1 < len(kinds) <= _MOST_CLASSES},
        lambda name, found: Group(dataset=None, class_=name, pairs=found),
    )
    reversals = reversed_in_datasets + reversed_in_classes
    return ComparisonResult(
        dataset=None,
        measure=measure,
        alpha=options.alpha,
        scale=pairing.scale,
        test="corrected_t" if is_corrected else "signed_rank",
        unit="sample" if is_corrected else "data set" if share else "instance",
        datasets=list(datasets),
        n=len(rows),
        n_complete=n_complete,
        n_valued=n_valued,
        control=control,
        leader=_leader(by_place, beaten),
        reference=control or first,
        can_reject=most > 1 if is_corrected else signs_can_reject(most, len(a), options.alpha),
        algorithms=by_place,
        pairs=pairs,
        by_dataset=by_dataset,
        by_class=by_class,
        reversals=[one for one in reversals if (control or first) in (one.pair.a, one.pair.b)],
        compared=names,
        values=pairing.values,
        rows=rows,
    )


def run(options: ComparisonOptions, study: Study) -> list[ComparisonResult]:
    return [_result(options, study, measure) for measure in options.measures or study.spec.measures]


ANALYSIS = Analysis(
    options=ComparisonOptions,
    result=ComparisonResult,
    run=run,
    findings=findings,
    allows_for_overlap=True,
    exhibits=Exhibits(
        main=("against",), others=("forest", "scatter", "matrix", "pairs", "datasets", "classes")
    ),
    present=exhibits.present,
    at_a_glance=lambda section, outcome, study: section.move_here(outcome.name, "against"),
    default=Default(10, lambda study: [ComparisonOptions()]),
)
