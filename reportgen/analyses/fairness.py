"""The caveats of an analysis that compares pairs on their comparable runs."""

from collections.abc import Iterator

from reportgen.data.comparable import Comparable
from reportgen.engine.findings import Statement
from reportgen.engine.study import Study


def fairness_caveats(
    study: Study, measure: str, found: Comparable, featured: int
) -> Iterator[Statement]:
    """They give the featured pair's figures or, if it lost no run, the pair's that lost most."""
    if found.matchings:
        by_loss = sorted(found.matchings, key=lambda pair: -found.matchings[pair].instances)
        matching = found.matchings[featured if featured in found.matchings else by_loss[0]]
        yield Statement("matched_runs", measure, matching, len(found.matchings) - 1)
    if found.single_runs:
        yield Statement("single_runs", list(dict.fromkeys(found.single_runs.values())))
