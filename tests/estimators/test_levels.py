"""Under default settings, a 5% test rejects a true hypothesis about that often, or is refused."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import lecturekit as lk
from tests.support.made_up import ar1_errors


def share(outcome, tables=400):
    return np.mean([outcome(np.random.default_rng(seed)) for seed in range(tables)])


def months(rng, n):
    month = pd.Categorical(np.arange(n) % 12)
    return lk.ols(
        "y ~ month", {"month": month, "unit": np.arange(n) // 12, "y": rng.normal(size=n)}
    )


@pytest.mark.slow
@pytest.mark.parametrize(
    "n, options",
    [
        (180, {"cluster": "unit"}),
        (600, {"cluster": "unit"}),
        (60, {}),
        (240, {"kind": "HAC", "lags": 4}),
    ],
)
def test_a_joint_test_with_a_sandwich(n, options):
    rejected = share(lambda rng: lk.wald(months(rng, n).robust(**options), "month").p_value < 0.05)
    assert 0.015 < rejected <= 0.08


@pytest.mark.parametrize("n", [60, 120, 240])
def test_a_joint_test_that_newey_west_cannot_make_is_refused(refused, n):
    fit = months(np.random.default_rng(0), n).robust("HAC")
    with refused("too short for 11 coefficients", "ar=1"):
        lk.wald(fit, "month")
    table = lk.anova(fit)
    assert np.isnan(table.loc["month", "p_value"]) and "ar=1" in repr(table)


def test_a_joint_test_shows_how_its_f_was_scaled():
    test = lk.wald(months(np.random.default_rng(0), 240).robust(cluster="unit"), "month")
    assert test.df == (11, approx(9)) and "times 0.474, on 11 and 9 df" in repr(test)


def treated_schools(rng, count):
    school = np.arange(400) // 10
    y = 0.55 * rng.normal(size=40)[school] + 0.84 * rng.normal(size=400)
    return lk.ols("y ~ treated", {"school": school, "treated": 1 * (school < count), "y": y})


@pytest.mark.slow
@pytest.mark.parametrize("count, most", [(2, 1), (4, 0.985), (20, 0.975)])
def test_clustered_intervals_with_few_treated_groups(count, most):
    def covers(rng):
        return (
            lk.wald(treated_schools(rng, count).robust(cluster="school"), "treated").p_value > 0.05
        )

    assert 0.93 <= share(covers) <= most


@pytest.mark.parametrize("statistic", [None, lambda fit: np.exp(fit.coef)])
def test_the_bootstrap_says_when_a_statistic_rests_on_two_groups(statistic):
    fit = treated_schools(np.random.default_rng(0), 2)
    result = lk.bootstrap(fit, statistic, cluster="school", resamples=500)
    lower, upper = result.interval().loc["treated"]
    assert lower < result.draws["treated"].min() and result.draws["treated"].max() < upper
    assert "Fewer than 5 groups count in treated," in repr(result)


@pytest.mark.slow
@pytest.mark.parametrize("count, most", [(2, 1), (3, 1), (6, 0.99)])
def test_the_bootstrap_covers_with_few_treated_groups(count, most):
    def covers(rng):
        result = lk.bootstrap(treated_schools(rng, count), cluster="school", resamples=999)
        lower, upper = result.interval().loc["treated"]
        return lower < 0 < upper

    assert 0.93 <= share(covers) <= most


@pytest.mark.slow
@pytest.mark.parametrize(
    "method",
    [lambda f, d: lk.gls(f, d, ar=1), lambda f, d: lk.ols(f, d).robust("HAC")],
    ids=["AR", "HAC"],
)
def test_intervals_in_a_short_series(method):
    def covers(rng):
        data = {"t": np.linspace(-2.1, 2.1, 43), "y": ar1_errors(rng, 43, 0.7)}
        return lk.wald(method("y ~ t + I(t^2)", data), "I(t^2)").p_value > 0.05

    assert share(covers, 600) == approx(0.95, abs=0.025)
