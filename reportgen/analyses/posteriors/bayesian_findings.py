"""Which sentences tell the outcome of the Bayesian tests."""

from collections.abc import Iterator
from typing import Any

from reportgen.analyses.fairness import fairness_caveats
from reportgen.analyses.posteriors.bayesian_result import BayesianResult, Pair
from reportgen.engine.analysis import Outcome
from reportgen.engine.findings import Finding, Priority, Statement
from reportgen.engine.study import Study

_FEW_UNITS = 10


def _is_unlike_its_probability(r: BayesianResult, pair: Pair) -> bool:
    """Tells whether equivalence is probable by the test, but the differences themselves deny it."""
    return pair.verdict == "undecided" and pair.p_rope >= 1 - r.alpha


def _is_worse_on_average(pair: Pair) -> bool:
    """Tells whether the mean goes against a, whom the verdict favours."""
    return pair.verdict == "a_better" and (pair.mean or 0) < 0 and not pair.decided_by_failure


def _of_one_pair(r: BayesianResult, stored: Pair) -> Iterator[Statement]:
    pair = stored.seen_from(stored.b) if stored.verdict == "b_better" else stored
    if pair.verdict == "equivalent":
        yield Statement("equivalent", r, pair)
    elif pair.verdict == "a_better":
        yield Statement("ahead" if r.samples else "ahead_on_average", r, pair)
    elif _is_unlike_its_probability(r, pair):
        yield Statement("not_equivalent", r, pair)
        yield Statement("few_within" if 2 * pair.within <= pair.n else "mean_beyond", r, pair)
        return
    else:
        yield Statement("undecided", r, pair)
        yield Statement("probabilities", r, pair)
    if r.samples and pair.verdict == "a_better":
        yield Statement("beyond_the_rope", r, pair)
        if _is_worse_on_average(pair):
            yield Statement("worse_on_average", r, [pair], is_vital=True)
    elif r.samples and pair.verdict == "equivalent":
        yield Statement("within_the_rope", r, pair)
    yield Statement("by_test", r)


def _of_the_field(r: BayesianResult) -> Iterator[Statement]:
    by_verdict = {
        verdict: own
        for verdict in ("b_better", "equivalent", "a_better")
        if (own := [pair for pair in r.rivals if pair.verdict == verdict])
    }
    for place, (verdict, pairs) in enumerate(by_verdict.items()):
        yield Statement("focus_is_also" if place else "focus_is", r, verdict, pairs)
    if not by_verdict:
        yield Statement("nothing_decided", r)
    elif undecided := [pair for pair in r.rivals if pair.verdict == "undecided"]:
        yield Statement("focus_undecided", r, undecided)
    if r.samples and (ahead := by_verdict.get("a_better")):
        yield Statement("beyond_the_rope", r, min(ahead, key=lambda one: one.a_beyond / one.n))
        if worse := list(filter(_is_worse_on_average, ahead)):
            yield Statement("worse_on_average", r, worse, is_vital=True)
    if denied := [pair for pair in r.rivals if _is_unlike_its_probability(r, pair)]:
        yield Statement("not_equivalent_to", r, denied)
    if len(r.rivals) < len(r.pairs):
        yield Statement("tally", r)


def _caveats(r: BayesianResult, study: Study) -> Iterator[Statement]:
    rivals = r.rivals
    if r.samples and (fewest := min(one.n for one in rivals)) < _FEW_UNITS:
        yield Statement("few_caveat", r, fewest)
    if failed := [one for one in rivals if one.decided_by_failure]:
        yield Statement("failure_caveat", r, failed)
    if partial_pairs := [one for one in rivals if one.left_out]:
        yield Statement("left_out_caveat", r, partial_pairs)
    if constant := [one.b for one in rivals if (t := one.posterior.student) and not t[1]]:
        yield Statement("constant_caveat", r, constant)
    yield from fairness_caveats(study, r.measure, r.found)


def findings(outcome: Outcome[Any, BayesianResult], study: Study) -> Iterator[Finding]:
    for r in outcome.results:
        is_pair = len(r.pairs) == 1
        yield Finding(
            Statement("finding", r),
            Priority.QUESTION if r.rope else Priority.TEST,
            r.keys,
            (r.measure,),
            caveats=list(_caveats(r, study)),
            sentences=[
                Statement("pair_finding", r, r.pairs[0], parts=_of_one_pair(r, r.pairs[0]))
                if is_pair
                else Statement("field_finding", r, parts=_of_the_field(r))
            ],
        )
