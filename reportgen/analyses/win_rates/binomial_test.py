"""The exact binomial test of each hypothesis, and how sensitive its verdict is."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Annotated, Literal

import numpy as np

from reportgen.analyses.arrangement import column
from reportgen.analyses.win_rates.columns import interval_column, verdict_column
from reportgen.analyses.win_rates.gains import (
    AboutHypothesis,
    Gains,
    Reach,
    derive,
    described,
    gains_of,
    gamma_columns,
    reach,
)
from reportgen.analyses.win_rates.size_anova import SizeResult
from reportgen.document import formats
from reportgen.document.builder import Exhibits, SectionBuilder
from reportgen.document.tables import Column
from reportgen.engine.analysis import Analysis, Default, Outcome
from reportgen.engine.findings import Finding, Priority, Statement
from reportgen.engine.results import unstored
from reportgen.engine.study import Study
from reportgen.errors import Unsuitable
from reportgen.figures import win_rates
from reportgen.spec.hypotheses import Hypothesis
from reportgen.spec.options import HypothesisOptions
from reportgen.stats import sensitivity
from reportgen.stats.binomial import BinomialTest, Verdict, binomial_test, decide
from reportgen.stats.common import PairedT, holm, paired_t
from reportgen.stats.power import critical_values
from reportgen.stats.quantities import (
    Key,
    PValue,
    Quantity,
)

PANELS_IN_A_FIGURE = 9


class BinomialOptions(HypothesisOptions):
    """Tests each hypothesis about a share of instances."""

    kind: Literal["binomial_test"] = "binomial_test"


@dataclass(frozen=True)
class TieOutcome:
    rule: Key
    n: int
    successes: int
    verdict: Annotated[Verdict | None, Quantity.WORD]


@dataclass(frozen=True, kw_only=True)
class Sensitivity:
    fewest_changes: int | None
    changed_verdict: Verdict | None
    by_gamma0: Annotated[list[sensitivity.Stretch], Quantity.UNQUOTED]
    by_tie_rule: list[TieOutcome]
    bands: list[sensitivity.Band] = unstored()


@dataclass(frozen=True, kw_only=True)
class BinomialResult(BinomialTest, Reach, AboutHypothesis):
    ties: int
    dropped: int
    valueless: int
    infinite: int
    beyond_optimum: int
    paired_t: PairedT | None
    p_holm: PValue | None
    p_established_holm: PValue | None
    holm_decides: bool
    other_verdict: Verdict | None  # with Holm's correction if it does not decide, else without
    critical_low: int | None
    critical_high: int | None
    n_required: int | None
    sensitivity: Sensitivity
    gains: Gains = unstored()


def _test(gains: Gains) -> BinomialTest:
    tested, success = gains.outcomes()
    claim = gains.claim
    return binomial_test(int(success.sum()), int(tested.sum()), claim.p0, claim.case, claim.alpha)


def _sensitivity(gains: Gains, test: BinomialTest, levels: list[float]) -> Sensitivity:
    claim = gains.claim

    def bands(n: int) -> list[sensitivity.Band]:
        return sensitivity.bands(n, claim.p0, claim.case, *levels)

    at_zero = replace(gains, claim=claim.model_copy(update={"gamma0": 0}))
    by_tie_rule = []
    for rule in () if claim.against_optimum else ("success", "failure", "drop"):
        n, x = (int(mask.sum()) for mask in at_zero.outcomes(rule))
        by_tie_rule.append(
            TieOutcome(rule, n, x, sensitivity.verdict_at(x, bands(n)) if n else None)
        )
    changes, changed = sensitivity.fewest_changes(test.successes, bands(test.n))
    everywhere = bands(len(gains.gamma))
    return Sensitivity(
        fewest_changes=changes,
        changed_verdict=changed,
        by_gamma0=sensitivity.stretches(gains.gamma, everywhere, claim.against_optimum),
        by_tie_rule=by_tie_rule,
        bands=everywhere,
    )


def _result(
    gains: Gains, test: BinomialTest, others: list[BinomialTest], study: Study
) -> BinomialResult:
    claim, gamma = gains.claim, gains.gamma
    families = [
        [other.p_value for other in others],
        [other.p_established for other in others if other.p_established is not None],
    ]
    p_holm = float(holm([test.p_value, *families[0]])[0])
    established = None
    if test.p_established is not None:
        established = float(holm([test.p_established, *families[1]])[0])
    verdicts = [test.verdict, decide(p_holm, established, claim.alpha)]
    decides = study.spec.correction == "holm" and bool(others)
    levels = [sensitivity.holm_level(family if decides else [], claim.alpha) for family in families]
    low, high = critical_values(test.n, claim.p0, claim.case, levels[0])
    size = None
    with suppress(Unsuitable):  # only `sample_size` has to refuse such a design
        size = derive(claim, study)
    sign = study.spec.measures[study.spec.measure_of(claim)].sign
    return BinomialResult(
        **described(claim, study),
        **vars(replace(test, verdict=verdicts[decides])),
        **vars(reach(claim, test.n)),
        ties=int(np.sum(gamma == 0)),
        dropped=gains.dropped,
        valueless=int(np.sum(np.isinf(gains.a) | np.isinf(gains.b))),
        infinite=int(np.isinf(gamma).sum()),
        beyond_optimum=int(np.sum(gamma < 0)) if claim.against_optimum else 0,
        paired_t=paired_t(sign * gains.a, sign * gains.b),
        p_holm=p_holm if others else None,
        p_established_holm=established if others else None,
        holm_decides=decides,
        other_verdict=verdicts[not decides] if others else None,
        critical_low=low,
        critical_high=high,
        n_required=size.n_required if size else None,
        sensitivity=_sensitivity(gains, test, levels),
        gains=gains,
    )


def _family(options: BinomialOptions, study: Study) -> list[Hypothesis]:
    """Every hypothesis that the report tests: splitting them over analyses must not evade Holm."""
    named = [one for one in study.spec.analyses or [] if isinstance(one, BinomialOptions)]
    return list({c.id: c for one in [options, *named] for c in study.hypotheses(one)}.values())


def run(options: BinomialOptions, study: Study) -> list[BinomialResult]:
    tests = {claim.id: _test(gains_of(claim, study)) for claim in _family(options, study)}
    return [
        _result(
            gains_of(claim, study),
            tests[claim.id],
            [t for n, t in tests.items() if n != claim.id],
            study,
        )
        for claim in study.hypotheses(options)
    ]


def _tests_table(results: list[BinomialResult]) -> list[Column]:
    each = [partial(formats.p_value, alpha=result.alpha) for result in results]
    headers = {"p_value": "p to refute", "p_established": "p to establish"}
    if results[0].p_holm is not None:
        headers |= {"p_holm": "Holm p to refute", "p_established_holm": "Holm p to establish"}
    return [
        Column("Hypothesis", [result.hypothesis for result in results]),
        column("x", results, "successes"),
        column("n", results, "n"),
        interval_column("Interval", results, [result.p0 for result in results]),
        *(
            Column(header, [getattr(r, name) for r in results], each[0], row_formats=each)
            for name, header in headers.items()
        ),
        verdict_column(results),
    ]


def _curve(result: BinomialResult) -> win_rates.ThresholdCurve:
    gamma, found = result.gains.gamma, result.sensitivity
    n = len(gamma)
    return win_rates.ThresholdCurve(
        name=result.hypothesis,
        gamma=gamma,
        gamma0=result.gamma0,
        rises=result.gains.claim.against_optimum,
        bands=[
            (b.verdict, max(b.fewest - 0.5, 0) / n, min(b.most + 0.5, n) / n) for b in found.bands
        ],
        tie_shares={t.rule: t.successes / t.n for t in found.by_tie_rule if t.n and result.ties},
    )


def findings(outcome: Outcome[BinomialOptions, BinomialResult], study: Study) -> Iterator[Finding]:
    checks = study.results_of(SizeResult)
    by_size = {one.hypothesis: one.classes_from for one in checks if one.size_matters}
    for result in outcome.results:
        statement = Statement("finding", result, by_size.get(result.hypothesis))
        together = Statement("caveats", result)
        yield Finding(statement, Priority.HYPOTHESIS, result.keys, all_caveats=together)


def present(
    section: SectionBuilder, outcome: Outcome[BinomialOptions, BinomialResult], study: Study
) -> None:
    results = list(outcome.results)
    section.say("overview", results)
    section.table("tests", _tests_table(results), results)
    rows = [(r.hypothesis, r.share, r.interval, r.p0) for r in results]
    section.figure("shares", partial(win_rates.shares, rows=rows), results)
    for result in results:
        part = section.part(section.words("part_title", result), result.hypothesis)
        pair = (result.algorithm, result.against, result.measure, str(result.datasets))
        part.say("results", result, part.first_to_show(pair) == part.label)
        tested, success = result.gains.outcomes()
        draw = partial(
            win_rates.evidence,
            gamma=result.gains.gamma[tested],
            success=success[tested],
            gamma0=result.gamma0,
            p0=result.p0,
            critical=(result.critical_low, result.critical_high),
        )
        part.figure("evidence", draw, result)
    part = section.part(section.words("sensitivity_title"), "sensitivity")
    part.say("sensitivity", results)
    for start in range(0, len(results), PANELS_IN_A_FIGURE):
        curves = [_curve(result) for result in results[start : start + PANELS_IN_A_FIGURE]]
        part.figure(
            "thresholds",
            partial(win_rates.sensitivity, curves=curves),
            any(c.tie_shares for c in curves),
        )


def _suggest(study: Study) -> Iterator[BinomialOptions]:
    if study.spec.hypotheses:
        yield BinomialOptions()


ANALYSIS = Analysis(
    options=BinomialOptions,
    result=BinomialResult,
    run=run,
    findings=findings,
    exhibits=Exhibits(main=("tests",), others=("shares", "evidence", "thresholds")),
    present=present,
    default=Default(20, _suggest, is_required=True),
    instance_columns=gamma_columns,
)
