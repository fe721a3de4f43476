"""The explorer for a polynomial's degree, and what it does beyond the data."""

import numpy as np
from matplotlib.figure import Figure

from ..display import significant
from ..models.fit import Fit
from ..models.fitting import ols
from ..plot.points import response_words, words
from ..plot.style import GREY, RED, heading, name_axes
from .controls import slider
from .frame import Explorer, Update, number
from .hands import names_of
from .panels import fixed_points, line, padded, straight_line


def polynomial(fit: Fit, extend: float) -> Explorer:
    """Raise the degree of a straight-line fit, and follow the curve out to x = `extend`.

    Parameters
    ----------
    fit : Fit
        A straight line in one predictor, such as lk.ols("y ~ x", data).
    extend : float
        The x to follow the curve out to.

    Returns
    -------
    Explorer
        A widget. Its `set(name=value)` moves the controls from code.

    References
    ----------
    Lesson 1.

    Examples
    --------
    >>> lk.explore.polynomial(lk.ols("city_distance ~ engine_size", lk.load("cars")), extend=10)
    <Explorer: the degree of a polynomial>
    """
    name, x, y = straight_line(fit)
    grid = np.linspace(min(x.min(), extend), max(x.max(), extend), 250)
    degrees = range(1, min(7, len(np.unique(x)) - 1))
    fits = {d: ols(f"y ~ poly(x, {d})", {"x": x, "y": y}) for d in degrees}
    curves = {d: f.predict({"x": np.append(grid, extend)}, "confidence") for d, f in fits.items()}

    def draw(figure: Figure) -> Update:
        ax = figure.subplots()
        ax.axvspan(
            *sorted([np.clip(extend, x.min(), x.max()), extend]), color=GREY, alpha=0.12, lw=0
        )
        ax.axhline(0, color=GREY, linewidth=0.8)
        fixed_points(ax, x, y)
        ax.set(xlim=padded(grid, 0.02), ylim=padded(y, 0.7))
        name_axes(ax, words(fit, name), response_words(fit))
        heading(ax, "A polynomial fit", "dashed: 95% confidence limits; shaded: beyond the data")
        drawn = [line(ax, color=RED), *(line(ax, "--", color=RED, linewidth=1) for _ in range(2))]

        def update(degree: int) -> str:
            for artist, values in zip(drawn, curves[degree].to_numpy().T, strict=True):
                artist.set_data(grid, values[:-1])
            far = significant(curves[degree]["mean"].iloc[-1], 3).replace("-", "−")
            return (
                f"Degree {degree}: R² is {number(fits[degree].r_squared, 3)}, and the prediction "
                f"at {name} = {extend:g} is {far}."
            )

        return update

    controls = {"degree": slider("degree", 1, 1, degrees[-1], 1)}
    return Explorer("the degree of a polynomial", controls, draw, names=names_of(fit))
