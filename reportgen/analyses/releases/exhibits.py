"""The findings, tables and figures of a release gate."""

from functools import partial
from typing import Any

import numpy as np

from reportgen.analyses import arrangement
from reportgen.document import formats
from reportgen.document.builder import SectionBuilder
from reportgen.document.tables import Column, Grid
from reportgen.engine.analysis import Outcome, Study
from reportgen.figures import solvers

_MOST_DRAWN = 20  # releases


def _changes_table(result: Any, study: Study) -> list[Column]:
    pair, lost = result.pair, len(result.newly_unsolved)
    places = np.searchsorted(pair.rows, np.concatenate([pair.lost, pair.gained]))
    times = np.where(pair.solved[places], pair.times[places], np.nan)
    return [
        Column("Instance", result.newly_unsolved + result.newly_solved),
        Column("Change", ["newly unsolved"] * lost + ["newly solved"] * len(result.newly_solved)),
        Column(study.label(result.baseline), times[:, 0], formats.number),
        Column(study.label(result.candidate), times[:, 1], formats.number),
    ]


def _show_history(section: SectionBuilder, result: Any, study: Study) -> None:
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


def _show_evidence(section: SectionBuilder, result: Any, study: Study) -> None:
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


def present(section: SectionBuilder, outcome: Outcome, study: Study) -> None:
    gates = study.results_of(outcome.kind)
    if len(gates) > 1:
        section.decision("overall", gates)
    for part, result in arrangement.parts(section, outcome.results, study):
        # Gates that differ only in their thresholds share their tables and figures.
        key = (result.dataset, result.baseline, result.candidate, result.min_time, result.alpha)
        shown = part.first_to_show(("gate", *key))
        is_first = shown == part.label
        # The same two releases can end different histories.
        releases = (result.first, *(release.algorithm for release in result.history))
        history_in = part.first_to_show(("history", *key, releases))
        has_history = bool(result.history) and history_in == part.label
        part.decision("verdict", result, outcome.options, len(gates) == 1)
        if is_first:
            part.decision("changes", result)
        if has_history or (result.history and result.history[-1].against_first.reasons):
            part.decision("drift", result, outcome.options, history_in)
        part.caveat("caveats", result)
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
