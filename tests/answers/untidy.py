"""Seeded, untidy studies, and what their rows say, worked out without the product's code."""

import math
from collections import defaultdict
from dataclasses import dataclass
from statistics import fmean, median

import numpy as np
import pandas as pd

import reportgen

LIMIT = 11.5
REDUCE = {"mean": fmean, "median": median, "best": min, "worst": max}


@dataclass
class Untidy:
    frame: pd.DataFrame
    measure: dict
    keys: dict

    def spec(self, **keys):
        return reportgen.Spec(
            results=[self.frame], measures={"y": self.measure}, **self.keys | keys
        )

    def build(self, **keys):
        return reportgen.build(self.spec(**keys), formats=[])

    @property
    def sign(self):
        return 1 if self.measure["direction"] == "minimize" else -1

    def runs(self, name):
        """By instance and run: None without a value, and else the loss and whether it failed."""
        found, limit = defaultdict(dict), self.measure.get("limit")
        for row in self.frame[self.frame.algorithm == name].itertuples():
            if row.status != "ok" or (limit and row.y > limit):
                found[row.instance][row.run] = (limit or math.nan, True)
            else:
                found[row.instance][row.run] = (
                    None if math.isnan(row.y) else (self.sign * row.y, False)
                )
        return found

    def counted(self, a, b):
        """For each instance that both have, the runs of each that count, and whether any do not."""
        both, are_folds = (self.runs(a), self.runs(b)), "resampled" in self.keys
        most = [max(map(len, runs.values()), default=0) for runs in both]
        is_lopsided = min(most) == 1 < max(most) and not are_folds
        for instance in both[0].keys() & both[1].keys():
            every = [runs[instance] for runs in both]
            usable = [{name: run for name, run in runs.items() if run} for runs in every]
            if not all(usable):
                continue
            shared, k = usable[0].keys() & usable[1].keys(), min(map(len, usable))
            if is_lopsided:
                k = k if any(run[1] for runs in usable for run in runs.values()) else None
            elif shared and (are_folds or usable != every):
                k = len(shared)
            names = [sorted(runs, key=lambda n: (n not in shared, n))[:k] for runs in usable]
            sides = [[runs[n] for n in own] for runs, own in zip(usable, names, strict=True)]
            yield instance, sides, sum(map(len, sides)) < sum(map(len, usable))

    def reduced(self, runs):
        """The loss without the valueless runs, and whether failures decide the place."""
        reduce = REDUCE[self.measure["aggregate"]]
        kept = [loss for loss, _ in runs if not math.isnan(loss)]
        upper = reduce([math.inf if failed else loss for loss, failed in runs])
        return reduce(kept) if kept else math.nan, math.isinf(upper)

    def duel(self, a, b):
        signs, gaps, failures, trimmed = {}, [], [0, 0], 0
        for instance, sides, is_trimmed in self.counted(a, b):
            (x, x_failed), (y, y_failed) = map(self.reduced, sides)
            gap = 0 if math.isclose(x, y, rel_tol=1e-12) else x - y
            signs[instance] = x_failed - y_failed if x_failed or y_failed else np.sign(gap)
            gaps += [] if math.isnan(gap) else [self.sign * gap]
            failures = [n + any(run[1] for run in s) for n, s in zip(failures, sides, strict=True)]
            trimmed += is_trimmed
        return Duel(signs, gaps, failures, trimmed)


@dataclass
class Duel:
    signs: dict  # by instance, below 0 where the first is better
    gaps: list  # of the values, where both have one
    failures: list
    trimmed: int

    @property
    def counts(self):
        signs = list(self.signs.values())
        return [sum(s < 0 for s in signs), len(signs), sum(s > 0 for s in signs)]


def untidy(seed):
    """Unequal runs, failures, gaps, ties, scores of 0 and 1, negative values, opposing families."""
    random = np.random.default_rng(seed)
    names = list("ABCDEF")[: random.integers(2, 7)]
    style = ("time", "binary", "negative", "plain", "outliers")[seed % 5]
    has_runs = style != "binary" and random.random() < 0.6
    most = random.choice([1, 2, 3, 6], len(names)) if has_runs else np.ones(len(names), int)
    crashes, blanks, gaps = random.choice([0, 0, 0.05, 0.25], 3) * (style != "binary")
    leads = random.choice([0, 1, 4], (3, len(names)))[: random.choice([1, 3])]
    rows = []
    for instance in range(random.choice([3, 8, 18, 36])):
        family = instance % len(leads)
        for name, lead, count in zip(names, leads[family], most, strict=True):
            for run in random.permutation(6)[:count] if random.random() >= gaps / 2 else []:
                y = 1 + lead + random.integers(8) - 9.5 * (style == "negative")
                y += 90 * (style == "outliers" and random.random() < 0.06)
                y = float(y > 6) if style == "binary" else y
                status = "crash" if random.random() < crashes else "ok"
                y = math.nan if random.random() < blanks else y
                rows.append((f"i{instance}", f"c{family}", name, int(run) * has_runs, status, y))
    is_maximised = style == "binary" or (style != "time" and random.random() < 0.5)
    measure = {
        "direction": "maximize" if is_maximised else "minimize",
        "aggregate": str(random.choice(["mean", "mean", "median", "best", "worst"])),
    }
    are_folds = has_runs and random.random() < 0.25
    return Untidy(
        pd.DataFrame(rows, columns=["instance", "class", "algorithm", "run", "status", "y"]),
        measure | ({"limit": LIMIT} if style == "time" else {}),
        {"resampled": {"role": "run", "test_share": 0.2}} if are_folds else {},
    )
