"""Names that sum up others: Total, Average and the like."""

import re

from reportgen.names import fold

_QUALIFIER = (
    r"(?:(?:grand|overall|sub|geom?|geometric|arithmetic|harmonic|shifted|weighted|all)[. -]{0,2})*"
)
_TOTAL = (
    r"totals?|averages?|avg|means?|summe|gesamt|mittelwert|durchschnitt|moyenne|promedio|totale"
)
_STATISTIC = (
    r"sum|median|min|max|minimum|maximum|std|sd|stdev|stddev|std\.? dev|standard deviation|sgm"
    r"|variance|count|overall|all|best|worst|wins|losses|ties|solved|unsolved|timeouts|rank"
    r"|m[eé]dia|somme|suma|gesamtergebnis|σ|∑|ø|итого|среднее|合计|总计|合計|平均"
)
_TAIL = r"(?:\.? (?:ranks?|values?|time|gap|score|all|of all))?(?: ?\(.*\))?"
_ANYWHERE = re.compile(rf"\W*{_QUALIFIER}(?:{_TOTAL}){_TAIL}\W*")
# These could name an instance, so they count only at the end of the table.
_AT_THE_END = re.compile(
    rf"\W*(?:(?:no\.?|number) (?:of )?)?{_QUALIFIER}(?:{_STATISTIC}){_TAIL}\W*"
    rf"|\W*{_QUALIFIER}(?:{_TOTAL})[.:]? \D.*"
)


def is_total(name: str) -> bool:
    return len(name) < 40 and not name[-1:].isdigit() and bool(_ANYWHERE.fullmatch(fold(name)))


def is_statistic(name: str) -> bool:
    return is_total(name) or (len(name) < 60 and bool(_AT_THE_END.fullmatch(fold(name))))
