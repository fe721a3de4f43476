"""What a choice of remedies does to the interval for the change in the mean of y."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ...errors import LecturekitError
from ...models.fit import Fit
from ...models.fitting import gls, ols, wls
from ...models.resistant import resistant
from .deal import FROM, TO

CLASHES = [
    ({"log", "poisson"}, "Poisson regression takes the place of the logarithm."),
    ({"keep", "drop"}, "z can't be both kept and dropped."),
    *(
        ({"resistant", other}, "The resistant fit has its own weights and its own standard errors.")
        for other in ["sandwich", "cluster", "ar", "poisson"]
    ),
    ({"ar", "poisson"}, "This course has no fit that does both."),
]


@dataclass(frozen=True)
class Interval:
    lower: float
    estimate: float
    upper: float

    def holds(self, truth: float) -> bool:
        return self.lower <= truth <= self.upper


def interval(data: pd.DataFrame, remedies: tuple[str, ...]) -> Interval:
    """For the mean of y at x = TO less that at x = FROM, with z held at FROM."""
    fit = mended(data, remedies)
    start, end = (
        np.array([{"Intercept": 1, "x": x, "I(x^2)": x**2, "z": FROM}[c] for c in fit.coef.index])
        for x in (FROM, TO)
    )
    beta = fit.coef.to_numpy()
    estimate = (end - start) @ beta
    gradient = end - start
    if {"log", "poisson"} & set(remedies):  # by the delta method
        to_mean = np.exp(fit.sigma**2 / 2) if "log" in remedies else 1
        low = to_mean * np.exp(start @ beta)
        high = to_mean * np.exp(end @ beta)
        estimate = high - low
        gradient = high * end - low * start
    slope = fit.tidy().loc["x"]
    t = (slope["upper"] - slope["estimate"]) / slope["se"]  # on the fit's own degrees of freedom
    margin = t * np.sqrt(gradient @ fit.cov.to_numpy() @ gradient)
    return Interval(estimate - margin, estimate, estimate + margin)


def mended(data: pd.DataFrame, remedies: tuple[str, ...]) -> Fit:
    for pair, why in CLASHES:
        if pair <= set(remedies):
            raise LecturekitError(why)
    if "log" in remedies and data["y"].min() <= 0:
        raise LecturekitError("y isn't always positive, so it has no logarithm.")
    right = "x + I(x^2)" if "square" in remedies else "x"
    right += "" if "drop" in remedies else " + z"
    formula = f"{'log(y)' if 'log' in remedies else 'y'} ~ {right}"
    if "resistant" in remedies:
        return resistant(formula, data)
    if "ar" in remedies:
        fit = gls(formula, data, ar=1)
    else:
        fit = poisson(formula, data) if "poisson" in remedies else ols(formula, data)
    if "cluster" in remedies:
        return fit.robust("HC3", cluster="site")
    return fit.robust("HC3") if "sandwich" in remedies else fit


def poisson(formula: str, data: pd.DataFrame) -> Fit:
    """By repeated WLS, as in lesson 12."""
    y = data["y"].to_numpy()
    if y.min() < 0:
        raise LecturekitError("y is sometimes negative, so Poisson regression can't be fitted.")
    mu = (y + y.mean()) / 2
    for _ in range(25):
        fit = wls(formula, data.assign(y=np.log(mu) + (y - mu) / mu), weights=mu)
        before = mu
        mu = np.exp(fit.fitted.to_numpy())
        if np.allclose(mu, before, rtol=1e-4):
            break
    return fit
