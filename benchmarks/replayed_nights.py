"""The recipe for nights, on simulated histories with mixed runners or heavy tails.

A trial draws a history in which nothing changes, plants a fault, and judges one later night.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd
from numpy.random import Generator
from numpy.typing import NDArray

import reportgen

Noise = Literal["mixed runners", "heavy tails"]
NOISES: tuple[Noise, ...] = ("mixed runners", "heavy tails")
BUILDS, BENCHMARKS, FIRST_FAULTY = 60, 30, 45
DAYS = list(pd.date_range("2026-01-01", periods=BUILDS).strftime("%Y-%m-%d"))
RECIPE: list[dict[str, object]] = [
    {"kind": "release_gate", "baseline": "recent", "on_incomplete": "fail"},
    {"kind": "release_history", "fail_on_regression": True},
]


def quiet_logs(rng: Generator, noise: Noise, builds: int, benchmarks: int) -> NDArray[np.float64]:
    """Draw the logarithms of times, as builds × benchmarks, without any change.

    Of mixed runners, one in seven takes about 40% less time and one in ten about 20% more, and
    benchmarks feel that unequally. One benchmark in fifteen takes thrice as long every third run.
    Heavy tails are Student's t with 3 degrees of freedom, in each night and in each value.
    """
    shape = builds, benchmarks
    if noise == "heavy tails":
        logs = 0.02 * rng.standard_t(3, (builds, 1))
        logs = logs + rng.uniform(0.01, 0.05, benchmarks) * rng.standard_t(3, shape)
    else:
        runner = rng.choice([0, -0.5, 0.2], (builds, 1), p=[1 - 1 / 7 - 1 / 10, 1 / 7, 1 / 10])
        logs = runner * rng.uniform(0.5, 1.3, benchmarks) + rng.normal(0, 0.03, shape)
        logs[:, ::15] += np.log(3) * (rng.random(logs[:, ::15].shape) < 1 / 3)
    return np.asarray(logs + rng.normal(-3, 2, benchmarks))


class History:
    def __init__(self, rng: Generator, noise: Noise) -> None:
        self.rng, self.times = rng, np.exp(quiet_logs(rng, noise, BUILDS, BENCHMARKS))
        self.planted: set[str] = set()

    def plant(self, count: int, factor: float, first: int = 1, last: int = BUILDS) -> "History":
        """Multiply so many benchmarks' times on these nights, of which 1 is FIRST_FAULTY."""
        chosen = self.rng.choice(BENCHMARKS, count, replace=False)
        self.times[FIRST_FAULTY + first - 1 : FIRST_FAULTY + last, chosen] *= factor
        self.planted |= {f"b{number}" for number in chosen}
        return self

    def _report(self, night: int | None, is_accepted: bool = False) -> reportgen.Report:
        times = self.times[: FIRST_FAULTY + (night or int(self.rng.integers(1, 16)))]
        frame = pd.DataFrame(
            {
                "algorithm": np.repeat(DAYS[: len(times)], BENCHMARKS),
                "instance": [f"b{number}" for number in range(BENCHMARKS)] * len(times),
                "status": np.where(np.isnan(times), "crash", "ok").ravel(),
                "time": times.ravel(),
            }
        )
        spec = {
            "results": [frame],
            "measures": {"time": {"direction": "minimize"}},
            "builds": {"accepted": [DAYS[FIRST_FAULTY]] if is_accepted else []},
            "analyses": [one | {"max_instance_slowdown": 0.25} for one in RECIPE],
        }
        return reportgen.build(reportgen.Spec.model_validate(spec), formats=[])

    def is_red(self, night: int | None = None, is_accepted: bool = False) -> bool:
        """Without a night, take any of the first fifteen."""
        return self._report(night, is_accepted).exit_status == 3

    def _open(self, night: int) -> list[tuple[int, set[str]]]:
        listed = self._report(night).analyses["release_history"].results[0].regressions
        found = (one for one in listed if one.state == "open")
        return [(DAYS.index(one.build), set(one.instances)) for one in found]

    def is_named(self, night: int, within: int = 1) -> bool:
        """Tell whether an open regression has a planted benchmark, and about the right build."""
        return any(
            abs(build - FIRST_FAULTY) <= within and names & self.planted
            for build, names in self._open(night)
        )

    def blames_another(self, night: int) -> bool:
        return any(names - self.planted for _, names in self._open(night))


@dataclass(frozen=True)
class Fault:
    name: str
    outcome: str
    bounds: tuple[float, float]  # of the outcome's rate
    trial: Callable[[History], bool]


_FIFTH, _MOST = BENCHMARKS // 5, 3 * BENCHMARKS // 5
FAULTS = [
    Fault("No change", "red", (0, 0.02), lambda h: h.is_red()),
    Fault(
        "Most benchmarks twice as fast", "red", (0, 0.03), lambda h: h.plant(_MOST, 0.5).is_red()
    ),
    Fault(
        "A fifth 3 times slower, mended three nights ago",
        "red",
        (0, 0.03),
        lambda h: h.plant(_FIFTH, 3, last=6).is_red(9),
    ),
    Fault(
        "A fifth 3 times slower, accepted",
        "red",
        (0, 0.03),
        lambda h: h.plant(_FIFTH, 3).is_red(is_accepted=True),
    ),
    Fault(
        "A fifth 3 times slower, night 15",
        "blames another",
        (0, 0.05),
        lambda h: h.plant(_FIFTH, 3).blames_another(15),
    ),
    Fault("One 3 times slower, night 3", "named", (0.85, 1), lambda h: h.plant(1, 3).is_named(3)),
    Fault("One 3 times slower, night 15", "named", (0.95, 1), lambda h: h.plant(1, 3).is_named(15)),
    Fault(
        "One 1.5 times slower, night 15",
        "named",
        (0.8, 1),
        lambda h: h.plant(1, 1.5).is_named(15, 2),
    ),
    Fault(
        "All 1.5 times slower, night 8",
        "named",
        (0.9, 1),
        lambda h: h.plant(BENCHMARKS, 1.5).is_named(8, 2),
    ),
    Fault("One crashes, night 2", "named", (0.99, 1), lambda h: h.plant(1, np.nan).is_named(2, 0)),
    Fault(
        "One crashes, night 15", "named", (0.99, 1), lambda h: h.plant(1, np.nan).is_named(15, 0)
    ),
    Fault(
        "A speed-up of twelve nights is undone, night 8",
        "named",
        (0.85, 1),
        lambda h: h.plant(1, 1 / 3, -11, 0).is_named(8),
    ),
    Fault(
        "One 3 times slower, after an accepted slowdown",
        "red",
        (0.85, 1),
        lambda h: h.plant(BENCHMARKS, 1.5).plant(1, 3, 10).is_red(15, True),
    ),
]


def replayed(rng: Generator, trials: int, *, fault: Fault) -> Iterator[dict[str, bool]]:
    """Each trial has an outcome for each kind of noise, such as "red, heavy tails"."""
    for _ in range(trials):
        yield {f"{fault.outcome}, {noise}": fault.trial(History(rng, noise)) for noise in NOISES}
