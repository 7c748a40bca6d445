"""Which sentences say who leads, and which other analyses say otherwise."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from reportgen.analyses.fairness import fairness_caveats
from reportgen.analyses.paired.result import ComparisonOptions, ComparisonResult, Pair
from reportgen.analyses.releases.history_model import HistoryResult
from reportgen.data.budgets import unequal_budgets
from reportgen.engine.analysis import AnyOutcome, Outcome
from reportgen.engine.findings import Finding, Mention, Place, Priority, Statement
from reportgen.engine.results import Basis, Ordering
from reportgen.engine.study import Study
from reportgen.release_names import is_dated
from reportgen.stats.binomial import at_most
from reportgen.stats.rank_tests import signs_can_reject

_FEW_CLUSTERS = 20


def _wins_more_often(r: ComparisonResult, pair: Pair) -> bool:
    """Tells whether the counts alone bear out the verdict, which may rest on the sizes."""
    won, lost = (pair.wins, pair.losses) if pair.better == pair.a else (pair.losses, pair.wins)
    return bool(2 * at_most(lost, won + lost, 0.5) <= r.alpha)


def _is_worse_in_raw_mean(r: ComparisonResult) -> bool:
    """Tells whether the values' plain means go against a verdict that ratios or gaps bear out."""
    p = r.headline
    if not r.is_clear(p) or p.a_mean is None or p.b_mean is None or r.unit == "data set":
        return False
    return r.sign * (p.a_mean - p.b_mean) > 0


def _unclear_lead(r: ComparisonResult, pairs: list[Pair]) -> Statement:
    """Opens where the test favours the featured algorithm, but some mean does not clearly."""
    featured, doubt = r.headline, None
    if featured.interval and not r.is_clear(featured):
        doubt = "worse" if r.ahead_on_average(featured) == featured.b else "unclear"
    if not all(_wins_more_often(r, pair) for pair in pairs):
        return Statement("ahead_by_ranks", r, doubt)
    return Statement("wins_more_often" if len(pairs) == 1 else "wins_most_often", r, doubt)


def _opening(r: ComparisonResult) -> Statement:
    ahead = [pair for pair in r.rivals if pair.worse == r.reference]
    beaten = [pair for pair in r.rivals if pair.better == r.reference]
    undecided = [pair.other_than(r.reference) for pair in r.rivals if not pair.better]
    if all(pair.ties == pair.n for pair in r.pairs):
        return Statement("all_tie", r)
    if not r.can_reject:
        return Statement("too_few", r, max(pair.n for pair in r.pairs))
    if r.is_withheld:
        estimate = r.headline.estimate or 0
        names = r.headline.a, r.headline.b
        is_first = r.values.sign * (estimate - (r.scale == "ratio")) < 0
        return Statement("withheld", r, *(names if is_first else names[::-1]))
    if ahead and not r.control:
        return Statement("no_leader", r)
    if ahead:
        better = [pair.better for pair in ahead if r.is_clear(pair)]
        return Statement("beat_control", r, better) if better else _unclear_lead(r, [r.headline])
    if not undecided:
        return Statement("best", r) if all(map(r.is_clear, beaten)) else _unclear_lead(r, [*beaten])
    if r.control:
        return Statement("control_holds" if beaten else "like_control", r)
    if unmet := [pair.other_than(r.reference) for pair in r.rivals if not pair.n]:
        return Statement("never_met", r, unmet)
    if beaten and (r.leader == r.reference or r.is_sparse):
        is_ahead = r.headline.wins > r.headline.losses
        return Statement("leads" if is_ahead else "best_placed", r, undecided)
    if beaten:
        return Statement("shared_lead", r, undecided)
    return Statement("no_best" if r.significant else "not_separated", r)


def _subject_after(opening: Statement, r: ComparisonResult) -> str:
    """Gives how the second sentence calls the featured algorithm."""
    is_first = r.leader == r.headline.a
    if opening.macro in ("best", "leads", "best_placed", "wins_more_often", "wins_most_often"):
        return "it"
    if opening.macro == "not_separated" and is_first and len(r.compared) > 2:
        return "best_placed"
    return "name"


def _margin(r: ComparisonResult, subject: str) -> Iterator[Statement]:
    """Tells how often and by how much the featured algorithm differs from its rival."""
    featured = r.headline
    if featured.ties == featured.n:
        yield Statement("no_difference", r, featured)
    elif r.is_binary:
        yield Statement("accuracies", r, featured)
    else:
        yield Statement("counts", r, featured, subject)
        if featured.estimate is not None:
            alone = Statement("size", r, featured, True)
            yield Statement("size", r, featured, alone=alone)


def _sentences(r: ComparisonResult, study: Study) -> Iterator[Statement]:
    featured = r.headline
    pooled = r.pairs[r.index_of(featured.a, featured.b)]
    rows = np.unique(r.rows)
    own_budgets = unequal_budgets(study.data, r.measure, [featured.a, featured.b], rows)
    is_unfair = own_budgets and featured.better
    yield (opening := Statement("ends_ahead", r) if is_unfair else _opening(r))
    if budgets := own_budgets or unequal_budgets(study.data, r.measure, r.compared, rows):
        yield Statement("unequal_budgets", budgets, study.provenance.budget_unit, is_vital=True)
    if opening.macro != "all_tie":
        subject = "name" if budgets else _subject_after(opening, r)
        yield Statement("margin", r, pooled, featured.a, parts=_margin(r, subject))
    if featured.a_failed or featured.b_failed:
        yield Statement("failures", r, featured, is_vital=True)
    matching = r.found.matchings.get(r.index_of(featured.a, featured.b))
    for side in matching.sides if matching else ():
        if side.failures_left_out and side.algorithm == featured.better:
            yield Statement("failures_left_out", side)
    if _is_worse_in_raw_mean(r):
        yield Statement("worse_raw_mean", r, featured, is_vital=True)
    if carried := [pair for pair in (pooled, *r.rivals) if pair.carried_by]:
        is_dataset = carried[0].carried_by in [group.dataset for group in r.by_dataset]
        in_full = Statement("carried", r, carried[0], is_dataset, is_vital=True)
        briefly = Statement("that_lead", pooled, is_dataset, alone=in_full)
        yield briefly if carried[0] is pooled else in_full
    if r.can_reject and not featured.better and not r.is_withheld and r.ahead_on_average(featured):
        yield Statement("test_decides", r, alone=Statement("test_decides", r, True))
    if not r.can_reject and len(r.compared) > 2:
        yield Statement("order", r, [one.algorithm for one in r.algorithms])
    if opening.macro not in ("best", "too_few"):
        beaten = [p for p in r.rivals if p.better == r.reference and p is not pooled]
        clear = [pair.worse for pair in beaten if r.is_clear(pair)]
        often = [p.worse for p in beaten if not r.is_clear(p) and _wins_more_often(r, p)]
        if clear:
            yield Statement("also_better", r, clear)
        elif often and opening.macro != "wins_most_often":
            yield Statement("also_more_often", r, often)
        ahead = [p for p in r.rivals if p.worse == r.reference and p is not pooled]
        if unclear := [p for p in ahead if not r.is_clear(p) and _wins_more_often(r, p)]:
            yield Statement("also_ahead", r, [p.better for p in unclear])
    has_all_runs = not featured.shared_runs_only  # or the mean would be of other runs
    if r.scale == "gap" and r.n_valued == r.n and r.leader == r.reference and has_all_runs:
        leader = next(one for one in r.algorithms if one.algorithm == r.leader)
        yield Statement("mean_gap", r, leader)


def _caveats(r: ComparisonResult, study: Study) -> Iterator[Statement]:
    yield from fairness_caveats(study, r.measure, r.found)
    if r.reversals:
        yield Statement("reversals", r)
    if r.unconfirmed:
        could = r.test != "signed_rank" or signs_can_reject(len(r.datasets), len(r.pairs), r.alpha)
        yield Statement("unconfirmed" if could else "few_datasets", r)
    if r.clusters and r.clusters < _FEW_CLUSTERS:
        yield Statement("few_clusters", r)
    failures = zip(r.compared, r.found.has_failure.sum(axis=0).tolist(), strict=False)
    untold = [one for one in failures if one[1] and one[0] not in (r.headline.a, r.headline.b)]
    if untold:
        yield Statement(
            "other_failures", r, sorted(untold, key=lambda one: -one[1]), bool(r.found.matchings)
        )


def _other_views(result: ComparisonResult, study: Study) -> Iterator[tuple[str, Ordering]]:
    """Gives the orders that other analyses give for the same measure on the same instances."""
    for name, outcome in study.outcomes.items():
        if outcome.analysis.set_aside(outcome, study):
            continue
        for view in filter(None, (other.ordering() for other in outcome.results)):
            dataset, measures = view.subject
            datasets = set(view.pooled) or {dataset} - {None}
            if measures == (result.measure,) and datasets == set(result.datasets):
                yield name, view


@dataclass(frozen=True)
class _Why:
    cause: Literal["all_runs", "failures", "complete_only", "basis"]
    lead: Basis
    other: Basis | None


def _why(r: ComparisonResult, names: tuple[str, str], view: Ordering, other: AnyOutcome) -> _Why:
    """Finds what sets another analysis apart on this pair. Its data come before its test."""
    pair = r.pairs[r.index_of(*names)]
    if pair.shared_runs_only and other.analysis.takes_all_runs:
        return _Why("all_runs", r.basis, view.basis)
    if pair.decided_by_failure and r.test == "signed_rank" and "mean" in (view.basis or ""):
        return _Why("failures", r.basis, view.basis)
    if view.basis in ("places", "ranked_difference") and r.n_complete < pair.n:
        return _Why("complete_only", r.basis, view.basis)
    return _Why("basis", r.basis, view.basis)


def _other_verdicts(r: ComparisonResult, own: str, study: Study) -> Iterator[Finding]:
    """Only tests that reverse a verdict reach page one. The rest is told in their sections."""
    verdicts = [(pair.better, pair.worse) for pair in r.rivals if pair.better and pair.worse]
    undecided = {frozenset((pair.a, pair.b)) for pair in r.pairs if not pair.better}
    against, reasons = [], []
    for name, view in _other_views(r, study):
        turned = [(b, a) for a, b in verdicts if (b, a) in view.pairs]
        shared = (pair for pair in verdicts if set(pair) <= set(view.algorithms))
        missed = [pair for pair in shared if not {pair, pair[::-1]} & view.pairs]
        if differing := turned or (missed if view.is_tested else []):
            why = _why(r, differing[0], view, study.outcomes[name])
            if turned and view.is_tested:
                against.append((Mention(name), turned, True))
                reasons.append(why)
            else:
                there = Place(name, (*r.datasets[:1], r.measure))
                macro = "reverses_the_lead" if turned else "does_not_confirm"
                arguments = Mention(own), Mention(name), why, r.measure, differing
                statement = Statement(macro, *arguments, place=there)
                yield Finding(statement, Priority.ASIDE, (*r.keys, name), (r.measure,))
        found = sorted(p for p in view.pairs if frozenset(p) in undecided)
        if study.spec.layout == "brief":  # whose sentences speak only of the reference's pairs
            found = [pair for pair in found if r.reference in pair]
        if view.is_tested and found:
            why = _why(r, found[0], view, study.outcomes[name])
            statement = Statement("beyond", r, [(Mention(name), found)], why)
            yield Finding(statement, Priority.ASIDE, (*r.keys, name), (r.measure,))
    if against:
        statement = Statement("contradiction", r, against, reasons[0])
        yield Finding(statement, Priority.CONTRADICTION, r.keys, (r.measure,))


def findings(
    outcome: Outcome[ComparisonOptions, ComparisonResult], study: Study
) -> Iterator[Finding]:
    for r in outcome.results:
        # Between nights, the machine differs too; only the history allows for that.
        are_nights = study.results_of(HistoryResult) and all(map(is_dated, r.compared))
        yield Finding(
            Statement("finding", r),
            Priority.ASIDE if are_nights else Priority.LEAD,
            r.keys,
            (r.measure,),
            caveats=[Statement("nights_caveat")] if are_nights else list(_caveats(r, study)),
            all_caveats=Statement("caveats", r),
            sentences=list(_sentences(r, study)),
        )
        if not are_nights:
            yield from _other_verdicts(r, outcome.name, study)


def on_another_scale(outcome: AnyOutcome, study: Study) -> Statement | None:
    """Tells why a default analysis of raw values belongs in the appendix."""
    if study.spec.analyses:
        return None
    own = {result.measure for result in outcome.results}
    others = [
        lead
        for lead in study.results_of(ComparisonResult)
        if lead.measure in own and lead.scale != "difference"
    ]
    return Statement("on_another_scale", others) if others else None
