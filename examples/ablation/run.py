"""Train a Q-learning agent on slippery mazes, with and without its components; write its curves."""

import csv
import random
from collections.abc import Callable, Iterator
from itertools import product
from pathlib import Path
from typing import NamedTuple

MAZES, SEEDS = 10, range(1, 6)
STEPS, STEPS_BETWEEN_TESTS, LONGEST_EPISODE = 2000, 100, 100
SLIP, EXPLORATION, RATE, DISCOUNT = 0.1, 0.1, 0.3, 0.95
REPLAYED, TRACE_DECAY = 4, 0.8
MOVES = [(0, 1), (1, 0), (0, -1), (-1, 0)]

Cell = tuple[int, int]


class Agent(NamedTuple):
    name: str
    replay: bool = True  # learns again from remembered steps
    traces: bool = True  # passes each error back along the latest greedy steps
    annealing: bool = True  # explores at random at first, and less and less


AGENTS = [
    Agent("full"),
    Agent("no replay", replay=False),
    Agent("no traces", traces=False),
    Agent("no annealing", annealing=False),
]


class Maze:
    """A maze is a square with walls on a fifth of its cells.

    The goal is the cell farthest from the start.
    """

    def __init__(self, side: int, rng: random.Random) -> None:
        self.distances: dict[Cell, int] = {}
        while len(self.distances) < side * side / 2:
            self.cells = {cell for cell in product(range(side), range(side)) if rng.random() > 0.2}
            self.distances = self.distances_from((0, 0))
        self.goal = max(self.distances, key=self.distances.__getitem__)
        self.distances = self.distances_from(self.goal)

    def neighbour(self, cell: Cell, action: int) -> Cell:
        target = cell[0] + MOVES[action][0], cell[1] + MOVES[action][1]
        return target if target in self.cells or target == (0, 0) else cell

    def distances_from(self, origin: Cell) -> dict[Cell, int]:
        distances, queue = {origin: 0}, [origin]
        for cell in queue:
            for target in (self.neighbour(cell, action) for action in range(4)):
                if target not in distances:
                    distances[target] = distances[cell] + 1
                    queue.append(target)
        return distances

    def step(self, cell: Cell, action: int, rng: random.Random) -> Cell:
        return self.neighbour(cell, rng.randrange(4) if rng.random() < SLIP else action)

    def reward(self, policy: Callable[[Cell], int], episodes: int, rng: random.Random) -> float:
        """An episode earns the steps that it has left when it reaches the goal."""
        total = 0
        for _ in range(episodes):
            cell, left = (0, 0), LONGEST_EPISODE
            while left and cell != self.goal:
                cell, left = self.step(cell, policy(cell), rng), left - 1
            total += left
        return total / episodes

    def reference_rewards(self, rng: random.Random) -> tuple[float, float]:
        """Returns those of moving at random, and of following a shortest path."""

        def shortest(cell: Cell) -> int:
            return min(range(4), key=lambda action: self.distances[self.neighbour(cell, action)])

        return self.reward(lambda _: rng.randrange(4), 500, rng), self.reward(shortest, 500, rng)


def train(agent: Agent, maze: Maze, rng: random.Random) -> Iterator[tuple[int, float]]:
    """Yields the greedy policy's reward as training goes on."""
    values = {cell: [0.0] * 4 for cell in maze.distances}
    memory: list[tuple[Cell, int, Cell]] = []
    trace: list[tuple[Cell, int]] = []

    def greedy(cell: Cell) -> int:
        best = max(values[cell])
        return rng.choice([action for action in range(4) if values[cell][action] == best])

    def learn(path: list[tuple[Cell, int]], target: Cell) -> None:
        cell, action = path[-1]
        worth = -1 + DISCOUNT * max(values[target])  # the goal's values stay 0
        change = RATE * (worth - values[cell][action])
        for cell, action in reversed(path):
            values[cell][action] += change
            change *= DISCOUNT * TRACE_DECAY

    cell, left = (0, 0), LONGEST_EPISODE
    for step in range(1, STEPS + 1):
        exploration = max(EXPLORATION, 1 - 2 * step / STEPS) if agent.annealing else EXPLORATION
        action = rng.randrange(4) if rng.random() < exploration else greedy(cell)
        target = maze.step(cell, action, rng)
        is_traced = agent.traces and values[cell][action] == max(values[cell])
        trace = [*(one for one in trace[-10:] if is_traced and one[0] != cell), (cell, action)]
        memory.append((cell, action, target))
        learn(trace, target)
        for start, move, end in rng.choices(memory, k=REPLAYED) if agent.replay else []:
            learn([(start, move)], end)
        cell, left = target, left - 1
        if cell == maze.goal or not left:
            cell, left, trace = (0, 0), LONGEST_EPISODE, []
        if step % STEPS_BETWEEN_TESTS == 0:
            yield step, maze.reward(greedy, 10, rng)


def write(name: str, header: list[str], rows: list[list[object]]) -> None:
    with Path(__file__).with_name(name).open("w", newline="", encoding="utf-8") as file:
        csv.writer(file, lineterminator="\n").writerows([header, *rows])


def main() -> None:
    references: list[list[object]] = []
    curves: list[list[object]] = []
    for number in range(MAZES):
        name, rng = f"maze-{number + 1:02}", random.Random(number)
        maze = Maze(7 + number // 4, rng)
        references.append([name, *maze.reference_rewards(rng)])
        for agent, seed in product(AGENTS, SEEDS):
            levels = ["on" if is_on else "off" for is_on in agent[1:]]
            curve = train(agent, maze, random.Random(f"{name} {seed}"))
            curves += [[name, agent.name, *levels, seed, *point] for point in curve]
    write("mazes.csv", ["maze", "random", "shortest"], references)
    write("results.csv", ["maze", "agent", *Agent._fields[1:], "seed", "steps", "reward"], curves)


if __name__ == "__main__":
    main()
