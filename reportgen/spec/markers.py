"""Marks on a key's type that tell the core what the key holds."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated, Any, Literal, get_args

from pydantic.fields import FieldInfo

from reportgen.spec.fields import Name

Referent = Literal["algorithm", "measure", "data set", "hypothesis", "earlier analysis"]


@dataclass(frozen=True)
class RefersTo:
    """The key holds names that are defined elsewhere, or a mapping by such names."""

    what: Referent
    keywords: tuple[str, ...] = ()  # allowed too; a real name that is spelt alike is an error
    yielding: tuple[str, ...] = ()  # allowed too; a real name that is spelt alike wins


@dataclass(frozen=True)
class SetByFlag:
    """The flag of the same name overrides the key, in every analysis that has it."""


AlgorithmName = Annotated[Name, RefersTo("algorithm")]
MeasureName = Annotated[Name, RefersTo("measure")]
DatasetName = Annotated[Name, RefersTo("data set")]
HypothesisId = Annotated[Name, RefersTo("hypothesis")]
AnalysisId = Annotated[Name, RefersTo("earlier analysis")]


def parts_of(annotation: Any) -> Iterator[Any]:
    """Returns a type, and all the types and marks within it, the outermost first."""
    yield annotation
    for argument in get_args(annotation):
        yield from parts_of(argument)


def marks_of(field: FieldInfo) -> list[Any]:
    return [*field.metadata, *parts_of(field.annotation)]
