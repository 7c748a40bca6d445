"""The runs of a study, and the facts about its instances."""

from dataclasses import dataclass

from reportgen.data.labels import Labels
from reportgen.stats.common import Array

STANDING = "standing of the optimum"  # heads a column that no user's file has
BEST_KNOWN, INFEASIBLE = "best known", "infeasible"


@dataclass(frozen=True)
class Traces:
    """The rows recorded along the runs, sorted by run and budget."""

    run: Array  # a row of Runs
    budget: Array  # NaN for a row from a file without budgets
    recorded: dict[str, Array]


@dataclass(frozen=True)
class Runs:
    """One row for each run, sorted by data set, instance, algorithm and run."""

    algorithms: list[str]
    datasets: Labels  # one entry for each instance, like `instances`
    instances: Labels
    cell: Array  # instance × number of algorithms + algorithm
    run: Labels
    status: Labels
    limit: Array | None
    recorded: dict[str, Array]  # of a trace, the best
    traces: Traces | None = None

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.instances), len(self.algorithms)


@dataclass(frozen=True)
class Facts:
    """NaN or "" where a fact is unknown."""

    size: Array
    optimum: Array
    classes: Array
    standing: Array  # BEST_KNOWN, INFEASIBLE, or "" for a proven optimum or none

    def take(self, rows: Array) -> "Facts":
        return Facts(*(column[rows] for column in vars(self).values()))
