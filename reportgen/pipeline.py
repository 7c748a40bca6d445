"""The stages of a build, in order."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from reportgen.analyses.registry import KINDS, broken_plugins
from reportgen.engine.running import Evaluation, Progress, evaluate, located, silent
from reportgen.errors import system_faults
from reportgen.ingest.load import load
from reportgen.plugins.installed import blaming_plugins
from reportgen.readers.files import Folder
from reportgen.report import Analysed, Report, write_report
from reportgen.spec.whole import as_content
from reportgen.spec_file import AnySpec, SpecFile, named_kinds, open_spec
from reportgen.writers.registry import chosen_formats
from reportgen.writers.workers import Pool


def analyse(
    source: SpecFile, progress: Progress = silent, flags: dict[str, str] | None = None
) -> tuple[Evaluation, list[Path]]:
    """Returns the results, and the files that were read."""
    folder = Folder(source.folder)
    with located(source.positions):
        progress("reading the results")
        loaded = load(source.spec, folder)
        spec = source.spec.model_copy(update={"measures": loaded.data.spec.measures})
        guesses = [guess for some in source.guesses.values() for guess in some]
        once_each = [guess for at, guess in enumerate(guesses) if guess not in guesses[:at]]
        provenance = replace(loaded.provenance, open_guesses=once_each)
        kinds = named_kinds(as_content(spec)) or KINDS
        evaluation = evaluate(spec, loaded.data, provenance, kinds, flags=flags, progress=progress)
    return evaluation, folder.fetched


def analysed(source: SpecFile, progress: Progress, flags: dict[str, str] | None = None) -> Analysed:
    """Returns all that the writers need, which no longer depends on the working directory."""
    evaluation, read = analyse(source, progress, flags)
    inputs = [*read, source.path] if source.path else read
    return Analysed(
        evaluation=evaluation,
        positions=source.positions,
        folder=source.folder.absolute(),
        inputs=[path.absolute() for path in inputs],
        warnings=[*broken_plugins(), *source.warnings, *evaluation.study.provenance.all_warnings()],
    )


def run_build(
    spec: AnySpec,
    out: str | Path | None,
    formats: Iterable[str] | str | None,
    progress: Progress,
    *,
    layout: str | None = None,
    flags: dict[str, str] | None = None,
    pool: Pool | None = None,
) -> Report:
    """Builds a report. `layout` overrides the spec's, and `flags` the options of its analyses."""
    chosen, source = chosen_formats(formats), open_spec(spec)
    if layout:
        source = replace(source, spec=source.spec.model_copy(update={"layout": layout}))
    folder = Path(out or Path("build", source.path.stem if source.path else "report"))
    return write_report(analysed(source, progress, flags), folder, chosen, progress, pool)


def build(
    spec: AnySpec,
    out: str | Path | None = None,
    formats: Iterable[str] | str | None = None,
) -> Report:
    """Compile a spec, given as a path, a dict or a `Spec`, and return its results.

    `out` defaults to build/<the spec's stem>, and `formats` to html, pdf and json; with
    `formats=[]` nothing is written. A fault in the spec or the data raises `ReportgenError`.
    A failed gate does not: it shows in `Report.exit_status`.
    """
    with system_faults(), blaming_plugins():
        return run_build(spec, out, formats, silent)
