"""How results for several data sets and measures share the section."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, TypeVar

from reportgen.document import formats
from reportgen.document.builder import SectionBuilder
from reportgen.document.tables import Column
from reportgen.engine.analysis import MOST_IN_FULL, Outcome
from reportgen.engine.findings import Finding, Priority, Statement
from reportgen.engine.results import Scoped
from reportgen.engine.study import Study
from reportgen.figures.style import thinned
from reportgen.stats.common import Array

_MOST_LABELS = 40
_Scoped = TypeVar("_Scoped", bound=Scoped)


def is_overview(outcome: Outcome[Any, Any]) -> bool:
    return len(outcome.results) > MOST_IN_FULL


def scope_names(results: Sequence[Any], study: Study) -> list[str]:
    """Gives what tells these results apart."""
    if len({result.dataset for result in results}) == 1:
        return [study.measure_label(r.measure) for r in results]
    if len({result.measure for result in results}) == 1:
        return [r.dataset for r in results]
    return [f"{r.dataset}, {study.measure_label(r.measure)}" for r in results]


def scope_column(results: Sequence[Any], study: Study) -> Column:
    by_dataset = len({result.dataset for result in results}) > 1
    both = by_dataset and len({result.measure for result in results}) > 1
    header = "Data set, measure" if both else "Data set" if by_dataset else "Measure"
    return Column(header, scope_names(results, study))


def parts(
    section: SectionBuilder, results: Sequence[_Scoped], study: Study
) -> Iterator[tuple[SectionBuilder, _Scoped]]:
    """A subsection for each result, unless there is only one."""
    for result, name in zip(results, scope_names(results, study), strict=True):
        yield (section.part(name, *result.keys) if len(results) > 1 else section), result


def grouped(results: Sequence[_Scoped]) -> Iterator[tuple[tuple[str, ...], list[_Scoped]]]:
    """Groups an overview by the data sets of each measure, or else all the measures together."""
    measures = list(dict.fromkeys(result.measure for result in results))
    if len(measures) in (1, len(results)):
        yield (), list(results)
        return
    for name in measures:
        yield (name,), [result for result in results if result.measure == name]


def groups(
    section: SectionBuilder, outcome: Outcome[Any, _Scoped], study: Study
) -> Iterator[tuple[SectionBuilder, list[_Scoped]]]:
    """A subsection for each of the `grouped`, unless there is only one."""
    for keys, results in grouped(outcome.results):
        yield (section.part(study.measure_label(*keys), *keys) if keys else section), results


def measures_of(results: Sequence[Scoped]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(result.measure for result in results))


def finding_on(
    result: Scoped,
    priority: Priority,
    caveats: Sequence[Statement] = (),
    has_caveats: bool = True,
    sentences: Iterable[Statement] = (),
) -> Finding:
    """An author's macros `finding` and `caveats` replace its sentences and its caveats."""
    together = Statement("caveats", result) if has_caveats else None
    statement, measures = Statement("finding", result), (result.measure,)
    return Finding(statement, priority, result.keys, measures, caveats, together, list(sentences))


def needs(of_several: Iterable[str] = (), of_few: Iterable[str] = ()) -> dict[str, str]:
    """Gives what the exhibits of an overview need, and what those need that it replaces."""
    return dict.fromkeys(of_several, "more than two data sets or measures") | dict.fromkeys(
        of_few, "at most two data sets or measures"
    )


def stacked(
    results: Sequence[Any], study: Study, build: Callable[[Any], list[Column]]
) -> list[Column]:
    """Joins the tables of several results, with each row formatted as in its own table."""
    tables, scopes = [build(result) for result in results], scope_column(results, study)
    origin = [(table, row) for table in tables for row in range(len(table[0].values))]
    names = [name for name, t in zip(scopes.values, tables, strict=True) for _ in t[0].values]
    columns = [Column(scopes.header, names)]
    for index, first in enumerate(tables[0]):
        cells = [(table[index], row) for table, row in origin]
        values = [column.values[row] for column, row in cells]
        row_formats = [column.format for column, _ in cells]
        columns.append(Column(first.header, values, first.format, row_formats=row_formats))
    return columns


def order_text(tiers: list[list[str]], study: Study) -> str:
    return formats.order([study.labels(tier) for tier in tiers])


def column(header: str, rows: Sequence[Any], name: str, each: Any = formats.number) -> Column:
    return Column(header, [getattr(row, name) for row in rows], each)


def algorithm_column(names: Sequence[str], study: Study) -> Column:
    return Column("Algorithm", study.labels(names))


def level(alpha: float) -> str:
    return formats.exact_percent(1 - alpha)


def if_legible(section: SectionBuilder, *counts: int) -> SectionBuilder:
    """Tells what a figure needs that labels this many rows or columns.

    With more, only `show` prints it.
    """
    return section if max(counts) <= _MOST_LABELS else section.unprinted()


def point_names(rows: Array, study: Study) -> list[str]:
    """Names the instances that a scatter plot of these rows draws."""
    return [study.data.instances[int(row)] for row in rows[thinned(len(rows))]]


def descriptions(
    sentences: Callable[[Any], Iterable[Statement]],
    overview: Callable[[Any], Iterable[Statement]],
    outcome: Outcome[Any, Any],
    study: Study,
) -> Iterator[Finding]:
    """Gives a finding for each result, or one for them all."""
    if is_overview(outcome):
        statement, told = Statement("overview_finding", outcome.results), overview(outcome.results)
        measures = measures_of(outcome.results)
        yield Finding(statement, Priority.DESCRIPTION, (), measures, sentences=list(told))
        return
    for result in outcome.results:
        yield finding_on(result, Priority.DESCRIPTION, (), False, sentences(result))


def tally(leaders: Iterable[Iterable[str]]) -> list[tuple[str, int]]:
    """Gives how often each algorithm is among the leaders of a result, the most frequent first."""
    return Counter(name for names in leaders for name in names).most_common()
