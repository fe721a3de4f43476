"""The explorer for the gap between the median and the mean after a log."""

import numpy as np
from matplotlib.figure import Figure

from ..plot.style import GREEN, INK, RED, heading, name_axes
from .controls import slider
from .frame import Explorer, Update, number
from .panels import line, points


def median_mean(seed: int = 0) -> Explorer:
    """Drag σ in log y = β₀ + β₁x + ε, and watch the mean of y leave the median behind.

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
    Lesson 12.

    Examples
    --------
    >>> lk.explore.median_mean()
    <Explorer: the median and the mean of a lognormal response>
    """
    x = np.linspace(0, 10, 250)
    grid = np.linspace(0.005, 4.5, 300)
    median = np.exp(1 + 0.15 * x)
    z = np.random.default_rng(seed).standard_normal(len(x))

    def draw(figure: Figure) -> Update:
        data, law = figure.subplots(1, 2)
        data.plot(x, median, color=RED, label="median", animated=True, zorder=5)  # over the points
        mean = line(data, "--", color=GREEN, label="mean", zorder=5)
        data.set(xlim=(-0.2, 10.2), ylim=(0, 50))
        key = data.legend(loc="lower right", bbox_to_anchor=(1, 1), ncols=2, borderaxespad=0)
        key.get_lines()[1].set_animated(False)
        name_axes(data, "x", "y")
        heading(data, "Lognormal data")
        law.axvline(1, color=RED)
        law.set(xlim=(0, 4.5), ylim=(0, 2.1))
        name_axes(law, "y ÷ its median", "density")
        heading(law, "The law of y at any one x")
        density = line(law, color=INK)
        ratio_line = line(law, "--", color=GREEN)
        show_data = points(data, len(x))

        def update(sigma: float) -> str:
            ratio = np.exp(sigma**2 / 2)
            show_data(x, median * np.exp(sigma * z))
            mean.set_data(x, median * ratio)
            height = np.exp(-((np.log(grid) / sigma) ** 2) / 2) / (
                grid * sigma * np.sqrt(2 * np.pi)
            )
            density.set_data(grid, height)
            ratio_line.set_data([ratio, ratio], [0, 2.1])
            return (
                f"With σ = {number(sigma)} the mean is {number(ratio)} times the median. Adding up "
                f"medians would leave a total {1 - 1 / ratio:.0%} short."
            )

        return update

    controls = {"sigma": slider("σ on the log scale", 0.2, 0.2, 1.5, 0.05, width=470)}
    presets = {f"{sigma:g}": {"sigma": sigma} for sigma in (0.5, 1, 1.5)}
    return Explorer(
        "the median and the mean of a lognormal response", controls, draw, presets, height=3.4
    )
