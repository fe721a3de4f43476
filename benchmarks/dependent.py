"""The methods for dependent rows, beside statsmodels. Run: python benchmarks/dependent.py"""

import sys
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import statsmodels.api as sm
import statsmodels.formula.api as smf
from timing import race

import lecturekit as lk

sys.path.append(str(Path(__file__).resolve().parents[1]))  # for tests.support
from tests.support.made_up import ar1_errors

FORMULA = "y ~ x1 + x2 + x3"


def table(n: int, groups: int, rho: float = 0) -> pd.DataFrame:
    """With correlation in time if rho is given, and otherwise within groups."""
    rng = np.random.default_rng(0)
    data = pd.DataFrame(rng.normal(size=(n, 3)), columns=["x1", "x2", "x3"])
    g = rng.permutation(np.arange(n) % groups)
    errors = ar1_errors(rng, n, rho) + (0 if rho else rng.normal(size=groups)[g])
    return data.assign(g=g, y=data.sum(axis=1) + errors)


def clustered(n: int, groups: int, rounds: int) -> None:
    data = table(n, groups)

    def theirs() -> pd.Series:
        return smf.ols(FORMULA, data).fit(cov_type="cluster", cov_kwds={"groups": data["g"]}).bse

    np.testing.assert_allclose(lk.ols(FORMULA, data).robust("HC1", cluster="g").se, theirs())
    for kind in ("HC1", "HC3"):  # statsmodels has only the first
        race(
            f"clustered {kind}, n = {n:,}, {groups:,} groups",
            lambda kind=kind: lk.ols(FORMULA, data).robust(kind, cluster="g").se,
            *(theirs, rounds, 2),
        )


def autoregression(n: int, rounds: int) -> None:
    data = table(n, 2, rho=0.6)

    def ours() -> pd.DataFrame:
        return lk.gls(FORMULA, data, ar=1).tidy()

    def theirs() -> pd.DataFrame:
        fit = sm.tsa.ARIMA(data["y"], data[["x1", "x2", "x3"]], order=(1, 0, 0)).fit()
        return pd.DataFrame({"estimate": fit.params, "se": fit.bse})

    np.testing.assert_allclose(ours()["estimate"], theirs()["estimate"][:4], atol=0.02)
    race(f"AR(1), against ARIMA, n = {n:,}", ours, theirs, rounds, 10)


def random_intercept(n: int, groups: int, rounds: int) -> None:
    data = table(n, groups)

    def ours() -> pd.Series:
        return lk.gls(FORMULA, data, groups="g").se

    def theirs() -> pd.Series:
        return smf.mixedlm(FORMULA, data, groups="g").fit().bse_fe

    np.testing.assert_allclose(ours(), theirs(), rtol=0.02)
    race(f"random intercept, n = {n:,}, {groups:,} groups", ours, theirs, rounds, 10)


def bootstrap(n: int, resamples: int, rounds: int) -> None:
    data = table(n, n)
    fit = lk.ols(FORMULA, data)
    X, y = fit.X.to_numpy(), fit.y.to_numpy()

    def draws() -> np.ndarray:
        return np.random.default_rng(0).integers(n, size=(resamples, n))

    def ours() -> pd.Series:
        return lk.bootstrap(fit, resamples=resamples).se

    def on_arrays() -> np.ndarray:
        return np.std([sm.OLS(y[i], X[i]).fit().params for i in draws()], axis=0, ddof=1)

    def ratio() -> pd.Series:
        return lk.bootstrap(fit, lambda f: f.coef["x1"] / f.coef["x2"], resamples=resamples).se

    def by_formula() -> float:
        fits = (smf.ols(FORMULA, data.iloc[i]).fit().params for i in draws())
        return np.std([b["x1"] / b["x2"] for b in fits], ddof=1)

    np.testing.assert_allclose(ours(), on_arrays())
    np.testing.assert_allclose(ratio(), by_formula())
    race(f"bootstrap, against arrays, {resamples} of n = {n:,}", ours, on_arrays, rounds, 20)
    race("  of a ratio, against formulas", ratio, by_formula, rounds, 20)


if __name__ == "__main__":
    warnings.simplefilter("ignore")  # statsmodels' own, about convergence
    print(f"{'':52}{'lecturekit':>12}{'statsmodels':>13}")
    for size in [(200, 20, 200), (10**6, 100, 5), (10**6, 10**5, 5)]:
        clustered(*size)
    autoregression(100, rounds=30)
    autoregression(50_000, rounds=3)
    for size in [(200, 20, 30), (10**5, 50, 3), (10**5, 5000, 2)]:
        random_intercept(*size)
    bootstrap(200, 500, rounds=3)
    bootstrap(10**5, 200, rounds=2)
