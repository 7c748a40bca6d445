"""A row for each instance, with the reference value and each algorithm's statistics."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Annotated, Literal

import numpy as np

from reportgen.analyses import arrangement
from reportgen.analyses.instance_pool import Pool, for_each_measure
from reportgen.analyses.optimisation import table_exhibits
from reportgen.analyses.optimisation.cells import OF_GAPS, STATISTICS
from reportgen.analyses.optimisation.table_result import TableResult, tabulate
from reportgen.document.builder import Exhibits, SectionBuilder
from reportgen.document.tables import EXTREME_ROWS, Grid
from reportgen.engine.analysis import Analysis, Default, Outcome
from reportgen.engine.findings import Finding, Priority, Statement
from reportgen.engine.study import Study
from reportgen.errors import Unsuitable
from reportgen.spec.fields import Name, Some
from reportgen.spec.markers import MeasureName, RefersTo
from reportgen.spec.options import SelectionOptions

_COLUMNS_ON_A_PAGE = 8
_MOST_LINES, _MOST_BRIEF_LINES = 220, 45  # about five pages, and one


class TableOptions(SelectionOptions):
    """Prints each algorithm's values and gaps on each instance, with averages by class."""

    kind: Literal["results_table"] = "results_table"
    measures: Some[MeasureName] | None = None
    """Default: those with an optimum, or else all that `statistics` does not name."""
    statistics: Some[Annotated[Name, RefersTo("measure", yielding=STATISTICS)]] | None = None
    """Of `best`, `worst`, `mean`, `median`, `sd`, `gap`, `best_gap`, and other measures' names."""
    rows: Literal["instances", "classes"] = "instances"
    """With `classes`, only the averages are printed."""


def _with_optimum(study: Study) -> list[str]:
    is_given = np.isfinite(study.data.facts.optimum).any()
    return [name for name in study.spec.measures if is_given and study.spec.has_optimum(name)]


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
    every = list(study.spec.measures)
    others = [name for name in every if name not in (options.statistics or ())]
    measures = options.measures or _with_optimum(study) or others or every
    return for_each_measure(study, options, measures, partial(_result, options))


def _caveats(r: TableResult) -> Iterator[Statement]:
    for macro, applies in (
        ("left_out_caveat", r.reference and r.n < r.instances),
        ("valueless_caveat", r.valueless_runs),
        ("charged_caveat", r.charged_runs),
        ("unequal_runs_caveat", r.reference and r.unequal_runs),
        ("zero_caveat", r.zero_references and not r.is_absolute),
    ):
        if applies:
            yield Statement(macro, r)
    if impossible := [one for one in r.improvements if not one.is_best_known]:
        yield Statement("beaten_caveat", r, impossible)


def findings(outcome: Outcome[TableOptions, TableResult], study: Study) -> Iterator[Finding]:
    for r in outcome.results:
        yield arrangement.finding_on(r, Priority.DESCRIPTION, list(_caveats(r)), has_caveats=False)
        if new := [one for one in r.improvements if one.is_best_known]:
            slight = [one.instance for one in new if one.is_slight]
            caveats = [Statement("slight_caveat", slight)] if slight else []
            statement = Statement("improved_finding", r, new)
            yield Finding(statement, Priority.CONTRADICTION, r.keys, (r.measure,), caveats)


def _statistics(options: TableOptions, r: TableResult, study: Study) -> list[str]:
    """By default, as many as let the algorithms stand side by side."""
    if options.statistics:
        return list(dict.fromkeys(options.statistics))
    spec = study.spec
    times = [name for name in spec.measures if spec.is_time(name) and name != r.measure][:1]
    wanted = [*["gap"] * bool(r.reference), "mean", *["best"] * (r.runs[1] > 1)]
    # In `statistics`, a measure's name wins over a statistic's.
    wanted = [name for name in wanted if name not in spec.measures] + times or [r.measure]
    kept = wanted[: max(1, _COLUMNS_ON_A_PAGE // len(r.algorithms))]
    return [name for name in dict.fromkeys(("best", "mean", "gap", *wanted)) if name in kept]


def _lines(grid: Grid) -> int:
    parts = -(-(len(grid.columns) - grid.keys) // _COLUMNS_ON_A_PAGE)
    return parts * (4 + (2 * EXTREME_ROWS + grid.summary_rows if grid.is_cut else len(grid)))


def _present(
    part: SectionBuilder, options: TableOptions, r: TableResult, study: Study, room: int
) -> None:
    names = _statistics(options, r, study)
    by_instance, by_class = table_exhibits.grids(r, names, study)
    fits = _lines(by_instance) <= room and not by_instance.is_cut
    # An author who chose the columns wants the table, however long it is.
    is_wanted = bool(options.statistics) and not part.is_brief
    main = "instances" if options.rows == "instances" and (fits or is_wanted) else "classes"
    if main == "classes" and _lines(by_class) > room and not is_wanted:
        main = "gaps"
    if part.chosen is None:
        part.say("results", r, main, options.rows)
        if part.is_brief:
            part = replace(part, chosen=(main,))
    part.table("gaps", table_exhibits.standings(r, study), r)
    if r.improvements:
        part.table("improved", table_exhibits.improvements(r, study), r)
    for name, grid in (
        ("instances", by_instance.whole if is_wanted else by_instance),
        ("classes", by_class),
    ):
        (part if name == main else part.unprinted()).table(name, grid, r, names)


def present(
    section: SectionBuilder, outcome: Outcome[TableOptions, TableResult], study: Study
) -> None:
    room = (_MOST_BRIEF_LINES if section.is_brief else _MOST_LINES) // len(outcome.results)
    for part, r in arrangement.parts(section, outcome.results, study):
        _present(part, outcome.options, r, study, room)


ANALYSIS = Analysis(
    options=TableOptions,
    result=TableResult,
    run=run,
    findings=findings,
    allows_for_overlap=True,
    exhibits=Exhibits(main=("instances", "classes"), others=("gaps", "improved")),
    present=present,
    default=Default(45, lambda study: [TableOptions()] if _with_optimum(study) else []),
)
