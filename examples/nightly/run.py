"""Simulate 90 nights of a solver's benchmark; write results.csv. Nothing here is measured."""

import csv
import math
import random
from datetime import date, timedelta
from pathlib import Path

FAMILIES = ("routing", "packing", "scheduling")
INSTANCES_PER_FAMILY = 15
NIGHTS, FIRST_NIGHT, LIMIT = 90, date(2026, 1, 1), 600


def slowdown(night: int, family: str) -> float:
    """Gives what the code did: all of it got faster, and later one family slower."""
    return (0.88 if night >= 30 else 1) * (1.3 if night >= 70 and family == "scheduling" else 1)


def main() -> None:
    rng = random.Random(0)
    times = {
        (family, f"{family}-{number}"): rng.lognormvariate(3, 1.2)
        for family in FAMILIES
        for number in range(1, INSTANCES_PER_FAMILY + 1)
    }
    with Path(__file__).with_name("results.csv").open("w", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(["night", "instance", "class", "status", "time"])
        for night in range(NIGHTS):
            machine = rng.gauss(0, 0.02)
            for (family, name), usual in times.items():
                time = usual * slowdown(night, family) * math.exp(machine + rng.gauss(0, 0.08))
                status = "ok" if time < LIMIT else "timeout"
                day = FIRST_NIGHT + timedelta(night)
                writer.writerow([day, name, family, status, f"{min(time, LIMIT):.2f}"])


if __name__ == "__main__":
    main()
