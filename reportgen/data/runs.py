"""The runs of a study, and the facts about its instances."""

from dataclasses import dataclass

from reportgen.data.labels import Labels
from reportgen.stats.common import Array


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
    recorded: dict[str, Array]

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.instances), len(self.algorithms)


@dataclass(frozen=True)
class Facts:
    """NaN or "" where a fact is unknown."""

    size: Array
    optimum: Array
    classes: Array
