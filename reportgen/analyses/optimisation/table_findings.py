"""What a table of results says in words. It describes, and tests nothing."""

from collections.abc import Iterator
from typing import Any

from reportgen.analyses.optimisation.table_result import Standing, TableResult
from reportgen.data.budgets import unequal_budgets
from reportgen.engine.analysis import Outcome
from reportgen.engine.findings import Finding, Priority, Statement
from reportgen.engine.study import Study

_MOST_IMPROVEMENTS = 3  # that are told one by one


def _most(r: TableResult, count: str) -> list[Standing]:
    most = max(getattr(row, count) for row in r.algorithms)
    return [row for row in r.algorithms if getattr(row, count) == most]


def _by_gaps(r: TableResult) -> Iterator[Statement]:
    first = [row for row in r.algorithms if row.algorithm in r.closest]
    rest = [row for row in r.algorithms if row.algorithm not in r.closest]
    yield Statement("gap_finding", r)
    if rest:
        yield Statement("next_gap", r, min(rest, key=lambda row: row.mean_gap or 0))
    if len(first) == 1:
        rival = _most(r, "hits")[0]
        yield Statement("hits", r, first[0], rival if rival.hits != first[0].hits else None)


def _sentences(r: TableResult) -> Iterator[Statement]:
    if r.closest:
        yield from _by_gaps(r)
    elif r.reference:
        first = _most(r, "hits")
        yield Statement("most_hits", r, first) if first[0].hits else Statement("no_hits", r)
    elif len(r.algorithms) == 1:
        yield Statement("only_values", r, r.algorithms[0])
    else:
        yield Statement("most_often_best", r, _most(r, "best_means"))


def _caveats(r: TableResult, study: Study) -> Iterator[Statement]:
    for macro, applies in (
        ("left_out_caveat", r.reference and r.n < r.instances),
        ("valueless_caveat", r.valueless_runs),
        ("charged_caveat", r.charged_runs),
        ("unequal_runs_caveat", r.unequal_runs),
        ("zero_caveat", r.zero_references and not r.is_absolute),
    ):
        if applies:
            yield Statement(macro, r)
    if budgets := unequal_budgets(study.data, r.measure, r.cells.pool.algorithms):
        yield Statement("unequal_budgets", budgets, study.provenance.budget_unit)
    if impossible := [one for one in r.improvements if not one.is_best_known]:
        yield Statement("beaten_caveat", r, impossible)


def _improved(r: TableResult) -> Iterator[Finding]:
    if new := [one for one in r.improvements if one.is_best_known]:
        slight = [one.instance for one in new if one.is_slight]
        told = new if len(new) <= _MOST_IMPROVEMENTS else []
        yield Finding(
            Statement("improved_finding", r, new),
            Priority.QUESTION,
            r.keys,
            (r.measure,),
            [Statement("slight_caveat", slight)] if slight else [],
            sentences=[
                Statement("improved_count", r, new),
                *(Statement("improvement", r, one) for one in told),
            ],
        )


def findings(outcome: Outcome[Any, TableResult], study: Study) -> Iterator[Finding]:
    for r in outcome.results:
        yield Finding(
            Statement("finding", r),
            Priority.DESCRIPTION,
            r.keys,
            (r.measure,),
            list(_caveats(r, study)),
            sentences=list(_sentences(r)),
        )
        yield from _improved(r)
