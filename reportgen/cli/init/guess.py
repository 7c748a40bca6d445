"""What has been guessed about files that share their headers."""

from dataclasses import dataclass, field
from typing import Any

from reportgen.ingest.roles import Roles
from reportgen.readers.numbers import is_numeric
from reportgen.readers.table import Table


@dataclass
class Guess:
    tables: list[Roles]  # only for statuses and limits is any but the first consulted
    found: dict[str, list[int]] = field(default_factory=dict)  # the columns of each role
    sources: dict[str, str] = field(default_factory=dict)  # the header or pattern of a measure
    where: dict[str, str] = field(default_factory=dict)
    algorithms: list[str] | None = None  # the headers of a wide file
    solved: list[str] | None = None
    measures: dict[str, dict[str, Any]] = field(default_factory=dict)
    measured: dict[str, list[int]] = field(default_factory=dict)  # the columns of each measure
    others: list[str] = field(default_factory=list)  # columns that could be measures too
    notes: dict[str, str] = field(default_factory=dict)  # reasons, by key of the spec
    reasons: dict[str, str] = field(default_factory=dict)  # by measure

    question: str | None = None  # what only the user can settle

    @property
    def table(self) -> Table:
        return self.tables[0].table

    @property
    def names_algorithms(self) -> bool:
        """If not, the file's name has to."""
        return "algorithm" in self.found or self.algorithms is not None

    def free(self) -> list[int]:
        taken = {index for columns in self.found.values() for index in columns}
        return [
            index
            for index in range(len(self.table.headers))
            if index not in taken and not self.table.is_blank(index).all()
        ]

    def numeric(self) -> list[int]:
        named = [index for index in self.free() if not self.tables[0].is_unnamed(index)]
        return [index for index in named if is_numeric(self.table, index)]

    def texts(self) -> list[int]:
        return [index for index in self.free() if not is_numeric(self.table, index)]

    def columns(self) -> dict[str, Any]:
        """For the spec: all but the headers that are found by their own name."""
        mapped: dict[str, Any] = {}
        for role, columns in self.found.items():
            headers = [self.table.headers[index] for index in columns]
            if role != "statistic" and [self.tables[0].folded[index] for index in columns] != [
                role
            ]:
                mapped[role] = headers[0] if len(headers) == 1 else headers
        return mapped | self.sources
