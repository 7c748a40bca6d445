"""What an analysis concludes, as records that are worded later."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import IntEnum


class Priority(IntEnum):
    """Sets the order on page one, and the claim to a place there."""

    DECISION = 1  # someone must act on it: a gate, or an open regression
    LEAD = 2  # who leads in a measure, and by how much
    TEST = 3  # other verdicts; the first listed lead where nothing else does
    DESCRIPTION = 4  # on page one only for a measure without verdicts
    CONTRADICTION = 5  # significantly against the lead
    QUESTION = 6  # answers another question than who leads, such as equivalence or time
    HYPOTHESIS = 7
    ASIDE = 8  # never on page one


@dataclass(frozen=True)
class Place:
    """As a macro's argument, this gives the label of an analysis's section or of a part of it."""

    analysis: str
    keys: tuple[str, ...] = ()


WHOLE_STUDY = Place("")  # where the macros of the document itself stand


@dataclass(frozen=True)
class Mention:
    """As an argument of a macro, this gives an analysis's `label` and the `words` that name it."""

    analysis: str


class Statement:
    """Names a macro and its arguments.

    The macro is in the template of the analysis that states it.
    """

    def __init__(
        self,
        macro: str,
        *arguments: object,
        place: Place | None = None,
        template: str | None = None,
        is_vital: bool = False,
        alone: "Statement | None" = None,
        parts: Iterable["Statement"] = (),
    ) -> None:
        """With `place`, the macro and its references are those of another analysis.

        With `template`, the macro stands there. A vital sentence of a finding becomes a caveat
        if the finding has no room for it, in the words of `alone` if it cannot stand by itself.
        `parts` are sentences that are worded in place of the macro, unless an author has a
        version of that.
        """
        self.macro, self.arguments, self.place = macro, arguments, place
        self.template, self.is_vital = template, is_vital or alone is not None
        self.alone, self.parts = alone or self, list(parts)


@dataclass(frozen=True)
class Finding:
    statement: Statement
    priority: Priority
    keys: tuple[str, ...] = ()
    """Those of the part that holds its evidence; without such a part, the analysis's section."""
    measures: tuple[str, ...] = ()
    caveats: Sequence[Statement] = ()
    all_caveats: Statement | None = None
    """An empty macro. An author's version of it is printed in place of `caveats`."""
    sentences: Sequence[Statement] = ()
    """They are worded in place of `statement`, unless an author has a version of its macro.

    The first always stands. The others follow as far as the limit on words allows, and what
    does not fit opens the finding's section.
    """
    analysis: str | None = None
    """Set by the engine. None for a finding about several analyses."""

    @property
    def id(self) -> str:
        return "/".join([self.analysis or "", *self.keys, self.statement.macro])
