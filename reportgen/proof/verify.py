"""Recomputing a report from what it carries."""

import json
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from reportgen.colophon import FILE_KEYS, Colophon
from reportgen.compose.outline import compose
from reportgen.data.files import Memory
from reportgen.data.load import load
from reportgen.data.summary import Provenance
from reportgen.document.formats import counted
from reportgen.document.prose import Templates
from reportgen.errors import ReportgenError, fault
from reportgen.evaluation import Evaluation, evaluate, located
from reportgen.proof import agreement, bundle
from reportgen.proof.carriers import Carried
from reportgen.proof.visible import (
    MARGIN_CHARACTERS,
    document_text,
    is_right_to_left,
    page_differences,
)
from reportgen.results_file import as_json, computed
from reportgen.schema import Spec, as_content, parse_spec
from reportgen.spec.yaml_file import Positions
from reportgen.writers.csv_files import table_files

_INPUTS = (bundle.SPEC, bundle.DATA, bundle.FACTS)
_MOST_QUOTED = 10


@dataclass
class Verification:
    differences: list[str] = field(default_factory=list)
    checked: list[str] = field(default_factory=list)
    unchecked: list[str] = field(default_factory=list)
    unjudged: int = 0  # passages


def _safe_spec(carried: Carried) -> tuple[Spec, Positions]:
    """The spec, provided that it names no file but the report's own."""
    if not {bundle.SPEC, bundle.DATA} <= set(carried.files):
        raise ReportgenError(f"{bundle.SPEC} or {bundle.DATA} was removed from the report.")
    spec, positions = parse_spec(carried.files[bundle.SPEC], bundle.SPEC)
    named = {key: value for key, value in as_content(spec).items() if key in FILE_KEYS}
    if named != bundle.file_keys(bundle.FACTS in carried.files):
        raise fault(bundle.SPEC, None, "names files that are not the report's own. It is refused.")
    return spec, positions


def _stated(carried: Carried) -> tuple[dict[str, Any], Provenance, Colophon]:
    try:
        content = json.loads(carried.files[bundle.RESULTS])
        json.dumps(content, ensure_ascii=False).encode()  # refuses half a surrogate pair
        provenance = TypeAdapter(Provenance).validate_python(content["provenance"])
        colophon = TypeAdapter(Colophon).validate_python(content["colophon"])
    except (KeyError, TypeError, ValueError, RecursionError):
        raise ReportgenError(f"{bundle.RESULTS} is missing or damaged.") from None
    if not set(colophon.file_keys) <= set(FILE_KEYS):
        raise ReportgenError(f"{bundle.RESULTS} would make the appendix show another spec.")
    return content, provenance, colophon


def _check_files(carried: Carried, found: Verification) -> None:
    recorded = carried.manifest.sha256
    for name in sorted({*recorded, *carried.files}):
        if name not in carried.files or name not in recorded:
            found.differences.append(f"{name} was {'removed' if name in recorded else 'added'}")
        elif bundle.digest(carried.files[name]) != recorded[name]:
            found.differences.append(f"{name} was changed after the report was built")
    found.checked.append(f"{counted(len(recorded), 'embedded file')} against their SHA-256")


def _unlike_its_record(carried: Carried, found: Verification) -> list[str]:
    if not carried.is_pdf:
        return list(agreement.passage_differences(carried.text, carried.manifest.text))
    own_margins = carried.manifest.wording is None
    if own_margins:
        found.unchecked.append(f"up to {MARGIN_CHARACTERS} more characters a page, for its margins")
    if any(map(is_right_to_left, carried.text)):
        found.unchecked.append("the order of the characters on pages with right-to-left text")
    return list(page_differences(carried.text, carried.manifest.text, own_margins))


def _check_text(
    carried: Carried, evaluation: Evaluation, colophon: Colophon, is_ours: bool, found: Verification
) -> None:
    templates = Templates(None)  # never the author's
    document = compose(evaluation, colophon, templates, is_embedded=True)
    tables, recorded = table_files(document), carried.manifest.text
    names = [*(name for name in _INPUTS if name in carried.files), bundle.RESULTS, *tables]
    expected = document_text(document, templates, not carried.is_pdf, [*names, bundle.MANIFEST])

    false = _unlike_its_record(carried, found)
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
        writer = "another release" if carried.manifest.wording else "its author's templates"
        quoted = "".join(
            f"\n      “{passage.strip()[:200]}”" for passage in unjudged[:_MOST_QUOTED]
        )
        found.unchecked.append(
            f"its style sheet and {counted(len(unjudged), 'passage')} that this release would word "
            f"differently, since {writer} wrote it; they match only the report's own record{quoted}"
        )

    stated = [name for name in carried.files if name not in (*_INPUTS, bundle.RESULTS)]
    other = [n for n in stated if not agreement.tables_agree(carried.files[n], tables.get(n, b""))]
    if is_ours:
        found.differences += (f"{name} does not hold the recomputed table" for name in other)
    elif other:
        found.unchecked.append(
            f"CSV tables that this release would lay out differently: {', '.join(other)}"
        )
    found.checked.append(f"{counted(len(stated) - len(other), 'table')} as CSV")


def verify(carried: Carried) -> Verification:
    found = Verification()
    _check_files(carried, found)
    is_ours = carried.manifest.wording == bundle.wording()
    try:
        spec, positions = _safe_spec(carried)
        stated, provenance, colophon = _stated(carried)
        with located(positions):
            loaded = load(spec, Memory(carried.files))
            evaluation = evaluate(spec, replace(loaded, provenance=provenance))
    except ReportgenError as error:
        found.differences.append(f"the results cannot be recomputed: {error}")
        return found
    results = computed(evaluation)
    claimed = {key: stated.get(key) for key in results}
    found.differences += (
        f"{bundle.RESULTS}: {difference}"
        for difference in agreement.result_differences(claimed, as_json(results), "", is_ours)
    )
    found.checked.append(
        f"{counted(agreement.count_values(claimed), 'stored value')}, recomputed from the embedded "
        f"spec and data, to a relative tolerance of {agreement.RELATIVE_TOLERANCE:g}"
    )
    agreement.adopt_rounding(results, claimed)
    _check_text(carried, evaluation, colophon, is_ours, found)
    found.unchecked += [
        "the figures and displayed formulas, which are pictures, and anything drawn over the text",
        "whether the data are genuine or complete, and what is said about the original files",
        "the author's own paragraphs, beyond their agreement with the embedded spec",
    ]
    return found


def extract(carried: Carried, folder: Path) -> list[Path]:
    """Only under our own fixed names, and never over an existing file."""
    _safe_spec(carried)
    names = [name for name in (*_INPUTS, bundle.RESULTS) if name in carried.files]
    for path in (folder / name for name in names):
        if path.exists() or path.is_symlink():
            raise fault(str(path), None, "exists already. Extract into a new folder.")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for name in names:
            with (folder / name).open("xb") as file:
                file.write(carried.files[name])
    except OSError as error:
        raise fault(
            str(folder), None, f"cannot be written ({error.strerror}). Choose another."
        ) from None
    return [folder / name for name in names]
