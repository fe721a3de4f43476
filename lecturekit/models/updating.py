"""The same kind of fit again, with another formula or without some rows."""

from typing import Any
from warnings import catch_warnings

import numpy as np
import pandas as pd

from ..errors import LecturekitError
from ..formula.syntax import TOKEN, quote
from ..formula.terms import spelt
from .fit import Fit, check_fit
from .fitting import with_groups, with_series
from .inputs import Sample


def update(
    fit: Fit,
    formula: str | None = None,
    without: Any = None,
    *,
    ar: int | None = None,
    order: Any = None,
    groups: Any = None,
) -> Fit:
    """Fit again by the same method and with the same kind of errors, after a change.

    Parameters
    ----------
    fit : Fit
        Its weights are kept as they are. A correlation that was estimated is estimated again.
    formula : str, optional
        A new formula, in which a dot stands for that side of the old one: "log(.) ~ . + z".
    without : optional
        Rows to leave out: a label of the table's index, a list of them, or a truth value for each
        row. In a series they become gaps.
    ar, order : optional
        Autoregressive errors, as in lk.gls, for a fit by lk.ols or one that has them already.
    groups : optional
        A random intercept, as in lk.gls, for a fit by lk.ols or one that has one already.

    Returns
    -------
    Fit
        Which lk.regression_table can set beside the first.

    References
    ----------
    Lesson 3. In R, `update`.

    Examples
    --------
    >>> fit = lk.ols("demand ~ usage", lk.load("electric")).robust("HC3")
    >>> lk.update(fit, "sqrt(.) ~ .").cov_type
    'HC3'
    """
    check_fit(fit)
    if ar is not None and fit.method != "OLS" and not fit.whiten.timeline:
        raise LecturekitError(
            f"Autoregressive errors can't be added to this {fit.method} fit. Start from lk.ols; or "
            "to keep weights, use fit.robust('HAC')."
        )
    if groups is not None and (ar is not None or (fit.method != "OLS" and not fit.whiten.groups)):
        raise LecturekitError(
            "A random intercept can't be joined with weights, a series or a resistant fit. Start "
            "from lk.ols, or use fit.robust(cluster=...)."
        )
    formula = None if formula is None else with_dots_filled(fit, formula)
    spec = fit.spec.changed(formula, rows_named(fit.spec.sample, without))
    return fit.refit(with_groups(with_series(spec, ar, order), groups))


def rows_named(sample: Sample, without: Any) -> np.ndarray:
    """For each row used, whether it is to go. A row of the table that is out already stays out."""
    index = sample.table.index
    is_one_label = isinstance(without, tuple) and index.nlevels > 1
    if without is None:
        labels = []
    elif is_one_label or not pd.api.types.is_list_like(without):
        labels = [without]
    else:
        labels = list(without)
    if pd.api.types.infer_dtype(labels) == "boolean":
        return sample.column(without, "without").fillna(False).to_numpy(dtype=bool)
    if len(labels) > 2 and pd.Series(labels).isin([0, 1]).all():
        raise LecturekitError(
            "without= has only 0s and 1s, which would name the rows labelled 0 and 1. If they are "
            "flags, make them truth values: without=(flags == 1)."
        )
    gone = np.zeros(len(index), dtype=bool)
    for label in labels:
        try:
            with catch_warnings(action="ignore"):  # pandas would advise sorting a MultiIndex
                found = np.arange(len(index))[index.get_loc(label)]
        except (KeyError, TypeError, ValueError, pd.errors.InvalidIndexError):
            found = np.arange(0)
        if not np.size(found):
            raise LecturekitError(f"The fit has no row {label}. Name rows as its plots do.")
        gone[found] = True
    return gone[sample.kept]


def naming(more: np.ndarray, fit: Fit) -> str:
    """The code for `without`, for these rows of the fit and any that were left out before."""
    index = fit.spec.sample.table.index
    kept = fit.spec.sample.kept
    gone = ~kept & (fit.spec.n_dropped > 0)
    gone[kept] = more
    labels = index[gone].tolist()
    if index.is_unique and all(type(label) in (int, str) for label in labels):
        return repr(labels)
    return f"[k in {np.flatnonzero(gone).tolist()} for k in range(len(data))]"


def with_dots_filled(fit: Fit, formula: str) -> str:
    """As in R, a dot stands for the same side of the old formula."""
    if not isinstance(formula, str) or formula.count("~") != 1:
        return formula
    old = fit.design.formula
    new_left, new_right = (side.strip() for side in formula.split("~"))
    left = spelt(old.response)
    right = " + ".join(old.spelt_terms()) or "1"
    if new_left not in ("", ".") and left != quote(old.response.text):
        left = f"({left})"
    words = [token[0] for token in TOKEN.finditer(new_right)]
    needs_no_brackets = words[:2] in (["."], [".", "+"], [".", "-"])
    if not needs_no_brackets and len(old.spelt_terms()) > 1:
        right = f"({right})"

    def filled(side: str, text: str) -> str:
        return TOKEN.sub(lambda token: text if token[0] == "." else token[0], side)

    start = "0 + " if "." in words and not old.intercept else ""  # which no bracket may hold
    return f"{filled(new_left or '.', left)} ~ {start}{filled(new_right, right)}"
