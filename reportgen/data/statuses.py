"""Which status words mean that a run solved its instance."""

import re

from reportgen.data.labels import Labels
from reportgen.names import fold
from reportgen.stats.common import Array

NO_STATUS = "no status"
OVER_LIMIT = "over limit"
INFINITE = "infinite"

DIVERGED = "diverged"

SUCCESS_WORDS = frozenset(["ok", "optimal", "solved", "success", "true"])
FAILURE_WORDS = frozenset(
    [
        *("timeout", "time out", "time-out", "timed out", "timelimit", "time limit", "tle", "dnf"),
        *("memout", "mem out", "memlimit", "memory limit", "out of memory", "oom", "mle"),
        *("crash", "crashed", "segfault", "abort", "aborted", "killed", "error", "err"),
        *("fail", "failed", "failure", "unsolved", "false", DIVERGED),
    ]
)
# ASlib's own words, and ours.
_OTHER_FAILURES = frozenset(["not applicable", "other", NO_STATUS, OVER_LIMIT, INFINITE])
WRONG = "wrong"  # a harness checked the answer, and found it wrong
_OTHER_FAILURES |= {WRONG}
_TIMEOUT = re.compile(r"time[d -]*(out|lim)|max ?time|resource interrupt")
_ANSWERS = {
    **dict.fromkeys(("sat", "satisfiable", "optimal", "feasible"), ("feasible", True)),
    **dict.fromkeys(("unsat", "unsatisfiable", "infeasible"), ("feasible", False)),
    "true": ("holds", True),
    "false": ("holds", False),
}


def means_solved(word: str, solved: list[str] | None) -> bool | None:
    """Tells whether a folded word means success, and returns None if it is unknown."""
    if solved is not None:
        return word in map(fold, solved)
    if word in SUCCESS_WORDS:
        return True
    return False if word in FAILURE_WORDS or word in _OTHER_FAILURES else None


def solved_rows(status: Labels, solved: list[str] | None) -> Array:
    """A run that has no status is taken to be solved."""
    return status.where(lambda word: not word or means_solved(word, solved))


def is_timeout(word: str) -> bool:
    return word in ("tle", "dnf", "tl", "to", OVER_LIMIT) or bool(_TIMEOUT.search(word))


def answer_of(word: str) -> tuple[str, bool] | None:
    """Returns the question that a solved status answers, and whether it says yes."""
    return _ANSWERS.get(word.partition("(")[0].strip())
