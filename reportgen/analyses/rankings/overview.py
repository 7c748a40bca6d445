"""Many rankings as one table of orders and one figure, with the numbers in the appendix."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from statistics import median
from typing import Any

from reportgen.analyses import arrangement
from reportgen.analyses.rankings.consensus import ConsensusResult
from reportgen.analyses.rankings.exhibits import pair_table, rank_grid
from reportgen.analyses.rankings.ranking import Ranking, TukeyPair
from reportgen.document.builder import SectionBuilder
from reportgen.document.tables import Column, Grid
from reportgen.engine.analysis import Outcome
from reportgen.engine.findings import Finding, Priority, Statement
from reportgen.engine.study import Study
from reportgen.figures import grids
from reportgen.stats import orders

Telling = Callable[[Any], Iterable[Statement]]
RankTable = Callable[[Any, Study], list[Column]]


def _is_in_a_consensus(outcome: Outcome[Any, Any], results: list[Any], study: Study) -> bool:
    """A consensus draws the ranks beside its own."""
    drawn = {
        (source.analysis, source.dataset, source.measure)
        for other in study.results_of(ConsensusResult)
        for source in other.relations
    }
    return all((outcome.options.name, r.dataset, r.measure) in drawn for r in results)


def _estimates(results: list[Any], names: list[str], study: Study, ranks: RankTable) -> Grid:
    """One row for each result; a cell holds an estimate and its letters."""
    cells = []
    for result in results:
        estimates = ranks(result, study)[1]
        places = (result.best_first.index(name) for name in names)
        cells.append(
            [f"{estimates.cell(at)}\xa0{result.letters[result.best_first[at]]}" for at in places]
        )
    columns = [
        Column(study.label(n), c, str) for n, c in zip(names, zip(*cells, strict=True), strict=True)
    ]
    raw = arrangement.stacked(results, study, lambda result: ranks(result, study))
    return Grid([arrangement.scope_column(results, study), *columns], raw=raw)


def _best_first(results: Sequence[Ranking]) -> list[str]:
    places = rank_grid(results, results[0].compared).mean(axis=0)
    return [results[0].compared[index] for index in orders.best_first(places)]


@dataclass(frozen=True)
class Duel:
    """Sets the two algorithms with the most significant wins against each other."""

    first: str
    second: str
    better: int
    worse: int
    median: float | None  # of first − second in the estimated means, where those are comparable


def _duel(results: list[Any]) -> Duel:
    names = sorted(results[0].compared, key=lambda name: -sum(r.wins[name] for r in results))
    pairs = [p for r in results for p in r.pairs if {p.a, p.b} == set(names[:2])]
    gaps = [p.estimate if p.a == names[0] else -p.estimate for p in pairs]
    is_raw = isinstance(pairs[0], TukeyPair) and results[0].fitted_scale == "none"
    is_comparable = is_raw and len(arrangement.measures_of(results)) == 1
    better, worse = (sum(p.better == name for p in pairs) for name in names[:2])
    return Duel(names[0], names[1], better, worse, median(gaps) if is_comparable else None)


def ranking_findings(
    sentences: Telling, caveats: Telling, outcome: Outcome[Any, Any], study: Study
) -> Iterator[Finding]:
    """`sentences` and `caveats` tell a single ranking."""
    if not arrangement.is_overview(outcome):
        # Two data sets have a part each, but their measure still gets one answer.
        is_split = len({result.dataset for result in outcome.results}) > 1
        for result in outcome.results:
            priority = Priority.ASIDE if is_split else Priority.TEST
            yield arrangement.finding_on(
                result, priority, list(caveats(result)), sentences=sentences(result)
            )
        if not is_split:
            return
    for keys, results in arrangement.grouped(outcome.results):
        leads = Counter(name for result in results for name in result.unbeaten)
        counts = ((name, leads[name]) for name in _best_first(results) if leads[name])
        tally = sorted(counts, key=lambda count: -count[1])
        duel = _duel(results)
        told = [Statement("overview_lead", results, tally), Statement("duel", results, duel)]
        if untested := [result for result in results if result.pairs[0].p_value is None]:
            told.append(Statement("untested", results, len(untested), is_vital=True))
        yield Finding(
            Statement("overview_finding", results, tally, outcome.options, duel),
            Priority.TEST,
            keys,
            arrangement.measures_of(results),
            all_caveats=Statement("overview_caveats", results, outcome.options),
            sentences=told,
        )


def show_overview(
    section: SectionBuilder,
    outcome: Outcome[Any, Any],
    study: Study,
    tests: Callable[[list[Any]], list[Column]],
    ranks: RankTable,
) -> None:
    for part, results in arrangement.groups(section, outcome, study):
        names = _best_first(results)
        has_figure = not _is_in_a_consensus(outcome, results, study)
        part.say("overview", results, outcome.options, has_figure)
        table = [
            arrangement.scope_column(results, study),
            arrangement.column("n", results, "n"),
            *tests(results),
            Column("Order", [part.words("order_cell", result) for result in results]),
        ]
        part.table("orders", table, results)
        if has_figure:
            draw = partial(
                grids.ranks_by_scope,
                series=study.series(names),
                rows=arrangement.scope_names(results, study),
                panels={"": rank_grid(results, names)},
                overall={},
            )
            arrangement.if_legible(part, len(results), len(names)).figure(
                "rank_grid", draw, results
            )
        appendix = part.appendix()
        appendix.table("all_ranks", _estimates(results, names, study, ranks), results)
        every = arrangement.stacked(results, study, partial(pair_table, study=study))
        appendix.table("all_pairs", Grid(every, keys=3), results)
