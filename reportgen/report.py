"""Writing an analysed study in the chosen formats, and what `reportgen.build` returns."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from reportgen.document.plain import plain
from reportgen.engine.running import Evaluation, Progress, located, silent
from reportgen.errors import ReportgenError, system_faults
from reportgen.plugins.installed import blaming_plugins
from reportgen.spec.whole import as_content
from reportgen.spec.yaml_file import Positions
from reportgen.writers.outputs import Outputs
from reportgen.writers.pdf import missing_library
from reportgen.writers.publishing import publish
from reportgen.writers.registry import DEFAULT_FORMATS, WRITERS, Files, chosen_formats
from reportgen.writers.workers import Pool

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True, kw_only=True)
class Analysed:
    """Holds a study's results, so that any format can be written without testing again."""

    evaluation: Evaluation
    positions: Positions
    folder: Path  # the spec's
    inputs: list[Path]  # which no output may overwrite
    warnings: list[str]


@dataclass(frozen=True)
class _Analysis:
    kind: str
    results: Sequence[Any]


@dataclass(frozen=True, kw_only=True)
class Report:
    """A report is a finished build.

    `analyses[id].results` are frozen objects whose attributes are the keys of results.json
    (`class_` for `class`). `exit_status` is 3 if a gate failed, else 0.
    """

    analyses: dict[str, _Analysis] = field(repr=False)
    findings: list[str]
    caveats: list[str]
    warnings: list[str]
    folder: Path
    files: list[Path] = field(repr=False)
    exit_status: int
    _analysed: Analysed = field(repr=False, compare=False)
    _outputs: Outputs = field(repr=False, compare=False)

    @contextmanager
    def _faults_explained(self) -> Iterator[None]:
        with system_faults(), blaming_plugins(), located(self._analysed.positions):
            yield

    @cached_property
    def tables(self) -> dict[str, pd.DataFrame]:
        """Every table of the document is here by its label, whole and at full precision."""
        frames: dict[str, pd.DataFrame] = {}
        with self._faults_explained():
            tables = self._outputs.document.all_tables
        for table in tables:
            headers, columns = zip(*table.grid.raw_columns(), strict=True)
            frame = pd.DataFrame(dict(enumerate(columns))).set_axis(headers, axis=1)
            frames |= dict.fromkeys((table.label, *table.aliases), frame)
        return frames

    @cached_property
    def figures(self) -> Mapping[str, "Figure"]:
        """Every figure of the document is here by its label, and is drawn when first asked for."""
        from reportgen.writers.notebook import Figures

        with self._faults_explained():
            return Figures(self._outputs)

    def to_html(self) -> str:
        """Return the whole document as the text of report.html, and write nothing."""
        outputs = self._outputs
        if "html" not in outputs.formats:
            outputs = Outputs(outputs.evaluation, outputs.folder, ["html"])
        with self._faults_explained():
            return outputs.page(for_screen=True)[0]

    def write(
        self, out: str | Path | None = None, formats: Iterable[str] | str | None = None
    ) -> "Report":
        """Write these results without analysing anything again, and return the new report.

        `out` defaults to this report's `folder`, and `formats` to html, pdf and json.
        """
        with self._faults_explained():
            return write_report(self._analysed, Path(out or self.folder), chosen_formats(formats))

    def _repr_html_(self) -> str:
        from reportgen.writers.notebook import first_page

        with self._faults_explained():
            return first_page(self._outputs, self.warnings)


def _written(outputs: Outputs, formats: list[str]) -> Files:
    files: Files = {}
    for writer in (writer for name, writer in WRITERS.items() if name in formats):
        files |= writer.write(outputs)
    if outputs.has_document:
        files |= {f"tables/{name}": content for name, content in outputs.tables.items()}
    return files


def write_report(
    analysed: Analysed,
    out: Path,
    formats: list[str] | None,
    progress: Progress = silent,
    pool: Pool | None = None,
) -> Report:
    """Writes the formats, or by default those that this system can write."""
    evaluation, chosen = analysed.evaluation, DEFAULT_FORMATS if formats is None else formats
    outcomes = evaluation.study.outcomes
    outputs = Outputs(evaluation, analysed.folder, chosen, progress, pool)
    with located(analysed.positions):
        # The document comes first, so that its figures are drawn while WeasyPrint loads.
        # It also tells whether the exhibits that `show` names can be made.
        if outputs.has_document or any(one.options.show for one in outcomes.values()):
            outputs.compose()
        no_pdf = missing_library() if "pdf" in chosen else None
        if no_pdf:
            chosen = ["html" if name == "pdf" else name for name in chosen]
        files, front = _written(outputs, chosen), outputs.front
    warnings = [*analysed.warnings, *outputs.warnings, *front.advice]
    if files:
        progress("writing")
        identity = outputs.results + repr(as_content(evaluation.spec)).encode()
        warnings += publish(out, files, identity, analysed.inputs)
    if no_pdf and formats is not None:
        raise ReportgenError(f"{no_pdf}\n{out / 'report.html'} was written without it.")
    return Report(
        analyses={name: _Analysis(one.kind, one.results) for name, one in outcomes.items()},
        findings=[plain(finding.content) for finding in front.findings],
        caveats=[plain(caveat.content) for caveat in front.caveats],
        warnings=[*warnings, no_pdf] if no_pdf else warnings,
        folder=out,
        files=[out / name for name in files],
        exit_status=3 if evaluation.fails else 0,
        _analysed=analysed,
        _outputs=outputs,
    )
