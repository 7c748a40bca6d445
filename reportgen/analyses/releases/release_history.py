"""When a measure changed over a history of builds, and which regressions are still open."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from scipy import special

from reportgen.analyses import arrangement
from reportgen.analyses.releases.builds import Builds
from reportgen.analyses.releases.history_model import HistoryOptions, HistoryResult, Movement, Track
from reportgen.analyses.releases.lineage import builds_in_order, gated_measure
from reportgen.document import formats
from reportgen.document.builder import Exhibits, SectionBuilder
from reportgen.document.tables import Column, Grid
from reportgen.engine.analysis import Analysis, Default, Outcome
from reportgen.engine.checks import Check
from reportgen.engine.findings import Finding, Priority, Statement
from reportgen.engine.scope import Scope
from reportgen.engine.study import Study
from reportgen.errors import Unsuitable, require
from reportgen.figures import histories
from reportgen.names import naturally
from reportgen.release_names import is_dotted, release_line
from reportgen.stats.change_points import (
    Segmentation,
    Shift,
    known_means,
    segment,
    without_instance_effects,
)
from reportgen.stats.common import Array
from reportgen.stats.machine import LEAST_BUILDS
from reportgen.stats.timing import smallest_positive

_MOST_CLASSES, _MOST_MOVED, _MOST_PANELS = 100, 5, 4


def _sampling_error(logs: Array) -> float:
    """Of a build's level: the least noise that there can be."""
    changes = np.diff(logs, axis=1)
    counts = np.sum(~np.isnan(changes), axis=0)
    squares = known_means((changes - known_means(changes, 0)) ** 2, 0)[counts > 1]
    return float(np.sqrt(np.median(squares / (counts[counts > 1] - 1)) / 2)) if len(squares) else 0


def _own_size(logs: Array, shift: Shift) -> Array:
    """Of the shift, on each instance."""
    return known_means(logs[:, shift.after], 1) - known_means(logs[:, shift.before], 1)


def _by_class(logs: Array, members: dict[str, Array]) -> Iterator[tuple[str, Array, Segmentation]]:
    """One class's step shows in the others too, so each is taken out of `logs` in turn."""
    waiting = dict(members)
    for _ in (
        range(len(members) - all(np.logical_or.reduce(list(members.values())))) if members else ()
    ):
        found = []
        for name, mask in waiting.items():
            levels = known_means(logs[mask], 0) - known_means(logs[~mask], 0)
            parts = segment(levels, _sampling_error(logs[mask]), len(members))
            # Two classes mirror each other, and the one that itself moved is the cause.
            weights = [
                abs(s.size)
                / s.error
                * (
                    1
                    if len(members) > 2
                    else abs(known_means(_own_size(logs[mask], s), 0) / s.size)
                )
                for s in parts.shifts
            ]
            found.append((max(weights, default=0), name, levels, parts))
        weight, name, levels, parts = max(found, key=lambda one: one[0])
        if not weight:
            return
        yield name, levels, parts
        logs[waiting.pop(name)] -= parts.fitted - parts.fitted[0]


def _movements(
    parts: Segmentation,
    name: str | None,
    logs: Array,
    names: list[str],
    options: HistoryOptions,
    scope: Scope,
) -> Iterator[Movement]:
    """`logs` is NaN outside the class."""
    margin, t = np.log1p(options.max_slowdown), special.stdtrit(parts.df, 1 - options.alpha / 2)
    for index, shift in enumerate(parts.shifts):
        since = scope.sign * np.cumsum([later.size for later in parts.shifts[index:]])
        own = _own_size(logs, shift)
        state: Any = "open"
        if since[0] < 0:
            state = "improvement"
        elif since[0] <= margin or (name and scope.sign * known_means(own, 0) <= 0):
            state = "tolerated"
        elif since.min() <= min(margin, since[0] / 2):
            state = "won_back"
        elif set(options.accepted) & set(names[shift.earliest : shift.latest + 1]):
            state = "accepted"
        moved = np.nan_to_num(np.sign(shift.size) * own)
        low, high = np.exp(shift.size + t * shift.error * np.array([-1, 1])).tolist()
        yield Movement(
            build=names[shift.start],
            class_=name,
            until=names[shift.end] if shift.end > shift.start else None,
            earliest=names[shift.earliest],
            latest=names[shift.latest],
            ratio=float(np.exp(shift.size)),
            interval=(low, high),
            state=state,
            moved_most=[
                scope.instance(row)
                for row in np.argsort(-moved.round(9), kind="stable")[:_MOST_MOVED]
                if moved[row] > 0
            ],
        )


def _result(options: HistoryOptions, study: Study, scope: Scope) -> HistoryResult:
    names, builds = builds_in_order(options, scope), Builds(study, scope)
    require(
        len(names),
        1,
        "build with a version or date (year first) as its name",
        "List `algorithms`, oldest first",
    )
    if builds.lowest < 0:
        raise Unsuitable(
            f"needs values of 0 or more, but one is {builds.lowest:g}", "Choose another `measure`."
        )
    values = builds.solved_values(names)
    logs = without_instance_effects(
        np.log(np.maximum(values, options.min_time or smallest_positive(values)))
    )
    classes = scope.data.facts.classes[scope.rows]
    members = {name: classes == name for name in naturally(set(classes) - {""})}
    members = {
        name: mask
        for name, mask in members.items()
        if not mask.all() and len(members) <= _MOST_CLASSES
    }
    rest, found = logs.copy(), list[Movement]()
    tracks: dict[str | None, Track] = {}
    for name, levels, parts in _by_class(rest, members):
        tracks[name] = Track(levels, parts.fitted)
        found += _movements(
            parts, name, np.where(members[name][:, None], logs, np.nan), names, options, scope
        )
    levels = known_means(rest, 0)
    suite = segment(levels, _sampling_error(rest))
    found += _movements(suite, None, rest, names, options, scope)
    found.sort(key=lambda one: names.index(one.build))
    still_open = list(dict.fromkeys(one.build for one in found if one.state == "open"))
    return HistoryResult(
        dataset=scope.dataset,
        measure=scope.measure,
        alpha=options.alpha,
        max_slowdown=options.max_slowdown,
        builds=names,
        n=int(np.isfinite(values).any(axis=1).sum()),
        noise=suite.sd or None,
        changes=[one for one in found if not one.until],
        drifts=[one for one in found if one.until],
        outliers=[names[place] for place in suite.outliers],
        without_level=[names[place] for place in np.flatnonzero(np.isnan(levels))],
        open=still_open,
        exits_with_failure=options.fail_on_regression and bool(still_open),
        tracks={None: Track(levels, suite.fitted), **tracks},
    )


def run(options: HistoryOptions, study: Study) -> list[HistoryResult]:
    return study.for_each(
        options, [gated_measure(options, study)], partial(_result, options, study)
    )


def findings(outcome: Outcome[HistoryOptions, HistoryResult], study: Study) -> Iterator[Finding]:
    for result in outcome.results:
        yield arrangement.finding_on(result, Priority.LEAD)
        if result.open:
            yield Finding(Statement("regressions", result), Priority.DECISION, result.keys)


def checks(outcome: Outcome[HistoryOptions, HistoryResult], study: Study) -> Iterator[Check]:
    for result in outcome.results:
        name = ", ".join([outcome.name, *result.keys])
        for one in (one for one in result.movements if one.state == "open"):
            yield Check(
                name=f"{name}, {one.build}" + (f", class {one.class_}" if one.class_ else ""),
                verdict="fail" if result.fails else "inconclusive",
                fails=result.fails,
                statement=Statement("regression", one, result),
                figures=Statement("figures", one, result),
            )
        if not result.open:
            statement, figures = Statement("finding", result), Statement("figures", None, result)
            yield Check(
                name=name,
                verdict="pass" if result.noise else "inconclusive",
                fails=False,
                statement=statement,
                figures=figures,
            )


def _table(rows: list[Movement], study: Study) -> Grid:
    def interval(ends: tuple[float, float]) -> str:
        return formats.bracketed(str)(formats.ratios(ends))

    columns = [
        Column(
            "Build", [" to ".join(study.labels([*filter(None, (r.build, r.until))])) for r in rows]
        ),
        Column("Change", ["drift" if row.until else "step" for row in rows]),
        Column("Class", [row.class_ or "all" for row in rows]),
        arrangement.column("Ratio", rows, "ratio", formats.ratio),
        arrangement.column("Interval", rows, "interval", interval),
        Column("State", [row.state.replace("_", " ") for row in rows]),
        Column("Moved most", [", ".join(row.moved_most[:3]) for row in rows]),
    ]
    return Grid(columns, most_rows=60)


def present(
    section: SectionBuilder, outcome: Outcome[HistoryOptions, HistoryResult], study: Study
) -> None:
    for part, result in arrangement.parts(section, outcome.results, study):
        part.say("results", result)
        urgent = {None, *(one.class_ for one in result.movements if one.state == "open")}
        shown = sorted(result.tracks, key=lambda name: name not in urgent)[:_MOST_PANELS]
        panels = [
            (
                f"{name}, against the rest" if name else "whole suite",
                result.tracks[name].levels,
                result.tracks[name].fitted,
            )
            for name in shown
        ]
        if result.n:
            part.figure(
                "levels",
                partial(histories.levels, builds=study.labels(result.builds), panels=panels),
                result,
            )
        if result.movements:
            part.table("changes", _table(result.movements, study), result)


def _suggest(study: Study) -> Iterator[HistoryOptions]:
    line = release_line(study.data.algorithms)
    is_in_order = not study.spec.algorithms or line == study.data.algorithms
    if len(line) >= LEAST_BUILDS and is_dotted(line[0]) and is_in_order:
        has_one = study.spec.limited_measure or len(study.spec.measures) == 1
        yield (
            HistoryOptions() if has_one else HistoryOptions(measure=next(iter(study.spec.measures)))
        )


ANALYSIS = Analysis(
    options=HistoryOptions,
    result=HistoryResult,
    run=run,
    findings=findings,
    exhibits=Exhibits(main=("levels",), others=("changes",)),
    present=present,
    checks=checks,
    at_a_glance=lambda section, one, study: section.move_here(
        one.name, "levels", *one.results[0].keys
    ),
    default=Default(31, _suggest),
    spans_builds=True,
)
