"""Residuals in time order, and their autocorrelations."""

from numbers import Integral
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from ..errors import LecturekitError
from ..estimators.serial import autocorrelations, laid_out
from ..models.fit import Fit
from ..models.timeline import ROW_ORDER, read_timeline
from .checks import RESIDUAL, standardized
from .points import dots
from .style import BLUE, GREY, heading, name_axes, panels, styled


def autocorrelation(fit: Fit, order: Any = None, lags: int | None = None) -> Figure:
    """The residuals in time order, and their autocorrelations with the band that chance gives.

    For a generalized fit they are the whitened residuals, which should look independent.

    Parameters
    ----------
    fit : Fit
        What lk.ols, lk.wls, lk.gls or lk.resistant returns.
    order : str, array or Series, optional
        Each row's time. By default it is the fit's own, or else the rows are consecutive.
    lags : int, optional
        How many to show. By default 10 log₁₀ n, or n/4 if that is fewer.

    Returns
    -------
    Figure
        Which a notebook shows once.

    References
    ----------
    Lesson 11. In R, `acf(resid(fit))`.

    Examples
    --------
    >>> figure = lk.plot.autocorrelation(lk.ols("flow ~ year", lk.load("nile")))
    """
    shown = standardized(fit)
    timeline = read_timeline(order, fit.spec.sample, fit.timeline)
    if lags is None:
        lags = max(1, min(int(10 * np.log10(fit.n)), fit.n // 4))
    if not isinstance(lags, Integral) or not 0 < lags < fit.n:
        raise LecturekitError(f"lags must be a whole number from 1 to {fit.n - 1}, not {lags!r}.")
    times = timeline.times
    chance = 2 / np.sqrt(fit.n)
    rho = autocorrelations(fit.r, times, int(lags))
    series = np.where(laid_out(np.ones(fit.n), times), laid_out(shown, times), np.nan)

    figure, (left, right) = panels(1, 2, width_ratios=[1.4, 1])
    with styled():
        left.axhline(0, color=GREY, linewidth=0.8)
        if fit.n <= 2000:
            left.plot(series, color=BLUE, linewidth=0.7)  # which breaks at a gap
        left.plot(series, "o", color=BLUE, **dots(3 * fit.n))
        steps = "row" if timeline.name == ROW_ORDER else f"steps of {timeline.name}, from the first"
        name_axes(left, steps, ("whitened, " if fit.method == "GLS" else "") + RESIDUAL)
        heading(left, "In order", "should have no long runs on one side")
        right.axhspan(-chance, chance, color=GREY, alpha=0.18, linewidth=0)
        right.axhline(0, color=GREY, linewidth=0.8)
        right.bar(np.arange(1, lags + 1), rho, width=0.45, color=BLUE)
        right.set_ylim(min(-0.6, rho.min() - 0.05, -1.1 * chance), 1)
        right.xaxis.set_major_locator(MaxNLocator(integer=True))
        name_axes(right, "lag", "autocorrelation")
        heading(right, "Autocorrelations", "nearly all should lie in the band")
    return figure
