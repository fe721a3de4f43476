"""One predictor's effect, on the response's own scale: the figure for a report."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..errors import LecturekitError, check_level
from ..estimators.prediction import interval
from ..formula.columns import spell
from ..models.fit import Fit, check_fit
from ..models.predictors import (
    averaged_rows,
    middle_of,
    partners_of,
    predictor_named,
    subsets,
    values_of,
)
from .curves import band
from .horizontal import Horizontal
from .points import BOXED, words
from .style import COLOURS, MARKERS, heading, panel

DASHES = ["-", "--", "-.", ":", (0, (5, 1, 1, 1, 1, 1)), (0, (1, 3))]


def effect(
    fit: Fit,
    predictor: str,
    by: str | None = None,
    level: float = 0.95,
    ax: Axes | None = None,
    title: str | None = None,
) -> Figure | None:
    """The fit against one predictor, with a confidence band, on the response's own scale.

    At each value, the fit is averaged over the other predictors as they are in the data, and is
    then transformed back. So for a transformed response it is a median.

    Parameters
    ----------
    fit : Fit
        The band uses its own covariance, classical or robust.
    predictor : str
        A column that the model uses: numbers, dates or a factor.
    by : str, optional
        Another, to draw a curve for each of its levels or quartiles. If the predictor interacts
        with just one other, that is the default.
    level : float
        The confidence level, between 0 and 1.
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
    Lesson 14. In R, `effects::predictorEffect`.

    Examples
    --------
    >>> fit = lk.ols("log(murder) ~ poverty + urban", lk.load("crime"))
    >>> figure = lk.plot.effect(fit, "poverty")
    """
    check_fit(fit)
    check_level(level)
    name = predictor_named(fit, predictor)
    x: Any = values_of(fit, name)
    scale = fit.scale
    by = partner(fit, name) if by is None else predictor_named(fit, by)
    curves = subsets(fit, name, by)
    if len(curves) > len(COLOURS):
        raise LecturekitError(
            f"{by} has {len(curves)} levels, and no more than {len(COLOURS)} can be "
            "told apart in one plot. Leave by= out, to average over them."
        )
    lines = {}
    unknown = False
    is_factor = isinstance(x, pd.Categorical)
    across = Horizontal(x, words(fit, name), [*map(spell, x.categories)] if is_factor else [])
    with panel(ax) as (figure, ax):
        for k, (label, setting, rows) in enumerate(curves):
            grid = x.categories if is_factor else np.linspace(x[rows].min(), x[rows].max(), 100)
            A = averaged_rows(fit, name, grid, setting)
            judged = A
            if np.isnan(fit.variance(A)).all():  # as with a dummy for each cluster
                judged = A - fit.design.X.mean(axis=0)
                unknown = True
            ends = interval(A @ fit.beta, fit.variance(judged), fit.df(judged), level)
            low, high = band(scale, *ends)
            y = scale.back(A @ fit.beta)
            colour = COLOURS[k]
            if is_factor:
                at = np.arange(len(grid)) + 0.12 * (k - (len(curves) - 1) / 2)
                ax.vlines(at, low, high, color=colour, linewidth=1.5)
                lines[label] = ax.plot(at, y, MARKERS[k], color=colour, markersize=7)[0]
            else:
                ax.fill_between(grid, low, high, color=colour, alpha=0.15, linewidth=0)
                lines[label] = ax.plot(grid, y, color=colour, linestyle=DASHES[k])[0]
                rug(ax, x[rows], colour)
        data = scale.original  # a reciprocal can run off to infinity
        ax.set_ylim(*np.clip(ax.get_ylim(), data.min() - np.ptp(data), data.max() + np.ptp(data)))
        if by:
            ax.legend(lines.values(), map(str, lines), title=words(fit, by), **BOXED)
        across.name_axes(ax, f"{middle_of(fit)} {words(fit, scale.name)}")
        hint = describe(fit, {name, by}, level, unknown)
        heading(ax, title or f"The effect of {name}", "" if title else hint)
    return figure


def partner(fit: Fit, name: str) -> str | None:
    """The one predictor that this one interacts with, if its curves can be told apart."""
    others = partners_of(fit, name)
    if len(others) != 1:
        return None
    values = values_of(fit, other := others.pop())
    is_crowded = isinstance(values, pd.Categorical) and len(values.categories) > len(COLOURS)
    return None if is_crowded else other


def rug(ax: Axes, x: np.ndarray, colour: str) -> None:
    """Ticks along the foot, to show where there are data."""
    shown = x if len(x) <= 400 else np.quantile(x, np.linspace(0, 1, 400), method="nearest")
    foot = ax.get_xaxis_transform()
    ax.plot(shown, np.full(len(shown), 0.015), "|", color=colour, alpha=0.5, transform=foot)


def describe(fit: Fit, shown: set[str | None], level: float, unknown: bool) -> str:
    kind = f" ({fit.cov_type})" if fit.errors.is_sandwich else ""
    sure = f"{100 * level:g}% confidence{kind}"
    if unknown:
        return f"{sure}, for the distance from the mean"
    if set(fit.design.formula.predictors) - shown:
        return f"other predictors averaged; {sure}"
    return sure
