from itertools import count

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import lecturekit as lk

FORMULA = "log(city_distance) ~ log(curb_weight) + fuel"


def test_each_draw_is_the_fit_to_a_resample(cars):
    fit = lk.wls(FORMULA, cars, "1/horsepower")
    rows = np.random.default_rng(3).integers(203, size=(5, 203))
    expected = np.array([lk.wls(FORMULA, cars.iloc[i], "1/horsepower").coef for i in rows])
    assert lk.bootstrap(fit, seed=3, resamples=5).draws.to_numpy() == approx(expected)


@pytest.mark.parametrize("groups", [False, True])
def test_groups_are_drawn_whole_and_one_drawn_twice_is_two(cars, groups):
    def method(data):
        if groups:
            return lk.gls(FORMULA, data, groups="make")
        return lk.ols(FORMULA, data).robust(cluster="make")

    makes = [part for _, part in cars.groupby("make", sort=False)]
    drawn = np.random.default_rng(0).integers(21, size=21)
    resample = pd.concat([makes[g].assign(make=k) for k, g in enumerate(drawn)])
    for statistic in [lambda f: f.coef, lambda f: f.se]:
        draws = lk.bootstrap(method(cars), statistic, resamples=2).draws
        assert draws.iloc[0].tolist() == approx(statistic(method(resample)).tolist(), rel=1e-4)


def test_it_agrees_with_the_sandwich(cars):
    fit = lk.ols("log(city_distance) ~ log(curb_weight)", cars)
    assert lk.bootstrap(fit).se.tolist() == approx(fit.robust("HC1").se.tolist(), rel=0.06)
    clustered = fit.robust("HC1", cluster="make").se.tolist()
    assert lk.bootstrap(fit, cluster="make").se.tolist() == approx(clustered, rel=0.15)


def test_any_statistic_of_a_fit(electric):
    fit = lk.ols("demand ~ usage", electric)
    coef = lk.bootstrap(fit, resamples=200).draws
    ratio = lk.bootstrap(fit, lambda f: f.coef["Intercept"] / f.coef["usage"], resamples=200)
    assert ratio.draws["statistic"].tolist() == approx((coef["Intercept"] / coef["usage"]).tolist())
    predicted = lk.bootstrap(fit, lambda f: f.predict({"usage": 900}), resamples=200)
    assert predicted.draws["mean"].tolist() == approx((coef @ [1, 900]).tolist())
    power = lk.bootstrap(fit, lambda f: lk.boxcox(f).lambda_hat, resamples=200)
    low, high = power.interval().iloc[0]
    assert 0.1 < low < power.estimate.iloc[0] == approx(0.552, abs=1e-3) and 0.6 < high < 0.9


def test_the_interval_is_wider_for_few_units(cars):
    fit = lk.ols("city_distance ~ curb_weight", cars)
    for cluster, tail in [(None, 0.02404), (cars.index % 6, 0.00243)]:
        result = lk.bootstrap(fit, cluster=cluster)
        expected = result.draws.quantile([tail, 1 - tail]).T.to_numpy()
        assert result.interval().to_numpy() == approx(expected, rel=1e-3)


def test_what_rests_on_one_unit_has_no_error(cars, refused):
    fit = lk.ols("city_distance ~ curb_weight + I(make == 'mazda')", cars)
    result = lk.bootstrap(fit, cluster="make")
    assert result.se.isna().tolist() == [False, False, True]
    assert result.interval()["lower"].isna().tolist() == [False, False, True]
    assert "rests on a single make" in repr(result)
    with refused("Too many resamples", "merge levels"):
        lk.bootstrap(fit, lambda f: f.sigma, cluster="make")


def test_the_interval_is_named_for_what_it_is(electric):
    assert "widened percentile interval" in repr(lk.bootstrap(lk.ols("demand ~ usage", electric)))


def test_what_a_formula_learns_is_learnt_again(windmill):
    fit = lk.ols("scale(dc_output) ~ scale(wind_speed)", windmill)
    rows = np.random.default_rng(0).integers(25, size=(200, 25))
    correlations = [windmill.iloc[i].corr().iloc[0, 1] for i in rows]
    result = lk.bootstrap(fit, resamples=200)
    assert result.draws.iloc[:, 1].tolist() == approx(correlations)
    assert result.interval()["upper"].iloc[1] < 1


def test_slow_work_shows_a_progress_bar_and_gives_the_same_draws(electric, monkeypatch):
    fit, bars = lk.ols("demand ~ usage", electric), []
    monkeypatch.setattr("tqdm.tqdm", lambda items, doing, total, **_: bars.append(total) or items)
    quick = lk.bootstrap(fit, lambda f: f.sigma, resamples=20)
    assert not bars
    monkeypatch.setattr("lecturekit.waiting.monotonic", count().__next__)  # a second at each look
    assert lk.bootstrap(fit, lambda f: f.sigma, resamples=20).draws.equals(quick.draws)
    assert bars == [20]


def test_a_resistant_fit_is_refitted_resistantly(electric):
    electric.loc[:3, "demand"] += 60
    fits = lk.resistant("demand ~ usage", electric), lk.ols("demand ~ usage", electric)
    resistant, ols = (lk.bootstrap(fit, resamples=60).se["usage"] for fit in fits)
    assert resistant < ols / 3


@pytest.mark.parametrize(
    "call, phrases",
    [
        (lambda f, d: lk.bootstrap(f, "make"), ["cluster="]),
        (lambda f, d: lk.bootstrap(f, lambda f: "x"), ["must give a number"]),
        (lambda f, d: lk.bootstrap(f, lambda f: f.y.unique()), ["same quantities"]),
        (lambda f, d: lk.bootstrap(f, seed=-1), ["seed"]),
        (lambda f, d: lk.bootstrap(f, resamples=10**9), ["fewer resamples"]),
        (lambda f, d: lk.bootstrap(f.robust("HAC")), ["from row to row"]),
        (lambda f, d: lk.bootstrap(lk.gls(FORMULA, d, ar=1)), ["from row to row"]),
        (lambda f, d: lk.bootstrap(lk.gls(FORMULA, d, groups="make"), None, "fuel"), ["split"]),
    ],
)
def test_refusals(cars, refused, call, phrases):
    with refused(*phrases):
        call(lk.ols(FORMULA, cars), cars)


def test_resampled_residuals_give_the_classical_errors_even_with_weights(electric):
    for fit in [lk.ols("demand ~ usage", electric), lk.wls("demand ~ usage", electric, "1/usage")]:
        drawn = lk.bootstrap(fit, resample="residuals", resamples=20_000)
        assert drawn.se.to_numpy() == pytest.approx(fit.se.to_numpy(), rel=0.02)


def test_a_statistic_sees_the_resampled_response_in_the_table_too(electric):
    fit = lk.wls("log(demand) ~ usage", electric, "usage")

    def slopes(again):
        return again.beta[1], lk.wls(fit.formula, again.design.data, "usage").beta[1]

    whole = lk.bootstrap(fit, slopes, resample="residuals", resamples=20).draws
    quick = lk.bootstrap(fit, resample="residuals", resamples=20).draws["usage"].to_numpy()
    assert whole[0].to_numpy() == pytest.approx(quick) == whole[1].to_numpy()


def test_residuals_are_not_resampled_out_of_their_groups(cars, refused):
    fit = lk.ols("city_distance ~ engine_size", cars).robust(cluster="make")
    with refused("what each make has in common", "Leave resample= out"):
        lk.bootstrap(fit, resample="residuals")


def test_a_regression_table_has_a_bootstraps_own_errors_and_intervals(electric):
    fit = lk.ols("demand ~ usage", electric)
    drawn = lk.bootstrap(fit)
    assert f"({drawn.se['usage']:.6f})" in repr(lk.regression_table(fit, drawn))
    text = lk.regression_table(fit, drawn, show="interval").to_string()
    assert "({:.6f}, {:.6f})".format(*drawn.interval().loc["usage"]) in text
    assert "classical" in text and "bootstrap, by row" in text
