"""The tables that list the data."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from reportgen.data.labels import Labels
from reportgen.data.observations import Observations
from reportgen.data.summary import Provenance
from reportgen.document import formats
from reportgen.document.builder import SectionBuilder
from reportgen.document.notation import Format, Notation, fixed_gap, typical
from reportgen.document.tables import Column, Grid
from reportgen.engine.running import Evaluation
from reportgen.engine.study import Study
from reportgen.stats.common import Array
from reportgen.stats.gaps import gaps_to

_NO_VALUE = "unsolved"
_MARKS = ("", "†", "‡")  # for a value without its unsolved runs, and for one with them
_MOST_NAMED = 10  # algorithms in one cell


@dataclass(frozen=True)
class _OnDemand:
    """Computes a column's rows one by one, since only the printed ones may ever be needed."""

    length: int
    at: Callable[[int], Any]

    def __len__(self) -> int:
        return self.length

    def __getitem__(self, row: int) -> Any:
        if row >= self.length:
            raise IndexError(row)
        return self.at(row)


def show_files(section: SectionBuilder, provenance: Provenance) -> None:
    files = provenance.files
    table = [
        Column("File", [file.name for file in files]),
        Column("Rows read", [file.rows for file in files], formats.number),
        Column("SHA-256", [file.sha256 for file in files]),
    ]
    section.table("files", table)


def _instance_columns(data: Observations, rows: Array | slice) -> list[Column]:
    def names(labels: Labels) -> Labels:
        return Labels(labels.codes[rows], labels.names)

    instance = Column("Instance", names(data.instances))
    if len(data.datasets) > 1:
        return [Column("Data set", names(data.runs.datasets)), instance]
    return [instance]


def _incidents(evaluation: Evaluation) -> Iterator[tuple[str, Array]]:
    """Give what befell values, each with the number of runs in every cell."""
    data, several = evaluation.study.data, len(evaluation.spec.measures) > 1
    if (absent := data.run_counts == 0).any():
        yield "not run", absent
    for word in evaluation.summary.unsolved:
        yield f"“{word}”", data.count(~data.solved & data.status.where(word.__eq__))
    for one in evaluation.summary.measures:
        if one.missing_runs:
            word = f"no {evaluation.study.measure_label(one.measure)}" if several else "no value"
            yield word, data.count(data.events(one.measure).missing)


def _show_incidents(section: SectionBuilder, evaluation: Evaluation) -> None:
    study, incidents = evaluation.study, list(_incidents(evaluation))
    if not incidents:
        return
    rows = np.flatnonzero(np.logical_or.reduce([counts.any(axis=1) for _, counts in incidents]))
    labels, repeats = study.labels(study.data.algorithms), study.data.has_repeats

    def account(most: int, row: int) -> str:
        found = defaultdict(list)
        for word, counts in incidents:
            cells = counts[rows[row]]
            show_runs = repeats and cells.dtype != bool
            who = [
                f"{labels[i]} (×{cells[i]})" if show_runs else labels[i]
                for i in np.flatnonzero(cells)
            ]
            if who:
                is_all = len(who) == len(labels) > 2 and not show_runs
                more = f" and {len(who) - most:,} more" if len(who) > most else ""
                found["all" if is_all else ", ".join(who[:most]) + more].append(word)
        return "; ".join(f"{', '.join(words)}: {who}" for who, words in found.items())

    keys = _instance_columns(study.data, rows)
    printed, raw = (
        [*keys, Column("Runs", _OnDemand(len(rows), partial(account, most)))]
        for most in (_MOST_NAMED, len(labels))
    )
    section.table("incidents", Grid(printed, raw=raw))


def _analyses_columns(study: Study, measure: str) -> list[Column]:
    columns = {
        column.header: column
        for outcome in study.outcomes.values()
        for column in outcome.analysis.instance_columns(outcome, study, measure)
    }
    return list(columns.values())


def _value_format(values: Array, notation: Notation) -> Format:
    """Choose the decimals that tell the algorithms apart on a typical instance."""
    sample = values[:: len(values) // 1000 + 1]
    sample = np.where(np.isfinite(sample), sample, np.nan)
    step = typical(np.fmax.reduce(sample, axis=1) - np.fmin.reduce(sample, axis=1))
    sizes = np.abs(sample[np.abs(sample) > 0])
    each = notation.column(sample, min(step, sizes.min(initial=1e300)))
    return partial(_percent, each) if notation.percent else each


def _percent(each: Format, value: float) -> str:
    return each(value) + ("" if np.isnan(value) else "%")


def _value_columns(values: Array, each: Format, marks: Array, study: Study) -> list[Column]:
    """`marks` holds a place in `_MARKS` for each value."""

    def cell(mark: int, value: float) -> str:
        return _NO_VALUE if np.isinf(value) else each(value) + _MARKS[mark]

    def row_formats(own: Array) -> Any:
        return _OnDemand(len(own), lambda row: partial(cell, own[row]))

    return [
        Column(label, values[:, index], each, row_formats=row_formats(marks[:, index]))
        for index, label in enumerate(study.labels(study.data.algorithms))
    ]


def _gap_columns(values: Array, marks: Array, measure: str, study: Study) -> list[Column]:
    """Give the gaps to the optimum. Where that is 0 they are absolute, so none are offered."""
    data, sign = study.data, study.spec.measures[measure].sign
    optimum = data.optimum(measure)[:, None]
    is_relative = np.isfinite(optimum) & (optimum != 0) & (data.facts.optimum[:, None] != 0)
    if not (study.spec.has_optimum(measure) and is_relative.any()):
        return []
    gaps = gaps_to(sign * values, sign * np.where(is_relative, optimum, np.nan), ~is_relative)
    each = partial(_percent, lambda gap: fixed_gap(100 * gap, 2))
    return _value_columns(np.where(np.isinf(values), np.inf, gaps), each, marks, study)


def show_values(section: SectionBuilder, evaluation: Evaluation) -> None:
    study = evaluation.study
    data = study.data
    _show_incidents(section, evaluation)
    has_unsolved = data.count(~data.solved) > 0
    for measure in study.spec.measures:
        scores = data.scores(measure)
        values = np.where(np.isinf(scores.losses) & np.isnan(scores.values), np.inf, scores.values)
        keys, derived = _instance_columns(data, slice(None)), _analyses_columns(study, measure)
        known = np.isfinite(values)
        marks = np.select([known & np.isinf(scores.losses), known & has_unsolved], [1, 2], 0)
        each = _value_format(values, study.notation(measure))
        sort_key = np.where(known, values, 0).sum(axis=1) / np.maximum(known.sum(axis=1), 1)
        if derived:
            sort_key = np.nan_to_num(derived[-1].values)
        grid = Grid(
            [*keys, *_value_columns(values, each, marks, study), *derived],
            keys=len(keys),
            sort_key=sort_key,
            gaps=_gap_columns(values, marks, measure, study),
        )
        whole, cut = (
            (measure, bool(derived), is_cut, bool((marks == 1).any()), bool((marks == 2).any()))
            for is_cut in (False, True)
        )
        section.about(measure).table("values", grid, *whole, when_cut=cut)
