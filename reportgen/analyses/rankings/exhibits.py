"""The tables and figures of one ranking."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from reportgen.analyses import arrangement
from reportgen.analyses.rankings.ranking import Ranking, TukeyPair
from reportgen.document import formats
from reportgen.document.builder import SectionBuilder
from reportgen.document.notation import PLAIN, Notation
from reportgen.document.tables import Column, Grid, intervals, numeric, p_values
from reportgen.engine.study import Study
from reportgen.figures import relations
from reportgen.stats import orders
from reportgen.stats.common import Array

_MOST_INTERVALS = 8  # algorithms; with more, a matrix replaces the intervals


def rank_grid(results: Sequence[Any], names: list[str]) -> Array:
    return np.array([[result.ranks[name] for name in names] for result in results], dtype=float)


def rank_table(result: Ranking, estimates: Column, study: Study) -> list[Column]:
    """`estimates` are in the order of `result.best_first`."""
    names = result.best_first
    return [
        arrangement.algorithm_column(names, study),
        estimates,
        Column("Rank", [result.ranks[name] for name in names], formats.number),
        Column("Letters", [result.letters[name] for name in names]),
    ]


def _notation(result: Any, study: Study) -> Notation:
    """A transformed measure is no longer in its own unit."""
    is_raw = getattr(result, "transform", None) == "none"
    return study.notation(result.measure) if is_raw else PLAIN


def means_table(result: Any, study: Study) -> list[Column]:
    step = min((pair.se for pair in result.pairs if pair.se), default=None)
    means = [result.means[name] for name in result.best_first]
    return rank_table(result, numeric("Mean", means, step, _notation(result, study)), study)


def pair_table(result: Ranking, study: Study) -> list[Column]:
    pairs: Sequence[Any] = result.pairs
    is_tukey = isinstance(pairs[0], TukeyPair)
    step = min((pair.se for pair in pairs if pair.se), default=None) if is_tukey else None
    estimates, notation = [pair.estimate for pair in pairs], _notation(result, study)
    columns = [
        Column("a", study.labels([pair.a for pair in pairs])),
        Column("b", study.labels([pair.b for pair in pairs])),
        numeric("a − b", estimates, step, notation)
        if is_tukey
        else Column("a − b", estimates, formats.two_decimals),
    ]
    if is_tukey:
        columns += [
            numeric("SE", [pair.se for pair in pairs], step, notation),
            arrangement.column("df", pairs, "df", partial(formats.number, digits=3)),
            intervals(
                f"{arrangement.level(result.alpha)} interval",
                [p.interval for p in pairs],
                step,
                notation,
            ),
        ]
    verdicts = [
        "(equivalent)" if is_tukey and p.equivalent else p.better and study.label(p.better)
        for p in pairs
    ]
    adjusted = p_values("Adjusted p", [pair.p_value for pair in pairs], result.alpha)
    return [*columns, adjusted, Column("Better", verdicts)]


def sorted_relation(result: Ranking, study: Study) -> dict[str, Any]:
    order = [result.compared.index(name) for name in result.best_first]
    return {"series": study.series(result.best_first), "beats": result.beats[np.ix_(order, order)]}


def show_contrasts(
    section: SectionBuilder, result: Any, study: Study, label: str, margin: float | None = None
) -> None:
    """Show the pairs of a Tukey ranking as a table, as intervals or a matrix, and as a diagram."""
    section.table("pairs", Grid(pair_table(result, study), keys=2), result)
    relation = sorted_relation(result, study)
    section = arrangement.if_legible(section, len(result.compared))
    if len(result.compared) > _MOST_INTERVALS or max(map(len, study.labels(result.compared))) > 24:
        section.figure(
            "matrix", partial(relations.matrix, **relation), result, formerly=("intervals",)
        )
    else:
        notation = _notation(result, study)
        scaled = notation.scaled
        rows = [
            (
                f"{study.label(p.a)} − {study.label(p.b)}",
                scaled(p.estimate),
                (scaled(p.interval[0]), scaled(p.interval[1])),
                bool(p.better),
            )
            for p in result.pairs
        ]
        if notation.percent:
            label, margin = f"{study.measure_label(result.measure)} (points)", scaled(margin)
        draw = partial(
            relations.contrasts, rows=rows, label=f"difference in {label}", margin=margin
        )
        section.figure("intervals", draw, result, margin, formerly=("matrix",))
    if result.significant and orders.is_transitive(result.beats):
        section.figure("hasse", partial(relations.hasse, **relation), result)
