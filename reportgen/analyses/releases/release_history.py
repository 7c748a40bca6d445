"""When a measure changed over a history of builds, and which regressions are still open."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from reportgen.analyses.releases import history_exhibits, history_findings
from reportgen.analyses.releases.builds import Builds
from reportgen.analyses.releases.gate_model import GateOptions
from reportgen.analyses.releases.history_model import Heat, HistoryOptions, HistoryResult, Panel
from reportgen.analyses.releases.lineage import (
    builds_in_order,
    gated_measure,
    refuse_builds_of_one_day,
)
from reportgen.analyses.releases.movements import courses, distinct_shifts, movement
from reportgen.analyses.releases.regressions import regressions
from reportgen.analyses.releases.timeline import Timeline, build_called, knowledge
from reportgen.document.builder import Exhibits
from reportgen.engine.analysis import Analysis, Default
from reportgen.engine.scope import Scope
from reportgen.engine.study import Study
from reportgen.errors import Unsuitable, require
from reportgen.release_names import is_dotted, release_line
from reportgen.stats.common import row_medians
from reportgen.stats.held_levels import Drift
from reportgen.stats.machine import LEAST_BUILDS


def _timeline(options: HistoryOptions, study: Study, scope: Scope) -> Timeline:
    names, builds = builds_in_order(options, scope), Builds(study, scope)
    if not names:
        refuse_builds_of_one_day(scope.algorithms)
    wanted = "build with a version or date (year first) as its name"
    require(len(names), 1, wanted, "List `algorithms`, oldest first")
    if builds.lowest < 0:
        raise Unsuitable(
            f"needs values of 0 or more, but one is {builds.lowest:g}", "Choose another `measure`."
        )
    known = knowledge(scope, names, options.accepted)
    return Timeline(builds, names, known, options.min_time, options.max_slowdown)


def _pull_request(study: Study, names: list[str]) -> str | None:
    """Find the candidate, if it is no release and no gate judges a release."""
    gates = (one for one in study.spec.analyses or () if isinstance(one, GateOptions))
    candidates = [one.candidate for one in gates] or [study.flags.get("candidate", "latest")]
    candidates = [build_called(c, study.data.algorithms, "candidate") or c for c in candidates]
    others = set(study.data.algorithms).difference(names, release_line(study.data.algorithms))
    return candidates[0] if others.issuperset(candidates) else None


def _heat(timeline: Timeline) -> Heat:
    scope, losses = timeline.builds.scope, timeline.losses
    return Heat(
        instances=[scope.instance(row) for row in range(len(losses))],
        logs=scope.sign * (losses - row_medians(losses)[:, None]),
        ran=timeline.ran,
        values=np.maximum(timeline.values[0], timeline.floor)
        if len(timeline.values) == 1
        else None,
    )


def _result(options: HistoryOptions, study: Study, scope: Scope) -> HistoryResult:
    timeline = _timeline(options, study, scope)
    names, every = timeline.names, courses(timeline)
    suite, shifts = every[0], distinct_shifts(timeline, every)
    drifts = [
        Drift(s.start, s.end, abs(s.size))
        for _, s in shifts
        if s.end > s.start and scope.sign * s.size > 0
    ]
    listed = regressions(timeline, options, drifts)
    found = [movement(timeline, course, shift, listed, options.alpha) for course, shift in shifts]
    still_open = [one.build for one in listed if one.state == "open"]
    pull_request = _pull_request(study, names)
    return HistoryResult(
        dataset=scope.dataset,
        measure=scope.measure,
        alpha=options.alpha,
        max_slowdown=options.max_slowdown,
        builds=names,
        n=int(timeline.solved.any(axis=1).sum()),
        noise=suite.parts.sd or None,
        changes=[one for one in found if not one.until],
        drifts=[one for one in found if one.until],
        outliers=[names[place] for place in suite.parts.outliers],
        without_level=[names[place] for place in np.flatnonzero(np.isnan(suite.levels))],
        open=list(dict.fromkeys(still_open)),
        exits_with_failure=options.fail_on_regression and bool(still_open) and not pull_request,
        regressions=listed,
        open_count=len(still_open),
        machines=len(timeline.values),
        pull_request=pull_request,
        unmatched=timeline.known.unmatched,
        zero_counts_as=timeline.floor if (np.array(timeline.values) == 0).any() else None,
        panels={
            course.name: Panel(course.levels, course.parts.fitted)
            for course in (suite, *(course for course, _ in shifts))
        },
        heat=_heat(timeline),
    )


def run(options: HistoryOptions, study: Study) -> list[HistoryResult]:
    return study.for_each(
        options, [gated_measure(options, study)], partial(_result, options, study)
    )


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
    findings=history_findings.findings,
    exhibits=Exhibits(
        main=("heat_map",), others=("regressions", "regression", "levels", "changes")
    ),
    present=history_exhibits.present,
    checks=history_findings.checks,
    at_a_glance=history_exhibits.at_a_glance,
    default=Default(31, _suggest),
    spans_builds=True,
)
