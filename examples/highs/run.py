"""Time the installed release of HiGHS on generated MIP instances; write runs/<release>.csv."""

import csv
import random
import tempfile
import time
from collections.abc import Iterator
from importlib.metadata import version
from pathlib import Path

import highspy

LIMIT_SECONDS = 10
INSTANCES_PER_FAMILY = 16
STATUS_WORDS = {"kOptimal": "optimal", "kTimeLimit": "timeout"}

Model = tuple[str, str, list[str], list[str]]  # sense, objective, constraints, binary variables


def weighted_sum(rng: random.Random, names: list[str], low: int, high: int) -> str:
    return " + ".join(f"{rng.randint(low, high)} {name}" for name in names)


def knapsack(rng: random.Random, scale: int) -> Model:
    items = [f"x{i}" for i in range(30 + 4 * scale)]
    rows = [f"{weighted_sum(rng, items, 1, 100)} <= {20 * len(items)}" for _ in range(6)]
    return "max", weighted_sum(rng, items, 40, 100), rows, items


def set_cover(rng: random.Random, scale: int) -> Model:
    sets = [f"x{i}" for i in range(80 + 8 * scale)]
    rows = [" + ".join(rng.sample(sets, 10)) + " >= 1" for _ in range(2 * len(sets))]
    return "min", weighted_sum(rng, sets, 5, 30), rows, sets


def assignment(rng: random.Random, scale: int) -> Model:
    jobs = 25 + 3 * scale
    agents = [[f"x{agent}_{job}" for job in range(jobs)] for agent in range(6)]
    rows = [" + ".join(choices) + " = 1" for choices in zip(*agents, strict=True)]
    rows += [f"{weighted_sum(rng, agent, 5, 25)} <= {int(1.7 * jobs)}" for agent in agents]
    names = [name for agent in agents for name in agent]
    return "min", weighted_sum(rng, names, 10, 50), rows, names


def instances() -> Iterator[tuple[str, str]]:
    """Names and LP files, the same for every release."""
    for family in (knapsack, set_cover, assignment):
        for scale in range(1, INSTANCES_PER_FAMILY + 1):
            name = f"{family.__name__}-{scale}"
            sense, objective, rows, binaries = family(random.Random(name), scale)
            constraints = [f" c{number}: {row}" for number, row in enumerate(rows)]
            lines = [sense, f" obj: {objective}", "st", *constraints, "bin", *binaries, "end"]
            yield name, "\n".join(lines) + "\n"


def solve(model_file: Path) -> tuple[str, str, str]:
    solver = highspy.Highs()
    solver.setOptionValue("output_flag", False)
    solver.setOptionValue("threads", 1)
    solver.setOptionValue("mip_rel_gap", 0.0)
    solver.setOptionValue("time_limit", float(LIMIT_SECONDS))
    solver.readModel(str(model_file))
    start = time.perf_counter()
    solver.run()
    seconds = time.perf_counter() - start
    status = STATUS_WORDS.get(solver.getModelStatus().name, "error")
    return f"{seconds:.4f}", f"{solver.getInfo().objective_function_value:.8g}", status


def main() -> None:
    rows = [("instance", "time", "objective", "status")]
    with tempfile.TemporaryDirectory() as folder:
        for name, text in instances():
            model_file = Path(folder) / f"{name}.lp"
            model_file.write_text(text)
            rows.append((name, *solve(model_file)))
    target = Path(__file__).with_name("runs") / f"{version('highspy')}.csv"
    target.parent.mkdir(exist_ok=True)
    with target.open("w", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows(rows)


if __name__ == "__main__":
    main()
