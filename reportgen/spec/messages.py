"""Pydantic's errors, as sentences with a remedy."""

from collections.abc import Iterator
from typing import Any, get_args

from pydantic import BaseModel, ValidationError

from reportgen.errors import KeyPath, suggestion
from reportgen.spec.fields import GREEK_KEYS

_REMEDIES = {
    "float_parsing": "must be a number, with a point for decimals",
    "float_type": "must be a number",
    "finite_number": "must be a finite number",
    "int_parsing": "must be a whole number",
    "int_type": "must be a whole number",
    "bool_parsing": "must be true or false",
    "bool_type": "must be true or false",
    "string_type": "must be one piece of text. Put it in quotes if it holds brackets",
    "list_type": "must be a list. Start each entry with `- `",
    "dict_type": "must be a mapping of `key: value` pairs",
    "model_type": "must be a mapping of `key: value` pairs",
    "model_attributes_type": "must be a mapping of `key: value` pairs",
    "too_short": "must not be empty",
    "union_tag_not_found": "`kind` is missing. Say which analysis this is",
}
_SHARES = ("p0", "p1", "alpha", "beta")


def _models_in(annotation: Any) -> Iterator[type[BaseModel]]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        yield annotation
    for argument in get_args(annotation):
        yield from _models_in(argument)


def _follow(root: type[BaseModel], location: KeyPath) -> tuple[KeyPath, list[str]]:
    """Returns the location without union tags, and the keys allowed beside its last one."""
    models, path, allowed = [root], [], []
    is_name = False
    for step in location:
        if len(models) > 1 and isinstance(step, str):
            models = [m for m in models if get_args(m.model_fields["kind"].annotation) == (step,)]
            continue
        path.append(step)
        if is_name or not models or isinstance(step, int):
            is_name = False
            continue
        allowed = [name for name, field in models[0].model_fields.items() if not field.exclude]
        field = models[0].model_fields.get(step)
        is_name = bool(field and getattr(field.annotation, "__origin__", None) is dict)
        models = list(_models_in(field.annotation)) if field else []
    return tuple(step for step in path if step != "[key]"), allowed


def _quoted(text: str) -> list[str]:
    return text.split("'")[1::2]


def _sentence(error: Any, key: str, allowed: list[str]) -> str:
    given, context = error["input"], error.get("ctx", {})
    shown = f"{key}: {given[:60]!r}" if isinstance(given, str) else key
    match error["type"]:
        case "extra_forbidden":
            return f"unknown key {key!r}. {suggestion(key, allowed)}"
        case "missing" if key == "direction":
            return "`direction` is missing. Add `direction: minimize` or `direction: maximize`."
        case "missing":
            return f"`{key}` is missing. Add it; `reportgen schema` describes every key."
        case "union_tag_invalid":
            kinds = _quoted(context["expected_tags"])
            return f"unknown analysis {context['tag']!r}. {suggestion(context['tag'], kinds)}"
        case "literal_error":
            return f"{shown} is not allowed. {suggestion(str(given), _quoted(context['expected']))}"
        case "value_error":
            return f"{shown}: {context['error']}."
        case "less_than" if key in _SHARES and 1 < float(given) < 100:
            share = f"Write {float(given):g}% as {float(given) / 100:g}."
            return f"{shown} must be less than {context['lt']:g}. {share}"
        case kind if kind in _REMEDIES:
            return f"{shown} {_REMEDIES[kind]}."
    return f"{shown} {error['msg'].replace('Input should', 'must')}."


def describe(
    error: ValidationError, root: type[BaseModel], written: dict[KeyPath, int]
) -> list[tuple[KeyPath, str]]:
    faults = []
    for item in error.errors():
        path, allowed = _follow(root, item["loc"])
        key = next((step for step in reversed(path) if isinstance(step, str)), "the spec")
        sentence = _sentence(item, key, allowed)
        for greek, latin in GREEK_KEYS.items():
            if key == latin and (*path[:-1], greek) in written:
                path = (*path[:-1], greek)
        faults.append((path, sentence))
    return faults
