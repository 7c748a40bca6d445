"""The stages, in order."""

from collections.abc import Iterable
from concurrent.futures import Executor
from dataclasses import replace
from pathlib import Path

from reportgen.analyses.registry import KINDS
from reportgen.engine.environment import environment_of
from reportgen.engine.running import Evaluation, Progress, evaluate, located, silent
from reportgen.errors import ReportgenError, suggestion, system_faults
from reportgen.ingest.load import load
from reportgen.readers.files import Folder
from reportgen.report import Report, make_report
from reportgen.spec.whole import as_content
from reportgen.spec_file import Spec, SpecFile, open_spec
from reportgen.writers.edition import Edition
from reportgen.writers.pdf import missing_library
from reportgen.writers.publishing import publish
from reportgen.writers.registry import DEFAULT_FORMATS, WRITERS, Files


def _chosen(formats: Iterable[str] | str | None) -> list[str]:
    names = formats.split(",") if isinstance(formats, str) else formats
    chosen = [name.strip().lower() for name in (DEFAULT_FORMATS if names is None else names)]
    for name in chosen:
        if name not in WRITERS:
            raise ReportgenError(f"there is no format {name!r}. {suggestion(name, list(WRITERS))}")
    return chosen


def analyse(
    source: SpecFile, progress: Progress = silent, flags: dict[str, str] | None = None
) -> tuple[Evaluation, list[Path]]:
    """The results, and the files that were read."""
    folder = Folder(source.folder)
    with located(source.positions):
        progress("reading the results")
        loaded = load(source.spec, folder)
        spec = source.spec.model_copy(update={"measures": loaded.data.spec.measures})
        evaluation = evaluate(
            spec, loaded.data, loaded.provenance, KINDS, flags=flags, progress=progress
        )
    return evaluation, folder.fetched


def _written(edition: Edition, formats: list[str]) -> Files:
    files: Files = {}
    for writer in (writer for name, writer in WRITERS.items() if name in formats):
        files |= writer.write(edition)
    if edition.wants_data:
        files |= {f"tables/{name}": content for name, content in edition.tables.items()}
    return files


def run_build(
    spec: Spec | str | Path,
    out: str | Path | None,
    formats: Iterable[str] | str | None,
    progress: Progress,
    *,
    layout: str | None = None,
    flags: dict[str, str] | None = None,
    pool: Executor | None = None,
) -> Report:
    """`layout` overrides the spec's, and `flags` the options of its analyses."""
    chosen, source = _chosen(formats), open_spec(spec)
    if layout:
        source = replace(source, spec=source.spec.model_copy(update={"layout": layout}))
    environment = environment_of(source.spec)
    evaluation, inputs = analyse(source, progress, flags)

    has_document = any(WRITERS[name].is_document for name in chosen)
    edition = Edition(
        evaluation,
        environment,
        source.folder,
        has_document,
        progress,
        pool=pool,
        formats=chosen,
    )
    with located(source.positions):
        # The document comes first, so that its figures are drawn while WeasyPrint loads.
        no_pdf = "pdf" in chosen and edition.document and missing_library()
        if no_pdf:
            chosen = ["html" if name == "pdf" else name for name in chosen]
        files, front = _written(edition, chosen), edition.front
    warnings = [*source.warnings, *evaluation.study.provenance.all_warnings(), *edition.warnings]

    out = Path(out or Path("build", "report" if isinstance(spec, Spec) else Path(spec).stem))
    if files:
        progress("writing")
        identity = edition.results + repr(as_content(evaluation.spec)).encode()
        inputs += [] if isinstance(spec, Spec) else [Path(spec)]
        warnings += publish(out, files, identity, inputs)
    if no_pdf and formats is not None:
        raise ReportgenError(f"{no_pdf}\n{out / 'report.html'} was written without it.")
    warnings += [no_pdf] if no_pdf else []
    return make_report(edition, front, warnings, out, list(files))


def build(
    spec: Spec | str | Path,
    out: str | Path | None = None,
    formats: Iterable[str] | str | None = None,
) -> Report:
    """Compile a spec, given as a path or a `Spec`, and return its results.

    `out` defaults to build/<the spec's stem>, and `formats` to html, pdf and json; with
    `formats=[]` nothing is written. A fault in the spec or the data raises `ReportgenError`.
    A failed gate does not: it shows in `Report.exit_status`.
    """
    with system_faults():
        return run_build(spec, out, formats, silent)
