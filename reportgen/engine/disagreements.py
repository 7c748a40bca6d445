"""Where two results of one report order the algorithms differently."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import combinations

from reportgen.engine.analysis import AnyOutcome
from reportgen.engine.results import Ordering

Pairs = list[tuple[str, str]]


@dataclass(frozen=True, kw_only=True)
class Disagreement:
    """Pairs are (better, worse), as the analysis that states them has them."""

    first: str
    second: str
    dataset: str | None
    measures: list[str]
    reversed: Pairs
    only_first: Pairs
    only_second: Pairs


def _differences(one: Ordering, other: Ordering) -> tuple[Pairs, Pairs, Pairs]:
    common = [name for name in one.algorithms if name in other.algorithms]
    pairs = [(a, b) for a in common for b in common]
    opposite = [(a, b) for a, b in pairs if (a, b) in one.pairs and (b, a) in other.pairs]
    if not (one.is_tested and other.is_tested):
        return opposite, [], []

    def only(mine: Ordering, theirs: Ordering) -> Pairs:
        return [p for p in pairs if p in mine.pairs and not {p, p[::-1]} & theirs.pairs]

    return opposite, only(one, other), only(other, one)


def find_disagreements(outcomes: dict[str, AnyOutcome]) -> list[Disagreement]:
    by_subject = defaultdict(list)
    for name, outcome in outcomes.items():
        for result in outcome.results:
            if ordering := result.ordering():
                by_subject[ordering.subject, frozenset(ordering.pooled)].append((name, ordering))
    found = []
    for ((dataset, measures), _), orderings in by_subject.items():
        for (first, one), (second, other) in combinations(orderings, 2):
            opposite, only_first, only_second = _differences(one, other)
            if opposite or only_first or only_second:
                found.append(
                    Disagreement(
                        first=first,
                        second=second,
                        dataset=dataset,
                        measures=list(measures),
                        reversed=opposite,
                        only_first=only_first,
                        only_second=only_second,
                    )
                )
    return found
