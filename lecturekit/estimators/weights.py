"""Weights and covariances as the user gives them, matched to the rows of the data."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import linalg

from ..errors import LecturekitError, rows


def as_floats(values: Any, what: str) -> np.ndarray:
    """A copy of `values` as floats, with NaN for any that is missing."""
    try:
        if isinstance(values, pd.Series | pd.DataFrame):
            values = values.to_numpy(dtype=float, na_value=np.nan)
        return np.array(values, dtype=float)
    except (TypeError, ValueError) as error:
        raise LecturekitError(f"The {what} must be numbers: {error}. Convert them.") from None


def align(weights: Any, index: pd.Index, needed: np.ndarray) -> np.ndarray:
    """A weight for each row: a Series goes by its index, anything else by position."""
    if isinstance(weights, pd.Series) and not weights.index.equals(index):
        wanted = index[needed]
        if not weights.index.equals(wanted):
            if not (weights.index.is_unique and wanted.is_unique):
                raise LecturekitError(
                    "The weights have another index than the data, and its labels repeat, so they "
                    "can't be matched. Pass weights.to_numpy() to match them by position."
                )
            if len(absent := wanted[~wanted.isin(weights.index)]):
                raise LecturekitError(
                    f"The weights have no entry for {rows(absent)}. Give them the data's index, "
                    "or pass weights.to_numpy() to match them by position."
                )
            weights = weights.reindex(wanted)
        w = np.full(len(index), np.nan)
        w[needed] = as_floats(weights, "weights")
        return w
    w = as_floats(weights, "weights")
    if w.shape != (len(index),):
        raise LecturekitError(
            f"The weights have shape {w.shape}, and the data have {len(index)} rows. Give one "
            "weight for each row, incomplete ones included, or an expression such as '1/x'."
        )
    return w


def check_weights(w: np.ndarray, index: pd.Index, zero_allowed: bool = True) -> None:
    bad = ~np.isfinite(w) | (w < 0 if zero_allowed else w <= 0)
    if bad.any():
        raise LecturekitError(
            f"The weight is {w[bad][0]:g} in {rows(index[bad])}. A weight is the reciprocal of a "
            "variance, so it must be positive and finite. Correct the weights or drop such rows."
        )


def cholesky(covariance: Any, index: pd.Index, keep: np.ndarray) -> np.ndarray:
    """L with LLᵀ = V, for the rows to keep. A DataFrame goes by its labels."""
    n = len(index)
    if isinstance(covariance, pd.DataFrame) and not all(map(index.equals, covariance.axes)):
        if not all(a.is_unique and index.isin(a).all() for a in [index, *covariance.axes]):
            raise LecturekitError(
                "The covariance's labels aren't those of the data's rows. Label both its axes "
                "with the data's index, or pass covariance.to_numpy() to go by position."
            )
        covariance = covariance.loc[index, index]
    V = as_floats(covariance, "covariances")
    if V.shape != (n, n):
        raise LecturekitError(
            f"The covariance has shape {V.shape}, and the data have {n} rows. Give an {n} × {n} "
            "matrix, incomplete rows included. For variances alone, use lk.wls with 1/variance."
        )
    V = V if keep.all() else V[np.ix_(keep, keep)]
    if not np.isfinite(V).all():
        raise LecturekitError("The covariance has missing or infinite entries. Fill them in.")
    sd = np.sqrt(np.abs(V.diagonal()))
    if any(np.any(np.abs(V[i] - V[:, i]) > 1e-8 * sd[i] * sd) for i in range(len(V))):
        raise LecturekitError(
            "The covariance isn't symmetric. Give the whole matrix V; if you have its "
            "triangular factor L, that is L @ L.T."
        )
    try:
        L = linalg.cholesky(V, lower=True, overwrite_a=True, check_finite=False)
        if np.all(L.diagonal() > 1e-6 * sd):  # rounding can let a singular matrix through
            return L
    except linalg.LinAlgError:
        pass
    raise LecturekitError(
        "The covariance isn't positive definite: it gives some combination of the errors a "
        "variance of zero or less. Check for a zero variance or a correlation of ±1 or beyond."
    )
