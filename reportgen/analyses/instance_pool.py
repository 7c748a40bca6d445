"""The instances of the chosen data sets, taken together for one result on each measure."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, TypeVar

import numpy as np

from reportgen.data.observations import Observations
from reportgen.engine.results import Scoped
from reportgen.engine.study import Study
from reportgen.errors import Unsuitable
from reportgen.spec.options import SelectionOptions
from reportgen.stats.common import Array
from reportgen.stats.quantities import Quantity

_Value = TypeVar("_Value")


@dataclass(frozen=True, kw_only=True)
class PoolResult(Scoped):
    pooled_datasets: Annotated[list[str], Quantity.UNQUOTED]
    """The data sets that it spans, if there are several."""

    @property
    def pooled(self) -> tuple[str, ...]:
        return tuple(self.pooled_datasets)


@dataclass(frozen=True)
class Pool:
    data: Observations
    measure: str
    algorithms: list[str]
    rows: Array  # of all instances

    @property
    def sign(self) -> int:
        return self.data.spec.measures[self.measure].sign

    @property
    def dataset_codes(self) -> Array:
        return self.data.runs.datasets.codes[self.rows]

    @property
    def subject(self) -> dict[str, Any]:
        """Gives the fields of a `PoolResult`."""
        names = [self.data.datasets[code] for code in np.unique(self.dataset_codes)]
        return {
            "dataset": names[0] if len(names) == 1 else None,
            "measure": self.measure,
            "pooled_datasets": [name for name in names if name] if len(names) > 1 else [],
        }

    @property
    def optimum(self) -> Array:
        """Returns NaN where there is no optimum, or where it may be another measure's."""
        if not self.data.spec.has_optimum(self.measure):
            return np.full(len(self.rows), np.nan)
        return self.data.optimum(self.measure)[self.rows]

    @property
    def optimum_is_zero(self) -> Array:
        """Marks an optimum of 0, also where a floor such as 1e-8 has raised it."""
        return (self.optimum == 0) | (
            np.isfinite(self.optimum) & (self.data.facts.optimum[self.rows] == 0)
        )

    def select(self, matrix: Array) -> Array:
        return matrix[self.rows][:, self.data.columns(self.algorithms)]

    def instance(self, row: Any) -> str:
        """Names an instance, with its data set where the name alone may not tell."""
        at = int(self.rows[row])
        dataset = self.data.runs.datasets[at] if len(self.data.datasets) > 1 else ""
        return self.data.instances[at] + (f" ({dataset})" if dataset else "")


def for_each_measure(
    study: Study, options: SelectionOptions, measures: Sequence[str], run: Callable[[Pool], _Value]
) -> list[_Value]:
    data, results = study.data, []
    codes = [data.datasets.index(name) for name in options.datasets or data.datasets]
    rows = np.flatnonzero(np.isin(data.runs.datasets.codes, codes))
    algorithms = [name for name in data.algorithms if name in (options.algorithms or [name])]
    for measure in measures:
        try:
            results.append(run(Pool(data, measure, algorithms, rows)))
        except Unsuitable as error:
            raise error.within(f"for {measure!r}, " * (len(study.spec.measures) > 1)) from None
    return results
