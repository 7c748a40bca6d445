"""Recomputing a report from what it carries."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from reportgen.analyses.registry import KINDS
from reportgen.data.summary import Provenance
from reportgen.document.formats import counted
from reportgen.document.templates import Templates
from reportgen.engine.environment import FILE_KEYS, Environment
from reportgen.engine.results_file import as_json, computed
from reportgen.engine.running import Evaluation, evaluate, located
from reportgen.errors import ReportgenError, fault
from reportgen.ingest.load import load
from reportgen.layout.registry import compose
from reportgen.readers.files import Memory
from reportgen.spec.whole import as_content
from reportgen.spec.yaml_file import Positions
from reportgen.spec_file import Spec, parse_spec
from reportgen.verify import agreement
from reportgen.verify.opening import OpenedReport
from reportgen.writers import embedding
from reportgen.writers.csv_files import table_files
from reportgen.writers.visible_text import (
    MARGIN_CHARACTERS,
    document_text,
    is_right_to_left,
    page_differences,
)

_INPUTS = (embedding.SPEC, embedding.DATA, embedding.FACTS)
_MOST_QUOTED = 10


@dataclass
class Verification:
    differences: list[str] = field(default_factory=list)
    checked: list[str] = field(default_factory=list)
    unchecked: list[str] = field(default_factory=list)
    unjudged: int = 0  # passages


def _safe_spec(report: OpenedReport) -> tuple[Spec, Positions]:
    """The spec, provided that it names no file but the report's own."""
    if not {embedding.SPEC, embedding.DATA} <= set(report.files):
        raise ReportgenError(f"{embedding.SPEC} or {embedding.DATA} was removed from the report.")
    spec, positions = parse_spec(report.files[embedding.SPEC], embedding.SPEC)
    named = {key: value for key, value in as_content(spec).items() if key in FILE_KEYS}
    if named != embedding.file_keys(embedding.FACTS in report.files):
        raise fault(
            embedding.SPEC, None, "names files that are not the report's own. It is refused."
        )
    return spec, positions


def _stated(report: OpenedReport) -> tuple[dict[str, Any], Provenance, Environment]:
    try:
        content = json.loads(report.files[embedding.RESULTS])
        json.dumps(content, ensure_ascii=False).encode()  # refuses half a surrogate pair
        provenance = TypeAdapter(Provenance).validate_python(content["provenance"])
        environment = TypeAdapter(Environment).validate_python(content["colophon"])
    except (KeyError, TypeError, ValueError, RecursionError):
        raise ReportgenError(f"{embedding.RESULTS} is missing or damaged.") from None
    if not set(environment.file_keys) <= set(FILE_KEYS):
        raise ReportgenError(f"{embedding.RESULTS} would make the appendix show another spec.")
    return content, provenance, environment


def _check_files(report: OpenedReport, found: Verification) -> None:
    recorded = report.manifest.sha256
    for name in sorted({*recorded, *report.files}):
        if name not in report.files or name not in recorded:
            found.differences.append(f"{name} was {'removed' if name in recorded else 'added'}")
        elif embedding.digest(report.files[name]) != recorded[name]:
            found.differences.append(f"{name} was changed after the report was built")
    found.checked.append(f"{counted(len(recorded), 'embedded file')} against their SHA-256")


def _unlike_its_record(report: OpenedReport, found: Verification) -> list[str]:
    if not report.is_pdf:
        return list(agreement.passage_differences(report.text, report.manifest.text))
    own_margins = report.manifest.wording is None
    if own_margins:
        found.unchecked.append(f"up to {MARGIN_CHARACTERS} more characters a page, for its margins")
    if any(map(is_right_to_left, report.text)):
        found.unchecked.append("the order of the characters on pages with right-to-left text")
    return list(page_differences(report.text, report.manifest.text, own_margins))


def _check_text(
    report: OpenedReport,
    evaluation: Evaluation,
    environment: Environment,
    is_ours: bool,
    found: Verification,
) -> None:
    templates = Templates(None)  # never the author's
    document = compose(evaluation, environment, templates, is_embedded=True)
    tables, recorded = table_files(document), report.manifest.text
    names = [*(name for name in _INPUTS if name in report.files), embedding.RESULTS, *tables]
    expected = document_text(document, templates, not report.is_pdf, [*names, embedding.MANIFEST])

    false = _unlike_its_record(report, found)
    unjudged: list[str] = []
    if is_ours:
        false += agreement.passage_differences(recorded, expected)
    else:
        labels = evaluation.study.labels(evaluation.summary.algorithms)
        reworded, unjudged = agreement.compare_wordings(recorded, expected, labels)
        false += reworded
        found.unjudged = len(unjudged)
    found.differences += (f"text: {difference}" for difference in dict.fromkeys(false))
    judged = counted(len(recorded) - len(unjudged), "passage")
    found.checked.append(
        f"{judged} of visible text (sentences, captions, table rows), written anew"
    )
    if not is_ours:
        writer = "another release" if report.manifest.wording else "its author's templates"
        quoted = "".join(
            f"\n      “{passage.strip()[:200]}”" for passage in unjudged[:_MOST_QUOTED]
        )
        found.unchecked.append(
            f"its style sheet and {counted(len(unjudged), 'passage')} that this release would word "
            f"differently, since {writer} wrote it; they match only the report's own record{quoted}"
        )

    stated = [name for name in report.files if name not in (*_INPUTS, embedding.RESULTS)]
    other = [n for n in stated if not agreement.tables_agree(report.files[n], tables.get(n, b""))]
    if is_ours:
        found.differences += (f"{name} does not hold the recomputed table" for name in other)
    elif other:
        found.unchecked.append(
            f"CSV tables that this release would lay out differently: {', '.join(other)}"
        )
    found.checked.append(f"{counted(len(stated) - len(other), 'table')} as CSV")


def verify(report: OpenedReport) -> Verification:
    found = Verification()
    _check_files(report, found)
    is_ours = report.manifest.wording == embedding.wording()
    try:
        spec, positions = _safe_spec(report)
        stated, provenance, environment = _stated(report)
        with located(positions):
            loaded = load(spec, Memory(report.files))
            evaluation = evaluate(spec, loaded.data, provenance, KINDS)
    except ReportgenError as error:
        found.differences.append(f"the results cannot be recomputed: {error}")
        return found
    results = computed(evaluation)
    claimed = {key: stated.get(key) for key in results}
    found.differences += (
        f"{embedding.RESULTS}: {difference}"
        for difference in agreement.result_differences(claimed, as_json(results), "", is_ours)
    )
    found.checked.append(
        f"{counted(agreement.count_values(claimed), 'stored value')}, recomputed from the embedded "
        f"spec and data, to a relative tolerance of {agreement.RELATIVE_TOLERANCE:g}"
    )
    agreement.adopt_rounding(results, claimed)
    _check_text(report, evaluation, environment, is_ours, found)
    found.unchecked += [
        "the figures and displayed formulas, which are pictures, and anything drawn over the text",
        "whether the data are genuine or complete, and what is said about the original files",
        "the author's own paragraphs, beyond their agreement with the embedded spec",
    ]
    return found


def extract(report: OpenedReport, folder: Path) -> list[Path]:
    """Only under our own fixed names, and never over an existing file."""
    _safe_spec(report)
    names = [name for name in (*_INPUTS, embedding.RESULTS) if name in report.files]
    for path in (folder / name for name in names):
        if path.exists() or path.is_symlink():
            raise fault(str(path), None, "exists already. Extract into a new folder.")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for name in names:
            with (folder / name).open("xb") as file:
                file.write(report.files[name])
    except OSError as error:
        raise fault(
            str(folder), None, f"cannot be written ({error.strerror}). Choose another."
        ) from None
    return [folder / name for name in names]
