"""Measure how often each procedure errs, print Markdown tables, and exit 1 if a bound is broken."""

import argparse
import re
import sys
import zlib
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.stats import binom

from benchmarks.error_scenarios import SECTIONS, Bounds, Scenario
from reportgen.names import slug

SEED = 2008
CHANCE = 0.001  # that a rate which keeps a bound is measured beyond its slack
QUICK_DIVISOR = 25
PAGE = Path(__file__).parent.parent / "docs" / "error-rates.md"
_HEADER = """| Design | Event | Trials | Rate | Bound | With slack |
| --- | --- | ---: | ---: | --- | --- |"""


@dataclass(frozen=True)
class Rate:
    event: str
    count: int
    trials: int
    bounds: Bounds

    @property
    def allowed(self) -> tuple[int, int]:
        """Gives the fewest and most events that the bounds allow, with Monte-Carlo slack."""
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


def _table(scenarios: list[Scenario], quick: bool) -> tuple[str, int]:
    """Prints the table as it is measured. Returns it, and the number of broken bounds."""
    lines, broken = [_HEADER], 0
    print(_HEADER)
    for scenario in scenarios:
        for index, rate in enumerate(measure(scenario, quick)):
            lines.append(_line("" if index else scenario.design, rate))
            print(lines[-1], flush=True)
            broken += not rate.holds
    return "\n".join(lines), broken


def with_table(page: str, title: str, table: str) -> str:
    """Replaces the table under this heading, or adds both at the end of the page."""
    old = re.search(rf"^## {re.escape(title)}\n(?:(?!## |\|).*\n)*((?:\|.*\n)+)", page, re.M)
    if not old:
        return f"{page}\n## {title}\n\n{table}\n"
    return f"{page[: old.start(1)]}{table}\n{page[old.end(1) :]}"


def main(arguments: list[str] | None = None) -> int:
    titles = {slug(title): title for title in SECTIONS}
    parser = argparse.ArgumentParser(prog="python -m benchmarks.error_rates", description=__doc__)
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=f"of {', '.join(titles)}")
    either = parser.add_mutually_exclusive_group()
    either.add_argument("--quick", action="store_true", help=f"run 1/{QUICK_DIVISOR} of the trials")
    either.add_argument("--write", action="store_true", help="put the tables into the manual")
    options, broken = parser.parse_args(arguments), 0
    for name in set(options.sections) - set(titles):
        parser.error(f"there is no section {name!r}; choose from {', '.join(titles)}")
    for title in map(titles.__getitem__, options.sections or titles):
        print(f"## {title}\n")
        table, count = _table(SECTIONS[title], options.quick)
        print()
        broken += count
        if options.write:
            page = with_table(PAGE.read_text(encoding="utf-8"), title, table)
            PAGE.write_text(page, encoding="utf-8", newline="\n")
    if broken:
        print(f"Broken bounds: {broken}", file=sys.stderr)
    return 1 if broken else 0


if __name__ == "__main__":
    sys.exit(main())
