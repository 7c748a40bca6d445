"""Columns that the tables of binomial tests share."""

from functools import partial

from reportgen.document import formats
from reportgen.document.tables import Column


def verdict_column(rows: list) -> Column:
    return Column("Verdict", [row.verdict.replace("_", " ") for row in rows])


def interval_column(header: str, rows: list, marks: list[float]) -> Column:
    each = [formats.bracketed(partial(lambda p0, end: formats.percent(end, p0), p)) for p in marks]
    return Column(header, [row.interval for row in rows], each[0], row_formats=each)
