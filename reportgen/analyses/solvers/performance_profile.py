"""Dolan and Moré's performance profile."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Literal

import numpy as np

from reportgen.analyses import arrangement
from reportgen.analyses.solvers.running_times import DEFAULT_SHIFT, leaders, race, timed_measure
from reportgen.document import formats
from reportgen.document.builder import Exhibits, SectionBuilder
from reportgen.document.tables import Column
from reportgen.engine.analysis import Analysis, Default, Outcome
from reportgen.engine.findings import Statement
from reportgen.engine.results import Scoped, unstored
from reportgen.engine.scope import Scope
from reportgen.engine.study import Study
from reportgen.errors import require
from reportgen.figures import solvers
from reportgen.spec.fields import Amount
from reportgen.spec.options import TimeOptions
from reportgen.stats.common import Array
from reportgen.stats.quantities import (
    Key,
    Share,
)
from reportgen.stats.timing import performance_ratios, smallest_positive


class ProfileOptions(TimeOptions):
    """Shows how often each solver comes within a factor of the fastest."""

    kind: Literal["performance_profile"] = "performance_profile"
    shift: Amount = DEFAULT_SHIFT
    """Of the shifted geometric mean over several runs."""


@dataclass(frozen=True, kw_only=True)
class Profile:
    algorithm: Key
    """Its name."""
    best_share: Share
    """Of the instances, those on which it is the fastest, ties included."""
    within_2: Share
    """Those that it solves within twice the best time."""
    solved_share: Share
    """Those that it solves."""


@dataclass(frozen=True, kw_only=True)
class ProfileResult(Scoped):
    n: int
    """The instances that every algorithm ran."""
    dropped: int
    """The others."""
    solved_by_none: int
    """Of the `n`."""
    zero_times: int
    """The times of 0."""
    floor: float
    """What those are raised to."""
    most_often_fastest: list[str]
    """Those with the largest `best_share`."""
    algorithms: list[Profile]
    """In the study's order."""
    ratios: Array = unstored()


def _result(options: ProfileOptions, study: Study, scope: Scope) -> ProfileResult:
    require(len(scope.algorithms), 2, "algorithms")
    field = race(study, scope, options.shift)
    floor = smallest_positive(field.times)
    ratios = performance_ratios(np.maximum(field.times, floor), field.solved)
    shares = np.array([ratios == 1, ratios <= 2, field.solved]).mean(axis=1)
    return ProfileResult(
        dataset=scope.dataset,
        measure=scope.measure,
        n=len(ratios),
        dropped=field.dropped,
        solved_by_none=int(np.sum(~field.solved.any(axis=1))),
        zero_times=int(np.sum(field.times == 0)),
        floor=floor,
        most_often_fastest=leaders(scope.algorithms, -shares[0]) if field.solved.any() else [],
        algorithms=[
            Profile(algorithm=name, best_share=best, within_2=near, solved_share=solved)
            for name, (best, near, solved) in scope.by_name(shares.T).items()
        ],
        ratios=ratios,
    )


def run(options: ProfileOptions, study: Study) -> list[ProfileResult]:
    return study.for_each(options, timed_measure(options, study), partial(_result, options, study))


def _sentences(r: ProfileResult) -> Iterator[Statement]:
    if r.solved_by_none == r.n:
        yield Statement("empty", r)
        return
    best = max(r.algorithms, key=lambda row: row.best_share)
    yield Statement("fastest", r, best)
    if len(r.most_often_fastest) == 1:
        yield Statement("within_2", best)
    yield Statement("no_test")


def _overview_sentences(results: Sequence[ProfileResult]) -> Iterator[Statement]:
    if not (counts := arrangement.tally(r.most_often_fastest for r in results)):
        yield Statement("all_empty")
        return
    yield Statement("fastest_on_most", results, *counts[0])
    if counts[1:]:
        yield Statement("other_leaders", counts[1:])
    yield Statement("no_test")


def present(
    section: SectionBuilder, outcome: Outcome[ProfileOptions, ProfileResult], study: Study
) -> None:
    results = list(outcome.results)
    if arrangement.is_overview(outcome):
        section.say("overview", results)
        fastest = [", ".join(study.labels(result.most_often_fastest)) for result in results]
        table = [
            arrangement.scope_column(results, study),
            Column("Most often the fastest", fastest),
        ]
        section.table("fastest", table, results)
        section = section.appendix()
    for part, result in arrangement.parts(section, results, study):
        rows, names = result.algorithms, [row.algorithm for row in result.algorithms]
        part.say("results", result)
        table = [
            arrangement.algorithm_column(names, study),
            arrangement.column("Fastest", rows, "best_share", formats.percent),
            arrangement.column("Within a factor of 2", rows, "within_2", formats.percent),
            arrangement.column("Solved", rows, "solved_share", formats.percent),
        ]
        part.table("shares", table, result)
        draw = partial(solvers.profile, series=study.series(names), ratios=result.ratios)
        part.figure("profile", draw, result)


def _suggest(study: Study) -> Iterator[ProfileOptions]:
    if study.spec.limited_measure:
        yield ProfileOptions()


ANALYSIS = Analysis(
    options=ProfileOptions,
    result=ProfileResult,
    run=run,
    findings=partial(arrangement.descriptions, _sentences, _overview_sentences),
    exhibits=Exhibits(
        main=("profile", "fastest"), others=("shares",), needs=arrangement.needs(["fastest"])
    ),
    present=present,
    takes_all_runs=True,
    default=Default(41, _suggest),
)
