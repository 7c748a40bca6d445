"""The caveats of an analysis that compares pairs on their comparable runs."""

from collections.abc import Iterator

from reportgen.data.comparable import Comparable
from reportgen.engine.findings import Statement
from reportgen.engine.study import Study


def fairness_caveats(study: Study, measure: str, found: Comparable) -> Iterator[Statement]:
    """They give the figures of the pair that leaves out the most runs."""
    if matchings := list(found.matchings.values()):
        worst = max(matchings, key=lambda one: sum(side.left_out for side in one.sides))
        yield Statement("matched_runs", measure, worst, len(matchings) - 1)
    if found.single_runs:
        aggregate = study.spec.measures[measure].aggregate
        yield Statement("single_runs", list(dict.fromkeys(found.single_runs.values())), aggregate)
