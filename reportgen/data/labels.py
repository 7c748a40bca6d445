"""A column of text, stored once for each distinct value."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from reportgen.names import clean
from reportgen.stats.common import Array


@dataclass(frozen=True)
class Labels:
    codes: Array
    names: list[str]

    @classmethod
    def of(cls, cells: Sequence[str] | Array) -> "Labels":
        # Not pandas.factorize: it takes strings that differ after a NUL for equal.
        index: dict[str, int] = {}
        codes = np.array([index.setdefault(cell, len(index)) for cell in cells], dtype=np.int32)
        return cls(codes, list(index)).cleaned()

    @classmethod
    def constant(cls, name: str, length: int) -> "Labels":
        return cls(np.broadcast_to(np.int32(0), length), [name])

    def cleaned(self) -> "Labels":
        """One look at all names together spares a million looks at tidy ones."""
        joined = "|".join(["", *self.names, ""])
        is_tidy = clean(joined) == joined and "| " not in joined and " |" not in joined
        return self if is_tidy else self.renamed(clean)

    def renamed(self, rename: Callable[[str], str]) -> "Labels":
        names = list(map(rename, self.names))
        if names == self.names:
            return self
        codes, distinct = pd.factorize(np.array(names, dtype=object))
        return Labels(codes.astype(np.int32)[self.codes], list(distinct))

    def joined(self, other: "Labels") -> "Labels":
        width = len(other.names)
        codes, pairs = pd.factorize(self.codes.astype(np.int64) * width + other.codes)
        names = [f"{self.names[pair // width]}\t{other.names[pair % width]}" for pair in pairs]
        return Labels(codes.astype(np.int32), names).renamed(clean)

    def where(self, test: Callable[[str], Any]) -> Array:
        hits = np.fromiter(map(bool, map(test, self.names)), dtype=bool, count=len(self.names))
        return np.full(len(self), hits.any()) if hits.all() or not hits.any() else hits[self.codes]

    def at(self, rows: Array) -> "Labels":
        """Returns these rows, with all names kept."""
        return Labels(self.codes[rows], self.names)

    def take(self, rows: Array) -> "Labels":
        codes = self.codes[rows]
        used = np.zeros(len(self.names), dtype=bool)
        used[codes] = True
        renumbered = (np.cumsum(used, dtype=np.int32) - 1)[codes]
        return Labels(renumbered, [self.names[code] for code in np.flatnonzero(used)])

    def __getitem__(self, row: int | np.integer) -> str:
        return self.names[self.codes[row]]

    def __len__(self) -> int:
        return len(self.codes)

    def tolist(self) -> list[str]:
        return np.array(self.names, dtype=object)[self.codes].tolist()
