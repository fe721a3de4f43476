"""The explorer for a power of the predictor."""

import numpy as np
from matplotlib.figure import Figure
from scipy import special

from ..display import significant
from ..estimators.least_squares import residual_variance
from ..models.fit import Fit
from ..models.inputs import full_rank
from ..plot.points import positive_column, response_words, words
from ..plot.style import GREEN, GREY, INK, RED, heading, name_axes
from .controls import slider
from .frame import Explorer, Update, number
from .hands import Drag, names_of
from .panels import fixed_points, line, marker, padded, points, residual_axes, straight_line


def power(fit: Fit) -> Explorer:
    """Drag α in y = β₀ + β₁x^α, starting from a straight-line fit. At α = 0 the term is log x.

    Parameters
    ----------
    fit : Fit
        A straight line in one predictor, such as lk.ols("y ~ x", data).

    Returns
    -------
    Explorer
        A widget. Its `set(name=value)` moves the controls from code.

    References
    ----------
    Lesson 7.

    Examples
    --------
    >>> lk.explore.power(lk.ols("dc_output ~ wind_speed", lk.load("windmill")))
    <Explorer: the power α of wind_speed>
    """
    name, x = positive_column(fit, straight_line(fit)[0])
    y = fit.design.y
    y_words = response_words(fit)
    grid = np.linspace(0.9 * x.min(), x.max() + np.ptp(x), 150)

    def columns(at: np.ndarray, alpha: float) -> np.ndarray:
        # (x^α − 1)/α gives the same fit as x^α, and turns smoothly into log x at zero.
        return np.column_stack([np.ones(len(at)), special.boxcox(at / x.mean(), alpha)])

    def refit(alpha: float) -> tuple[np.ndarray, float]:
        with full_rank(fit.design.names, fit.design.terms):
            _, beta, r = fit.whiten.solve(columns(x, alpha), y)
        return beta, np.sqrt(residual_variance(r, 2))

    alphas = np.linspace(-2, 2, 41)
    sigmas = [refit(alpha)[1] for alpha in alphas]

    def draw(figure: Figure) -> Update:
        data, scatter, curve = figure.subplot_mosaic("ab;ac", width_ratios=[1.15, 1]).values()
        data.axvspan(x.max(), grid[-1], color=GREY, alpha=0.12, linewidth=0)
        fixed_points(data, x, y)
        rise = np.sign(fit.beta[1]) * np.ptp(y)
        data.set(xlim=(padded(grid)[0], grid[-1]), ylim=padded(np.r_[y, y + 0.8 * rise]))
        name_axes(data, words(fit, name), y_words)
        heading(data, "Data and fit", "shaded: beyond the data")
        fitted = line(data, color=RED)
        limit = line(data, "--", color=GREEN, linewidth=1.3)
        reach = 1.3 * fit.residuals.abs().max()
        residual_axes(scatter, x, words(fit, name), "Residuals", reach)
        scatter.set_ylabel("residual")
        show_residuals = points(scatter, fit.n)
        curve.plot(alphas, sigmas, color=INK)
        curve.set(xlim=(-2, 2), ylim=(0, 1.1 * max(sigmas)))
        name_axes(curve, "power α", "s")
        heading(curve, "Residual standard deviation")
        here = marker(curve)

        def update(alpha: float) -> str:
            alpha = round(alpha, 6)
            beta, s = refit(alpha)
            fitted.set_data(grid, columns(grid, alpha) @ beta)
            show_residuals(x, y - columns(x, alpha) @ beta)
            here.set_data([alpha], [s])
            sentence = f"With α = {number(alpha, 1)}, s = {significant(s)}. "
            limit.set_visible(alpha < 0)
            if alpha >= 0:
                return sentence + "The curve never levels off."
            level = beta[0] - beta[1] / alpha
            limit.set_data(data.get_xlim(), [level, level])
            return sentence + f"The curve levels off at {significant(level, 3)}, the dashed line."

        return update

    presets = {"x": 1, "√x": 0.5, "log x": 0, "1/x": -1}
    return Explorer(
        f"the power α of {name}",
        {"alpha": slider("power α", 1, -2, 2, 0.1, width=470)},
        draw,
        {label: {"alpha": alpha} for label, alpha in presets.items()},
        height=4.5,
        hands=[Drag(2, "alpha")],
        names=names_of(fit),
    )
