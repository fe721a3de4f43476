"""Ordinary calls that could give a wrong number with no sign, or advice that leads to one."""

import os
import re
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import lecturekit as lk


@pytest.mark.parametrize(
    "response", ["1/demand", "1/sqrt(demand)", "boxcox(demand, -0.3)", "demand^-1", "2 - 3/demand"]
)
def test_there_is_no_mean_anywhere_after_a_negative_power(electric, response):
    fit = lk.ols(f"{response} ~ usage", electric)
    found = fit.predict({"usage": np.arange(300, 1800)}, "confidence", scale="original")
    assert found["median"].notna().all() and found["mean"].isna().all()
    assert "There is no mean" in repr(found) and "Missing in" not in repr(found)


def test_there_is_a_mean_after_a_logarithm(electric):
    fit = lk.ols("log(demand) ~ usage", electric)
    expected = np.exp(fit.fitted) * np.exp(fit.residuals).mean()
    assert fit.predict(scale="original")["mean"].tolist() == approx(expected.tolist())


@pytest.mark.parametrize("response", ["sqrt(demand)", "demand^0.5", "boxcox(demand, 0.5)"])
def test_the_mean_after_a_square_root_adds_the_residual_variance(electric, response):
    root, fit = lk.ols("sqrt(demand) ~ usage", electric), lk.ols(f"{response} ~ usage", electric)
    assert fit.predict({"usage": 500}, scale="original")["mean"][0] == approx(1.328, abs=5e-4)
    expected = root.fitted**2 + np.mean(root.residuals**2)
    assert fit.predict(scale="original")["mean"].tolist() == approx(expected.tolist())


@pytest.mark.parametrize("response", ["boxcox(demand, 1)", "demand^0.75"])
def test_other_powers_give_a_median_but_no_mean_near_zero(electric, response):
    found = lk.ols(f"{response} ~ usage", electric).predict({"usage": 300}, scale="original")
    assert found.isna().iloc[0].tolist() == [False, True]


def test_the_datas_weights_are_refused_for_a_new_row_when_only_some_rows_were_fitted(
    electric, refused
):
    w = 1 / electric.usage
    with refused("belong to the rows of the data"):
        lk.wls("demand ~ usage", electric[10:], w).predict({"usage": 3000}, "prediction", weights=w)


def test_the_datas_weights_are_refused_for_a_new_row(electric, refused):
    w = 1 / electric.usage
    fit = lk.wls("demand ~ usage", electric, w)
    for new in [{"usage": 3000}, {"usage": np.linspace(500, 3000, 53)}]:
        with refused("belong to the rows of the data", "weights='1/x'"):
            fit.predict(new, "prediction", weights=w)
    for weights in [1 / 3000, "1/usage", pd.Series([1 / 3000])]:
        ends = fit.predict({"usage": 3000}, "prediction", weights=weights).iloc[0, 1:]
        assert ends.tolist() == approx([4.75, 15.15], abs=0.005)
    own = fit.predict(electric.loc[[7, 3]], "prediction", weights=w)
    assert own.to_numpy() == approx(fit.predict(interval="prediction").loc[[7, 3]].to_numpy())
    held_out = lk.wls("demand ~ usage", electric[1:40], w).predict(
        electric[40:], "prediction", weights=w
    )
    assert held_out.notna().all(axis=None)


@pytest.mark.parametrize("kind", ["HC0", "HC1"])
@pytest.mark.parametrize("right", ["0 + make", "make + curb_weight"])
def test_no_sandwich_error_for_a_coefficient_that_rests_on_one_row(cars, kind, right, refused):
    fit = lk.ols(f"city_distance ~ {right}", cars).robust(kind)
    missing = fit.tidy().drop(columns="estimate").isna()
    assert missing.any(axis=1).equals(missing.all(axis=1))
    assert [name.lower() for name in missing.index[missing["se"]]] == ["make[mercury]"]
    assert np.diag(fit.cov) ** 0.5 == approx(fit.se.to_numpy(), nan_ok=True)
    assert "No standard error for make[" in repr(fit)
    assert fit.predict(interval="confidence")["lower"].isna().sum() == 1
    assert lk.simulate(fit, replications=20).coverage(kind).isna().equals(missing["se"])
    with refused("Merge rare levels"):
        lk.wald(fit, "make")


def test_no_sandwich_error_for_a_level_whose_rows_are_alike():
    fit = lk.ols("y ~ 0 + g", {"y": [1, 1, 2, 3, 5], "g": list("aabbb")}).robust("HC3")
    assert fit.se.isna().tolist() == [True, False]


def test_a_large_mean_does_not_make_models_nested(refused):
    rng = np.random.default_rng(0)
    data = pd.DataFrame({"i": np.arange(40.0), "z": 1.7e12 + rng.uniform(0, 5e4, 40)})
    data = data.assign(y=rng.normal(size=40), shifted=data.z - 1.7e12)
    with refused("isn't nested"):
        lk.anova(lk.ols("y ~ z", data), lk.ols("y ~ i + I(i^2)", data))
    large = lk.ols("y ~ i + shifted", data)
    assert lk.anova(lk.ols("y ~ z", data), large).statistic == approx(
        lk.wald(large, "i").statistic, rel=1e-5
    )


@pytest.mark.parametrize(
    "method, options",
    [
        (lk.ols, {}),
        (lk.wls, {"weights": "1/usage^2"}),
        (lk.gls, {"covariance": 9 * lk.ar1(53, 0.6)}),
    ],
)
def test_a_simulation_of_a_fit_has_the_fits_errors(electric, method, options):
    fit = method("100 * demand ~ usage", electric, **options)
    summary = lk.simulate(fit).summary()
    assert summary["sd"].tolist() == approx(fit.se.tolist(), rel=0.04)
    assert summary["mean_se"].tolist() == approx(fit.se.tolist(), rel=0.02)
    assert summary["coverage"].tolist() == approx([0.95, 0.95], abs=0.012)


def test_a_simulation_of_a_fit_has_the_fits_kind_of_standard_error(electric):
    simulation = lk.simulate(lk.ols("demand ~ usage", electric).robust(), replications=50)
    assert simulation.summary().equals(simulation.summary("HC3")) and "HC3" in repr(simulation)


@pytest.mark.parametrize(
    "call, phrases",
    [
        (lambda d: lk.ols("y ~ x", d).robust("Newey-West"), ["robust('HAC')"]),
        (lambda d: lk.ols("y ~ x", d).robust("cluster"), ["cluster='school'"]),
        (lambda d: lk.ols("y ~ lag(x)", d), [".shift(1)"]),
        (lambda d: lk.ols("y ~ bs(x, df=4)", d), ["poly(x, 2)", "pmax"]),
        (lambda d: lk.ols("y ~ x + (1 | g)", d), ["groups='g'", "factor(g)"]),
        (lambda d: lk.ols("y ~ x + (1 + x|n)", d), ["Random effects"]),
        (lambda d: lk.boxcox(lk.ols("n - 1 ~ x", d)), ["keep them", "lesson 12", "shift="]),
        (lambda d: lk.ols("log(n - 1) ~ x", d), ["keep them", "lesson 12"]),
        (lambda d: lk.ols("y ~ g:h", d), ["g*h", "0 + g:h"]),
        (lambda d: lk.ols("y ~ g*k", d), ["no rows", "g + k"]),
    ],
)
def test_a_refusal_gives_the_advice_that_a_statistician_would(small, refused, call, phrases):
    data = small.assign(h=list("uuvvuuvv"), k=list("ppqppppp"))
    with refused(*phrases) as caught:
        call(data)
    assert not re.search("Did you mean|drop such rows|Remove that term", str(caught.value))
    for advised in ["g*h", "0 + g:h", "g + k", "x + pmax(x - 5, 0)", "x + factor(g)"]:
        assert lk.ols(f"y ~ {advised}", data).n == 8


@pytest.mark.parametrize("dtype", [object, "category"])
def test_levels_that_differ_only_in_case_or_spaces_are_refused(small, refused, dtype):
    data = small.assign(g=pd.Series(["Gas", "gas", "gas ", "oil"] * 2, dtype=dtype))
    with refused("differ only in case or spaces", "factor(g)") as caught:
        lk.ols("y ~ g", data)
    with refused("differ only in case or spaces"):
        lk.ols("y ~ relevel(g, 'oil')", data)
    assert lk.ols("y ~ factor(g)", data).p == 4
    exec(re.search(r"write (data\[.*?lower\(\))", str(caught.value))[1], {"data": data})
    assert lk.ols("y ~ g", data).coef.index.tolist() == ["Intercept", "g[oil]"]


DATES = pd.Series(pd.date_range("2020-03-27", periods=8, freq="2D"))


@pytest.mark.parametrize(
    "term, dates",
    [
        ("day", DATES),
        ("day", DATES.dt.date),
        ("day", DATES.dt.tz_localize("UTC")),
        ("day", DATES.dt.to_period("D")),
        ("time(day)", DATES),
        ("time(day)", DATES.astype(str)),
    ],
)
def test_a_date_is_time_in_days(small, term, dates):
    data = small.assign(day=dates)
    fit, plain = lk.ols(f"y ~ {term}", data), lk.ols("y ~ I(2 * (x - 1))", small)
    assert fit.beta == approx(plain.beta) and "in days since 2020-03-27" in repr(fit)
    for new in [data[5:6], {"day": "2020-04-06"}]:
        assert fit.predict(new)["mean"].iloc[0] == approx(plain.fitted[5])
    for figure in [lk.plot.fit(fit, interval="confidence"), lk.plot.residuals(fit, against="day")]:
        assert figure.axes[0].get_xlabel() == "day (days since 2020-03-27)"


def test_two_dates_can_be_compared(small, refused):
    lasted = pd.Series([30, 10, 50, 40, 5, 9, 2, 7])
    data = small.assign(start=DATES, end=DATES + pd.to_timedelta(lasted, "D"))
    assert lk.ols("end - start ~ x", data).y.tolist() == lasted.tolist()
    broken = lk.ols('y ~ I(start > time("2020-04-03"))', data)
    assert broken.beta == approx(lk.ols("y ~ I(x > 4)", small).beta)
    assert broken.predict(data[6:])["mean"].tolist() == approx(broken.fitted[6:].tolist())
    with refused("time('2020-04-03')"):
        lk.ols('y ~ I(start > "2020-04-03")', data)
    late = lk.wls("y ~ start", data, "start")  # whose first row has weight 0
    assert late.predict(data[1:])["mean"].tolist() == approx(late.fitted.tolist())


def test_dates_as_text_wait_to_be_told_what_they_are(small, refused):
    for written in [["2020-01-01", "2020-02-01"], ["01/01/2020", "01/02/2020"]]:
        data = small.assign(day=written * 4)
        with refused("dates as text", "time(day)", "factor(day)"):
            lk.ols("y ~ day", data)
        assert lk.ols("y ~ factor(day)", data).p == 2
    with refused("more than one way", "format="):
        lk.ols("y ~ time(day)", data)
    by_date = lk.ols(
        "y ~ factor(day)", small.assign(day=pd.to_datetime(["2020-01-01", "2020-02-01"] * 4))
    )
    assert by_date.coef.index[1] == "factor(day)[2020-02-01]"
    unused = lk.plot.spread(lk.ols("y ~ x", small.assign(day=DATES)), against="day")
    assert unused.axes[0].get_xlabel() == "day (days since 2020-03-27)"


def test_plots_can_be_drawn_against_a_factor_or_a_series(cars, refused):
    fit = lk.ols("city_distance ~ engine_size", cars)
    ax = lk.plot.residuals(fit, against="fuel").axes[0]
    assert [label.get_text() for label in ax.get_xticklabels()] == ["diesel", "gas"]
    means = fit.standardized_residuals.groupby(cars.fuel).mean()
    assert [dash[0, 1] for dash in ax.collections[0].get_segments()] == approx(means.tolist())
    for draw in [lk.plot.residuals, lk.plot.spread, lk.plot.fit]:
        for values in [cars.curb_weight[::-1], cars.curb_weight.to_numpy()]:
            (points,) = (
                line for line in draw(fit, against=values).axes[0].lines if line.get_marker() == "o"
            )
            assert points.get_xdata() == approx(cars.curb_weight.to_numpy())
        assert len(draw(fit, against=cars.fuel).axes[0].get_xticklabels()) == 2
    with refused("against=", "203 rows"):
        lk.plot.residuals(fit, against=[1, 2, 3])


def test_a_single_row_and_numbered_columns_are_accepted(cars, small):
    fit = lk.ols("city_distance ~ engine_size + fuel", cars)
    assert fit.predict(cars.iloc[4])["mean"].to_dict() == approx({4: fit.fitted[4]})
    numbered = pd.DataFrame(small[["x", "y"]].to_numpy())
    for formula in ["`1` ~ `0`", "`1` ~ ."]:
        fit = lk.wls(formula, numbered, "1/`0`")
        assert fit.beta == approx(lk.wls("y ~ x", small, "1/x").beta)
        assert fit.predict(numbered)["mean"].tolist() == approx(fit.fitted.tolist())
    assert lk.plot.residuals(fit, against=0).axes[0].get_xlabel() == "0"


def test_anova_of_one_fit_takes_the_terms_in_order(cars):
    rights = ["1", "engine_size", "engine_size + factor(n_cylinders)"]
    fits = [lk.ols(f"city_distance ~ {right}", cars) for right in rights]
    table = lk.anova(fits[2])
    drops = [fits[0].deviance - fits[1].deviance, fits[1].deviance - fits[2].deviance]
    assert table["sum_of_squares"].tolist() == approx([*drops, fits[2].deviance])
    assert table["df"].tolist() == [1, 6, 195]
    last = lk.anova(fits[1], fits[2])
    assert table.iloc[1][["F", "p_value"]].tolist() == approx([last.statistic, last.p_value])
    assert table["F"].iloc[0] == approx(drops[0] / fits[2].sigma ** 2)


def python(*arguments, **environment):
    return subprocess.run(
        [sys.executable, *arguments], env=os.environ | environment, capture_output=True
    )


@pytest.mark.slow
def test_greek_letters_do_not_break_output_that_is_redirected_on_windows(tmp_path):
    windows = {"PYTHONIOENCODING": "cp1252"}
    for words in [["--help"], ["start", str(tmp_path / "λ"), "--no-launch"]]:
        assert python("-m", "lecturekit", *words, **windows).returncode == 0
    script = (
        "import lecturekit as lk; print(lk.boxcox(lk.ols('demand ~ usage', lk.load('electric'))))"
    )
    assert "Best λ" in python("-X", "utf8", "-c", script, LC_ALL="C").stdout.decode()


LARGE = """
import resource, numpy as np, lecturekit as lk
resource.setrlimit(resource.RLIMIT_AS, (4 * 10**9, 4 * 10**9))
x = np.random.default_rng(0).normal(size=40_000)
try:
    {}
except lk.LecturekitError as error:
    print(error)
"""


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux can cap a process's memory")
@pytest.mark.parametrize(
    "call, phrase",
    [
        ("lk.simulate(np.c_[x**0, x])", "at most 1,250"),
        ("print(lk.simulate(np.c_[x**0, x], replications=1250).coverage('HC3')[1] > 0.93)", "True"),
        (
            "V = lk.ar1(14_000, 0.5); W = V[:9000].copy(); lk.gls('y ~ 1', {'y': x[:14_000]}, V)",
            "memory",
        ),
    ],
)
def test_a_large_request_fits_in_memory_or_is_refused(call, phrase):
    ran = python("-c", LARGE.format(call), OPENBLAS_NUM_THREADS="1")
    assert phrase in ran.stdout.decode(), ran.stderr.decode()


def test_values_from_a_longer_table_are_not_matched_to_renumbered_rows(electric, refused):
    some = electric[electric.usage > 1000].reset_index(drop=True)
    fit, V = lk.ols("demand ~ usage", some), pd.DataFrame(np.diag(electric.usage))
    for call in [
        lambda: lk.wls(fit.formula, some, 1 / electric.usage),
        lambda: lk.gls(fit.formula, some, V),
        lambda: fit.robust(cluster=electric.usage // 300),
        lambda: lk.update(fit, without=electric.demand > 9),
        lambda: lk.plot.residuals(fit, against=electric.usage),
    ]:
        with refused("53", "reset_index", "the table that you fit"):
            call()
    labelled = lk.wls(fit.formula, electric[electric.usage > 1000], 1 / electric.usage)
    assert labelled.beta == approx(lk.wls(fit.formula, some, "1/usage").beta)


@pytest.mark.parametrize("kind", [int, float, "Int64"])
def test_flags_of_zero_and_one_are_not_taken_for_labels(electric, refused, kind):
    fit, flags = lk.ols("demand ~ usage", electric), (electric.usage > 3000).astype(kind)
    for given in [flags, flags.tolist(), flags[:20]]:
        with refused("flags == 1"):
            lk.update(fit, without=given)
    assert lk.update(fit, without=flags == 1).n == 53 - flags.sum()
    assert lk.update(fit, without=[0, 1]).y.index[0] == 2


@pytest.mark.parametrize(
    "old, change, expected",
    [
        ("y ~ 0 + x", ". ~ n + .", "y ~ 0 + n + x"),
        ("y ~ x - 1", "~ . * n", "y ~ 0 + x * n"),
        ("y ~ 0 + x", ". ~ . + 1", "y ~ x"),
        ("y ~ 1", ". ~ n + .", "y ~ n"),
        ("y ~ . - g", "log(.) ~ . - n", "log(y) ~ x"),
    ],
)
def test_a_dot_carries_the_old_terms_and_their_intercept(small, old, change, expected):
    assert lk.update(lk.ols(old, small), change).coef.equals(lk.ols(expected, small).coef)


@pytest.mark.parametrize("kind", ["classical", "HC3"])
def test_anova_of_several_fits_tests_each_against_the_one_before(cars, refused, kind):
    rights = ["engine_size", "engine_size + fuel", "engine_size + fuel + poly(curb_weight, 2)"]
    a, b, c = (lk.ols(f"city_distance ~ {right}", cars).robust(kind) for right in rights)
    table = lk.anova(a, b, c)
    assert table["df"].tolist() == [1, 2, 198]
    assert table["sum_of_squares"][:2].tolist() == approx(-np.diff([f.deviance for f in (a, b, c)]))
    assert table["p_value"][:2].tolist() == approx(lk.anova(c)["p_value"][1:3].tolist())
    with refused("isn't nested"):
        lk.anova(b, a, c)
