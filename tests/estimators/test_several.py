"""Linear hypotheses, lk.update, and the table for a report."""

from functools import partial

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import lecturekit as lk

FORMULA = "city_distance ~ engine_size * fuel + I(engine_size^2) + I(n_cylinders == 2)"


@pytest.fixture
def fit(cars):
    return lk.ols(FORMULA, cars).robust()


@pytest.mark.parametrize(
    "text, a, c",
    [
        ("engine_size + engine_size:fuel[gas] = 0", [0, 1, 0, 0, 0, 1], 0),
        ("fuel[gas] - fuel[diesel] = 1", [0, 0, 1, 0, 0, 0], 1),
        ("fuel[gas]:engine_size = 1", [0, 0, 0, 0, 0, 1], 1),
        ("engine_size=-2", [0, 1, 0, 0, 0, 0], -2),
        ("fuel[gas] == I(n_cylinders==2)", [0, 0, 1, 0, -1, 0], 0),
        ("(Intercept + 3*`fuel[gas]`)/2 = 1e1", [0.5, 0, 1.5, 0, 0, 0], 10),
        ("engine_size + 4 * I(engine_size**2)", [0, 1, 0, 4, 0, 0], 0),
    ],
)
def test_one_equation_has_an_estimate_and_an_interval(fit, text, a, c):
    test = lk.wald(fit, text, level=0.9)
    estimate, se = fit.coef @ a, np.sqrt(a @ fit.cov.to_numpy() @ a)
    assert (test.estimate, test.se) == approx((estimate, se))
    assert test.statistic == approx(((estimate - c) / se) ** 2)
    assert test.interval == approx((estimate - 1.6526 * se, estimate + 1.6526 * se), rel=1e-3)
    assert "90% interval" in repr(test)


def test_several_equations_however_they_are_written(fit):
    expected = lk.wald(fit, ["engine_size", "fuel"])
    for text in [
        "engine_size = fuel[gas] = 0",
        "engine_size + fuel[gas] = 0, engine_size = fuel[gas]",
        ["fuel", "engine_size = 0", "fuel[gas] = engine_size"],
    ]:
        test = lk.wald(fit, text)
        assert (test.df, test.statistic) == (approx(expected.df), approx(expected.statistic))


@pytest.mark.parametrize(
    "text, phrase",
    [
        ("engine_size * fuel[gas] = 0", "lk.bootstrap"),
        ("engine_size / fuel[gas] = 1", "isn't a linear equation"),
        ("engine_size > 0", "no term called"),
        ("engine_size >= 0", "isn't a linear equation"),
        ("engine_size != 0", "isn't a linear equation"),
        ("engine_size - engine_size = 0", "isn't a linear equation"),
        ("fuel[petrol] - fuel[gas] = 0", "no coefficient called 'fuel[petrol]'"),
        ("2engine_size = 1", "isn't a linear equation"),
        ("engine_size = 0, engine_size = 1", "contradict"),
        ("__import__('os') = 0", "no coefficient"),
    ],
)
def test_what_is_not_a_linear_hypothesis(fit, refused, text, phrase):
    with refused(phrase):
        lk.wald(fit, text)


METHODS = {
    "weights": lambda f, d: lk.wls(f, d, "1/horsepower").robust("HC1"),
    "clusters": lambda f, d: lk.ols(f, d).robust(cluster="make"),
    "groups": lambda f, d: lk.gls(f, d, groups="make"),
    "series": lambda f, d: lk.gls(f, d, ar=1, order=d.index),
    "HAC": lambda f, d: lk.ols(f, d).robust("HAC", lags=3, order=d.index),
    "given": lambda f, d: lk.gls(f, d, lk.ar1(203, 0.4)[np.ix_(d.index, d.index)]),
    "resistant": lk.resistant,
}


@pytest.mark.parametrize("method", METHODS.values(), ids=METHODS)
def test_update_is_the_same_method_again(cars, method):
    formula, gone = "log(city_distance) ~ curb_weight + fuel", [0, 1, 2, 30]
    updated = lk.update(method("city_distance ~ engine_size", cars), formula, without=gone)
    assert updated.tidy().to_numpy() == approx(method(formula, cars.drop(gone)).tidy().to_numpy())
    assert "left out by choice: 4" in repr(updated) and updated.n_missing == 0


@pytest.mark.parametrize(
    "change, expected",
    [
        (". ~ . + fuel", "city_distance ~ horsepower + curb_weight + fuel"),
        ("log(.) ~ . - curb_weight", "log(city_distance) ~ horsepower"),
        ("~ . * fuel", "city_distance ~ (horsepower + curb_weight) * fuel"),
    ],
)
def test_a_dot_stands_for_the_old_side(cars, change, expected):
    updated = lk.update(lk.ols("city_distance ~ horsepower + curb_weight", cars), change)
    assert updated.coef.equals(lk.ols(expected, cars).coef)


def test_rows_are_named_as_pandas_names_them(cars):
    def left(data, without):
        return lk.update(lk.ols("city_distance ~ curb_weight", data), without=without).n

    dated, nested = (
        cars.set_axis(pd.date_range("2020", periods=203)),
        cars.set_index("make", append=True),
    )
    assert [left(dated, day) for day in ["2020-03-01", ["2020-03-01"], "2020-02"]] == [
        202,
        202,
        174,
    ]
    assert [left(nested.swaplevel(), key) for key in ["mazda", ("mazda", 55)]] == [186, 202]
    assert left(cars, cars["n_cylinders"] == 2) == 199


def test_update_adds_a_random_intercept(cars, refused):
    formula = "city_distance ~ curb_weight"
    expected = lk.gls(formula, cars.drop(3), groups="make").tidy().to_numpy()
    for fit in [lk.ols(formula, cars), lk.gls(formula, cars, groups="engine_type")]:
        assert lk.update(fit, without=3, groups="make").tidy().to_numpy() == approx(expected)
    for method in [lk.resistant, partial(lk.wls, weights="curb_weight"), partial(lk.gls, ar=1)]:
        with refused("random intercept can't be joined"):
            lk.update(method(formula, cars.drop(columns="make")), groups=cars["make"])
    with refused("random intercept can't be joined"):
        lk.update(lk.ols(formula, cars), ar=1, groups="make")


def test_update_refuses_other_rows(cars, refused):
    fit = lk.ols("city_distance ~ fuel", cars.assign(horsepower=cars["horsepower"].shift()))
    with refused("missing in row 0"):
        lk.update(fit, "city_distance ~ horsepower")
    with refused("no row 203"):
        lk.update(fit, without=203)


def test_the_table_has_each_fit_in_a_column(electric):
    line = lk.ols("demand ~ usage", electric)
    table = lk.regression_table(line, lk.wls("sqrt(demand) ~ I(usage^2)", electric, "1/usage"))
    lines = [" ".join(line.split()) for line in str(table).splitlines()]
    at = lines.index("usage 0.003683")
    assert lines[at + 1] == "(0.000334)" and "method OLS WLS" in lines
    assert any(line.startswith("AIC 202.7") for line in lines)
    assert "s, R² and AIC can't be compared" in lines[-1]
    intervals = str(lk.regression_table(line, show="interval", digits=2, names=["A line"]))
    assert "(0.00301, 0.00435)" in intervals and "A line" in intervals


def test_names_stay_text_in_the_table(small):
    name = r"<b>50% & $x_1$ \input{a}"
    fit = lk.ols("y ~ .", small[["y", "x"]].rename(columns={"x": name}))
    table = lk.regression_table(fit, names=["[1]"])
    assert "&lt;b&gt;50% &amp;" in table.to_html() and "<b>" not in table.to_html()
    assert r"$<$b$>$50\% \& \$x\_1\$ \textbackslash{}input\{a\}" in table.to_latex()
    assert table.to_latex().isascii()
