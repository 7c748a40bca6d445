"""All data sets in one model: the interaction, and the ranking to expect on a new data set."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal

import numpy as np

from reportgen.analyses import arrangement
from reportgen.analyses.paired.findings import on_another_scale
from reportgen.analyses.rankings import exhibits
from reportgen.analyses.rankings.consensus import ConsensusResult
from reportgen.analyses.rankings.ranking import (
    Ranking,
    tukey_ranking,
    uncensored_measures,
)
from reportgen.analyses.rankings.transforms import Transform, scale_label, transformed
from reportgen.document.builder import Exhibits, SectionBuilder
from reportgen.document.notation import PLAIN
from reportgen.engine.analysis import Analysis, Default, Outcome
from reportgen.engine.findings import Finding, Priority, Statement
from reportgen.engine.results import Ordering
from reportgen.engine.scope import Scope
from reportgen.engine.study import Study
from reportgen.errors import Unsuitable, require
from reportgen.figures import grids
from reportgen.spec.options import MeasuresOptions
from reportgen.stats.common import rejects
from reportgen.stats.domain import Interaction, fit_domain
from reportgen.stats.residuals import ResidualChecks, check_residuals
from reportgen.stats.tukey import tukey


class DomainOptions(MeasuresOptions):
    """Ranks algorithms for a new data set from the same domain."""

    kind: Literal["domain_model"] = "domain_model"
    transform: Transform = "none"
    """As in `mixed_model`."""


@dataclass(frozen=True)
class Variance:
    dataset: float
    """Between data sets."""
    interaction: float
    """Of an algorithm between data sets."""
    instance: float
    """Between the instances of a data set."""
    residual: float
    """The rest."""


@dataclass(frozen=True, kw_only=True)
class DomainResult(Ranking):
    transform: Transform
    """Of the values that were fitted."""
    valueless_cells: int
    """The values that a failed run took away."""
    relative_to_best: int
    """The instances whose reference is the best result, for lack of an optimum."""
    interaction: Interaction
    """The test of whether the differences depend on the data set."""
    variance: Variance
    """Its components."""
    means: dict[str, float]
    """Expected on a new data set."""
    cell_means: dict[str, dict[str, float]]
    """By data set and algorithm."""
    checks: ResidualChecks | None
    """Of the cell means, on which the ranking rests."""

    @property
    def pooled(self) -> tuple[str, ...]:
        return tuple(self.cell_means)

    @property
    def fitted_scale(self) -> str:
        return self.transform

    def ordering(self) -> Ordering:
        # A consensus orders pairs that no test separates, so only reversals are disagreements.
        return replace(
            super().ordering(),
            is_tested=False,
            pooled=self.pooled,
            is_by_raw_mean=self.transform == "none",
        )


def _result(options: DomainOptions, measure: str, study: Study) -> DomainResult:
    def block(scope: Scope) -> tuple:
        require(len(scope.algorithms), 2, "algorithms")
        return scope, transformed(scope, options.transform, complete_only=True)

    every = study.for_each(options, [measure], block)
    used = [(scope, scale) for scope, scale in every if len(scale.values)]
    require(len(used), 2, "data sets with a complete instance")
    if len(used) < len(every):
        empty = next(scope.dataset for scope, scale in every if not len(scale.values))
        raise Unsuitable(
            f"needs at least 1 complete instance in {empty!r}",
            "Narrow `datasets`.",
        )
    blocks = [scale.values for _, scale in used]
    require(max(map(len, blocks)), 2, "complete instances in a data set")
    fit, scope = fit_domain(blocks), used[0][0]
    k, n = len(fit.means), sum(map(len, blocks))
    pairs = np.ones(k * (k - 1) // 2)
    contrasts = tukey(fit.means, fit.se * pairs, fit.df * pairs, options.alpha)
    cells = fit.cell_means
    residuals = cells - cells.mean(axis=0) - cells.mean(axis=1, keepdims=True) + cells.mean()
    return DomainResult(
        **tukey_ranking(scope.algorithms, scope.sign * fit.means, contrasts, options.alpha),
        dataset=None,
        measure=measure,
        n=n,
        dropped=sum(len(one.values) for one, _ in used) - n,
        transform=options.transform,
        valueless_cells=sum(int(np.isinf(one.losses).sum()) for one, _ in used),
        relative_to_best=sum(scale.relative_to_best for _, scale in used),
        interaction=fit.interaction,
        variance=Variance(*fit.components.tolist()),
        means=scope.by_name(fit.means),
        cell_means={
            one.dataset: one.by_name(row) for (one, _), row in zip(used, cells, strict=True)
        },
        checks=check_residuals(cells, residuals) if fit.components[1] else None,
    )


def run(options: DomainOptions, study: Study) -> list[DomainResult]:
    return [
        _result(options, measure, study)
        for measure in options.measures or study.spec.compared_measures
    ]


def _consensus(result: DomainResult, study: Study) -> ConsensusResult | None:
    """Gives the first consensus of the same measure, algorithms and data sets."""
    for other in study.results_of(ConsensusResult):
        scope = other.measure, other.compared, set(other.pooled)
        if scope == (result.measure, result.compared, set(result.cell_means)):
            return other
    return None


def findings(outcome: Outcome[DomainOptions, DomainResult], study: Study) -> Iterator[Finding]:
    for r in outcome.results:
        rival = (r.beaten_by(r.first) or r.undecided)[0]
        depends = rejects(r.interaction.p_value, r.alpha)
        sentences = [
            Statement("on_new_data", r),
            Statement("contrast", r, r.first, rival),
            Statement("depends" if depends else "does_not_depend", r, is_vital=depends),
            Statement("brief_order", r),
        ]
        applies = {
            "residuals_caveat": r.checks and r.checks.failed,
            "valueless_caveat": r.valueless_cells,
            "relative_caveat": r.relative_to_best,
        }
        caveats = [Statement(macro, r) for macro, holds in applies.items() if holds]
        yield arrangement.finding_on(r, Priority.TEST, caveats, sentences=sentences)


def present(
    section: SectionBuilder, outcome: Outcome[DomainOptions, DomainResult], study: Study
) -> None:
    for part, result in arrangement.parts(section, outcome.results, study):
        label = scale_label(result.measure, result.transform, study)
        consensus = _consensus(result, study)
        part.say("results", result, consensus)
        table = exhibits.means_table(result, study)
        if consensus:
            ranks = [consensus.ranks[name] for name in result.best_first]
            table.append(replace(table[2], header="Consensus rank", values=ranks))
        part.table("ranks", table, result)
        notation = study.notation(result.measure) if result.transform == "none" else PLAIN
        draw = partial(
            grids.interaction,
            series=study.series(result.compared),
            datasets=list(result.cell_means),
            means=notation.factor
            * np.array([list(row.values()) for row in result.cell_means.values()]),
            label=notation.header(f"mean {label}"),
        )
        own = arrangement.if_legible(part, len(result.cell_means), len(result.compared))
        own.figure("interaction", draw, result)
        exhibits.show_contrasts(part, result, study, label)


def _suggest(study: Study) -> Iterator[DomainOptions]:
    if len(study.data.datasets) > 2 and (measures := uncensored_measures(study)):
        yield DomainOptions(measures=measures)


ANALYSIS = Analysis(
    options=DomainOptions,
    result=DomainResult,
    run=run,
    findings=findings,
    exhibits=Exhibits(
        main=("ranks",), others=("interaction", "pairs", "matrix", "intervals", "hasse")
    ),
    present=present,
    takes_all_runs=True,
    set_aside=on_another_scale,
    default=Default(55, _suggest),
    writes_orders=True,
)
