"""What lessons 14 to 17 say that a plot shows, or doesn't, held against a test."""

import numpy as np
import pytest

import lecturekit as lk
from tests.support.patterns import bend, funnel, not_normal, outlier

JOBS = lk.load("prestige").dropna()
CARS = lk.load("cars").query("n_cylinders != 2")
DISTANCE = "log(city_distance) ~ log(engine_size) + log(curb_weight) + fuel"


@pytest.fixture
def plain():
    return lk.ols("prestige ~ education + income + type", JOBS)


@pytest.fixture
def logged():
    return lk.ols("prestige ~ education + log2(income) + type", JOBS)


def test_the_faint_arch_of_prestige_is_more_than_chance(plain):
    assert bend(plain) < 0.05


def test_the_spread_of_prestige_is_even(plain):
    assert funnel(plain) > 0.05


def test_the_qq_plot_of_prestige_is_straight(plain):
    assert not_normal(plain) > 0.05


def test_the_trend_of_education_follows_its_line(plain):
    assert bend(plain, JOBS["education"]) > 0.05


def test_the_part_of_income_is_not_a_line(plain):
    assert bend(plain, JOBS["income"]) < 0.05


def test_with_log_income_what_is_left_of_the_arch_could_be_chance(logged):
    assert bend(logged) > 0.05
    assert bend(logged, np.log2(JOBS["income"])) > 0.05


def test_the_medical_technicians_are_no_surprise(logged):
    assert outlier(logged) > 0.05


def test_one_makers_cars_miss_alike():
    assert lk.wald(lk.ols(f"{DISTANCE} + make", CARS), "make").p_value < 0.05


def test_the_cars_variances_are_unequal_in_the_way_that_raises_the_engines_error():
    left = lk.ols("log(engine_size) ~ log(curb_weight) + fuel", CARS).residuals
    assert funnel(lk.ols(DISTANCE, CARS), left**2) < 0.05


def test_the_giant_stars_hide_from_the_residuals_of_least_squares():
    assert outlier(lk.ols("light ~ temperature", lk.load("stars"))) > 0.05


def test_the_district_of_columbia_is_no_outlier_on_the_log_scale():
    assert outlier(lk.ols("log(murder) ~ poverty + urban", lk.load("crime"))) > 0.05


def test_in_francs_the_spread_of_food_grows_with_income():
    assert funnel(lk.ols("food ~ income", lk.load("engel"))) < 0.05


def test_in_logarithms_row_104_is_still_an_outlier_and_the_only_one():
    budgets = np.log(lk.load("engel"))
    assert outlier(lk.ols("food ~ income", budgets)) < 0.05
    assert outlier(lk.ols("food ~ income", budgets.drop(104))) > 0.05


def test_the_spread_of_demand_grows_with_usage():
    assert funnel(lk.ols("demand ~ usage", lk.load("electric"))) < 0.05
