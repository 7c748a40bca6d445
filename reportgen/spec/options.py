"""The options that kinds of analysis share."""

from reportgen.spec.fields import ErrorRate, Markdown, Model, Name, Some


class Options(Model):
    kind: str
    id: Name | None = None
    """Names the analysis in results.json. Default: its kind."""
    title: Name | None = None
    """The heading of its results."""
    note: Markdown | None = None
    """Your own Markdown, printed above its results."""

    @property
    def name(self) -> str:
        return self.id or self.kind


class HypothesisOptions(Options):
    hypotheses: Some[Name] | None = None
    """Default: all."""


class SelectionOptions(Options):
    alpha: ErrorRate = 0.05
    """The level of tests; intervals have level 1 − α."""
    algorithms: Some[Name] | None = None
    """Default: all."""
    datasets: Some[Name] | None = None
    """Default: all."""


class MeasuresOptions(SelectionOptions):
    measures: Some[Name] | None = None
    """Default: all."""


class TimeOptions(SelectionOptions):
    measure: Name | None = None
    """Default: the measure with a limit."""
