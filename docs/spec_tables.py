"""Rewrites the tables of spec.md from the spec's models."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal, get_args, get_origin

from pydantic import BaseModel
from pydantic.fields import FieldInfo

from reportgen.analyses.rankings.consensus import Weights
from reportgen.analyses.registry import KINDS
from reportgen.spec import experiment, hypotheses, options, selection, sources
from reportgen.spec.descriptions import key_descriptions
from reportgen.spec.markers import parts_of
from reportgen.spec_file import Spec

PAGE = Path(__file__).with_name("spec.md")
MARK = "from the models. -->\n"
_SHARED: dict[type[BaseModel], str] = {
    options.HypothesisOptions: "`hypotheses`",
    options.MeasuresOptions: "`alpha`, `algorithms`, `datasets` and `measures`",
    options.TimeOptions: "`alpha`, `algorithms`, `datasets` and `measure`",
    options.SelectionOptions: "`alpha`, `algorithms` and `datasets`",
}


def _choices(annotation: Any) -> list[Any]:
    if get_origin(annotation) is Literal:
        return list(get_args(annotation))
    return [choice for inner in get_args(annotation) for choice in _choices(inner)]


def _row(name: str, field: FieldInfo, meaning: str) -> str:
    default = "required" if field.is_required() else ""
    if isinstance(field.default, str | int | float):
        value = field.default
        default = f"`{str(value).lower() if isinstance(value, bool) else value}`"
    choices = _choices(field.annotation)
    is_closed = float not in get_args(field.annotation)
    if len(choices) > 1 and is_closed and not all(str(choice) in meaning for choice in choices):
        meaning += " One of " + ", ".join(f"`{choice}`" for choice in choices) + "."
    return f"| `{field.alias or name}` | {default} | {meaning.replace('|', '&#124;')} |"


def _table(*models: type[BaseModel], inherited: type[BaseModel] = BaseModel) -> Iterator[str]:
    skipped = {"kind", "data", *getattr(inherited, "__pydantic_fields__", ())}
    fields = {name: field for model in models for name, field in model.model_fields.items()}
    texts = {key: text for model in models for key, text in key_descriptions(model).items()}
    if rows := [
        _row(k, field, texts.get(k, "")) for k, field in fields.items() if k not in skipped
    ]:
        yield "\n".join(["| Key | Default | Meaning |", "| --- | --- | --- |", *rows])


def _is_model(part: Any) -> bool:
    return isinstance(part, type) and issubclass(part, BaseModel)


def _blocks() -> Iterator[str]:
    yield from ("## Top level", *_table(Spec))
    yield from ("## An entry of `results`", *_table(sources.ResultFile))
    yield from ("## `instances`", "The keys of a result file, and:")
    yield from _table(sources.InstanceFacts, inherited=sources.FileOptions)
    yield from ("## `select`", *_table(selection.Selection))
    yield from ("Its `size` takes:", *_table(selection.SizeRange))
    yield from ("## `resampled`", *_table(selection.Resampled))
    for key in ("traces", "tuning", "builds", "nouns"):
        model = next(filter(_is_model, parts_of(Spec.model_fields[key].annotation)))
        yield from (f"## `{key}`", *_table(model))
    yield from ("## An entry of `algorithms`", *_table(experiment.Algorithm))
    yield from ("## An entry of `measures`", *_table(experiment.Measure))
    yield from ("## An entry of `hypotheses`", *_table(hypotheses.Hypothesis))
    yield from ("## An entry of `analyses`", "Every `kind` takes `id`, `title`, `note` and `show`.")
    yield from _table(*_SHARED)
    for name, kind in KINDS.items():
        base = next(shared for shared in _SHARED if issubclass(kind.options, shared))
        exhibits = ", ".join(f"`{exhibit}`" for exhibit in kind.exhibits.names)
        yield f"### `{name}`"
        yield f"{kind.options.__doc__} Takes {_SHARED[base]}. Exhibits: {exhibits}."
        yield from _table(kind.options, inherited=base)
    yield from ("## The `weights` of a consensus", *_table(Weights))


def page() -> str:
    introduction = PAGE.read_text(encoding="utf-8").partition(MARK)[0]
    return f"{introduction}{MARK}\n" + "\n\n".join(_blocks()) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
