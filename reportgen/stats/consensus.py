"""The Kemeny median of strict relations, solved exactly as an integer program."""

from dataclasses import dataclass
from itertools import permutations
from typing import Literal

import numpy as np

from reportgen.stats.common import Array

Family = Literal["weak", "linear", "partial"]

MOST_OPTIMA = 6


@dataclass(frozen=True)
class Effort:
    """Work is limited in nodes and constraints, not in seconds, so that it repeats."""

    nodes: int  # of branch and bound
    constraints: int  # in one program
    total: int  # variables and constraints, over all programs


# Thirty algorithms have fewer than 25,000 triples.
EFFORTS = {"full": Effort(2_000, 25_000, 400_000), "quick": Effort(20, 6_000, 40_000)}


@dataclass(frozen=True)
class Median:
    """`shared` holds the pairs of every optimum, also of those beyond the cap on the list."""

    optima: list[Array]
    shared: Array
    distance: float
    optimal: bool
    unique: bool | None
    all_listed: bool


class _WorkLimit(Exception):
    pass


def distance(relations: Array, other: Array) -> Array:
    return np.sum(relations ^ other, axis=(-2, -1))


def _violations(x: Array, family: Family) -> Array:
    """Triples (a, b, c) at which x is not transitive, or not negatively so."""
    ab, bc, ac = x[:, :, None], x[None, :, :], x[:, None, :]
    return np.argwhere(ab & bc & ~ac if family == "partial" else ac & ~ab & ~bc)


def _belongs(x: Array, family: Family) -> bool:
    total = family != "linear" or x.sum() == len(x) * (len(x) - 1) // 2
    return total and not len(_violations(x, family))


class _Program:
    """Holds one binary variable for each ordered pair.

    Triples enter only once they are violated.
    """

    def __init__(self, k: int, family: Family, effort: Effort) -> None:
        self.k, self.family, self.effort, self.work = k, family, effort, 0
        self.triples = np.empty((0, 3), dtype=int)
        if k <= 8:
            self.triples = np.array(list(permutations(range(k), 3)), dtype=int).reshape(-1, 3)

    def solve(self, cost: Array, conditions: list[tuple[Array, float]]) -> Array | None:
        """Gives the cheapest relation with Σ row·x ≤ bound for each condition, if there is one."""
        while True:
            self.work += cost.size + len(self.triples)
            if self.work > self.effort.total:
                raise _WorkLimit
            x = self._relaxed(cost, conditions)
            if x is None or not len(broken := _violations(x, self.family)):
                return x
            self.triples = np.vstack([self.triples, broken])
            if len(self.triples) > self.effort.constraints:
                raise _WorkLimit

    def _relaxed(self, cost: Array, conditions: list[tuple[Array, float]]) -> Array | None:
        from scipy.optimize import Bounds, LinearConstraint, milp
        from scipy.sparse import eye_array

        k = self.k
        pair = eye_array(k * k, format="csr")
        a, b = np.triu_indices(k, 1)
        rules = [LinearConstraint(pair[a * k + b] + pair[b * k + a], self.family == "linear", 1)]
        if len(self.triples):
            a, b, c = self.triples.T
            paths = pair[a * k + b] + pair[b * k + c] - pair[a * k + c]
            low, high = (-np.inf, 1) if self.family == "partial" else (0, np.inf)
            rules.append(LinearConstraint(paths, low, high))
        rules += [LinearConstraint(row.ravel(), ub=bound) for row, bound in conditions]
        result = milp(
            cost.ravel(),
            constraints=rules,
            integrality=1,
            bounds=Bounds(0, 1 - np.eye(k).ravel()),
            options={"node_limit": self.effort.nodes, "mip_rel_gap": 0},
        )
        if result.status == 2:
            return None
        if result.status != 0:
            raise _WorkLimit
        return result.x.reshape(k, k) > 0.5


def _local_search(cost: Array, family: Family) -> Array:
    """Gives a good order, by moving one element at a time from the order of the scores."""
    levels = np.argsort(np.argsort(cost.sum(axis=1) - cost.sum(axis=0), kind="stable"))
    improved = True
    while improved:
        improved = False
        for a in range(len(cost)):
            levels = 2 * np.unique(levels, return_inverse=True)[1]
            places = np.arange(-1, levels.max() + 2)[:, None]
            price = (places < levels) @ cost[a] + (places > levels) @ cost[:, a]
            stay = price[levels[a] + 1]
            if family == "linear":
                price[1::2] = np.inf
            if price.min() < stay - 1e-9:
                levels[a], improved = price.argmin() - 1, True
    return levels[:, None] < levels


def _all_optima(program: _Program, cost: Array, first: Array) -> tuple[list[Array], Array]:
    """Up to one more optimum than is listed, and the pairs that all optima share."""
    ceiling = float(cost[first].sum()) + 1e-6

    def unlike(x: Array) -> tuple[Array, float]:
        return np.where(x, 1.0, -1.0), x.sum() - 1.0

    second = program.solve(cost, [unlike(first)])
    if second is None or cost[second].sum() > ceiling:
        return [first], first
    # A fixed secondary objective makes the list the same whichever optimum a solver meets first.
    preference = np.random.default_rng(0).random(cost.shape) - 0.5
    optima: list[Array] = []
    while len(optima) <= MOST_OPTIMA:
        found = program.solve(preference, [(cost, ceiling), *map(unlike, optima)])
        if found is None:
            return optima, np.logical_and.reduce(optima)
        optima.append(found)
    shared = np.logical_and.reduce([first, second, *optima])
    while True:
        found = program.solve(shared.astype(float), [(cost, ceiling)])
        if found is None or found[shared].all():
            return optima, shared
        shared = shared & found


def kemeny_median(
    relations: Array, weights: Array, family: Family, effort: Effort = EFFORTS["full"]
) -> Median:
    k = relations.shape[1]
    scaled = weights / weights[weights > 0].min()
    cost = np.tensordot(scaled, np.where(relations, -1.0, 1.0), 1) * (1 - np.eye(k))

    def median(optima: list[Array], shared: Array, optimal: bool, unique: bool | None) -> Median:
        total = float(weights @ distance(relations, optima[0]))
        listed = unique is not None and len(optima) <= MOST_OPTIMA
        return Median(optima[:MOST_OPTIMA], shared, total, optimal, unique, listed)

    majority = cost < 0
    if np.all(np.abs(cost) + np.eye(k) > 1e-9) and _belongs(majority, family):
        return median([majority], majority, True, True)
    program = _Program(k, family, effort)
    first = None
    try:
        first = program.solve(cost, [])
        assert first is not None
        optima, shared = _all_optima(program, cost, first)
    except _WorkLimit:
        best = _local_search(cost, family) if first is None else first
        return median([best], best, first is not None, None)
    return median(optima, shared, True, len(optima) == 1)


def borda_ranks(relations: Array, weights: Array) -> Array:
    """Gives the weighted mean of each element's rank, in which an undecided pair counts a half."""
    lead = relations.sum(axis=2) - relations.sum(axis=1)
    return np.average((relations.shape[1] + 1 - lead) / 2, axis=0, weights=weights)
