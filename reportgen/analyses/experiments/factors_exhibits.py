"""The ablation table, and the tables and figures of effects."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from reportgen.analyses import arrangement
from reportgen.analyses.experiments.factors_result import (
    Configuration,
    Contrast,
    FactorsOptions,
    FactorsResult,
)
from reportgen.analyses.experiments.levels import column_of, setting, shown
from reportgen.document import formats
from reportgen.document.builder import SectionBuilder
from reportgen.document.notation import PLAIN, Format, Notation, typical
from reportgen.document.tables import Column, Grid, mean_sd_cells, p_values
from reportgen.engine.analysis import Outcome
from reportgen.engine.study import Study
from reportgen.figures.paired import forest
from reportgen.figures.style import Series
from reportgen.figures.sweeps import sweep
from reportgen.names import natural_key
from reportgen.stats.common import tied

_MOST_ROWS = 30
_MOST_PANELS = 12
_EFFECTS = {"difference": "Difference", "ratio": "Ratio", "gap": "Difference of gaps (points)"}


def _signed(each: Format) -> Format:
    return lambda value: ("+" if value and value > 0 else "") + each(value)


def _measure_header(r: FactorsResult, study: Study) -> str:
    return study.notation(r.measure).header(study.with_unit(r.measure))


def _ablation(r: FactorsResult, study: Study) -> Grid:
    def place(row: Configuration) -> Any:
        by_mean = np.inf if row.mean is None else r.pool.sign * row.mean
        changes = [(level != r.base[one], natural_key(level)) for one, level in row.levels.items()]
        return by_mean if r.is_sweep else (sum(is_new for is_new, _ in changes), changes[::-1])

    rows, notation = sorted(r.configurations, key=place), study.notation(r.measure)
    means, sds, changes = np.array([[o.mean, o.sd, o.change] for o in rows], dtype=float).T
    spread = min(typical(sds), typical(np.abs(changes)), typical(np.diff(np.sort(means))) * 10)
    each = notation.supported(means, spread)
    is_best = tied(means, r.of(r.best).mean if r.best else np.nan).tolist()
    cells = mean_sd_cells(means.tolist(), sds.tolist(), [each] * len(rows))
    is_named = any(
        f"{factor}=" not in row.algorithm for row in rows for factor in study.spec.factors
    )
    names = [Column("Configuration", study.labels([row.algorithm for row in rows]))]
    keys = names if is_named and "algorithm" not in r.base else []
    columns = [
        *keys,
        *(column_of(factor, [row.levels[factor] for row in rows]) for factor in r.base),
        Column(_measure_header(r, study), cells, str, is_best),
    ]
    raw = [
        *keys,
        *(Column(factor, [row.levels[factor] for row in rows]) for factor in r.base),
        *(arrangement.column(name.capitalize(), rows, name) for name in ("mean", "sd")),
    ]
    further = []
    if np.isfinite(changes).any() and not r.is_sweep:
        values = [None if row.algorithm == r.base_configuration else row.change for row in rows]
        further.append(Column("Change", values, _signed(notation.supported(changes, spread, True))))
    if any(row.failed for row in rows):
        further.append(arrangement.column("Failed runs", rows, "failed"))
    return Grid(
        columns + further, keys=len(keys) or len(r.base), raw=raw + further, most_rows=_MOST_ROWS
    )


def _notation(r: FactorsResult, study: Study) -> Notation:
    return {"difference": study.notation(r.measure), "gap": Notation(percent=True)}.get(
        r.scale, PLAIN
    )


def _test_columns(r: FactorsResult, rows: Sequence[Contrast], study: Study) -> list[Column]:
    notation, estimates = _notation(r, study), [row.estimate for row in rows]
    ends = [row.interval for row in rows]
    spread = typical([high - low for low, high in filter(None, ends)])
    each = notation.supported(estimates, spread, is_difference=True)
    header = _EFFECTS[r.scale]
    columns = [
        arrangement.column("Contexts", rows, "contexts"),
        arrangement.column("n", rows, "n"),
        Column(notation.header(header) if r.scale == "difference" else header, estimates, each),
    ]
    if any(ends):
        columns += [
            Column(f"{arrangement.level(r.alpha)} interval", ends, formats.bracketed(each)),
            p_values("Holm p", [row.p_value for row in rows], r.alpha),
        ]
    return columns


def _effects(r: FactorsResult, study: Study) -> Grid:
    def levels(header: str, name: str) -> Column:
        values = (getattr(one, name) for one in r.effects)
        return Column(header, [None if level is None else shown(level) for level in values])

    keys = [Column("Factor", [one.factor for one in r.effects]), levels("Level", "level")]
    verdicts = [levels("Better", "better")] if r.tested else []
    columns = [*keys, levels("Base", "base"), *_test_columns(r, r.effects, study), *verdicts]
    return Grid(columns, keys=2, most_rows=_MOST_ROWS)


def _interactions(r: FactorsResult, study: Study) -> Grid:
    rows = sorted(r.interactions, key=lambda one: not r.is_significant(one))
    keys = [
        Column("Effect of", [setting(one.factor, one.level) for one in rows]),
        Column("With", [setting(one.other_factor, one.other_level) for one in rows]),
    ]
    return Grid([*keys, *_test_columns(r, rows, study)], keys=2, most_rows=_MOST_ROWS)


def _forest(r: FactorsResult, study: Study, label: str) -> Callable[[Any], None]:
    sizes = np.array([[one.estimate, *(one.interval or ())] for one in r.tested])
    return partial(
        forest,
        series=[Series(f"{e.factor}: {shown(e.base)} → {shown(e.level)}", 0) for e in r.tested],
        effects=_notation(r, study).factor * sizes,
        significant=[one.better is not None for one in r.tested],
        label=label,
        is_ratio=r.scale == "ratio",
    )


def _sweep(r: FactorsResult, study: Study) -> Callable[[Any], None]:
    rows = [row for row in r.configurations if row.mean is not None]
    varied = [factor for factor in r.base if len({row.levels[factor] for row in rows}) > 1]
    return partial(
        sweep,
        levels={
            f: [row.levels[f] for row in rows] for f in (varied or list(r.base))[:_MOST_PANELS]
        },
        values=study.notation(r.measure).factor * np.array([row.mean for row in rows]),
        best=[row.algorithm for row in rows].index(r.best or ""),
        label=_measure_header(r, study),
    )


def _main_exhibit(r: FactorsResult) -> str:
    return "sweep" if r.is_sweep and r.best else "ablation"


def present(
    section: SectionBuilder, outcome: Outcome[FactorsOptions, FactorsResult], study: Study
) -> None:
    for part, r in arrangement.parts(section, outcome.results, study):
        is_plotted = _main_exhibit(r) == "sweep"
        part.say("results", r)
        table = part.unprinted() if is_plotted and part.is_brief else part
        table.table("ablation", _ablation(r, study), r)
        if r.best:
            wanted = is_plotted or not (r.effects or part.is_brief)
            (part if wanted else part.unprinted()).figure("sweep", _sweep(r, study), r)
        if r.tested:
            draw = _forest(r, study, part.words("axis", r))
            arrangement.if_legible(part, len(r.tested)).figure("forest", draw, r)
        if r.effects:
            (part.unprinted() if r.is_sweep else part).table("effects", _effects(r, study), r)
        if r.interactions:
            own = part if r.tested else part.unprinted()
            own.table("interactions", _interactions(r, study), r)


def at_a_glance(
    section: SectionBuilder, outcome: Outcome[FactorsOptions, FactorsResult], study: Study
) -> None:
    first = outcome.results[0]
    section.move_here(outcome.name, _main_exhibit(first), *first.keys)
