"""The explorer for errors that are correlated in time."""

import numpy as np
from matplotlib.figure import Figure

from ..models.fitting import ar1
from ..models.simulation import simulate
from ..plot.points import ROWS
from ..plot.style import BLUE, GREY, RED, heading, name_axes
from .controls import slider
from .frame import Explorer, Update, number
from .panels import coverage_panel, line

REPLICATIONS = 4000


def autocorrelation(seed: int = 0) -> Explorer:
    """Drag ρ in AR(1) errors about a level line, and see which intervals still hold the truth.

    Parameters
    ----------
    seed : int
        Of the random draws.

    Returns
    -------
    Explorer
        A widget. Its `set(name=value)` moves the controls from code.

    References
    ----------
    Lesson 11.

    Examples
    --------
    >>> lk.explore.autocorrelation()
    <Explorer: coverage under AR(1) errors>
    """
    time = np.arange(1, 51)
    X = np.column_stack([np.ones(len(time)), time])

    def draw(figure: Figure) -> Update:
        data, cover = figure.subplots(1, 2, width_ratios=[1.2, 1])
        data.axhline(0, color=GREY, linewidth=1)
        data.set(xlim=(0, 51), ylim=(-3.6, 3.6))
        name_axes(data, "time", "y")
        heading(data, "One series", "the true line is level; the thick line is OLS")
        series = line(data, "o-", color=BLUE, linewidth=0.8, ms=4)
        fitted = line(data, color=RED)
        ROWS[series] = time - 1
        labels = ["OLS", "OLS with HC3", "GLS, true ρ"]
        show_coverage = coverage_panel(cover, labels, 25, REPLICATIONS)

        def update(rho: float) -> str:
            ols, gls = (
                simulate(X, rho=rho, covariance=V, replications=REPLICATIONS, seed=seed)
                for V in (None, ar1(len(time), rho))
            )
            series.set_data(time, ols.y[0])
            fitted.set_data(time, X @ ols.estimates.iloc[0])
            coverage = [ols.coverage()[1], ols.coverage("HC3")[1], gls.coverage()[1]]
            show_coverage(coverage)
            sd = ols.estimates[1].std()
            return (
                f"Coverage: OLS {coverage[0]:.0%}, with HC3 {coverage[1]:.0%}, GLS "
                f"{coverage[2]:.0%}. The OLS slope's true SD is "
                f"{sd / ols.se()[1].mean():.1f} times its usual standard error, "
                f"and {sd / gls.estimates[1].std():.2f} times the GLS slope's true SD."
            )

        return update

    controls = {"rho": slider("correlation ρ", 0, -0.9, 0.9, 0.05, width=470)}
    presets = {number(rho, 1): {"rho": rho} for rho in (-0.7, 0.3, 0.7, 0.9)}
    return Explorer("coverage under AR(1) errors", controls, draw, presets, height=3.4)
