"""What the analyses that rank algorithms by pairwise tests have in common."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any, Literal

import numpy as np

from reportgen.analyses.rankings.margin import Margin
from reportgen.engine.analysis import Outcome
from reportgen.engine.results import Basis, Ordering, Scoped, unstored
from reportgen.engine.study import Study
from reportgen.errors import Unsuitable, listing
from reportgen.spec.options import MeasuresOptions
from reportgen.stats import orders
from reportgen.stats.common import Array, Interval, rejects
from reportgen.stats.quantities import (
    Key,
    Parameter,
    PValue,
    Quantity,
)
from reportgen.stats.tukey import Contrasts

# What a ranking shows of its first algorithm. The shared macro ranking_STANDING words it.
Standing = Literal["too_few", "not_separated", "all_beaten", "best", "partly_ahead", "no_best"]
_BASES: dict[str, Basis] = {"none": "mean_difference", "log": "mean_ratio", "relative": "mean_gap"}


@dataclass(frozen=True, kw_only=True)
class Pair:
    a: Key
    """The algorithm that comes first in the study."""
    b: Key
    """The other."""
    estimate: float
    """The difference a − b of their means or mean places."""
    p_value: PValue | None
    """Adjusted for all pairs; null if no test is possible."""
    better: str | None
    """The one that is significantly better, if any."""

    @property
    def worse(self) -> str:
        return self.b if self.better == self.a else self.a


@dataclass(frozen=True, kw_only=True)
class TukeyPair(Pair):
    se: float | None = None
    """Of the estimate."""
    df: float | None = None
    """Its degrees of freedom."""
    interval: Interval | None = None
    """Simultaneous with those of all pairs."""
    equivalent: bool = False
    """Whether the interval lies within the margin of relevance."""
    n: int | None = None
    """The instances on which both have a value; null in the domain model."""


@dataclass(frozen=True, kw_only=True)
class Ranking(Scoped):
    alpha: Parameter
    """The joint level of the tests."""
    n: int
    """The instances that it rests on."""
    dropped: int
    """Those left out for a missing value."""
    compared: list[str]
    """The algorithms, in the study's order."""
    order: list[list[str]]
    """Tiers, each significantly better than all later ones."""
    ranks: dict[str, int]
    """1 plus the number of algorithms that are significantly better."""
    letters: dict[str, str]
    """Algorithms that share none differ significantly."""
    unbeaten: list[str]
    """Those of rank 1."""
    within_tiers: list[tuple[str, str]]
    """The significant pairs that the order does not show."""
    pairs: Sequence[Pair]
    """All of them."""
    beats: Array = unstored()

    @property
    def best_first(self) -> list[str]:
        return [name for tier in self.order for name in tier]

    @property
    def significant(self) -> int:
        return int(self.beats.sum())

    @property
    def wins(self) -> dict[str, int]:
        """Gives, for each algorithm, the number that it is significantly better than."""
        return dict(zip(self.compared, self.beats.sum(axis=1).tolist(), strict=True))

    def beaten_by(self, name: str) -> list[str]:
        row = self.beats[self.compared.index(name)]
        return [other for other in self.best_first if row[self.compared.index(other)]]

    @property
    def first(self) -> str:
        return (self.unbeaten or self.best_first)[0]

    @property
    def undecided(self) -> list[str]:
        """Gives those that the first is not significantly better than."""
        decided = {self.first, *self.beaten_by(self.first)}
        return [name for name in self.best_first if name not in decided]

    @property
    def standing(self) -> Standing:
        if not self.significant:
            return "not_separated"
        if not self.unbeaten:
            return "all_beaten"
        if not self.undecided:
            return "best"
        return "partly_ahead" if self.wins[self.first] else "no_best"

    @property
    def basis(self) -> Basis:
        return _BASES[self.fitted_scale]

    @property
    def covered(self) -> list[str]:
        return self.compared

    @property
    def fitted_scale(self) -> str:
        """Gives the transform of the values that were ranked."""
        return "none"

    @property
    def is_sound(self) -> bool:
        """Tells whether its assumptions hold, and resampling it is quick."""
        return True

    def marks(self, quantity: Quantity) -> tuple[float, ...]:
        return {Quantity.P_VALUE: (self.alpha,)}.get(quantity, ())

    def ordering(self) -> Ordering:
        subject, pairs = (self.dataset, (self.measure,)), named_pairs(self.beats, self.compared)
        return Ordering(subject, self.compared, frozenset(pairs), True, basis=self.basis)


@dataclass(frozen=True, kw_only=True)
class RankingOfInstances(Ranking):
    """Holds a ranking of one data set.

    `rank_again` gives the relation for a sample of its n instances.
    """

    margin: Margin
    """The first algorithm against its nearest rival."""
    rank_again: Callable[[Array], Array] = unstored()


def named_pairs(beats: Array, names: list[str]) -> list[tuple[str, str]]:
    return [(names[a], names[b]) for a, b in np.argwhere(beats)]


def ranked(names: list[str], beats: Array, losses: Array) -> dict[str, Any]:
    """Gives the fields of Ranking that follow from the relation."""
    tiers = orders.tiers(beats, losses)
    order, ranks = [index for tier in tiers for index in tier], orders.ranks(beats).tolist()
    return {
        "compared": names,
        "order": [[names[index] for index in tier] for tier in tiers],
        "ranks": dict(zip(names, ranks, strict=True)),
        "letters": dict(zip(names, orders.letters(beats, order), strict=True)),
        "unbeaten": [names[index] for index in order if ranks[index] == 1],
        "within_tiers": [(names[a], names[b]) for t in tiers for a in t for b in t if beats[a, b]],
        "beats": beats,
    }


def winners(names: list[str], beats: Array) -> list[dict[str, Any]]:
    """Gives, for each pair in turn, a, b and the better of them."""
    return [
        {
            "a": names[a],
            "b": names[b],
            "better": names[a] if beats[a, b] else names[b] if beats[b, a] else None,
        }
        for a, b in combinations(range(len(names)), 2)
    ]


def within_margin(estimate: Array, half_width: Array, margin: float | None) -> Array:
    return np.abs(estimate) + half_width < (margin or 0)


def tukey_ranking(
    names: list[str], losses: Array, contrasts: Contrasts, alpha: float, margin: float | None = None
) -> dict[str, Any]:
    estimate, half = contrasts.estimate, contrasts.half_width
    equivalent = within_margin(estimate, half, margin)
    beats = orders.by_losses(losses, rejects(contrasts.p_value, alpha) & ~equivalent)
    pairs = [
        TukeyPair(
            **pair,
            estimate=float(estimate[index]),
            se=float(contrasts.se[index]),
            df=float(contrasts.df[index]),
            interval=(float(estimate[index] - half[index]), float(estimate[index] + half[index])),
            p_value=float(contrasts.p_value[index]),
            equivalent=bool(equivalent[index]),
        )
        for index, pair in enumerate(winners(names, beats))
    ]
    return ranked(names, beats, losses) | {"pairs": pairs, "alpha": alpha}


def sources(of: list[str] | None, study: Study) -> dict[str, Outcome[Any, RankingOfInstances]]:
    """Gives the earlier analyses that `of` names; by default the nearest ranking."""
    known = {outcome.name: outcome for outcome in study.outcomes_of(RankingOfInstances)}
    if others := [name for name in of or [] if name not in known]:
        raise Unsuitable(
            f"`of` names {listing(others)}",
            "Name a `mixed_model` or a `friedman`.",
        )
    return {name: known[name] for name in of or list(known)[-1:]}


def selected(
    outcome: Outcome[Any, RankingOfInstances], options: MeasuresOptions
) -> list[RankingOfInstances]:
    return [
        result
        for result in outcome.results
        if result.measure in (options.measures or [result.measure])
        and (not options.datasets or result.dataset in options.datasets)
    ]


def uncensored_measures(study: Study) -> list[str]:
    return [name for name in study.spec.compared_measures if name != study.spec.limited_measure]


def default_ranking(study: Study) -> Outcome[Any, RankingOfInstances] | None:
    """Gives what other default analyses build on: the first that is sound for every measure."""
    for outcome in study.outcomes_of(RankingOfInstances):
        covers_all = {result.measure for result in outcome.results} == set(
            study.spec.compared_measures
        )
        if covers_all and all(result.is_sound for result in outcome.results):
            return outcome
    return None
