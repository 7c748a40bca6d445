"""results.json."""

import json
import math
from collections.abc import Iterator
from dataclasses import fields, is_dataclass
from typing import Any

import numpy as np

from reportgen.engine.environment import Environment
from reportgen.engine.running import Evaluation

FORMAT = 1
_FIRST = ("hypothesis", "dataset", "measure", "algorithm", "class_")


def stored_fields(value: Any) -> Iterator[tuple[str, str]]:
    """Each stored field's key and attribute, the names of its scope first."""
    names = [field.name for field in fields(value) if field.repr]
    for name in sorted(
        names, key=lambda name: _FIRST.index(name) if name in _FIRST else len(_FIRST)
    ):
        yield name.removesuffix("_"), name


def as_json(value: Any) -> Any:
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, dict):
        return {key: as_json(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(as_json, value))
    if is_dataclass(value):
        return {key: as_json(getattr(value, name)) for key, name in stored_fields(value)}
    return value


def computed(evaluation: Evaluation) -> dict[str, Any]:
    """All that follows from the spec and the data alone, still as objects."""
    return {
        "analyses": {
            name: {"kind": outcome.kind, "results": outcome.results}
            for name, outcome in evaluation.study.outcomes.items()
        },
        "disagreements": evaluation.disagreements,
        "data": evaluation.summary,
    }


def results_content(evaluation: Evaluation, environment: Environment) -> dict[str, Any]:
    stated = {"provenance": evaluation.study.provenance, "colophon": environment}
    return as_json({"format": FORMAT} | computed(evaluation) | stated)


def dump(content: Any) -> bytes:
    return json.dumps(content, indent=1, ensure_ascii=False, allow_nan=False).encode() + b"\n"
