"""The base of every model in the spec, and the field types that they share."""

import os
import unicodedata
from collections.abc import Callable
from typing import Annotated, Any, Literal, TypeVar

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from reportgen.names import clean

LARGEST_NUMBER = 1e150  # squares of anything larger overflow

GREEK_KEYS = {"γ0": "gamma0", "γ₀": "gamma0", "α": "alpha", "β": "beta"}
_CASES = {"1": 1, "2": 2, "3": 3, "at_least": 1, "at_most": 2, "exactly": 3}

_Item = TypeVar("_Item")


class Model(BaseModel):
    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        allow_inf_nan=False,
        coerce_numbers_to_str=True,
        defer_build=True,
    )

    @model_validator(mode="before")
    @classmethod
    def _spell_out_greek(cls, content: Any) -> Any:
        if not isinstance(content, dict):
            return content
        spelt = {GREEK_KEYS.get(key, key): value for key, value in content.items()}
        if len(spelt) < len(content):
            raise ValueError("a parameter is given twice, in Greek and in Latin letters. Keep one")
        return spelt


def _name(text: str) -> str:
    if not (cleaned := clean(text)):
        raise ValueError("must not be empty")
    return cleaned


def _paragraphs(text: str) -> str:
    lines = unicodedata.normalize("NFC", text).expandtabs(4).split("\n")
    return "\n".join(" " * (len(line) - len(line.lstrip(" "))) + clean(line) for line in lines)


def _case(value: Any) -> int:
    if str(value) not in _CASES:
        raise ValueError("write 1 or at_least, 2 or at_most, 3 or exactly")
    return _CASES[str(value)]


def _path(value: Any) -> Any:
    path = os.fspath(value) if isinstance(value, os.PathLike) else value
    if isinstance(path, str) and (not path or "\0" in path):
        raise ValueError("is not a path")
    return path


def as_list(value: Any) -> Any:
    return list(value) if isinstance(value, list | tuple) else [value]


def stands_for(key: str) -> Callable[[Any], Any]:
    """Returns a validator that reads a bare value as the mapping of this key to it."""

    def expand(value: Any) -> Any:
        if type(value).__name__ == "DataFrame":
            return {"data": value}
        return {key: value} if isinstance(value, str | int | os.PathLike) else value

    return expand


def number_or(*words: str) -> Callable[[Any], Any]:
    """Returns a validator that gives one message where a union would give one for each member."""

    def read(value: Any) -> Any:
        if isinstance(value, str) and value in words:
            return value
        try:
            if abs(float(value)) < LARGEST_NUMBER:
                return float(value)
        except (TypeError, ValueError):
            pass
        raise ValueError(f"write a number, or {' or '.join(words)}")

    return read


Name = Annotated[
    str, AfterValidator(_name), Field(json_schema_extra={"type": ["string", "number"]})
]
Text = Annotated[
    str, AfterValidator(clean), Field(json_schema_extra={"type": ["string", "number"]})
]
Markdown = Annotated[str, AfterValidator(_paragraphs)]
FilePath = Annotated[str, BeforeValidator(_path)]
Some = Annotated[list[_Item], Field(min_length=1), BeforeValidator(as_list)]
Share = Annotated[float, Field(gt=0, lt=1)]
ErrorRate = Annotated[float, Field(ge=1e-9, lt=0.5)]
Amount = Annotated[float, Field(ge=0, le=1e15)]
Case = Annotated[
    Literal[1, 2, 3],
    BeforeValidator(
        _case, json_schema_input_type=Literal[1, 2, 3, "at_least", "at_most", "exactly"]
    ),
]
