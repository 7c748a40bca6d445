"""Solved counts and mean times, under each of the usual conventions."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Annotated, Literal

import numpy as np

from reportgen.analyses import arrangement
from reportgen.analyses.solvers.running_times import (
    DEFAULT_SHIFT,
    Race,
    leaders,
    race,
    timed_measure,
)
from reportgen.data.summary import count_words
from reportgen.document import formats
from reportgen.document.builder import Exhibits, SectionBuilder
from reportgen.document.tables import Column, Grid, numeric
from reportgen.engine.analysis import Analysis, Default, Outcome
from reportgen.engine.findings import Statement
from reportgen.engine.results import Ordering, Scoped, unstored
from reportgen.engine.scope import Scope
from reportgen.engine.study import Study
from reportgen.figures import solvers
from reportgen.spec.fields import Amount
from reportgen.spec.options import TimeOptions
from reportgen.stats.orders import strictly_less
from reportgen.stats.quantities import (
    Key,
    Parameter,
    Quantity,
)
from reportgen.stats.timing import penalised_mean, shifted_geometric_mean

BRACKETS = (0, 1, 10, 100, 1000)
_CONVENTIONS = {"sgm": "Shifted mean", "par2": "PAR2", "par10": "PAR10", "solved": "Solved"}


class RuntimeOptions(TimeOptions):
    """Compares solvers by solved counts and mean times."""

    kind: Literal["runtime"] = "runtime"
    shift: Amount = DEFAULT_SHIFT
    """Of the shifted geometric mean, in the measure's unit."""


@dataclass(frozen=True, kw_only=True)
class SolverTimes:
    algorithm: Key
    """Its name."""
    solved: int
    """The instances that it solved."""
    unsolved_runs: dict[str, int]
    """By status."""
    sgm: float
    """The shifted geometric mean of its charged times."""
    par2: float
    """Their mean, with twice the limit for an unsolved instance."""
    par10: float
    """The same with ten times the limit."""
    median: float
    """Of its charged times."""


@dataclass(frozen=True, kw_only=True)
class Bracket:
    start: Annotated[float, Quantity.KEY]
    """The time that some algorithm needed at least."""
    n: int
    """The instances of that kind that some algorithm solved."""
    sgm: dict[str, float]
    """On those."""


@dataclass(frozen=True, kw_only=True)
class RuntimeResult(Scoped):
    n: int
    """The instances that every algorithm ran."""
    dropped: int
    """The others."""
    not_run: dict[str, int]
    """How many each algorithm lacks."""
    shift: Parameter
    """Of the shifted geometric mean."""
    virtual_best: float
    """That mean of the best time on each instance."""
    virtual_best_solved: int
    """The instances that some algorithm solved."""
    algorithms: list[SolverTimes]
    """In the study's order."""
    leaders: dict[str, list[str]]
    """By `sgm`, `par2`, `par10` and `solved`."""
    winners: list[str]
    """Those that lead by all four."""
    best_median: list[str]
    """Those with the smallest median."""
    brackets: list[Bracket]
    """Harder and harder instances."""
    race: Race = unstored()

    @property
    def compared(self) -> list[str]:
        return [row.algorithm for row in self.algorithms]

    @property
    def covered(self) -> list[str]:
        return self.compared

    def ordering(self) -> Ordering:
        means = np.array([row.sgm for row in self.algorithms])
        ahead = np.argwhere(strictly_less(means, means))
        pairs = frozenset((self.compared[a], self.compared[b]) for a, b in ahead)
        return Ordering((self.dataset, (self.measure,)), self.compared, pairs, False)


def _unsolved_runs(scope: Scope, field: Race, name: str) -> dict[str, int]:
    data = scope.data
    cells = np.zeros(data.runs.shape, dtype=bool)
    cells[scope.rows.start + field.rows, data.algorithms.index(name)] = True
    unsolved = np.flatnonzero(~data.solved)
    return count_words(data, unsolved[cells.ravel()[data.runs.cell[unsolved]]])


def _result(options: RuntimeOptions, study: Study, scope: Scope) -> RuntimeResult:
    field, names = race(study, scope, options.shift), scope.algorithms
    times, solved = field.times, field.solved
    mean = partial(shifted_geometric_mean, shift=options.shift)
    scores = {
        "sgm": mean(times),
        "par2": penalised_mean(times, solved, field.limit, 2),
        "par10": penalised_mean(times, solved, field.limit, 10),
        "solved": solved.sum(axis=0),
    }
    best = {key: leaders(names, -v if key == "solved" else v) for key, v in scores.items()}
    best = best if solved.any() else {key: [] for key in best}
    inside = {t: solved.any(axis=1) & (times.max(axis=1) >= t) for t in BRACKETS}
    return RuntimeResult(
        dataset=scope.dataset,
        measure=scope.measure,
        n=len(times),
        dropped=field.dropped,
        not_run=field.not_run,
        shift=options.shift,
        virtual_best=float(mean(times.min(axis=1))),
        virtual_best_solved=int(solved.any(axis=1).sum()),
        algorithms=[
            SolverTimes(
                algorithm=name,
                median=float(np.median(times[:, index])),
                unsolved_runs=_unsolved_runs(scope, field, name),
                **{key: values[index].item() for key, values in scores.items()},
            )
            for index, name in enumerate(names)
        ],
        leaders=best,
        best_median=leaders(names, np.median(times, axis=0)),
        winners=[name for name in names if all(name in found for found in best.values())],
        brackets=[
            Bracket(start=start, n=int(mask.sum()), sgm=scope.by_name(mean(times[mask])))
            for start, mask in inside.items()
            if mask.any()
        ],
        race=field,
    )


def run(options: RuntimeOptions, study: Study) -> list[RuntimeResult]:
    return study.for_each(options, timed_measure(options, study), partial(_result, options, study))


def _table(result: RuntimeResult, study: Study) -> list[Column]:
    rows = result.algorithms
    unsolved = [
        ", ".join(f"{n:,}\xa0“{word}”" for word, n in row.unsolved_runs.items()) for row in rows
    ]
    scores = [
        replace(
            numeric(
                header, [getattr(row, key) for row in rows], None, study.notation(result.measure)
            ),
            bold=[row.algorithm in result.leaders[key] for row in rows],
        )
        for key, header in _CONVENTIONS.items()
    ]
    return [
        arrangement.algorithm_column(result.compared, study),
        *scores,
        Column("Unsolved runs", unsolved),
    ]


def _leaders(results: list[RuntimeResult], key: str, study: Study) -> list[str]:
    return [", ".join(study.labels(result.leaders[key])) for result in results]


def _brackets(result: RuntimeResult, study: Study) -> list[Column]:
    return [arrangement.algorithm_column(result.compared, study)] + [
        numeric(f"≥\xa0{formats.exact(b.start)} (n\xa0=\xa0{b.n:,})", list(b.sgm.values()))
        for b in result.brackets
    ]


def _sentences(r: RuntimeResult) -> Iterator[Statement]:
    best, *rest = sorted(r.algorithms, key=lambda row: row.sgm)
    if not r.virtual_best_solved:
        yield Statement("none_solved", r)
    elif not rest:
        yield Statement("only_solver", r, best)
    elif len(r.winners) == len(r.algorithms):
        yield Statement("all_tie", r)
    elif r.winners:
        winner = next(row for row in (best, *rest) if row.algorithm in r.winners)
        rival = next(row for row in (best, *rest) if row.algorithm not in r.winners)
        yield Statement("winners", r, max(map(len, r.leaders.values())) > len(r.winners))
        yield Statement("two_solvers", r, winner, rival)
        yield Statement("no_test")
        if not set(r.winners) <= set(r.best_median):
            yield Statement("best_median", r, is_vital=True)
    else:
        most = max(r.algorithms, key=lambda row: row.solved)
        yield Statement("depends", r)
        yield Statement("two_solvers", r, best, rest[0] if most.solved == best.solved else most)
        yield Statement("by_convention", r)
        yield Statement("no_test")


def _overview_sentences(results: Sequence[RuntimeResult]) -> Iterator[Statement]:
    solved = [r for r in results if r.virtual_best_solved]
    if counts := arrangement.tally(r.winners for r in solved):
        yield Statement("most_often_winner", results, *counts[0])
        if counts[1:]:
            yield Statement("other_leaders", counts[1:])
    else:
        yield Statement("never_a_winner", results)
    yield Statement("no_test")
    if undecided := sum(not r.winners for r in solved):
        yield Statement("often_depends", undecided)
    if len(solved) < len(results):
        yield Statement("often_none_solved", len(results) - len(solved))


def present(
    section: SectionBuilder, outcome: Outcome[RuntimeOptions, RuntimeResult], study: Study
) -> None:
    results = list(outcome.results)
    if arrangement.is_overview(outcome):
        section.say("overview", results)
        best = [
            Column(header, _leaders(results, key, study)) for key, header in _CONVENTIONS.items()
        ]
        section.table("leaders", [arrangement.scope_column(results, study), *best], results)
        section = section.appendix()
    for part, result in arrangement.parts(section, results, study):
        part.say("results", result)
        part.table("times", Grid(_table(result, study)), result)
        if len(result.algorithms) > 1:
            names = [_leaders([result], key, study)[0] for key in _CONVENTIONS]
            table = [Column("Convention", list(_CONVENTIONS.values())), Column("Best", names)]
            part.table("conventions", table, result)
        if result.brackets:
            part.table("brackets", _brackets(result, study), result)
        draw = partial(
            solvers.cactus,
            series=study.series(result.compared),
            times=result.race.times,
            solved=result.race.solved,
            limit=float(result.race.limit.max()),
            label=study.with_unit(result.measure),
        )
        part.figure("cactus", draw, result)


def _suggest(study: Study) -> Iterator[RuntimeOptions]:
    if study.spec.limited_measure:
        yield RuntimeOptions()


ANALYSIS = Analysis(
    options=RuntimeOptions,
    result=RuntimeResult,
    run=run,
    findings=partial(arrangement.descriptions, _sentences, _overview_sentences),
    exhibits=Exhibits(
        main=("times", "leaders"),
        others=("conventions", "brackets", "cactus"),
        needs=arrangement.needs(["leaders"]),
    ),
    present=present,
    takes_all_runs=True,
    default=Default(40, _suggest),
)
