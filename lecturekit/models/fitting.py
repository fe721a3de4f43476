"""Ordinary, weighted and generalized least squares, from a formula and a table."""

from dataclasses import replace
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd

from ..errors import LecturekitError, check_between, check_size, within_memory
from ..estimators.generalized import ar1_correlation
from ..formula.arithmetic import Rows
from ..formula.syntax import parse
from .correlated import Autoregression, RandomIntercept
from .fit import Fit, solve
from .inputs import check_weights, cholesky, read_weights
from .specification import Specification, read, specify
from .timeline import read_timeline
from .units import read_groups
from .whitening import Cholesky, Weights

MAX_ORDER = 24


def ols(formula: str, data: pd.DataFrame) -> Fit:
    """Ordinary least squares, β̂ = (XᵀX)⁻¹Xᵀy, for errors with var(ε) = σ²I.

    Parameters
    ----------
    formula : str
        In R's notation, such as "log(y) ~ x + g".
    data : DataFrame or dict of columns
        Rows with a missing value in a column that is used are left out.

    Returns
    -------
    Fit
        Its coefficients, diagnostics, predictions and tables.

    References
    ----------
    Lesson 1. In R, `lm`.

    Examples
    --------
    >>> fit = lk.ols("dc_output ~ I(1/wind_speed)", lk.load("windmill"))
    >>> fit.coef.round(3).tolist()
    [2.979, -6.935]
    """
    return solve(specify(*read(formula, data)))


def wls(formula: str, data: pd.DataFrame, weights: Any) -> Fit:
    """Weighted least squares, β̂ = (XᵀWX)⁻¹XᵀWy, for errors with var(εᵢ) = σ²/wᵢ.

    Parameters
    ----------
    formula : str
        In R's notation, such as "log(y) ~ x + g".
    data : DataFrame or dict of columns
        Rows with a missing value in a column that is used are left out.
    weights : str, array or Series
        An expression in the columns, an array in the order of the rows, or a Series with their
        index. A row whose weight is zero or missing is left out.

    Returns
    -------
    Fit
        Its coefficients, diagnostics, predictions and tables.

    References
    ----------
    Lessons 9 and 10. In R, `lm(weights=)`.

    Examples
    --------
    >>> fit = lk.wls("demand ~ usage", lk.load("electric"), weights="1/usage")
    >>> fit.coef.round(5).tolist()
    [-0.66424, 0.00354]
    """
    rule = parse(weights) if isinstance(weights, str) else None
    model, data, keep = read(formula, data, rule.columns if rule else ())
    memory: dict = {}
    if rule:
        w = Rows(data[keep], memory).numbers(rule)
    else:
        w = read_weights(weights, data.index, keep)
        keep[keep] = ~np.isnan(w)
        w = w[~np.isnan(w)]
    check_weights(w, data.index[keep])
    if not w.any():
        raise LecturekitError("Every weight is zero or missing. Give the rows positive weights.")
    keep[keep] = w > 0
    spec = specify(model, data, keep, memory)
    n_zero = int(np.sum(w == 0))
    return solve(replace(spec, whiten=Weights(w[w > 0]), weight_rule=rule, n_zero_weight=n_zero))


def gls(
    formula: str,
    data: pd.DataFrame,
    covariance: Any = None,
    *,
    ar: int | None = None,
    order: Any = None,
    groups: Any = None,
) -> Fit:
    """Generalized least squares, β̂ = (XᵀV⁻¹X)⁻¹XᵀV⁻¹y, for errors with var(ε) = σ²V.

    Give V as `covariance`, or have it estimated by REML, with `ar` or with `groups`.

    Parameters
    ----------
    formula : str
        In R's notation, such as "log(y) ~ x + g".
    data : DataFrame or dict of columns
        Rows with a missing value in a column that is used are left out.
    covariance : n × n array or DataFrame, optional
        V: symmetric, positive definite, and with a row for each row of the data.
    ar : int, optional
        The order p of autoregressive errors. A row that is left out stays a gap in the series.
    order : str, array or Series, optional
        Each row's time, for `ar`, as numbers or dates. "rank(day)" takes each day as one step
        after the last. By default, the rows are consecutive.
    groups : str, array or Series, optional
        Rows of one group have equal correlation, as a random intercept gives them.

    Returns
    -------
    Fit
        Its coefficients, diagnostics, predictions and tables.

    References
    ----------
    Lessons 11 and 15. In R, `nlme::gls` with `corARMA` or `corCompSymm`.

    Examples
    --------
    >>> fit = lk.gls("flow ~ year", lk.load("nile"), ar=1)
    >>> fit.correlation.round(2).to_dict()
    {'rho': 0.4}
    """
    if sum(option is not None for option in (covariance, ar, groups)) != 1:
        raise LecturekitError(
            "Say in one way how the errors are correlated: ar=1 for a series, groups='school' for "
            "rows in groups, or covariance=V. For a series within each group, use groups=, and "
            "then fit.robust(cluster=...), which allows for any correlation within them."
        )
    model, data, keep = read(formula, data)
    spec = with_series(specify(model, data, keep), ar, order)
    if covariance is not None:
        mend = "Use ar= or groups=, which need no such matrix, or lk.wls if V is diagonal."
        check_size(len(data), len(data), "The covariance", mend)
        with within_memory("The covariance", mend):
            spec = replace(spec, whiten=Cholesky(cholesky(covariance, data.index, keep)))
    return solve(with_groups(spec, groups))


def with_groups(spec: Specification, groups: Any) -> Specification:
    """With a random intercept, if there are groups."""
    if groups is None:
        return spec
    return replace(spec, whiten=RandomIntercept(groups=read_groups(groups, spec.sample, "groups")))


def with_series(spec: Specification, ar: int | None, order: Any) -> Specification:
    """With the autoregressive errors that `ar` and `order` ask for, if they ask for any."""
    if ar is None:
        if order is not None:
            raise LecturekitError("order= gives the times of a series, so it needs ar=1 as well.")
        return spec
    if not (isinstance(ar, Integral) and 1 <= ar <= MAX_ORDER):
        raise LecturekitError(
            f"ar is the order of the autoregression, from 1 to {MAX_ORDER}, not {ar!r}. Its "
            "correlation is estimated; to fix that, pass covariance=lk.ar1(len(data), rho)."
        )
    timeline = read_timeline(order, spec.sample, spec.whiten.timeline)
    return replace(spec, whiten=Autoregression(timeline=timeline, order=int(ar)))


def ar1(n: int, rho: float) -> np.ndarray:
    """The n × n correlation matrix of first-order autoregressive errors, Vᵢⱼ = ρ^|i−j|.

    Parameters
    ----------
    n : int
        The number of rows.
    rho : float
        The correlation of neighbours, between −1 and 1.

    Returns
    -------
    n × n array
        To pass to lk.gls.

    References
    ----------
    Lesson 11. In R, `nlme::corAR1`.

    Examples
    --------
    >>> lk.ar1(3, 0.5)[0].tolist()
    [1.0, 0.5, 0.25]
    """
    if not isinstance(n, Integral) or n < 1:
        raise LecturekitError(f"n is the number of rows, not {n!r}. Write lk.ar1(len(data), rho).")
    check_between("rho", rho, -1, 1, "0.5")
    check_size(n, n, "The correlation matrix", "Use a shorter series.")
    with within_memory("The correlation matrix", "Use a shorter series."):
        return ar1_correlation(int(n), float(rho))
