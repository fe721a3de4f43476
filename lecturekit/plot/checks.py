"""Residual plots. Each panel checks one assumption and says what to look for."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from scipy import special

from ..errors import LecturekitError
from ..estimators.fit import Fit, check_fit
from .points import (
    column_values,
    fitted_words,
    groups,
    label_extremes,
    scatter,
    surprise,
    trend,
    words,
)
from .style import GREY, INK, heading, name_axes, panel, panels

RESIDUAL = "standardized residual"


def diagnostics(fit: Fit, by: str | None = None) -> Figure:
    """Four panels: the mean, the variance, normality and influence. `by` colours by a column.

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
    return figure


def residuals(
    fit: Fit,
    against: str | None = None,
    by: str | None = None,
    ax: Axes | None = None,
    title: str | None = None,
) -> Figure | None:
    """Standardized residuals against the fitted values or a column, with their trend."""
    r, (x, x_words) = standardized(fit), horizontal(fit, against)
    with panel(ax) as (figure, ax):
        ax.axhline(0, color=GREY, linewidth=0.8)
        scatter(ax, fit, x, r, by)
        ax.plot(*trend(x, r), color=INK, linewidth=1.3)
        ax.update_datalim([(0, -3), (0, 3)], updatex=False)  # small residuals should look small
        ax.autoscale_view()
        label_extremes(ax, fit, x, r, surprise(r))
        name_axes(ax, x_words, RESIDUAL)
        heading(ax, title or "Mean", "" if title else "should be a level band about zero")
    return figure


def spread(
    fit: Fit,
    against: str | None = None,
    by: str | None = None,
    ax: Axes | None = None,
    title: str | None = None,
) -> Figure | None:
    """The size of the standardized residuals against the fitted values or a column."""
    size, (x, x_words) = np.abs(standardized(fit)), horizontal(fit, against)
    with panel(ax) as (figure, ax):
        scatter(ax, fit, x, size, by)
        ax.plot(*trend(x, size), color=INK, linewidth=1.3)
        ax.set_ylim(bottom=-0.05)
        label_extremes(ax, fit, x, size, surprise(size))
        name_axes(ax, x_words, f"|{RESIDUAL}|")
        heading(ax, title or "Variance", "" if title else "the trend should be flat")
    return figure


def qq(
    fit: Fit, by: str | None = None, ax: Axes | None = None, title: str | None = None
) -> Figure | None:
    """Ordered standardized residuals against the quantiles that normal errors would give."""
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
    """Standardized residuals against leverage, with the curves where Cook's distance is ½ and 1."""
    r, h = standardized(fit), fit.leverage.to_numpy()
    with panel(ax) as (figure, ax):
        ax.axhline(0, color=GREY, linewidth=0.8)
        scatter(ax, fit, h, r, by)
        right, top = min(1.12 * h[np.isfinite(r)].max(), 1), max(3, 1.1 * np.nanmax(np.abs(r)))
        ax.set(xlim=(0, right), ylim=(-top, top))
        ax.locator_params(axis="x", nbins=4)  # small leverages make long labels
        cook_contours(ax, fit.p, right)
        cook = fit.cooks_distance.to_numpy()
        label_extremes(ax, fit, h, r, cook - max(4 / fit.n, np.nanmax(cook) / 4))
        name_axes(ax, "leverage", RESIDUAL)
        hint = f"largest Cook's distance {np.nanmax(cook):.2f} (dotted ½, dashed 1)"
        heading(ax, title or "Influence", "" if title else hint)
    return figure


def cook_contours(ax: Axes, p: int, right: float) -> None:
    h = np.linspace(right / 100, right, 100)
    for distance, dashes in [(0.5, ":"), (1, "--")]:
        r = np.sqrt(distance * p * (1 - h) / h)
        ax.plot(h, r, h, -r, color=GREY, linestyle=dashes, linewidth=1)


def normal_quantiles(n: int) -> np.ndarray:
    return special.ndtri((np.arange(n) + 0.5) / n)


def qq_guides(ax: Axes, n: int) -> None:
    """The diagonal, and where each ordered value of a normal sample falls 95% of the time.

    Residuals have been centred and scaled, so they stay inside more often than that.
    """
    x = np.linspace(1, -1, 80) * normal_quantiles(n)[0]
    rank = n * special.ndtr(x) + 0.5
    low, high = (special.ndtri(special.betaincinv(rank, n + 1 - rank, q)) for q in (0.025, 0.975))
    ax.fill_between(x, low, high, color=GREY, alpha=0.18, linewidth=0)
    ax.plot(x, x, color=GREY, linewidth=0.8)
    name_axes(ax, "normal quantile", RESIDUAL)


def standardized(fit: Fit) -> np.ndarray:
    check_fit(fit)
    if fit.exact:
        raise LecturekitError(
            "The model fits exactly, so there are no residuals to plot. "
            "Check that no predictor was computed from the response."
        )
    return fit.standardized_residuals.to_numpy()


def horizontal(fit: Fit, against: str | None) -> tuple[np.ndarray, str]:
    if against is None:
        return fit.fitted.to_numpy(), fitted_words(fit)
    return column_values(fit, against), words(fit, against)
