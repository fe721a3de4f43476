"""The explorer for intervals when rows come in groups."""

import numpy as np
from matplotlib.figure import Figure
from scipy import stats

from ..estimators.diagnostics import normal_quantiles
from ..estimators.random_intercept import design_effect
from ..models.simulation import Simulation, simulate
from ..plot.style import GREY, RED, heading, name_axes
from .controls import steps
from .frame import Explorer, Update, number
from .panels import coverage_panel, line, points

REPLICATIONS = 4000
METHODS = ["classical", "clustered HC1", "clustered HC3", "fit to the means"]


def margins(means: Simulation, within: np.ndarray, m: int) -> list[np.ndarray]:
    """Each method's margin of error for the slope, with m rows and one x in each group.

    The fit is then the fit to the groups' means, so these and the sum of squares `within` the
    groups are all that need be simulated.
    """
    G = means.y.shape[1]
    n = G * m
    between = np.sum(means.r**2, axis=1)
    exact, plain, hc3 = (means.se(kind)[1].to_numpy() for kind in ["classical", "HC0", "HC3"])
    classical = exact * np.sqrt((between + within / m) / (n - 2) / (between / (G - 2)))
    hc1 = plain * np.sqrt(G / (G - 1) * (n - 1) / (n - 2))
    found = [(classical, n - 2), (hc1, G - 1), (hc3, G - 1), (exact, G - 2)]
    return [stats.t.ppf(0.975, df) * se for se, df in found]


def groups(seed: int = 0) -> Explorer:
    """Change the groups, their size and ρ, and see how often each interval holds the true slope.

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
    Lesson 15.

    Examples
    --------
    >>> lk.explore.groups()
    <Explorer: coverage when rows come in groups>
    """

    def draw(figure: Figure) -> Update:
        data, cover = figure.subplots(1, 2)
        data.axhline(0, color=GREY, linewidth=0.8)
        data.set(xlim=(-2.6, 2.6), ylim=(-4, 4))
        name_axes(data, "x, the same throughout a group", "y")
        heading(data, "One data set", "dashes: the groups' means; the true slope is 0")
        show_rows = points(data, 400)
        dashes = line(data, "_", color=RED, markersize=11, markeredgewidth=2.5)
        show_coverage = coverage_panel(cover, METHODS, 15, REPLICATIONS)

        def update(count: int, size: int, rho: float) -> str:
            rng = np.random.default_rng([seed, 1])
            x = normal_quantiles(count)
            X = np.column_stack([np.ones(count), x])
            effect = design_effect(np.array(size), rho)
            means = simulate(X, sd=np.sqrt(effect / size), replications=REPLICATIONS, seed=seed)
            within = (1 - rho) * rng.chisquare(count * (size - 1), REPLICATIONS)
            slopes = np.abs(means.estimates[1].to_numpy())
            coverage = [np.mean(slopes < margin) for margin in margins(means, within, size)]
            own = rng.normal(0, np.sqrt(1 - rho), (size, count))
            show_rows(np.tile(x, size), (means.y[0] + own - own.mean(axis=0)).ravel())
            dashes.set_data(x, means.y[0])
            show_coverage(coverage)
            shares = (f"{name} {share:.0%}" for name, share in zip(METHODS, coverage, strict=True))
            return (
                f"The design effect is {number(float(effect), 1)}, so these {count * size:,} rows "
                f"are worth {count * size / effect:,.0f}. Coverage: {', '.join(shares)}."
            )

        return update

    controls = {
        "count": steps("groups", [4, 6, 10, 20, 50], 20, width=240),
        "size": steps("rows in each", [2, 5, 10, 20, 50], 10, width=270),
        "rho": steps("ρ", [0.0, 0.02, 0.05, 0.1, 0.2, 0.5], 0.1, width=230),
    }
    presets = {"larger groups": {"count": 20, "size": 50}, "few groups": {"count": 6, "size": 50}}
    return Explorer("coverage when rows come in groups", controls, draw, presets, height=3.4)
