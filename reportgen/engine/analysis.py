"""The contract between a kind of analysis and the core, which names no kind."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeAlias, TypeVar

from reportgen.document.builder import Exhibits, SectionBuilder
from reportgen.document.tables import Column
from reportgen.engine.checks import Check
from reportgen.engine.findings import Finding, Statement
from reportgen.engine.results import Result, Scoped
from reportgen.engine.study import Study
from reportgen.spec.options import Options, SelectionOptions
from reportgen.spec.references import Vocabulary

MOST_IN_FULL = 2  # more results than this get one overview

_Options = TypeVar("_Options", bound=Options)
_Result = TypeVar("_Result", bound=Result)


@dataclass(frozen=True)
class Default(Generic[_Options]):
    """Holds the rule by which a kind joins the analyses of a spec that names none."""

    place: int
    """Kinds are asked in the order of this number, and see the outcomes of those before."""
    suggest: Callable[[Study], Iterable[_Options]]
    is_required: bool = False
    """If so, unsuitable data stop the build; else they leave the analysis out."""


@dataclass(frozen=True)
class Outcome(Generic[_Options, _Result]):
    analysis: "Analysis[_Options, _Result]"
    options: _Options
    results: Sequence[_Result]

    @property
    def kind(self) -> str:
        return self.analysis.kind

    @property
    def name(self) -> str:
        return self.options.name

    def restriction(self, study: Study) -> tuple[list[str], list[str]]:
        """Returns the algorithms and the data sets that it covers, unless it covers all."""
        first, data = self.results[0], study.data
        chosen = self.options.algorithms if isinstance(self.options, SelectionOptions) else None
        algorithms = first.covered or chosen or []
        own = dict.fromkeys(r.dataset for r in self.results if isinstance(r, Scoped) and r.dataset)
        # A finding on a single data set names it already.
        datasets = list(first.pooled or (own if len(self.results) > MOST_IN_FULL else []))
        return (
            algorithms if len(algorithms) < len(data.algorithms) else [],
            datasets if len(datasets) < len(data.datasets) else [],
        )


AnyOutcome: TypeAlias = Outcome[Any, Any]


def _nothing(*_: object) -> tuple[()]:
    return ()


@dataclass(frozen=True, kw_only=True)
class Analysis(Generic[_Options, _Result]):
    """Describes a kind of analysis. Its sentences are in templates/analyses/KIND.md.j2."""

    options: type[_Options]
    result: type[_Result]
    run: Callable[[_Options, Study], Sequence[_Result]]
    findings: Callable[[Outcome[_Options, _Result], Study], Iterable[Finding]]
    """This is called once all analyses have run."""
    exhibits: Exhibits
    present: Callable[[SectionBuilder, Outcome[_Options, _Result], Study], None]
    default: Default[_Options] | None = None
    at_a_glance: Callable[[SectionBuilder, Outcome[_Options, _Result], Study], None] | None = None
    """Adds the one table or figure that stands on page one, if this analysis leads it."""
    set_aside: Callable[[Outcome[_Options, _Result], Study], Statement | None] = lambda *_: None
    """Gives the reason, if any, for which it stands in the appendix and never on page one."""
    checks: Callable[[Outcome[_Options, _Result], Study], Iterable[Check]] = _nothing
    instance_columns: Callable[[Outcome[_Options, _Result], Study, str], Iterable[Column]] = (
        _nothing
    )
    """Gives columns for the table of a measure's values, with a row for every instance."""
    takes_any_number: bool = False
    """It takes the thousands of configurations of a sweep."""
    spans_builds: bool = False
    """It takes a whole history of builds, of which other analyses get the newest few."""
    allows_for_overlap: bool = False
    """It stays valid, or tests nothing, where instances are overlapping samples."""
    allows_for_clusters: bool = False
    """It stays valid, or tests nothing, where instances come in clusters."""
    takes_all_runs: bool = False
    """It reduces all runs of an algorithm, even where the others have fewer."""
    writes_orders: bool = False
    """The methods must explain ranks, orders and letters if it runs."""

    @property
    def kind(self) -> str:
        return str(self.options.model_fields["kind"].default)

    def outcome(self, options: _Options, study: Study) -> Outcome[_Options, _Result]:
        return Outcome(self, options, self.run(options, study))


Kinds: TypeAlias = Mapping[str, Analysis[Any, Any]]


def vocabularies(kinds: Kinds) -> dict[str, Vocabulary]:
    return {name: Vocabulary(one.options, one.exhibits.names) for name, one in kinds.items()}
