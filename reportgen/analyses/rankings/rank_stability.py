"""How often each algorithm takes each rank when the instances are resampled."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field

from reportgen import limits
from reportgen.analyses import arrangement
from reportgen.analyses.rankings import mixed_model
from reportgen.analyses.rankings.ranking import (
    RankingOfInstances,
    default_ranking,
    selected,
    sources,
)
from reportgen.document import formats
from reportgen.document.builder import Exhibits, SectionBuilder
from reportgen.document.tables import Column, Grid
from reportgen.engine.analysis import Analysis, Default, Outcome
from reportgen.engine.findings import Finding, Priority, Statement
from reportgen.engine.results import Scoped
from reportgen.engine.study import Study
from reportgen.errors import Unsuitable, require
from reportgen.figures import grids
from reportgen.spec.fields import Some
from reportgen.spec.markers import (
    AnalysisId,
)
from reportgen.spec.options import MeasuresOptions
from reportgen.stats import orders
from reportgen.stats.quantities import (
    Key,
    Parameter,
    Share,
    TwoDecimals,
)

LEAST_INSTANCES = 5
_MOST_VALUES_UNASKED = 20_000  # beyond this it would take longer than all other analyses together


class StabilityOptions(MeasuresOptions):
    """Repeats a ranking on resampled instances."""

    kind: Literal["rank_stability"] = "rank_stability"
    of: Some[AnalysisId] | None = None
    """One earlier `mixed_model` or `friedman`. Default: the nearest, else a new `mixed_model`."""
    resamples: Annotated[int, Field(ge=10, le=limits.RESAMPLES)] = 1000
    """How many samples of the instances are drawn."""
    seed: Annotated[int, Field(ge=0)] = 0
    """Fixes the samples."""


@dataclass(frozen=True, kw_only=True)
class RankCounts:
    algorithm: Key
    """Its name."""
    rank: int
    """On all instances."""
    frequencies: list[float]
    """Of rank 1, 2 and so on among the resamples."""
    same_rank: Share
    """The share of resamples in which it keeps its rank."""
    first_rank: Share
    """The share in which it has rank 1."""
    range: tuple[int, int]
    """The central 95% of its ranks."""


@dataclass(frozen=True, kw_only=True)
class StabilityResult(Scoped):
    of: str | None
    """The id of the ranking that was resampled; null if it was made for this."""
    method: str
    """Its kind."""
    transform: str
    """Of the values that it ranks."""
    compared: list[str]
    """The algorithms, in the study's order."""
    alpha: Parameter
    """The level of its tests."""
    n: int
    """The instances in each resample."""
    resamples: int
    """How many were drawn."""
    seed: int
    """That fixes them."""
    unchanged: Share
    """The share of them with the same ranks."""
    tau_mean: TwoDecimals | None
    """Of Kendall's τ to the full ranking."""
    tau_interval: tuple[TwoDecimals, TwoDecimals] | None
    """The central 95% of τ."""
    tau_undefined: int
    """The resamples without a τ."""
    algorithms: list[RankCounts]
    """Best first."""

    @property
    def covered(self) -> list[str]:
        return self.compared


def _rankings(options: StabilityOptions, study: Study) -> tuple[str | None, Outcome[Any, Any]]:
    found = sources(options.of, study)
    if len(found) > 1:
        raise Unsuitable(
            "resamples one ranking",
            "Add an analysis for each id in `of`.",
        )
    own = options.model_dump(
        include={"alpha", "algorithms", "datasets", "measures"}, exclude_unset=True
    )
    if not found:
        model = mixed_model.MixedOptions(**own)
        return None, mixed_model.ANALYSIS.outcome(model, study)
    ((name, outcome),) = found.items()
    if "alpha" in own or "algorithms" in own:
        changed = outcome.options.model_copy(update=own)
        return None, outcome.analysis.outcome(changed, study)
    results = selected(outcome, options)
    require(len(results), 1, f"result of {name!r} for its data sets and measures", "Widen them")
    return name, replace(outcome, results=results)


def _result(
    options: StabilityOptions, of: str | None, method: str, ranking: RankingOfInstances
) -> StabilityResult:
    n, k = ranking.n, len(ranking.compared)
    require(n, LEAST_INSTANCES, "instances")
    # The legacy generator's stream is frozen, so stored reports can always be recomputed.
    random = np.random.RandomState(options.seed % 2**32)
    samples = (random.randint(n, size=n, dtype=np.int64) for _ in range(options.resamples))
    ranks = np.array([orders.ranks(ranking.rank_again(sample)) for sample in samples])
    full = orders.ranks(ranking.beats)
    taus = orders.kendall_tau(full, ranks)
    taus = taus[~np.isnan(taus)]
    counts = []
    for name in ranking.best_first:
        index = ranking.compared.index(name)
        shares = (np.bincount(ranks[:, index] - 1, minlength=k) / options.resamples).tolist()
        low, high = np.quantile(ranks[:, index], [0.025, 0.975], method="inverted_cdf")
        counts.append(
            RankCounts(
                algorithm=name,
                rank=int(full[index]),
                frequencies=shares,
                same_rank=shares[full[index] - 1],
                first_rank=shares[0],
                range=(int(low), int(high)),
            )
        )
    ends = np.quantile(taus, [0.025, 0.975]).tolist() if len(taus) else None
    return StabilityResult(
        dataset=ranking.dataset,
        measure=ranking.measure,
        of=of,
        method=method,
        transform=ranking.fitted_scale,
        compared=ranking.compared,
        alpha=ranking.alpha,
        n=n,
        resamples=options.resamples,
        seed=options.seed,
        unchanged=float((ranks == full).all(axis=1).mean()),
        tau_mean=float(taus.mean()) if len(taus) else None,
        tau_interval=(ends[0], ends[1]) if ends else None,
        tau_undefined=options.resamples - len(taus),
        algorithms=counts,
    )


def run(options: StabilityOptions, study: Study) -> list[StabilityResult]:
    of, outcome = _rankings(options, study)
    return [_result(options, of, outcome.kind, ranking) for ranking in outcome.results]


def _table(result: StabilityResult, study: Study) -> list[Column]:
    rows = result.algorithms
    return [
        arrangement.algorithm_column([row.algorithm for row in rows], study),
        arrangement.column("Rank", rows, "rank"),
        arrangement.column("Keeps it", rows, "same_rank", formats.percent),
        arrangement.column("Rank 1", rows, "first_rank", formats.percent),
        arrangement.column("95% of ranks", rows, "range", formats.bracketed(formats.number)),
    ]


def findings(
    outcome: Outcome[StabilityOptions, StabilityResult], study: Study
) -> Iterator[Finding]:
    if not arrangement.is_overview(outcome):
        for result in outcome.results:
            yield arrangement.finding_on(result, Priority.DESCRIPTION, has_caveats=False)
        return
    for keys, results in arrangement.grouped(outcome.results):
        statement = Statement("overview_finding", results)
        yield Finding(statement, Priority.DESCRIPTION, keys, arrangement.measures_of(results))


def present(
    section: SectionBuilder, outcome: Outcome[StabilityOptions, StabilityResult], study: Study
) -> None:
    if arrangement.is_overview(outcome):
        for part, results in arrangement.groups(section, outcome, study):
            part.say("overview", results)
            table = [
                arrangement.scope_column(results, study),
                arrangement.column("All ranks unchanged", results, "unchanged", formats.percent),
                arrangement.column("Mean τ", results, "tau_mean", formats.two_decimals),
                arrangement.column(
                    "95% of τ", results, "tau_interval", formats.bracketed(formats.two_decimals)
                ),
            ]
            part.table("stability", table, results)
            every = arrangement.stacked(results, study, partial(_table, study=study))
            part.appendix().table("ranks", Grid(every, keys=2), results)
        return
    for part, result in arrangement.parts(section, outcome.results, study):
        part.say("results", result)
        part.table("ranks", _table(result, study), [result])
        draw = partial(
            grids.rank_frequencies,
            series=study.series([row.algorithm for row in result.algorithms]),
            shares=np.array([row.frequencies for row in result.algorithms]),
        )
        arrangement.if_legible(part, len(result.algorithms)).figure("frequencies", draw, result)


def _suggest(study: Study) -> Iterator[StabilityOptions]:
    ranking = default_ranking(study)
    is_small = study.data.run_counts.size <= _MOST_VALUES_UNASKED
    if ranking and is_small and not arrangement.is_overview(ranking):
        yield StabilityOptions(of=[ranking.name])


ANALYSIS = Analysis(
    options=StabilityOptions,
    result=StabilityResult,
    run=run,
    findings=findings,
    exhibits=Exhibits(
        main=("ranks", "stability"),
        others=("frequencies",),
        needs=arrangement.needs(["stability"], ["frequencies"]),
    ),
    present=present,
    default=Default(54, _suggest),
)
