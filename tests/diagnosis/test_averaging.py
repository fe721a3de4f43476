"""report.predict, whose intervals allow for the search."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import lecturekit as lk
from lecturekit.estimators.prediction import model_average

INCOMES = {"income": [500, 2000, 4500]}
COLUMNS = ["median", "lower", "upper"]


@pytest.fixture(scope="module")
def report():
    return lk.checkup(lk.ols("food ~ income", lk.load("engel")))


def own(fit, new, level=0.95):
    return fit.predict(new, "confidence", level, scale="original")[COLUMNS].to_numpy()


def test_the_variance_of_an_average_includes_the_disagreement():
    z = 1.959964
    found = np.array([[[10, 10 - z, 10 + z]], [[14, 14 - 2 * z, 14 + 2 * z]]])
    # The weights are ¾ and ¼, so the mean is 11, and the variance is ¾(1 + 1²) + ¼(4 + 3²).
    margin = z * np.sqrt(4.75)
    assert model_average(found, np.array([3, 1]), 0.95)[0] == approx([11, 11 - margin, 11 + margin])


def test_a_rival_with_an_endless_interval_is_left_out_of_that_row_alone():
    found = np.array([[[10, 9, 11], [10, 9, 11]], [[12, 5, np.inf], [12, 11, 13]]])
    first, second = model_average(found, np.ones(2), 0.95)
    assert first == approx([10, 9, 11]) and second[0] == 11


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


def test_a_rival_that_can_not_predict_the_new_rows_is_left_out():
    rng = np.random.default_rng(0)
    x = rng.uniform(5, 10, 60)
    report = lk.checkup(lk.ols("y ~ x", {"x": x, "y": x + rng.normal(size=60)}))
    logged = replace(report, rivals={'fit = lk.ols("y ~ log(x)", data)': 0.0})
    assert logged.predict({"x": -1}).to_numpy() == approx(own(report.mended, {"x": -1}))
    assert logged.predict({"x": 1}).to_numpy() != approx(own(report.mended, {"x": 1}))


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
    with refused("income"):
        report.predict({"wage": 500})


def test_the_report_says_how_to_predict(report):
    assert "report.predict(new)" in repr(report)
