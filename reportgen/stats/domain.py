"""value ~ algorithm + (1|dataset) + (1|dataset:algorithm) + (1|dataset:instance), by REML.

On complete instances the data split into independent sums of squares, each with a variance that
is linear in the four components (data set, interaction, instance, residual).
"""

from dataclasses import dataclass

import numpy as np
from scipy import special

from reportgen.errors import Unsuitable
from reportgen.stats.common import Array, fits_exactly
from reportgen.stats.quantities import (
    PValue,
)


@dataclass(frozen=True)
class Interaction:
    f: float
    """The F statistic of algorithm by data set."""
    df: tuple[int, int]
    """Its degrees of freedom."""
    p_value: PValue
    """Of the hypothesis that the differences are the same on every data set."""


@dataclass(frozen=True, kw_only=True)
class DomainFit:
    interaction: Interaction
    components: Array
    cell_means: Array
    means: Array
    se: float
    df: float


class _Strata:
    """Holds in turn each data set's contrasts, their levels, the instances and the residual."""

    def __init__(self, blocks: list[Array]) -> None:
        self.n = n = np.array([len(block) for block in blocks], dtype=float)
        self.cells = np.array([block.mean(axis=0) for block in blocks])
        d, k = self.cells.shape
        self.levels = self.cells.mean(axis=1)
        self.profiles = self.cells - self.levels[:, None]
        instance_squares = residual_squares = 0.0
        for block, cell in zip(blocks, self.cells, strict=True):
            offsets = (block - cell).mean(axis=1)
            instance_squares += k * np.sum(offsets**2)
            residual_squares += np.sum((block - cell - offsets[:, None]) ** 2)
        self.within_squares = np.array([instance_squares, residual_squares])
        self.within_df = (n.sum() - d) * np.array([1, k - 1])
        zero, one = np.zeros(d), np.ones(d)
        self.loadings = np.vstack(
            [
                np.column_stack([zero, one, zero, 1 / n]),
                np.column_stack([k * one, one, k / n, 1 / n]),
                [[0, 0, k, 1], [0, 0, 0, 1]],
            ]
        )

    def weights(self, components: Array) -> tuple[Array, Array]:
        """Gives each data set's share in the mean profile and in the mean level."""
        profile, level = np.split(1 / (self.loadings[:-2] @ components), 2)
        return profile / profile.sum(), level / level.sum()

    def squares(self, components: Array) -> tuple[Array, Array]:
        """Sums of squares about the weighted means, and the degrees of freedom left to each."""
        profile, level = self.weights(components)
        k = self.cells.shape[1]
        squares = [
            np.sum((self.profiles - profile @ self.profiles) ** 2, axis=1),
            k * (self.levels - level @ self.levels) ** 2,
            self.within_squares,
        ]
        df = [(k - 1) * (1 - profile), 1 - level, self.within_df]
        return np.concatenate(squares), np.concatenate(df)

    def gradient(self, components: Array) -> Array:
        """Gives the gradient of the REML deviance."""
        squares, df = self.squares(components)
        variances = self.loadings @ components
        return (df / variances - squares / variances**2) @ self.loadings

    def contrast_variance(self, components: Array) -> Array:
        return 2 / np.sum(1 / (self.loadings[: len(self.n)] @ components))


def _estimate(strata: _Strata) -> Array:
    """Runs damped Fisher scoring, with the components kept at or above zero."""
    from scipy.optimize import nnls

    residual = strata.within_squares[1] / strata.within_df[1]
    components = residual + np.array([strata.levels.var(), strata.profiles.var(), 0, 0])
    for _ in range(1000):
        squares, df = strata.squares(components)
        variances = strata.loadings @ components
        design = strata.loadings * (np.sqrt(df) / variances)[:, None]
        scale = np.linalg.norm(design, axis=0)
        target = nnls(design / scale, squares / np.sqrt(df) / variances)[0] / scale
        if np.allclose(strata.loadings @ target, variances, rtol=1e-11, atol=0):
            break
        components = (components + target) / 2
    return target


def _satterthwaite(strata: _Strata, components: Array) -> float:
    # Complex steps give exact derivatives of these rational functions, here in log components.
    free, step = np.flatnonzero(components > 0), 1e-20
    nudged = [components * (1 + 1j * step * (np.arange(4) == i)) for i in free]
    hessian = np.array([(strata.gradient(at).imag * components)[free] for at in nudged]) / step
    slope = np.array([np.log(strata.contrast_variance(at)).imag for at in nudged]) / step
    return float(1 / (slope @ np.linalg.solve(hessian, slope)))


def _boundary_df(shares: Array, k: int) -> float:
    """Gives (D − 1)(K − 1), where data sets with unequal shares in the means count as fewer (Kish).

    With the interaction's variance estimated at zero, Satterthwaite would borrow the residual's
    degrees of freedom, and one large data set would speak for the whole domain.
    """
    return round(float(1 / np.sum(shares**2) - 1) * (k - 1), 9)


def fit_domain(blocks: list[Array]) -> DomainFit:
    """Takes one complete matrix of instances × algorithms for each data set."""
    strata = _Strata(blocks)
    d, k = strata.cells.shape
    residual = strata.within_squares[1] / strata.within_df[1]
    if fits_exactly(residual**0.5, np.vstack(blocks)):
        raise Unsuitable(
            "the differences between the algorithms are the same on every instance of a data "
            "set, so there is no error to test against",
            "Use `summary` or `friedman`.",
        )
    # The fit squares variances, which overflows unless it works in units of the residual.
    unit = float(residual) ** 0.5
    cells, strata = strata.cells, _Strata([block / unit for block in blocks])
    pooled = strata.n @ strata.profiles / strata.n.sum()
    df = ((d - 1) * (k - 1), int(strata.within_df[1]))
    f = float(strata.n @ np.sum((strata.profiles - pooled) ** 2, axis=1) / df[0])

    components = _estimate(strata)
    profile, level = strata.weights(components)
    return DomainFit(
        interaction=Interaction(f, df, float(special.fdtrc(*df, f))),
        components=components * residual,
        cell_means=cells,
        means=unit * (profile @ strata.profiles + level @ strata.levels),
        se=unit * float(strata.contrast_variance(components)) ** 0.5,
        df=max(
            1.0, _satterthwaite(strata, components) if components[1] else _boundary_df(profile, k)
        ),
    )
