"""The λ explorer."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from .. import plot
from ..estimators.diagnostics import standardized_residuals
from ..estimators.least_squares import residual_variance
from ..estimators.prediction import interval
from ..formula.transforms import Scale, linear, undo_boxcox
from ..models.boxcox import boxcox as profile_of
from ..models.fit import Fit
from ..models.predictors import numeric_predictors
from ..plot.points import column_values, response_words, words
from ..plot.style import GREY, RED, heading, name_axes
from .controls import slider
from .frame import Explorer, Update, number
from .hands import Drag, names_of
from .panels import (
    Show,
    fixed_points,
    line,
    marker,
    padded,
    points,
    qq_panel,
    residual_axes,
    z_scores,
)


def boxcox(fit: Fit, shift: float = 0.0) -> Explorer:
    """Drag λ, and watch the profile, the fit, the residuals and their Q–Q plot.

    Parameters
    ----------
    fit : Fit
        Of the untransformed response.
    shift : float
        Added to y first.

    Returns
    -------
    Explorer
        A widget. Its `set(name=value)` moves the controls from code.

    References
    ----------
    Lesson 8.

    Examples
    --------
    >>> lk.explore.boxcox(lk.ols("demand ~ usage", lk.load("electric")))
    <Explorer: the Box–Cox power λ for demand ~ usage>
    """
    profile = profile_of(fit, shift)
    best = profile.lambda_hat
    low, high = profile.interval
    X = fit.design.X
    lambdas = np.linspace(-2, 2, 81)
    loglik = profile.loglik(lambdas)
    top = profile.loglik(best)

    def refit(power: float) -> tuple[np.ndarray, np.ndarray]:
        z = fit.whiten(profile.transformed(power))
        return fit.qr.solve(z), fit.qr.residuals(z)

    def draw(figure: Figure) -> Update:
        (curve, data), (scatter, quantiles) = figure.subplots(2, 2)
        plot.profile(profile, lambdas=lambdas, ax=curve)
        # Close enough to see the interval, yet deep enough to hold the starting point, λ = 1.
        floor = max(loglik.min(), min(loglik.max() - 35, profile.loglik(1)))
        curve.set_ylim(padded([floor, loglik.max()], 0.08))
        off_the_chart = line(curve, "v", color=RED, markersize=8, clip_on=False)
        here = marker(curve)
        show_fit = fit_panel(data, fit)
        spans = [z_scores(X @ refit(power)[0]) for power in lambdas[::20]]
        residual_axes(scatter, spans, "fitted value (SDs from its mean)", "Residuals")
        show_residuals = points(scatter, fit.n)
        show_qq = qq_panel(quantiles, fit.n)

        def update(power: float) -> str:
            beta, r = refit(power)
            height = profile.loglik(power)
            r_tilde = standardized_residuals(r, fit.qr.leverage, fit.p)
            bottom = curve.get_ylim()[0]
            here.set_data([power], [height if height >= bottom else np.nan])
            off_the_chart.set_data([power], [bottom if height < bottom else np.nan])
            back = Scale(
                "", fit.design.y, [undo_boxcox(power), linear(profile.geometric_mean, -shift)]
            )
            show_fit(beta, residual_variance(r, fit.p), back)
            show_residuals(z_scores(X @ beta), r_tilde)
            show_qq(r_tilde)
            verdict = "inside" if low <= power <= high else "outside"
            return (
                f"At λ = {number(power)} the log-likelihood is {number(top - height)} below its "
                f"peak, so this power is {verdict} the 95% interval, which allows 1.92. The "
                f"largest standardized residual is {number(np.nanmax(np.abs(r_tilde)), 1)} in size."
            )

        return update

    presets = {"−1": -1, "0 (log)": 0, "½": 0.5, "1": 1}
    if abs(best) <= 2:
        presets["best λ"] = round(best, 2)
    return Explorer(
        f"the Box–Cox power λ for {fit.formula}",
        {"power": slider("power λ", 1, -2, 2, 0.05, width=400)},
        draw,
        {label: {"power": power} for label, power in presets.items()},
        height=4.5,
        hands=[Drag(0, "power")],
        names=names_of(fit),
    )


def fit_panel(ax: Axes, fit: Fit) -> Show:
    """The fit transformed back: a curve for one predictor, else observed against fitted."""
    y = fit.design.y
    name = response_words(fit)
    ax.set_ylim(padded(y, 0.12))
    predictors = fit.design.formula.predictors
    if len(predictors) != 1 or predictors != numeric_predictors(fit):
        ax.set_xlim(padded(y, 0.12))
        ax.axline((y.mean(), y.mean()), slope=1, color=GREY, linewidth=1)
        name_axes(ax, f"fitted {name}", name)
        heading(ax, "Fit, transformed back")
        show = points(ax, fit.n)

        def show_fitted(beta: np.ndarray, s2: float, inverse: Scale) -> None:
            eta = fit.design.X @ beta
            # Unlike `back`, this takes a value that is just at the edge of the range to infinity.
            y_hat, _ = inverse.back_interval(eta, eta)
            show(y_hat, y)

        return show_fitted

    x = column_values(fit, predictors[0])
    grid = np.linspace(x.min(), x.max(), 120)
    X = fit.design.matrix(pd.DataFrame({predictors[0]: grid}))
    fixed_points(ax, x, y)
    ax.set_xlim(padded(x))
    name_axes(ax, words(fit, predictors[0]), name)
    # A band needs the weights between the rows too, and only an unweighted fit has those.
    banded = fit.whiten.method == "OLS"
    heading(
        ax, "Fit, transformed back", "median, and 95% prediction limits" if banded else "median"
    )
    new_variance = 1 + np.sum((X @ fit.qr.R_inverse) ** 2, axis=1)  # in units of s²
    median = line(ax, color=RED)
    limits = [line(ax, "--", color=RED, linewidth=1, visible=banded) for _ in range(2)]
    ceiling = y.max() + 10 * np.ptp(y)

    def show_curve(beta: np.ndarray, s2: float, inverse: Scale) -> None:
        center = X @ beta
        median.set_data(grid, np.minimum(inverse.back(center), ceiling))
        ends = inverse.back_interval(*interval(center, s2 * new_variance, fit.df_residual, 0.95))
        for limit, end in zip(limits, ends, strict=True):
            limit.set_data(grid, np.minimum(end, ceiling))

    return show_curve
