"""What lessons 0 to 3 say of their plots, held against a test of the same fit."""

import numpy as np
import pytest

import lecturekit as lk
from tests.support.patterns import bend, funnel, not_normal, outlier, refitted

CARS = lk.load("cars")
MODEL1 = lk.ols("city_distance ~ engine_size + I(engine_size^2) + I(engine_size^3) + fuel", CARS)
MODEL2 = lk.ols("log(city_distance) ~ log(engine_size) + fuel", CARS)
MODEL3 = lk.update(MODEL2, ". ~ . + log(curb_weight) + I(n_cylinders == 2)")

X = np.linspace(0.02, 0.98, 150)
NOISE = np.random.default_rng(2).normal(size=150)


def line(y, x=X):
    return lk.ols("y ~ x", {"x": x, "y": y})


def test_the_windmills_residuals_form_an_arch():
    assert bend(lk.ols("dc_output ~ wind_speed", lk.load("windmill"))) < 0.05


@pytest.mark.parametrize("pattern", [bend, funnel, not_normal, outlier])
def test_in_the_panel_called_fine_every_lump_is_chance(pattern):
    assert pattern(line(10 * X + NOISE)) > 0.05


@pytest.mark.parametrize("spread", [2 * X, 5 * X * (1 - X)], ids=["funnel", "double bow"])
def test_the_trend_is_level_where_only_the_spread_is_uneven(spread):
    assert bend(line(10 * X + spread * NOISE)) > 0.05


def test_a_bend_in_one_predictor_is_not_seen_against_the_fitted_values():
    rng = np.random.default_rng(1)
    x1, x2 = rng.uniform(0, 10, 150), rng.uniform(-3, 3, 150)
    y = 2 * x1 + x2**2 / 3 + rng.normal(0, 0.5, 150)
    two = lk.ols("y ~ x1 + x2", {"x1": x1, "x2": x2, "y": y})
    assert bend(two, x2) < 0.05 < bend(two)


def test_the_fault_to_name_is_a_funnel_about_a_level_trend():
    x = np.linspace(0, 1, 200)
    mystery = line(20 * x + np.random.default_rng(5).normal(0, np.exp(-3 * x)), x)
    assert funnel(mystery) < 0.05 < bend(mystery)


def test_cooks_distance_is_dffits_squared_over_p_but_for_the_estimate_of_sigma():
    influence = refitted(MODEL1).get_influence()
    nearly = influence.dffits[0] ** 2 / MODEL1.p
    exactly = nearly * influence.sigma2_not_obsi / MODEL1.sigma**2
    np.testing.assert_allclose(exactly, MODEL1.cooks_distance, rtol=1e-6)
    np.testing.assert_allclose(nearly, MODEL1.cooks_distance, rtol=0.12)


def test_model_1_has_a_nearly_level_trend_with_a_funnel_and_heavy_tails():
    assert max(funnel(MODEL1), not_normal(MODEL1)) < 0.05 < bend(MODEL1)


def test_model_2_still_has_its_fan_and_its_outliers():
    assert max(funnel(MODEL2), outlier(MODEL2)) < 0.05


def test_in_model_3_the_fan_has_gone():
    assert funnel(MODEL3) > 0.05


def test_in_model_3_both_fuels_lie_along_the_diagonal():
    own_slope = MODEL3.fitted * (CARS["fuel"] == "gas")
    assert refitted(MODEL3, own_slope).pvalues[-1] > 0.05


def test_the_trend_of_model_3_sags_and_the_bend_in_weight_is_real():
    assert max(bend(MODEL3), bend(MODEL3, np.log(CARS["curb_weight"]))) < 0.05


def test_the_errors_of_model_3_are_not_quite_normal():
    assert not_normal(MODEL3) < 0.05
