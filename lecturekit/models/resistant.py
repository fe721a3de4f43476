"""A fit that a clump of outliers can't pull."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ..errors import LecturekitError, check_seed, rows
from ..estimators import resistant as estimator
from ..estimators.least_squares import decompose
from ..estimators.weighted import whiten_by_weights
from .fit import Fit, check_fit
from .inputs import full_rank
from .specification import Specification, read, specify

TRIES = 1000  # of random starts. With a third of the rows bad and p = 10, about 17 are clean.
MOST_COEFFICIENTS = 100  # beyond which hardly any random start is clean, and each is slow
SET_ASIDE = 0.1  # a weight below this is nearly none


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class ResistantFit(Fit):
    """Its `qr` and `r` are those of the last weighted fit. Its weights aren't 1/variance."""

    u: np.ndarray  # the residuals over s
    s: float
    seed: int

    def refit(self, spec: Specification, quickly: bool = False) -> Fit:
        return fit_resistant(spec, self.seed, TRIES // 10 if quickly else TRIES)

    @property
    def method(self) -> str:
        return "MM"

    @property
    def weights(self) -> pd.Series:
        """From 1, for a row on the fit, to 0 for a row that had no say in it."""
        return self._by_row(estimator.bisquare_weights(self.u, estimator.LENIENT), "weight")

    @property
    def set_aside(self) -> np.ndarray:
        return self.weights.to_numpy() < SET_ASIDE

    @property
    def sigma(self) -> float:
        return self.s

    @property
    def _r_tilde(self) -> np.ndarray:
        return np.where(self.qr.leverage == 1, np.nan, self.u)

    @property
    def _r_fitted(self) -> np.ndarray:
        return self._r_tilde * np.sqrt(self.weights.to_numpy())

    def _studentized(self, r_tilde: np.ndarray) -> np.ndarray:
        return r_tilde  # no one row inflates a resistant s

    @cached_property
    def meat(self) -> np.ndarray:
        return self.s**2 * estimator.variance_factor(self.u, self.p) * np.eye(self.p)

    @property
    def aic(self) -> float:
        return np.nan  # it maximizes no likelihood

    def robust(
        self, kind: str = "HC3", cluster: Any = None, lags: Any = None, order: Any = None
    ) -> Fit:
        raise LecturekitError(
            "The sandwiches are for least squares. For a resistant fit, lk.bootstrap(fit) allows "
            "for unequal variances, and lk.bootstrap(fit, cluster=...) for groups."
        )

    @property
    def notes(self) -> list[str]:
        notes = ["s is the resistant scale, and R² is weighted."]
        if len(aside := self.design.data.index[self.set_aside]):
            notes.append(f"Weight below {SET_ASIDE} ({len(aside)} in all): {rows(aside)}.")
        return notes


def resistant(formula: str, data: pd.DataFrame, seed: int = 0) -> Fit:
    """The MM-estimate, which follows the bulk of the rows, even if outliers hide one another.

    Parameters
    ----------
    formula : str
        In R's notation, such as "log(y) ~ x + g".
    data : DataFrame or dict of columns
        Rows with a missing value in a column that is used are left out.
    seed : int
        Of the random search for a start.

    Returns
    -------
    Fit
        Its `weights` show which rows it set aside. That is a reason to check them, not to delete.

    References
    ----------
    Lesson 16. In R, `MASS::rlm(method="MM")`.

    Examples
    --------
    >>> fit = lk.resistant("murder ~ poverty", lk.load("crime"))
    >>> int(fit.weights.idxmin())
    8
    """
    check_seed(seed)
    return fit_resistant(specify(*read(formula, data)), seed, TRIES)


def fit_resistant(spec: Specification, seed: int, tries: int) -> ResistantFit:
    design = spec.design
    X = design.X
    y = design.y
    if X.shape[1] > MOST_COEFFICIENTS:
        raise LecturekitError(
            f"The model has {X.shape[1]} coefficients, and a resistant fit can search among "
            f"{MOST_COEFFICIENTS} at most. Merge levels or use fewer terms; or fit by lk.ols, and "
            "look at its studentized_residuals."
        )
    if len(y) < 2 * X.shape[1]:
        raise LecturekitError(
            f"With {len(y)} rows for {X.shape[1]} coefficients, a fit can pass through more than "
            "half of them whichever are bad. A resistant fit needs at least two rows for each "
            "coefficient, and is better with five. Use fewer terms."
        )
    with full_rank(design.names, design.terms):
        plain = decompose(X)
        b, s = estimator.mm_estimate(plain.Q, y, seed, tries)
        beta = plain.R_inverse @ b
        if s <= 2 * estimator.smallest_scale(y):
            raise LecturekitError(
                "More than half the rows lie exactly on one fit, as they can when "
                f"{design.formula.response.text} takes only a few values. A resistant fit would "
                "call all the others outliers, and give no standard error. Use lk.ols."
            )
        u = (y - X @ beta) / s
        w = estimator.never_zero(estimator.bisquare_weights(u, estimator.LENIENT), u)
        qr = decompose(whiten_by_weights(X, w))
    r = whiten_by_weights(s * u, w)
    return ResistantFit(spec, qr, beta, r, u=u, s=s, seed=seed)


def check_independent(fit: Fit, what: str) -> None:
    """For what rests on the residuals alone, and so can make no use of a sandwich."""
    if fit.errors.allows_correlation and not fit.whiten.correlation:
        how = "groups=..." if fit.errors.groups else "ar=1"
        raise LecturekitError(
            f"{what} assumes independent errors, and can't use {fit.cov_type} errors, so it would "
            f"be too sure of itself. Pass a fit that whitens them: lk.gls(formula, data, {how})."
        )


def check_least_squares(fit: Fit, what: str, mend: str = "Pass a fit by lk.ols.") -> None:
    check_fit(fit)
    if fit.method == "MM":
        raise LecturekitError(f"{what} is for least squares, and this is a resistant fit. {mend}")
