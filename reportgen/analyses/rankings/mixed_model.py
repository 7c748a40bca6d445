"""Ranks from a linear mixed model with Tukey's contrasts."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field
from scipy import special

from reportgen.analyses import arrangement
from reportgen.analyses.paired.findings import on_another_scale
from reportgen.analyses.rankings import exhibits
from reportgen.analyses.rankings.margin import margin_of
from reportgen.analyses.rankings.overview import ranking_findings, show_overview
from reportgen.analyses.rankings.ranking import (
    RankingOfInstances,
    TukeyPair,
    named_pairs,
    ranked,
    tukey_ranking,
    uncensored_measures,
    winners,
    within_margin,
)
from reportgen.analyses.rankings.transforms import Transform, scale_label, transformed
from reportgen.document.builder import Exhibits, SectionBuilder
from reportgen.document.tables import Column, p_values
from reportgen.engine.analysis import Analysis, Default, Outcome
from reportgen.engine.findings import Statement
from reportgen.engine.results import Ordering, unstored
from reportgen.engine.scope import Scope
from reportgen.engine.study import Study
from reportgen.errors import Unsuitable, listing, require
from reportgen.figures import distributions
from reportgen.spec.options import MeasuresOptions
from reportgen.stats import orders
from reportgen.stats.common import Array, is_noise, rejects
from reportgen.stats.mixed import MixedFit, fit_mixed
from reportgen.stats.quantities import (
    PValue,
)
from reportgen.stats.residuals import ResidualChecks, check_residuals, paired_holm
from reportgen.stats.studentized_range import range_quantile, range_tail
from reportgen.stats.tukey import differences, half_widths, tukey


class MixedOptions(MeasuresOptions):
    """Ranks algorithms by their means, with instances as random blocks."""

    kind: Literal["mixed_model"] = "mixed_model"
    transform: Transform = "none"
    """`relative` is (value − reference)/|reference|, to the optimum or else the best result."""
    relevance: Annotated[float, Field(gt=0)] | None = None
    """A margin in transformed units. A pair whose interval lies within it is equivalent."""
    complete_only: bool = False
    """Drop the instances on which an algorithm has no value."""


@dataclass(frozen=True)
class Variance:
    instance: float
    """Between instances; never below 0."""
    residual: float
    """Within them."""


@dataclass(frozen=True, kw_only=True)
class MixedResult(RankingOfInstances):
    transform: Transform
    """Of the values that were fitted."""
    relevance: float | None
    """The margin of equivalence, if any."""
    method: str
    """How it was fitted; `exact` means without error, so that there is no test."""
    identical: bool
    """Whether all algorithms have the same values."""
    empty_cells: int
    """The values that the fit lacks."""
    valueless_cells: int
    """The values that a failed run took away."""
    charged_cells: int
    """The values with a run that was charged the limit."""
    relative_to_best: int
    """The instances whose reference is the best result, for lack of an optimum."""
    f: float | None
    """The statistic for equal means."""
    df: tuple[int, float]
    """Its degrees of freedom."""
    p_value: PValue | None
    """Of that statistic."""
    variance: Variance
    """Its components."""
    instance_variance_estimate: float
    """Before it is held at 0."""
    means: dict[str, float]
    """Estimated, on the fitted scale."""
    checks: ResidualChecks | None
    """Of the residuals."""
    unconfirmed: list[tuple[str, str]]
    """The significant pairs that paired t-tests do not find."""
    overlooked: list[tuple[str, str]]
    """The pairs that only paired t-tests find."""
    values: Array = unstored()
    residuals: Array = unstored()

    @property
    def fitted_scale(self) -> str:
        return self.transform

    def ordering(self) -> Ordering:
        return replace(super().ordering(), is_by_raw_mean=self.transform == "none")

    @property
    def is_sound(self) -> bool:
        """With gaps, refitting the model for each resample would take a hundred times as long."""
        return bool(self.checks and not self.checks.failed and not self.empty_cells)


@cache
def _critical(alpha: float, k: int, df: float) -> float:
    return float(range_quantile(alpha, k, [df])[0])


def _rank_again(values: Array, sign: int, options: MixedOptions, sample: Array) -> Array:
    """Gives the relation alone, which needs no quantile for each pair and is much quicker."""
    k = values.shape[1]
    try:
        fit = fit_mixed(values[sample])
    except Unsuitable:
        return np.zeros((k, k), dtype=bool)
    if fit.method == "exact":
        return np.zeros((k, k), dtype=bool)
    gaps = differences(fit.means)
    if fit.method == "incomplete" and not options.relevance:
        p_values = range_tail(np.sqrt(2) * np.abs(gaps) / fit.se, k, fit.df)
        return orders.by_losses(sign * fit.means, rejects(p_values, options.alpha))
    if fit.method == "incomplete":
        half = half_widths(k, fit.se, fit.df, options.alpha)
    else:
        half = _critical(options.alpha, k, fit.df[0]) * fit.se / np.sqrt(2)
    significant = (np.abs(gaps) >= half) & ~within_margin(gaps, half, options.relevance)
    return orders.by_losses(sign * fit.means, significant)


def _by_paired_tests(values: Array, sign: int, alpha: float) -> Array:
    gaps, p_values = paired_holm(values)
    sure = rejects(p_values, alpha)
    return orders.relation(values.shape[1], sure & (sign * gaps < 0), sure & (sign * gaps > 0))


def _ranking(fit: MixedFit, scope: Scope, options: MixedOptions) -> dict[str, Any]:
    names, losses = scope.algorithms, scope.sign * fit.means
    if fit.method != "exact":
        contrasts = tukey(fit.means, fit.se, fit.df, options.alpha)
        return tukey_ranking(names, losses, contrasts, options.alpha, options.relevance)
    beats = np.zeros((len(names), len(names)), dtype=bool)
    gaps = zip(winners(names, beats), differences(fit.means).tolist(), strict=True)
    pairs = [TukeyPair(**pair, estimate=gap, p_value=None) for pair, gap in gaps]
    return ranked(names, beats, losses) | {"pairs": pairs, "alpha": options.alpha}


def _result(options: MixedOptions, study: Study, scope: Scope) -> MixedResult:
    names, sign = scope.algorithms, scope.sign
    require(len(names), 2, "algorithms")
    scale = transformed(scope, options.transform, options.complete_only)
    values = scale.values
    require(len(values), 2, "complete instances" if options.complete_only else "instances")
    if absent := [
        name for name, has in scope.by_name(np.isfinite(values).any(axis=0)).items() if not has
    ]:
        raise Unsuitable(
            f"there is no value of {listing(absent)}",
            "Narrow `algorithms` or `datasets`.",
        )
    fit = fit_mixed(values)
    ranking = _ranking(fit, scope, options)
    beats, by_pairs = ranking["beats"], _by_paired_tests(values, sign, options.alpha)
    equivalent = np.array([pair.equivalent for pair in ranking["pairs"]])
    is_open = ~(beats | orders.relation(len(names), equivalent, equivalent)) & (
        fit.method != "exact"
    )
    seen = np.isfinite(values).astype(float)
    shared = (seen.T @ seen)[np.triu_indices(len(names), 1)]
    ranking["pairs"] = [replace(p, n=int(n)) for p, n in zip(ranking["pairs"], shared, strict=True)]
    used = np.isfinite(scope.values)
    if options.complete_only:
        used &= used.all(axis=1, keepdims=True)
    order = [name for tier in ranking["order"] for name in tier]
    data, measure = scope.data, scope.measure
    charged = study.once(("charged", measure), lambda: data.count(data.events(measure).charged))
    return MixedResult(
        **ranking,
        dataset=scope.dataset,
        measure=scope.measure,
        n=len(values),
        dropped=len(scope.values) - len(values),
        rank_again=partial(_rank_again, values, sign, options),
        transform=options.transform,
        relevance=options.relevance,
        method=fit.method,
        identical=fit.method == "exact" and is_noise(np.ptp(fit.means), values),
        empty_cells=int(np.isnan(values).sum()),
        valueless_cells=int(np.isinf(scope.losses).sum()),
        charged_cells=int(np.count_nonzero(scope.select(charged))),
        relative_to_best=scale.relative_to_best,
        f=fit.f,
        df=fit.f_df,
        p_value=None if fit.f is None else float(special.fdtrc(*fit.f_df, fit.f)),
        variance=Variance(max(fit.instance_variance, 0.0), fit.residual_variance),
        instance_variance_estimate=fit.instance_variance,
        means=scope.by_name(fit.means),
        checks=None if fit.method == "exact" else check_residuals(values, fit.residuals),
        unconfirmed=named_pairs(beats & ~by_pairs, names),
        overlooked=named_pairs(by_pairs & is_open, names),
        margin=margin_of(order, beats, used, scope, study, options.alpha),
        values=values,
        residuals=fit.residuals,
    )


def run(options: MixedOptions, study: Study) -> list[MixedResult]:
    return study.for_each(options, options.measures, partial(_result, options, study))


def _tests(results: list[MixedResult]) -> list[Column]:
    def failed(checks: ResidualChecks | None) -> str:
        if checks is None:
            return "no test"
        marks = (checks.not_normal, checks.spread_follows_fit, checks.unequal_spreads)
        return "".join(letter for letter, mark in zip("NFS", marks, strict=True) if mark)

    return [
        arrangement.column("F", results, "f"),
        p_values("p", [result.p_value for result in results], results[0].alpha),
        Column("Failed checks", [failed(result.checks) for result in results]),
    ]


def _sentences(r: MixedResult) -> Iterator[Statement]:
    pairs = [pair for pair in r.pairs if isinstance(pair, TukeyPair)]
    equivalent = sum(pair.equivalent for pair in pairs)
    if r.identical or r.method == "exact":
        yield Statement("identical" if r.identical else "constant", r)
    elif equivalent and not r.significant:
        yield Statement("none_relevant", r, equivalent)
    else:
        yield Statement("by_contrasts", r, bool(equivalent))
        yield Statement("contrast", r, r.margin.a, r.margin.b)
        yield Statement("how_often", r.margin, bool(r.valueless_cells))
        if r.margin.is_turned_elsewhere:
            yield Statement("turned_elsewhere", r.margin, is_vital=True)
        sparsest = min(pairs, key=lambda pair: pair.n or 0)
        if (sparsest.n or 0) < r.margin.n:
            yield Statement("sparse_pair", sparsest, is_vital=True)
        yield Statement("brief_order", r)


def _caveats(r: MixedResult) -> Iterator[Statement]:
    applies = {
        "residuals_caveat": r.checks and r.checks.failed,
        "unconfirmed_caveat": r.unconfirmed,
        "overlooked_caveat": r.overlooked,
        "valueless_caveat": r.valueless_cells,
        "charged_caveat": r.charged_cells,
        "relative_caveat": r.relative_to_best,
    }
    return (Statement(macro, r) for macro, holds in applies.items() if holds)


def present(
    section: SectionBuilder, outcome: Outcome[MixedOptions, MixedResult], study: Study
) -> None:
    if arrangement.is_overview(outcome):
        show_overview(section, outcome, study, _tests, exhibits.means_table)
        return
    for part, result in arrangement.parts(section, outcome.results, study):
        part.say("results", result)
        part.table("ranks", exhibits.means_table(result, study), result)
        if result.method != "exact":
            label = scale_label(result.measure, result.transform, study)
            exhibits.show_contrasts(part, result, study, label, result.relevance)
            draw = partial(
                distributions.residual_checks,
                series=study.series(result.compared),
                values=result.values,
                residuals=result.residuals,
            )
            arrangement.if_legible(part, len(result.compared)).figure("residuals", draw, result)


def _suggest(study: Study) -> Iterator[MixedOptions]:
    if measures := uncensored_measures(study):
        yield MixedOptions(measures=measures)


ANALYSIS = Analysis(
    options=MixedOptions,
    result=MixedResult,
    run=run,
    findings=partial(ranking_findings, _sentences, _caveats),
    exhibits=Exhibits(
        main=("ranks", "orders"),
        others=(
            "pairs",
            "matrix",
            "intervals",
            "hasse",
            "residuals",
            "rank_grid",
            "all_ranks",
            "all_pairs",
        ),
        needs=arrangement.needs(
            of_several=("orders", "rank_grid", "all_ranks", "all_pairs"),
            of_few=("ranks", "pairs", "matrix", "residuals"),
        )
        | {
            "hasse": "at most two data sets or measures, and significant pairs that form an order",
            "intervals": "at most two data sets or measures, and few algorithms with short names",
        },
    ),
    present=present,
    takes_all_runs=True,
    set_aside=on_another_scale,
    default=Default(51, _suggest),
    writes_orders=True,
)
