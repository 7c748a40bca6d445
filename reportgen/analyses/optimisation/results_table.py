"""A row for each instance, with the reference value and each algorithm's statistics."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Annotated, Literal

import numpy as np

from reportgen.analyses import arrangement
from reportgen.analyses.instance_pool import Pool, for_each_measure
from reportgen.analyses.optimisation import table_exhibits
from reportgen.analyses.optimisation.cells import OF_GAPS, STATISTICS
from reportgen.analyses.optimisation.main_table import main_table
from reportgen.analyses.optimisation.table_findings import findings
from reportgen.analyses.optimisation.table_result import TableResult, tabulate
from reportgen.analyses.optimisation.table_statistics import statistic
from reportgen.document.builder import Exhibits, SectionBuilder
from reportgen.document.tables import Grid
from reportgen.engine.analysis import Analysis, Default, Outcome
from reportgen.engine.study import Study
from reportgen.errors import Unsuitable
from reportgen.spec.fields import Name, Some
from reportgen.spec.markers import MeasureName, RefersTo
from reportgen.spec.options import SelectionOptions

_COLUMNS_ON_A_PAGE = 12
_MOST_LINES, _MOST_BRIEF_LINES = 220, 45  # about five pages, and one


class TableOptions(SelectionOptions):
    """Prints each algorithm's values and gaps on each instance, with averages by class."""

    kind: Literal["results_table"] = "results_table"
    measures: Some[MeasureName] | None = None
    """Default: those with an optimum, or else all that `statistics` does not name."""
    statistics: Some[Annotated[Name, RefersTo("measure", yielding=STATISTICS)]] | None = None
    """Of `best`, `worst`, `mean`, `median`, `sd`, `mean_sd`, `gap`, `best_gap`, or a measure."""
    rows: Literal["instances", "classes", "algorithms"] = "instances"
    """`classes` prints only the averages, and `algorithms` one table with a row for each."""


@dataclass(frozen=True)
class _Deviations:
    """Holds what a caption must say of the standard deviations."""

    has_instances: bool
    is_over_runs: bool  # in an average


def _with_optimum(study: Study) -> list[str]:
    is_given = np.isfinite(study.data.facts.optimum).any()
    return [
        name for name in study.spec.compared_measures if is_given and study.spec.has_optimum(name)
    ]


def _result(options: TableOptions, pool: Pool) -> TableResult:
    result = tabulate(pool)
    asked = set(options.statistics or ()) - set(pool.data.spec.measures)
    if asked & set(OF_GAPS) and not result.reference:
        raise Unsuitable(
            "a gap needs a reference value, and no instance has one for this measure",
            "Give an `optimum` under `instances`, say whose it is with `optimum_of`, or take the "
            "gap out of `statistics`.",
        )
    return result


def run(options: TableOptions, study: Study) -> list[TableResult]:
    every = list(study.spec.compared_measures)
    others = [name for name in every if name not in (options.statistics or ())]
    measures = options.measures or _with_optimum(study) or others or every
    return for_each_measure(study, options, measures, partial(_result, options))


def _statistics(options: TableOptions, r: TableResult, study: Study) -> list[str]:
    """Choose by default as many as let the algorithms stand side by side."""
    if options.statistics:
        return list(dict.fromkeys(options.statistics))
    spec = study.spec
    times = [name for name in spec.measures if spec.is_time(name) and name != r.measure][:1]
    possible = {"gap": r.reference, "mean": True, "best": r.runs[1] > 1}
    # In `statistics`, a measure's name wins over a statistic's.
    wanted = [name for name, can in possible.items() if can and name not in spec.measures]
    wanted = wanted + times or [r.measure]
    kept = wanted[: max(1, _COLUMNS_ON_A_PAGE // len(r.algorithms))]
    return [name for name in dict.fromkeys(("best", "mean", "gap", *wanted)) if name in kept]


def _fits(grid: Grid, lines: int) -> bool:
    if grid.is_cut or len(grid) * len(grid.columns) > 2 * lines * _COLUMNS_ON_A_PAGE:
        return False
    return len(grid.parts()) * (4 + len(grid)) <= lines


def _present(
    part: SectionBuilder, options: TableOptions, r: TableResult, study: Study, room: int
) -> None:
    names = _statistics(options, r, study)
    statistics = [statistic(name, r, study) for name in names]
    by_instance = table_exhibits.by_instance(r, statistics, study)
    by_class = table_exhibits.by_class(r, statistics, study)
    if is_turned := len(by_class) == 1:
        by_class = table_exhibits.turned(by_class, statistics, r, study)
    # An author who chose the columns wants the table, however long it is.
    is_wanted = bool(options.statistics) and not part.is_brief
    main: str = options.rows
    if main == "instances" and not (is_wanted or _fits(by_instance, room)):
        main = "classes"
    if main == "classes" and not (is_wanted or _fits(by_class, room)):
        main = "gaps"
    if part.chosen is None:
        part.say("results", r, main, options.rows)
        if part.is_brief:
            part = replace(part, chosen=(main,))
    part.table("gaps", table_exhibits.standings(r, study), r)
    if r.improvements:
        part.table("improved", table_exhibits.improvements(r, study), r)
    for name, grid, line in (
        ("instances", by_instance.whole if is_wanted else by_instance, "row"),
        ("classes", by_class, "column" if is_turned else "row"),
    ):
        has_sd = any(one.has_sd for one in statistics)
        sd = _Deviations(name == "instances", r.cells.has_whole_series) if has_sd else None
        (part if name == main else part.unprinted()).table(name, grid, r, names, sd, line)


def present(
    section: SectionBuilder, outcome: Outcome[TableOptions, TableResult], study: Study
) -> None:
    options, results = outcome.options, outcome.results
    if options.rows == "algorithms" or "algorithms" in (section.chosen or ()):
        names = list(dict.fromkeys(options.statistics or ["mean_sd"]))
        grid, key = main_table(results, names, study)
        section.say("main_results")
        section.table("algorithms", grid, results, key)
    room = (_MOST_BRIEF_LINES if section.is_brief else _MOST_LINES) // len(results)
    for part, r in arrangement.parts(section, results, study):
        _present(part, options, r, study, room)


ANALYSIS = Analysis(
    options=TableOptions,
    result=TableResult,
    run=run,
    findings=findings,
    allows_for_overlap=True,
    allows_for_clusters=True,
    exhibits=Exhibits(
        main=("instances", "classes", "algorithms"),
        others=("gaps", "improved"),
        needs={"improved": "a run that beats its instance's reference value"},
    ),
    present=present,
    default=Default(45, lambda study: [TableOptions()] if _with_optimum(study) else []),
)
