"""What a package needs to add a reader or an analysis to reportgen.

A package registers a `Reader` under the entry point `reportgen.readers.v1`, and an `Analysis`
under `reportgen.analyses.v1`. The names in `__all__` keep their meaning in every later release.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, Literal, TypeVar

from reportgen.stats.quantities import PValue, Share

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from pandas import DataFrame
    from pydantic import BaseModel

__all__ = ["Analysis", "Finding", "Measure", "PValue", "Reader", "Share"]

_Result = TypeVar("_Result")


@dataclass(frozen=True, kw_only=True)
class Reader:
    """Describes a format of result files. The entry point's name is its `format` in a spec."""

    recognises: Callable[[bytes], bool]
    """Tells from the first 64 kB of a file whether it has this format."""
    read: Callable[[bytes], DataFrame]
    """Turns a whole file into a table whose columns are named as roles and measures.

    A `ValueError` tells the user what is wrong with the file.
    """


@dataclass(frozen=True, kw_only=True)
class Measure:
    """Describes the measure whose values an analysis receives."""

    name: str
    """This is the measure's name in the spec."""
    label: str
    """This is its name as the document prints it, with its unit."""
    direction: Literal["minimize", "maximize"]
    """This says which way is better."""


@dataclass(frozen=True)
class Finding:
    """States a conclusion by the names of macros, each of which receives the result."""

    macro: str
    caveats: Sequence[str] = ()


@dataclass(frozen=True, kw_only=True)
class Analysis(Generic[_Result]):
    """Describes a kind of analysis. The entry point's name is its `kind` in a spec."""

    result: type[_Result]
    """The fields of this dataclass become keys of results.json."""
    run: Callable[[DataFrame, Measure, Any], _Result]
    """Analyses one data set and measure, given the values, the measure and the options.

    The values have a row for each instance and a column for each algorithm, whose label is in
    `values.attrs["labels"]`. A `ValueError` tells the user why the data do not suit the analysis.
    """
    findings: Callable[[_Result], Iterable[Finding]]
    """Decides which sentences apply to a result."""
    template: Path
    """This file holds the macros `title` and `methods`, the findings and the captions."""
    options: type[BaseModel] | None = None
    """This model holds the keys that a spec may give, beside those that all analyses take."""
    tables: Mapping[str, Callable[[_Result], DataFrame]] = field(default_factory=dict)
    """Each function makes a table, which the macro NAME_table captions."""
    figures: Mapping[str, Callable[[Figure, _Result], object]] = field(default_factory=dict)
    """Each function draws on an empty figure, which the macro NAME_figure captions."""
    references: Path | None = None
    """This TOML file holds the works that the template cites."""
