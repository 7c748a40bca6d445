"""The tables and figures of a release gate."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from reportgen.analyses import arrangement
from reportgen.analyses.releases import history_exhibits
from reportgen.analyses.releases.gate_findings import comparison_of, lineage_of
from reportgen.analyses.releases.gate_model import Family, GateOptions, GateResult
from reportgen.analyses.releases.history_model import HistoryResult
from reportgen.document import formats
from reportgen.document.builder import SectionBuilder
from reportgen.document.tables import EXTREME_ROWS, Column, Grid
from reportgen.engine.analysis import Outcome
from reportgen.engine.study import Study
from reportgen.figures import paired, solvers
from reportgen.figures.style import Series
from reportgen.stats.timing import SpeedRatio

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


def _effects(result: GateResult, rows: Sequence[SpeedRatio], side: str = "") -> list[Column]:
    marks = 1 + result.max_slowdown, 1 / (1 + result.max_slowdown)
    to, after = (f" to {side}", f", {side}") if side else ("", "")

    def interval(ends: tuple[float, float] | None) -> str:
        return formats.bracketed(str)(ends and formats.ratios(ends, *marks))

    if result.scale == "difference":
        return [
            arrangement.column(f"Difference{to}", rows, "difference"),
            arrangement.column(
                f"Interval{after}", rows, "difference_interval", formats.bracketed(formats.number)
            ),
        ]
    return [
        arrangement.column(f"Ratio{to}", rows, "ratio", lambda value: formats.ratio(value, *marks)),
        arrangement.column(f"Interval{after}", rows, "interval", interval),
    ]


def _has_drift_figure(result: GateResult) -> bool:
    return any(one.against_previous.interval for one in result.history[-_MOST_DRAWN:])


def _show_history(section: SectionBuilder, result: GateResult, study: Study) -> None:
    names = study.labels([release.algorithm for release in result.history])
    sides = {
        "previous": [release.against_previous for release in result.history],
        "first": [release.against_first for release in result.history],
    }
    table = [Column("Release", names)]
    for side, steps in sides.items():
        table += [
            *_effects(result, steps, side),
            Column(
                f"Lost / gained, {side}",
                [f"{s.newly_unsolved} / {s.newly_solved}" for s in steps],
                str,
            ),
        ]
    section.table("history", Grid(table, most_rows=2 * EXTREME_ROWS), result)
    if not _has_drift_figure(result):
        return
    ends = {
        f"against the {side}": [s.interval for s in steps[-_MOST_DRAWN:]]
        for side, steps in sides.items()
    }
    draw = partial(
        solvers.history,
        releases=names[-_MOST_DRAWN:],
        sides=ends,
        bound=(1 + result.max_slowdown) ** study.spec.measures[result.measure].sign,
    )
    section.figure("drift", draw, result, _MOST_DRAWN)


def _show_evidence(section: SectionBuilder, result: GateResult, study: Study) -> None:
    labels = study.label(result.baseline), study.label(result.candidate)
    rows_run = result.pair.rows + study.data.rows(result.dataset).start
    draw = partial(
        solvers.old_against_new,
        instances=arrangement.point_names(rows_run, study),
        names=labels,
        times=result.pair.times,
        solved=result.pair.solved,
        label=study.with_unit(result.measure),
    )
    has_limit = result.measure == study.spec.limited_measure and result.scale == "ratio"
    has_limit &= not result.on_other_machines
    if not has_limit:
        pair, rows_timed = result.pair, rows_run[result.pair.timed]
        draw = partial(
            paired.scatter,
            series=[Series(label, 0) for label in labels],
            values=pair.paired,
            failed=np.zeros(len(rows_timed), dtype=bool),
            names=arrangement.point_names(rows_timed, study),
            label=study.with_unit(result.measure),
            is_ratio=pair.is_ratio,
        )
    if result.n_timed or has_limit:
        section.figure("times", draw, result)
    if rows := result.most_slowed:
        table = [
            arrangement.column("Instance", rows, "instance", None),
            arrangement.column(labels[0], rows, "baseline_time"),
            arrangement.column(labels[1], rows, "candidate_time"),
            arrangement.column("Ratio", rows, "ratio", formats.ratio),
        ]
        section.table("slowed", table if result.scale == "ratio" else table[:-1], result)
    if result.newly_unsolved or result.newly_solved:
        section.table("changes", Grid(_changes_table(result, study), most_rows=60), result)


def _beyond_the_margin(family: Family) -> str:
    return "yes" if family.is_worse else "no" if family.is_within else "undecided"


def present(
    section: SectionBuilder, outcome: Outcome[GateOptions, GateResult], study: Study
) -> None:
    for part, result in arrangement.parts(section, outcome.results, study):
        shown = part.first_to_show(("gate", *comparison_of(result)))
        is_first = shown == part.label
        history_in = part.first_to_show(("history", *lineage_of(result)))
        has_history = bool(result.history) and history_in == part.label
        part.say("results", result, outcome.options, None if is_first else shown)
        is_traced = any(one.keys == result.keys for one in study.results_of(HistoryResult))
        is_long = is_traced and len(result.history) > _MOST_DRAWN
        if has_history and not is_long:
            part.say("history", result, _has_drift_figure(result))
        if rows := result.wrong_answers:
            table = [
                arrangement.column("Instance", rows, "instance", None),
                arrangement.column("Answer", rows, "answer", formats.exact),
                arrangement.column("Expected", rows, "expected", formats.exact),
                arrangement.column("From", rows, "expected_from", None),
                arrangement.column("Status", rows, "status", None),
                arrangement.column("Baseline’s status", rows, "baseline_status", None),
            ]
            caption = None if outcome.options.objective else "wrong_status_table"
            part.table("wrong", Grid(table, most_rows=60), result, outcome.options, caption=caption)
        if is_first:
            _show_evidence(part, result, study)
        if result.classes:
            names = arrangement.column("Class", result.classes, "class_", None)
            counts = arrangement.column("Instances", result.classes, "n_timed")
            marks = Column("Beyond the margin", [_beyond_the_margin(one) for one in result.classes])
            part.table(
                "classes",
                Grid([names, counts, *_effects(result, result.classes), marks], most_rows=60),
                result,
            )
        if has_history:
            _show_history(part.unprinted() if is_long else part, result, study)


def at_a_glance(
    section: SectionBuilder, outcome: Outcome[GateOptions, GateResult], study: Study
) -> None:
    """A history shows more than its last two builds."""
    for history in study.outcomes_of(HistoryResult)[:1]:
        history_exhibits.at_a_glance(section, history, study)
        return
    section.move_here(outcome.name, "times", *outcome.results[0].keys)
