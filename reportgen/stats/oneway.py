"""Whether values, and successes, differ between classes."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from reportgen.stats.common import TIE_TOLERANCE, Array, midranks, rejects
from reportgen.stats.quantities import (
    PValue,
)


@dataclass(frozen=True, kw_only=True)
class ClassEffect:
    """A test that is undefined on these data is None."""

    f: float | None
    """The classical F."""
    df: tuple[int, int] | None
    """Its degrees of freedom."""
    p_value: PValue | None
    """Of the classical F."""
    eta_squared: float | None
    """The share of the variance that lies between classes."""
    welch_f: float | None
    """Welch's statistic."""
    welch_p_value: PValue | None
    """Of Welch's test."""
    kruskal_h: float | None
    """Kruskal and Wallis's statistic."""
    kruskal_p_value: PValue | None
    """Of their test."""
    success_chi_squared: float | None
    """Pearson's χ² of success against class."""
    success_p_value: PValue | None
    """Of that χ²."""
    smallest_expected: float | None
    """The least expected count in its table."""
    means_differ: bool
    """Whether Welch's test, or else F, rejects."""
    shares_differ: bool
    """Whether the χ² test rejects."""
    size_matters: bool
    """Whether either does."""
    rests_on_means: bool
    """Whether no test that is safe from skewed values confirms the effect."""


def _varies(values: Array) -> bool:
    # The values are relative differences, so their rounding error is relative to 1.
    return bool(np.ptp(values) > TIE_TOLERANCE * max(1, np.abs(values).max()))


def _anova(groups: list[Array], is_welch: bool) -> tuple[float, float]:
    """statsmodels' version takes longer to import than a whole report takes to compute."""
    # γ is vast against a result near 0. In this unit no variance overflows, and none underflows.
    unit = max(np.abs(group).max() for group in groups) ** 0.5
    groups = [group / unit for group in groups]
    means = np.array([group.mean() for group in groups])
    variances = np.array([group.var(ddof=1) if len(group) > 1 else 0 for group in groups])
    sizes, k = np.array([len(group) for group in groups], dtype=float), len(groups)
    with np.errstate(over="ignore"):
        weights = sizes / variances if is_welch else sizes
        shares = weights / weights.sum()
        between = np.sum(weights * (means - shares @ means) ** 2) / (k - 1)
        if is_welch:
            spread = np.sum((1 - shares) ** 2 / (sizes - 1)) / (k * k - 1)
            f, df = between / (1 + 2 * (k - 2) * spread), 1 / (3 * spread)
        else:
            df = sizes.sum() - k
            f = between / ((sizes - 1) @ variances / df)
    return min(float(f), 1e300), float(special.fdtrc(k - 1, df, min(f, 1e300)))


def kruskal_wallis(groups: list[Array]) -> tuple[float, float]:
    values = np.concatenate(groups)
    ranks, ties = midranks(values, np.ones_like(values))
    n = len(values)
    parts = np.split(ranks - (n + 1) / 2, np.cumsum([len(group) for group in groups[:-1]]))
    h = 12 * sum(part.sum() ** 2 / len(part) for part in parts) / (n * (n + 1))
    h /= 1 - ties / (n**3 - n)
    return float(h), float(special.chdtrc(len(groups) - 1, h))


def _pearson(successes: Array, sizes: Array) -> tuple[float, float, float]:
    share = successes.sum() / sizes.sum()
    chi_squared = np.sum((successes - sizes * share) ** 2 / (sizes * share * (1 - share)))
    smallest = sizes.min() * min(share, 1 - share)
    return float(chi_squared), float(special.chdtrc(len(sizes) - 1, chi_squared)), float(smallest)


def class_effect(values: list[Array], successes: list[Array], alpha: float) -> ClassEffect:
    """Takes one array for each class. Infinite values count in the successes only."""
    groups = [finite for group in values if len(finite := group[np.isfinite(group)])]
    f = p_value = welch_f = welch_p = h = kruskal_p = eta_squared = df = None
    if len(groups) > 1 and _varies(np.concatenate(groups)):
        h, kruskal_p = kruskal_wallis(groups)
        if any(map(_varies, groups)):
            df = (len(groups) - 1, sum(map(len, groups)) - len(groups))
            f, p_value = _anova(groups, is_welch=False)
            eta_squared = f * df[0] / (f * df[0] + df[1])
        if all(map(_varies, groups)):
            welch_f, welch_p = _anova(groups, is_welch=True)

    won, sizes = np.array([s.sum() for s in successes]), np.array([len(s) for s in successes])
    chi_squared = success_p = smallest = None
    if len(sizes) > 1 and 0 < won.sum() < sizes.sum():
        chi_squared, success_p, smallest = _pearson(won, sizes)

    deciding = p_value if welch_p is None else welch_p
    means_differ = deciding is not None and rejects(deciding, alpha)
    shares_differ = success_p is not None and rejects(success_p, alpha)
    return ClassEffect(
        f=f,
        df=df,
        p_value=p_value,
        eta_squared=eta_squared,
        welch_f=welch_f,
        welch_p_value=welch_p,
        kruskal_h=h,
        kruskal_p_value=kruskal_p,
        success_chi_squared=chi_squared,
        success_p_value=success_p,
        smallest_expected=smallest,
        means_differ=means_differ,
        shares_differ=shares_differ,
        size_matters=means_differ or shares_differ,
        rests_on_means=means_differ and not (shares_differ or rejects(kruskal_p, alpha)),
    )
