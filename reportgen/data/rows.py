"""Leaving out the rows that are not results: blanks, repeated headers, totals and filtered rows."""

import re

import numpy as np

from reportgen.data.numbers import is_number
from reportgen.data.roles import Roles
from reportgen.data.table import Labels
from reportgen.errors import listing, suggestion
from reportgen.names import fold
from reportgen.stats.common import Array

_QUALIFIER = r"(?:(?:grand|overall|sub|geo|geometric|arithmetic|shifted|weighted|all)[. -]{0,2})*"
_TAIL = r"(?: (?:ranks?|values?|time|gap|score|all|of all|\(.*\)))?[.:]?"
_ALWAYS = re.compile(
    rf"\W*{_QUALIFIER}(?:totals?|averages?|avg|means?|summe|gesamt|mittelwert|durchschnitt"
    rf"|moyenne|promedio|totale){_TAIL}\W*"
)
# These could name an instance, so they count only at the end of the table.
_CLOSING = re.compile(
    rf"\W*{_QUALIFIER}(?:sum|median|min|max|minimum|maximum|std|sd|stdev|std\.? dev|sgm|count"
    rf"|standard deviation|overall|all|best|worst|wins|solved|rank|media|σ|∑|ø){_TAIL}\W*"
)
_CLOSING_ROWS = 500


def _drop_blank_rows(roles: Roles) -> None:
    table = roles.table
    blank, repeated = table.is_blank(0), np.ones(len(table), dtype=bool)
    for column in range(1, len(table.headers)):
        if blank.any():
            blank &= table.is_blank(column)
    for header, cells in zip(table.headers, table.columns, strict=True):
        if repeated.any():
            repeated &= isinstance(cells, Labels) and cells.where(header.__eq__)
    if repeated.any():
        table.origin.guess("Skipped lines that repeat the header.")
    roles.table = table.keep(~(blank | repeated))


def _is_total(name: str) -> bool:
    return len(name) < 40 and not name[-1:].isdigit() and bool(_ALWAYS.fullmatch(fold(name)))


def _summary_rows(roles: Roles) -> tuple[Array, list[str]]:
    table = roles.table
    instances = roles.column("instance")
    text = [cells for cells in table.columns if isinstance(cells, Labels)]
    names = None if instances is None else table.text(instances)
    first = names or (text[0] if text and text[0] is table.columns[0] else None)
    found = first.where(_is_total) if first else np.zeros(len(table), dtype=bool)
    words = [first[row] for row in np.flatnonzero(found)] if first else []
    for row in range(len(table) - 1, max(0, len(table) - _CLOSING_ROWS), -1):
        label = names[row] if names else ""
        # A total stands in the first column even if the names are in another, which then holds
        # nothing, or a sum of their numbers.
        opening = next((cells[row] for cells in text if cells[row]), "")
        is_name = any(roles.column(role) == 0 for role in ("algorithm", "measure", "dataset"))
        if not label or (is_number(label) and not is_name and not is_number(opening)):
            label = opening
        if not (found[row] or _is_total(label) or _CLOSING.fullmatch(fold(label))):
            break
        found[row] = True
        words.append(label)
    return found, list(dict.fromkeys(words))


def drop_non_results(roles: Roles) -> None:
    _drop_blank_rows(roles)
    table = roles.table
    if roles.options.summary_rows == "drop" and not table.is_exact:
        found, words = _summary_rows(roles)
        if found.any():
            table.origin.warn(
                f"Left out the rows named {listing(words)} as summaries. "
                "`summary_rows: keep` reads them as instances."
            )
            roles.table = table.keep(~found)
    if not len(roles.table):
        raise table.fault(None, "there are no rows of data. Was its export or its run cut short?")


def apply_where(roles: Roles) -> str | None:
    """Keeps the matching rows. If there is none, says why."""
    for header, wanted in roles.options.where.items():
        column = roles.require(header, "`where`")
        roles.used.add(column)
        cells = roles.table.text(column)
        # Spreadsheets write True as TRUE.
        truths = {word.lower() for word in wanted} & {"true", "false"}
        allowed = {*wanted, *(name for name in cells.names if name.lower() in truths)}
        keep = cells.where(allowed.__contains__)
        if not keep.any():
            remedy = suggestion(wanted[0], cells.names[:1000])
            return f"`where` keeps no row: none has {listing(wanted)} under {header!r}. {remedy}"
        alike = [n for n in cells.names if n not in allowed and fold(n) in map(fold, wanted)]
        if alike:
            roles.table.origin.warn(
                f"`where` left out {listing(alike)}; add it to keep those rows."
            )
        roles.table = roles.table.keep(keep)
    return None
