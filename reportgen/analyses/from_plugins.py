"""Turning a plug-in's analysis into one that the engine can run."""

import json
import re
from collections.abc import Iterator
from dataclasses import field, fields, is_dataclass, make_dataclass
from functools import cache, partial
from pathlib import Path
from typing import Any, Literal, get_type_hints

import pandas as pd
from pydantic import create_model

from reportgen import plugins
from reportgen.analyses import arrangement
from reportgen.document.bibliography import Work
from reportgen.document.builder import Exhibits, SectionBuilder
from reportgen.document.tables import Column, numeric
from reportgen.engine.analysis import Analysis, AnyOutcome
from reportgen.engine.findings import Finding, Priority, Statement
from reportgen.engine.results import Scoped, unstored
from reportgen.engine.results_file import as_json
from reportgen.engine.scope import Scope
from reportgen.engine.study import Study
from reportgen.errors import Unsuitable
from reportgen.plugins.installed import Plugin, load, macros_in, works_of
from reportgen.spec.options import MeasuresOptions

_NAME = re.compile(r"[a-z][a-z0-9_]*")


def options_of_kind(kind: str, *bases: Any) -> Any:
    """Returns a model with the keys of these models, and the description of the first."""
    name = f"{kind.title().replace('_', '')}Options"
    constant: Any = (Literal[kind], kind)
    return create_model(name, __base__=bases, __doc__=bases[0].__doc__, kind=constant)


def _result_class(own: type) -> Any:
    """Returns a result with the plug-in's fields, which also keeps the plug-in's own object."""
    hints = get_type_hints(own, include_extras=True)
    copied = [(one.name, hints[one.name], field(repr=one.repr)) for one in fields(own)]
    every = [*copied, ("_own", Any, unstored())]
    return make_dataclass(own.__name__, every, bases=(Scoped,), frozen=True, kw_only=True)


def _columns(frame: pd.DataFrame) -> list[Column]:
    """Returns the columns, after the index if that does more than count the rows."""
    if any(frame.index.names) or not pd.api.types.is_integer_dtype(frame.index):
        frame = frame.reset_index(names=[name or "" for name in frame.index.names])
    return [
        numeric(str(header), cells.astype(object).where(cells.notna(), None).tolist())
        if cells.dtype.kind in "iuf"
        else Column(str(header), ["" if pd.isna(cell) else str(cell) for cell in cells])
        for header, cells in frame.items()
    ]


class _Adapter:
    def __init__(self, plugin: Plugin, own: plugins.Analysis[Any]) -> None:
        self.plugin, self.own = plugin, own
        self.result = _result_class(own.result)
        self.macros = macros_in(Path(own.template).read_text(encoding="utf-8"))

    def _result(self, options: MeasuresOptions, study: Study, scope: Scope) -> Scoped:
        values = pd.DataFrame(
            scope.losses * scope.sign + 0.0,  # the sum turns −0 into 0
            pd.Index(scope.data.instances.tolist()[scope.rows], name="instance"),
            pd.Index(scope.algorithms, name="algorithm"),
        )
        values.attrs["labels"] = {name: study.label(name) for name in scope.algorithms}
        measure = plugins.Measure(
            name=scope.measure,
            label=study.with_unit(scope.measure),
            direction=study.spec.measures[scope.measure].direction,
        )
        try:
            own = self.own.run(values, measure, options)
        except ValueError as error:
            raise Unsuitable(str(error)) from error
        if not isinstance(own, self.own.result):
            raise self.plugin.broken(f"`run` returned no {self.own.result.__name__}")
        copied = {one.name: getattr(own, one.name) for one in fields(own)}
        result: Scoped = self.result(
            dataset=scope.dataset, measure=scope.measure, _own=own, **copied
        )
        try:
            json.dumps(as_json(result))
        except TypeError as error:
            raise self.plugin.broken(f"its result does not fit results.json: {error}") from None
        return result

    def run(self, options: MeasuresOptions, study: Study) -> list[Scoped]:
        return study.for_each(options, options.measures, partial(self._result, options, study))

    def _statement(self, macro: str, result: Scoped) -> Statement:
        if macro not in self.macros:
            raise self.plugin.broken(f"its template has no macro `{macro}`")
        return Statement(macro, result)

    def findings(self, outcome: AnyOutcome, study: Study) -> Iterator[Finding]:
        for r in outcome.results:
            for one in self.own.findings(r._own):
                statement = self._statement(one.macro, r)
                caveats = [self._statement(macro, r) for macro in one.caveats]
                yield Finding(statement, Priority.QUESTION, r.keys, (r.measure,), caveats)

    def present(self, section: SectionBuilder, outcome: AnyOutcome, study: Study) -> None:
        for part, r in arrangement.parts(section, outcome.results, study):
            for name, table in self.own.tables.items():
                frame = table(r._own)
                if not isinstance(frame, pd.DataFrame):
                    raise self.plugin.broken(f"the table {name!r} is no DataFrame")
                part.table(name, _columns(frame), r)
            for name, draw in self.own.figures.items():
                part.figure(name, partial(_draw, draw, r._own), r)


def _draw(draw: Any, result: object, figure: Any) -> None:
    draw(figure, result)


def _flaws(plugin: Plugin, own: plugins.Analysis[Any]) -> Iterator[str]:
    for name in (plugin.name, *own.tables, *own.figures):
        if not _NAME.fullmatch(name):
            yield f"the name {name!r} is not made of small letters, digits and underscores"
    for name in own.tables.keys() & own.figures.keys():
        yield f"{name!r} names both a table and a figure"
    if not is_dataclass(own.result):
        yield "its `result` is no dataclass"
    for one in fields(own.result):
        if one.name in (*dir(Scoped), "dataset", "measure"):
            yield f"reportgen reserves the name of its result's field `{one.name}`"
    captions = [*(f"{n}_table" for n in own.tables), *(f"{n}_figure" for n in own.figures)]
    macros = macros_in(Path(own.template).read_text(encoding="utf-8"))
    for macro in ("title", "methods", *captions):
        if macro not in macros:
            yield f"its template has no macro `{macro}`"


@cache
def adapted(plugin: Plugin) -> Analysis[Any, Any]:
    """Returns the engine's form of the analysis, or raises `ReportgenError`."""
    own = load(plugin)
    try:
        if flaw := next(_flaws(plugin, own), None):
            raise plugin.broken(flaw)
        works_of(own, Work)
        adapter = _Adapter(plugin, own)
        options = options_of_kind(plugin.name, *filter(None, [own.options, MeasuresOptions]))
    except (OSError, ValueError, TypeError, NameError) as error:
        raise plugin.broken(error) from error
    names = (*own.tables, *own.figures)
    return Analysis(
        options=options,
        result=adapter.result,
        run=adapter.run,
        findings=adapter.findings,
        exhibits=Exhibits(main=names[:1], others=names[1:]),
        present=adapter.present,
    )
