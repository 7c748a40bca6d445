"""Run three local searches on random travelling-salesman instances; write their traces."""

import csv
import math
import random
from collections.abc import Callable, Iterator
from itertools import product
from pathlib import Path

CITIES, INSTANCES, SEEDS = 50, 12, range(1, 6)
BUDGETS = [round(100 * 2 ** (step / 2)) for step in range(21)]

# The worsening that a search accepts, by the share of its budget that is spent.
SEARCHES: dict[str, Callable[[float, random.Random], float]] = {
    "descent": lambda spent, rng: 0,
    "threshold": lambda spent, rng: 60 * (1 - spent) ** 2,
    "annealing": lambda spent, rng: rng.expovariate(1) * 100 * 0.03**spent,
}


def trace(distance: list[list[int]], search: str, rng: random.Random) -> Iterator[tuple[int, int]]:
    """Gives the best length after each budget of random 2-opt moves."""
    tour = rng.sample(range(CITIES), CITIES)
    best = length = sum(distance[tour[at - 1]][tour[at]] for at in range(CITIES))
    for move in range(1, BUDGETS[-1] + 1):
        start, end = sorted(rng.sample(range(CITIES), 2))
        a, b, c, d = tour[start], tour[start + 1], tour[end], tour[(end + 1) % CITIES]
        change = distance[a][c] + distance[b][d] - distance[a][b] - distance[c][d]
        if change < SEARCHES[search](move / BUDGETS[-1], rng):
            tour[start + 1 : end + 1] = tour[end:start:-1]
            length += change
            best = min(best, length)
        if move in BUDGETS:
            yield move, best


def main() -> None:
    with Path(__file__).with_name("results.csv").open("w", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(["instance", "algorithm", "run", "moves", "length"])
        for number in range(1, INSTANCES + 1):
            rng = random.Random(number)
            cities = [(rng.uniform(0, 1000), rng.uniform(0, 1000)) for _ in range(CITIES)]
            distance = [[round(math.dist(a, b)) for b in cities] for a in cities]
            for search, seed in product(SEARCHES, SEEDS):
                rows = trace(distance, search, random.Random(f"{number}/{seed}"))
                writer.writerows((f"t{number}", search, seed, *row) for row in rows)


if __name__ == "__main__":
    main()
