"""What a report carries: its spec, data and results, and a manifest of them and of its text."""

import hashlib
from typing import Any, Literal

from pydantic import BaseModel

from reportgen import __version__, limits
from reportgen.data.export import fact_columns, run_columns
from reportgen.data.observations import Observations
from reportgen.engine.environment import shareable_content
from reportgen.resources import PACKAGE, TEMPLATES
from reportgen.spec.whole import WholeSpec
from reportgen.spec.yaml_file import write_yaml
from reportgen.writers.csv_files import to_csv

FORMAT = 1
MANIFEST, SPEC, DATA, FACTS, RESULTS = (
    "manifest.json",
    "spec.yaml",
    "data.csv",
    "instances.csv",
    "results.json",
)


class Manifest(BaseModel):
    format: Literal[1]
    release: str
    wording: str | None  # None where the author's templates had a part
    sha256: dict[str, str]
    text: list[str]


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def wording() -> str:
    """Changes whenever this installation could word or lay out a report differently."""
    paths = [*sorted(TEMPLATES.rglob("*.*")), *sorted(PACKAGE.rglob("*.py"))]
    return digest(
        b"".join(path.read_bytes().replace(b"\r\n", b"\n") for path in paths if path.is_file())
    )


def file_keys(has_facts: bool) -> dict[str, Any]:
    facts = {"instances": {"path": FACTS, "format": "embedded"}} if has_facts else {}
    return {"results": [{"path": DATA, "format": "embedded"}]} | facts


def inputs(spec: WholeSpec, data: Observations) -> dict[str, bytes] | None:
    """A spec and data that build the same results; None if they are too large to carry."""
    if len(data.runs.cell) * 8 > limits.EMBEDDED_BYTES:
        return None
    files = {DATA: to_csv(run_columns(data))}
    if facts := fact_columns(data):
        files[FACTS] = to_csv(facts)
    if sum(map(len, files.values())) > limits.EMBEDDED_BYTES:
        return None
    content = shareable_content(spec) | file_keys(FACTS in files)
    ordered = {key: content[key] for key in type(spec).model_fields if key in content}
    return {SPEC: write_yaml(ordered).encode()} | files


def sealed(files: dict[str, bytes], text: list[str], is_customised: bool) -> dict[str, bytes]:
    manifest = Manifest(
        format=1,
        release=__version__,
        wording=None if is_customised else wording(),
        sha256={name: digest(content) for name, content in files.items()},
        text=text,
    )
    return files | {MANIFEST: manifest.model_dump_json(indent=1).encode()}
