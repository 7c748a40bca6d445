"""The exact binomial test of each hypothesis, and how sensitive its verdict is."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import numpy as np

from reportgen.analyses.win_rates.binomial_exhibits import present
from reportgen.analyses.win_rates.binomial_findings import findings
from reportgen.analyses.win_rates.binomial_result import (
    BinomialOptions,
    BinomialResult,
    DatasetTest,
    MeanGamma,
    Sensitivity,
    TieOutcome,
)
from reportgen.analyses.win_rates.gains import (
    Gains,
    described,
    gains_of,
    gamma_columns,
)
from reportgen.analyses.win_rates.planning import derive, reach
from reportgen.data.runs import BEST_KNOWN
from reportgen.document.builder import Exhibits
from reportgen.engine.analysis import Analysis, Default
from reportgen.engine.study import Study
from reportgen.errors import Unsuitable
from reportgen.spec.hypotheses import Hypothesis
from reportgen.stats import sensitivity
from reportgen.stats.binomial import BinomialTest, decide
from reportgen.stats.common import holm, paired_t, t_interval, tied
from reportgen.stats.power import critical_values


def _sensitivity(gains: Gains, test: BinomialTest, levels: list[float]) -> Sensitivity:
    claim = gains.claim

    def bands(n: int) -> list[sensitivity.Band]:
        return sensitivity.bands(n, claim.p0, claim.case, *levels)

    at_zero = replace(gains, claim=claim.model_copy(update={"gamma0": 0}))
    by_tie_rule = []
    for rule in () if claim.against_optimum else ("success", "failure", "drop"):
        n, x, undetermined = at_zero.outcomes(rule).counts()
        verdict = sensitivity.verdict_at(x, bands(n), undetermined) if n else None
        by_tie_rule.append(TieOutcome(rule=rule, n=n, successes=x, verdict=verdict))
    at_n, everywhere = bands(test.n), bands(len(gains.gamma))
    changes, changed = sensitivity.fewest_changes(test.successes, at_n, test.undetermined)
    return Sensitivity(
        fewest_changes=changes,
        changed_verdict=changed,
        by_gamma0=sensitivity.stretches(
            gains.at_worst, everywhere, claim.against_optimum, gains.at_best
        ),
        by_tie_rule=by_tie_rule,
        bands=everywhere,
        at_n=at_n,
    )


def _mean_gamma(gains: Gains) -> MeanGamma | None:
    gamma = gains.finished[np.isfinite(gains.finished)]
    if not len(gamma):
        return None
    varies = not tied(gamma.min(), gamma.max())
    interval = t_interval(gamma, gains.claim.alpha) if varies else None
    return MeanGamma(n=len(gamma), mean=float(gamma.mean()), interval=interval)


def _by_dataset(gains: Gains, study: Study) -> list[DatasetTest]:
    outcomes, datasets = gains.outcomes(), study.data.runs.datasets
    codes = datasets.codes[gains.rows]
    tested = np.unique(codes[outcomes.tested])
    return [
        DatasetTest(**vars(outcomes.test(gains.claim, codes == code)), dataset=datasets.names[code])
        for code in (tested if len(tested) > 1 else [])
    ]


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
    quoted = (p_holm, established) if decides else (test.p_value, test.p_established)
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
        ties=int(gains.equal.sum()),
        decided_by_failure=int(np.sum(gains.a_failed | gains.b_failed)),
        gamma=_mean_gamma(gains),
        by_dataset=_by_dataset(gains, study),
        p_quoted=(quoted[1] or 0.0) if verdicts[decides] == "established" else quoted[0],
        dropped=gains.dropped,
        valueless=int(np.sum(np.isinf(gains.a) | np.isinf(gains.b))),
        infinite=int(np.isinf(gamma).sum()),
        beyond_optimum=int(np.sum(gains.at_worst < 0)) if claim.against_optimum else 0,
        paired_t=paired_t(sign * gains.a, sign * gains.b),
        p_holm=p_holm if others else None,
        p_established_holm=established if others else None,
        holm_decides=decides,
        other_verdict=verdicts[not decides] if others else None,
        critical_low=low,
        critical_high=high,
        n_required=size.n_required if size else None,
        sensitivity=_sensitivity(gains, test, levels),
        beats_a_proof=bool(
            np.any((gains.at_worst < 0) & (study.data.facts.standing[gains.rows] != BEST_KNOWN))
        ),
        gains=gains,
    )


def _family(options: BinomialOptions, study: Study) -> list[Hypothesis]:
    """Gives every hypothesis that the report tests: splitting them over analyses must not evade
    Holm.
    """
    named = [one for one in study.spec.analyses or [] if isinstance(one, BinomialOptions)]
    return list({c.id: c for one in [options, *named] for c in study.hypotheses(one)}.values())


def run(options: BinomialOptions, study: Study) -> list[BinomialResult]:
    tests = {
        claim.id: gains_of(claim, study).outcomes().test(claim) for claim in _family(options, study)
    }
    return [
        _result(
            gains_of(claim, study),
            tests[claim.id],
            [t for n, t in tests.items() if n != claim.id],
            study,
        )
        for claim in study.hypotheses(options)
    ]


def _suggest(study: Study) -> Iterator[BinomialOptions]:
    if study.spec.hypotheses:
        yield BinomialOptions()


ANALYSIS = Analysis(
    options=BinomialOptions,
    result=BinomialResult,
    run=run,
    findings=findings,
    exhibits=Exhibits(main=("tests",), others=("shares", "evidence", "datasets", "thresholds")),
    present=present,
    default=Default(20, _suggest, is_required=True),
    instance_columns=gamma_columns,
)
