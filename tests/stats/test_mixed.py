import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from pytest import approx
from scipy import stats
from statsmodels.stats.anova import anova_lm

from reportgen.errors import Unsuitable
from reportgen.stats.mixed import fit_mixed
from reportgen.stats.tukey import differences, tukey

NA = np.nan
GAPS = np.array(
    [
        [10.2, 11.9, 13.1],
        [14.8, NA, 16.0],
        [8.1, 9.9, NA],
        [12.5, 12.1, 15.2],
        [NA, 17.3, 18.8],
        [9.4, 11.6, 11.0],
        [13.3, NA, NA],
        [11.0, 13.4, 14.9],
    ]
)


def design(seed, n=15, k=4, missing=0.0, instance_sd=2.0):
    rng = np.random.default_rng(seed)
    values = rng.normal(size=(n, k)) + instance_sd * rng.normal(size=(n, 1)) + np.arange(k) / 2
    values[1:][rng.random((n - 1, k)) < missing] = NA
    return values[np.isfinite(values).any(axis=1)]


def long(values):
    i, a = np.nonzero(np.isfinite(values))
    return pd.DataFrame({"y": values[i, a], "i": i, "a": a})


def test_an_incomplete_design_agrees_with_r():
    # m <- lmerTest::lmer(y ~ a + (1|i)); VarCorr(m); anova(m)
    # e <- emmeans(m, "a", lmer.df = "satterthwaite"); summary(pairs(e), infer = TRUE)
    fit = fit_mixed(GAPS)
    assert fit.method == "incomplete"
    assert (fit.instance_variance, fit.residual_variance) == approx((6.231319, 0.6662245), 1e-5)
    assert fit.means == approx([11.895394, 13.261601, 14.478672])
    assert fit.se == approx([0.48919545, 0.48919545, 0.49107125], 1e-5)
    assert fit.df == approx([9.2063003, 9.2063003, 9.0738028], 1e-4)
    assert fit.f == approx(13.962506, 1e-5)
    # R's value depends a little on how the contrasts are coded.
    assert fit.f_df == approx((2, 9.1618333), 1e-3)
    contrasts = tukey(fit.means, fit.se, fit.df, 0.05)
    assert contrasts.p_value == approx([0.049043856, 0.0012259824, 0.081015929], 1e-3)
    lower = contrasts.estimate - contrasts.half_width
    assert lower == approx([-2.7264239, -3.9434944, -2.5860924], 1e-4)


def test_an_incomplete_design_agrees_with_mixedlm():
    values = design(1, n=30, missing=0.25)
    data, fit = long(values), fit_mixed(values)
    expected = smf.mixedlm("y ~ 0 + C(a)", data, groups=data["i"]).fit(gtol=1e-8)
    assert fit.means == approx(expected.fe_params.to_numpy(), abs=1e-4)
    assert fit.residual_variance == approx(expected.scale, 1e-3)
    assert fit.instance_variance == approx(expected.cov_re.iloc[0, 0], 1e-3)


def test_a_complete_design_is_the_randomised_block_analysis():
    values = design(2)
    ols = smf.ols("y ~ C(a) + C(i)", long(values)).fit()
    table, fit = anova_lm(ols), fit_mixed(values)
    assert (fit.method, fit.f_df, set(fit.df)) == ("complete", (3, 42), {42})
    assert fit.f == approx(table["F"]["C(a)"])
    assert fit.means == approx(values.mean(axis=0))
    assert fit.se == approx(ols.bse["C(a)[T.1]"])
    assert fit.residuals.ravel() == approx(ols.resid.to_numpy())
    assert fit.instance_variance == approx((table["mean_sq"]["C(i)"] - ols.scale) / 4)


def test_two_algorithms_give_the_paired_t_test_even_with_a_negative_variance():
    values = np.array([[1.0, 9], [8, 3], [2, 7.5], [6, 5], [3, 9]])
    fit = fit_mixed(values)
    assert fit.instance_variance < 0
    p_value = tukey(fit.means, fit.se, fit.df, 0.05).p_value
    assert p_value == approx(stats.ttest_rel(*values.T).pvalue)


def test_a_negative_variance_maximises_the_restricted_likelihood():
    values = design(3, missing=0.15, instance_sd=0)
    values -= 0.5 * np.nanmean(values, axis=1, keepdims=True)
    data, fit = long(values), fit_mixed(values)
    x, y, i = np.eye(4)[data["a"]], data["y"].to_numpy(), data["i"].to_numpy()

    def deviance(instance, residual):
        inverse = np.linalg.inv(instance * (i[:, None] == i) + residual * np.eye(len(y)))
        information = x.T @ inverse @ x
        r = y - x @ np.linalg.solve(information, x.T @ inverse @ y)
        return np.linalg.slogdet(information)[1] - np.linalg.slogdet(inverse)[1] + r @ inverse @ r

    best = np.array([fit.instance_variance, fit.residual_variance])
    assert fit.method == "incomplete" and best[0] < 0
    for step in [(1.001, 1), (0.999, 1), (1, 1.001), (1, 0.999)]:
        assert deviance(*best) < deviance(*best * step)


def test_at_the_singular_bound_instances_are_fixed():
    values = design(4)
    values -= values.mean(axis=1, keepdims=True)
    values[0, 0] = NA
    ols, fit = smf.ols("y ~ C(a) + C(i)", long(values)).fit(), fit_mixed(values)
    assert (fit.method, fit.df[0]) == ("fixed", ols.df_resid)
    assert fit.se[0] == approx(ols.bse["C(a)[T.1]"])
    assert fit.means[1] - fit.means[0] == approx(ols.params["C(a)[T.1]"])


def test_vastly_different_instances_leave_the_residual_variance_alone():
    values = design(5, missing=0.2, instance_sd=0)
    spread = values + np.geomspace(100, 1e9, len(values))[:, None]
    ols, fit = smf.ols("y ~ C(a) + C(i)", long(values)).fit(), fit_mixed(spread)
    assert fit.method == "incomplete"
    assert (fit.residual_variance, fit.df[0]) == approx((ols.scale, ols.df_resid), 1e-4)


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("unit", [1e-100, -3.0, 1e140])
def test_order_unit_and_sign_change_nothing(seed, unit):
    values = design(seed, n=8, missing=0.25 * (seed > 0), instance_sd=seed / 2)
    fit, other = fit_mixed(values), fit_mixed(unit * (values[::-1, ::-1] + 1000))
    assert other.method == fit.method
    assert (other.f, *other.f_df) == approx((fit.f, *fit.f_df), 1e-4)
    assert differences(other.means[::-1]) / unit == approx(differences(fit.means), 1e-5)
    assert np.sort(other.se) / abs(unit) == approx(np.sort(fit.se))
    assert np.sort(other.df) == approx(np.sort(fit.df), 1e-4)


@pytest.mark.parametrize("offsets", [[0, 0, 0], [0, 0.1, 0.7]])
@pytest.mark.parametrize("gap", [0, NA])
def test_without_residual_error_there_is_no_test(offsets, gap):
    values = np.array([[0.1], [7.3], [1e6 / 3], [2.9]]) + offsets
    values[0, 0] += gap
    fit = fit_mixed(values)
    assert (fit.method, fit.f, fit.residual_variance) == ("exact", None, 0)


def test_a_huge_tie_does_not_make_the_algorithms_identical():
    values = design(6)
    values[0] = 1e20
    with pytest.raises(Unsuitable, match="drown the differences"):
        fit_mixed(values)


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ([[1, 2, NA, NA], [2, 4, NA, NA], [NA, NA, 1, 3], [NA, NA, 2, 2]], "share no instance"),
        ([[1, 2], [3, NA], [NA, 5]], "residual degree of freedom"),
    ],
)
def test_designs_that_cannot_be_fitted_are_refused(values, message):
    with pytest.raises(Unsuitable, match=message):
        fit_mixed(np.array(values))


def test_values_whose_squares_vanish_are_not_taken_for_an_exact_fit():
    with pytest.raises(Unsuitable, match="too near 0"):
        fit_mixed(design(6) * 1e-200)


@pytest.mark.parametrize("unit", [1, 0.1, 7])
def test_rounding_does_not_choose_between_equal_maxima(unit):
    values = np.array([[1, NA], [1, 0], [2, NA], [0, 0], [0, 0], [1, NA]])
    assert fit_mixed(unit * (values + 7)).method == "fixed"


def test_the_order_of_algorithms_does_not_choose_among_equally_precise_contrasts():
    values = np.array([[2, 2, 0, 0], [2, NA, 1, NA], [NA, 1, 2, 2]])
    found = [fit_mixed(np.roll(values, shift, axis=1)).f_df[1] for shift in range(4)]
    assert found == approx([found[0]] * 4, 1e-5)
