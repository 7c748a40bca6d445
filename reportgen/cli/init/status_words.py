"""The words in which solvers say how a run ended. Proved infeasibility is a solution."""

import re

from reportgen.data.statuses import means_solved

_FAILURE = re.compile(
    r"lim\b|limit|time ?out|timed|interrupt|abort|error|fail|unknown|indet|unsolved"
    r"|not ?s(olved|et)|numeric|suboptimal|cutoff|mem(ory|out)|crash|kill|loaded|inprogress"
    r"|no solution"
    r"|stall|diverg|^(0|no|n|feasible|warning|tl|to|mo|other)$"
    r"|max(imum)? ?(iter|time)|inaccurate|not converged"
)
_SUCCESS = re.compile(
    r"(s |k|cpx(mip)? (stat )?|grb |scip status |problem is solved \[|problem is "
    r"|integer |mip |primal )?"
    r"(optimal( solution( found)?| tol|, tolerance)?|optimum( found)?|opt|(un)?sat(isfiable)?"
    r"|infeasible( or unbounded)?|unbounded(orinfeasible)?|inf ?or ?unbd|yes|1"
    r"|done|converged|succeeded)\]?"
)


def is_success(word: str) -> bool | None:
    """Of a folded word; None if it is unknown."""
    if _SUCCESS.fullmatch(word):
        return True
    return False if _FAILURE.search(word) else means_solved(word, None)
