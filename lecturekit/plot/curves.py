"""The data and the fit, on the response's own scale."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..errors import LecturekitError
from ..formula.transforms import Scale
from ..models.fit import Fit, check_fit
from ..models.predictors import numeric_predictors
from .horizontal import Horizontal, horizontal
from .points import (
    groups,
    label_extremes,
    scatter,
    surprise,
    words,
)
from .style import GREY, INK, RED, heading, panel


def fit(
    fit: Fit,
    against: Any = None,
    by: str | None = None,
    interval: str | None = None,
    extend: float | None = None,
    ax: Axes | None = None,
    title: str | None = None,
) -> Figure | None:
    """The response against a predictor, with the fit transformed back to the same scale.

    With one numeric predictor, and at most one factor, the fit is a curve for each level:
    `interval` shades its "confidence" or "prediction" band, and `extend` carries it out to that
    x. A larger model is drawn as observed against fitted, or as dashes if `against` is given.

    Parameters
    ----------
    fit : Fit
        What lk.ols, lk.wls or lk.gls returns.
    against : str, Series or array, optional
        A column, an expression or a value for each row: numbers, dates or a factor.
    by : str, optional
        A column of up to six levels, to colour the points by.
    interval : str, optional
        "confidence" or "prediction".
    extend : float, optional
        An x to carry the curve out to.
    ax : Axes, optional
        Draw there, and return nothing.
    title : str, optional
        In place of the usual title and hint.

    Returns
    -------
    Figure
        Which a notebook shows once.

    References
    ----------
    Lessons 1 and 3.

    Examples
    --------
    >>> model = lk.ols("log(city_distance) ~ log(engine_size) + fuel", lk.load("cars"))
    >>> figure = lk.plot.fit(model, interval="prediction")
    """
    check_fit(fit)
    predictors = fit.design.formula.predictors
    numeric = numeric_predictors(fit)
    others = [name for name in predictors if name not in numeric]
    if by is None and len(others) == 1 and fit.design.data[others[0]].nunique() <= 6:
        by = others[0]
    if against is None and len(numeric) == 1 and set(others) <= {by}:
        against = numeric[0]
    column = None if against is None or np.ndim(against) else str(against)
    is_curve = column in numeric and set(predictors) <= {column, by}
    if not is_curve and (interval or extend is not None):
        raise LecturekitError(
            "A band or an extension needs a fit that is a curve, with one numeric predictor and at "
            "most one factor. For this model, use lk.plot.effect or fit.predict."
        )
    scale = fit.scale
    y = scale.original
    y_hat = scale.back(fit.fitted.to_numpy())
    name = words(fit, scale.name)
    across = Horizontal(y_hat, f"fitted {name}") if against is None else horizontal(fit, against)
    x = across.x
    with panel(ax) as (figure, ax):
        scatter(ax, fit, x, y, by)
        if against is None:
            ax.axline((y.mean(), y.mean()), slope=1, color=GREY, linewidth=1)
        elif is_curve:
            for _, rows, colour, _ in groups(fit, by):
                grid = np.linspace(*span(x[rows], extend), 200)
                new = fit.design.data[rows].iloc[np.zeros(len(grid), dtype=int)][predictors]
                new = new.reset_index(drop=True).assign(**{str(column): grid})
                curve(ax, grid, new, fit, interval, colour if by else RED)
        else:
            ax.plot(x, y_hat, "_", color=INK, markeredgewidth=1)
        if extend is None:  # a reciprocal can run off to infinity; keep the data in view
            low, high = np.clip(ax.get_ylim(), y.min() - np.ptp(y) / 2, y.max() + np.ptp(y))
            ax.set_ylim(low, high)
        label_extremes(ax, fit, x, y, surprise(fit.standardized_residuals.to_numpy()))
        across.name_axes(ax, name)
        heading(ax, title or ("Observed against fitted" if against is None else "Data and fit"))
    return figure


def span(x: np.ndarray, extend: float | None) -> tuple[float, float]:
    reach = x if extend is None else np.append(x, extend)
    return reach.min(), reach.max()


def curve(
    ax: Axes, x: np.ndarray, new: pd.DataFrame, fit: Fit, interval: str | None, colour: str
) -> None:
    scale = fit.scale
    predicted = fit.predict(new, interval)
    ax.plot(x, scale.back(predicted["mean"].to_numpy()), color=colour)
    if interval:
        low, high = band(scale, predicted["lower"].to_numpy(), predicted["upper"].to_numpy())
        ax.fill_between(x, low, high, color=colour, alpha=0.13, linewidth=0)


def band(scale: Scale, lower: np.ndarray, upper: np.ndarray) -> np.ndarray:
    """An interval's ends on the original scale. An infinite one is put well out of sight."""
    y = scale.original
    below = y.min() - 10 * np.ptp(y)
    above = y.max() + 10 * np.ptp(y)
    return np.nan_to_num(scale.back_interval(lower, upper), nan=np.nan, neginf=below, posinf=above)
