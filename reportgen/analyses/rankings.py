"""What the analyses that rank algorithms by pairwise tests have in common."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import combinations
from typing import Any

import numpy as np

from reportgen.analyses import layout
from reportgen.analyses.base import Ordering, Outcome, Scoped, Study, bulk
from reportgen.document import formats
from reportgen.document.page import Page
from reportgen.document.tables import Column, Grid, intervals, numeric, p_values
from reportgen.errors import Unsuitable, listing
from reportgen.figures import grids, relations
from reportgen.spec.options import MeasuresOptions
from reportgen.stats import orders
from reportgen.stats.common import Array, Interval, rejects
from reportgen.stats.tukey import Contrasts

_MOST_INTERVALS = 8  # algorithms; with more, a matrix replaces the intervals


@dataclass(frozen=True, kw_only=True)
class Pair:
    a: str
    b: str
    estimate: float
    p_value: float | None
    better: str | None

    @property
    def worse(self) -> str:
        return self.b if self.better == self.a else self.a


@dataclass(frozen=True, kw_only=True)
class TukeyPair(Pair):
    se: float | None = None
    df: float | None = None
    interval: Interval | None = None
    equivalent: bool = False


@dataclass(frozen=True, kw_only=True)
class Ranking(Scoped):
    alpha: float
    n: int
    dropped: int
    compared: list[str]
    order: list[list[str]]
    ranks: dict[str, int]
    letters: dict[str, str]
    unbeaten: list[str]
    within_tiers: list[tuple[str, str]]  # significant pairs that the order does not show
    pairs: Sequence[Pair]
    beats: Array = bulk()

    @property
    def best_first(self) -> list[str]:
        return [name for tier in self.order for name in tier]

    @property
    def significant(self) -> int:
        return int(self.beats.sum())

    def ordering(self) -> Ordering:
        pairs = named_pairs(self.beats, self.compared)
        return Ordering((self.dataset, (self.measure,)), self.compared, frozenset(pairs), True)


@dataclass(frozen=True, kw_only=True)
class RankingOfInstances(Ranking):
    """Of one data set. `rank_again` gives the relation for a sample of its n instances."""

    rank_again: Callable[[Array], Array] = bulk()


def named_pairs(beats: Array, names: list[str]) -> list[tuple[str, str]]:
    return [(names[a], names[b]) for a, b in np.argwhere(beats)]


def named_tiers(beats: Array, losses: Array, names: list[str]) -> list[list[str]]:
    return [[names[index] for index in tier] for tier in orders.tiers(beats, losses)]


def ranked(names: list[str], beats: Array, losses: Array) -> dict[str, Any]:
    """The fields of Ranking that follow from the relation."""
    tiers = orders.tiers(beats, losses)
    order, ranks = [index for tier in tiers for index in tier], orders.ranks(beats).tolist()
    return {
        "compared": names,
        "order": [[names[index] for index in tier] for tier in tiers],
        "ranks": dict(zip(names, ranks, strict=True)),
        "letters": dict(zip(names, orders.letters(beats, order), strict=True)),
        "unbeaten": [names[index] for index in order if ranks[index] == 1],
        "within_tiers": [(names[a], names[b]) for t in tiers for a in t for b in t if beats[a, b]],
        "beats": beats,
    }


def winners(names: list[str], beats: Array) -> list[dict[str, Any]]:
    """For each pair in turn: a, b and the better of them."""
    return [
        {
            "a": names[a],
            "b": names[b],
            "better": names[a] if beats[a, b] else names[b] if beats[b, a] else None,
        }
        for a, b in combinations(range(len(names)), 2)
    ]


def within_margin(estimate: Array, half_width: Array, margin: float | None) -> Array:
    return np.abs(estimate) + half_width < (margin or 0)


def tukey_ranking(
    names: list[str], losses: Array, contrasts: Contrasts, alpha: float, margin: float | None = None
) -> dict[str, Any]:
    estimate, half = contrasts.estimate, contrasts.half_width
    equivalent = within_margin(estimate, half, margin)
    beats = orders.by_losses(losses, rejects(contrasts.p_value, alpha) & ~equivalent)
    pairs = [
        TukeyPair(
            **pair,
            estimate=float(estimate[index]),
            se=float(contrasts.se[index]),
            df=float(contrasts.df[index]),
            interval=(float(estimate[index] - half[index]), float(estimate[index] + half[index])),
            p_value=float(contrasts.p_value[index]),
            equivalent=bool(equivalent[index]),
        )
        for index, pair in enumerate(winners(names, beats))
    ]
    return ranked(names, beats, losses) | {"pairs": pairs, "alpha": alpha}


def sources(of: list[str] | None, study: Study) -> dict[str, Outcome]:
    """The earlier analyses that `of` names; by default the nearest ranking."""
    known = {
        name: outcome
        for name, outcome in study.outcomes.items()
        if isinstance(outcome.results[0], RankingOfInstances)
    }
    if others := [name for name in of or [] if name not in known]:
        raise Unsuitable(f"`of` names {listing(others)}. Name a `mixed_model` or a `friedman`.")
    return {name: known[name] for name in of or list(known)[-1:]}


def selected(outcome: Outcome, options: MeasuresOptions) -> list[Any]:
    return [
        result
        for result in outcome.results
        if result.measure in (options.measures or [result.measure])
        and result.dataset in (options.datasets or [result.dataset])
    ]


def rank_table(result: Ranking, estimates: Column, study: Study) -> list[Column]:
    """`estimates` are in the order of `result.best_first`."""
    names = result.best_first
    return [
        layout.algorithm_column(names, study),
        estimates,
        Column("Rank", [result.ranks[name] for name in names], formats.number),
        Column("Letters", [result.letters[name] for name in names]),
    ]


def means_table(result: Any, study: Study) -> list[Column]:
    errors = [pair.se for pair in result.pairs if pair.se]
    means = [result.means[name] for name in result.best_first]
    return rank_table(result, numeric("Mean", means, min(errors, default=None)), study)


def pair_table(result: Ranking, study: Study) -> list[Column]:
    pairs: Sequence[Any] = result.pairs
    is_tukey = isinstance(pairs[0], TukeyPair)
    step = min((pair.se for pair in pairs if pair.se), default=None) if is_tukey else None
    estimates = [pair.estimate for pair in pairs]
    columns = [
        Column("a", study.labels([pair.a for pair in pairs])),
        Column("b", study.labels([pair.b for pair in pairs])),
        numeric("a − b", estimates, step)
        if is_tukey
        else Column("a − b", estimates, formats.two_decimals),
    ]
    if is_tukey:
        columns += [
            numeric("SE", [pair.se for pair in pairs], step),
            layout.column("df", pairs, "df", partial(formats.number, digits=3)),
            intervals(f"{layout.level(result.alpha)} interval", [p.interval for p in pairs], step),
        ]
    verdicts = [
        "(equivalent)" if is_tukey and p.equivalent else p.better and study.label(p.better)
        for p in pairs
    ]
    adjusted = p_values("Adjusted p", [pair.p_value for pair in pairs], result.alpha)
    return [*columns, adjusted, Column("Better", verdicts)]


def sorted_relation(result: Ranking, study: Study) -> dict[str, Any]:
    order = [result.compared.index(name) for name in result.best_first]
    return {"series": study.series(result.best_first), "beats": result.beats[np.ix_(order, order)]}


def show_contrasts(
    page: Page, result: Any, study: Study, label: str, margin: float | None = None
) -> None:
    """The pairs of a Tukey ranking: as a table, as intervals or a matrix, and as a diagram."""
    page.table("pairs", Grid(pair_table(result, study), keys=2), result)
    relation = sorted_relation(result, study)
    if len(result.compared) > _MOST_INTERVALS or max(map(len, study.labels(result.compared))) > 24:
        page.figure("matrix", partial(relations.matrix, **relation), result)
    else:
        rows = [
            (f"{study.label(p.a)} − {study.label(p.b)}", p.estimate, p.interval, bool(p.better))
            for p in result.pairs
        ]
        draw = partial(
            relations.contrasts, rows=rows, label=f"difference in {label}", margin=margin
        )
        page.figure("intervals", draw, result, margin)
    if result.significant and orders.is_transitive(result.beats):
        page.figure("hasse", partial(relations.hasse, **relation), result)


def rank_grid(results: Sequence[Ranking], names: list[str]) -> Array:
    return np.array([[result.ranks[name] for name in names] for result in results])


def show_overview(
    page: Page,
    outcome: Outcome,
    study: Study,
    tests: Callable[[list[Any]], list[Column]],
    ranks: Callable[[Any, Study], list[Column]],
) -> None:
    """Many rankings as one table of orders and one figure, with the numbers in the appendix."""
    for part, results in layout.groups(page, outcome, study):
        leads = Counter(name for result in results for name in result.unbeaten)
        places = rank_grid(results, results[0].compared).mean(axis=0)
        names = [results[0].compared[index] for index in orders.best_first(places)]
        tally = sorted(((name, leads[name]) for name in names if leads[name]), key=lambda t: -t[1])
        part.finding("overview_finding", results, tally, outcome.options)
        part.caveat("overview_caveats", results, outcome.options)
        part.say("overview", results, outcome.options)
        table = [
            layout.scope_column(results, study),
            layout.column("n", results, "n"),
            *tests(results),
            Column("Order", [part.words("order_cell", result) for result in results]),
        ]
        part.table("orders", table, results)
        draw = partial(
            grids.ranks_by_scope,
            series=study.series(names),
            scopes=layout.scope_names(results, study),
            ranks=rank_grid(results, names),
            set_apart=False,
        )
        part.figure("rank_grid", draw, results)
        appendix = part.appendix()
        every = layout.stacked(results, study, lambda result: ranks(result, study))
        appendix.table("all_ranks", Grid(every, keys=2), results)
        every = layout.stacked(results, study, partial(pair_table, study=study))
        appendix.table("all_pairs", Grid(every, keys=3), results)
