"""The descriptions of a spec's keys, which are the docstrings under the models' fields.

Pydantic can read them too, but does so whenever a model is imported, which every build would
pay for.
"""

import ast
import inspect
import textwrap
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from pydantic import BaseModel
from pydantic.json_schema import GenerateJsonSchema


def _docstrings(model: type) -> Iterator[tuple[str, str]]:
    try:
        definition: Any = ast.parse(textwrap.dedent(inspect.getsource(model))).body[0]
    except (OSError, TypeError):  # the model was made at run time
        return
    for pair in pairwise(definition.body):
        match pair:
            case ast.AnnAssign(target=ast.Name(key)), ast.Expr(ast.Constant(str(text))):
                yield key, inspect.cleandoc(text)


def key_descriptions(model: type[BaseModel]) -> dict[str, str]:
    """Returns the description of each field that has one, its own or inherited."""
    bases = (base for base in reversed(model.__mro__) if BaseModel in base.__mro__[1:])
    return {key: text for base in bases for key, text in _docstrings(base)}


class DescribedSchema(GenerateJsonSchema):
    """Generates a JSON Schema in which each key has its description."""

    def model_schema(self, schema: Any) -> dict[str, Any]:
        described, model = super().model_schema(schema), schema["cls"]
        for name, text in key_descriptions(model).items():
            field = model.model_fields.get(name)
            if field and (key := field.alias or name) in described["properties"]:
                described["properties"][key]["description"] = text
        return described
