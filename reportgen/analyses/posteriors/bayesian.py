"""How probable it is that one algorithm is better than another, or practically equivalent."""

import itertools
from functools import partial
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from reportgen.analyses import arrangement
from reportgen.analyses.instance_pool import Pool, for_each_measure
from reportgen.analyses.posteriors.bayesian_findings import findings
from reportgen.analyses.posteriors.bayesian_result import VERDICTS, BayesianResult, Pair, Verdict
from reportgen.analyses.posteriors.differences import Differences, Scale, paired
from reportgen.document import formats
from reportgen.document.builder import Exhibits, SectionBuilder
from reportgen.document.tables import Column
from reportgen.engine.analysis import Analysis, Outcome
from reportgen.engine.study import Study
from reportgen.errors import Unsuitable, require
from reportgen.figures import posteriors as figures
from reportgen.spec.fields import Amount
from reportgen.spec.markers import AlgorithmName
from reportgen.spec.options import MeasuresOptions
from reportgen.stats.posteriors import Posterior, correlated_t, signed_rank

_SAMPLES, _FEWEST_SAMPLES = 50_000, 2_000
_MOST_STEPS = 1_000_000_000  # samples × differences: a few seconds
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


def _pair(
    names: tuple[str, str], found: Differences, posterior: Posterior, options: BayesianOptions
) -> Pair:
    p_a, p_rope, p_b = posterior.probabilities
    verdicts = zip(VERDICTS, posterior.probabilities, strict=True)
    verdict: Verdict = next((word for word, p in verdicts if p >= 1 - options.alpha), "undecided")
    sizes, finite = np.abs(found.values), found.values[np.isfinite(found.values)]
    is_within = (sizes <= options.rope) | np.isclose(sizes, options.rope, rtol=1e-9, atol=0)
    mean = 0.0 - float(finite.mean()) if len(finite) else None
    # The signed-rank test is about means of two differences, which may cancel or mostly tie.
    fits = 2 * is_within.sum() > len(sizes) and abs(mean or 0) <= options.rope * (1 + 1e-9)
    if verdict == "equivalent" and posterior.student is None and not fits:
        verdict = "undecided"
    return Pair(
        a=names[0],
        b=names[1],
        n=len(found.values),
        p_a=p_a,
        p_rope=p_rope,
        p_b=p_b,
        verdict=verdict,
        within=int(is_within.sum()),
        a_beyond=int(np.sum(~is_within & (found.values < 0))),
        b_beyond=int(np.sum(~is_within & (found.values > 0))),
        mean=mean,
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
    chosen = [pair for pair in itertools.combinations(names, 2) if not control or control in pair]
    losses = paired(pool, [(names.index(a), names.index(b)) for a, b in chosen], options.scale)
    found = list(map(losses.differences, range(len(chosen))))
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
    pairs = [_pair(*one, options) for one in zip(chosen, found, posteriors, strict=True)]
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
        found=losses.found,
    )


def run(options: BayesianOptions, study: Study) -> list[BayesianResult]:
    measures = options.measures or list(study.spec.compared_measures)
    return for_each_measure(study, options, measures, partial(_result, options, study))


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
        Column("Within the rope", [pair.within for pair in pairs], formats.number),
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
