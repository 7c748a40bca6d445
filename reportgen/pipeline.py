"""The stages, in order."""

from collections.abc import Iterable
from pathlib import Path

from reportgen.engine.environment import environment_of
from reportgen.engine.running import Evaluation, Progress, evaluate, located, silent
from reportgen.errors import ReportgenError, suggestion
from reportgen.ingest.load import load
from reportgen.readers.files import Folder
from reportgen.report import Report, make_report
from reportgen.spec_file import Spec, SpecFile, as_content, open_spec
from reportgen.writers.edition import Edition
from reportgen.writers.pdf import missing_library
from reportgen.writers.publishing import publish

FORMATS = ("html", "pdf", "json", "latex", "markdown")
DEFAULT_FORMATS = ("html", "pdf", "json")


def _chosen(formats: Iterable[str] | str | None) -> list[str]:
    names = formats.split(",") if isinstance(formats, str) else formats
    chosen = [name.strip().lower() for name in (DEFAULT_FORMATS if names is None else names)]
    for name in chosen:
        if name not in FORMATS:
            raise ReportgenError(f"there is no format {name!r}. {suggestion(name, FORMATS)}")
    return chosen


def analyse(source: SpecFile, progress: Progress = silent) -> tuple[Evaluation, list[Path]]:
    """The results, and the files that were read."""
    folder = Folder(source.folder)
    with located(source.positions):
        progress("reading the results")
        return evaluate(source.spec, load(source.spec, folder), progress), folder.fetched


def run_build(
    spec: Spec | str | Path,
    out: str | Path | None,
    formats: Iterable[str] | str | None,
    progress: Progress,
) -> Report:
    chosen, source = _chosen(formats), open_spec(spec)
    evaluation, inputs = analyse(source, progress)
    no_pdf = "pdf" in chosen and missing_library()
    if no_pdf:
        chosen = ["html" if name == "pdf" else name for name in chosen]

    edition = Edition(evaluation, environment_of(source.spec), source.folder, chosen, progress)
    with located(source.positions):
        files, document = edition.files(), edition.document
    warnings = [*evaluation.study.provenance.all_warnings(), *edition.warnings]

    out = Path(out or Path("build", "report" if isinstance(spec, Spec) else Path(spec).stem))
    if files:
        progress("writing")
        identity = edition.results + repr(as_content(source.spec)).encode()
        inputs += [] if isinstance(spec, Spec) else [Path(spec)]
        if removed := [name for name in publish(out, files, identity, inputs) if "/" not in name]:
            warnings.append(f"Removed {', '.join(removed)}, which showed an earlier report.")
    if no_pdf and formats is not None:
        raise ReportgenError(f"{no_pdf}\n{out / 'report.html'} was written without it.")
    warnings += [no_pdf] if no_pdf else []
    return make_report(
        document, evaluation.study.outcomes, warnings, out, list(files), evaluation.fails
    )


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
    return run_build(spec, out, formats, silent)
