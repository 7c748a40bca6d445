"""What a report carries: its spec, data and results, and a manifest of them and of its text."""

import hashlib
from functools import cache
from typing import Any, Literal

from pydantic import BaseModel

from reportgen import __version__, limits
from reportgen.data.export import fact_columns, run_columns
from reportgen.data.observations import Observations
from reportgen.document.printed_numbers import not_among
from reportgen.document.tree import Conclusion
from reportgen.engine.environment import plugins_used, shareable_content
from reportgen.engine.study import Study
from reportgen.plugins.installed import Plugin
from reportgen.resources import PACKAGE, TEMPLATES
from reportgen.spec.sources import BUDGET
from reportgen.spec.whole import WholeSpec
from reportgen.spec.yaml_file import write_yaml
from reportgen.writers.csv_files import to_csv

FORMAT = 3
MANIFEST, SPEC, DATA, FACTS, RESULTS = (
    "manifest.json",
    "spec.yaml",
    "data.csv",
    "instances.csv",
    "results.json",
)


class PrintedClaim(BaseModel):
    """Records a finding or a caveat as it was printed."""

    id: str
    is_caveat: bool
    text: str
    paths: list[str]  # in results.json
    other_numbers: list[str]  # in the text, but not at those paths


class Manifest(BaseModel):
    """Format 1 ends with `text`. In format 3, the data may have columns with marked headers."""

    format: Literal[1, 2, 3]
    release: str
    wording: str | None  # None where the author's templates had a part
    sha256: dict[str, str]
    text: list[str]
    analyses: list[dict[str, Any]] = []  # the defaults that were chosen, with their options
    flags: dict[str, str] = {}
    statements: list[PrintedClaim] = []
    plugins: list[Plugin] = []


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


@cache
def wording() -> str:
    """Changes whenever this installation could word or lay out a report differently."""
    paths = [*sorted(TEMPLATES.rglob("*.*")), *sorted(PACKAGE.rglob("*.py"))]
    return digest(
        b"".join(path.read_bytes().replace(b"\r\n", b"\n") for path in paths if path.is_file())
    )


def file_keys(has_facts: bool, has_traces: bool) -> dict[str, Any]:
    facts = {"instances": {"path": FACTS, "format": "embedded"}} if has_facts else {}
    budget = {"columns": {BUDGET: [BUDGET]}} if has_traces else {}
    return {"results": [{"path": DATA, "format": "embedded", **budget}]} | facts


def inputs(spec: WholeSpec, data: Observations) -> dict[str, bytes] | None:
    """Returns a spec and data that build the same results; None if they are too large to carry."""
    if data.tuned:
        data = data.tuned.candidates  # so that the choice can be checked too
    if (
        len(data.runs.traces.run if data.runs.traces else data.runs.cell) * 8
        > limits.EMBEDDED_BYTES
    ):
        return None
    files = {DATA: to_csv(run_columns(data))}
    if facts := fact_columns(data):
        files[FACTS] = to_csv(facts)
    if sum(map(len, files.values())) > limits.EMBEDDED_BYTES:
        return None
    content = shareable_content(spec) | file_keys(FACTS in files, data.runs.traces is not None)
    ordered = {key: content[key] for key in type(spec).model_fields if key in content}
    return {SPEC: write_yaml(ordered).encode()} | files


def statement(stated: Conclusion, text: str, results: Any) -> PrintedClaim:
    return PrintedClaim(
        id=stated.id,
        is_caveat=stated.is_caveat,
        text=text,
        paths=list(stated.paths),
        other_numbers=not_among(text, results, stated.paths),
    )


def with_manifest(
    files: dict[str, bytes],
    study: Study,
    text: list[str],
    statements: list[PrintedClaim],
) -> dict[str, bytes]:
    defaults = [] if study.spec.analyses else [one.options for one in study.outcomes.values()]
    manifest = Manifest(
        format=3,
        release=__version__,
        wording=None if study.spec.templates else wording(),
        sha256={name: digest(content) for name, content in files.items()},
        text=text,
        analyses=[
            {"kind": one.kind} | one.model_dump(exclude_unset=True, exclude_none=True)
            for one in defaults
        ],
        flags=study.flags,
        statements=statements,
        plugins=plugins_used(study),
    )
    return files | {MANIFEST: manifest.model_dump_json(indent=1).encode()}
