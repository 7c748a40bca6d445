"""Running a spec's analyses on its data."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property

from reportgen import limits
from reportgen.data.observations import Observations
from reportgen.data.summary import DataSummary, Provenance, summarise
from reportgen.engine.analysis import Kinds, vocabularies
from reportgen.engine.checks import Check
from reportgen.engine.defaults import Choice, on_newest_builds, run_defaults
from reportgen.engine.disagreements import Disagreement, find_disagreements
from reportgen.engine.findings import Finding
from reportgen.engine.study import Study
from reportgen.errors import KeyPath, ReportgenError, SpecError, Unsuitable
from reportgen.spec.markers import RefersTo, SetByFlag
from reportgen.spec.options import Options
from reportgen.spec.references import Known, unknown_names
from reportgen.spec.whole import WholeSpec, as_content
from reportgen.spec.yaml_file import Positions

Progress = Callable[[str], None]


def silent(stage: str) -> None:
    """Shows no progress, as befits a call from Python."""


@dataclass(frozen=True)
class Evaluation:
    study: Study
    summary: DataSummary
    choices: list[Choice]  # empty if the spec names its analyses
    disagreements: list[Disagreement]

    @property
    def spec(self) -> WholeSpec:
        return self.study.spec

    @property
    def fails(self) -> bool:
        return any(r.fails for outcome in self.study.outcomes.values() for r in outcome.results)

    @cached_property
    def findings(self) -> list[Finding]:
        """These are the findings of all analyses, in their order."""
        return [
            replace(finding, analysis=name)
            for name, outcome in self.study.outcomes.items()
            for finding in outcome.analysis.findings(outcome, self.study)
        ]

    @cached_property
    def checks(self) -> list[tuple[str, Check]]:
        """Each check comes with the name of its analysis."""
        return [
            (name, check)
            for name, outcome in self.study.outcomes.items()
            for check in outcome.analysis.checks(outcome, self.study)
        ]


@contextmanager
def located(positions: Positions) -> Iterator[None]:
    """Gives faults at keys of the spec their lines."""
    try:
        yield
    except SpecError as error:
        raise positions.error(list(error.faults)) from None


def _run_named(analyses: Sequence[Options], study: Study, kinds: Kinds, progress: Progress) -> None:
    faults: list[tuple[KeyPath, str]] = []
    for index, options in enumerate(analyses):
        progress(f"running {options.name}")
        if faults and options.keys_with(RefersTo("earlier analysis")):
            continue  # it may build on one that failed
        try:
            analysis = kinds[options.kind]
            narrowed = on_newest_builds(options, analysis, study, limits.ALGORITHMS)
            study.outcomes[options.name] = analysis.outcome(narrowed, study)
        except Unsuitable as error:
            faults.append((("analyses", index), f"{options.name}: {error}"))
    if faults:
        raise SpecError(*faults)


def _check_flags_were_taken(study: Study) -> None:
    outcomes = study.outcomes.values()
    taken = {key for outcome in outcomes for key in outcome.options.keys_with(SetByFlag())}
    for key in sorted(set(study.flags) - taken):
        raise ReportgenError(
            f"--{key} was given, but no analysis of this spec has a `{key}`. "
            "Add a gate under `analyses`, or leave the flag out."
        )


def evaluate(
    spec: WholeSpec,
    data: Observations,
    provenance: Provenance,
    kinds: Kinds,
    *,
    flags: dict[str, str] | None = None,
    resolved: Sequence[Options] | None = None,
    progress: Progress = silent,
) -> Evaluation:
    """Runs the analyses. `flags` override options, and `resolved` are earlier defaults."""
    flags = flags or {}
    if flags and spec.analyses:
        named = [options.overridden(flags) for options in spec.analyses]
        spec = spec.model_copy(update={"analyses": named})
    known: Known = {"algorithm": data.algorithms, "data set": list(filter(None, data.datasets))}
    if faults := list(unknown_names(as_content(spec), vocabularies(kinds), known)):
        raise SpecError(*faults)
    study, choices = Study(spec, data, provenance, flags), []
    if spec.analyses:
        _run_named(spec.analyses, study, kinds, progress)
    elif resolved:
        _run_named(resolved, study, kinds, progress)
        choices = list(dict.fromkeys(Choice(options.kind, None) for options in resolved))
    else:
        try:
            choices = run_defaults(study, kinds, progress)
        except Unsuitable as error:
            key = "hypotheses" if spec.hypotheses else "results"
            raise SpecError(((key,), str(error))) from None
    _check_flags_were_taken(study)
    return Evaluation(study, summarise(data), choices, find_disagreements(study.outcomes))
