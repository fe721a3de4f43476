"""lk.effect, and the test of each term. tests/r/effects.R writes R's answers."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import optimize, special

import lecturekit as lk
from tests.support.effects import CASES, coverage, false_alarms

FOLDER = Path(__file__).parents[1] / "r"
R = json.loads((FOLDER / "effects.json").read_bytes())
DATA = pd.read_csv(FOLDER / "dependent.csv").eval("y = grouped + 6")
each_of_rs_fits = pytest.mark.parametrize(
    "case", R, ids=lambda case: f"{case['formula']}, {case['kind']}, {case['weighted']}"
)


def fit_of(case):
    formula = case["formula"]
    fit = lk.wls(formula, DATA, "1/x") if case["weighted"] else lk.ols(formula, DATA)
    clustered = case["kind"] == "clustered"
    return fit.robust("HC1", cluster="g") if clustered else fit.robust(case["kind"])


def df_for(ratio):
    """At which a 95% interval is this many times as wide as a 50% one."""
    return optimize.brentq(
        lambda df: special.stdtrit(df, 0.975) / special.stdtrit(df, 0.75) - ratio, 0.9, 500
    )


def as_r_has_them(fit, *arguments):
    """Estimates and standard errors, and the df, as the intervals at two levels imply them."""
    tables = [
        lk.effect(fit, *arguments, level=level).tidy().to_numpy(copy=True) for level in (0.5, 0.95)
    ]
    for table in tables:
        table[1::2] = np.log(table[1::2])
    numbers = []
    dfs = []
    for narrow, wide in zip(*tables, strict=True):
        margin = wide[0] - wide[1]
        dfs.append(df_for(margin / (narrow[2] - narrow[0])))
        numbers += [wide[0], margin / special.stdtrit(dfs[-1], 0.975)]
    return numbers, dfs


@each_of_rs_fits
def test_effects_agree_with_emmeans(case):
    fit = fit_of(case)
    calls = {"x": ["x", 3, 7], "x_by_a": ["x", 3, 7, "a"], "a": ["a", "low", "mid"]}
    for name in filter(case.get, calls):
        numbers, dfs = as_r_has_them(fit, *calls[name])
        assert numbers == approx(np.ravel(case[name]), rel=1e-6)
        if case["kind"] == "clustered":
            assert max(dfs) < DATA["g"].nunique() - 1 + 1e-3
        else:
            assert dfs == approx([fit.df_residual] * len(dfs), rel=1e-5)


@each_of_rs_fits
def test_the_test_of_each_term_agrees_with_car(case):
    """With its Anova, or its linearHypothesis for a sandwich's test of an interaction's part."""
    ours = lk.wald(fit_of(case))
    theirs = pd.DataFrame(case["tests"], ["df", "F", "p_value"]).T
    assert list(ours.index) == list(theirs.index)
    assert ours[["df", "F"]].to_numpy() == approx(theirs[["df", "F"]].to_numpy(), rel=1e-8)
    if case["kind"] == "classical":
        assert ours["p_value"].to_numpy() == approx(theirs["p_value"].to_numpy(), rel=1e-7)
    else:  # R's are too small, where a sandwich rests on few rows or groups
        assert not (ours["p_value"] < theirs["p_value"] * (1 - 1e-7)).any()


@pytest.mark.slow
@pytest.mark.parametrize("name", CASES)
def test_intervals_keep_their_level(name):
    shares = coverage(name, replications=500, seed=1)  # which have a standard error of 0.01
    assert shares == approx([0.95, 0.95], abs=0.03)


def test_a_doubling_is_two_to_the_power_of_the_coefficient_and_not_its_exponential(cars):
    fit = lk.ols("log(city_distance) ~ log(curb_weight) + fuel", cars).robust()
    ratio = lk.effect(fit, "curb_weight", 800, 1600).tidy().loc["ratio"]
    coefficient = fit.tidy().loc["log(curb_weight)", ratio.index]
    assert ratio.to_numpy() == approx(2 ** coefficient.to_numpy())


def test_it_is_two_points_on_the_plots_curve():
    fit = lk.ols("sqrt(prestige) ~ log(income) * type + education", lk.load("prestige"))
    x, y = lk.plot.effect(fit, "income", by="type").axes[0].lines[0].get_data()
    found = lk.effect(fit, "income", x[10], x[60], by="type").tidy().loc["blue collar", "estimate"]
    assert list(found) == approx([y[60] - y[10], y[60] / y[10]])


def test_an_interaction_is_averaged_over_every_row_however_many():
    rng = np.random.default_rng(0)
    data = pd.DataFrame({"x": rng.normal(size=5000), "z": rng.lognormal(0, 2, 5000)})
    fit = lk.ols("y ~ x * z", data.assign(y=data.x * data.z + rng.normal(size=5000)))
    found = lk.effect(fit, "x", 0, 1)
    slope = fit.coef["x"] + fit.coef["x:z"] * data.z.mean()
    assert found.tidy().loc["difference", "estimate"] == approx(slope)
    assert "varies with z: see by='z'" in repr(found)


def test_the_sentence_has_the_numbers_the_units_and_the_kind_of_middle_and_of_error(electric):
    rooted = lk.effect(lk.ols("sqrt(demand) ~ usage", electric), "usage", 1000, 2000)
    assert repr(rooted) == (
        "The median peak-hour demand (kW) is 2.36 when monthly usage (kWh) is 1000, and 6.19 when "
        "it is 2000: higher by 3.83 (95% interval 2.88 to 4.79), or by 163% (118% to 216%)."
    )
    fit = lk.ols("demand ~ usage", electric).robust()
    words = repr(lk.effect(fit, "usage", 2000, 1000, level=0.9))
    low, high = 1000 * fit.tidy(0.9).loc["usage", ["lower", "upper"]]
    assert words.startswith("The mean ")
    assert f"lower by 3.68 (90% interval {low:.2f} to {high:.2f}, by HC3)" in words


def test_it_says_when_a_value_is_outside_the_data_or_outside_its_own_groups(cars):
    fit = lk.ols("city_distance ~ engine_size * fuel", cars)
    assert "reach" not in repr(lk.effect(fit, "engine_size", 2, 5))
    assert "the data don't reach 0.5 or 9." in repr(lk.effect(fit, "engine_size", 0.5, 9))
    diesel, gas = lk.effect(fit, "engine_size", 2, 5, by="fuel").sentences
    assert diesel.endswith("the data there don't reach 5.") and "reach" not in gas


def test_it_says_when_a_level_was_never_seen_at_that_value_of_the_other_predictor():
    data = DATA[(DATA.a != "low") | (DATA.x > DATA.x.median())]
    first, _, last = lk.effect(lk.ols("y ~ x * a", data), "a", "low", "mid", by="x").sentences
    assert first.endswith("the data there don't reach low.") and "reach" not in last


def test_an_interval_that_holds_zero_says_which_way_each_end_goes():
    data = {"y": [4, 6, 8, 3, 5, 7], "a": list("pppqqq")}
    words = repr(lk.effect(lk.ols("y ~ a", data), "a", "p", "q"))
    assert "lower by 1.0 (95% interval 3.5 higher to 5.5 lower)" in words
    assert words.endswith("or by 17% (92% higher to 64% lower).")


def test_a_small_value_keeps_its_digits_beside_a_wide_interval():
    data = {"y": [0.2, 0.3, 0.4, 100, 500, 2000], "a": list("pppqqq")}
    assert " is 0.29 when a is p" in repr(lk.effect(lk.ols("log(y) ~ a", data), "a", "p", "q"))


def test_large_numbers_have_only_the_digits_that_the_interval_can_tell():
    data = {"y": [41234, 61234, 81234, 131234, 151234, 171299], "a": list("pppqqq")}
    words = repr(lk.effect(lk.ols("y ~ a", data), "a", "p", "q"))
    assert "is 61,000 when" in words and "by 90,000 (95% interval 45,000 to 135,000)" in words


def test_a_resistant_fit_gives_no_mean():
    fit = lk.resistant("y ~ x", DATA)
    assert repr(lk.effect(fit, "x", 3, 7)).startswith("The typical y ")
    assert lk.plot.effect(fit, "x").axes[0].get_ylabel() == "typical y"


def test_there_is_no_interval_where_a_tangent_is_no_guide(electric):
    near_zero = lk.effect(lk.ols("demand ~ usage", electric), "usage", 300, 1000)
    assert near_zero.tidy()["lower"].isna().tolist() == [False, True]
    assert "or by" not in repr(near_zero)
    near_the_pole = lk.effect(lk.ols("1/demand ~ usage", electric), "usage", 1000, 2000)
    assert near_the_pole.tidy()["lower"].isna().all() and "no interval" in repr(near_the_pole)


def test_clustered_errors_judge_a_change_within_groups_but_not_one_groups_dummy():
    data = DATA[DATA.groupby("g")["g"].transform("size") > 1]
    fit = lk.ols("sqrt(y) ~ x + g", data).robust(cluster="g")
    assert lk.effect(fit, "x", 3, 7).tidy().notna().all(axis=None)
    assert lk.effect(fit, "g", "g5", "g9").tidy()["lower"].isna().all()


def test_dates_truth_values_and_numbered_levels_are_given_as_the_column_has_them():
    days = pd.date_range("2024-01-01", periods=len(DATA))
    data = DATA.assign(day=days, is_low=DATA.a == "low", dose=DATA.t % 3)
    fit = lk.ols("y ~ day + is_low + factor(dose)", data)
    calls = [("day", "2024-01-11", days[20]), ("is_low", False, True), ("dose", 0, 2.0)]
    found = [lk.effect(fit, *call).tidy().iloc[0, 0] for call in calls]
    assert found == approx(fit.beta[[1, 2, 4]] * [10, 1, 1])


def test_a_label_stays_text():
    fit = lk.ols("y ~ a", DATA.replace({"low": "<b>$1$"}))
    assert "&lt;b&gt;$1$" in lk.effect(fit, "a", "mid", "<b>$1$")._repr_html_()


@pytest.mark.parametrize(
    "arguments, phrases",
    [
        (["fuel", "gas", "Diesel"], ["no level of fuel", "Did you mean 'diesel'"]),
        (["engine", 1, 2], ["no predictor", "engine_size"]),
        (["engine_size", "2", 3], ["holds numbers", "lk.effect(fit, 'engine_size'"]),
        (["engine_size", 2, np.nan], ["holds numbers"]),
        (["engine_size", 2, 2], ["Both values", "differ"]),
        (["engine_size", 2, 3, "engine_size"], ["another predictor"]),
        (["engine_size", 2, -30], ["Where engine_size is -30", "within the data"]),
    ],
)
def test_a_question_with_no_answer_is_refused(cars, refused, arguments, phrases):
    with refused(*phrases):
        lk.effect(lk.ols("1/city_distance ~ engine_size + fuel", cars), *arguments)


def test_a_main_effects_test_does_not_depend_on_the_baseline_or_on_centring(cars):
    plain = lk.wald(lk.ols("city_distance ~ curb_weight * fuel", cars))
    renamed = cars.replace({"diesel": "oil"})
    other = lk.wald(lk.ols("city_distance ~ center(curb_weight) * fuel", renamed))
    assert other.to_numpy() == approx(plain.to_numpy())


def test_a_sandwich_finds_a_clear_main_effect_under_many_interactions():
    rng = np.random.default_rng(0)
    data = pd.DataFrame({"x": rng.normal(size=300), "g": np.arange(300) // 15})
    data = data.assign(a=rng.choice(list("pqr"), 300), b=rng.choice(list("stu"), 300))
    fit = lk.ols("y ~ x * a * b", data.assign(y=0.4 * data.x + rng.normal(size=300)))
    assert lk.wald(fit.robust(cluster="g")).loc["x", "p_value"] < 0.001


def test_a_model_with_no_terms_has_no_table_of_tests(refused):
    with refused("no term", "Add a predictor"):
        lk.wald(lk.ols("y ~ 1", DATA))


@pytest.mark.slow
def test_main_effects_keep_their_level_with_few_clusters():
    assert false_alarms(groups=12, size=10, replications=500, seed=1).max() < 0.07
