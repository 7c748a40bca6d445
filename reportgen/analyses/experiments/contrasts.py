"""The differences between configurations that differ in one factor, and tests of their means."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from reportgen.analyses.experiments.design import Change, Design, Levels
from reportgen.analyses.experiments.factors_result import FactorsOptions, Test, Unit
from reportgen.analyses.instance_pool import Pool
from reportgen.analyses.paired.pairing import cluster_codes
from reportgen.analyses.paired.scales import on_scale
from reportgen.data.comparable import Comparable, comparable, has_folds_as_units, runs_by_name
from reportgen.engine.study import Study
from reportgen.stats.common import Array, holm, rejects
from reportgen.stats.paired import Differences, PairedTests, paired_tests


def _in_order(found: Comparable) -> Comparable:
    """Pairs runs by their order where their names would leave out some that could be paired."""
    present = ~np.isnan(found.losses)
    a, b = (present[:, side] for side in found.columns.T)
    if np.all((a & b).sum(axis=0) == np.minimum(a.sum(axis=0), b.sum(axis=0))):
        return found
    order = np.argsort(~present, axis=0, kind="stable")[: present.sum(axis=0).max()]
    matrices: dict[str, Any] = {
        name: np.take_along_axis(getattr(found, name), order, axis=0)
        for name in ("values", "losses", "upper", "has_failure")
    }
    return replace(found, **matrices, rows=found.rows[: len(order)])


def _comparable(pool: Pool, pairs: list[tuple[str, str]]) -> Comparable:
    places = {name: at for at, name in enumerate(dict.fromkeys(n for pair in pairs for n in pair))}
    sides = list(places), [(places[a], places[b]) for a, b in pairs]
    if len(pool.rows) > 1:
        return comparable(pool.data, pool.measure, pool.rows, *sides)
    found = runs_by_name(pool.data, pool.measure, int(pool.rows[0]), *sides)
    return found if has_folds_as_units(pool.data, pool.rows) else _in_order(found)


def _mean_of_rows(rows: Array) -> Array:
    known = np.isfinite(rows)
    with np.errstate(invalid="ignore"):
        return np.where(known, rows, 0).sum(axis=0) / known.sum(axis=0)


@dataclass(frozen=True)
class Estimates:
    """Tests of some contrasts, adjusted together."""

    tests: PairedTests
    is_ratio: bool

    @property
    def p_values(self) -> Array:
        is_tested = np.isfinite(self.tests.half_width)
        adjusted = np.full(len(is_tested), np.nan)
        adjusted[is_tested] = holm(self.tests.p_value[is_tested])
        return adjusted

    def fields(self) -> list[dict[str, Any]]:
        """Gives each contrast's `n`, `estimate`, `interval` and `p_value`."""
        mean, half = self.tests.mean, self.tests.half_width
        sizes = np.array([mean, mean - half, mean + half])
        sizes = np.exp(sizes.clip(-700, 700)) if self.is_ratio else sizes
        rows = zip(
            self.tests.n_valued.tolist(), *sizes.tolist(), self.p_values.tolist(), strict=True
        )
        return [
            {
                "n": n,
                "estimate": estimate if n else None,
                "interval": None if np.isnan(low) else (low, high),
                "p_value": None if np.isnan(p_value) else p_value,
            }
            for n, estimate, low, high, p_value in rows
        ]


class Contrasts:
    """Holds a row of differences for each context of each change, with a column for each unit."""

    def __init__(self, design: Design, pool: Pool, options: FactorsOptions, study: Study) -> None:
        self._design, self._alpha = design, options.alpha
        keys = [(change, one) for change, own in design.contexts.items() for one in own]
        self._rows = {key: row for row, key in enumerate(keys)}
        names = design.names
        self.found = _comparable(
            pool, [(names[one], names[design.without(c, one)]) for c, one in keys]
        )
        self.scale, values = on_scale(study, pool.measure, self.found, options.scale)
        self._differences = values.differences(*self.found.columns.T)

        resampled = study.spec.resampled
        are_samples = bool(resampled and resampled.role == "instance")
        starts = np.flatnonzero(np.diff(pool.dataset_codes, prepend=-1))
        self._starts = starts if are_samples and len(starts) > 1 else None
        self._share, self._clusters = 0.0, None
        self.unit: Unit = "instance" if len(pool.rows) > 1 else "run"
        self.test: Test = "t"
        if self._starts is not None:
            self.unit = "data set"
        elif resampled and (are_samples or has_folds_as_units(pool.data, pool.rows)):
            self.unit, self.test, self._share = "sample", "corrected_t", resampled.test_share
        elif self.unit == "instance" and (clusters := cluster_codes(study, pool.rows)) is not None:
            self.test, self._clusters = "clustered_t", clusters

    @property
    def cluster_count(self) -> int | None:
        return None if self._clusters is None else len(np.unique(self._clusters))

    def _at(self, change: Change, contexts: Sequence[Levels]) -> list[int]:
        return [self._rows[change, one] for one in contexts]

    def effect(self, change: Change, contexts: Sequence[Levels]) -> Array:
        return _mean_of_rows(self._differences.measured[self._at(change, contexts)])

    def interaction(self, first: Change, second: Change, contexts: Sequence[Levels]) -> Array:
        at_base = [self._design.without(second, one) for one in contexts]
        measured = self._differences.measured
        return _mean_of_rows(
            measured[self._at(first, contexts)] - measured[self._at(first, at_base)]
        )

    def failures(self, change: Change, contexts: Sequence[Levels]) -> tuple[int, int]:
        """Counts the units on which only the level failed in some context, and only the base."""
        failed, ran = self.found.has_failure, ~np.isnan(self.found.losses)
        level, base = self.found.columns[self._at(change, contexts)].T
        level_failed, base_failed = (
            int((failed[:, one] & ~failed[:, other] & ran[:, other]).any(axis=1).sum())
            for one, other in ((level, base), (base, level))
        )
        return level_failed, base_failed

    def estimates(self, rows: Sequence[Array]) -> Estimates:
        every = self._differences
        sizes = np.broadcast_to(every.sizes.max(axis=0), (len(rows), every.sizes.shape[1]))
        measured = np.reshape(rows, sizes.shape)
        # Differences that cancel must not leave a rounding error to be tested.
        measured = np.where(np.abs(measured) <= 1e-14 * sizes, 0, measured)
        found = Differences(every.sign * measured, measured, sizes, every.sign)
        if self._starts is not None:
            found = found.averaged(self._starts)
        tests = paired_tests(
            found, self._alpha, self._share, by_means=True, clusters=self._clusters
        )
        return Estimates(tests, self.scale == "ratio")

    def verdict(self, shift: float, p_value: float, failures: tuple[int, int]) -> int:
        """Gives 1 if the level is better, −1 if the base is, and 0 without a verdict."""
        if not rejects(p_value, self._alpha) or shift == 0:
            return 0
        return 0 if failures[int(shift > 0)] else -int(np.sign(shift))
