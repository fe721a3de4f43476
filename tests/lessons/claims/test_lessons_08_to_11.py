"""What lessons 8 to 11 say that a plot shows, or doesn't, held against a test of the same fit."""

import numpy as np
import pytest
from scipy import stats
from statsmodels.stats.diagnostic import acorr_ljungbox
from statsmodels.stats.stattools import durbin_watson

import lecturekit as lk
from tests.support.patterns import bend, funnel, not_normal, outlier, refitted, serial

PLAIN = "engine_size + curb_weight + fuel + I(n_cylinders == 2)"
LOGGED = "log(engine_size) + log(curb_weight) + fuel + I(n_cylinders == 2)"


def utility(power=1):
    return lk.ols(f"boxcox(demand, {power}) ~ usage", lk.load("electric"))


def cars(power, predictors):
    return lk.ols(f"boxcox(city_distance, {power}) ~ {predictors}", lk.load("cars"))


def weighted_utility(k):
    electric = lk.load("electric")
    return lk.wls("demand ~ usage", electric, weights=1 / electric["usage"] ** k)


def births(mean):
    return lk.wls(f"mean_weight ~ {mean}", lk.load("birthweight"), weights="n_births")


def carbon():
    return lk.load("co2").eval("t = (year - 1980) / 10")


def yearly_rises():
    """At ρ = 1 these are the whitened rows, with the intercept that `serial` takes for granted."""
    co2 = carbon()
    fit = lk.ols("rise ~ t", co2.assign(rise=co2["co2"].diff()).iloc[1:])
    plotted = lk.gls("co2 ~ t + I(t^2)", co2, ar=1).standardized_residuals.iloc[1:]
    assert np.allclose(fit.standardized_residuals, plotted, atol=0.01)
    return fit


def test_the_untransformed_demand_makes_a_funnel():
    assert funnel(utility()) < 0.05


@pytest.mark.parametrize("power", [0.35, 0.5, 0.75])
@pytest.mark.parametrize("pattern", [bend, funnel, not_normal, outlier])
def test_near_the_peak_the_utilitys_pictures_show_nothing(power, pattern):
    assert pattern(utility(power)) > 0.05


def test_with_the_logarithm_the_funnel_has_given_way_to_an_arch():
    assert bend(utility(0)) < 0.05 < funnel(utility(0))


@pytest.mark.parametrize(("power", "pick"), [(-1, np.argmin), (2, np.argmax)])
def test_an_extreme_power_makes_an_outlier_of_an_extreme_demand(power, pick):
    fit = utility(power)
    assert outlier(fit) < 0.05
    assert np.argmax(fit.standardized_residuals.abs()) == pick(lk.load("electric")["demand"])


@pytest.mark.parametrize("pattern", [bend, not_normal, outlier])
def test_model_4_is_nearly_straight_and_normal_and_no_car_stands_out(pattern):
    assert pattern(cars(-1, PLAIN)) > 0.05


@pytest.mark.parametrize("predictors", [PLAIN, LOGGED], ids=["plain", "logged"])
def test_the_reciprocal_gives_the_cars_an_uneven_variance(predictors):
    assert funnel(cars(-1, predictors)) < 0.05


def test_model_3_has_an_even_variance():
    assert funnel(cars(0, LOGGED)) > 0.05


@pytest.mark.parametrize("pattern", [bend, not_normal])
def test_the_best_power_takes_away_model_3s_bend_and_long_tail(pattern):
    assert pattern(cars(0, LOGGED)) < 0.05 < pattern(cars(-0.37, LOGGED))


@pytest.mark.parametrize("k", [1, 1.5, 2])
@pytest.mark.parametrize("pattern", [funnel, bend])
def test_any_weights_from_1_to_2_close_the_funnel_about_a_straight_mean(k, pattern):
    assert pattern(weighted_utility(k)) > 0.05


def test_at_3_the_funnel_has_reversed():
    fit = weighted_utility(3)
    assert funnel(fit) < 0.05
    assert np.corrcoef(fit.fitted, fit.standardized_residuals**2)[0, 1] < 0


def test_the_birth_weights_residuals_are_not_a_level_band():
    assert bend(births("weeks")) < 0.05


def test_the_unweighted_residuals_bend_too():
    table = lk.load("birthweight")
    fit = lk.ols("mean_weight ~ poly(weeks, 2)", table)
    assert refitted(fit, stats.zscore(table["weeks"]) ** 3).pvalues[-1] < 0.05


def test_the_cubic_leaves_no_lack_of_fit():
    fit, table = births("poly(weeks, 3)"), lk.load("birthweight")
    df = table["n_births"] - 1
    pure = np.average(table["sd_weight"].fillna(0) ** 2, weights=df)
    assert stats.f.sf(refitted(fit).scale / pure, fit.df_residual, df.sum()) > 0.05
    assert bend(fit) > 0.05


def test_the_quadratics_residuals_make_long_runs():
    assert serial(lk.ols("co2 ~ t + I(t^2)", carbon())) < 0.05


def test_durbin_and_watsons_statistic_is_twice_one_less_the_autocorrelation_but_for_the_ends():
    r = lk.ols("co2 ~ t + I(t^2)", carbon()).residuals.to_numpy()
    rho, ends = r[1:] @ r[:-1] / (r @ r), (r[0] ** 2 + r[-1] ** 2) / (r @ r)
    assert durbin_watson(r) == pytest.approx(2 * (1 - rho) - ends)


def test_whitening_takes_away_the_long_runs():
    assert serial(yearly_rises()) > 0.05


def test_tests_of_ten_whitened_lags_fall_on_either_side_of_the_line():
    fit = yearly_rises()
    assert acorr_ljungbox(fit.residuals, [10])["lb_pvalue"].item() < 0.05 < serial(fit, 10)


def test_the_niles_residuals_are_correlated_about_a_trend_and_not_about_a_step():
    nile = lk.load("nile")
    trend, step = lk.ols("flow ~ year", nile), lk.ols("flow ~ I(year > 1898)", nile)
    assert serial(trend) < 0.05 < serial(step)


def test_with_the_step_the_nile_has_no_trend_left():
    nile = lk.load("nile")
    assert refitted(lk.ols("flow ~ I(year > 1898)", nile), nile["year"]).pvalues[-1] > 0.05
