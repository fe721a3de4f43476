"""Thousands of data sets from a known model, all fitted with one QR decomposition."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ..errors import (
    LecturekitError,
    check_between,
    check_choice,
    check_level,
    check_seed,
    check_size,
    check_whole,
    within_memory,
)
from ..estimators.least_squares import QR, decompose
from ..estimators.prediction import interval
from ..estimators.sandwich import lone_rows, rests_on
from ..estimators.simulation import LAWS, Size, make_ar1, standard_errors
from .covariance import check_kind
from .fit import Fit
from .inputs import align, as_floats, check_weights, cholesky, full_rank, read_weights
from .whitening import Cholesky, Weights, Whitening

MAX_DRAWS = 50_000_000  # 400 MB, and a simulation holds about five arrays of that size


@dataclass(frozen=True, eq=False, repr=False)
class Simulation:
    """What lk.simulate returns. Its arrays have a row for each replication."""

    beta: pd.Series  # the truth
    y: np.ndarray
    estimates: pd.DataFrame
    r: np.ndarray  # the whitened residuals
    qr: QR
    kind: str = "classical"  # of standard error, unless another is asked for

    def se(self, kind: str | None = None) -> pd.DataFrame:
        """The standard errors that each replication reports: "classical", or "HC0" to "HC3"."""
        kind = kind or self.kind
        check_kind(kind, self.qr.leverage, range(len(self.qr.Q)))
        se = standard_errors(self.qr, self._squares, kind)
        if kind != "classical":
            se[:, rests_on(self.qr.R_inverse, lone_rows(self.qr))] = np.nan
        return pd.DataFrame(se, columns=self.beta.index)

    def coverage(self, kind: str | None = None, level: float = 0.95) -> pd.Series:
        """The share of replications whose t interval holds the true coefficient."""
        check_level(level)
        n, p = self.qr.Q.shape
        se = self.se(kind).to_numpy()
        truth = self.beta.to_numpy()
        lower, upper = interval(self.estimates.to_numpy(), se**2, n - p, level)
        share = np.mean((lower <= truth) & (truth <= upper), axis=0)
        return pd.Series(np.where(np.isnan(se[0]), np.nan, share), self.beta.index, name="coverage")

    def summary(self, kind: str | None = None, level: float = 0.95) -> pd.DataFrame:
        """For each coefficient: the truth, the estimates' mean and SD, the mean SE, coverage."""
        columns = {"true": self.beta, "mean": self.estimates.mean(), "sd": self.estimates.std()}
        columns |= {"mean_se": self.se(kind).mean(), "coverage": self.coverage(kind, level)}
        return pd.DataFrame(columns)

    @cached_property
    def _squares(self) -> np.ndarray:
        return self.r**2

    def __repr__(self) -> str:
        return f"{len(self.y)} replications, {self.kind} standard errors\n{self.summary()}"


def simulate(
    design: Any,
    errors: str = "normal",
    *,
    beta: Any = None,
    sd: Any = None,
    rho: float | None = None,
    shape: float = 5.0,
    weights: Any = None,
    covariance: Any = None,
    replications: int = 5000,
    seed: int = 0,
) -> Simulation:
    """Draw y = Xβ + ε again and again, and fit each draw.

    Parameters
    ----------
    design : Fit or n × p array
        X, with its column of ones. A fit is the truth, unless you say otherwise below: its β̂, its
        s, and its weights or covariance. Each draw is then fitted as it was.
    errors : str
        "normal", "laplace", "logistic", "t" or "skew-normal", with variance 1.
    beta : p numbers, optional
        The true coefficients: a fit's own, or else zero.
    sd : one number or n, optional
        The errors' standard deviations: a fit's own, or else 1.
    rho : float, optional
        Makes the errors AR(1), in place of a fit's own correlations.
    shape : float
        The degrees of freedom of t, or the slant of the skew-normal.
    weights, covariance : optional
        Fit each draw by WLS or by GLS. They don't change how the data are drawn.
    replications : int
        How many data sets to draw.
    seed : int
        Of the random draws.

    Returns
    -------
    Simulation
        With `estimates`, `y`, `r`, `se(kind)`, `coverage(kind)` and `summary(kind)`.

    References
    ----------
    Lessons 1, 4 and 5.

    Examples
    --------
    >>> fit = lk.ols("demand ~ usage", lk.load("electric"))
    >>> sim = lk.simulate(fit, sd=fit.X["usage"] / 1000, seed=1)
    >>> bool(sim.coverage("classical")["usage"] < sim.coverage("HC3")["usage"])
    True
    """
    own = Whitening()
    sigma = 1.0
    kind = "classical"
    if isinstance(design, Fit):
        check_can_repeat(design)
        own = design.whiten
        sigma = design.sigma
        kind = design.errors.kind
        beta = design.coef if beta is None else beta
        design = design.X
    X = as_floats(design, "entries of the design")
    if X.ndim != 2 or not X.size or not np.isfinite(X).all():
        raise LecturekitError(
            "The design must be a fit, or a matrix of finite numbers with a column for each "
            "coefficient: np.column_stack([np.ones(n), x])."
        )
    labels = pd.DataFrame(design if isinstance(design, pd.DataFrame) else X)
    n, p = X.shape
    index = labels.index
    names = labels.columns
    beta = np.zeros(p) if beta is None else one_each(beta, names, "beta", "column")
    sd = one_each(sigma * own.sd if sd is None else sd, index, "sd", "row")
    if (sd < 0).any():
        raise LecturekitError("A standard deviation can't be negative. Check sd.")
    check_whole("replications", replications, 1)
    check_seed(seed)
    if n <= p:
        raise LecturekitError(f"The design has {p} columns and only {n} rows. Give it more rows.")
    mend = f"Use fewer replications (at most {MAX_DRAWS // n:,}), or fewer rows."
    check_size(replications, n, "The simulation", mend, MAX_DRAWS)

    whiten = own
    if weights is not None or covariance is not None:
        whiten = whitening_for(weights, covariance, index)
    spelt = [str(name) for name in names]
    with full_rank(spelt, terms=spelt):
        qr = decompose(whiten(X))
    with within_memory("The simulation", "Use fewer replications or rows."):
        y = draw(errors, shape, rho or 0, (replications, n), seed)
        if isinstance(own, Cholesky) and rho is None:  # the fit's own correlations, at variance 1
            y = y @ own.L.T / own.sd
        y *= sd
        y += X @ beta
        whitened = whiten(y.T)
        estimates = pd.DataFrame(qr.solve(whitened).T, columns=names)
        r = qr.residuals(whitened).T
        return Simulation(pd.Series(beta, names), y, estimates, r, qr, kind)


def check_can_repeat(fit: Fit) -> None:
    """One QR serves every draw only if the fit learnt nothing but β and σ from y."""
    if fit.method == "MM" or fit.whiten.correlation or fit.errors.allows_correlation:
        raise LecturekitError(
            "A simulation can't repeat a resistant fit, an estimated correlation, or cluster or "
            "HAC errors. Simulate from the lk.ols fit, with rho= if you like, and fit each row "
            "of sim.y as you did the data."
        )


def draw(law: str, shape: float, rho: float, size: Size, seed: int) -> np.ndarray:
    """Errors with mean 0, variance 1 and correlation ρ^|i−j| along each row."""
    check_choice("error law", law, LAWS)
    check_between("shape", shape, 2 if law == "t" else -np.inf, np.inf, "5")
    check_between("rho", rho, -1, 1, "0.5")
    e = LAWS[law](np.random.default_rng(seed), size, shape)
    if rho:
        make_ar1(e, rho)
    return e


def whitening_for(weights: Any, covariance: Any, index: pd.Index) -> Whitening:
    """What each draw is fitted with, if it was asked for."""
    if weights is not None and covariance is not None:
        raise LecturekitError("Give weights (for WLS) or a covariance (for GLS), not both.")
    given = covariance if weights is None else weights
    if not isinstance(given, pd.Series | pd.DataFrame) and np.shape(given)[:1] != (len(index),):
        raise LecturekitError(
            f"The design has {len(index)} rows: for a fit, those that it used. Give the weights or "
            "the covariance as numbers for just those rows."
        )
    if weights is not None:
        w = read_weights(weights, index)
        check_weights(w, index, zero_allowed=False)
        return Weights(w)
    return Cholesky(cholesky(covariance, index))


def one_each(values: Any, labels: pd.Index, name: str, part: str) -> np.ndarray:
    """One number for all, or one for each label. A Series goes by its labels."""
    if isinstance(values, pd.Series):
        used = values[values.index.isin(labels)]  # it may have rows that the fit left out
        values = align(used, labels, name)
    numbers = as_floats(values, f"entries of {name}")
    if numbers.shape not in [(), (len(labels),)] or not np.isfinite(numbers).all():
        raise LecturekitError(
            f"{name} must be one finite number, or one for each {part} of the design "
            f"({len(labels)} in all)."
        )
    return np.broadcast_to(numbers, len(labels))
