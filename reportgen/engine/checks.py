"""What a CI system shows as passed or failed."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from reportgen.engine.findings import Statement


@dataclass(frozen=True, kw_only=True)
class Check:
    name: str
    verdict: Literal["pass", "fail", "inconclusive"]
    fails: bool  # whether it makes the command exit with status 3
    statement: Statement
    details: Sequence[Statement] = ()  # further sentences
    figures: Statement | None = None  # a few words; with them, it has a row in the summary's table

    @property
    def severity(self) -> tuple[bool, int]:
        return self.fails, ("pass", "inconclusive", "fail").index(self.verdict)
