"""The keys that say how a study was run: along a budget, build by build, or with tuning."""

from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from reportgen.spec.fields import LARGEST_NUMBER, Model, Name, Some, as_list

# A script that keeps such a list may leave it empty.
_Names = Annotated[list[Name], BeforeValidator(as_list, json_schema_input_type=list[Name] | Name)]


class TraceOptions(Model):
    """These options say how to read runs that were recorded along a budget."""

    until: Annotated[float, Field(gt=0, lt=LARGEST_NUMBER)] | None = None
    """The budget that every run had. Later rows are left out."""
    unit: Name | None = None
    """What the budget counts, such as evaluations. Default: the header of its column."""
    value: Literal["best", "last"] = "best"
    """Whether a run is worth the best value that it has reached, or the one it recorded last."""
    window: Annotated[int, Field(ge=1, le=1_000_000)] = 1
    """With `value: last`, a run is worth the mean of this many last records."""

    @model_validator(mode="after")
    def _window_is_of_last_values(self) -> Self:
        if self.window > 1 and self.value != "last":
            raise ValueError("`window` averages a run's last records. Add `value: last`")
        return self


class Builds(Model):
    """This is what the team knows about its builds. Gates and histories honour it alike."""

    accepted: _Names = []
    """The builds whose changes are meant."""
    since: Name | None = None
    """Nothing before this build is an open regression, or a standard to be held."""
    renamed: dict[Name, Name] = {}
    """Instances that were renamed, from the old name to the new one."""
    retired: _Names = []
    """Instances that are no longer run; `*` stands for any text."""

    @model_validator(mode="after")
    def _renames_come_to_an_end(self) -> Self:
        for name in self.renamed:
            self.present_name(name)
        return self

    def present_name(self, name: str) -> str:
        """Follows an instance through all of its renames."""
        earlier = set()
        while name in self.renamed:
            if name in earlier:
                raise ValueError(
                    f"`renamed` leads from {name!r} back to it. Keep the latest rename"
                )
            earlier.add(name)
            name = self.renamed[name]
        return name


class Tuning(Model):
    """Chooses each algorithm's setting by one measure, and goes on with that setting's runs."""

    over: Some[Name]
    """The headers of the columns that describe a setting."""
    by: Name
    """The measure whose best mean chooses the setting."""
    per: Literal["instance", "dataset", "study"] | None = None
    """How often it chooses. Default: `instance`, or `dataset` where instances are parts of one."""
