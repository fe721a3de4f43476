import numpy as np
import pandas as pd
import pytest
from pytest import approx

import lecturekit as lk


def test_an_unseen_level_is_refused(small, refused):
    with refused("g = 'z'", "a, b"):
        lk.ols("y ~ x + g", small).predict({"x": [1], "g": ["z"]})
    with refused("factor(n) = '7'", "1, 2, 3"):
        lk.ols("y ~ factor(n)", small).predict({"n": [7]})
    with refused("was numeric", "pd.to_numeric"):
        lk.ols("y ~ x", small).predict({"x": ["4"]})


def test_an_incomplete_row_stays_as_missing(small):
    new = pd.DataFrame({"x": [1, None, 3], "g": ["a", "b", None]}, index=["p", "q", "q"])
    result = lk.ols("log(y) ~ I(x > 4) + g", small).predict(new, "prediction", scale="original")
    assert list(result.index) == ["p", "q", "q"]
    assert result.isna().sum(axis=1).tolist() == [0, 4, 4]


@pytest.mark.parametrize(
    "right",
    [
        "center(x)",
        "scale(log(x))",
        "poly(x, 3)",
        "I((x - mean(x))^2)",
        "I(x / max(x)) + I(x > median(x))",
        "I(center(x)^2) + I(x / sd(x))",
        "factor(n) + x",
        "relevel(g, ref='b'):x",
        "factor(n, levels=c(3, 1, 2))",
        "ifelse(x > 3, 'high', 'low')",
    ],
)
def test_new_rows_are_transformed_as_at_the_fit(small, right):
    fit = lk.ols(f"y ~ {right}", small)
    for row in [1, 6]:
        assert fit.predict(small.loc[[row]])["mean"][row] == approx(fit.fitted[row])


def test_a_weighted_prediction_interval_uses_the_new_weight(small, refused):
    expected = approx([10.7947, 21.7151], abs=5e-5)
    by_rule, by_array = (lk.wls("y ~ x", small, w) for w in ["1/x^2", 1 / small.x.to_numpy() ** 2])
    assert by_rule.predict({"x": 8}, "prediction").iloc[0, 1:].tolist() == expected
    assert by_array.predict({"x": 8}, "prediction", weights=1 / 64).iloc[0, 1:].tolist() == expected
    assert by_array.predict(interval="prediction").iloc[7, 1:].tolist() == expected
    with refused("weights="):
        by_array.predict({"x": 8}, "prediction")


def test_a_weight_rule_remembers_the_fit(small):
    plain, relative = (lk.wls("y ~ x", small, w) for w in ["1/x", "mean(x)/x"])
    new = {"x": [20]}
    assert relative.predict(new, "prediction").values == approx(
        plain.predict(new, "prediction").values
    )


def test_median_and_means_of_a_log_fit(small):
    for response in ["log(y)", "log10(y)", "boxcox(y, 0)", "3 - 2 * log(y / 5, 2)"]:
        fit = lk.ols(f"{response} ~ x", small)
        smeared = fit.predict({"x": [4]}, scale="original")
        lognormal = fit.predict({"x": [4]}, scale="original", mean="lognormal")
        assert smeared.iloc[0].to_dict() == approx({"median": 6.6617, "mean": 6.8075}, abs=5e-5)
        assert lognormal["mean"][0] == approx(6.8636, abs=5e-5)
        assert "smearing" in repr(smeared) and "lognormal" in repr(lognormal)


@pytest.mark.parametrize("response", ["1/y", "y^-1", "-2/y", "boxcox(y, -1)", "I(1/y)"])
def test_a_reciprocal_leaves_its_domain(small, response):
    result = lk.ols(f"{response} ~ x", small).predict(
        {"x": [6, 7, 8]}, "prediction", scale="original"
    )
    assert result.loc[0, ["lower", "upper"]].tolist() == [approx(3.2588, abs=5e-5), np.inf]
    assert result["median"].isna().tolist() == [False, False, True]
    assert result["mean"][1:].isna().all()
    assert "no y corresponds" in repr(result) and "no y corresponds" in result._repr_html_()


def test_a_negative_root_is_not_squared(small):
    result = lk.ols("sqrt(y) ~ x", small).predict({"x": [-3, -40]}, "prediction", scale="original")
    assert result["lower"][0] == 0 and result["upper"][0] > 0
    assert result.loc[1].isna().all()


@pytest.mark.parametrize(
    "response",
    [
        "sqrt(y + 1)",
        "1/sqrt(y)",
        "y^2",
        "(y - 8)^3",
        "1/(y - 30)",
        "log1p(y)",
        "exp(y/10)",
        "2^(y/10)",
        "asin(sqrt(y/20))",
        "boxcox(y - 2, 0.3)",
        "scale(log(y))",
        "log(y / mean(y))",
    ],
)
def test_the_way_back_undoes_the_response(small, response):
    fit = lk.ols(f"{response} ~ x", small)
    assert fit.scale.back(fit.y.to_numpy()) == approx(small.y)


def test_the_original_of_a_ratio_is_the_ratio(small):
    fit = lk.ols("log(y/n) ~ x", small)
    assert "Predicted y / n" in repr(fit.predict(scale="original"))


@pytest.mark.parametrize("response", ["(y - 8)^2", "1/(y - 8)"])
def test_a_transformation_that_cannot_be_undone_is_refused(small, refused, response):
    with refused("can't be undone"):
        lk.ols(f"{response} ~ x", small).predict(scale="original")


def test_weighted_smearing_rescales_the_residuals(small):
    fit = lk.wls("log(y) ~ x", small, "x")
    errors = fit.residuals * np.sqrt(small.x / 4)
    expected = np.mean(np.exp(fit.fitted[3] + errors))
    assert fit.predict({"x": [4]}, scale="original")["mean"][0] == approx(expected)
    unknown = lk.wls("log(y) ~ x", small, small.x).predict({"x": [4]}, scale="original")
    assert unknown.isna().iloc[0].tolist() == [False, True] and "weights=" in repr(unknown)


def test_smearing_many_residuals_keeps_eight_digits():
    rng = np.random.default_rng(0)
    x = rng.uniform(size=20_000)
    fit = lk.ols("log(y) ~ x", {"x": x, "y": np.exp(x + rng.normal(size=len(x)))})
    expected = np.exp(fit.beta.sum()) * np.exp(fit.residuals).mean()
    assert fit.predict({"x": [1]}, scale="original")["mean"][0] == approx(expected, rel=1e-8)


@pytest.mark.parametrize(
    "options, phrase",
    [
        ({"interval": "predict"}, "Did you mean 'prediction'"),
        ({"level": 95}, "level=0.95"),
        ({"scale": "response"}, "original"),
        ({"scale": "original", "mean": "lognormal"}, "logged response"),
    ],
)
def test_bad_options_are_refused(small, refused, options, phrase):
    with refused(phrase):
        lk.ols("sqrt(y) ~ x", small).predict(small, **options)
