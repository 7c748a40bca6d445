"""Checking a report's files, results and text against what was recomputed."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from reportgen.document.formats import counted
from reportgen.document.plain import plain
from reportgen.document.printed_numbers import not_among
from reportgen.document.templates import Templates
from reportgen.document.tree import Document
from reportgen.engine.results import vocabulary_of
from reportgen.engine.results_file import as_json, computed
from reportgen.engine.running import Evaluation
from reportgen.errors import ReportgenError
from reportgen.layout.front_page import front_page
from reportgen.layout.registry import compose
from reportgen.layout.wording import Wording
from reportgen.verify import passages, values
from reportgen.verify.corrections import sort_out
from reportgen.verify.opening import OpenedReport
from reportgen.verify.plugins import RecordedPlugins
from reportgen.verify.recomputing import INPUTS, Recomputed, recompute, with_stated_rounding
from reportgen.writers import embedding
from reportgen.writers.csv_files import table_files
from reportgen.writers.visible_text import (
    MARGIN_CHARACTERS,
    document_text,
    is_right_to_left,
    page_differences,
    unmarked,
)

_MOST_QUOTED = 5


@dataclass
class Verification:
    differences: list[str] = field(default_factory=list)
    corrected: list[str] = field(default_factory=list)
    unjudged: list[str] = field(default_factory=list)
    checked: list[str] = field(default_factory=list)
    unchecked: list[str] = field(default_factory=list)  # by its nature, in any report
    findings: list[str] = field(default_factory=list)  # as recomputed
    caveats: list[str] = field(default_factory=list)


def _listed(lines: list[str]) -> str:
    more = [f"and {len(lines) - _MOST_QUOTED:,} more"] if len(lines) > _MOST_QUOTED else []
    return "".join(f"\n      {line}" for line in [*lines[:_MOST_QUOTED], *more])


def _check_files(report: OpenedReport, found: Verification) -> None:
    recorded = report.manifest.sha256
    for name in sorted({*recorded, *report.files}):
        if name not in report.files or name not in recorded:
            found.differences.append(f"{name} was {'removed' if name in recorded else 'added'}")
        elif embedding.digest(report.files[name]) != recorded[name]:
            found.differences.append(f"{name} was changed after the report was built")
    found.checked.append(f"{counted(len(recorded), 'embedded file')} against their SHA-256")


def _check_results(
    report: OpenedReport, recomputed: Recomputed, is_ours: bool, found: Verification
) -> None:
    results, study = computed(recomputed.evaluation), recomputed.evaluation.study
    claimed = {key: recomputed.stated.get(key) for key in results}
    corrected, others = sort_out(
        values.mismatches(claimed, results, is_ours), report.manifest.release, study
    )
    found.differences += (f"{embedding.RESULTS}: {mismatch}" for mismatch in others)
    if isinstance(claimed["analyses"], dict) and not is_ours:
        absent = (name for name in study.outcomes if name not in claimed["analyses"])
        found.differences += (f"{embedding.RESULTS}: the analysis {n} is missing" for n in absent)
    found.corrected += (f"{why}:{_listed(list(map(str, some)))}" for why, some in corrected.items())
    found.checked.append(
        f"{counted(values.count_values(claimed), 'stored value')}, recomputed from the embedded "
        f"spec and data, to a relative tolerance of {values.RELATIVE_TOLERANCE:g}"
    )


def _unlike_its_record(report: OpenedReport, found: Verification) -> Iterator[str]:
    manifest = report.manifest
    yield from (f"“{text[:200]}” is hidden" for text in report.hidden)
    for one in manifest.statements:
        if one.text not in manifest.text:
            yield f"the {'caveat' if one.is_caveat else 'finding'} “{one.text[:200]}” is missing"
    if not report.is_pdf:
        yield from passages.differences(report.text, manifest.text)
        return
    found.unchecked.append("which columns a spanning header stands over")
    own_margins = manifest.wording is None
    if own_margins:
        found.unchecked.append(f"up to {MARGIN_CHARACTERS} more characters a page, for its margins")
    if any(map(is_right_to_left, report.text)):
        found.unchecked.append("the order of the characters on pages with right-to-left text")
    yield from page_differences(report.text, manifest.text, own_margins)


def _misquoted(report: OpenedReport, evaluation: Evaluation) -> Iterator[str]:
    """Whatever the wording, each number of a finding or caveat is at one of its paths."""
    results = as_json(computed(evaluation))
    for one in report.manifest.statements:
        for number in not_among(one.text, results, one.paths):
            if number not in one.other_numbers:
                yield f"{number} in “{one.text[:200]}” is none of the results that it quotes"


def _judge_rewording(
    report: OpenedReport, evaluation: Evaluation, expected: list[str], found: Verification
) -> Iterator[str]:
    study, recorded = evaluation.study, report.manifest.text
    words = (word for one in study.outcomes.values() for word in vocabulary_of(one.analysis.result))
    rewording = passages.Rewording(expected, [*study.labels(study.data.algorithms), *words])
    false, unjudged = rewording.judge(recorded)
    if found.corrected:  # its text rightly shows the results of its time
        unjudged += false
    else:
        yield from (*false, *_misquoted(report, evaluation))
    judged = counted(len(recorded) - len(unjudged), "passage")
    found.checked.append(
        f"{judged} of visible text (sentences, captions, table rows), written anew"
    )
    writer = "another release" if report.manifest.wording else "its author's templates"
    if unjudged:
        quoted = [f"“{one.strip()[:200]}”" for one in unjudged if not one.startswith("[")]
        found.unjudged.append(
            f"{counted(len(unjudged), 'passage')} that this release would word differently, since "
            f"{writer} wrote the report{_listed(quoted)}"
        )
    if lacking := rewording.lacking(recorded):
        found.unjudged.append(
            f"whether it says what {counted(lacking, 'passage')} of this release would, "
            "which may be caveats"
        )


def _check_tables(
    report: OpenedReport, tables: dict[str, bytes], is_ours: bool, found: Verification
) -> None:
    stated = [name for name in report.files if name not in (*INPUTS, embedding.RESULTS)]
    other = [n for n in stated if not values.tables_agree(report.files[n], tables.get(n, b""))]
    if is_ours:
        found.differences += (f"{name} does not hold the recomputed table" for name in other)
    elif other:
        found.unjudged.append(f"tables that this release would lay out differently{_listed(other)}")
    found.checked.append(f"{counted(len(stated) - len(other), 'table')} as CSV")


def _check_document(
    report: OpenedReport,
    evaluation: Evaluation,
    document: Document,
    is_ours: bool,
    found: Verification,
) -> None:
    tables, recorded = table_files(document), report.manifest.text
    names = [*(name for name in INPUTS if name in report.files), embedding.RESULTS, *tables]
    expected = document_text(
        document, Templates(None), not report.is_pdf, [*names, embedding.MANIFEST]
    )
    if report.manifest.format < 3:
        expected = unmarked(expected)
    false = list(_unlike_its_record(report, found))
    if is_ours:
        false += passages.differences(recorded, expected)
        judged = counted(len(recorded), "passage")
        found.checked.append(
            f"{judged} of visible text (sentences, captions, table rows), written anew"
        )
    else:
        false += _judge_rewording(report, evaluation, expected, found)
    found.differences += (f"text: {difference}" for difference in dict.fromkeys(false))
    _check_tables(report, tables, is_ours, found)


def _check_without(
    plugins: RecordedPlugins, report: OpenedReport, recomputed: Recomputed, found: Verification
) -> None:
    """Without an analysis the text cannot be written anew, but the other results are checked."""
    rest, recomputed = plugins.without_absent(report, recomputed)
    _check_results(report, recomputed, False, found)
    false = list(_unlike_its_record(report, found))
    if not found.corrected:
        false += _misquoted(rest, recomputed.evaluation)
    found.differences += (f"text: {difference}" for difference in false)
    found.unjudged += plugins.unjudged()


def verify(report: OpenedReport) -> Verification:
    """Verifies with the bundled templates, never with the author's."""
    found = Verification()
    _check_files(report, found)
    plugins = RecordedPlugins(report.manifest.plugins)
    is_ours = report.manifest.wording == embedding.wording() and plugins.are_as_recorded
    found.unchecked += plugins.unchecked()
    try:
        recomputed = recompute(report, is_ours)
    except ReportgenError as error:
        found.differences.append(f"the results cannot be recomputed: {error}")
        return found
    if plugins.absent:
        _check_without(plugins, report, recomputed, found)
        return found
    _check_results(report, recomputed, is_ours, found)
    evaluation = with_stated_rounding(recomputed)
    document = compose(evaluation, recomputed.environment, Templates(None), is_embedded=True)
    _check_document(report, evaluation, document, is_ours, found)
    front = front_page(Wording(evaluation, Templates(None)))
    found.findings = [plain(finding.content) for finding in front.findings]
    caveats = (one for one in document.conclusions if one.is_caveat)
    found.caveats = list(dict.fromkeys(plain(caveat.content) for caveat in caveats))
    found.unchecked += [
        "the figures and displayed formulas, which are pictures, and anything drawn over the text",
        "whether the data are genuine or complete, and what is said about the original files",
        "the author's own paragraphs, beyond their agreement with the embedded spec",
    ]
    return found
