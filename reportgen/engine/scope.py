"""The part of the data that one result is about."""

from dataclasses import dataclass
from typing import Any

from reportgen.data.observations import Observations
from reportgen.stats.common import Array


@dataclass(frozen=True)
class Scope:
    """Holds one data set and measure, for some algorithms."""

    data: Observations
    dataset: str | None
    measure: str
    algorithms: list[str]

    @property
    def sign(self) -> int:
        return self.data.spec.measures[self.measure].sign

    @property
    def rows(self) -> slice:
        return self.data.rows(self.dataset)

    @property
    def values(self) -> Array:
        return self.select(self.data.scores(self.measure).values)

    @property
    def losses(self) -> Array:
        return self.select(self.data.scores(self.measure).losses)

    @property
    def optimum(self) -> Array:
        return self.data.optimum(self.measure)[self.rows]

    def select(self, matrix: Array) -> Array:
        if self.algorithms == self.data.algorithms:
            return matrix[self.rows]
        return matrix[self.rows][:, self.data.columns(self.algorithms)]

    def instance(self, row: Any) -> str:
        return self.data.instances[self.rows.start + int(row)]

    def by_name(self, values: Any) -> dict[str, Any]:
        return dict(zip(self.algorithms, values.tolist(), strict=True))
