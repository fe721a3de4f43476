import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import stats

import lecturekit as lk

x = np.linspace(1, 10, 25)
X = np.column_stack([np.ones(25), x])


@pytest.mark.parametrize(
    "name, law",
    [
        ("normal", stats.norm()),
        ("laplace", stats.laplace()),
        ("logistic", stats.logistic()),
        ("t", stats.t(5)),
        ("skew-normal", stats.skewnorm(5)),
    ],
)
def test_each_law_is_its_namesake_with_mean_zero_and_variance_one(name, law):
    errors = lk.simulate(X, name, replications=8000).y.ravel()
    assert stats.kstest(law.mean() + law.std() * errors, law.cdf).statistic < 0.005


def test_unequal_variances_and_ar1():
    y = lk.simulate(X, sd=x, rho=0.7, replications=20_000).y
    assert np.cov((y / x).T) == approx(lk.ar1(25, 0.7), abs=0.04)


@pytest.mark.parametrize("kind", ["classical", "HC0", "HC1", "HC2", "HC3"])
@pytest.mark.parametrize(
    "method, options",
    [(lk.ols, {}), (lk.wls, {"weights": 1 / x}), (lk.gls, {"covariance": lk.ar1(25, 0.4)})],
)
def test_a_replication_is_an_ordinary_fit(method, options, kind):
    sim = lk.simulate(X, beta=[1, 2], sd=x, replications=3, **options)
    fit = method("y ~ x", {"x": x, "y": sim.y[2]}, **options).robust(kind)
    assert sim.estimates.loc[2].tolist() == approx(fit.beta)
    assert sim.se(kind).loc[2].tolist() == approx(fit.se.tolist())


def test_exact_intervals_cover_at_their_level():
    sim = lk.simulate(X[:5], beta=[1, 2], replications=40_000)
    assert sim.coverage(level=0.8).tolist() == approx([0.8, 0.8], abs=0.007)


def test_the_seed_decides_the_draws():
    first, same, other = (lk.simulate(X, seed=s, replications=2).y for s in (1, 1, 2))
    assert np.array_equal(first, same) and not np.array_equal(first, other)


def test_a_fit_lends_its_design_and_coefficients(electric):
    fit = lk.ols("demand ~ usage", electric)
    sim = lk.simulate(fit, sd=pd.Series(1e-9, electric.index[::-1]), replications=2)
    assert sim.summary()["mean"].to_dict() == approx(fit.coef.to_dict())


@pytest.mark.parametrize(
    "options, phrase",
    [
        ({"errors": "cauchy"}, "no error law"),
        ({"errors": "t", "shape": 2}, "between 2 and"),
        ({"sd": [1, 2]}, "each row"),
        ({"beta": [1, 2, 3]}, "each column"),
        ({"rho": 1}, "rho"),
        ({"replications": 10**9}, "fewer replications"),
        ({"replications": 0}, "whole number"),
        ({"weights": x, "covariance": np.eye(25)}, "not both"),
    ],
)
def test_refusals(refused, options, phrase):
    with refused(phrase):
        lk.simulate(X, **options)
