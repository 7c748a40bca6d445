"""Descriptive statistics, simple orders and the benchmark experiment plot."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Literal

import numpy as np

from reportgen.analyses import arrangement
from reportgen.analyses.rankings.ranking import ranked, uncensored_measures
from reportgen.document.builder import Exhibits, SectionBuilder
from reportgen.document.tables import Column, Grid, intervals, numeric
from reportgen.engine.analysis import Analysis, Default, Outcome
from reportgen.engine.findings import Finding, Priority, Statement
from reportgen.engine.results import Ordering, Scoped, unstored
from reportgen.engine.scope import Scope
from reportgen.engine.study import Study
from reportgen.errors import require
from reportgen.figures import distributions
from reportgen.spec.options import MeasuresOptions
from reportgen.stats.common import Array
from reportgen.stats.descriptive import Description, describe, place_counts, simple_orders
from reportgen.stats.quantities import (
    Key,
    Parameter,
)

_PANELS_IN_A_FIGURE = 24


class SummaryOptions(MeasuresOptions):
    """Describes each algorithm's values."""

    kind: Literal["summary"] = "summary"
    lines: bool = False
    """In the benchmark experiment plot, join the dots of each instance."""


@dataclass(frozen=True, kw_only=True)
class AlgorithmSummary(Description):
    algorithm: Key
    """Its name."""
    places: list[float]
    """How often it takes each place; tied algorithms share theirs."""


@dataclass(frozen=True, kw_only=True)
class SummaryResult(Scoped):
    alpha: Parameter
    """Intervals have level 1 − α."""
    n: int
    """The instances on which every algorithm has a value."""
    dropped: int
    """The others."""
    n_placed: int
    """The instances that every algorithm ran."""
    valueless_cells: int
    """The values that a failed run took away."""
    algorithms: list[AlgorithmSummary]
    """In the study's order."""
    orders: dict[str, list[list[str]]]
    """By mean, median, worst case and interval."""
    separated: list[tuple[str, str]]
    """The pairs in one tier of the interval order whose intervals do not meet."""
    values: Array = unstored()
    placed: tuple[Array, Array] = unstored()  # values and losses, with the unsolved runs

    @property
    def compared(self) -> list[str]:
        return [row.algorithm for row in self.algorithms]

    @property
    def covered(self) -> list[str]:
        return self.compared

    def ordering(self) -> Ordering:
        tiers = self.orders["mean"]
        pairs = {
            (a, b) for i, tier in enumerate(tiers) for a in tier for t in tiers[i + 1 :] for b in t
        }
        subject = self.dataset, (self.measure,)
        return Ordering(subject, self.compared, frozenset(pairs), False, is_by_raw_mean=True)


def _result(options: SummaryOptions, scope: Scope) -> SummaryResult:
    every, losses = scope.values, scope.losses
    # Means over different instances could not be compared.
    values = every[np.isfinite(every).all(axis=1)]
    require(len(values), 2, "instances on which every algorithm has a value")
    ran = ~np.isnan(losses).any(axis=1)
    rows = [describe(column, options.alpha) for column in values.T]
    found = {
        name: ranked(scope.algorithms, *relation)
        for name, relation in simple_orders(rows, scope.sign).items()
    }
    return SummaryResult(
        dataset=scope.dataset,
        measure=scope.measure,
        alpha=options.alpha,
        n=len(values),
        dropped=len(every) - len(values),
        n_placed=int(ran.sum()),
        valueless_cells=int(np.isinf(losses).sum()),
        algorithms=[
            AlgorithmSummary(**vars(row), algorithm=name, places=places.tolist())
            for name, row, places in zip(
                scope.algorithms, rows, place_counts(losses[ran]), strict=True
            )
        ],
        orders={name: ranking["order"] for name, ranking in found.items()},
        separated=found["interval"]["within_tiers"],
        values=values,
        placed=(every[ran], losses[ran]),
    )


def run(options: SummaryOptions, study: Study) -> list[SummaryResult]:
    return study.for_each(options, options.measures, partial(_result, options))


def _table(result: SummaryResult, study: Study) -> list[Column]:
    rows, notation = result.algorithms, study.notation(result.measure)
    step = min((row.sd / row.n**0.5 for row in rows if row.sd), default=None)
    headers = {"mean": "Mean", "sd": "SD", "median": "Median", "min": "Min", "max": "Max"}
    return [
        arrangement.algorithm_column(result.compared, study),
        arrangement.column("n", rows, "n"),
        *(
            numeric(header, [getattr(row, name) for row in rows], step, notation)
            for name, header in headers.items()
        ),
        intervals(
            f"{arrangement.level(result.alpha)} interval",
            [row.interval for row in rows],
            step,
            notation,
        ),
    ]


def _overview(section: SectionBuilder, results: list[SummaryResult], study: Study) -> None:
    section.say("overview", results)
    leaders = [
        Column(f"Best {header}", [", ".join(study.labels(r.orders[name][0])) for r in results])
        for name, header in (("median", "median"), ("minimax", "worst case"))
    ]
    by_mean = Column(
        "Order by mean", [arrangement.order_text(r.orders["mean"], study) for r in results]
    )
    section.table("leaders", [arrangement.scope_column(results, study), by_mean, *leaders], results)
    panels = list(
        zip(
            arrangement.scope_names(results, study),
            (study.notation(r.measure).factor * r.values for r in results),
            strict=True,
        )
    )
    series = study.series(results[0].compared)
    step = _PANELS_IN_A_FIGURE if len(series) <= 12 else 8
    for start in range(0, len(panels), step):
        draw = partial(
            distributions.boxes_by_scope, series=series, panels=panels[start : start + step]
        )
        arrangement.if_legible(section, len(panels), len(series)).figure("boxes", draw, results)
    every = arrangement.stacked(results, study, partial(_table, study=study))
    section.appendix().table("statistics", Grid(every, keys=2), results)


def _sentences(r: SummaryResult) -> Iterator[Statement]:
    first = {by: r.orders[by][0] for by in ("mean", "median", "minimax")}
    best = next(row for row in r.algorithms if row.algorithm in first["mean"])
    if len(r.algorithms) == 1:
        yield Statement("only_mean", r, best)
        return
    yield Statement("best_mean", r, best)
    yield Statement("describes", r)
    are_alike = first["mean"] == first["median"] == first["minimax"]
    yield Statement("best_throughout" if are_alike else "other_orders", r)


def findings(outcome: Outcome[SummaryOptions, SummaryResult], study: Study) -> Iterator[Finding]:
    if not arrangement.is_overview(outcome):
        for r in outcome.results:
            yield arrangement.finding_on(r, Priority.DESCRIPTION, sentences=_sentences(r))
        return
    for keys, results in arrangement.grouped(outcome.results):
        statement, measures = (
            Statement("overview_finding", results),
            arrangement.measures_of(results),
        )
        together = Statement("overview_caveats", results)
        (name, count), *others = arrangement.tally(r.orders["mean"][0] for r in results)
        sentences = [Statement("most_often_best", results, name, count)]
        if others:
            sentences.append(Statement("other_leaders", others))
        sentences.append(Statement("no_test"))
        if len(results[0].algorithms) == 1:
            sentences = [Statement("only_mean", r, r.algorithms[0]) for r in results]
        yield Finding(statement, Priority.DESCRIPTION, keys, measures, (), together, sentences)


def present(
    section: SectionBuilder, outcome: Outcome[SummaryOptions, SummaryResult], study: Study
) -> None:
    if arrangement.is_overview(outcome):
        for part, results in arrangement.groups(section, outcome, study):
            _overview(part, results, study)
        return
    for part, result in arrangement.parts(section, outcome.results, study):
        part.say("results", result)
        part.table("statistics", _table(result, study), [result])
        notation = study.notation(result.measure)
        series, label = (
            study.series(result.compared),
            notation.header(study.with_unit(result.measure)),
        )
        values = notation.factor * result.values
        draw = partial(distributions.spreads, series=series, values=values, label=label)
        part = arrangement.if_legible(part, len(series))
        part.figure("spreads", draw, result)
        if len(result.algorithms) > 1:
            draw = partial(
                distributions.podium,
                values=notation.factor * result.placed[0],
                losses=result.placed[1],
                counts=np.array([row.places for row in result.algorithms]),
                lines=outcome.options.lines,
                series=series,
                label=label,
            )
            part.figure("podium", draw, result, outcome.options.lines)


def _suggest(study: Study) -> Iterator[SummaryOptions]:
    if measures := uncensored_measures(study):
        yield SummaryOptions(measures=measures)


ANALYSIS = Analysis(
    options=SummaryOptions,
    result=SummaryResult,
    run=run,
    findings=findings,
    allows_for_overlap=True,
    allows_for_clusters=True,
    exhibits=Exhibits(
        main=("statistics", "leaders"),
        others=("spreads", "podium", "boxes"),
        needs=arrangement.needs(("leaders", "boxes"), ("spreads", "podium")),
    ),
    present=present,
    takes_all_runs=True,
    default=Default(50, _suggest),
)
