"""Running a spec's analyses on its data."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from reportgen.analyses.registry import KINDS
from reportgen.data.summary import DataSummary, summarise
from reportgen.engine.analysis import Outcome, Study
from reportgen.engine.defaults import Choice, run_defaults
from reportgen.engine.disagreements import Disagreement, find_disagreements
from reportgen.errors import KeyPath, SpecError, Unsuitable
from reportgen.ingest.load import Loaded
from reportgen.spec.references import algorithm_faults, dataset_faults
from reportgen.spec.yaml_file import Positions
from reportgen.spec_file import Spec, as_content

Progress = Callable[[str], None]


def silent(stage: str) -> None:
    """The progress display of a call from Python."""


@dataclass(frozen=True)
class Evaluation:
    spec: Spec
    study: Study
    summary: DataSummary
    choices: list[Choice]  # empty if the spec names its analyses
    disagreements: list[Disagreement]

    @property
    def fails(self) -> bool:
        return any(r.fails for outcome in self.study.outcomes.values() for r in outcome.results)


@contextmanager
def located(positions: Positions) -> Iterator[None]:
    """Gives faults at keys of the spec their lines."""
    try:
        yield
    except SpecError as error:
        raise positions.error(list(error.faults)) from None


def _run_named(spec: Spec, study: Study, progress: Progress) -> None:
    faults: list[tuple[KeyPath, str]] = []
    for index, options in enumerate(spec.analyses or []):
        progress(f"running {options.name}")
        kind = KINDS[options.kind]
        if faults and hasattr(options, "of"):
            continue  # it may build on one that failed
        try:
            study.outcomes[options.name] = Outcome(kind, options, kind.run(options, study))
        except Unsuitable as error:
            faults.append((("analyses", index), f"{options.name}: {error}"))
    if faults:
        raise SpecError(*faults)


def evaluate(spec: Spec, loaded: Loaded, progress: Progress = silent) -> Evaluation:
    data, content = loaded.data, as_content(spec)
    datasets = [name for name in data.datasets if name]
    if faults := [*algorithm_faults(content, data.algorithms), *dataset_faults(content, datasets)]:
        raise SpecError(*faults)
    study, choices = Study(spec, data, loaded.provenance), []
    if spec.analyses:
        _run_named(spec, study, progress)
    else:
        progress("choosing and running analyses")
        try:
            choices = run_defaults(study)
        except Unsuitable as error:
            raise SpecError(
                (("hypotheses" if spec.hypotheses else "results",), str(error))
            ) from None
    return Evaluation(spec, study, summarise(data), choices, find_disagreements(study.outcomes))
