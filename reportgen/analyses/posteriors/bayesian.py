"""How probable it is that one algorithm is better than another, or practically equivalent."""

import itertools
from collections.abc import Iterator
from functools import partial
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from reportgen.analyses import arrangement
from reportgen.analyses.instance_pool import Pool, for_each_measure
from reportgen.analyses.posteriors.bayesian_result import VERDICTS, BayesianResult, Pair
from reportgen.analyses.posteriors.differences import Differences, Scale, paired
from reportgen.document import formats
from reportgen.document.builder import Exhibits, SectionBuilder
from reportgen.document.tables import Column
from reportgen.engine.analysis import Analysis, Outcome
from reportgen.engine.findings import Finding, Priority, Statement
from reportgen.engine.study import Study
from reportgen.errors import Unsuitable, require
from reportgen.figures import posteriors as figures
from reportgen.spec.fields import Amount
from reportgen.spec.markers import AlgorithmName
from reportgen.spec.options import MeasuresOptions
from reportgen.stats.posteriors import Posterior, correlated_t, signed_rank

_SAMPLES, _FEWEST_SAMPLES = 50_000, 2_000
_MOST_STEPS = 1_000_000_000  # samples × differences: a few seconds
_FEW_UNITS = 10
_MOST_PANELS = 6
_MOST_PRINTED_PAIRS = 45


class BayesianOptions(MeasuresOptions):
    """Gives the probabilities that one algorithm is better, worse, or practically equivalent."""

    kind: Literal["bayesian"] = "bayesian"
    rope: Amount
    """The largest difference that does not matter, in the units of `scale`."""
    scale: Scale = "difference"
    """Compares a − b, ln(a/b), or the gaps to the optimum as fractions."""
    control: AlgorithmName | None = None
    """Compares only this algorithm with each other one. Default: all pairs."""
    samples: Annotated[int, Field(ge=1_000, le=10_000_000)] | None = None
    """Of the signed-rank test's posterior. Default: 50,000, and fewer in very large studies."""
    seed: Annotated[int, Field(ge=0)] = 0
    """Fixes the samples."""

    @model_validator(mode="after")
    def _rope_is_a_logarithm(self) -> Self:
        if self.scale == "ratio" and self.rope >= 1:
            raise ValueError(
                "with `scale: ratio`, `rope` bounds ln(a/b) and must be below 1. "
                "For a factor of about 1.05, write `rope: 0.05`"
            )
        return self


def _pair(names: tuple[str, str], found: Differences, posterior: Posterior, alpha: float) -> Pair:
    p_a, p_rope, p_b = posterior.probabilities
    verdicts = zip(VERDICTS, posterior.probabilities, strict=True)
    return Pair(
        a=names[0],
        b=names[1],
        n=len(found.values),
        p_a=p_a,
        p_rope=p_rope,
        p_b=p_b,
        verdict=next((word for word, p in verdicts if p >= 1 - alpha), "undecided"),
        decided_by_failure=found.decided_by_failure,
        left_out=found.left_out,
        posterior=posterior,
    )


def _foremost(names: list[str], pairs: list[Pair]) -> str:
    margins = dict.fromkeys(names, 0.0)
    for pair in pairs:
        margins[pair.a] += pair.p_a - pair.p_b
        margins[pair.b] -= pair.p_a - pair.p_b
    return max(names, key=lambda name: round(margins[name], 9))


def _result(options: BayesianOptions, study: Study, pool: Pool) -> BayesianResult:
    names, control = pool.algorithms, options.control
    require(len(names), 2, "algorithms")
    if control and control not in names:
        raise Unsuitable(
            f"the control {control!r} is not among this analysis's algorithms",
            "Add it to `algorithms`.",
        )
    losses = paired(pool, options.scale, study)
    chosen = [pair for pair in itertools.combinations(names, 2) if not control or control in pair]
    found = [losses.differences(names.index(a), names.index(b)) for a, b in chosen]
    for (a, b), one in zip(chosen, found, strict=True):
        units = f"{losses.unit.replace('_', ' ')}s on which {a!r} and {b!r} can be compared"
        require(len(one.values), 2, units)
    values, samples = [one.values for one in found], None
    if losses.unit == "sample" and study.spec.resampled:
        share = study.spec.resampled.test_share
        posteriors = [correlated_t(one, options.rope, share) for one in values]
    else:
        affordable = _MOST_STEPS // sum(map(len, values)) // 1000 * 1000
        samples = options.samples or min(_SAMPLES, max(_FEWEST_SAMPLES, affordable))
        posteriors = signed_rank(values, options.rope, samples, options.seed)
    pairs = [_pair(*one, options.alpha) for one in zip(chosen, found, posteriors, strict=True)]
    return BayesianResult(
        **pool.subject,
        test="signed_rank" if samples else "correlated_t",
        unit=losses.unit,
        scale=options.scale,
        rope=options.rope,
        alpha=options.alpha,
        samples=samples,
        seed=options.seed if samples else None,
        control=control,
        focus=control or _foremost(names, pairs),
        pairs=pairs,
    )


def run(options: BayesianOptions, study: Study) -> list[BayesianResult]:
    measures = options.measures or list(study.spec.measures)
    return for_each_measure(study, options, measures, partial(_result, options, study))


def _caveats(r: BayesianResult) -> Iterator[Statement]:
    rivals = r.rivals
    if r.samples and (fewest := min(one.n for one in rivals)) < _FEW_UNITS:
        yield Statement("few_caveat", r, fewest)
    if failed := [one for one in rivals if one.decided_by_failure]:
        yield Statement("failure_caveat", r, failed)
    if partial_pairs := [one for one in rivals if one.left_out]:
        yield Statement("left_out_caveat", r, partial_pairs)
    if constant := [one.b for one in rivals if (t := one.posterior.student) and not t[1]]:
        yield Statement("constant_caveat", r, constant)


def findings(outcome: Outcome[BayesianOptions, BayesianResult], study: Study) -> Iterator[Finding]:
    for r in outcome.results:
        priority = Priority.QUESTION if r.rope else Priority.TEST
        yield arrangement.finding_on(r, priority, list(_caveats(r)), has_caveats=False)


def _columns(r: BayesianResult, pairs: list[Pair], headers: tuple[str, str]) -> list[Column]:
    def probabilities(header: str, name: str, verdict: str) -> Column:
        values = [getattr(pair, name) for pair in pairs]
        bold = [pair.verdict == verdict for pair in pairs]
        return Column(header, values, r.probability, bold, group="Probability")

    return [
        Column("n", [pair.n for pair in pairs], formats.number),
        probabilities(f"{headers[0]} better", "p_a", "a_better"),
        probabilities("Equivalent", "p_rope", "equivalent"),
        probabilities(f"{headers[1]} better", "p_b", "b_better"),
    ]


def _figure(part: SectionBuilder, r: BayesianResult, study: Study) -> None:
    closest = sorted(r.rivals, key=lambda one: one.p_a)[:_MOST_PANELS]
    panels = [(study.label(one.b), one.posterior) for one in closest]
    draw: Any = partial(figures.simplices, focus=study.label(r.focus), panels=panels)
    if r.test == "correlated_t":
        label = part.words("axis", r)
        draw = partial(figures.densities, panels=panels, rope=r.rope, label=label)
    part.figure("posterior", draw, r, len(closest))


def present(
    section: SectionBuilder, outcome: Outcome[BayesianOptions, BayesianResult], study: Study
) -> None:
    for part, r in arrangement.parts(section, outcome.results, study):
        rivals, pairs = r.rivals, r.pairs
        part.say("results", r)
        names = Column("Rival", study.labels([one.b for one in rivals]))
        columns = _columns(r, rivals, (study.label(r.focus), "Rival"))
        part.table("probabilities", [names, *columns], r)
        _figure(part.unprinted() if arrangement.is_overview(outcome) else part, r, study)
        sides = [Column(s.upper(), study.labels([getattr(p, s) for p in pairs])) for s in "ab"]
        adds = len(rivals) < len(pairs) <= _MOST_PRINTED_PAIRS // len(outcome.results)
        table = [*sides, *_columns(r, pairs, ("A", "B"))]
        (part if adds else part.unprinted()).table("pairs", table, r)


ANALYSIS = Analysis(
    options=BayesianOptions,
    result=BayesianResult,
    run=run,
    findings=findings,
    allows_for_overlap=True,
    exhibits=Exhibits(main=("probabilities",), others=("posterior", "pairs")),
    present=present,
)
