"""Two releases side by side: what was lost, gained, slowed and answered wrongly."""

from dataclasses import dataclass

import numpy as np

from reportgen.data.timings import Timings
from reportgen.engine.scope import Scope
from reportgen.stats.common import Array
from reportgen.stats.timing import smallest_positive


@dataclass(frozen=True)
class ReleasePair:
    """Over the baseline's instances; two columns, the baseline's first."""

    rows: Array  # among all instances
    times: Array
    solved: Array
    unfinished: Array  # the candidate lacks the instance, or some of its runs
    only_candidate: Array
    floor: float
    raised: int  # runs below the floor
    charged: list[int]  # unsolved runs on instances that count as solved by both
    paired: Array  # the times that the ratio compares, where both solved

    @property
    def timed(self) -> Array:
        return self.solved[:, 0] & self.solved[:, 1]

    @property
    def log_ratios(self) -> Array:
        return np.log(self.paired[:, 1]) - np.log(self.paired[:, 0])

    @property
    def lost(self) -> Array:
        return self.rows[self.solved[:, 0] & ~self.solved[:, 1]]

    @property
    def gained(self) -> Array:
        return self.rows[~self.solved[:, 0] & self.solved[:, 1]]


def _run_rows(scope: Scope, rows: Array, column: int) -> tuple[Array, Array]:
    """The runs of one algorithm on these instances, and the place of each one's instance."""
    data = scope.data
    counts = data.run_counts[rows, column]
    places = np.repeat(np.arange(len(rows)), counts)
    offsets = np.arange(len(places)) - np.repeat(np.cumsum(counts) - counts, counts)
    return data.first_runs[rows, column][places] + offsets, places


def pair_up(
    scope: Scope, every: Timings, runs: Array, names: tuple[str, str], min_time: float | None
) -> ReleasePair:
    """`runs` holds the charged time of every run."""
    data, columns = scope.data, scope.data.columns(list(names))
    rows = np.arange(scope.rows.start, scope.rows.stop)
    ran = every.reported[rows][:, columns] > 0
    only_candidate, rows = rows[~ran[:, 0] & ran[:, 1]], rows[ran[:, 0]]
    reported = every.reported[rows][:, columns]
    solved = every.solved[rows][:, columns] & (reported > 0)
    times = np.where(reported > 0, every.times[rows][:, columns], data.limit[rows, None])

    timed = rows[solved.all(axis=1)]
    sides = [_run_rows(scope, timed, column) for column in columns]
    compared = np.concatenate([runs[found] for found, _ in sides])
    floor = min_time or smallest_positive(compared)
    paired = np.empty((len(timed), 2))
    for side, (found, places) in enumerate(sides):
        known = ~np.isnan(runs[found])
        logs = np.log(np.maximum(runs[found][known], floor))
        totals = np.bincount(places[known], logs, len(timed))
        paired[:, side] = np.exp(totals / np.bincount(places[known], minlength=len(timed)))
    return ReleasePair(
        rows=rows,
        times=times,
        solved=solved,
        unfinished=reported[:, 1] < reported[:, 0],
        only_candidate=only_candidate,
        floor=floor,
        raised=int(np.sum(compared < floor)),
        charged=[int(np.sum(~data.solved[found])) for found, _ in sides],
        paired=paired,
    )


@dataclass(frozen=True, kw_only=True)
class WrongAnswer:
    instance: str
    answer: float
    expected: float
    expected_from: str


@dataclass(frozen=True)
class AnswerCheck:
    wrong: list[WrongAnswer]
    checked: int
    unchecked: int


def check_answers(
    scope: Scope, names: tuple[str, str], objective: str, tolerance: float
) -> AnswerCheck:
    """Every solved run of the candidate, also on instances that the baseline did not run."""
    data = scope.data
    old, new = data.columns(list(names))
    rows = np.arange(scope.rows.start, scope.rows.stop)
    answers = np.where(data.solved, data.runs.recorded[objective], np.nan)
    optimum = data.facts.optimum[rows]
    if data.spec.optimum_of not in (None, objective):
        optimum = np.full(len(rows), np.nan)
    expected = np.where(np.isnan(optimum), data.reduce(answers, "median")[rows, old], optimum)
    found, places = _run_rows(scope, rows, new)
    errors = np.abs(answers[found] - expected[places]) / np.maximum(1, np.abs(expected[places]))
    worst: dict[int, int] = {}
    for run in np.flatnonzero(errors > tolerance + 1e-15):
        place = int(places[run])
        if place not in worst or errors[run] > errors[worst[place]]:
            worst[place] = int(run)
    wrong = [
        WrongAnswer(
            instance=scope.instance(place),
            answer=float(answers[found[run]]),
            expected=float(expected[place]),
            expected_from="baseline" if np.isnan(optimum[place]) else "optimum",
        )
        for place, run in worst.items()
    ]
    checked = int(np.isfinite(errors).sum())
    return AnswerCheck(wrong, checked, int(data.solved[found].sum()) - checked)
