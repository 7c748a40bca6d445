"""The whole spec: an experiment and its analyses."""

import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Union

from pydantic import BeforeValidator, Field, ValidationError

from reportgen import limits
from reportgen.analyses.registry import KINDS
from reportgen.engine.analysis import vocabularies
from reportgen.errors import fault
from reportgen.readers.files import read_bounded
from reportgen.spec.fields import GREEK_KEYS, Some, stands_for
from reportgen.spec.messages import describe
from reportgen.spec.options import Options
from reportgen.spec.references import reference_faults
from reportgen.spec.text import to_utf8
from reportgen.spec.whole import WholeSpec, as_content
from reportgen.spec.yaml_file import Positions, read_yaml

if TYPE_CHECKING:
    _Analysis = Options
else:
    _Analysis = Annotated[
        Union[tuple(kind.options for kind in KINDS.values())],  # noqa: UP007
        Field(discriminator="kind"),
        BeforeValidator(stands_for("kind")),
    ]


class Spec(WholeSpec):
    """A comparison of algorithms: its result files, hypotheses and analyses."""

    analyses: Some[_Analysis] | None = None
    """A bare string is a kind. Default: those that the spec and the data allow."""


@dataclass(frozen=True)
class SpecFile:
    spec: Spec
    positions: Positions
    folder: Path
    warnings: tuple[str, ...] = ()


def parse_spec(raw: bytes, file: str) -> tuple[Spec, Positions]:
    content, positions, faults = read_yaml(raw, file)
    if not isinstance(content, dict):
        raise fault(
            file,
            1,
            "a spec is a mapping with `results` and `measures`. `reportgen init` writes one.",
        )
    faults += reference_faults(content, vocabularies(KINDS))
    try:
        spec = Spec.model_validate(content)
    except ValidationError as error:
        faults += describe(error, Spec, positions.lines)
    if faults:
        raise positions.error(faults)
    return spec, positions


def _open_guesses(raw: bytes, file: str) -> tuple[str, ...]:
    """A wrong direction or list of statuses names the wrong winner, and nothing else would show."""
    lines = enumerate(to_utf8(raw, file)[0].decode().split("\n"), 1)
    return tuple(
        f"{file}:{number}: `{key[1]}` is still marked GUESS. Check it, and remove the mark."
        for number, line in lines
        if (key := re.match(r"[^#]*\b(direction|solved):.*# GUESS", line))
    )


def open_spec(spec: Spec | str | Path) -> SpecFile:
    """The paths in a Spec object are relative to the working directory."""
    if not isinstance(spec, Spec):
        raw = read_bounded(spec, limits.SPEC_BYTES)
        return SpecFile(
            *parse_spec(raw, str(spec)), Path(spec).parent, _open_guesses(raw, str(spec))
        )
    positions = Positions("spec", {})
    if faults := list(reference_faults(as_content(spec), vocabularies(KINDS))):
        raise positions.error(faults)
    return SpecFile(spec, positions, Path())


def _or_one(node: Any) -> Any:
    """Every list in a spec but `hypotheses` may be written as its only entry."""
    if isinstance(node, list):
        return list(map(_or_one, node))
    if not isinstance(node, dict):
        return node
    node = {key: _or_one(value) for key, value in node.items()}
    if node.get("type") == "array" and node.get("minItems") == 1:
        notes = {key: node.pop(key) for key in ("title", "description", "default") if key in node}
        return notes | {"anyOf": [node, node["items"]]}
    if "discriminator" in node:
        return {"anyOf": [{"enum": list(KINDS)}, *node["oneOf"]]}
    return node


def json_schema() -> str:
    schema = _or_one(Spec.model_json_schema())
    for definition in schema["$defs"].values():
        keys = definition.get("properties", {})
        keys |= {greek: keys[latin] for greek, latin in GREEK_KEYS.items() if latin in keys}
        if "kind" in keys:
            definition["required"] = ["kind"]
    header = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    return json.dumps(header | schema, indent=2) + "\n"
