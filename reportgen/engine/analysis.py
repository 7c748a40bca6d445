"""What every kind of analysis works on, and what it returns."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

from reportgen.data.observations import Observations
from reportgen.data.summary import Provenance
from reportgen.document.builder import SectionBuilder
from reportgen.errors import Unsuitable, require
from reportgen.figures.style import Series
from reportgen.spec.experiment import Experiment
from reportgen.spec.hypotheses import Hypothesis
from reportgen.spec.options import HypothesisOptions, Options, SelectionOptions
from reportgen.stats.common import Array

MOST_IN_FULL = 2  # more results than this get one overview

_Value = TypeVar("_Value")


def unstored() -> Any:
    """Marks a field that holds data to draw or to reuse, and stays out of results.json."""
    return field(repr=False, compare=False)


@dataclass(frozen=True)
class Ordering:
    """What a result says about who is better, for comparison with other results."""

    subject: tuple[str | None, tuple[str, ...]]  # the data set, and the measures
    algorithms: list[str]
    pairs: frozenset[tuple[str, str]]
    is_tested: bool
    pooled: tuple[str, ...] = ()  # the data sets, if it is about several


@dataclass(frozen=True, kw_only=True)
class Result:
    @property
    def fails(self) -> bool:
        """Whether the command exits with status 3."""
        return False

    @property
    def pooled(self) -> tuple[str, ...]:
        """The data sets that one result spans."""
        return ()

    def ordering(self) -> Ordering | None:
        return None


@dataclass(frozen=True, kw_only=True)
class Scoped(Result):
    dataset: str | None
    measure: str


@dataclass(frozen=True)
class Outcome:
    analysis: "Kind"
    options: Any
    results: Sequence[Any]

    @property
    def kind(self) -> str:
        return self.analysis.name

    def restriction(self, study: "Study") -> tuple[list[str], list[str]]:
        """The algorithms and the data sets that it covers, where those are not all there are."""
        first, data = self.results[0], study.data
        algorithms = (
            getattr(first, "compared", None) or getattr(self.options, "algorithms", None) or []
        )
        own = dict.fromkeys(r.dataset for r in self.results if isinstance(r, Scoped) and r.dataset)
        # A finding on a single data set names it already.
        datasets = list(first.pooled or (own if len(self.results) > MOST_IN_FULL else []))
        return (
            algorithms if len(algorithms) < len(data.algorithms) else [],
            datasets if len(datasets) < len(data.datasets) else [],
        )


@dataclass(frozen=True)
class Scope:
    """One data set and measure, for some algorithms."""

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

    def select(self, matrix: Array) -> Array:
        if self.algorithms == self.data.algorithms:
            return matrix[self.rows]
        return matrix[self.rows][:, self.data.columns(self.algorithms)]

    def instance(self, row: Any) -> str:
        return self.data.instances[self.rows.start + int(row)]

    def by_name(self, values: Any) -> dict[str, Any]:
        return dict(zip(self.algorithms, values.tolist(), strict=True))


@dataclass
class Study:
    spec: Experiment
    data: Observations
    provenance: Provenance
    outcomes: dict[str, Outcome] = field(default_factory=dict)
    _known: dict[Any, Any] = field(default_factory=dict)

    def once(self, key: Any, compute: Callable[[], _Value]) -> _Value:
        """For what several analyses report: it is computed once."""
        if key not in self._known:
            self._known[key] = compute()
        return self._known[key]

    def results_of(self, kind: str) -> list[Any]:
        return [r for one in self.outcomes.values() if one.kind == kind for r in one.results]

    def hypotheses(self, options: HypothesisOptions) -> list[Hypothesis]:
        known = {claim.id: claim for claim in self.spec.hypotheses}
        require(len(known), 1, "hypothesis", "Add one under `hypotheses`")
        return [known[name] for name in options.hypotheses or known]

    def scopes(self, options: SelectionOptions, measures: list[str] | None) -> Iterator[Scope]:
        chosen = options.algorithms or self.data.algorithms
        algorithms = [name for name in self.data.algorithms if name in chosen]
        for measure in measures or self.spec.measures:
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
                raise Unsuitable(f"{where}{what}{error}") from None
        return results

    def label(self, name: str) -> str:
        return next((a.label or name for a in self.spec.algorithms or [] if a.name == name), name)

    def labels(self, names: Sequence[str]) -> list[str]:
        return [self.label(name) for name in names]

    def series(self, names: Sequence[str]) -> list[Series]:
        return [Series(self.label(name), self.data.algorithms.index(name)) for name in names]

    def measure_label(self, name: str) -> str:
        return self.spec.measures[name].label or name

    def with_unit(self, name: str) -> str:
        label, unit = self.measure_label(name), self.spec.measures[name].unit
        return label + ((f" in {unit}" if label.endswith(")") else f" ({unit})") if unit else "")


@dataclass(frozen=True)
class Kind:
    options: type[Options]
    run: Callable[[Any, Study], Sequence[Result]]
    present: Callable[[SectionBuilder, Outcome, Study], None]

    @property
    def name(self) -> str:
        return str(self.options.model_fields["kind"].default)
