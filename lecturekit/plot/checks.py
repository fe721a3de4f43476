"""Residual plots. Each panel checks one assumption and says what to look for."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from scipy import special

from ..errors import LecturekitError
from ..estimators.diagnostics import normal_quantiles, qq_band
from ..estimators.resistant import LENIENT
from ..models.fit import Fit, check_fit
from .horizontal import horizontal
from .points import groups, label_extremes, scatter, surprise
from .style import GREY, heading, name_axes, panel, panels

RESIDUAL = "standardized residual"


def diagnostics(fit: Fit, by: str | None = None) -> Figure:
    """Four panels: the mean, the variance, normality and influence. `by` colours by a column.

    Parameters
    ----------
    fit : Fit
        What lk.ols, lk.wls or lk.gls returns.
    by : str, optional
        A column of up to six levels, to colour the points by.

    Returns
    -------
    Figure
        Which a notebook shows once.

    References
    ----------
    Lesson 2. In R, `plot(fit)`.

    Examples
    --------
    >>> figure = lk.plot.diagnostics(lk.ols("demand ~ usage", lk.load("electric")))
    """
    standardized(fit)  # any refusal comes before there is a figure
    groups(fit, by)
    figure, axes = panels(2, 2)
    residuals(fit, by=by, ax=axes[0, 0])
    spread(fit, by=by, ax=axes[0, 1])
    qq(fit, by=by, ax=axes[1, 0])
    influence(fit, by=by, ax=axes[1, 1])
    for ax in axes.flat[1:]:
        if ax.get_legend():
            ax.get_legend().remove()
    if (legend := axes[0, 0].get_legend()) and len(legend.texts) == 2:
        legend.set_loc("lower right")  # beside the title, where it can hide no point
        legend.set(bbox_to_anchor=(1.02, 0.97), frame_on=False, in_layout=False)
        legend.borderaxespad = 0
    return figure


def residuals(
    fit: Fit,
    against: Any = None,
    by: str | None = None,
    ax: Axes | None = None,
    title: str | None = None,
) -> Figure | None:
    """Standardized residuals against the fitted values or a column, with their trend.

    Parameters
    ----------
    fit : Fit
        What lk.ols, lk.wls or lk.gls returns.
    against : str, Series or array, optional
        A column, an expression or a value for each row: numbers, dates or a factor.
    by : str, optional
        A column of up to six levels, to colour the points by.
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
    Lesson 2.
    """
    r = standardized(fit)
    across = horizontal(fit, against)
    with panel(ax) as (figure, ax):
        ax.axhline(0, color=GREY, linewidth=0.8)
        scatter(ax, fit, across.x, r, by)
        across.draw_trend(ax, of_the_bulk(fit, r))
        ax.update_datalim([(0, -3), (0, 3)], updatex=False)  # small residuals should look small
        ax.autoscale_view()
        label_extremes(ax, fit, across.x, r, surprise(r))
        across.name_axes(ax, RESIDUAL)
        heading(ax, title or "Mean", "" if title else "should be a level band about zero")
    return figure


def spread(
    fit: Fit,
    against: Any = None,
    by: str | None = None,
    ax: Axes | None = None,
    title: str | None = None,
) -> Figure | None:
    """The size of the standardized residuals against the fitted values or a column.

    Parameters
    ----------
    fit : Fit
        What lk.ols, lk.wls or lk.gls returns.
    against : str, Series or array, optional
        A column, an expression or a value for each row: numbers, dates or a factor.
    by : str, optional
        A column of up to six levels, to colour the points by.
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
    Lessons 2 and 5.
    """
    size = np.abs(standardized(fit))
    across = horizontal(fit, against)
    with panel(ax) as (figure, ax):
        scatter(ax, fit, across.x, size, by)
        across.draw_trend(ax, of_the_bulk(fit, size))
        ax.set_ylim(bottom=-0.05)
        label_extremes(ax, fit, across.x, size, surprise(size))
        across.name_axes(ax, f"|{RESIDUAL}|")
        heading(ax, title or "Variance", "" if title else "the trend should be flat")
    return figure


def qq(
    fit: Fit, by: str | None = None, ax: Axes | None = None, title: str | None = None
) -> Figure | None:
    """Ordered standardized residuals against the quantiles that normal errors would give.

    Parameters
    ----------
    fit : Fit
        What lk.ols, lk.wls or lk.gls returns.
    by : str, optional
        A column of up to six levels, to colour the points by.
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
    Lessons 2 and 4.
    """
    r = standardized(fit)
    order = np.argsort(r)[: np.isfinite(r).sum()]
    expected = np.full(fit.n, np.nan)
    expected[order] = normal_quantiles(len(order))
    with panel(ax) as (figure, ax):
        qq_guides(ax, len(order))
        scatter(ax, fit, expected, r, by)
        label_extremes(ax, fit, expected, r, surprise(r))
        heading(ax, title or "Normality", "" if title else "nearly all should lie in the band")
    return figure


def influence(
    fit: Fit, by: str | None = None, ax: Axes | None = None, title: str | None = None
) -> Figure | None:
    """Standardized residuals against leverage, with the curves where Cook's distance is ½ and 1.

    Parameters
    ----------
    fit : Fit
        What lk.ols, lk.wls or lk.gls returns.
    by : str, optional
        A column of up to six levels, to colour the points by.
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
    Lesson 2.
    """
    r = standardized(fit)
    h = fit.leverage.to_numpy()
    if fit.method == "MM":
        return outlier_map(fit, by, ax, title)
    with panel(ax) as (figure, ax):
        ax.axhline(0, color=GREY, linewidth=0.8)
        scatter(ax, fit, h, r, by)
        right = min(1.12 * h[np.isfinite(r)].max(), 1)
        top = max(3, 1.1 * np.nanmax(np.abs(r)))
        ax.set(xlim=(0, right), ylim=(-top, top))
        ax.locator_params(axis="x", nbins=4)  # small leverages make long labels
        cook_contours(ax, fit.p, right)
        cook = fit.cooks_distance.to_numpy()
        label_extremes(ax, fit, h, r, cook - max(4 / fit.n, np.nanmax(cook) / 4))
        name_axes(ax, "leverage", RESIDUAL)
        hint = f"largest Cook's distance {np.nanmax(cook):.2f} (dotted ½, dashed 1)"
        heading(ax, title or "Influence", "" if title else hint)
    return figure


def outlier_map(fit: Fit, by: str | None, ax: Axes | None, title: str | None) -> Figure | None:
    """A rejected row has no leverage left, so show how far its x is from the rows that count."""
    r = standardized(fit)
    distance = np.sum((fit.design.X @ fit.qr.R_inverse) ** 2, axis=1)
    with panel(ax) as (figure, ax):
        for edge in (-LENIENT, LENIENT):
            ax.axhline(edge, color=GREY, linestyle="--", linewidth=1)
        ax.axhline(0, color=GREY, linewidth=0.8)
        scatter(ax, fit, distance, r, by)
        label_extremes(ax, fit, distance, r, surprise(r))
        name_axes(ax, "leverage, were the row to count", RESIDUAL)
        heading(ax, title or "Influence", "" if title else "rows beyond the dashes have no weight")
    return figure


def cook_contours(ax: Axes, p: int, right: float) -> None:
    h = np.linspace(right / 100, right, 100)
    for distance, dashes in [(0.5, ":"), (1, "--")]:
        r = np.sqrt(distance * p * (1 - h) / h)
        ax.plot(h, r, h, -r, color=GREY, linestyle=dashes, linewidth=1)


def qq_guides(ax: Axes, n: int) -> None:
    """The diagonal, and where each ordered value of a normal sample falls 95% of the time.

    Residuals have been centred and scaled, so they stay inside more often than that.
    """
    x = np.linspace(1, -1, 80) * normal_quantiles(n)[0]
    low, high = qq_band(n * special.ndtr(x) + 0.5, n)
    ax.fill_between(x, low, high, color=GREY, alpha=0.18, linewidth=0)
    ax.plot(x, x, color=GREY, linewidth=0.8)
    name_axes(ax, "normal quantile", RESIDUAL)


def of_the_bulk(fit: Fit, y: np.ndarray) -> np.ndarray:
    """Without the rows that a resistant fit set aside, which would bend a trend."""
    return np.where(fit.set_aside, np.nan, y)


def standardized(fit: Fit) -> np.ndarray:
    check_fit(fit)
    if fit.exact:
        raise LecturekitError(
            "The model fits exactly, so there are no residuals to plot. "
            "Check that no predictor was computed from the response."
        )
    return fit.standardized_residuals.to_numpy()
