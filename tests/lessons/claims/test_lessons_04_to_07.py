"""What lessons 4 to 7 say that their plots show, or don't, held against a test."""

import numpy as np
import pytest
from scipy import optimize

import lecturekit as lk
from tests.support.patterns import bend, funnel, not_normal, outlier, refitted

CARS, ELECTRIC, WINDMILL = map(lk.load, ["cars", "electric", "windmill"])
MODEL1 = "city_distance ~ engine_size + I(engine_size^2) + I(engine_size^3) + fuel"
MODEL3 = "log(city_distance) ~ log(engine_size) + log(curb_weight) + fuel + I(n_cylinders == 2)"
SPEED = WINDMILL["wind_speed"]


def utility(response):
    return lk.ols(f"{response} ~ usage", ELECTRIC)


def windmill(terms):
    return lk.ols(f"dc_output ~ {terms}", WINDMILL)


def test_model_3s_errors_are_not_quite_normal():
    assert not_normal(lk.ols(MODEL3, CARS)) < 0.05


def test_model_3_has_a_bend_left_against_weight():
    assert bend(lk.ols(MODEL3, CARS), np.log(CARS["curb_weight"])) < 0.05


def test_model_1_has_a_funnel_along_engine_size():
    assert funnel(lk.ols(MODEL1, CARS), CARS["engine_size"]) < 0.05


def test_model_1s_lowest_residuals_are_the_rotary_cars():
    assert set(lk.ols(MODEL1, CARS).residuals.nsmallest(4).index) == {55, 56, 57, 58}


def test_the_utilitys_line_is_reasonable_but_has_a_funnel():
    assert funnel(utility("demand")) < 0.05 < bend(utility("demand"))


@pytest.mark.parametrize("pattern", [funnel, bend, not_normal, outlier])
def test_the_assumptions_are_believable_for_the_root_of_demand(pattern):
    assert pattern(utility("sqrt(demand)")) > 0.05


@pytest.mark.parametrize("response", ["log(demand)", "1/sqrt(demand)"])
def test_stronger_transformations_bend_the_trend_and_yet_pass_the_test_for_a_funnel(response):
    assert bend(utility(response)) < 0.05 < funnel(utility(response))


def test_one_over_the_root_makes_outliers_of_the_tiniest_demands():
    fit = utility("1/sqrt(demand)")
    assert outlier(fit) < 0.05
    assert set(fit.residuals.abs().nlargest(2).index) == set(ELECTRIC["demand"].nsmallest(2).index)


@pytest.mark.parametrize("pattern", [funnel, bend])
def test_in_exercise_6_3_only_the_root_is_free_of_each_fault(pattern):
    x = np.linspace(1, 10, 200)
    data = {"x": x, "y": (1 + 0.55 * x + np.random.default_rng(8).normal(0, 0.25, 200)) ** 2}
    plain, root, log = (pattern(lk.ols(f"{y} ~ x", data)) for y in ["y", "sqrt(y)", "log(y)"])
    assert max(plain, log) < 0.05 < root


def test_the_logarithm_mends_an_error_that_multiplies_and_makes_a_funnel_of_one_that_adds():
    x = np.linspace(0, 10, 120)
    curve, noise = 20 * np.exp(-0.25 * x), np.random.default_rng(7).normal(size=120)
    multiplies = lk.ols("log(y) ~ x", {"x": x, "y": curve * np.exp(0.15 * noise)})
    adds = lk.ols("log(y) ~ x", {"x": x, "y": curve + 0.5 * noise})
    assert funnel(adds) < 0.05 < min(funnel(multiplies), bend(multiplies))


def test_the_windmills_points_lie_in_an_even_band_about_its_curve():
    assert funnel(windmill("I(1/wind_speed)"), SPEED) > 0.05


@pytest.mark.parametrize("term", ["I(1/wind_speed)", "I(1/wind_speed^0.8)"])
def test_the_arch_has_gone_near_the_reciprocal(term):
    assert min(bend(windmill(term)), bend(windmill(term), SPEED)) > 0.05


@pytest.mark.parametrize(
    "term", ["wind_speed", "sqrt(wind_speed)", "log(wind_speed)", "I(1/wind_speed^2)"]
)
def test_other_powers_leave_an_arch_or_a_sag(term):
    assert bend(windmill(term), SPEED) < 0.05


def test_the_quadratic_leaves_a_wave():
    assert refitted(windmill("wind_speed + I(wind_speed^2)"), SPEED**3).pvalues[-1] < 0.05


def test_box_and_tidwells_steps_reach_the_power_with_the_least_sum_of_squares():
    def at(alpha):
        return lk.ols("dc_output ~ z", WINDMILL.assign(z=SPEED**alpha))

    alpha = 1.0
    for _ in range(4):
        added = refitted(at(alpha), SPEED**alpha * np.log(SPEED))
        alpha += added.params[-1] / at(alpha).coef["z"]
    best = optimize.minimize_scalar(lambda power: at(power).sigma, bounds=(-2, -0.1)).x
    assert alpha == pytest.approx(best, abs=0.001) and round(alpha, 1) == -0.8
