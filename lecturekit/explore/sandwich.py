"""The explorer for standard errors under unequal variances."""

import numpy as np
from matplotlib.figure import Figure

from ..estimators.diagnostics import normal_quantiles
from ..estimators.sandwich import KINDS
from ..models.simulation import simulate
from ..plot.style import GREY, heading, name_axes
from .controls import slider, steps
from .frame import Explorer, Update
from .panels import coverage_panel, points

REPLICATIONS = 4000


def sandwich(seed: int = 2) -> Explorer:
    """Make the variance follow x^k, and see how often each kind of interval holds the true slope.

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
    Lesson 5.

    Examples
    --------
    >>> lk.explore.sandwich()
    <Explorer: coverage under unequal variances>
    """

    def run(k: float, n: int) -> tuple[np.ndarray, np.ndarray, list[float]]:
        x = np.exp(0.45 * normal_quantiles(n))  # a long right tail, like most measured sizes
        sd = np.sqrt(x**k / np.mean(x**k))
        X = np.column_stack([np.ones(n), x])
        sim = simulate(X, beta=[1, 3], sd=sd, replications=REPLICATIONS, seed=seed)
        return x, sim.y[0].copy(), [sim.coverage(kind)[1] for kind in KINDS]

    def draw(figure: Figure) -> Update:
        data, cover = figure.subplots(1, 2)
        data.axline((0, 1), slope=3, color=GREY, linewidth=1)
        data.set(xlim=(0, 4.2), ylim=(-4, 20))
        name_axes(data, "x", "y")
        heading(data, "One data set", "grey: the true line")
        show_data = points(data, 100)
        show_coverage = coverage_panel(cover, list(KINDS), 45, REPLICATIONS)

        def update(k: float, n: int) -> str:
            x, y, coverage = run(k, n)
            show_data(x, y)
            show_coverage(coverage)
            shares = (f"{kind} {share:.1%}" for kind, share in zip(KINDS, coverage, strict=True))
            return f"Coverage with {n} rows: {', '.join(shares)}."

        return update

    controls = {
        "k": slider("variance ∝ xᵏ, with k", 0, -3, 4, 0.5),
        "n": steps("rows n", [10, 20, 50, 100, 200, 500], 50),
    }
    presets = {"funnel": {"k": 2, "n": 50}, "funnel, many rows": {"k": 2, "n": 500}}
    presets |= {"no funnel, few rows": {"k": 0, "n": 10}}
    return Explorer("coverage under unequal variances", controls, draw, presets, height=3.4)
