"""Testing many pairs of algorithms on their comparable values."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from reportgen.analyses.paired.scales import Scale
from reportgen.data.comparable import Comparable
from reportgen.engine.study import Study
from reportgen.stats.common import Array, holm, rejects
from reportgen.stats.paired import Differences, PairedTests, ScaledValues, paired_tests

_CELLS_AT_ONCE = 1_000_000
EVERY_ROW = slice(None)


def cluster_codes(study: Study, rows: Array) -> Array | None:
    """Gives a code for each instance. One that is in no cluster is a cluster of its own."""
    names = study.data.facts.cluster[rows]
    if not any(names):
        return None
    return np.where(
        names == "", -1 - np.arange(len(rows)), np.unique(names, return_inverse=True)[1]
    )


@dataclass(frozen=True)
class Pairing:
    names: list[str]
    a: Array  # for each pair, a place in `names`
    b: Array
    found: Comparable
    scale: Scale
    values: ScaledValues
    alpha: float
    by_means: bool
    clusters: Array | None

    def differences(self, pairs: Any, rows: Array | slice = EVERY_ROW) -> Differences:
        return self.values.within(rows).differences(*self.found.columns[pairs].T)

    def tests(
        self, rows: Array | slice, starts: Array | None = None, test_share: float = 0
    ) -> PairedTests:
        """Tests on these rows or, with `starts`, on the means of the stretches that begin there."""
        step = max(1, _CELLS_AT_ONCE // len(self.found.rows[rows]))
        clusters = None if self.clusters is None or starts is not None else self.clusters[rows]

        def part(start: int) -> PairedTests:
            found = self.differences(slice(start, start + step), rows)
            found = found if starts is None else found.averaged(starts)
            return paired_tests(
                found, self.alpha, test_share, by_means=self.by_means, clusters=clusters
            )

        return PairedTests.joined(list(map(part, range(0, len(self.a), step))))

    def winners(self, tests: PairedTests) -> Array:
        """Gives the place of each pair's better algorithm, or −1."""
        is_significant = rejects(holm(tests.p_value), self.alpha) & (tests.shift != 0)
        return np.where(is_significant, np.where(tests.shift < 0, self.a, self.b), -1)

    def fields(
        self, tests: PairedTests, chosen: Array, rows: Array | slice = EVERY_ROW
    ) -> Iterator[dict[str, Any]]:
        """Gives the fields of a `Pair` for each of the chosen."""
        estimates = tests.mean + np.outer([0, -1, 1], tests.half_width)
        estimates[0] = tests.mean
        if self.scale == "ratio":
            estimates = np.exp(np.clip(estimates, -700, 700))
        adjusted, winners = holm(tests.p_value), self.winners(tests)
        counted = ("wins", "ties", "losses", "decided_by_failure", "n_valued")
        for index in chosen.tolist():
            counts = {name: vars(tests)[name].item(index) for name in counted}
            estimate, low, high = estimates[:, index].tolist()
            trimmed = self.found.trimmed.get(index)
            yield counts | {
                "a": self.names[self.a[index]],
                "b": self.names[self.b[index]],
                "n": counts["wins"] + counts["ties"] + counts["losses"],
                "estimate": estimate if counts["n_valued"] else None,
                "interval": None if np.isnan(low) else (low, high),
                "p_value": adjusted.item(index),
                "better": self.names[winners[index]] if winners[index] >= 0 else None,
                "shared_runs_only": 0 if trimmed is None else int(trimmed[rows].sum()),
            }
