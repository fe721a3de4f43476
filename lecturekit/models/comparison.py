"""Several fits in one table, with a mark on the figures that can't be compared."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from ..display import table
from ..errors import LecturekitError, check_between
from ..estimators.rounding import agree
from .fit import Fit, check_fit

ON_MODEL_SCALE = ["r_squared", "sigma", "deviance", "f_statistic"]


def compare(*fits: Fit, names: Sequence[str] | None = None, digits: int = 4) -> pd.DataFrame:
    """A row for each fit, shown to `digits` significant digits.

    A column's name ends in * when its figures aren't on one scale, and a note says why.

    Parameters
    ----------
    fits : Fit
        One or more.
    names : list of str, optional
        For the rows, in place of the formulas.
    digits : int
        The significant digits to show.

    Returns
    -------
    DataFrame
        A row for each fit.

    References
    ----------
    Lesson 3. In R, `broom::glance` of each fit.

    Examples
    --------
    >>> electric = lk.load("electric")
    >>> fits = [lk.ols(f"{y} ~ usage", electric) for y in ["demand", "log(demand)"]]
    >>> list(lk.compare(*fits))
    ['n', 'p', 'r_squared_original', 'r_squared*', 'sigma*', 'deviance*', 'f_statistic*']
    """
    check_named_fits(fits, names, "compare")
    check_between("digits", digits, 0, 17, "4")
    result = pd.concat([fit.glance() for fit in fits]).loc[:, :"f_statistic"]
    result.index = list(names) if names is not None else [describe(fit) for fit in fits]
    marked, reason = incomparable(fits)
    result = result.rename(columns={name: name + "*" for name in marked})
    notes = [f"* Not comparable across all these fits: {reason}."] if marked else []
    if any(np.isnan(fit.r_squared_original) for fit in fits):
        notes.append(
            "R² on the original scale is missing where a fitted value can't be transformed back."
        )
    return table(result, "", notes, int(digits))


def check_named_fits(fits: Sequence[Fit], names: Sequence[str] | None, function: str) -> None:
    check_fit(*fits)
    if not fits or (names is not None and len(names) != len(fits)):
        raise LecturekitError(
            "Give one or more fits, and a name for each if any: "
            f"lk.{function}(a, b, names=['a', 'b'])."
        )


def describe(fit: Fit) -> str:
    extras = [e for e in (fit.method, fit.cov_type) if e not in ("OLS", "classical")]
    return fit.formula + (f" ({', '.join(extras)})" if extras else "")


def incomparable(fits: Sequence[Fit]) -> tuple[list[str], str]:
    """The figures of `glance` that aren't on one scale in all these fits, and why."""
    first = fits[0]
    if not same_values([fit.scale.original for fit in fits]):
        return ["r_squared_original", *ON_MODEL_SCALE], "the fits have different rows or responses"
    if not same_values([fit.design.y for fit in fits]):
        return ON_MODEL_SCALE, "the responses are on different scales"
    is_mixed = len(fits) > 1 and any(fit.method == "MM" for fit in fits)
    if is_mixed or not all(first.whiten.same_as(fit.whiten) for fit in fits):
        return ON_MODEL_SCALE, "the fits weight the rows differently"
    if len({fit.design.formula.intercept for fit in fits}) > 1:
        return ["r_squared", "f_statistic"], "without an intercept they measure from zero"
    return [], ""


def same_values(columns: list[np.ndarray]) -> bool:
    """In any order."""
    return all(agree(np.sort(columns[0]), np.sort(column)) for column in columns)
