"""How much each term's variance is inflated by its likeness to the others."""

import pandas as pd

from ..errors import LecturekitError
from ..estimators.several import variance_inflation
from .fit import Fit, check_fit


def vif(fit: Fit) -> pd.Series:
    """The variance inflation factor, 1/(1 − R²) from regressing a predictor on all the others.

    For a term with q columns, such as a factor, it is the generalized form: its q-th root is
    comparable with an ordinary one.

    Parameters
    ----------
    fit : Fit
        With an intercept. For a weighted or generalized fit, the predictors are the whitened ones.

    Returns
    -------
    Series
        A value for each term: 1 if it is uncorrelated with the rest.

    References
    ----------
    Lesson 14. In R, `car::vif`.

    Examples
    --------
    >>> fit = lk.ols("city_distance ~ engine_size + curb_weight", lk.load("cars"))
    >>> lk.vif(fit).round(1).tolist()
    [3.6, 3.6]
    """
    check_fit(fit)
    if not fit.design.formula.intercept or fit.p == 1:
        raise LecturekitError(
            "Variance inflation compares predictors about their means, so the model needs an "
            "intercept and a predictor. Put them in."
        )
    R = fit.qr.R[1:, 1:]  # what the intercept leaves
    R_inverse = fit.qr.R_inverse[1:, 1:]
    columns = fit.design.columns_by_term()
    found = {term: variance_inflation(R, R_inverse, own[1:]) for term, own in columns.items()}
    return pd.Series(found, name="vif")
