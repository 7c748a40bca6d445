"""The whole spec: an experiment and its analyses."""

import json
import os
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, Union

from pydantic import (
    BeforeValidator,
    Field,
    SerializeAsAny,
    TypeAdapter,
    ValidationError,
    ValidationInfo,
    create_model,
)

from reportgen import limits
from reportgen.analyses.registry import KINDS
from reportgen.data.open_guesses import open_guesses
from reportgen.data.summary import Guess
from reportgen.engine.analysis import Kinds, vocabularies
from reportgen.errors import ReportgenError, fault
from reportgen.readers.files import read_bounded
from reportgen.spec.content import Content, entries
from reportgen.spec.descriptions import DescribedSchema
from reportgen.spec.fields import GREEK_KEYS, Some, stands_for
from reportgen.spec.messages import describe
from reportgen.spec.options import Options
from reportgen.spec.references import reference_faults
from reportgen.spec.text import to_utf8
from reportgen.spec.whole import WholeSpec, as_content
from reportgen.spec.yaml_file import Positions, read_yaml

_NO_SPEC = """\
`build` takes a spec, not {given}. Put the results in one, and say what they measure:
    build({{"results": frame, "measures": {{"cost": {{"direction": "minimize"}}}}}})"""


def _one_of(kinds: Kinds) -> Any:
    union: Any = Union[tuple(one.options for one in kinds.values())]  # noqa: UP007
    return Annotated[union, Field(discriminator="kind"), BeforeValidator(stands_for("kind"))]


def _as_its_kind(entry: Any, info: ValidationInfo) -> Options:
    """Validates an entry of `analyses`. Only a faulty one loads the other kinds."""
    kinds: Kinds = (info.context or {}).get("kinds", KINDS)
    entry = stands_for("kind")(entry)
    kind = entry.get("kind") if isinstance(entry, dict) else getattr(entry, "kind", None)
    if isinstance(kind, str) and kind in kinds:
        with suppress(ValidationError):
            return kinds[kind].options.model_validate(entry)
    return TypeAdapter[Options](_one_of(kinds)).validate_python(entry)


class Spec(WholeSpec):
    """A spec describes a comparison of algorithms: its result files, hypotheses and analyses."""

    analyses: Some[Annotated[SerializeAsAny[Options], BeforeValidator(_as_its_kind)]] | None = None
    """A bare string is a kind. Default: those that the spec and the data allow."""

    @classmethod
    def model_json_schema(cls, by_alias: bool = True, **options: Any) -> dict[str, Any]:  # type: ignore[override]
        """Describes every key, with the options of every kind of analysis."""
        options.setdefault("schema_generator", DescribedSchema)
        return TypeAdapter(_with_every_kind(KINDS)).json_schema(by_alias=by_alias, **options)


def _with_every_kind(kinds: Kinds) -> type[Spec]:
    """Returns a model that spells out all options, for the schema and for messages."""
    entry = _one_of(kinds)
    analyses: Any = (Some[entry] | None, None)  # type: ignore[valid-type]
    return create_model("Spec", __base__=Spec, __doc__=Spec.__doc__, analyses=analyses)


AnySpec = Spec | Mapping[str, Any] | str | os.PathLike[str]


@dataclass(frozen=True)
class SpecFile:
    """Holds a valid spec, and where it came from."""

    spec: Spec
    positions: Positions
    path: Path | None = None  # a spec that was made in Python has none
    guesses: dict[int, list[Guess]] = field(default_factory=dict)  # by their line

    @property
    def folder(self) -> Path:
        """The spec's paths are relative to this folder."""
        return self.path.parent if self.path else Path()

    @property
    def warnings(self) -> list[str]:
        return [
            f"{self.path}:{line}: this line is still marked GUESS. Check it, and remove the mark."
            for line in sorted(self.guesses)
        ]


def named_kinds(content: Content, kinds: Kinds = KINDS) -> Kinds:
    """Returns the kinds that a spec names, which loads no others."""
    names = (str(entry.get("kind")) for _, entry in entries(content, "analyses", "kind"))
    return {name: kinds[name] for name in names if name in kinds}


def parse_spec(raw: bytes, file: str, kinds: Kinds = KINDS) -> tuple[Spec, Positions]:
    content, positions, faults = read_yaml(raw, file)
    if not isinstance(content, dict):
        raise fault(
            file,
            1,
            "a spec is a mapping with `results` and `measures`. `reportgen init` writes one.",
        )
    faults += reference_faults(content, vocabularies(named_kinds(content, kinds)))
    try:
        spec = Spec.model_validate(content, context={"kinds": kinds})
    except ValidationError as error:
        faults += describe(error, _with_every_kind(kinds), positions.lines)
    if faults:
        raise positions.error(faults)
    return spec, positions


def open_spec(given: AnySpec) -> SpecFile:
    """Reads and checks a spec. Unless it is a file, its paths start at the working directory."""
    if isinstance(given, str | os.PathLike):
        file = os.fspath(given)
        raw = read_bounded(file, limits.SPEC_BYTES)
        spec, positions = parse_spec(raw, file)
        guesses = open_guesses(to_utf8(raw, file)[0].decode(), spec, positions)
        return SpecFile(spec, positions, Path(file), guesses)
    positions = Positions("spec", {})
    if isinstance(given, Mapping):
        try:
            given = Spec.model_validate(dict(given))
        except ValidationError as error:
            raise positions.error(describe(error, _with_every_kind(KINDS), {})) from None
    if not isinstance(given, Spec):
        raise ReportgenError(_NO_SPEC.format(given=f"an object of type {type(given).__name__}"))
    content = as_content(given)
    if faults := list(reference_faults(content, vocabularies(named_kinds(content)))):
        raise positions.error(faults)
    return SpecFile(given, positions)


def _or_one(node: Any) -> Any:
    """Lets every list in a spec but `hypotheses` be written as its only entry."""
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
