"""The findings, tables and figures of a release gate."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from reportgen.analyses import arrangement
from reportgen.analyses.releases.gate_model import GateOptions, GateResult
from reportgen.document import formats
from reportgen.document.builder import SectionBuilder
from reportgen.document.tables import Column, Grid
from reportgen.engine.analysis import Outcome
from reportgen.engine.findings import Finding, Place, Priority, Statement
from reportgen.engine.study import Study
from reportgen.figures import solvers

_MOST_DRAWN = 20  # releases


def _changes_table(result: GateResult, study: Study) -> list[Column]:
    pair, lost = result.pair, len(result.newly_unsolved)
    places = np.searchsorted(pair.rows, np.concatenate([pair.lost, pair.gained]))
    times = np.where(pair.solved[places], pair.times[places], np.nan)
    return [
        Column("Instance", result.newly_unsolved + result.newly_solved),
        Column("Change", ["newly unsolved"] * lost + ["newly solved"] * len(result.newly_solved)),
        Column(study.label(result.baseline), times[:, 0], formats.number),
        Column(study.label(result.candidate), times[:, 1], formats.number),
    ]


def _show_history(section: SectionBuilder, result: GateResult, study: Study) -> None:
    bound = 1 + result.max_slowdown

    def ratio(value: float | None) -> str:
        return formats.ratio(value, bound)

    def interval(ends: tuple[float, float] | None) -> str:
        return formats.bracketed(str)(ends and formats.ratios(ends, bound))

    names = study.labels([release.algorithm for release in result.history])
    sides = {
        "previous": [release.against_previous for release in result.history],
        "first": [release.against_first for release in result.history],
    }
    table = [Column("Release", names)]
    for side, steps in sides.items():
        table += [
            arrangement.column(f"Ratio to {side}", steps, "ratio", ratio),
            arrangement.column(f"Interval, {side}", steps, "interval", interval),
            Column(
                f"Lost / gained, {side}",
                [f"{s.newly_unsolved} / {s.newly_solved}" for s in steps],
                str,
            ),
        ]
    section.table("history", table, result)
    ends = {
        f"against the {side}": [s.interval for s in steps[-_MOST_DRAWN:]]
        for side, steps in sides.items()
    }
    draw = partial(solvers.history, releases=names[-_MOST_DRAWN:], sides=ends, bound=bound)
    section.figure("drift", draw, result, _MOST_DRAWN)


def _show_evidence(section: SectionBuilder, result: GateResult, study: Study) -> None:
    labels = study.label(result.baseline), study.label(result.candidate)
    draw = partial(
        solvers.old_against_new,
        names=labels,
        times=result.pair.times,
        solved=result.pair.solved,
        label=study.with_unit(result.measure),
    )
    section.figure("times", draw, result)
    if rows := result.most_slowed:
        table = [
            arrangement.column("Instance", rows, "instance", None),
            arrangement.column(labels[0], rows, "baseline_time"),
            arrangement.column(labels[1], rows, "candidate_time"),
            arrangement.column("Ratio", rows, "ratio", formats.ratio),
        ]
        section.table("slowed", table, result)
    if result.newly_unsolved or result.newly_solved:
        section.table("changes", Grid(_changes_table(result, study)), result)


def _comparison(result: GateResult) -> tuple[object, ...]:
    """Gates that differ only in their thresholds share their tables and figures."""
    return result.dataset, result.baseline, result.candidate, result.min_time, result.alpha


def _lineage(result: GateResult) -> tuple[object, ...]:
    """The same two releases can end different histories."""
    return *_comparison(result), result.first, *(release.algorithm for release in result.history)


def _first_place(
    result: GateResult, subject: Callable[[GateResult], object], study: Study
) -> Place:
    return next(
        Place(outcome.name, other.keys)
        for outcome in study.outcomes_of(GateResult)
        for other in outcome.results
        if subject(other) == subject(result)
    )


def findings(outcome: Outcome[GateOptions, GateResult], study: Study) -> Iterator[Finding]:
    gates = study.results_of(GateResult)
    if len(gates) > 1 and gates[0] is outcome.results[0]:
        yield Finding(Statement("overall", gates), Priority.DECISION)
    for result in outcome.results:
        here, history_in = Place(outcome.name, result.keys), _first_place(result, _lineage, study)
        decision = partial(Finding, priority=Priority.DECISION, keys=result.keys)
        verdict = Statement("verdict", result, outcome.options, len(gates) == 1)
        yield decision(verdict, all_caveats=Statement("caveats", result))
        if _first_place(result, _comparison, study) == here:
            yield decision(Statement("changes", result))
        if result.history and (history_in == here or result.history[-1].against_first.reasons):
            yield decision(Statement("drift", result, outcome.options, history_in))


def present(
    section: SectionBuilder, outcome: Outcome[GateOptions, GateResult], study: Study
) -> None:
    for part, result in arrangement.parts(section, outcome.results, study):
        shown = part.first_to_show(("gate", *_comparison(result)))
        is_first = shown == part.label
        history_in = part.first_to_show(("history", *_lineage(result)))
        has_history = bool(result.history) and history_in == part.label
        part.say("results", result, outcome.options, None if is_first else shown)
        if has_history:
            part.say("history", result)
        if rows := result.wrong_answers:
            table = [
                arrangement.column("Instance", rows, "instance", None),
                arrangement.column("Answer", rows, "answer", formats.exact),
                arrangement.column("Expected", rows, "expected", formats.exact),
                arrangement.column("From", rows, "expected_from", None),
            ]
            part.table("wrong", table, result, outcome.options)
        if is_first:
            _show_evidence(part, result, study)
        if has_history:
            _show_history(part, result, study)
