"""The explorer in which a clump of points pulls at three kinds of fit."""

import numpy as np
from matplotlib.figure import Figure

from ..estimators.least_squares import decompose
from ..estimators.resistant import LENIENT, bisquare_weights, huber_estimate, mm_estimate
from ..plot.style import GREEN, INK, PURPLE, RED, heading, name_axes
from .controls import slider, steps
from .frame import Explorer, Update, number
from .hands import Drag
from .panels import fixed_points, line, points

ROWS = 30


def clump(seed: int = 0) -> Explorer:
    """Drag a clump of points, and watch least squares, Huber's fit and the MM-estimate.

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
    Lesson 16.

    Examples
    --------
    >>> lk.explore.clump()
    <Explorer: a clump of outliers>
    """
    rng = np.random.default_rng(seed)
    x = np.linspace(1, 9, ROWS)
    y = 2 + 0.5 * x + rng.normal(0, 0.5, ROWS)
    ends = np.array([0, 21])
    offsets = rng.normal(0, 0.25, (2, ROWS + 5))

    def draw(figure: Figure) -> Update:
        data, weights = figure.subplots(1, 2, width_ratios=[3, 2])
        fixed_points(data, x, y)
        data.set(xlim=ends, ylim=(-1, 15))
        name_axes(data, "x", "y")
        heading(data, "Three fits", "drag the triangles; the circles' true slope is 0.5")
        looks = {"least squares": ("-", INK), "Huber": ("--", PURPLE), "MM": ("-.", GREEN)}
        lines = [
            line(data, dash, color=colour, label=name) for name, (dash, colour) in looks.items()
        ]
        data.legend(loc="upper left", ncols=3, columnspacing=1, borderaxespad=0)
        weights.set(xlim=ends, ylim=(-0.06, 1.06))
        name_axes(weights, "x", "weight")
        heading(weights, "The MM-estimate's weights", "a row at 0 is set aside")
        show_clump = points(data, ROWS, RED, "^")
        show_weights = points(weights, ROWS)
        show_clump_weights = points(weights, ROWS, RED, "^")

        def update(across: float, up: float, size: int) -> str:
            xs = np.r_[x, across + offsets[0, :size]]
            ys = np.r_[y, up + offsets[1, :size]]
            qr = decompose(np.column_stack([np.ones(len(xs)), xs]))
            added = np.arange(ROWS, len(xs))
            b, s = mm_estimate(qr.Q, ys, seed, tries=100)
            betas = [qr.R_inverse @ each for each in (qr.Q.T @ ys, huber_estimate(qr.Q, ys), b)]
            for drawn, (intercept, slope) in zip(lines, betas, strict=True):
                drawn.set_data(ends, intercept + slope * ends)
            w = bisquare_weights((ys - qr.Q @ b) / s, LENIENT)
            show_clump(xs[ROWS:], ys[ROWS:], added)
            show_weights(x, w[:ROWS])
            show_clump_weights(xs[ROWS:], w[ROWS:], added)
            slopes = (f"{name} {number(beta[1])}" for name, beta in zip(looks, betas, strict=True))
            return f"The clump is {size / len(xs):.0%} of the rows. Slopes: {', '.join(slopes)}."

        return update

    controls = {
        "across": slider("its x", 5, 1, 20, 0.5, width=260),
        "up": slider("its y", 4.5, 0, 13, 0.5, width=260),
        "size": steps("its size", [1, 5, 10, 20, 35], 5, width=230),
    }
    places = {"above the line": (8, 12), "far, off the line": (18, 2)}
    presets = {label: {"across": a, "up": b} for label, (a, b) in places.items()}
    fewer = {"across": np.arange(2.0, 21, 2), "up": np.arange(0.0, 14, 2), "size": [1, 5, 10, 35]}
    hands = [Drag(0, "across", "up")]
    return Explorer("a clump of outliers", controls, draw, presets, 3.4, hands, on_page=fewer)
