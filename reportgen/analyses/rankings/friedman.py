"""Ranks from Friedman's test, with Nemenyi's or Wilcoxon's pairwise tests."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import combinations
from typing import Literal

import numpy as np

from reportgen.analyses import arrangement
from reportgen.analyses.rankings import exhibits
from reportgen.analyses.rankings.margin import margin_of
from reportgen.analyses.rankings.overview import ranking_findings, show_overview
from reportgen.analyses.rankings.ranking import (
    Pair,
    RankingOfInstances,
    Standing,
    named_pairs,
    ranked,
    winners,
)
from reportgen.document import formats
from reportgen.document.builder import Exhibits, SectionBuilder
from reportgen.document.tables import Column, Grid, p_values
from reportgen.engine.analysis import Analysis, Default, Outcome
from reportgen.engine.findings import Statement
from reportgen.engine.results import Basis, unstored
from reportgen.engine.scope import Scope
from reportgen.engine.study import Study
from reportgen.errors import require
from reportgen.figures import relations
from reportgen.spec.options import MeasuresOptions
from reportgen.stats import orders
from reportgen.stats.common import Array, holm, midranks, rejects
from reportgen.stats.quantities import (
    TwoDecimals,
)
from reportgen.stats.rank_tests import (
    FriedmanTest,
    friedman_test,
    sign_test,
    signed_rank_test,
    signs_can_reject,
)
from reportgen.stats.studentized_range import range_quantile, range_tail
from reportgen.stats.tukey import differences


class FriedmanOptions(MeasuresOptions):
    """Ranks algorithms by their places on each instance, whatever the distribution of values."""

    kind: Literal["friedman"] = "friedman"
    posthoc: Literal["nemenyi", "wilcoxon"] = "nemenyi"
    """The pairwise test; `wilcoxon` is signed ranks with Holm's correction."""


@dataclass(frozen=True, kw_only=True)
class FriedmanResult(FriedmanTest, RankingOfInstances):
    posthoc: str
    """The pairwise test, as the options name it."""
    mean_ranks: dict[str, TwoDecimals]
    """Each algorithm's mean place; 1 is best."""
    critical_difference: TwoDecimals | None
    """Of Nemenyi's test. With two algorithms, the sign test decides instead."""
    valueless_cells: int
    """The values that a failed run took away, and that come last."""
    can_reject: bool
    """Whether any pair could have been significant with so few instances."""
    has_tied_tests: bool = unstored()
    sign: int = unstored()  # turns the measure's values into losses

    @property
    def is_sign_test(self) -> bool:
        return self.posthoc == "nemenyi" and len(self.compared) == 2

    @property
    def standing(self) -> Standing:
        return super().standing if self.can_reject else "too_few"

    @property
    def basis(self) -> Basis:
        return "ranked_difference" if self.posthoc == "wilcoxon" else "places"

    @property
    def misstated(self) -> list[tuple[str, str]]:
        """Gives the significant pairs that a bar of the critical-difference diagram spans."""
        places = np.array([self.mean_ranks[name] for name in self.compared])
        return named_pairs(orders.spanned(self.beats, places), self.compared)


def _rank_error(n: int, k: int) -> float:
    return float(np.sqrt(k * (k + 1) / (12 * n)))


def _pairwise(
    losses: Array, mean_ranks: Array, options: FriedmanOptions
) -> tuple[Array, Array, bool]:
    """Gives adjusted p-values, the relation, and whether signed ranks met ties."""
    n, k = losses.shape
    if options.posthoc == "nemenyi" and k > 2:
        shifts, has_ties = differences(mean_ranks), False
        p_values = range_tail(np.abs(shifts) / _rank_error(n, k), k, np.inf)
    else:
        test = sign_test if options.posthoc == "nemenyi" else signed_rank_test
        tests = [test(a, b) for a, b in combinations(losses.T, 2)]
        shifts, has_ties = (
            np.array([one.shift for one in tests]),
            any(one.has_ties for one in tests),
        )
        p_values = holm([one.p_value for one in tests])
    significant = rejects(p_values, options.alpha)
    beats = orders.relation(k, significant & (shifts < 0), significant & (shifts > 0))
    return p_values, beats, has_ties


def _rank_again(losses: Array, options: FriedmanOptions, sample: Array) -> Array:
    return _pairwise(losses[sample], midranks(losses[sample])[0].mean(axis=0), options)[1]


def _result(options: FriedmanOptions, study: Study, scope: Scope) -> FriedmanResult:
    names, every = scope.algorithms, scope.losses
    require(len(names), 2, "algorithms")
    complete = np.isnan(every).sum(axis=1) == 0
    losses = every[complete]
    n, k = losses.shape
    require(n, 2, "instances that every algorithm ran")
    test, mean_ranks = friedman_test(losses)
    p_values, beats, has_ties = _pairwise(losses, mean_ranks, options)
    estimates = zip(differences(mean_ranks).tolist(), p_values.tolist(), strict=True)
    difference = float(range_quantile(options.alpha, k, [np.inf])[0] * _rank_error(n, k))
    ranking, used = (
        ranked(names, beats, mean_ranks),
        np.broadcast_to(complete[:, None], every.shape),
    )
    order = [name for tier in ranking["order"] for name in tier]
    can_reject = signs_can_reject(n, len(p_values), options.alpha)
    if options.posthoc == "nemenyi" and k > 2:
        can_reject = difference <= k - 1
    return FriedmanResult(
        **vars(test),
        **ranking,
        margin=margin_of(order, beats, used, scope, study, options.alpha),
        can_reject=can_reject,
        has_tied_tests=has_ties,
        sign=scope.sign,
        dataset=scope.dataset,
        measure=scope.measure,
        alpha=options.alpha,
        n=n,
        dropped=len(every) - n,
        pairs=[
            Pair(**pair, estimate=estimate, p_value=p_value)
            for pair, (estimate, p_value) in zip(winners(names, beats), estimates, strict=True)
        ],
        rank_again=partial(_rank_again, losses, options),
        posthoc=options.posthoc,
        mean_ranks=scope.by_name(mean_ranks),
        critical_difference=difference if options.posthoc == "nemenyi" else None,
        valueless_cells=int(np.isinf(losses).sum()),
    )


def run(options: FriedmanOptions, study: Study) -> list[FriedmanResult]:
    return study.for_each(options, options.measures, partial(_result, options, study))


def _sentences(r: FriedmanResult) -> Iterator[Statement]:
    if r.chi_squared is None:
        yield Statement("all_tie", r)
        return
    yield Statement("by_ranks", r)
    yield Statement("how_often", r.margin)
    if r.margin.is_turned_elsewhere:
        yield Statement("turned_elsewhere", r.margin, is_vital=True)
    if r.margin.interval and r.margin.mean:
        is_worse = r.beaten_by(r.margin.a) and r.sign * r.margin.mean > 0
        yield Statement("mean_margin", r, r.margin, bool(is_worse), is_vital=bool(is_worse))
    yield Statement("brief_order", r)


def _caveats(r: FriedmanResult) -> Iterator[Statement]:
    """Tells where Friedman's test and those of the pairs part."""
    if len(r.compared) == 2 or r.p_value is None:
        return
    if bool(r.significant) != (r.p_value <= r.alpha):
        yield Statement("only_a_pair_caveat" if r.significant else "no_pair_caveat", r)


def _ranks(result: FriedmanResult, study: Study) -> list[Column]:
    places = [result.mean_ranks[name] for name in result.best_first]
    return exhibits.rank_table(result, Column("Mean place", places, formats.two_decimals), study)


def _tests(results: list[FriedmanResult]) -> list[Column]:
    return [
        arrangement.column("χ²", results, "chi_squared"),
        p_values("p", [result.p_value for result in results], results[0].alpha),
    ]


def present(
    section: SectionBuilder, outcome: Outcome[FriedmanOptions, FriedmanResult], study: Study
) -> None:
    if arrangement.is_overview(outcome):
        show_overview(section, outcome, study, _tests, _ranks)
        return
    for part, result in arrangement.parts(section, outcome.results, study):
        part.say("results", result)
        part.table("ranks", _ranks(result, study), result)
        relation = exhibits.sorted_relation(result, study)
        places = np.array([result.mean_ranks[name] for name in result.best_first])
        difference = None if result.is_sign_test else result.critical_difference
        draw = partial(
            relations.critical_difference, **relation, mean_ranks=places, difference=difference
        )
        part.figure("groups", draw, result)
        own = arrangement.if_legible(part, len(places)) if result.misstated else part.unprinted()
        own.figure("matrix", partial(relations.matrix, **relation), result)
        part.table("pairs", Grid(exhibits.pair_table(result, study), keys=2), result)


ANALYSIS = Analysis(
    options=FriedmanOptions,
    result=FriedmanResult,
    run=run,
    findings=partial(ranking_findings, _sentences, _caveats),
    exhibits=Exhibits(
        main=("groups", "orders"),
        others=("ranks", "matrix", "pairs", "rank_grid", "all_ranks", "all_pairs"),
        needs=arrangement.needs(
            of_several=("orders", "rank_grid", "all_ranks", "all_pairs"),
            of_few=("groups", "ranks", "matrix", "pairs"),
        ),
    ),
    present=present,
    takes_all_runs=True,
    default=Default(52, lambda study: [FriedmanOptions()]),
    writes_orders=True,
)
