"""The tables and figures of the exact binomial tests."""

from functools import partial

from reportgen.analyses.win_rates.binomial_result import (
    BinomialOptions,
    BinomialResult,
)
from reportgen.analyses.win_rates.columns import (
    MOST_IN_FULL,
    PANELS_IN_A_FIGURE,
    count_columns,
    interval_column,
    p_column,
    subgroup_columns,
    verdict_column,
)
from reportgen.document.builder import SectionBuilder
from reportgen.document.tables import Column
from reportgen.engine.analysis import Outcome
from reportgen.engine.study import Study
from reportgen.figures import win_rates


def _tests_table(results: list[BinomialResult]) -> list[Column]:
    headers = {"p_value": "p to refute", "p_established": "p to establish"}
    if results[0].p_holm is not None:
        headers |= {"p_holm": "Holm p to refute", "p_established_holm": "Holm p to establish"}
    return [
        Column("Hypothesis", [result.hypothesis for result in results]),
        *count_columns(results),
        interval_column("Interval", results, [result.p0 for result in results]),
        *(p_column(header, results, name) for name, header in headers.items()),
        verdict_column(results),
    ]


def _curve(result: BinomialResult) -> win_rates.ThresholdCurve:
    gamma, found = result.gains.at_worst, result.sensitivity
    n = len(gamma)
    return win_rates.ThresholdCurve(
        name=result.hypothesis,
        gamma=gamma,
        at_best=result.gains.at_best,
        gamma0=result.gamma0,
        rises=result.gains.claim.against_optimum,
        bands=[
            (b.verdict, max(b.fewest - 0.5, 0) / n, min(b.most + 0.5, n) / n) for b in found.bands
        ],
        tie_shares={t.rule: t.successes / t.n for t in found.by_tie_rule if t.n and result.ties},
    )


def _show_evidence(part: SectionBuilder, result: BinomialResult) -> None:
    pair = (result.algorithm, result.against, result.measure, str(result.datasets))
    part.say("results", result, part.first_to_show(pair) == part.label)
    outcomes = result.gains.outcomes()
    draw = partial(
        win_rates.evidence,
        gamma=result.gains.gamma[outcomes.tested],
        success=outcomes.success[outcomes.tested],
        undetermined=outcomes.undetermined[outcomes.tested],
        gamma0=result.gamma0,
        p0=result.p0,
        critical=(result.critical_low, result.critical_high),
    )
    part.figure("evidence", draw, result)
    if rows := result.by_dataset:
        names = Column("Data set", [row.dataset for row in rows])
        part.table("datasets", [names, *subgroup_columns(rows, result)], result)


def present(
    section: SectionBuilder, outcome: Outcome[BinomialOptions, BinomialResult], study: Study
) -> None:
    results = list(outcome.results)
    section.say("overview", results)
    section.table("tests", _tests_table(results), results)
    rows = [(r.hypothesis, r.share, r.interval, r.p0) for r in results]
    section.figure("shares", partial(win_rates.shares, rows=rows), results)
    is_long = len(results) > MOST_IN_FULL
    for result in results:
        own = section.unprinted() if is_long else section
        _show_evidence(own.part(section.words("part_title", result), result.hypothesis), result)
    part = section.part(section.words("sensitivity_title"), "sensitivity")
    part.say("sensitivity", results)
    part = part.unprinted() if is_long else part
    for start in range(0, len(results), PANELS_IN_A_FIGURE):
        curves = [_curve(result) for result in results[start : start + PANELS_IN_A_FIGURE]]
        has_ties = any(curve.tie_shares for curve in curves)
        has_bounds = any((curve.at_best != curve.gamma).any() for curve in curves)
        draw = partial(win_rates.sensitivity, curves=curves)
        part.figure("thresholds", draw, has_ties, has_bounds)
