"""What the tables of binomial tests share."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from reportgen.analyses.arrangement import column
from reportgen.analyses.win_rates.gains import AboutHypothesis
from reportgen.document import formats
from reportgen.document.tables import Column, p_values
from reportgen.stats.binomial import BinomialTest

MOST_IN_FULL = 6  # hypotheses; with more, their own figures are only written as files
PANELS_IN_A_FIGURE = 9


def verdict_column(rows: Sequence[BinomialTest]) -> Column:
    return Column("Verdict", [row.verdict.replace("_", " ") for row in rows])


def count_columns(rows: Sequence[BinomialTest]) -> list[Column]:
    columns = [column("x", rows, "successes"), column("n", rows, "n")]
    if any(row.undetermined for row in rows):
        columns.append(column("Undetermined", rows, "undetermined"))
    return columns


def interval_column(header: str, rows: Sequence[BinomialTest], marks: list[float]) -> Column:
    each = [formats.bracketed(partial(lambda p0, end: formats.percent(end, p0), p)) for p in marks]
    return Column(header, [row.interval for row in rows], each[0], row_formats=each)


def p_column(header: str, rows: Sequence[AboutHypothesis], name: str) -> Column:
    """Each row has its own α."""
    each = [partial(formats.p_value, alpha=row.alpha) for row in rows]
    return replace(column(header, rows, name), row_formats=each)


def subgroup_columns(rows: Sequence[BinomialTest], claim: AboutHypothesis) -> list[Column]:
    """Gives the columns of one claim, tested within each class or data set."""
    level = formats.exact_percent(rows[0].level)
    return [
        *count_columns(rows),
        interval_column(f"{level} interval", rows, [claim.p0] * len(rows)),
        p_values("p to refute", [row.p_value for row in rows], claim.alpha),
        p_values("p to establish", [row.p_established for row in rows], claim.alpha),
        verdict_column(rows),
    ]
