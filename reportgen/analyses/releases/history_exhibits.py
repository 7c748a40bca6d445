"""The tables and figures of a release history."""

from functools import partial

import numpy as np

from reportgen.analyses import arrangement
from reportgen.analyses.releases.history_model import (
    HistoryOptions,
    HistoryResult,
    Movement,
    Regression,
)
from reportgen.document import formats
from reportgen.document.builder import SectionBuilder
from reportgen.document.tables import Column, Grid
from reportgen.engine.analysis import Outcome
from reportgen.engine.study import Study
from reportgen.figures import histories

_MOST_PANELS, _MOST_CHARTS, _MOST_ROWS = 4, 6, 60
_MOST_MARKS = 20  # of steps that are not open
_MOST_LINES = 4  # in the chart of a regression


def _interval(ends: tuple[float, float] | None) -> str:
    return formats.bracketed(str)(ends and formats.ratios(ends))


def _build_column(rows: list[Movement] | list[Regression], study: Study) -> Column:
    spans = ([row.build, row.until] if row.until else [row.build] for row in rows)
    return Column("Build", [" to ".join(study.labels(span)) for span in spans])


def _state_of(row: Movement, study: Study) -> str:
    """Single instances may place a step at another build than their mean does."""
    state = row.state.replace("_", " ")
    if row.listed_at is None or row.listed_at == row.build:
        return state
    return f"{state} (listed at {study.label(row.listed_at)})"


def _changes_table(rows: list[Movement], study: Study) -> Grid:
    columns = [
        _build_column(rows, study),
        Column("Change", ["drift" if row.until else "step" for row in rows]),
        Column("Class", [row.class_ or "all" for row in rows]),
        arrangement.column("Ratio", rows, "ratio", formats.ratio),
        arrangement.column("Interval", rows, "interval", _interval),
        Column("State", [_state_of(row, study) for row in rows]),
        Column("Moved most", [", ".join(row.moved_most[:3]) for row in rows]),
    ]
    return Grid(columns, most_rows=_MOST_ROWS)


def _regressions_table(result: HistoryResult, study: Study) -> Grid:
    """The open ones come first, and then the others from the latest back."""
    rows = [*result.worst, *(one for one in result.regressions[::-1] if one.state != "open")]
    worse = "slower" if study.spec.is_duration(result.measure) else "worse"
    value = partial(study.notation(result.measure).bare, significant=3)
    columns = [
        _build_column(rows, study),
        Column("Kind", [worse if row.kind == "slower" else row.kind for row in rows]),
        Column("State", [row.state.replace("_", " ") for row in rows]),
        Column("Instances", [len(row.instances) for row in rows], formats.number),
        arrangement.column("Ratio", rows, "ratio", formats.ratio),
        Column("Worst", [row.moved_most[0] for row in rows]),
        arrangement.column("Before", rows, "before", value),
        arrangement.column("Now", rows, "now", value),
    ]
    return Grid(columns, most_rows=max(_MOST_ROWS, len(result.worst)))


def _show_heat_map(section: SectionBuilder, result: HistoryResult, study: Study) -> None:
    heat, place = result.heat, result.builds.index
    marks = {place(one.build): True for one in result.worst}
    marks |= {place(build): False for build in result.other_steps[:_MOST_MARKS]}
    first = (row for one in result.worst if not one.is_suite for row in one.rows)
    rows = list(dict.fromkeys([*first, *np.flatnonzero(heat.ran.any(axis=1)).tolist()]))
    draw = partial(
        histories.heat_map,
        builds=study.labels(result.builds),
        instances=[heat.instances[row] for row in rows],
        logs=heat.logs[rows],
        ran=heat.ran[rows],
        sign=study.spec.measures[result.measure].sign,
        marks=marks,
    )
    section.figure("heat_map", draw, result)


def _show_regression(
    section: SectionBuilder, one: Regression, result: HistoryResult, study: Study
) -> None:
    heat, place = result.heat, result.builds.index(one.build)
    named = [heat.instances.index(name) for name in one.moved_most[:_MOST_LINES]]
    own = heat.values if len(one.rows) == 1 else None
    is_own = own is not None
    draw = partial(
        histories.regression,
        builds=study.labels(result.builds),
        place=place,
        names=one.moved_most[:_MOST_LINES],
        rows=[*named, *(row for row in one.rows if row not in named)],
        values=np.exp(heat.logs) if own is None else own,
        label=study.with_unit(result.measure) if is_own else None,
    )
    section.about(f"{one.build} {one.kind}").figure("regression", draw, one, result, is_own)


def _show_levels(section: SectionBuilder, result: HistoryResult, study: Study) -> None:
    urgent = {None, *(one.class_ for one in result.movements if one.state == "open")}
    shown = sorted(result.panels, key=lambda name: name not in urgent)[:_MOST_PANELS]
    panels = [
        (name or "whole suite", result.panels[name].levels, result.panels[name].fitted)
        for name in shown
    ]
    draw = partial(histories.levels, builds=study.labels(result.builds), panels=panels)
    section.figure("levels", draw, result)


def present(
    section: SectionBuilder, outcome: Outcome[HistoryOptions, HistoryResult], study: Study
) -> None:
    for part, result in arrangement.parts(section, outcome.results, study):
        part.say("results", result)
        if not result.n:
            continue
        _show_heat_map(part, result, study)
        if result.regressions:
            part.table("regressions", _regressions_table(result, study), result)
        for rank, one in enumerate(result.worst):
            _show_regression(part if rank < _MOST_CHARTS else part.unprinted(), one, result, study)
        _show_levels(part, result, study)
        if result.movements:
            part.table("changes", _changes_table(result.movements, study), result)


def at_a_glance(
    section: SectionBuilder, outcome: Outcome[HistoryOptions, HistoryResult], study: Study
) -> None:
    worst = max(outcome.results, key=lambda result: (bool(result.open), result.n))
    section.move_here(outcome.name, "heat_map", *worst.keys)
