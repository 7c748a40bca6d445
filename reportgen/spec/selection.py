"""The keys that restrict a study to some instances, and that describe its samples."""

from typing import Literal, Self

from pydantic import Field, model_validator

from reportgen.spec.fields import Model, Name, Share, Some


class SizeRange(Model):
    min: float | None = None
    """The smallest size to keep."""
    max: float | None = None
    """The largest size to keep."""

    @model_validator(mode="after")
    def _has_a_bound(self) -> Self:
        if self.min is None and self.max is None:
            raise ValueError("give `min`, `max` or both")
        return self


class Selection(Model):
    """An instance must meet every key that is given."""

    model_config = Model.model_config | {"serialize_by_alias": True}

    size: SizeRange | None = None
    """Bounds on the size, both inclusive."""
    class_: Some[Name] | None = Field(default=None, alias="class")
    """The classes to keep; `*` stands for any text."""
    instances: Some[Name] | None = None
    """The instances to keep; `*` stands for any text."""
    exclude: Some[Name] | None = None
    """The instances to leave out; `*` stands for any text."""


class Resampled(Model):
    """Folds or other overlapping samples of a data set."""

    role: Literal["run", "instance"]
    """The role that names the samples."""
    test_share: Share
    """The share of the data on which each sample is tested; 0.1 for ten folds."""
