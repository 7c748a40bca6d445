"""Measure how often each procedure errs, print Markdown tables, and exit 1 if a bound is broken."""

import argparse
import sys
import zlib
from collections import Counter
from dataclasses import dataclass

import numpy as np
from scipy.stats import binom

from benchmarks.error_scenarios import SECTIONS, Bounds, Scenario

SEED = 2008
CHANCE = 0.001  # that a rate which keeps a bound is measured beyond its slack
QUICK_DIVISOR = 25


@dataclass(frozen=True)
class Rate:
    event: str
    count: int
    trials: int
    bounds: Bounds

    @property
    def allowed(self) -> tuple[int, int]:
        """The fewest and most events that the bounds allow, with Monte-Carlo slack."""
        low, high = self.bounds
        return int(binom.ppf(CHANCE, self.trials, low)), int(binom.isf(CHANCE, self.trials, high))

    @property
    def holds(self) -> bool:
        fewest, most = self.allowed
        return fewest <= self.count <= most


def measure(scenario: Scenario, quick: bool) -> list[Rate]:
    trials = scenario.trials // QUICK_DIVISOR if quick else scenario.trials
    # Seeded by name, so that a new scenario changes no other's figures.
    rng = np.random.default_rng([SEED, zlib.crc32(scenario.design.encode())])
    counts: Counter[str] = Counter()
    for events in scenario.simulate(rng, trials):
        counts.update({event: int(events[event]) for event in scenario.bounds})
    return [Rate(event, counts[event], trials, bounds) for event, bounds in scenario.bounds.items()]


def _span(low: float, high: float, bounds: Bounds) -> str:
    start, end = (f"{round(100 * rate, 1):g}%" for rate in (low, high))
    return f"≤ {end}" if bounds[0] == 0 else f"≥ {start}" if bounds[1] == 1 else f"{start} to {end}"


def _line(design: str, rate: Rate) -> str:
    fewest, most = rate.allowed
    cells = [
        design,
        rate.event,
        f"{rate.trials:,}",
        f"{rate.count / rate.trials:.1%}" + ("" if rate.holds else " **BROKEN**"),
        _span(*rate.bounds, rate.bounds),
        _span(fewest / rate.trials, most / rate.trials, rate.bounds),
    ]
    return f"| {' | '.join(cells)} |"


def main(arguments: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.error_rates", description=__doc__)
    parser.add_argument("--quick", action="store_true", help=f"run 1/{QUICK_DIVISOR} of the trials")
    quick = parser.parse_args(arguments).quick
    broken = 0
    for title, scenarios in SECTIONS.items():
        print(f"## {title}\n\n| Design | Event | Trials | Rate | Bound | With slack |")
        print("| --- | --- | ---: | ---: | --- | --- |")
        for scenario in scenarios:
            for index, rate in enumerate(measure(scenario, quick)):
                print(_line("" if index else scenario.design, rate), flush=True)
                broken += not rate.holds
        print()
    if broken:
        print(f"Broken bounds: {broken}", file=sys.stderr)
    return 1 if broken else 0


if __name__ == "__main__":
    sys.exit(main())
