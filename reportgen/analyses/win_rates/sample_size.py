"""How many instances each hypothesis needs."""

from collections.abc import Iterator
from dataclasses import dataclass, fields
from functools import partial
from typing import Any, Literal

import numpy as np

from reportgen.analyses.arrangement import column
from reportgen.analyses.win_rates.binomial_result import BinomialResult
from reportgen.analyses.win_rates.columns import MOST_IN_FULL, PANELS_IN_A_FIGURE
from reportgen.analyses.win_rates.gains import (
    AboutHypothesis,
    described,
    gains_of,
    gamma_columns,
)
from reportgen.analyses.win_rates.planning import Reach, derive, reach
from reportgen.document import formats
from reportgen.document.builder import Exhibits, SectionBuilder
from reportgen.document.tables import Column
from reportgen.engine.analysis import Analysis, Default, Outcome
from reportgen.engine.findings import Finding, Priority, Statement
from reportgen.engine.results import unstored
from reportgen.engine.study import Study
from reportgen.errors import Unsuitable
from reportgen.figures import style, win_rates
from reportgen.spec.hypotheses import Hypothesis
from reportgen.spec.options import HypothesisOptions
from reportgen.stats import power


class SampleSizeOptions(HypothesisOptions):
    """Derives how many instances each hypothesis needs."""

    kind: Literal["sample_size"] = "sample_size"


@dataclass(frozen=True, kw_only=True)
class SampleSizeResult(power.SampleSize, Reach, AboutHypothesis):
    """Without p1, the fields of the derivation are None."""

    planned_case: int = unstored()
    n_available: int
    """The instances that the test has."""


def _result(claim: Hypothesis, study: Study) -> SampleSizeResult:
    n = int(gains_of(claim, study).outcomes().tested.sum())
    try:
        size = derive(claim, study)
    except Unsuitable as error:
        raise error.within(f"in hypothesis {claim.id!r}, ") from None
    derived: dict[str, Any] = (
        vars(size) if size else {f.name: None for f in fields(power.SampleSize)}
    )
    return SampleSizeResult(
        **described(claim, study),
        **derived,
        **vars(reach(claim, n)),
        n_available=n,
        planned_case=claim.planned_case,
    )


def run(options: SampleSizeOptions, study: Study) -> list[SampleSizeResult]:
    return [_result(claim, study) for claim in study.hypotheses(options)]


def _region(result: SampleSizeResult) -> str:
    bounds = (("≤", result.critical_low), ("≥", result.critical_high))
    return " or ".join(f"x\xa0{sign}\xa0{bound:,}" for sign, bound in bounds if bound is not None)


def _curves(results: list[SampleSizeResult]) -> list[win_rates.PowerCurve]:
    curves = []
    for r in results:
        assert r.p1 is not None
        n = 1 + style.thinned(int(1.25 * max(r.n_stable, r.n_normal, r.n_available)) + 2, 600)
        n = np.union1d(n, [r.n_required, r.n_available])
        chance = power.power_curve(n, r.p0, r.p1, r.planned_case, r.alpha)
        marks = (r.n_normal, r.n_required, r.n_available)
        curves.append(win_rates.PowerCurve(r.hypothesis, n, chance, 1 - r.beta, *marks))
    return curves


def findings(
    outcome: Outcome[SampleSizeOptions, SampleSizeResult], study: Study
) -> Iterator[Finding]:
    tested = {result.hypothesis for result in study.results_of(BinomialResult)}
    for result in outcome.results:
        if result.hypothesis not in tested:
            yield Finding(Statement("finding", result), Priority.HYPOTHESIS, result.keys)


def present(
    section: SectionBuilder, outcome: Outcome[SampleSizeOptions, SampleSizeResult], study: Study
) -> None:
    is_long = len(outcome.results) > MOST_IN_FULL
    for result in outcome.results:
        if not (is_long and result.p1):
            section.say("results", result)
    derived = [result for result in outcome.results if result.p1 is not None]
    if not derived:
        return
    section.say("pointer")
    goals = {result.goal for result in derived}
    rate = partial(formats.number, digits=3)
    table = [
        Column("Hypothesis", [result.hypothesis for result in derived]),
        column("Normal n", derived, "n_normal"),
        column("Exact n", derived, "n_required"),
        column("Stable n", derived, "n_stable"),
        Column("Refutes at" if goals == {"refute"} else "Decides at", list(map(_region, derived))),
        column("Attained α", derived, "alpha_actual", rate),
        column("Attained β", derived, "beta_actual", rate),
        column("Available n", derived, "n_available"),
        column("Its power", derived, "power", formats.percent),
    ]
    section.table("sizes", table)
    section = section.unprinted() if is_long else section
    for start in range(0, len(derived), PANELS_IN_A_FIGURE):
        curves = _curves(derived[start : start + PANELS_IN_A_FIGURE])
        section.figure("power", partial(win_rates.sawtooth, curves=curves))


def _suggest(study: Study) -> Iterator[SampleSizeOptions]:
    if study.spec.hypotheses:
        yield SampleSizeOptions()


ANALYSIS = Analysis(
    options=SampleSizeOptions,
    result=SampleSizeResult,
    run=run,
    findings=findings,
    exhibits=Exhibits(main=("sizes",), others=("power",)),
    present=present,
    default=Default(22, _suggest),
    instance_columns=gamma_columns,
)
