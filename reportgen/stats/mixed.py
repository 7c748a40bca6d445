"""value = κ_algorithm + b_instance + ε, by REML. Rows are instances; NaN marks an empty cell."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from reportgen.errors import Unsuitable, require
from reportgen.stats.common import Array, fits_exactly
from reportgen.stats.tukey import differences


@dataclass(frozen=True, kw_only=True)
class MixedFit:
    """With `exact`, nothing is left over to estimate an error from, and there is no test."""

    method: Literal["complete", "incomplete", "fixed", "exact"]
    means: Array
    instance_variance: float
    residual_variance: float
    se: Array
    df: Array
    f: float | None
    f_df: tuple[int, float]
    residuals: Array


class _Blocks:
    """Holds the likelihood of an incomplete design, from sums over the instances of each block
    size.

    Coefficients are an intercept and orthonormal contrasts. Only block totals bear on the
    intercept, so keeping it apart keeps the system well conditioned when instances differ vastly.
    """

    def __init__(self, values: Array, within: Array, within_squares: float) -> None:
        seen = np.isfinite(values)
        k = seen.shape[1]
        self.basis = np.linalg.qr(np.column_stack([np.ones(k), np.eye(k)[:, 1:]]))[0]
        self.within = self.basis.T @ within @ self.basis
        self.within[0, :] = self.within[:, 0] = 0
        self.within_squares = within_squares
        self.df = int(seen.sum()) - k
        self.sizes, group, self.counts = np.unique(
            seen.sum(axis=1), return_inverse=True, return_counts=True
        )
        rows = np.column_stack([seen @ self.basis, np.nansum(values, axis=1)])
        parts = [rows[group == number] for number in range(len(self.sizes))]
        self.products = np.array([part.T @ part for part in parts])

    def _inflation(self, t: float) -> Array:
        """Gives 1 + mλ for block size m and variance ratio λ, where t = log(1 + λ max m)."""
        share = self.sizes / self.sizes[-1]
        return 1 - share + share * np.exp(t)

    def solve(self, t: float) -> tuple[Array, Array, float]:
        """Gives coefficients, their covariance over σ², and the weighted residual squares."""
        between = np.tensordot(1 / (self.sizes * self._inflation(t)), self.products, 1)
        covariance = np.linalg.inv(self.within + between[:-1, :-1])
        coefficients = covariance @ between[:-1, -1]
        squares = self.within_squares + between[-1, -1] - coefficients @ between[:-1, -1]
        return coefficients, covariance, float(squares)

    def deviance(self, t: float, variance: float | None = None) -> float:
        _, covariance, squares = self.solve(t)
        variance = variance or squares / self.df
        determinants = self.counts @ np.log(self._inflation(t)) - np.linalg.slogdet(covariance)[1]
        return float(determinants + self.df * np.log(variance) + squares / variance)

    def slope(self, t: float) -> float:
        """Has the sign of the profiled deviance's derivative."""
        coefficients, covariance, squares = self.solve(t)
        inflation = self._inflation(t)
        change = np.tensordot(inflation**-2, self.products, 1)
        residual = np.append(-coefficients, 1)
        explained = self.df * (residual @ change @ residual) / squares
        traced = np.sum(covariance * change[:-1, :-1])
        return float(self.counts @ (self.sizes / inflation) - traced - explained)

    def optimum(self) -> float | None:
        """Gives the best t, or None at the singular bound, or where only rounding picks one."""
        from scipy.optimize import brentq

        grid = np.arange(-14.0, 76.0, 1.0)
        slopes = [self.slope(t) for t in grid]
        minima = [
            brentq(self.slope, grid[i], grid[i + 1], xtol=1e-12)
            for i in range(len(grid) - 1)
            if slopes[i] < 0 <= slopes[i + 1]
        ]
        best, *others = sorted([*minima, grid[0]], key=self.deviance)
        if best == grid[0] or self.deviance(others[0]) - self.deviance(best) < 1e-5:
            return None
        return float(best)


def _satterthwaite(blocks: _Blocks, t: float, variance: float, contrasts: Array) -> Array:
    """Degrees of freedom for each row of contrasts, from the observed information."""
    step = 1e-3

    def variances(at: float) -> Array:
        return np.sum(contrasts @ blocks.solve(at)[1] * contrasts, axis=1)

    def deviance(up: int, right: int) -> float:
        return blocks.deviance(t + up * step, variance * np.exp(right * step))

    cross = (deviance(1, 1) - deviance(1, -1) - deviance(-1, 1) + deviance(-1, -1)) / (4 * step**2)
    bend = (deviance(1, 0) - 2 * deviance(0, 0) + deviance(-1, 0)) / step**2
    hessian = np.array([[bend, cross], [cross, blocks.df]])
    if np.linalg.det(hessian) <= 0:
        return np.zeros(len(contrasts))
    log_slope = np.log(variances(t + step) / variances(t - step)) / (2 * step)
    gradient = np.column_stack([log_slope, np.ones(len(contrasts))])
    return 1 / np.sum(gradient @ np.linalg.inv(hessian) * gradient, axis=1)


def _pair_errors(covariance: Array) -> Array:
    a, b = np.triu_indices(len(covariance), 1)
    return np.sqrt(covariance[a, a] + covariance[b, b] - 2 * covariance[a, b])


def _recover_between_blocks(
    centred: Array, means: Array, within: Array, residuals: Array
) -> MixedFit | None:
    """Gives the REML fit of an incomplete design, given the fit with fixed instance effects."""
    blocks = _Blocks(centred, within, float(np.nansum(residuals**2)))
    t = blocks.optimum()
    if t is None:
        return None
    coefficients, covariance, squares = blocks.solve(t)
    variance, k = squares / blocks.df, len(means)
    pairs = differences(blocks.basis.T).T
    pairs[:, 0] = 0
    spreads, directions = np.linalg.eigh(covariance[1:, 1:])
    # Among equal spreads the directions are arbitrary; the nudge keeps the names from choosing.
    settled = np.linalg.eigh((covariance + 1e-6 * blocks.solve(t + 1)[1])[1:, 1:])[1]
    independent = np.column_stack([np.zeros(k - 1), settled.T])
    df, single_df = np.split(
        _satterthwaite(blocks, t, variance, np.vstack([pairs, independent])), [len(pairs)]
    )
    if min(df.min(), single_df.min()) < 0.5:
        return None
    effects = (blocks.basis.T @ (means - means.mean()) + coefficients)[1:]
    # Fai and Cornelius: match the mean of the sum of independent t².
    if single_df.min() > 2:
        mean_square = np.sum(single_df / (single_df - 2))
        f_df = 2 * mean_square / (mean_square - (k - 1))
    else:
        f_df = single_df.min()
    return MixedFit(
        method="incomplete",
        means=means + blocks.basis @ coefficients,
        instance_variance=variance * float(np.expm1(t) / blocks.sizes[-1]),
        residual_variance=variance,
        se=np.sqrt(variance * np.sum(pairs @ covariance * pairs, axis=1)),
        df=df,
        f=float(np.sum((effects @ directions) ** 2 / spreads) / (variance * (k - 1))),
        f_df=(k - 1, float(f_df)),
        residuals=residuals,
    )


def fit_mixed(values: Array) -> MixedFit:
    """Every row must hold a value. The instance variance may come out negative."""
    n, k = values.shape
    seen = np.isfinite(values)
    complete = bool(seen.all())
    sizes = seen.sum(axis=1)
    centres = np.nansum(values, axis=1) / sizes
    deviations = values - centres[:, None]
    if complete:
        within = n * (np.eye(k) - 1 / k)
    else:
        within = np.diag(seen.sum(axis=0)) - (seen / sizes[:, None]).T @ seen
        if np.linalg.eigvalsh(within)[1] < 1e-8:
            raise Unsuitable(
                "the algorithms fall into groups that share no instance, so they cannot be "
                "compared",
                "Run them on common instances, or name one group under `algorithms`.",
            )
    df = int(sizes.sum()) - n - k + 1
    require(df, 1, "residual degree of freedom", "Run more algorithms on common instances")
    inverse = np.linalg.inv(within + 1 / k) - 1 / k
    totals = np.nansum(deviations, axis=0)
    effects = inverse @ totals
    offsets = seen @ effects / sizes
    residuals = deviations - effects + offsets[:, None]
    variance = float(np.nansum(residuals**2)) / df
    levels = centres - offsets
    means = effects + levels.mean()

    exact = fits_exactly(variance**0.5, values)
    if not (exact or complete):
        fit = _recover_between_blocks(values - means, means, within, residuals)
        if fit:
            return fit
    variance = 0.0 if exact else variance
    return MixedFit(
        method="exact" if exact else "complete" if complete else "fixed",
        means=means,
        instance_variance=float(levels.var(ddof=1) - variance * np.mean(1 / sizes)),
        residual_variance=variance,
        se=np.sqrt(variance) * _pair_errors(inverse),
        df=np.full(k * (k - 1) // 2, float(df)),
        f=None if exact else max(0.0, float(effects @ totals / (k - 1) / variance)),
        f_df=(k - 1, df),
        residuals=residuals,
    )
