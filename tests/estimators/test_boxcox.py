import numpy as np
import pytest
from pytest import approx
from scipy import special, stats

import lecturekit as lk


def test_the_power_depends_on_the_predictors():
    data = {"x": [1, 2, 3, 4, 6, 9, 15, 40], "y": [3.1, 4.9, 7.2, 8.8, 13.1, 18.9, 31.2, 80.9]}
    assert lk.boxcox(lk.ols("y ~ x", data)).lambda_hat == approx(1.0038, abs=5e-5)
    assert lk.boxcox(lk.ols("y ~ 1", data)).lambda_hat == approx(
        stats.boxcox(data["y"])[1], abs=1e-5
    )


def test_weights_are_used(small):
    assert lk.boxcox(lk.wls("y ~ x", small, "1/x^2")).lambda_hat == approx(0.8324, abs=5e-5)


@pytest.mark.parametrize("unit", [1e-6, 1, 1e4])
def test_an_extreme_power_is_found_and_called_unusable(small, unit):
    y = unit * np.array([100, 101, 102, 103, 105, 108, 112, 120])
    profile = lk.boxcox(lk.ols("y ~ x", small.assign(y=y)))
    assert profile.lambda_hat == approx(-15.9, abs=0.05)
    assert profile.suggested is None and "beyond any usable power" in repr(profile)


def test_the_model_must_span_a_constant(small, refused):
    with refused("spans a constant"):
        lk.boxcox(lk.ols("y ~ 0 + x", small))
    with_dummies, usual = (lk.boxcox(lk.ols(f"y ~ {t} + x", small)) for t in ["0 + g", "g"])
    assert with_dummies.lambda_hat == approx(usual.lambda_hat, abs=1e-5)


@pytest.mark.parametrize("power", [-2, -1e-9, 0, 0.5, 1])
def test_both_forms_follow_their_definitions(electric, power):
    y, n = electric.demand, len(electric)
    profile = lk.boxcox(lk.ols("demand ~ usage", electric))
    ss = lk.ols("z ~ usage", electric.assign(z=special.boxcox(y, power))).deviance
    assert profile.loglik(power) == approx(-n / 2 * np.log(ss / n) + (power - 1) * np.log(y).sum())
    assert profile.ss_res([power]) == approx([ss / stats.gmean(y) ** (2 * power - 2)])


@pytest.mark.parametrize("level", [0.5, 0.95, 0.999])
def test_the_interval_ends_where_the_likelihood_ratio_says(electric, level):
    profile = lk.boxcox(lk.ols("demand ~ usage", electric), level=level)
    drop = profile.loglik(profile.lambda_hat) - profile.loglik(profile.interval)
    assert 2 * drop == approx([stats.chi2.ppf(level, 1)] * 2)


@pytest.mark.parametrize(
    "interval, expected",
    [((-0.5, 1.5), 1), ((-0.2, 0.9), 0), ((-1.2, -0.4), -0.5), ((0.6, 0.9), None)],
)
def test_the_suggestion_prefers_one_then_zero_then_the_likeliest(
    electric, monkeypatch, interval, expected
):
    profile = lk.boxcox(lk.ols("demand ~ usage", electric))
    monkeypatch.setattr(type(profile), "interval", interval)
    assert profile.suggested == expected


def test_a_shift_is_needed_and_used(small, refused):
    lowered = lk.ols("y ~ x", small.assign(y=small.y - 4))
    with refused("positive", "rows 0, 1", "shift= above 1.9"):
        lk.boxcox(lowered)
    expected = lk.boxcox(lk.ols("y ~ x", small)).lambda_hat
    assert lk.boxcox(lowered, shift=4).lambda_hat == approx(expected, abs=1e-5)


def test_a_transformed_response_is_refused(small, refused):
    with refused("transformed already"):
        lk.boxcox(lk.ols("log(y) ~ x", small))


def test_a_power_that_fits_exactly_is_found(small):
    profile = lk.boxcox(lk.ols("y ~ x", small.assign(y=small.x**2)))
    assert profile.lambda_hat == approx(0.5, abs=1e-5)
    assert profile.suggested == 0.5


def test_a_model_that_is_exact_at_every_power_is_refused(small, refused):
    with refused("every scale"):
        lk.boxcox(lk.ols("n ~ factor(m)", small.assign(m=small.n)))
