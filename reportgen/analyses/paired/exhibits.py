"""The tables and figures of a paired comparison."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from reportgen.analyses import arrangement
from reportgen.analyses.paired.result import (
    ComparisonOptions,
    ComparisonResult,
    Group,
    Pair,
    Standing,
)
from reportgen.document import formats
from reportgen.document.builder import SectionBuilder
from reportgen.document.notation import PLAIN, Format, Notation, typical
from reportgen.document.tables import EXTREME_ROWS, Column, Grid
from reportgen.engine.analysis import MOST_IN_FULL, Outcome
from reportgen.engine.study import Study
from reportgen.figures import paired, relations
from reportgen.stats import orders

_MOST_IN_MATRIX = 10
_MOST_IN_FOREST = 30
_MOST_PANELS = 12
_EFFECTS = {"difference": "Difference", "ratio": "Ratio", "gap": "Difference of gaps"}
_MEANS = {"difference": "Mean", "ratio": "Geometric mean", "gap": "Mean gap"}


def _notation(result: ComparisonResult, study: Study) -> Notation:
    """Gaps are percentages whatever the measure is, and ratios have no unit."""
    by_scale = {"gap": Notation(percent=True), "ratio": PLAIN}
    return by_scale.get(result.scale, study.notation(result.measure))


def _effect_format(result: ComparisonResult, pairs: Sequence[Pair | None], study: Study) -> Format:
    estimates = [p.estimate for p in pairs if p and p.estimate is not None]
    spread = typical([(p.interval[1] - p.interval[0]) / 2 for p in pairs if p and p.interval])
    if result.scale != "ratio":
        return _notation(result, study).supported(estimates, spread, is_difference=True)
    distance = typical([abs(estimate - 1) for estimate in estimates])
    return partial(formats.factor, resolution=min(1, distance, 10 * spread))


def _mean_format(result: ComparisonResult, study: Study) -> Format:
    """The means get the digits at which the algorithms differ."""
    means = [one.mean for one in result.algorithms if one.mean is not None]
    notation = _notation(result, study) if result.scale == "gap" else study.notation(result.measure)
    halves = [(p.interval[1] - p.interval[0]) / 2 for p in result.rivals if p.interval]
    spread = typical(halves)
    if result.scale == "ratio":  # the smaller means need digits too
        sizes = [p.estimate or 1 for p in result.rivals if p.interval]
        spread = typical(np.divide(halves, sizes)) * max(min(means, default=0), typical(means) / 10)
    each = notation.supported(means, min(spread, typical([np.ptp(means or [0])])))
    return lambda mean: each(mean) + ("%" if notation.percent and mean is not None else "")


def _pair_columns(
    result: ComparisonResult, pairs: Sequence[Pair | None], study: Study
) -> list[Column]:
    """None stands for the reference's own row."""
    each = _effect_format(result, pairs, study)
    p_value = partial(formats.p_value, alpha=result.alpha)
    return [
        Column(
            "Wins / ties / losses",
            [(p and f"{p.wins:,} / {p.ties:,} / {p.losses:,}") or formats.NONE for p in pairs],
            str,
        ),
        Column(_EFFECTS[result.scale], [p and p.estimate for p in pairs], each),
        Column(
            f"{arrangement.level(result.alpha)} interval",
            [p and p.interval for p in pairs],
            formats.bracketed(each),
        ),
        Column(
            "Holm p", [p.p_value if p and p.n else None for p in pairs], p_value, is_p_value=True
        ),
    ]


def _qualified(result: ComparisonResult, pair: Pair, words: str) -> str:
    """A verdict stands alone only if the interval of the mean bears it out."""
    return words if result.is_clear(pair) else f"{words} by ranks"


def _against_reference(result: ComparisonResult, pairs: Sequence[Pair]) -> dict[str, Pair]:
    """Turn each pair to be seen from the rival, in the order of the rivals' places."""
    own = {p.other_than(result.reference): p for p in pairs if result.reference in (p.a, p.b)}
    names = (one.algorithm for one in result.algorithms if one.algorithm in own)
    return {name: own[name].seen_from(name, result.scale) for name in names}


def _verdict(result: ComparisonResult, pair: Pair | None) -> str | None:
    if pair is None:
        return "control" if result.control else "reference"
    return pair.better and _qualified(result, pair, "better" if pair.better == pair.a else "worse")


def _solved(result: ComparisonResult, rows: Sequence[Standing]) -> Column:
    """Say out of how many, where the algorithms did not all run the same number."""
    values = result.values
    counts = (np.isfinite(values.values) | values.failed).sum(axis=0).tolist()
    ran = dict(zip(result.compared, counts, strict=False))
    if len(set(ran.values())) == 1:
        return arrangement.column("Solved", rows, "solved")
    return Column("Solved", [f"{row.solved:,} of {ran[row.algorithm]:,}" for row in rows], str)


def _against(result: ComparisonResult, study: Study, has_failures: bool) -> list[Column]:
    rows = sorted(result.algorithms, key=lambda one: one.algorithm != result.reference)
    by_name = _against_reference(result, result.pairs)
    pairs = [by_name.get(row.algorithm) for row in rows]
    return [
        arrangement.algorithm_column([row.algorithm for row in rows], study),
        Column(_MEANS[result.scale], [row.mean for row in rows], _mean_format(result, study)),
        *([_solved(result, rows)] if has_failures else []),
        *_pair_columns(result, pairs, study),
        Column("Verdict", [_verdict(result, pair) for pair in pairs]),
    ]


def _show_against(
    section: SectionBuilder, results: Sequence[ComparisonResult], study: Study
) -> None:
    has_failures = any(result.found.has_failure.any() for result in results)
    build = partial(_against, study=study, has_failures=has_failures)
    columns = build(results[0]) if len(results) == 1 else arrangement.stacked(results, study, build)
    if len({result.scale for result in results}) > 1:
        neutral = dict.fromkeys(_EFFECTS.values(), "Effect") | dict.fromkeys(
            _MEANS.values(), "Mean"
        )
        columns = [replace(one, header=neutral.get(one.header, one.header)) for one in columns]
    starts = np.cumsum([0, *(len(result.algorithms) for result in results[:-1])]).tolist()
    # Against itself, a reference has no wins and no effect.
    no_effect = {at: int(r.scale == "ratio") for at, r in zip(starts, results, strict=True)}
    for at, values in ((-5, dict.fromkeys(starts, 0)), (-4, no_effect), (-3, no_effect)):
        columns[at] = replace(columns[at], sorts_as=values)
    keys = 2 if len(results) > 1 else 1
    section.table(
        "against", Grid(columns, keys, rules=starts[1:], most_rows=2 * EXTREME_ROWS), results
    )


def _pairs_table(result: ComparisonResult, pairs: Sequence[Pair], study: Study) -> list[Column]:
    return [
        Column("a", study.labels([pair.a for pair in pairs])),
        Column("b", study.labels([pair.b for pair in pairs])),
        *_pair_columns(result, pairs, study),
        Column(
            "Better", [p.better and _qualified(result, p, study.label(p.better)) for p in pairs]
        ),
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
    reference, measure = study.label(result.reference), study.measure_label(result.measure)
    is_percent = study.notation(result.measure).percent
    amount = f"{measure} (percentage points)" if is_percent else study.with_unit(result.measure)
    return {
        "difference": f"mean difference from {reference} in {amount}",
        "ratio": f"geometric mean ratio to {reference} in {measure}",
        "gap": f"mean gap minus that of {reference} (percentage points)",
    }[result.scale]


def _show_forest(part: SectionBuilder, result: ComparisonResult, study: Study) -> None:
    pairs = [p for p in _against_reference(result, result.pairs).values() if p.interval]
    if shown := pairs[:_MOST_IN_FOREST]:
        effects = np.array([[p.estimate, *(p.interval or ())] for p in shown])
        draw = partial(
            paired.forest,
            series=study.series([pair.a for pair in shown]),
            effects=_notation(result, study).factor * effects,
            significant=[bool(pair.better) for pair in shown],
            label=_effect_label(result, study),
            is_ratio=result.scale == "ratio",
        )
        own = part if len(result.compared) > 2 else part.unprinted()
        own.figure("forest", draw, result, len(shown), len(pairs))


def _cloud(result: ComparisonResult, pair: list[str], study: Study) -> paired.Cloud:
    columns, every = result.columns_of(*pair), result.values
    if result.scale == "gap":
        values = 100 * every.scaled[:, columns]
    else:
        values = study.notation(result.measure).factor * every.values[:, columns]
    rows = np.flatnonzero(np.isfinite(values).all(axis=1))
    failed = every.failed[:, columns][rows].sum(axis=1) > 0
    names = arrangement.point_names(result.rows[rows], study)
    return paired.Cloud(study.series(pair), values[rows], failed, names)


def _show_scatter(part: SectionBuilder, result: ComparisonResult, study: Study) -> None:
    """Two algorithms get one plot. More get a panel for each rival, if `show` asks for it."""
    rivals = [p.other_than(result.reference) for p in result.rivals if p.n_valued]
    label = (
        "gap (%)"
        if result.scale == "gap"
        else study.notation(result.measure).heading(study.measure_label(result.measure))
    )
    axes: dict[str, Any] = {"label": label, "is_ratio": result.scale == "ratio"}
    if len(result.compared) == 2 and rivals:
        cloud = _cloud(result, result.compared, study)
        part.figure("scatter", partial(paired.scatter, **vars(cloud), **axes), result)
    elif rivals and part.unprinted().prints("scatter"):
        clouds = [_cloud(result, [result.reference, one], study) for one in rivals[:_MOST_PANELS]]
        draw = partial(paired.panels, clouds=clouds, **axes)
        part.figure("scatter", draw, result, len(clouds), len(rivals), caption="panels_figure")


def _show_matrix(part: SectionBuilder, result: ComparisonResult, study: Study) -> None:
    each, order = _effect_format(result, result.pairs, study), _by_place(result)
    cells = {}
    for pair in result.pairs:
        p = pair.seen_from(min(pair.a, pair.b, key=order.index), result.scale)
        p_value = "p" + formats.p_equals(p.p_value, result.alpha) if p.n else "no test"
        text = f"{each(p.estimate)}\n{p.wins}/{p.ties}/{p.losses}\n{p_value}"
        cells[order.index(p.a), order.index(p.b)] = text, (p.better == p.a) - (p.better == p.b)
    part.figure("matrix", partial(paired.matrix, series=study.series(order), cells=cells), result)


def _by_place(result: ComparisonResult) -> list[str]:
    return [one.algorithm for one in result.algorithms]


def _show_diagram(part: SectionBuilder, result: ComparisonResult, study: Study) -> None:
    names = _by_place(result)
    index = {name: at for at, name in enumerate(names)}
    places = np.array([one.mean_place for one in result.algorithms])
    beats = np.zeros((len(names), len(names)), dtype=bool)
    for pair in result.pairs:
        if pair.better and pair.worse:
            beats[index[pair.better], index[pair.worse]] = True
    misstated = [(names[a], names[b]) for a, b in np.argwhere(orders.spanned(beats, places))]
    draw = partial(
        relations.critical_difference,
        series=study.series(names),
        mean_ranks=places,
        beats=beats,
        difference=None,
    )
    part.figure("diagram", draw, result, misstated)


def _show_figures(part: SectionBuilder, result: ComparisonResult, study: Study) -> None:
    count = len(result.compared)
    has_all_pairs = count == 2 or not result.control
    _show_forest(part, result, study)
    _show_scatter(part, result, study)
    if has_all_pairs and 2 < count <= _MOST_IN_MATRIX:
        _show_matrix(part, result, study)
    if has_all_pairs and result.n_complete and part.unprinted().prints("diagram"):
        _show_diagram(part, result, study)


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
        is_shown_above = result.control or len(result.compared) == 2
        grid = Grid(_pairs_table(result, result.pairs, study), keys=2, most_rows=60)
        (part.unprinted() if is_shown_above else part).table("pairs", grid, result)
        for name, header, groups in (
            ("datasets", "Data set", result.by_dataset),
            ("classes", "Class", result.by_class),
        ):
            if groups:
                part.table(name, _groups_table(result, groups, header, study), result)
