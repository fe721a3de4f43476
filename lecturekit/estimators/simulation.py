"""Thousands of data sets from a known model, all fitted with one QR decomposition."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from ..errors import LecturekitError, check_between, check_choice, check_size
from . import sandwich
from .fit import Fit
from .least_squares import QR, Whitening, decompose
from .weights import align, as_floats, check_weights, cholesky

Size = tuple[int, int]


def skew_normal(rng: np.random.Generator, size: Size, shape: float) -> np.ndarray:
    delta = shape / np.hypot(1, shape)
    z = delta * np.abs(rng.standard_normal(size))
    z += np.sqrt(1 - delta**2) * rng.standard_normal(size)
    mean = delta * np.sqrt(2 / np.pi)
    return (z - mean) / np.sqrt(1 - mean**2)


# Each law has mean 0 and variance 1, so that laws differ in their shape alone.
LAWS: dict[str, Callable[[np.random.Generator, Size, float], np.ndarray]] = {
    "normal": lambda rng, size, _: rng.standard_normal(size),
    "laplace": lambda rng, size, _: rng.laplace(0, np.sqrt(1 / 2), size),
    "logistic": lambda rng, size, _: rng.logistic(0, np.sqrt(3) / np.pi, size),
    "t": lambda rng, size, df: rng.standard_t(df, size) * np.sqrt((df - 2) / df),
    "skew-normal": skew_normal,
}


@dataclass(frozen=True, eq=False, repr=False)
class Simulation:
    """What lk.simulate returns. Its arrays have a row for each replication."""

    beta: pd.Series  # the truth
    y: np.ndarray
    estimates: pd.DataFrame
    r: np.ndarray  # the whitened residuals
    qr: QR

    def se(self, kind: str = "classical") -> pd.DataFrame:
        """The standard errors that each replication reports: "classical", or "HC0" to "HC3"."""
        n, p = self.qr.Q.shape
        sandwich.check_kind(kind, self.qr.leverage, range(n))
        A = self.qr.Q @ self.qr.R_inverse.T  # β̂ = Aᵀy, so var(β̂ⱼ) = Σᵢ Aᵢⱼ² var(yᵢ)
        if kind == "classical":
            variances = np.outer(self._squares.sum(axis=1) / (n - p), np.sum(A**2, axis=0))
        else:  # each HC kind multiplies rᵢ² by a factor that is the same in every replication
            factor = sandwich.error_variances(np.ones(n), self.qr.leverage, p, kind)
            variances = self._squares @ (factor[:, None] * A**2)
        return pd.DataFrame(np.sqrt(variances), columns=self.beta.index)

    def coverage(self, kind: str = "classical", level: float = 0.95) -> pd.Series:
        """The share of replications whose t interval holds the true coefficient."""
        check_between("level", level, 0, 1, "0.95")
        n, p = self.qr.Q.shape
        margin = special.stdtrit(n - p, (1 + level) / 2) * self.se(kind).to_numpy()
        miss = np.abs(self.estimates.to_numpy() - self.beta.to_numpy())
        return pd.Series((miss <= margin).mean(axis=0), self.beta.index, name="coverage")

    def summary(self, kind: str = "classical", level: float = 0.95) -> pd.DataFrame:
        """For each coefficient: the truth, the estimates' mean and SD, the mean SE, coverage."""
        columns = {"true": self.beta, "mean": self.estimates.mean(), "sd": self.estimates.std()}
        columns |= {"mean_se": self.se(kind).mean(), "coverage": self.coverage(kind, level)}
        return pd.DataFrame(columns)

    @cached_property
    def _squares(self) -> np.ndarray:
        return self.r**2

    def __repr__(self) -> str:
        return f"{len(self.y)} replications, classical standard errors\n{self.summary()}"


def simulate(
    design: Any,
    errors: str = "normal",
    *,
    beta: Any = None,
    sd: Any = 1.0,
    rho: float = 0.0,
    shape: float = 5.0,
    weights: Any = None,
    covariance: Any = None,
    replications: int = 5000,
    seed: int = 0,
) -> Simulation:
    """Draw y = Xβ + ε again and again, and fit each draw.

    The truth: `design` is X, with its column of ones, or a fit whose X and β̂ are taken; `beta`
    is otherwise zero. `errors` is "normal", "laplace", "logistic", "t" (`shape` degrees of
    freedom) or "skew-normal" (slant `shape`). `sd` is one number or one for each row, and `rho`
    makes the errors AR(1). The analysis: OLS, or WLS with `weights`, or GLS with `covariance`.

    >>> fit = lk.ols("demand ~ usage", lk.load("electric"))
    >>> sim = lk.simulate(fit, sd=fit.X["usage"] / 1000, seed=1)
    >>> bool(sim.coverage("classical")["usage"] < sim.coverage("HC3")["usage"])
    True
    """
    if isinstance(design, Fit):
        design, beta = design.X, design.coef if beta is None else beta
    X = as_floats(design, "entries of the design")
    if X.ndim != 2 or not X.size or not np.isfinite(X).all():
        raise LecturekitError(
            "The design must be a fit, or a matrix of finite numbers with a column for each "
            "coefficient: np.column_stack([np.ones(n), x])."
        )
    labels = pd.DataFrame(design if isinstance(design, pd.DataFrame) else X)
    (n, p), index, names = X.shape, labels.index, labels.columns
    beta = np.zeros(p) if beta is None else one_each(beta, names, "beta", "column")
    sd = one_each(sd, index, "sd", "row")
    if (sd < 0).any():
        raise LecturekitError("A standard deviation can't be negative. Check sd.")
    for name, value, least in [("replications", replications, 1), ("seed", seed, 0)]:
        if not isinstance(value, Integral) or value < least:
            raise LecturekitError(f"{name} must be a whole number, {least} or more, not {value!r}.")
    check_size(replications, n, "The simulation", "Use fewer replications or rows.")

    whiten = analysis(weights, covariance, index)
    qr = decompose(whiten(X), [str(name) for name in names])
    y = draw(errors, shape, rho, (replications, n), seed)
    y *= sd
    y += X @ beta
    whitened = whiten(y.T)
    estimates = pd.DataFrame(qr.solve(whitened).T, columns=names)
    return Simulation(pd.Series(beta, names), y, estimates, qr.residuals(whitened).T, qr)


def draw(law: str, shape: float, rho: float, size: Size, seed: int) -> np.ndarray:
    """Errors with mean 0, variance 1 and correlation ρ^|i−j| along each row."""
    check_choice("error law", law, LAWS)
    check_between("shape", shape, 2 if law == "t" else -np.inf, np.inf, "5")
    check_between("rho", rho, -1, 1, "0.5")
    e = LAWS[law](np.random.default_rng(seed), size, shape)
    for i in range(1, size[1] if rho else 0):  # over time, for all replications at once
        e[:, i] = rho * e[:, i - 1] + np.sqrt(1 - rho**2) * e[:, i]
    return e


def analysis(weights: Any, covariance: Any, index: pd.Index) -> Whitening:
    every = np.ones(len(index), dtype=bool)
    if weights is not None and covariance is not None:
        raise LecturekitError("Give weights (for WLS) or a covariance (for GLS), not both.")
    if weights is not None:
        w = align(weights, index, every)
        check_weights(w, index, zero_allowed=False)
        return Whitening(w=w)
    return Whitening(L=None if covariance is None else cholesky(covariance, index, every))


def one_each(values: Any, labels: pd.Index, name: str, part: str) -> np.ndarray:
    """One number for all, or one for each label. A Series goes by its labels."""
    if isinstance(values, pd.Series) and not values.index.equals(labels):
        values = values.reindex(labels) if values.index.is_unique else np.nan
    numbers = as_floats(values, f"entries of {name}")
    if numbers.shape not in [(), (len(labels),)] or not np.isfinite(numbers).all():
        raise LecturekitError(
            f"{name} must be one finite number, or one for each {part} of the design "
            f"({len(labels)} in all). A Series must have the design's labels."
        )
    return np.broadcast_to(numbers, len(labels))
