"""Cluster-robust errors, and the random intercept."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import stats

import lecturekit as lk


def schools(sizes, seed=0):
    """x varies within schools, and z only between them."""
    rng, g = np.random.default_rng(seed), np.repeat(np.arange(len(sizes)), sizes)
    z, u = rng.normal(size=(2, len(sizes)))
    x, e = rng.normal(size=(2, len(g)))
    return pd.DataFrame({"school": [f"s{j}" for j in g], "x": x, "z": z[g], "y": x + u[g] + e})


@pytest.fixture
def data():
    return schools([1, 2, 3, 5, 8, 8, 13, 20])


@pytest.mark.parametrize("formula", ["y ~ x + z", "y ~ x + school"])
def test_hc3_leaves_out_one_group_at_a_time(data, formula):
    fit = lk.ols(formula, data)
    others = [lk.ols(formula, data[data["school"] != s]) for s in data["school"].unique()]
    moves = [other.coef["x"] - fit.coef["x"] for other in others]
    assert fit.robust(cluster="school").se["x"] == approx(np.linalg.norm(moves))


@pytest.mark.parametrize("kind", ["HC2", "HC3"])
def test_groups_of_one_row_give_the_ordinary_sandwich(data, kind):
    fit = lk.ols("y ~ x + z", data)
    assert fit.robust(kind, cluster=data.index).se.tolist() == approx(fit.robust(kind).se.tolist())


def groups_that_count(fit, a, groups):
    pulls = fit.X @ np.linalg.solve(fit.X.T @ fit.X, a)
    shares = (pulls**2).groupby(groups).sum() / (pulls @ pulls)
    return 1 / (shares @ shares)


def test_every_test_interval_and_prediction_has_the_df_of_the_groups_that_count(data):
    fit = lk.ols("y ~ x + z", data).robust(cluster="school")
    df, row = groups_that_count(fit, [0, 0, 1], data["school"]) - 1, fit.tidy().loc["z"]
    assert 1 < row["df"] == approx(df) and df < 7
    assert row["upper"] == approx(row["estimate"] + stats.t.ppf(0.975, df) * row["se"])
    assert row["p_value"] == approx(2 * stats.t.sf(abs(row["t"]), df))
    for test in [lk.wald(fit, "z"), lk.wald(fit, "2*z = 0"), lk.anova(lk.ols("y ~ x", data), fit)]:
        assert (test.df, test.p_value) == ((1, approx(df)), approx(row["p_value"]))
    assert lk.anova(fit).loc["z", "p_value"] == approx(row["p_value"])
    at_zero, intercept = {"x": [0] * 9, "z": [0] * 9}, fit.tidy().loc["Intercept"]
    assert fit.predict(at_zero, "confidence")["upper"][0] == approx(intercept["upper"])
    margin = stats.t.ppf(0.975, 7) * np.hypot(intercept["se"], fit.sigma)
    assert fit.predict(at_zero, "prediction")["upper"][0] == approx(intercept["estimate"] + margin)
    assert "8 clusters of school" in repr(fit)


def test_groups_with_an_equal_say_have_g_minus_one_df():
    data = schools([5] * 12).assign(treated=np.arange(60) < 30)
    assert lk.ols("y ~ treated", data).robust(cluster="school").tidy()["df"].iloc[1] == approx(11)


def test_another_kind_of_sandwich_keeps_the_clusters(data, refused):
    clustered = lk.ols("y ~ x + z", data).robust(cluster="school")
    assert clustered.robust("HC1").se.equals(clustered.robust("HC1", cluster="school").se)
    assert clustered.robust("classical").robust("HC1").cov_type == "HC1"
    with refused("not both", "robust('classical')"):
        clustered.robust("HAC")
    with refused("correlation in time", "robust('classical')"):
        clustered.robust("classical").robust("HAC").robust("HC1")


@pytest.mark.parametrize("kind", ["HC0", "HC1", "HC2", "HC3"])
def test_a_coefficient_that_rests_on_one_group_has_no_error(data, refused, kind):
    data["treated"] = data["school"] == "s6"
    fit = lk.ols("y ~ x + treated", data).robust(kind, cluster="school")
    assert fit.se.isna().tolist() == [False, False, True]
    assert "rests on a single school" in repr(fit)
    assert fit.predict({"x": [0, 0], "treated": [False, True]}, "confidence")["lower"].count() == 1
    with refused("rests on a single school"):
        lk.wald(fit, "treated")


def test_more_coefficients_than_groups_cannot_be_tested_at_once(refused):
    fit = lk.ols("y ~ poly(x, 4)", schools([20] * 4)).robust(cluster="school")
    with refused("4 groups are too few for 4"):
        lk.wald(fit, "poly(x, 4)")


def test_groups_by_name_array_series_or_index_with_rows_missing(data):
    data.loc[[4, 30], "x"] = np.nan
    fit = lk.ols("y ~ x", data)
    expected = lk.ols("y ~ x", data.dropna()).robust(cluster="school").se.tolist()
    school = data["school"]
    for given in ["school", school, school[::-1], school.tolist(), school.drop([4, 30]).to_numpy()]:
        assert fit.robust(cluster=given).se.tolist() == approx(expected)
    indexed = data.set_index("school")
    for given in ["school", indexed.index, indexed.index.to_series()]:
        assert lk.ols("y ~ x", indexed).robust(cluster=given).se.tolist() == approx(expected)


@pytest.mark.parametrize(
    "call, phrases",
    [
        (lambda f, d: f.robust(cluster="schol"), ["Did you mean 'school'"]),
        (lambda f, d: f.robust(cluster=["school", "z"]), ["one column's name"]),
        (lambda f, d: f.robust(cluster=d["school"].mask(d.index == 3)), ["missing in row 3"]),
        (lambda f, d: f.robust(cluster=np.ones(len(d))), ["one group"]),
        (lambda f, d: f.robust("classical", cluster="school"), ["HC0 to HC3"]),
        (lambda f, d: f.robust("HAC", cluster="school"), ["not both"]),
        (lambda f, d: f.robust("HC3", lags=2), ["robust('HAC')"]),
        (lambda f, d: lk.lack_of_fit(f.robust(cluster="school")), ["same sandwich"]),
        (lambda f, d: lk.boxcox(f.robust(cluster="school"), 9), ["independent", "groups="]),
        (lambda f, d: lk.breusch_pagan(f.robust("HAC")), ["independent", "ar=1"]),
        (lambda f, d: lk.bootstrap(f, cluster=d.index % 3), ["at least 5"]),
        (lambda f, d: lk.simulate(f.robust(cluster="school")), ["can't repeat"]),
        (lambda f, d: lk.gls("y ~ x", d), ["ar=1", "groups=", "covariance="]),
        (lambda f, d: lk.gls("y ~ x", d, ar=1, groups="school"), ["in one way"]),
        (lambda f, d: lk.gls("y ~ x + school", d, groups="school"), ["mean of its own"]),
        (lambda f, d: lk.gls("y ~ x", d, groups=d.index), ["its own unit"]),
        (lambda f, d: lk.gls("z ~ 1", d, groups="school"), ["only copies"]),
    ],
)
def test_refusals(data, refused, call, phrases):
    with refused(*phrases):
        call(lk.ols("y ~ x", data), data)


def test_one_group_typed_in_two_ways(data, refused):
    data.loc[59, "school"] = "S7 "
    with refused("'s7', 'S7 '", "cluster=data['school']"):
        lk.ols("y ~ x", data).robust(cluster="school")


def test_the_random_intercept_is_gls_with_its_v(data):
    fit = lk.gls("y ~ x + z", data, groups="school")
    same = np.equal.outer(*[data["school"].to_numpy()] * 2)
    V = np.where(same, fit.correlation["rho"], 0) + (1 - fit.correlation["rho"]) * np.eye(len(data))
    given = lk.gls("y ~ x + z", data, V)
    assert fit.cov.to_numpy() == approx(given.cov.to_numpy())
    assert (fit.sigma, fit.aic) == approx((given.sigma, given.aic + 2))


def test_equal_groups_give_the_t_test_on_their_means():
    data = schools([10] * 6)
    fit = lk.gls("y ~ z", data, groups="school")
    means = lk.ols("y ~ z", data.groupby("school").mean())
    assert fit.tidy().drop(columns="df").to_numpy() == approx(means.tidy().to_numpy(), rel=1e-4)
    assert fit.tidy()["df"].tolist() == approx([4, 4])
    assert lk.wald(fit, ["Intercept", "z"]).df == (2, approx(4))


def test_a_predictor_within_groups_has_the_df_within_them():
    data = schools([10] * 6).assign(x=np.tile(np.arange(10), 6))
    assert lk.gls("y ~ x + z", data, groups="school").tidy().loc["x", "df"] == approx(60 - 6 - 1)


def test_groups_that_are_too_alike_give_ols():
    data = schools([10] * 6)
    data["y"] -= 0.95 * data.groupby("school")["y"].transform("mean")
    fit = lk.gls("y ~ z", data, groups="school")
    assert fit.correlation["rho"] == 0
    assert fit.se.tolist() == approx(lk.ols("y ~ z", data).se.tolist())


def test_anova_of_two_reml_fits_is_walds_test(data):
    small, large = (lk.gls(f, data, groups="school") for f in ["y ~ x", "y ~ x + z"])
    assert lk.anova(small, large).p_value == approx(large.tidy().loc["z", "p_value"])


@pytest.mark.slow
def test_both_remedies_cover_with_six_groups():
    hits = []
    for seed in range(400):
        data = schools([5, 10, 15, 20, 25, 30], seed)
        fit = lk.ols("y ~ z", data)
        fits = fit.robust(), fit.robust(cluster="school"), lk.gls("y ~ z", data, groups="school")
        hits.append([lk.wald(f, "z").p_value > 0.05 for f in fits])
    plain, clustered, intercept = np.mean(hits, axis=0)
    assert plain < 0.65 and intercept == approx(0.95, abs=0.03)
    assert clustered == approx(0.98, abs=0.015)  # only about three of the six count


def test_many_rows_need_no_square_matrix():
    fit = lk.gls("y ~ x + z", schools([4] * 50_000), groups="school")
    assert fit.correlation["rho"] == approx(0.5, abs=0.01)
