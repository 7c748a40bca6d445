import numpy as np
import pytest
from pytest import approx

from reportgen.errors import Unsuitable
from reportgen.stats.domain import fit_domain
from reportgen.stats.mixed import fit_mixed

UNBALANCED = [
    np.array([[13.2, 12.7, 16], [16.2, 13.8, 17.8], [12.3, 12, 14.1]]),
    np.array([[8.1, 9.6, 10.3], [11, 10.7, 13], [7.3, 9.8, 11.1], [8.4, 10.5, 12.8]]),
    np.array([[8.3, 9.7, 10.4], [9, 10.2, 11]]),
    np.array([[6.8, 8.9, 9.8], [8.1, 9.1, 9.2], [8.4, 10.7, 10.2], [7, 8.7, 9.1]]),
]


def design(seed, sizes, interaction_sd, k=3):
    rng = np.random.default_rng(seed)
    return [
        rng.normal(size=(n, k))
        + rng.normal(0, 2, (n, 1))
        + rng.normal(0, 9)
        + rng.normal(0, interaction_sd, k)
        for n in sizes
    ]


def test_an_unbalanced_design_agrees_with_r():
    # m <- lmerTest::lmer(y ~ a + (1|d) + (1|d:a) + (1|d:i)); VarCorr(m)
    # e <- emmeans(m, "a", lmer.df = "satterthwaite"); pairs(e); anova(lm(y ~ i + a + a:d))
    fit = fit_domain(UNBALANCED)
    assert fit.components == approx([5.179071, 0.4892925, 0.9758232, 0.3678665], 1e-5)
    assert fit.means == approx([9.6965703, 10.5709276, 12.0129624])
    assert fit.se == approx(0.55214052, 1e-5)
    assert fit.interaction.df == (6, 18)
    assert (fit.interaction.f, fit.interaction.p_value) == approx((5.2629862, 2.7390175e-03))
    assert fit.df == approx(6.0537754, 1e-4)


def test_a_balanced_design_is_the_block_analysis_of_the_cell_means():
    blocks = design(0, [6] * 5, 2)
    cells = np.array([block.mean(axis=0) for block in blocks])
    fit, expected = fit_domain(blocks), fit_mixed(cells)
    assert fit.cell_means == approx(cells)
    assert fit.means == approx(expected.means)
    assert (fit.se, fit.df) == approx((expected.se[0], 8))


@pytest.mark.parametrize(("sizes", "df"), [([10] * 4, 6), ([10, 10, 20], 10 / 3), ([2, 2, 60], 1)])
def test_a_zero_interaction_does_not_borrow_degrees_of_freedom(sizes, df):
    blocks = [block - block.mean(axis=0) + block.mean() for block in design(1, sizes, 0)]
    fit = fit_domain(blocks)
    assert fit.components[1] == 0
    assert fit.df == approx(df)


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("unit", [1e-100, -3.0, 1e140])
def test_order_unit_and_sign_change_nothing(seed, unit):
    blocks = design(seed, [1, 4, 9, 3][: 2 + seed % 3], seed / 3)
    fit = fit_domain(blocks)
    other = fit_domain([unit * block[::-1, ::-1] for block in blocks[::-1]])
    assert other.means[::-1] / unit == approx(fit.means)
    assert other.components / unit**2 == approx(fit.components)
    assert (other.se / abs(unit), other.df) == approx((fit.se, fit.df))
    assert other.interaction.f == approx(fit.interaction.f)


@pytest.mark.parametrize("levels", [[0.1, 0.7, 5.3], [-1e6 / 3, 0.1, 1e6 / 3]])
def test_without_residual_error_the_model_is_refused(levels):
    blocks = [np.array(levels)[:, None] + offsets for offsets in ([0, 0.1, 0.3], [0.7, 0, 0.2])]
    with pytest.raises(Unsuitable, match="no error to test against"):
        fit_domain(blocks)


def test_a_huge_tie_is_refused_for_what_it_is():
    with pytest.raises(Unsuitable, match="drown the differences"):
        fit_domain([*UNBALANCED, np.full((2, 3), 1e20)])
