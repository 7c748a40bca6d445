"""The tables and figures of a paired comparison."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from reportgen.analyses import arrangement
from reportgen.analyses.paired.result import ComparisonOptions, ComparisonResult, Group, Pair
from reportgen.document import formats
from reportgen.document.builder import SectionBuilder
from reportgen.document.tables import EXTREME_ROWS, Column, Grid
from reportgen.engine.analysis import MOST_IN_FULL, Outcome
from reportgen.engine.study import Study
from reportgen.figures import paired

_MOST_IN_MATRIX = 10
_MOST_IN_FOREST = 30
_EFFECTS = {"difference": "Difference", "ratio": "Ratio", "gap": "Difference of gaps"}
_MEANS = {"difference": "Mean", "ratio": "Geometric mean", "gap": "Mean gap"}


def _effect_format(result: ComparisonResult, pairs: Sequence[Pair | None]) -> Callable[[Any], str]:
    """Gaps differ by percentage points."""
    if result.scale == "gap":
        return lambda value: formats.number(value and 100 * value, 3)
    if result.scale == "difference":
        return partial(formats.number, digits=3)
    nearest = min(
        (abs(p.estimate - 1) for p in pairs if p and p.estimate and p.estimate != 1), default=1
    )
    return partial(formats.factor, resolution=nearest)


def _pair_columns(result: ComparisonResult, pairs: Sequence[Pair | None]) -> list[Column]:
    """None stands for the reference's own row."""
    each = _effect_format(result, pairs)
    p_value = partial(formats.p_value, alpha=result.alpha)
    return [
        Column(
            "Wins / ties / losses",
            [(p and f"{p.wins:,} / {p.ties:,} / {p.losses:,}") or "" for p in pairs],
            str,
        ),
        Column(_EFFECTS[result.scale], [p and p.estimate for p in pairs], each),
        Column(
            f"{arrangement.level(result.alpha)} interval",
            [p and p.interval for p in pairs],
            formats.bracketed(each),
        ),
        Column("Holm p", [p and p.p_value for p in pairs], p_value, is_p_value=True),
    ]


def _against_reference(result: ComparisonResult, pairs: Sequence[Pair]) -> dict[str, Pair]:
    """Each seen from the other algorithm, by its mean place."""
    own = {p.other_than(result.reference): p for p in pairs if result.reference in (p.a, p.b)}
    names = (one.algorithm for one in result.algorithms if one.algorithm in own)
    return {name: own[name].seen_from(name, result.scale) for name in names}


def _against(result: ComparisonResult, study: Study, has_failures: bool) -> list[Column]:
    rows = sorted(result.algorithms, key=lambda one: one.algorithm != result.reference)
    by_name = _against_reference(result, result.pairs)
    pairs = [by_name.get(row.algorithm) for row in rows]
    means = [row.mean for row in rows]
    mean = (
        formats.relative
        if result.scale == "gap"
        else partial(formats.number, digits=formats.digits_apart(means))
    )
    verdicts = [
        ("control" if result.control else "reference")
        if not p
        else p.better and ("better" if p.better == p.a else "worse")
        for p in pairs
    ]
    return [
        arrangement.algorithm_column([row.algorithm for row in rows], study),
        Column(_MEANS[result.scale], means, mean),
        *([arrangement.column("Solved", rows, "solved")] if has_failures else []),
        *_pair_columns(result, pairs),
        Column("Verdict", verdicts),
    ]


def _show_against(
    section: SectionBuilder, results: Sequence[ComparisonResult], study: Study
) -> None:
    has_failures = any(result.values.failed.any() for result in results)
    build = partial(_against, study=study, has_failures=has_failures)
    columns = build(results[0]) if len(results) == 1 else arrangement.stacked(results, study, build)
    if len({result.scale for result in results}) > 1:
        neutral = dict.fromkeys(_EFFECTS.values(), "Effect") | dict.fromkeys(
            _MEANS.values(), "Mean"
        )
        columns = [replace(one, header=neutral.get(one.header, one.header)) for one in columns]
    rules = np.cumsum([len(result.algorithms) for result in results[:-1]]).tolist()
    grid = Grid(columns, keys=1 + (len(results) > 1), rules=rules, most_rows=2 * EXTREME_ROWS)
    section.table("against", grid, results)


def _pairs_table(result: ComparisonResult, pairs: Sequence[Pair], study: Study) -> list[Column]:
    return [
        Column("a", study.labels([pair.a for pair in pairs])),
        Column("b", study.labels([pair.b for pair in pairs])),
        *_pair_columns(result, pairs),
        Column("Better", [pair.better and study.label(pair.better) for pair in pairs]),
    ]


def _groups_table(result: ComparisonResult, groups: list[Group], header: str, study: Study) -> Grid:
    rows = [
        (group.name, pair)
        for group in groups
        for pair in _against_reference(result, group.pairs).values()
    ]
    names = Column(header, [name for name, _ in rows])
    first, _, *rest = _pairs_table(result, [pair for _, pair in rows], study)
    return Grid([names, replace(first, header="Algorithm"), *rest], keys=2, most_rows=60)


def _effect_label(result: ComparisonResult, study: Study) -> str:
    reference = study.label(result.reference)
    return {
        "difference": f"mean difference from {reference} in {study.with_unit(result.measure)}",
        "ratio": f"geometric mean ratio to {reference} in {study.measure_label(result.measure)}",
        "gap": f"mean gap minus that of {reference} (percentage points)",
    }[result.scale]


def _show_figures(part: SectionBuilder, result: ComparisonResult, study: Study) -> None:
    names, factor = result.compared, 100 if result.scale == "gap" else 1
    pairs = [p for p in _against_reference(result, result.pairs).values() if p.interval]
    if pairs:
        shown = pairs[:_MOST_IN_FOREST]
        draw = partial(
            paired.forest,
            series=study.series([pair.a for pair in shown]),
            effects=factor * np.array([[p.estimate, *(p.interval or ())] for p in shown]),
            significant=[bool(pair.better) for pair in shown],
            label=_effect_label(result, study),
            is_ratio=result.scale == "ratio",
        )
        own = part if len(names) > 2 else part.unprinted()
        own.figure("forest", draw, result, len(shown), len(pairs))
    if len(names) == 2 and result.n_valued:
        values = factor * result.values.scaled if result.scale == "gap" else result.values.values
        rows = np.flatnonzero(np.isfinite(values).all(axis=1))
        draw = partial(
            paired.scatter,
            series=study.series(names),
            values=values[rows],
            failed=result.values.failed[rows].sum(axis=1) > 0,
            names=arrangement.point_names(result.rows[rows], study),
            label="gap (%)" if result.scale == "gap" else study.with_unit(result.measure),
            is_ratio=result.scale == "ratio",
        )
        part.figure("scatter", draw, result)
    if 2 < len(names) <= _MOST_IN_MATRIX and not result.control:
        each, order = (
            _effect_format(result, result.pairs),
            [one.algorithm for one in result.algorithms],
        )
        cells = {}
        for pair in result.pairs:
            p = pair.seen_from(min(pair.a, pair.b, key=order.index), result.scale)
            p_value = "p" + formats.p_equals(p.p_value, result.alpha)
            text = f"{each(p.estimate)}\n{p.wins}/{p.ties}/{p.losses}\n{p_value}"
            cells[order.index(p.a), order.index(p.b)] = text, (p.better == p.a) - (p.better == p.b)
        part.figure(
            "matrix", partial(paired.matrix, series=study.series(order), cells=cells), result
        )


def present(
    section: SectionBuilder, outcome: Outcome[ComparisonOptions, ComparisonResult], study: Study
) -> None:
    results = outcome.results
    _show_against(section, results, study)
    for part, result in arrangement.parts(section, results, study):
        part.say("results", result, section.label)
        if len(results) > MOST_IN_FULL:
            part = part.unprinted()
        _show_figures(part, result, study)
        is_shown_above = result.control or len(result.compared) <= _MOST_IN_MATRIX
        grid = Grid(_pairs_table(result, result.pairs, study), keys=2, most_rows=60)
        (part.unprinted() if is_shown_above else part).table("pairs", grid, result)
        for name, header, groups in (
            ("datasets", "Data set", result.by_dataset),
            ("classes", "Class", result.by_class),
        ):
            if groups:
                part.table(name, _groups_table(result, groups, header, study), result)
