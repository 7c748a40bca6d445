"""One order from the rankings of several data sets and measures."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field

from reportgen.analyses import arrangement
from reportgen.analyses.rankings.exhibits import rank_grid
from reportgen.analyses.rankings.ranking import (
    default_ranking,
    named_pairs,
    ranked,
    selected,
    sources,
)
from reportgen.document import formats
from reportgen.document.builder import Exhibits, SectionBuilder
from reportgen.document.tables import Column
from reportgen.engine.analysis import Analysis, Default, Outcome
from reportgen.engine.findings import Finding, Priority, Statement
from reportgen.engine.results import Ordering, Result, unstored
from reportgen.engine.study import Study
from reportgen.errors import Unsuitable, require
from reportgen.figures import grids, relations
from reportgen.spec.fields import Model, Some
from reportgen.spec.markers import (
    AnalysisId,
    DatasetName,
    MeasureName,
)
from reportgen.spec.options import MeasuresOptions
from reportgen.stats import orders
from reportgen.stats.common import Array
from reportgen.stats.consensus import EFFORTS, Family, borda_ranks, distance, kemeny_median
from reportgen.stats.quantities import (
    Key,
    Parameter,
    Quantity,
    TwoDecimals,
)

_MOST_COLUMNS = 30
_MOST_PROVED_UNASKED = 30  # algorithms

Weight = Annotated[float, Field(ge=0, le=1e6)]


class Weights(Model):
    measures: dict[MeasureName, Weight] = {}
    """Default: 1 for each."""
    datasets: dict[DatasetName, Weight] = {}
    """Default: 1 for each. Multiplies the measure's weight."""


class ConsensusOptions(MeasuresOptions):
    """Finds the order that lies closest to earlier rankings, each at its own alpha."""

    kind: Literal["consensus"] = "consensus"
    of: Some[AnalysisId] | None = None
    """The ids of earlier `mixed_model` or `friedman` analyses. Default: the nearest."""
    family: Family = "weak"
    """`weak` allows ties, `linear` does not, and `partial` may leave pairs unordered."""
    weights: Weights = Weights()
    """How much each measure and data set counts."""
    effort: Literal["full", "quick"] = "full"
    """`quick` gives up the proof sooner. A default report uses it above 30 algorithms."""


@dataclass(frozen=True, kw_only=True)
class Source:
    analysis: str
    """The id of the analysis that gave this ranking."""
    kind: str
    """Its kind."""
    transform: str
    """Of the values that it ranked."""
    dataset: str | None
    """Its data set."""
    measure: str
    """Its measure."""
    weight: float
    """How much it counts."""
    distance: int
    """From the consensus, in ordered pairs and before weighting."""
    ranks: dict[str, int]
    """Its own."""


@dataclass(frozen=True)
class Optimum:
    order: list[list[str]]
    """Tiers, each ahead of all later ones."""
    within_tiers: list[tuple[str, str]]
    """The ordered pairs that the tiers do not show."""


@dataclass(frozen=True, kw_only=True)
class ConsensusResult(Result):
    """`order`, `ranks` and the distances are those of the first of `optima`."""

    dataset: None = None
    """A consensus is about no single data set."""
    measure: Key | None
    """Null if it spans several."""
    measures: list[str]
    """All that it spans."""
    family: Family
    """The sort of order that was sought."""
    compared: list[str]
    """The algorithms, in the study's order."""
    distance: Parameter
    """The weighted sum of the distances from the rankings."""
    optimal: bool
    """Whether no order is closer, by proof."""
    unique: bool | None
    """Whether no other order is as close; null if that is not known."""
    order: list[list[str]]
    """Tiers, each ahead of all later ones."""
    ranks: dict[str, int]
    """1 plus the number of algorithms that are placed ahead."""
    optima: Annotated[list[Optimum], Quantity.UNQUOTED]
    """The closest orders."""
    all_listed: bool
    """Whether those are all of them."""
    shared: Optimum
    """The pairs that all closest orders have."""
    unbeaten: list[str]
    """The algorithms that no shared pair goes against."""
    borda: dict[str, TwoDecimals]
    """Mean Borda ranks."""
    relations: Annotated[list[Source], Quantity.UNQUOTED]
    """The rankings that went in."""
    unsupported: list[tuple[str, str]]
    """The shared pairs that are significant in none of them."""
    beats: Array = unstored()

    @property
    def pooled(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(source.dataset for source in self.relations if source.dataset))

    @property
    def covered(self) -> list[str]:
        return self.compared

    def ordering(self) -> Ordering:
        pairs = frozenset(named_pairs(self.beats, self.compared))
        return Ordering((None, tuple(self.measures)), self.compared, pairs, False, self.pooled)


def _optimum(beats: Array, names: list[str], within: list[str]) -> Optimum:
    """Each tier is listed in the order of `within`."""
    ranking = ranked(names, beats, orders.ranks(beats).astype(float))
    tiers = [sorted(tier, key=within.index) for tier in ranking["order"]]
    return Optimum(tiers, ranking["within_tiers"])


def run(options: ConsensusOptions, study: Study) -> list[ConsensusResult]:
    given = [
        (name, result)
        for name, outcome in sources(options.of, study).items()
        for result in selected(outcome, options)
    ]
    require(len(given), 1, "ranking before it", "Put a `mixed_model` or `friedman` above it")
    names = [
        name
        for name in study.data.algorithms
        if name in (options.algorithms or given[0][1].compared)
    ]
    require(len(names), 2, "algorithms")
    strict = []
    for _, result in given:
        if not set(names) <= set(result.compared) or (
            result.compared != names and not options.algorithms
        ):
            raise Unsuitable(
                "its rankings differ in their algorithms",
                "Name common ones in `algorithms`.",
            )
        columns = [result.compared.index(name) for name in names]
        strict.append(result.beats[np.ix_(columns, columns)])
    by_measure, by_dataset = options.weights.measures, options.weights.datasets
    weights = np.array(
        [by_measure.get(r.measure, 1.0) * by_dataset.get(r.dataset or "", 1.0) for _, r in given]
    )
    require(int(np.count_nonzero(weights)), 1, "ranking with a weight above 0", "Raise a weight")
    if weights.max() > 1e6 * weights[weights > 0].min():
        raise Unsuitable(
            "its weights differ more than a millionfold",
            "Bring them closer, or use 0.",
        )

    stack = np.array(strict)
    median = kemeny_median(stack, weights, options.family, EFFORTS[options.effort])
    first = median.optima[0]
    within = given[0][1].best_first if len(given) == 1 else names
    optima = [_optimum(beats, names, within) for beats in median.optima]
    measures = list(dict.fromkeys(result.measure for _, result in given))

    def by_name(values: Array) -> dict:
        return dict(zip(names, values.tolist(), strict=True))

    inputs = [
        Source(
            analysis=name,
            kind=study.outcomes[name].kind,
            transform=result.fitted_scale,
            dataset=result.dataset,
            measure=result.measure,
            weight=float(weight),
            distance=int(distance(beats, first)),
            ranks=by_name(orders.ranks(beats)),
        )
        for (name, result), weight, beats in zip(given, weights, stack, strict=True)
    ]
    consensus = ConsensusResult(
        measure=measures[0] if len(measures) == 1 else None,
        measures=measures,
        family=options.family,
        compared=names,
        distance=median.distance,
        optimal=median.optimal,
        unique=median.unique,
        order=optima[0].order,
        ranks=by_name(orders.ranks(first)),
        optima=optima,
        all_listed=median.all_listed,
        shared=_optimum(median.shared, names, within),
        unbeaten=[name for name, rank in by_name(orders.ranks(median.shared)).items() if rank == 1],
        borda=by_name(borda_ranks(stack, weights)),
        relations=inputs,
        unsupported=named_pairs(median.shared & ~stack[weights > 0].any(axis=0), names),
        beats=median.shared,
    )
    return [consensus]


def _distances(result: ConsensusResult, study: Study) -> list[Column]:
    """Gives one row for each data set, so that several measures do not multiply the rows."""
    sources = result.relations
    repeated = len({(s.dataset, s.measure) for s in sources}) < len(sources)
    rows = list(dict.fromkeys(source.dataset for source in sources))
    if len(rows) == 1:
        return [
            Column("Ranking", _source_names(result, study)),
            arrangement.column("Weight", sources, "weight", formats.exact),
            arrangement.column("Distance", sources, "distance"),
        ]
    columns = [Column("Data set", rows)]
    for analysis, measure in dict.fromkeys((s.analysis, s.measure) for s in sources):
        found = {s.dataset: s for s in sources if (s.analysis, s.measure) == (analysis, measure)}
        label = study.measure_label(measure) + (f" ({analysis})" if repeated else "")
        for name in ("distance", "weight")[: 1 + any(s.weight != 1 for s in sources)]:
            values = [getattr(found.get(row), name, None) for row in rows]
            columns.append(Column(f"{name.title()}, {label}", values, formats.exact))
    return columns


def _source_names(result: ConsensusResult, study: Study) -> list[str]:
    names = arrangement.scope_names(result.relations, study)
    if len(set(names)) == len(names):
        return names
    return [f"{name} ({s.analysis})" for name, s in zip(names, result.relations, strict=True)]


def _subject(result: ConsensusResult) -> tuple:
    return (*result.compared, *((s.analysis, s.dataset, s.measure) for s in result.relations))


def _beside(result: ConsensusResult, names: list[str], study: Study) -> Callable[[Any], None]:
    """Gives the rankings, below every consensus of them; one panel for each measure if they fit."""
    alike = {
        outcome.name: outcome.results[0]
        for outcome in study.outcomes_of(ConsensusResult)
        if _subject(outcome.results[0]) == _subject(result)
    }
    top = [f"consensus “{name}”" for name in alike] if len(alike) > 1 else ["consensus"]
    by_measure = {m: [s for s in result.relations if s.measure == m] for m in result.measures}
    datasets = [[source.dataset for source in sources] for sources in by_measure.values()]
    is_grid = (
        all(one == datasets[0] for one in datasets)
        and len(set(datasets[0])) == len(datasets[0]) > 1
    )
    rows, panels = _source_names(result, study), {"": result.relations}
    if is_grid and len(datasets) > 1 and len(datasets) * len(names) <= _MOST_COLUMNS:
        rows = list(map(str, datasets[0]))
        panels = {study.measure_label(name): sources for name, sources in by_measure.items()}
    return partial(
        grids.ranks_by_scope,
        series=study.series(names),
        rows=rows,
        panels={title: rank_grid(some, names) for title, some in panels.items()},
        overall=dict(zip(top, rank_grid(list(alike.values()), names), strict=True)),
    )


def _sentences(r: ConsensusResult) -> Iterator[Statement]:
    is_proved = r.optimal and r.unique is not None
    order = r.shared if is_proved else r.optima[0]
    orders_something = len(order.order) > 1 or bool(order.within_tiers)
    if not is_proved:
        yield Statement("not_proved_unique" if r.optimal else "not_proved_optimal", r)
    elif not r.unique:
        yield Statement("not_unique", r)
    elif len(order.order) > 1:
        yield Statement("first", r, order.order[0])
    else:
        yield Statement("no_first" if orders_something else "separates_none", r)
    yield Statement("no_test")
    if r.unsupported:
        yield Statement("unsupported", r, is_vital=True)
    if orders_something:
        yield Statement("whole_order", order, r.unique is False and r.optimal)
    elif is_proved and not r.unique:
        yield Statement("nothing_shared")


def findings(
    outcome: Outcome[ConsensusOptions, ConsensusResult], study: Study
) -> Iterator[Finding]:
    (result,) = outcome.results
    statement, measures = Statement("finding", result), tuple(result.measures)
    yield Finding(statement, Priority.DESCRIPTION, (), measures, sentences=list(_sentences(result)))


def present(
    section: SectionBuilder, outcome: Outcome[ConsensusOptions, ConsensusResult], study: Study
) -> None:
    (result,) = outcome.results
    names = [name for tier in result.order for name in tier]
    drawn_in = section.first_to_show(_subject(result))
    section.say("results", result, outcome.options.weights, drawn_in)
    table = [
        arrangement.algorithm_column(names, study),
        Column("Consensus rank", [result.ranks[name] for name in names], formats.number),
        Column("Mean Borda rank", [result.borda[name] for name in names], formats.two_decimals),
    ]
    section.table("ranks", table, result)
    if len(result.relations) == 1:
        return
    if drawn_in == section.label:
        own = arrangement.if_legible(section, len(result.pooled), len(names))
        own.figure("beside", _beside(result, names, study), result)
    if result.shared.within_tiers:
        draw = partial(relations.hasse, series=study.series(result.compared), beats=result.beats)
        arrangement.if_legible(section, len(names)).figure("shared", draw, result)
    section.appendix().table("distances", _distances(result, study), result)


def _suggest(study: Study) -> Iterator[ConsensusOptions]:
    ranking = default_ranking(study)
    is_large = ranking and len(ranking.results[0].compared) > _MOST_PROVED_UNASKED
    effort: dict[str, Any] = {"effort": "quick"} if is_large else {}
    if ranking and len(study.data.datasets) > 1:
        for measure in study.spec.compared_measures:
            name = f"consensus-{measure}" if len(study.spec.measures) > 1 else "consensus"
            yield ConsensusOptions(id=name, of=[ranking.name], measures=[measure], **effort)
    elif ranking and len(ranking.results) > 1:
        yield ConsensusOptions(of=[ranking.name], **effort)


ANALYSIS = Analysis(
    options=ConsensusOptions,
    result=ConsensusResult,
    run=run,
    findings=findings,
    exhibits=Exhibits(main=("ranks",), others=("beside", "shared", "distances")),
    present=present,
    default=Default(53, _suggest),
    writes_orders=True,
)
