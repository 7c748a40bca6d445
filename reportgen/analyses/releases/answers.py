"""Checking a candidate's answers against what is known, and against the baseline's."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from reportgen.analyses.releases.builds import run_rows, timeouts
from reportgen.data import statuses
from reportgen.data.runs import BEST_KNOWN, INFEASIBLE
from reportgen.engine.scope import Scope
from reportgen.stats.common import Array

_NO_VALUE = 1e19  # solvers write such numbers for "none"


@dataclass(frozen=True, kw_only=True)
class WrongAnswer:
    instance: str
    """Its name."""
    answer: float | None
    """The candidate's value, if that is what is wrong."""
    expected: float | None
    """What it should be."""
    expected_from: str
    """`optimum`, `best known`, `infeasible`, `baseline`, or `checker` for the status `wrong`."""
    status: str
    """Of the candidate's run."""
    baseline_status: str | None = None
    """That which it contradicts."""


@dataclass(frozen=True)
class AnswerCheck:
    wrong: list[WrongAnswer]
    checked: int
    unchecked: int


def _claims(scope: Scope, answer: tuple[str, bool]) -> Array:
    data = scope.data
    return data.solved & data.status.where(lambda word: statuses.answer_of(word) == answer)


def _wrong_statuses(scope: Scope, old: int, new: int) -> Iterator[tuple[int, WrongAnswer]]:
    data, (found, places) = scope.data, run_rows(scope, new)
    standing, known = (
        data.facts.standing[scope.rows][places],
        data.facts.optimum[scope.rows][places],
    )

    def wrong(
        mask: Array, source: str, theirs: dict[int, str] | None = None
    ) -> Iterator[tuple[int, WrongAnswer]]:
        for run, place in zip(found[mask], places[mask].tolist(), strict=True):
            yield (
                place,
                WrongAnswer(
                    instance=scope.instance(place),
                    answer=None,
                    expected=None,
                    expected_from=source,
                    status=data.status[run],
                    baseline_status=theirs[place] if theirs else None,
                ),
            )

    refuses = _claims(scope, ("feasible", False))[found] & np.isfinite(known)
    yield from wrong(data.status.where(statuses.WRONG.__eq__)[found], "checker")
    yield from wrong(
        _claims(scope, ("feasible", True))[found] & (standing == INFEASIBLE), "infeasible"
    )
    yield from wrong(refuses & (standing == BEST_KNOWN), BEST_KNOWN)
    yield from wrong(refuses & (standing != BEST_KNOWN), "optimum")
    before, their_places = run_rows(scope, old)
    for question, says_yes in filter(
        None, dict.fromkeys(map(statuses.answer_of, data.status.names))
    ):
        opposite = _claims(scope, (question, not says_yes))[before]
        theirs = {
            int(p): data.status[r]
            for p, r in zip(their_places[opposite], before[opposite], strict=True)
        }
        # Where the truth is known, the baseline's word does not count.
        is_open = (np.isnan(known) & (standing != INFEASIBLE)) | (question != "feasible")
        mask = _claims(scope, (question, says_yes))[found] & is_open & np.isin(places, list(theirs))
        yield from wrong(mask, "baseline", theirs)


def _check_values(
    scope: Scope, old: int, new: int, objective: str, tolerance: float
) -> tuple[dict[int, WrongAnswer], int, int]:
    data, (found, places) = scope.data, run_rows(scope, new)
    refuses = _claims(scope, ("feasible", False))
    recorded = np.where(refuses, np.nan, data.runs.recorded[objective])
    standing, optimum = (
        data.facts.standing[scope.rows][places],
        data.optimum(objective)[scope.rows][places],
    )
    if data.spec.denies_optimum(objective):
        optimum = np.full(len(places), np.nan)
    theirs = data.reduce(np.where(data.solved, recorded, np.nan), "median")[scope.rows, old][places]
    expected, answers, solved = (
        np.where(np.isnan(optimum), theirs, optimum),
        recorded[found],
        data.solved[found],
    )
    excess = (
        data.spec.measures[objective].sign * (answers - expected) / np.maximum(1, np.abs(expected))
    )
    sources = np.select(
        [standing == INFEASIBLE, np.isnan(optimum), standing == BEST_KNOWN],
        ["infeasible", "baseline", BEST_KNOWN],
        "optimum",
    )
    # A run that was stopped may fall short of the optimum, but it cannot beat it.
    was_stopped = (timeouts(data) | ~data.events(objective).valueless)[found] & ~solved
    errors = np.select(
        [
            (solved | was_stopped) & (sources == "infeasible") & (np.abs(answers) < _NO_VALUE),
            solved & (sources == BEST_KNOWN),
            solved & (sources != "infeasible"),
            was_stopped & (sources == "optimum") & (np.abs(answers) < _NO_VALUE),
        ],
        [np.inf, excess, np.abs(excess), -excess],
        np.nan,
    )
    wrong = {
        int(places[run]): WrongAnswer(
            instance=scope.instance(places[run]),
            answer=float(answers[run]),
            expected=None if sources[run] == "infeasible" else float(expected[run]),
            expected_from=str(sources[run]),
            status=data.status[found[run]],
        )
        for run in sorted(np.flatnonzero(errors > tolerance + 1e-15), key=errors.__getitem__)
    }
    has_word = (
        (standing == INFEASIBLE)
        | np.isfinite(optimum)
        | (data.count(data.solved)[scope.rows, old] > 0)[places]
    )
    checked = int(np.sum(solved & (~np.isnan(errors) | (refuses[found] & has_word))))
    return wrong, checked, int(solved.sum()) - checked


def check_answers(
    scope: Scope, names: list[str], objective: str | None, tolerance: float
) -> AnswerCheck:
    """Checks every run of the candidate, also on instances that the baseline did not run."""
    old, new = scope.data.columns(names)
    wrong, checked, unchecked = (
        _check_values(scope, old, new, objective, tolerance) if objective else ({}, 0, 0)
    )
    for place, answer in _wrong_statuses(scope, old, new):
        wrong.setdefault(place, answer)
    return AnswerCheck([wrong[place] for place in sorted(wrong)], checked, unchecked)
