"""The explorer in which one point is moved about."""

import numpy as np
from matplotlib.figure import Figure

from ..models.fitting import ols
from ..plot.checks import RESIDUAL, cook_contours
from ..plot.style import GREY, INK, RED, heading, name_axes
from .controls import slider, tick
from .frame import Explorer, Update, number
from .hands import Drag
from .panels import fixed_points, line, marker, points


def influence(seed: int = 0) -> Explorer:
    """Move one point among twenty, and watch the line, its leverage and its Cook's distance.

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
    Lesson 2.

    Examples
    --------
    >>> lk.explore.influence()
    <Explorer: one point's influence>
    """
    x = np.linspace(1, 9, 20)
    y = 2 + 0.5 * x + np.random.default_rng(seed).normal(0, 0.6, len(x))
    without = ols("y ~ x", {"x": x, "y": y})
    ends = np.array([0, 21])

    def draw(figure: Figure) -> Update:
        data, map_ = figure.subplots(1, 2)
        fixed_points(data, x, y)
        data.plot(ends, without.beta[0] + without.beta[1] * ends, "--", color=GREY, linewidth=1.3)
        data.set(xlim=ends, ylim=(-0.5, 14.5))
        name_axes(data, "x", "y")
        heading(data, "The fitted line", "drag the large point; dashed: without it")
        map_.axhline(0, color=GREY, linewidth=0.8)
        cook_contours(map_, p=2, right=0.8)
        map_.set(xlim=(0, 0.8), ylim=(-4.8, 4.8))
        name_axes(map_, "leverage", RESIDUAL)
        heading(map_, "Influence", "Cook's distance: ½ on the dotted curves, 1 on the dashed")
        fitted = line(data, color=INK)
        show_others = points(map_, len(x))
        here = marker(data, RED), marker(map_, RED)

        def update(across: float, up: float, triplets: bool) -> str:
            copies = 3 if triplets else 1
            fit = ols("y ~ x", {"x": np.r_[x, [across] * copies], "y": np.r_[y, [up] * copies]})
            h = fit.qr.leverage
            r = fit.standardized_residuals.to_numpy()
            fitted.set_data(ends, fit.beta[0] + fit.beta[1] * ends)
            show_others(h[: len(x)], r[: len(x)])
            here[0].set_data([across], [up])
            here[1].set_data(h[-1:], r[-1:])
            for dot in here:
                dot.set_markersize(9 * copies**0.4)
            return (
                f"{'Each of the three copies' if triplets else 'The large point'} has leverage "
                f"{number(h[-1])}, standardized residual {number(r[-1], 1)} and Cook's distance "
                f"{number(fit.cooks_distance.iloc[-1])}. The slope is {number(fit.beta[1])}, "
                f"against {number(without.beta[1])} without."
            )

        return update

    controls = {
        "across": slider("its x", 5, 0.5, 20, 0.5, width=300),
        "up": slider("its y", 4.5, 0, 14, 0.25, width=300),
        "triplets": tick("three copies of it", False),
    }
    places = {
        "off the line": (5, 12),
        "far, on the line": (18, 10.25),
        "far, off the line": (18, 4),
    }
    presets = {label: {"across": a, "up": b} for label, (a, b) in places.items()}
    fewer = {"across": np.arange(1.0, 21), "up": np.arange(0, 14.5, 0.5)}
    hands = [Drag(0, "across", "up")]
    return Explorer("one point's influence", controls, draw, presets, hands=hands, on_page=fewer)
