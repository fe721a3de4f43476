"""The identities that the course teaches, on random problems."""

import numpy as np
import pandas as pd
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

import lecturekit as lk

FORMULA = "y ~ x + z + g"


@st.composite
def tables(draw):
    rng, n = np.random.default_rng(draw(st.integers(0, 10**6))), draw(st.integers(12, 60))
    x, unit = rng.uniform(1, 5, n), 10.0 ** draw(st.integers(-5, 5))
    columns = {"x": x * unit, "z": rng.normal(size=n), "g": np.resize(list("abc"), n)}
    y = np.exp(0.4 * x + rng.normal(0, 0.3, n))
    return pd.DataFrame(columns | {"y": y, "w": rng.lognormal(size=n)})


def assert_same(a, b):
    for kind in ["classical", "HC3"]:
        assert a.robust(kind).tidy().values == approx(b.robust(kind).tidy().values, rel=1e-7)
    assert a.cooks_distance.sort_index().values == approx(b.cooks_distance.sort_index().values)
    assert (a.r_squared, a.f_statistic) == approx((b.r_squared, b.f_statistic))
    assert lk.boxcox(a).lambda_hat == approx(lk.boxcox(b).lambda_hat, abs=1e-5)


@given(tables(), st.floats(1e-6, 1e6))
def test_equal_weights_give_ols(data, weight):
    assert_same(lk.wls(FORMULA, data, [weight] * len(data)), lk.ols(FORMULA, data))


@given(tables())
def test_a_diagonal_covariance_gives_wls(data):
    assert_same(lk.gls(FORMULA, data, np.diag(1 / data.w)), lk.wls(FORMULA, data, "w"))


@given(tables(), st.floats(-0.9, 0.9))
def test_leverages_sum_to_p(data, rho):
    gls = lk.gls(FORMULA, data, lk.ar1(len(data), rho))
    for fit in [lk.ols(FORMULA, data), lk.wls(FORMULA, data, "w"), gls]:
        assert fit.leverage.sum() == approx(5) and fit.leverage.between(0, 1).all()


@given(tables(), st.integers(0, 11))
def test_cooks_distance_is_the_move_on_refitting_without_the_row(data, row):
    fit = lk.wls(FORMULA, data, "w")
    move = fit.fitted - lk.wls(FORMULA, data.drop(row), "w").predict(data)["mean"]
    assert fit.cooks_distance[row] == approx(np.sum(data.w * move**2) / (fit.p * fit.sigma**2))


@given(tables(), st.floats(1e-8, 1e8))
def test_the_power_ignores_the_unit_of_y(data, unit):
    a, b = (lk.boxcox(lk.wls(FORMULA, d, "w")) for d in [data, data.assign(y=data.y * unit)])
    assert (a.lambda_hat, *a.interval) == approx((b.lambda_hat, *b.interval), abs=1e-5)


@given(tables(), st.integers(0, 100))
def test_row_order_is_irrelevant(data, seed):
    shuffled = data.sample(frac=1, random_state=seed)
    assert_same(lk.wls(FORMULA, shuffled, data.w), lk.wls(FORMULA, data, data.w))
