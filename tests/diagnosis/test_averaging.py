"""report.predict, whose intervals allow for the search."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import stats

import lecturekit as lk
from lecturekit.estimators.prediction import model_average

INCOMES = {"income": [500, 2000, 4500]}
COLUMNS = ["median", "lower", "upper"]


@pytest.fixture(scope="module")
def report():
    return lk.checkup(lk.ols("food ~ income", lk.load("engel")))


def own(fit, new, level=0.95):
    return fit.predict(new, "confidence", level, scale="original")[COLUMNS].to_numpy()


def test_the_average_has_the_quantiles_of_the_mixture():
    z = stats.norm.ppf(0.975)
    found = np.array([[[10, 10 - z, 10 + z]], [[14, 14 - 2 * z, 14 + 2 * z]]])
    y = model_average(found, np.array([3, 1]), 0.95)[0]
    chances = 0.75 * stats.norm.cdf(y, 10, 1) + 0.25 * stats.norm.cdf(y, 14, 2)
    assert chances == approx([0.5, 0.025, 0.975])


def test_an_unlikely_wild_rival_moves_neither_the_median_nor_the_ends_far():
    found = np.array([[[10, 9, 11]], [[1e9, 1e3, 1e200]]])
    assert model_average(found, np.array([100, 1]), 0.95)[0] == approx([10, 9, 11], abs=0.12)


def test_a_rival_with_an_endless_interval_is_left_out_of_that_row_alone():
    found = np.array([[[10, 9, 11], [10, 9, 11]], [[12, 5, np.inf], [12, 11, 13]]])
    first, second = model_average(found, np.ones(2), 0.95)
    assert first == approx([10, 9, 11]) and second[0] == approx(11)


def test_the_best_analysis_keeps_an_endless_interval():
    found = np.array([[[10, 9, np.inf]], [[10, 9, 11]]])
    assert model_average(found, np.ones(2), 0.95)[0] == approx([10, 9, np.inf])


@pytest.mark.parametrize("level", [0.8, 0.95])
def test_with_no_rivals_it_is_the_mended_fit_s_interval(level):
    report = lk.checkup(lk.ols("demand ~ usage", lk.load("electric")))
    alone = replace(report, rivals={}).predict({"usage": [500, 3000]}, level)
    assert alone.to_numpy() == approx(own(report.mended, {"usage": [500, 3000]}, level))


def test_in_a_funnel_it_is_narrower_than_the_sandwich_alone_and_still_covers():
    widths, holds = [], []
    for seed in range(60):
        rng = np.random.default_rng(seed)
        x = rng.uniform(1, 10, 150)
        report = lk.checkup(lk.ols("y ~ x", {"x": x, "y": x - 9 + x * rng.normal(size=150)}))
        _, lower, upper = report.predict({"x": 2}).iloc[0]
        _, low, high = own(report.mended, {"x": 2})[0]
        widths.append((upper - lower) / (high - low))
        holds.append(lower < -7 < upper)
    assert np.mean(widths) < 0.8 and np.mean(holds) > 0.88


def test_it_is_widest_where_the_rivals_disagree(report):
    averaged = report.predict(INCOMES)
    _, lower, upper = own(report.mended, INCOMES).T
    ratios = ((averaged["upper"] - averaged["lower"]) / (upper - lower)).to_numpy()
    assert ratios[0] < 1.5 and ratios[2] > 3  # the square turns down among the richest


def test_the_rivals_are_other_analyses_with_the_nearest_first(report):
    gaps = list(report.rivals.values())
    assert gaps == sorted(gaps) and 0 <= gaps[0] < 2
    assert report.findings[-1].code not in report.rivals
    assert report.runner_up == next(iter(report.rivals))


def test_a_rival_is_left_out_of_just_the_rows_that_it_can_not_predict():
    rng = np.random.default_rng(0)
    x = rng.uniform(5, 10, 60)
    report = lk.checkup(lk.ols("y ~ x", {"x": x, "y": x + rng.normal(size=60)}))
    logged = replace(report, rivals={'fit = lk.ols("y ~ log(x)", data)': 0.0})
    found = logged.predict({"x": [1, -1, 2]}).to_numpy()
    assert found[[1]] == approx(own(report.mended, {"x": -1}))
    assert found[[0]] != approx(own(report.mended, {"x": 1}))
    assert found[[0, 2]] == approx(logged.predict({"x": [1, 2]}).to_numpy())


def test_a_column_that_the_mended_fit_does_not_use_changes_nothing():
    report = lk.checkup(lk.ols("prestige ~ education + income", lk.load("prestige")))
    assert any("type" in code for code in report.rivals)
    new = {"education": 12, "income": 10_000}
    assert report.predict(new).equals(report.predict(new | {"type": "professional"}))


@pytest.mark.parametrize("method", [lk.ols, lk.resistant])
def test_curves_that_the_advice_puts_down_to_far_rows_do_not_outvote_it(method):
    report = lk.checkup(method("light ~ temperature", lk.load("stars")))
    new = {"temperature": 3.5}  # among the giants, whose light is near 6
    assert report.predict(new)["median"][0] == approx(own(report.mended, new)[0, 0], abs=0.3)


def test_rows_beyond_those_that_the_fit_keeps_are_named():
    report = lk.checkup(lk.ols("log(food) ~ income", lk.load("engel")))  # without the richest
    found = report.predict({"income": [500, 4500]})
    assert "Don't trust row 1," in repr(found) and 1500 < found["median"][1] < 3000
    assert "trust" not in repr(report.predict({"income": 500}))


def test_a_row_with_no_prediction_is_named_with_a_call_that_gives_the_reason():
    x = np.linspace(1, 10, 60)
    y = 1 / (1.1 - 0.1 * x + np.random.default_rng(0).normal(0, 0.015, 60))
    report, new = lk.checkup(lk.ols("y ~ x", {"x": x, "y": y})), {"x": [5, 12]}
    assert "Missing in row 1." in repr(report.predict(new))
    assert "can't take" in repr(report.mended.predict(new, "confidence", scale="original"))
    assert "Missing" not in repr(report.predict({"x": 5}))


def test_neither_the_foot_of_a_parabola_nor_a_date_within_the_data_is_beyond_them():
    rng = np.random.default_rng(0)
    x, day = rng.uniform(-3, 3, 60), pd.date_range("2024-01-01", periods=60)
    data = {"x": x, "day": day, "y": x**2 + rng.normal(size=60)}
    report = lk.checkup(lk.ols("y ~ x + I(x^2) + day", data))
    assert "trust row 1," in repr(report.predict({"x": 0, "day": ["2024-02-01", "2025-01-01"]}))


def test_a_rival_whose_errors_are_a_random_walk_is_left_out():
    found = lk.checkup(lk.ols("co2 ~ year", lk.load("co2"))).predict({"year": 1980}).iloc[0]
    assert 335 < found["lower"] < found["upper"] < 342


def test_counts_are_not_predicted_by_a_linear_fit(refused):
    report = lk.checkup(lk.ols("visits ~ illness", lk.load("visits")))
    with refused("No linear fit suits counts"):
        report.predict({"illness": 10})


def test_new_rows_keep_their_labels_and_their_gaps(report):
    found = report.predict(pd.DataFrame({"income": [500, None]}, index=["a", "b"]))
    assert found.loc["a"].notna().all() and found.loc["b"].isna().all()


def test_new_rows_without_the_predictor_are_refused(report, refused):
    with refused("the new rows need 'income'"):
        report.predict({"wage": 500})


def test_a_new_row_with_no_logarithm_gets_no_advice_about_fitting(report, refused):
    with refused("can't predict there"):
        report.predict({"income": 0})


def test_the_report_says_how_to_predict(report):
    assert "report.predict(new)" in repr(report)
