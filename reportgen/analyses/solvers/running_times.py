"""What the analyses of running times have in common."""

from dataclasses import dataclass

import numpy as np

from reportgen.data.timings import Timings, timings
from reportgen.engine.scope import Scope
from reportgen.engine.study import Study
from reportgen.errors import Unsuitable, require
from reportgen.spec.options import TimeOptions
from reportgen.stats.common import Array, rank_bounds

DEFAULT_SHIFT = 10.0


def timed_measure(options: TimeOptions, study: Study) -> list[str]:
    limited = study.spec.limited_measure
    if limited is None or (options.measure or limited) != limited:
        name = options.measure or next(iter(study.spec.measures))
        raise Unsuitable(
            "needs a measure with a time limit",
            f"Add one, as in `{name}: {{direction: minimize, limit: 3600}}`, or `limit: column`.",
        )
    return [limited]


@dataclass(frozen=True)
class Race:
    """Holds the instances that all the algorithms ran."""

    rows: Array
    times: Array
    solved: Array
    limit: Array
    not_run: dict[str, int]
    dropped: int


def all_timings(study: Study, measure: str, shift: float) -> Timings:
    """They span all data sets, so every scope and analysis can share them."""
    return study.once(("timings", measure, shift), lambda: timings(study.data, measure, shift))


def race(study: Study, scope: Scope, shift: float) -> Race:
    every = all_timings(study, scope.measure, shift)
    times = scope.select(every.times)
    rows = np.flatnonzero(~np.isnan(times).any(axis=1))
    require(len(rows), 1, "instance that every algorithm ran")
    return Race(
        rows=rows,
        times=times[rows],
        solved=scope.select(every.solved)[rows],
        limit=scope.data.limit[scope.rows][rows],
        not_run={name: n for name, n in scope.by_name(np.isnan(times).sum(axis=0)).items() if n},
        dropped=len(times) - len(rows),
    )


def leaders(names: list[str], losses: Array) -> list[str]:
    return [
        names[index] for index in np.flatnonzero(rank_bounds(np.asarray(losses, float))[0] == 1)
    ]
