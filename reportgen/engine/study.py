"""What every analysis works on: the spec, the data, and the outcomes so far."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

from reportgen.data.failures import upper_losses
from reportgen.data.observations import Observations
from reportgen.data.summary import Provenance
from reportgen.document.notation import Notation
from reportgen.engine.results import Result
from reportgen.engine.scope import Scope
from reportgen.errors import Unsuitable, require
from reportgen.figures.style import Series
from reportgen.spec.hypotheses import Hypothesis
from reportgen.spec.options import HypothesisOptions, SelectionOptions
from reportgen.spec.whole import WholeSpec
from reportgen.stats.common import Array

if TYPE_CHECKING:
    from reportgen.engine.analysis import Outcome

_Value = TypeVar("_Value")
_Result = TypeVar("_Result", bound=Result)


@dataclass
class Study:
    spec: WholeSpec
    data: Observations
    provenance: Provenance
    flags: dict[str, str] = field(default_factory=dict)  # that override options, by key
    outcomes: dict[str, "Outcome[Any, Any]"] = field(default_factory=dict)
    _known: dict[Any, Any] = field(default_factory=dict)

    def once(self, key: Any, compute: Callable[[], _Value]) -> _Value:
        """Computes only once what several analyses report."""
        if key not in self._known:
            self._known[key] = compute()
        return self._known[key]

    def outcomes_of(self, cls: type[_Result]) -> list["Outcome[Any, _Result]"]:
        return [one for one in self.outcomes.values() if isinstance(one.results[0], cls)]

    def results_of(self, cls: type[_Result]) -> list[_Result]:
        return [result for one in self.outcomes_of(cls) for result in one.results]

    def upper_losses(self, measure: str) -> Array:
        """Gives the losses, with +∞ wherever a failed run took a value away or charged it."""
        return self.once(("upper", measure), lambda: upper_losses(self.data, measure))

    def hypotheses(self, options: HypothesisOptions) -> list[Hypothesis]:
        known = {claim.id: claim for claim in self.spec.hypotheses}
        require(len(known), 1, "hypothesis", "Add one under `hypotheses`")
        return [known[name] for name in options.hypotheses or known]

    def scopes(self, options: SelectionOptions, measures: list[str] | None) -> Iterator[Scope]:
        chosen = set(options.algorithms or self.data.algorithms)
        algorithms = [name for name in self.data.algorithms if name in chosen]
        for measure in measures or self.spec.compared_measures:
            for dataset in options.datasets or self.data.datasets:
                yield Scope(self.data, dataset, measure, algorithms)

    def for_each(
        self, options: SelectionOptions, measures: list[str] | None, run: Callable[[Scope], _Value]
    ) -> list[_Value]:
        results = []
        for scope in self.scopes(options, measures):
            try:
                results.append(run(scope))
            except Unsuitable as error:
                where = f"on the data set {scope.dataset!r}, " if scope.dataset else ""
                what = f"for {scope.measure!r}, " if len(self.spec.measures) > 1 else ""
                raise error.within(f"{where}{what}") from None
        return results

    @cached_property
    def _labels(self) -> dict[str, str]:
        return {one.name: one.label for one in self.spec.algorithms or [] if one.label}

    def label(self, name: str) -> str:
        return self._labels.get(name, name)

    def labels(self, names: Sequence[str]) -> list[str]:
        return [self.label(name) for name in names]

    def series(self, names: Sequence[str]) -> list[Series]:
        return [Series(self.label(name), self.data.algorithms.index(name)) for name in names]

    def notation(self, measure: str) -> Notation:
        return Notation.of(self.spec.measures[measure])

    def measure_label(self, name: str) -> str:
        return self.spec.measures[name].label or name

    def with_unit(self, name: str) -> str:
        label, unit = self.measure_label(name), self.spec.measures[name].unit
        return label + ((f" in {unit}" if label.endswith(")") else f" ({unit})") if unit else "")
