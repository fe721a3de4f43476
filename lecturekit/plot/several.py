"""A panel for each predictor, since a fault in one can hide among the fitted values."""

from collections.abc import Callable, Sequence
from math import ceil

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..display import significant
from ..errors import LecturekitError, listing
from ..estimators import several
from ..labels import listed
from ..models.fit import Fit, check_fit
from ..models.hypotheses import columns_named
from ..models.predictors import column_sources, component, predictor_named, values_of
from .checks import of_the_bulk, residuals, standardized
from .horizontal import Horizontal, horizontal, of_levels
from .points import groups, label_extremes, scatter, surprise, words
from .style import GREY, RED, heading, name_axes, panel, panels, styled

MOST_PANELS = 18
Names = str | Sequence[str] | None


def added_variable(
    fit: Fit, terms: Names = None, by: str | None = None, ax: Axes | None = None
) -> Figure | None:
    """The response against a predictor, after the other predictors are taken out of both.

    The line's slope is that coefficient, so the plot shows which rows it rests on.

    Parameters
    ----------
    fit : Fit
        For a weighted or generalized fit, the rows are the whitened ones.
    terms : str or list of str, optional
        Terms, coefficients or predictors. By default, every coefficient but the intercept.
    by : str, optional
        A column of up to six levels, to colour the points by.
    ax : Axes, optional
        Draw a single panel there, and return nothing.

    Returns
    -------
    Figure
        Which a notebook shows once.

    References
    ----------
    Lesson 14. In R, `car::avPlots`.

    Examples
    --------
    >>> figure = lk.plot.added_variable(lk.ols("murder ~ poverty + urban", lk.load("crime")))
    """
    check_fit(fit)
    names = fit.design.names
    chosen = list(range(fit.design.formula.intercept, fit.p))
    if terms is not None:
        chosen = [j for term in listed(terms) for j in columns_of(fit, term)]
    X = fit.whiten(fit.design.X)
    r = fit.whiten(fit.residuals.to_numpy())
    moves = fit.dfbetas
    odd = surprise(fit.standardized_residuals.to_numpy())

    def draw(ax: Axes, j: int) -> None:
        x, y = several.added_variable(X, r, fit.beta, fit.qr.R_inverse, j)
        scatter(ax, fit, x, y, by)
        ends = np.array([x.min(), x.max()])
        ax.plot(ends, fit.beta[j] * ends, color=RED)
        pull = np.abs(moves.iloc[:, j].to_numpy()) - max(0.4, 3 / np.sqrt(fit.n))
        label_extremes(ax, fit, x, y, np.fmax(odd, pull))
        name_axes(ax, f"what is left of {names[j]}", f"what is left of {fit.y.name}")
        ax.locator_params(axis="x", nbins=4)
        heading(ax, f"slope {significant(fit.beta[j], 3)}".replace("-", "−"))

    hint = "Added variables, net of the other terms: no slope should rest on a few rows."
    return panel_for_each(fit, chosen, draw, hint, by, ax)


def partial_residuals(
    fit: Fit, predictors: Names = None, by: str | None = None, ax: Axes | None = None
) -> Figure | None:
    """A predictor's part of the fit plus the residuals, which shows the shape that it should have.

    Parameters
    ----------
    fit : Fit
        A predictor's share of an interaction is averaged over the other predictors.
    predictors : str or list of str, optional
        By default, all of them.
    by : str, optional
        A column of up to six levels, to colour the points by.
    ax : Axes, optional
        Draw a single panel there, and return nothing.

    Returns
    -------
    Figure
        Which a notebook shows once.

    References
    ----------
    Lesson 14. In R, `car::crPlots`.

    Examples
    --------
    >>> figure = lk.plot.partial_residuals(lk.ols("murder ~ poverty + urban", lk.load("crime")))
    """
    odd = surprise(standardized(fit))

    def draw(ax: Axes, name: str) -> None:
        across = as_it_enters(fit, name)
        part = component(fit, name)
        x = across.x
        y = part + fit.residuals.to_numpy()
        scatter(ax, fit, x, y, by)
        if across.levels:
            means = pd.Series(part).groupby(x.round()).mean()
            ax.hlines(means, means.index - 0.35, means.index + 0.35, color=RED)
        else:
            ax.plot(np.sort(x), part[np.argsort(x)], color=RED)
            across.draw_trend(ax, of_the_bulk(fit, y))
        label_extremes(ax, fit, x, y, odd)
        across.name_axes(ax, f"partial residual of {fit.y.name}")

    hint = "Partial residuals: their thin trend should follow the model's thick line."
    return panel_for_each(fit, chosen_predictors(fit, predictors), draw, hint, by, ax)


def residuals_by_predictor(fit: Fit, predictors: Names = None, by: str | None = None) -> Figure:
    """Standardized residuals against each predictor and factor, and against the fitted values.

    Parameters
    ----------
    fit : Fit
        What lk.ols, lk.wls, lk.gls or lk.resistant returns.
    predictors : str or list of str, optional
        Any columns, even those that the model leaves out. By default, those that it uses.
    by : str, optional
        A column of up to six levels, to colour the points by.

    Returns
    -------
    Figure
        Which a notebook shows once.

    References
    ----------
    Lesson 2. In R, `car::residualPlots`.

    Examples
    --------
    >>> fit = lk.ols("city_distance ~ engine_size + fuel", lk.load("cars"))
    >>> figure = lk.plot.residuals_by_predictor(fit)
    """
    standardized(fit)
    if predictors is None:
        axes = [as_it_enters(fit, name) for name in fit.design.formula.predictors]
        axes.append(horizontal(fit, None))
    else:
        axes = [horizontal(fit, name) for name in listed(predictors)]

    def draw(ax: Axes, across: Horizontal) -> None:
        residuals(fit, across, by, ax)
        ax.set_title("")
        ax.texts[-1].remove()  # one hint serves all the panels

    figure = panel_for_each(
        fit, axes, draw, "Residuals: each panel should be a level band about zero.", by
    )
    assert figure
    return figure


def panel_for_each(
    fit: Fit, items: list, draw: Callable, hint: str, by: str | None, ax: Axes | None = None
) -> Figure | None:
    """A panel for each item, under one hint."""
    groups(fit, by)  # any refusal comes before there is a figure
    if not items:
        raise LecturekitError("There is no predictor to plot. Add one to the model.")
    if len(items) > (1 if ax else MOST_PANELS):
        raise LecturekitError(
            f"That would be {len(items)} panels, and there is room for {1 if ax else MOST_PANELS}. "
            f"Name those that you want, from {listing(fit.design.formula.predictors)}."
        )
    if ax:
        with panel(ax):
            draw(ax, items[0])
        return None
    columns = 2 if len(items) == 4 else min(len(items), 3)
    rows = ceil(len(items) / columns)
    size = (6.6, 3.7) if columns == 1 else (9, 0.7 + 2.5 * rows)
    figure, axes = panels(rows, columns, squeeze=False, figsize=size)
    with styled():
        for j, ax in enumerate(axes.flat):
            if j >= len(items):
                ax.remove()
                continue
            draw(ax, items[j])
            ax.locator_params(axis="y", nbins=5)
            ax.yaxis.label.set_visible(j % columns == 0)
            if j and (legend := ax.get_legend()):
                legend.remove()
        figure.suptitle(hint, x=0.01, ha="left", color=GREY, fontsize=9.5)
    return figure


def as_it_enters(fit: Fit, name: str) -> Horizontal:
    """A predictor along an axis: as log(x), say, if that is the only form that the model uses."""
    values = values_of(fit, name)
    if isinstance(values, pd.Categorical):
        return of_levels(values, np.ones(fit.n, dtype=bool), words(fit, name))
    first, *others = (v for v in fit.design.formula.variables if name in v.columns)
    is_one_column = first.columns == (name,) and first.text in fit.design.names
    if others or first.text == name or first in fit.design.levels or not is_one_column:
        return Horizontal(values, words(fit, name))
    return horizontal(fit, first.text)


def chosen_predictors(fit: Fit, names: Names) -> list[str]:
    if names is None:
        return fit.design.formula.predictors
    return [predictor_named(fit, name) for name in listed(names)]


def columns_of(fit: Fit, name: str) -> list[int]:
    """Those of a term or a coefficient, or else all that are made from this predictor."""
    if not (named := columns_named(fit, name)).any():
        predictor = predictor_named(fit, name)
        named = np.array([predictor in source for source in column_sources(fit)])
    return np.flatnonzero(named).tolist()
