"""The noise that a machine's changing speed adds to all instances of a build alike."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from reportgen.stats.common import Array, Interval, standard_deviation

LEAST_BUILDS = 8
_NORMAL_MAD = 0.6745
_FAR = 4  # standard deviations: beyond them, a difference is a step or an odd night


@dataclass(frozen=True)
class MachineNoise:
    sd: float = 0.0  # of one build's level
    df: float = np.inf
    is_evident: bool = False


def spread_of_steps(steps: Array) -> tuple[float, float]:
    """Gives the levels' deviation and its degrees of freedom, from successive differences."""
    usual = steps[np.abs(steps) <= _FAR * np.median(np.abs(steps)) / _NORMAL_MAD]
    # Neighbouring differences share a level, so three count as two.
    return float(np.sqrt(np.mean(usual**2) / 2)), 2 * len(usual) / 3


def estimate_noise(values: Array) -> MachineNoise | None:
    """Estimates it from instances × builds, on the scale of the comparison.

    None with too few builds.
    """
    changes = np.diff(values, axis=1)
    changes = changes[:, np.sum(~np.isnan(changes), axis=0) > 1]
    if changes.shape[1] < LEAST_BUILDS - 1:
        return None
    sd, df = spread_of_steps(np.nanmean(changes, axis=0))
    counts = np.sum(~np.isnan(changes), axis=0)
    sampling = float(np.median(np.nanvar(changes, axis=0, ddof=1) / counts)) / 2
    is_evident = sd > 1e-9 and sd**2 > sampling * special.chdtri(df, 0.01) / df
    return MachineNoise(float(np.sqrt(max(0, sd**2 - sampling))), df, bool(is_evident))


def widened_interval(
    changes: Array, alpha: float, noise: MachineNoise, builds: int
) -> Interval | None:
    """Gives the t interval of the mean, for a baseline that is the median of so many builds."""
    n = len(changes)
    if n < 2:
        return None
    error, df = standard_deviation(changes) / np.sqrt(n), n - 1.0
    if noise.sd:
        machine = noise.sd**2 * (1 + min(1, np.pi / 2 / builds))
        variance = error**2 + machine
        df = variance**2 / max(error**4 / df + machine**2 / noise.df, 1e-9 * variance**2)
        error = np.sqrt(variance)
    half = special.stdtrit(df, 1 - alpha / 2) * error
    return float(changes.mean() - half), float(changes.mean() + half)
