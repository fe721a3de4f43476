"""The explorer for two predictors that grow more and more alike."""

import numpy as np
from matplotlib.figure import Figure
from scipy import stats

from ..models.simulation import simulate
from ..plot.style import GREY, RED, heading, name_axes
from .controls import steps
from .frame import Explorer, Update, number
from .panels import line, points

ROWS = 50
SAMPLES = 200
CORRELATIONS = [-0.95, -0.9, -0.8, -0.6, -0.3, 0.0, 0.3, 0.6, 0.8, 0.9, 0.95, 0.98, 0.99]


def collinearity(seed: int = 0) -> Explorer:
    """Make two predictors alike, and watch what the data can still say of their coefficients.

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
    Lesson 14.

    Examples
    --------
    >>> lk.explore.collinearity()
    <Explorer: two predictors that are alike>
    """
    drawn = np.random.default_rng(seed).normal(size=(ROWS, 2))
    u, v = np.sqrt(ROWS) * np.linalg.qr(drawn - drawn.mean(axis=0)).Q.T  # exactly uncorrelated
    angles = np.linspace(0, 2 * np.pi, 120)
    circle = np.sqrt(stats.chi2.ppf(0.95, 2)) * np.array([np.cos(angles), np.sin(angles)])

    def draw(figure: Figure) -> Update:
        data, estimates = figure.subplots(1, 2)
        data.set(xlim=(-3.6, 3.6), ylim=(-3.6, 3.6))
        name_axes(data, "x₁", "x₂")
        heading(data, "The predictors", f"{ROWS} rows")
        estimates.set(xlim=(-1.7, 3.7), ylim=(-1.7, 3.7))
        for rule in (estimates.axhline, estimates.axvline):
            rule(0, color=GREY, linewidth=0.8)
        name_axes(estimates, "estimate of β₁", "estimate of β₂")
        heading(
            estimates,
            f"The estimates from {SAMPLES} samples",
            "both are truly 1; the ellipse holds 95%",
        )
        show_data = points(data, ROWS)
        show_estimates = points(estimates, SAMPLES)
        ellipse = line(estimates, color=RED)

        def update(correlation: float) -> str:
            X = np.column_stack([u, correlation * u + np.sqrt(1 - correlation**2) * v])
            sim = simulate(X, beta=[1, 1], sd=1, replications=SAMPLES, seed=seed)
            cov = np.linalg.inv(X.T @ X)
            show_data(*X.T)
            show_estimates(*sim.estimates.to_numpy().T, ROWS + np.arange(SAMPLES))  # not rows
            ellipse.set_data(*(1 + np.linalg.cholesky(cov) @ circle))
            one, total, gap = (np.sqrt(a @ cov @ a) for a in np.array([[1, 0], [1, 1], [1, -1]]))
            return (
                f"The variance inflation factor is {number(ROWS * cov[0, 0], 1)}. The standard "
                f"deviation is {number(one)} for either estimate, {number(total)} for their sum, "
                f"and {number(gap)} for their difference."
            )

        return update

    controls = {"correlation": steps("correlation of x₁ and x₂", CORRELATIONS, 0.0, width=520)}
    presets = {"0.6": {"correlation": 0.6}, "0.95": {"correlation": 0.95}}
    return Explorer("two predictors that are alike", controls, draw, presets)
