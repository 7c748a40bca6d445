"""The runs of a study, and the facts about its instances."""

from dataclasses import dataclass, field, replace

import numpy as np

from reportgen.data.labels import Labels
from reportgen.stats.common import Array

STANDING = "standing of the optimum"  # heads a column that no user's file has
BEST_KNOWN, INFEASIBLE = "best known", "infeasible"

Levels = dict[str, dict[str, str]]  # by algorithm and factor


@dataclass(frozen=True)
class Traces:
    """Holds the rows recorded along the runs, sorted by run and budget."""

    run: Array  # a row of Runs
    budget: Array  # NaN for a row from a file without budgets
    recorded: dict[str, Array]

    def take(self, rows: Array) -> "Traces":
        recorded = {name: values[rows] for name, values in self.recorded.items()}
        return Traces(self.run[rows], self.budget[rows], recorded)


@dataclass(frozen=True)
class Runs:
    """Holds one row for each run, sorted by data set, instance, algorithm and run."""

    algorithms: list[str]
    datasets: Labels  # one entry for each instance, like `instances`
    instances: Labels
    cell: Array  # instance × number of algorithms + algorithm
    run: Labels
    status: Labels
    limit: Array | None
    recorded: dict[str, Array]  # of a trace, what the run is worth at its end
    traces: Traces | None = None
    machine: Labels | None = None  # "" where it is unknown
    setting: Labels | None = None  # under tuning; a cell's runs are sorted by it first
    levels: Levels = field(default_factory=dict)  # as the algorithms first appear in the files

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.instances), len(self.algorithms)

    def take(self, instances: Array, kept: Array | bool = True) -> "Runs":
        """Keeps these instances, in this order, and of their runs those that `kept` marks."""
        k, place = len(self.algorithms), np.full(len(self.instances), -1)
        place[instances] = np.arange(len(instances))
        cell = place[self.cell // k] * k + self.cell % k
        rows = np.flatnonzero((cell >= 0) & kept)
        rows = rows[np.argsort(cell[rows], kind="stable")]
        traces = self.traces
        if traces:
            renumbered = np.full(len(cell), -1)
            renumbered[rows] = np.arange(len(rows))
            run = renumbered[traces.run]
            traces = replace(traces, run=run).take(
                np.argsort(run, kind="stable")[np.sum(run < 0) :]
            )
        return replace(
            self,
            datasets=self.datasets.take(instances),
            instances=self.instances.take(instances),
            cell=cell[rows].astype(np.int32),
            run=self.run.take(rows),
            status=self.status.take(rows),
            limit=None if self.limit is None else self.limit[rows],
            recorded={name: values[rows] for name, values in self.recorded.items()},
            traces=traces,
            machine=self.machine and self.machine.take(rows),
            setting=self.setting and self.setting.take(rows),
        )


@dataclass(frozen=True)
class Facts:
    """Each field has an entry for each instance, which is NaN or "" where the fact is unknown."""

    size: Array
    optimum: Array
    classes: Array
    standing: Array  # BEST_KNOWN, INFEASIBLE, or "" for a proven optimum or none
    cluster: Array
    score_zero: Array
    score_one: Array

    def take(self, rows: Array) -> "Facts":
        return Facts(*(column[rows] for column in vars(self).values()))
