"""The options that kinds of analysis share."""

from typing import Self

from reportgen.spec.fields import ErrorRate, Markdown, Model, Name, Some
from reportgen.spec.markers import (
    AlgorithmName,
    DatasetName,
    HypothesisId,
    MeasureName,
    RefersTo,
    SetByFlag,
    marks_of,
)


class Options(Model):
    kind: str
    id: Name | None = None
    """Names the analysis in results.json. Default: its kind."""
    title: Name | None = None
    """The heading of its results."""
    note: Markdown | None = None
    """Your own Markdown, printed above its results."""
    show: Some[Name] | None = None
    """The tables and figures to print. Default: all, or in the brief layout the main one."""

    @property
    def name(self) -> str:
        return self.id or self.kind

    @classmethod
    def keys_with(cls, mark: RefersTo | SetByFlag) -> list[str]:
        return [key for key, field in cls.model_fields.items() if mark in marks_of(field)]

    def overridden(self, flags: dict[str, str]) -> Self:
        keys = self.keys_with(SetByFlag())
        return self.model_copy(update={key: flags[key] for key in keys if key in flags})


class HypothesisOptions(Options):
    hypotheses: Some[HypothesisId] | None = None
    """Default: all."""


class SelectionOptions(Options):
    alpha: ErrorRate = 0.05
    """The level of tests; intervals have level 1 − α."""
    algorithms: Some[AlgorithmName] | None = None
    """Default: all."""
    datasets: Some[DatasetName] | None = None
    """Default: all."""


class MeasuresOptions(SelectionOptions):
    measures: Some[MeasureName] | None = None
    """Default: all."""


class TimeOptions(SelectionOptions):
    measure: MeasureName | None = None
    """Default: the measure with a limit."""
