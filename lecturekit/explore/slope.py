"""The first explorer: find the least-squares slope by hand."""

import numpy as np
from matplotlib.figure import Figure

from ..display import significant
from ..models.fit import Fit
from ..plot.points import response_words, words
from ..plot.style import GREY, INK, RED, heading, name_axes
from .controls import slider
from .frame import Explorer, Update
from .hands import Drag, names_of
from .panels import fixed_points, line, marker, padded, straight_line


def slope(fit: Fit) -> Explorer:
    """Tilt a line about the centre of the data, and watch the sum of its squared residuals.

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
    Lesson 0.

    Examples
    --------
    >>> lk.explore.slope(lk.ols("dc_output ~ wind_speed", lk.load("windmill")))
    <Explorer: the slope of a line>
    """
    name, x, y = straight_line(fit)
    w = fit.weights.to_numpy()
    best = fit.beta[1]
    x_bar = np.average(x, weights=w)
    y_bar = np.average(y, weights=w)
    step = 10.0 ** np.floor(np.log10(y.std() / x.std()) - 1)
    reach = np.round(1.3 * y.std() / x.std() / step)  # in steps; always enough to include zero
    slopes = step * (np.round(best / step) + np.arange(-reach, reach + 1))

    def at(b: float) -> np.ndarray:
        return y_bar + b * (x - x_bar)

    def draw(figure: Figure) -> Update:
        data, curve = figure.subplots(1, 2)
        fixed_points(data, x, y)
        data.set(xlim=padded(x), ylim=padded(y, 0.2))
        name_axes(data, words(fit, name), response_words(fit))
        heading(data, "A line and its residuals")
        gaps = line(data, color=GREY, linewidth=0.9)
        fitted = line(data, color=RED)
        totals = [w @ (y - at(b)) ** 2 for b in slopes]
        curve.plot(slopes, totals, color=INK)
        curve.set(xlim=padded(slopes), ylim=(0, 1.05 * max(totals)))
        name_axes(curve, "slope", "sum of squared residuals")
        heading(curve, "How badly it fits")
        here = marker(curve)

        def update(b: float) -> str:
            total = w @ (y - at(b)) ** 2
            fitted.set_data(np.sort(x), at(b)[np.argsort(x)])
            gaps.set_data(x.repeat(3), np.column_stack([y, at(b), y * np.nan]).ravel())
            here.set_data([b], [total])
            return f"With slope {b:z.3g}, the squared residuals add up to {significant(total, 3)}."

        return update

    control = slider("slope", 0, slopes[0], slopes[-1], float(step))
    control.readout_format = f".{max(0, -round(np.log10(step)))}f"
    return Explorer(
        "the slope of a line",
        {"b": control},
        draw,
        height=3.4,
        hands=[Drag(1, "b")],
        names=names_of(fit),
    )
