"""results.json."""

import json
import math
from dataclasses import is_dataclass
from typing import Any

import numpy as np

from reportgen.engine.environment import Environment
from reportgen.engine.results import fields_of
from reportgen.engine.running import Evaluation

FORMAT = 1


def as_json(value: Any) -> Any:
    if value is None or type(value) in (str, int, bool):
        return value
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, dict):
        return {key: as_json(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(as_json, value))
    if is_dataclass(value):
        return {one.key: as_json(getattr(value, one.attribute)) for one in fields_of(value)}
    return value


def computed(evaluation: Evaluation) -> dict[str, Any]:
    """Gives all that follows from the spec and the data alone, still as objects."""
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
