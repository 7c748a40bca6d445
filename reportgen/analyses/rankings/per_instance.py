"""Repeated runs on each instance, tested against a control."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Annotated, Literal

import numpy as np

from reportgen.analyses import arrangement
from reportgen.document import formats
from reportgen.document.builder import Exhibits, SectionBuilder
from reportgen.document.notation import Notation
from reportgen.document.tables import Column, Grid, p_values
from reportgen.engine.analysis import Analysis, Default, Outcome
from reportgen.engine.findings import Finding, Priority, Statement
from reportgen.engine.results import Scoped, unstored
from reportgen.engine.scope import Scope
from reportgen.engine.study import Study
from reportgen.errors import Unsuitable, require
from reportgen.spec.markers import (
    AlgorithmName,
)
from reportgen.spec.options import MeasuresOptions
from reportgen.stats.common import Array, holm, rank_bounds, rejects
from reportgen.stats.paired import corrected_t_test
from reportgen.stats.quantities import (
    Key,
    Parameter,
    PValue,
    Quantity,
    QuotedName,
)
from reportgen.stats.rank_tests import RankTest, rank_sum_test, signed_rank_test, vargha_delaney

_LEAST_RUNS_UNASKED = 5
_MOST_CELLS_UNASKED = 5_000  # beyond this it would take longer than all other analyses together
_SIGNS = {"win": "+", "tie": "=", "loss": "−", None: ""}

_MOST_RIVALS = 3  # that the finding names after the first


class PerInstanceOptions(MeasuresOptions):
    """Compares the runs of each algorithm with a control's, instance by instance."""

    kind: Literal["per_instance"] = "per_instance"
    control: AlgorithmName | None = None
    """Default: the first algorithm."""
    paired_runs: bool = False
    """Whether runs of the same name share a seed, so that signed ranks apply."""


@dataclass(frozen=True, kw_only=True)
class Cell:
    """`median` and `iqr` are None where unsolved runs without a value reach them."""

    algorithm: str
    """Its name."""
    runs: int
    """Those that count."""
    median: float | None
    """Of the runs."""
    iqr: float | None
    """Their interquartile range."""
    best: bool
    """Whether no median is better."""
    p_value: PValue | None = None
    """Against the control."""
    p_holm: PValue | None = None
    """Adjusted over the instances."""
    effect: float | None = None
    """Vargha and Delaney's A."""
    outcome: str | None = None
    """`win`, `tie` or `loss`."""


@dataclass(frozen=True)
class InstanceRow:
    instance: str
    """Its name."""
    algorithms: list[Cell]
    """In the study's order."""


@dataclass(frozen=True, kw_only=True)
class Tally:
    algorithm: Key
    """Its name."""
    wins: int
    """The instances on which it is significantly better than the control."""
    ties: int
    """Those without a significant difference."""
    losses: int
    """Those on which it is significantly worse."""


@dataclass(frozen=True, kw_only=True)
class PerInstanceResult(Scoped):
    alpha: Parameter
    """The joint level for one algorithm."""
    control: QuotedName
    """What the others are compared with."""
    paired_runs: bool
    """Whether runs of the same name were paired."""
    test: str
    """`rank_sum`, `signed_rank` or `corrected_t`."""
    n: int
    """The instances that every algorithm ran."""
    dropped: int
    """The others."""
    can_reject: bool
    """Whether so few runs could give a significant result at all."""
    algorithms: list[Tally]
    """All but the control."""
    instances: Annotated[list[InstanceRow], Quantity.UNQUOTED]
    """The tests themselves."""
    has_tied_tests: bool = unstored()

    def marks(self, quantity: Quantity) -> tuple[float, ...]:
        return {Quantity.P_VALUE: (self.alpha,)}.get(quantity, ())


Sample = tuple[Array, Array]  # the runs' names as codes, and their losses


def _samples(scope: Scope) -> dict[int, list[Sample]]:
    """Samples the instances on which every algorithm has a run that counts."""
    data, found = scope.data, {}
    losses = data.run_scores(scope.measure).losses
    for row in range(scope.rows.start, scope.rows.stop):
        spans = [data.runs_of(row, column) for column in data.columns(scope.algorithms)]
        known = [~np.isnan(losses[span]) for span in spans]
        if all(mask.any() for mask in known):
            found[row] = [
                (data.runs.run.codes[span][mask], losses[span][mask])
                for span, mask in zip(spans, known, strict=True)
            ]
    return found


def _quartiles(losses: Array) -> Array:
    # numpy.quantile would turn an infinite neighbour of an exact quartile into NaN.
    ordered, places = np.sort(losses), (len(losses) - 1) * np.array([0.25, 0.5, 0.75])
    low, high = ordered[np.floor(places).astype(int)], ordered[np.ceil(places).astype(int)]
    finite = np.isfinite(high)
    low, high = np.where(finite, low, 0), np.where(finite, high, 0)
    return np.where(finite, low + places % 1 * (high - low), np.inf)


def _test(own: Sample, control: Sample, paired: bool, test_share: float) -> RankTest:
    if not paired:
        return rank_sum_test(own[1], control[1])
    _, mine, theirs = np.intersect1d(own[0], control[0], return_indices=True)
    key = "resampled" if test_share else "paired_runs"
    remedy = "Name the runs alike for all algorithms"
    require(len(mine), 2, f"runs of the same name on each instance, for `{key}`", remedy)
    if test_share:
        return corrected_t_test(own[1][mine], control[1][theirs], test_share)
    return signed_rank_test(own[1][mine], control[1][theirs])


def _against_control(
    tests: list[RankTest], own: list[Sample], control: list[Sample], options: PerInstanceOptions
) -> list[dict]:
    adjusted = holm([test.p_value for test in tests]).tolist()
    return [
        {
            "p_value": test.p_value,
            "p_holm": p_holm,
            "effect": vargha_delaney(mine[1], theirs[1]),
            "outcome": ("win" if test.shift < 0 else "loss")
            if rejects(p_holm, options.alpha)
            else "tie",
        }
        for test, p_holm, mine, theirs in zip(tests, adjusted, own, control, strict=True)
    ]


def _result(options: PerInstanceOptions, scope: Scope) -> PerInstanceResult:
    names = scope.algorithms
    require(len(names), 2, "algorithms")
    control = options.control or names[0]
    if control not in names:
        raise Unsuitable(
            f"the control {control!r} is not among its `algorithms`",
            "Add it.",
        )
    samples = _samples(scope)
    require(len(samples), 1, "instance that every algorithm ran")
    by_algorithm = dict(zip(names, map(list, zip(*samples.values(), strict=True)), strict=True))
    runs = min(max(len(losses) for _, losses in own) for own in by_algorithm.values())
    require(runs, 2, "runs of each algorithm on an instance", "Add runs under the role `run`")
    resampled = scope.data.spec.resampled
    share = resampled.test_share if resampled and resampled.role == "run" else 0
    paired, rival = options.paired_runs or bool(share), by_algorithm[control]
    tests = {
        name: [_test(*pair, paired, share) for pair in zip(own, rival, strict=True)]
        for name, own in by_algorithm.items()
        if name != control
    }
    tested = {
        name: _against_control(own, by_algorithm[name], rival, options)
        for name, own in tests.items()
    }
    rows = []
    for index, (row, cells) in enumerate(samples.items()):
        quartiles = np.array([_quartiles(losses) for _, losses in cells])
        best = (rank_bounds(quartiles[:, 1])[0] == 1) & np.isfinite(quartiles[:, 1])
        entries = [
            Cell(
                algorithm=name,
                runs=len(cell[1]),
                median=float(scope.sign * median) + 0.0 if np.isfinite(median) else None,
                iqr=float(high - low) if np.isfinite(high) else None,
                best=bool(is_best),
                **(tested[name][index] if name != control else {}),
            )
            for name, cell, (low, median, high), is_best in zip(
                names, cells, quartiles, best, strict=True
            )
        ]
        rows.append(InstanceRow(scope.data.instances[row], entries))
    outcomes = {name: [test["outcome"] for test in tests] for name, tests in tested.items()}
    apart = np.arange(float(runs)), np.arange(runs, 3.0 * runs, 2)
    smallest = (signed_rank_test if options.paired_runs else rank_sum_test)(*apart).p_value
    return PerInstanceResult(
        dataset=scope.dataset,
        measure=scope.measure,
        alpha=options.alpha,
        control=control,
        paired_runs=paired,
        test="corrected_t" if share else "signed_rank" if paired else "rank_sum",
        has_tied_tests=any(test.has_ties for own in tests.values() for test in own),
        n=len(rows),
        dropped=len(scope.values) - len(rows),
        can_reject=bool(share)
        or rejects(smallest * len(rows), options.alpha)
        or any(set(found) != {"tie"} for found in outcomes.values()),
        algorithms=[
            Tally(
                algorithm=name,
                wins=all_.count("win"),
                ties=all_.count("tie"),
                losses=all_.count("loss"),
            )
            for name, all_ in outcomes.items()
        ],
        instances=rows,
    )


def run(options: PerInstanceOptions, study: Study) -> list[PerInstanceResult]:
    return study.for_each(options, options.measures, partial(_result, options))


def _cell_text(cell: Cell, digits: int, notation: Notation) -> str:
    median = "unsolved" if cell.median is None else notation.bare(cell.median, digits)
    return f"{median} ({notation.bare_difference(cell.iqr, 2)}) {_SIGNS[cell.outcome]}".strip()


def _long_table(result: PerInstanceResult, study: Study) -> list[Column]:
    cells = [cell for row in result.instances for cell in row.algorithms]
    return [
        Column("Instance", [row.instance for row in result.instances for _ in row.algorithms]),
        arrangement.algorithm_column([cell.algorithm for cell in cells], study),
        *(arrangement.column(name, cells, name) for name in ("runs", "median", "iqr", "effect")),
        p_values("p", [cell.p_value for cell in cells], result.alpha),
        p_values("Holm p", [cell.p_holm for cell in cells], result.alpha),
        Column("Outcome", [cell.outcome for cell in cells]),
    ]


def _tally_text(tally: Tally) -> str:
    return f"{tally.wins} / {tally.ties} / {tally.losses}"


def _show_tables(section: SectionBuilder, result: PerInstanceResult, study: Study) -> None:
    tallies = {tally.algorithm: _tally_text(tally) for tally in result.algorithms}
    names = [row.instance for row in result.instances]
    medians, effects = (
        [Column("Instance", [*names, "Win / tie / loss"])],
        [Column("Instance", names)],
    )
    digits = [formats.digits_apart(c.median for c in row.algorithms) for row in result.instances]
    for cells in zip(*(row.algorithms for row in result.instances), strict=True):
        name = cells[0].algorithm
        texts = [
            *map(partial(_cell_text, notation=study.notation(result.measure)), cells, digits),
            tallies.get(name, "control"),
        ]
        medians.append(
            Column(study.label(name), texts, str, [cell.best for cell in cells] + [False])
        )
        if name != result.control:
            effects.append(
                arrangement.column(study.label(name), cells, "effect", formats.two_decimals)
            )
    section.table("medians", Grid(medians, raw=_long_table(result, study)), result)
    section.table("effects", effects, result)


def _totals(results: list[PerInstanceResult]) -> list[Tally]:
    """Gives each rival's outcomes over all these results, the most successful first."""
    rivals = zip(*(result.algorithms for result in results), strict=True)
    totals = [
        Tally(
            algorithm=own[0].algorithm,
            wins=sum(one.wins for one in own),
            ties=sum(one.ties for one in own),
            losses=sum(one.losses for one in own),
        )
        if len(own) > 1
        else own[0]
        for own in rivals
    ]
    return sorted(totals, key=lambda one: one.losses - one.wins)


def findings(
    outcome: Outcome[PerInstanceOptions, PerInstanceResult], study: Study
) -> Iterator[Finding]:
    singly = ((result.keys, [result]) for result in outcome.results)
    is_overview = arrangement.is_overview(outcome)
    for keys, results in arrangement.grouped(outcome.results) if is_overview else singly:
        statement, measures = Statement("finding", results), arrangement.measures_of(results)
        together = Statement("caveats", results)
        first, *others = _totals(results)
        sentences = [Statement("best_rival", results, first, sum(r.n for r in results))]
        sentences += [Statement("other_rival", results[0], one) for one in others[:_MOST_RIVALS]]
        yield Finding(statement, Priority.TEST, keys, measures, (), together, sentences)


def present(
    section: SectionBuilder, outcome: Outcome[PerInstanceOptions, PerInstanceResult], study: Study
) -> None:
    if not arrangement.is_overview(outcome):
        for part, result in arrangement.parts(section, outcome.results, study):
            part.say("results", result)
            _show_tables(part, result, study)
        return
    for part, results in arrangement.groups(section, outcome, study):
        part.say("overview", results)
        tallies = [
            Column(study.label(rows[0].algorithm), list(map(_tally_text, rows)), str)
            for rows in zip(*(result.algorithms for result in results), strict=True)
        ]
        part.table("tallies", [arrangement.scope_column(results, study), *tallies], results)
        for section, result in arrangement.parts(part.appendix(), results, study):
            _show_tables(section, result, study)


def _suggest(study: Study) -> Iterator[PerInstanceOptions]:
    counts = study.data.run_counts
    if counts.size <= _MOST_CELLS_UNASKED and np.median(counts) >= _LEAST_RUNS_UNASKED:
        yield PerInstanceOptions()


ANALYSIS = Analysis(
    options=PerInstanceOptions,
    result=PerInstanceResult,
    run=run,
    findings=findings,
    exhibits=Exhibits(
        main=("medians", "tallies"),
        others=("effects",),
        needs=arrangement.needs(of_several=["tallies"]),
    ),
    present=present,
    default=Default(56, _suggest),
)
