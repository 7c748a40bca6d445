"""Which sentences tell the verdict on a hypothesis."""

from collections.abc import Iterator

from reportgen.analyses.fairness import fairness_caveats
from reportgen.analyses.win_rates.binomial_result import BinomialOptions, BinomialResult
from reportgen.analyses.win_rates.size_anova import SizeResult, size_caveats
from reportgen.engine.analysis import Outcome
from reportgen.engine.findings import Finding, Place, Priority, Statement
from reportgen.engine.study import Study


def _lack_of_power(r: BinomialResult) -> Iterator[Statement]:
    if len(r.possible_verdicts) == 1:
        yield Statement("no_verdict_possible", r, is_vital=True)
    elif r.undetermined:
        return
    elif r.p1 is not None:
        yield Statement("notices", r, r.n)
    elif r.case != 3 and "established" not in r.possible_verdicts:
        yield Statement("cannot_establish", r)
    else:
        yield Statement("detects", r, r.n)


def _sentences(
    r: BinomialResult, size: SizeResult | None, place: Place | None
) -> Iterator[Statement]:
    yield Statement("count", r)
    yield Statement("claim_verdict", r, is_vital=True)
    if size and size.size_matters:
        changes_it = size.changes(r.verdict)
        alone = Statement("size_check", r, size, place, changes_it, True) if changes_it else None
        yield Statement("size_check", r, size, place, changes_it, alone=alone)
    if r.reversals:
        yield Statement("reversals", r, is_vital=True)
    if r.failures["either"]:
        yield Statement("failures", r, is_vital=True)
    if r.beyond_optimum and not r.beats_a_proof:
        yield Statement("beats_best_known", r)
    if r.verdict == "not_refuted":
        yield from _lack_of_power(r)
    if size and not size.size_matters:
        yield Statement("size_check", r, size, place, False)


def _caveats(r: BinomialResult, study: Study) -> Iterator[Statement]:
    others = [t for t in r.sensitivity.by_tie_rule if t.verdict not in (r.verdict, None)]
    if r.tie_rule and others:
        yield Statement("ties_caveat", r, others)
    if r.other_verdict not in (r.verdict, None):
        yield Statement("holm_caveat", r)
    if r.beyond_optimum and r.beats_a_proof:
        yield Statement("optimum_caveat", r)
    if r.dropped:
        yield Statement("dropped_caveat", r)
    yield from fairness_caveats(study, r.measure, r.gains.found)


def findings(outcome: Outcome[BinomialOptions, BinomialResult], study: Study) -> Iterator[Finding]:
    checks = {
        check.hypothesis: (check, Place(one.name, check.keys))
        for one in reversed(study.outcomes_of(SizeResult))
        for check in one.results
    }
    for r in outcome.results:
        check, place = checks.get(r.hypothesis, (None, None))
        depends_on = check.classes_from if check and check.changes(r.verdict) else None
        yield Finding(
            Statement("finding", r, depends_on, check, place),
            Priority.HYPOTHESIS,
            r.keys,
            caveats=[
                *_caveats(r, study),
                *(size_caveats(check, place) if check and depends_on else []),
            ],
            all_caveats=Statement("caveats", r),
            sentences=list(_sentences(r, check, place)),
        )
