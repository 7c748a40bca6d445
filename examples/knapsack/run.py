"""Run four knapsack heuristics on generated instances; write results.csv and instances.csv."""

import csv
import math
import random
import time
from collections.abc import Callable
from dataclasses import dataclass
from itertools import product
from pathlib import Path

import numpy as np

FAMILIES = ("uncorrelated", "weak", "strong")
SIZES = (30, 100, 300)
INSTANCES_PER_CELL = 12
SEEDS = range(1, 6)
HEAVIEST = 1000


@dataclass(frozen=True)
class Knapsack:
    weights: list[int]
    profits: list[int]
    capacity: int

    def profit(self, packed: set[int]) -> int:
        return sum(self.profits[item] for item in packed)

    def room(self, packed: set[int]) -> int:
        return self.capacity - sum(self.weights[item] for item in packed)


def generate(family: str, size: int, rng: random.Random) -> Knapsack:
    weights = [rng.randint(1, HEAVIEST) for _ in range(size)]
    tenth = HEAVIEST // 10
    if family == "uncorrelated":
        profits = [rng.randint(1, HEAVIEST) for _ in weights]
    elif family == "weak":
        profits = [max(1, weight + rng.randint(-tenth, tenth)) for weight in weights]
    else:
        profits = [weight + tenth for weight in weights]
    return Knapsack(weights, profits, sum(weights) // 3)


def optimum(problem: Knapsack) -> int:
    best = np.zeros(problem.capacity + 1, dtype=np.int64)
    for weight, profit in zip(problem.weights, problem.profits, strict=True):
        best[weight:] = np.maximum(best[weight:], best[:-weight] + profit)
    return int(best[-1])


def pack_by_density(problem: Knapsack, rng: random.Random, noise: float = 0) -> set[int]:
    scores = [
        profit / weight * (1 + noise * rng.random())
        for weight, profit in zip(problem.weights, problem.profits, strict=True)
    ]
    packed, room = set(), problem.capacity
    for item in sorted(range(len(scores)), key=scores.__getitem__, reverse=True):
        if problem.weights[item] <= room:
            packed.add(item)
            room -= problem.weights[item]
    return packed


def swap_search(problem: Knapsack, rng: random.Random) -> set[int]:
    packed = pack_by_density(problem, rng)
    while True:
        room = problem.room(packed)
        outside = set(range(len(problem.weights))) - packed
        gain, old, new = max(
            (
                (problem.profits[new] - problem.profits[old], old, new)
                for old, new in product(packed, outside)
                if problem.weights[new] - problem.weights[old] <= room
            ),
            default=(0, 0, 0),
        )
        if gain <= 0:
            return packed
        packed ^= {old, new}


def multistart(problem: Knapsack, rng: random.Random) -> set[int]:
    return max((pack_by_density(problem, rng, noise=0.1) for _ in range(40)), key=problem.profit)


def annealing(problem: Knapsack, rng: random.Random, steps: int = 10_000) -> set[int]:
    packed = pack_by_density(problem, rng)
    best, room, lead = set(packed), problem.room(packed), 0
    for step in range(steps):
        move = {rng.randrange(len(problem.weights)) for _ in range(rng.randint(1, 3))}
        signs = [(item, -1 if item in packed else 1) for item in move]
        weight = sum(sign * problem.weights[item] for item, sign in signs)
        gain = sum(sign * problem.profits[item] for item, sign in signs)
        temperature = 30 * (1 - step / steps)
        if weight <= room and (gain >= 0 or rng.random() < math.exp(gain / temperature)):
            packed ^= move
            room, lead = room - weight, lead + gain
            if lead > 0:
                best, lead = set(packed), 0
    return best


HEURISTICS: dict[str, Callable[[Knapsack, random.Random], set[int]]] = {
    "greedy": pack_by_density,
    "swap": swap_search,
    "multistart": multistart,
    "annealing": annealing,
}


def main() -> None:
    results: list[tuple[object, ...]] = [
        ("dataset", "instance", "algorithm", "run", "profit", "time")
    ]
    facts: list[tuple[object, ...]] = [("instance", "size", "optimum")]
    for family, size, number in product(FAMILIES, SIZES, range(1, INSTANCES_PER_CELL + 1)):
        name = f"{family}-{size}-{number}"
        problem = generate(family, size, random.Random(name))
        facts.append((name, size, optimum(problem)))
        for (algorithm, solve), seed in product(HEURISTICS.items(), SEEDS):
            start = time.perf_counter()
            packed = solve(problem, random.Random(f"{name}/{seed}"))
            milliseconds = 1000 * (time.perf_counter() - start)
            assert problem.room(packed) >= 0
            results.append(
                (family, name, algorithm, seed, problem.profit(packed), f"{milliseconds:.4g}")
            )
    for file_name, rows in (("results.csv", results), ("instances.csv", facts)):
        with Path(__file__).with_name(file_name).open("w", newline="") as file:
            csv.writer(file, lineterminator="\n").writerows(rows)


if __name__ == "__main__":
    main()
