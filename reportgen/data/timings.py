"""The measure with a limit, as the solver analyses see it."""

from dataclasses import dataclass

import numpy as np

from reportgen.data.observations import Observations
from reportgen.stats.common import Array


@dataclass(frozen=True)
class Timings:
    """Holds matrices of instances × algorithms. Times are charged, and NaN where nothing ran."""

    times: Array
    solved: Array
    reported: Array  # how many runs have a time or a status of failure


def timings(data: Observations, measure: str, shift: float) -> Timings:
    """Several runs reduce to their shifted geometric mean, and must be solved in the majority."""
    runs = data.run_scores(measure).values
    filled = data.events(measure).missing & ~np.isnan(runs)
    solved_runs = data.solved & ~np.isnan(runs) & ~(filled & (runs >= data.per_run(data.limit)))
    solved = 2 * data.count(solved_runs) > data.count(~np.isnan(runs))
    times = data.scores(measure).values
    if data.has_repeats:
        with np.errstate(divide="ignore"):
            reduced = np.maximum(np.exp(data.reduce(np.log(runs + shift))) - shift, 0)
        best, worst = data.reduce(runs, "best"), data.reduce(runs, "worst")
        times = np.where(np.isnan(reduced), times, np.clip(reduced, best, worst))
    solved |= (data.run_counts == 0) & (times < data.limit[:, None])
    return Timings(times, solved, data.count(~np.isnan(runs) & ~(filled & solved_runs)))
