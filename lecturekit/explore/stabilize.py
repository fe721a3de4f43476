"""The explorer for variance-stabilizing transformations."""

from collections.abc import Callable

import numpy as np
from matplotlib.figure import Figure

from ..errors import LecturekitError
from ..plot.style import BLUE, GREY, RED, heading, name_axes
from .controls import menu
from .frame import Explorer, Update, number
from .panels import line, points, residual_axes

TRIALS = 100
BINOMIAL = "binomial: μ(1 − μ/100)"
ARCSINE = "arcsin √(y/100)"
# Each family's variance function v(μ), and how to draw from it.
FAMILIES: dict[str, tuple[Callable, Callable]] = {
    "Poisson: μ": (lambda mu: mu, lambda rng, mu: rng.poisson(mu)),
    BINOMIAL: (
        lambda mu: mu * (1 - mu / TRIALS),
        lambda rng, mu: rng.binomial(TRIALS, mu / TRIALS),
    ),
    "gamma: μ²": (lambda mu: mu**2 / 25, lambda rng, mu: rng.gamma(25, mu / 25)),
    "inverse Gaussian: μ³": (lambda mu: mu**3 / 2000, lambda rng, mu: rng.wald(mu, 2000)),
    "normal: constant": (lambda mu: 0 * mu + 1.5**2, lambda rng, mu: rng.normal(mu, 1.5)),
}
# Each transformation g, and the size of its derivative.
TRANSFORMATIONS: dict[str, tuple[Callable, Callable]] = {
    "y": (lambda y: y, np.ones_like),
    "√y": (np.sqrt, lambda y: y**-0.5 / 2),
    "log y": (np.log, lambda y: 1 / y),
    "1/√y": (lambda y: y**-0.5, lambda y: y**-1.5 / 2),
    "1/y": (lambda y: 1 / y, lambda y: y**-2),
    ARCSINE: (
        lambda y: np.arcsin(np.sqrt(y / TRIALS)),
        lambda y: (y * (TRIALS - y)) ** -0.5 / 2,
    ),
}


def stabilize(seed: int = 0) -> Explorer:
    """Choose how the variance depends on the mean, and find the transformation that levels it.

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
    Lesson 6.

    Examples
    --------
    >>> lk.explore.stabilize()
    <Explorer: variance-stabilizing transformations>
    """
    rng = np.random.default_rng(seed)
    mu = np.linspace(10, 95, 18)
    means = np.tile(mu, (2000, 1))
    # A count of zero has no log. It is very rare at these means, and counts as ½.
    samples = {name: np.maximum(law(rng, means), 0.5) for name, (_, law) in FAMILIES.items()}
    x = (means[:40] + rng.uniform(-1.2, 1.2, (40, len(mu)))).ravel()

    def draw(figure: Figure) -> Update:
        cloud, curve = figure.subplots(1, 2)
        residual_axes(cloud, x, "mean of y", "", reach=5)
        name_axes(cloud, "mean of y", "deviation (overall SDs)")
        heading(cloud, "Transformed values about their mean", "40 draws at each mean")
        show_cloud = points(cloud, len(x))
        curve.axhline(1, color=GREY, linewidth=0.8)
        curve.set(yscale="log", xlim=cloud.get_xlim(), ylim=(1 / 50, 100))
        ticks = [0.1, 1, 10, 100]
        curve.set_yticks(ticks, map(str, ticks))
        curve.minorticks_off()
        name_axes(curve, "mean of y", "variance ÷ typical variance")
        heading(curve, "Their variance", "dots: 2,000 draws each; line: the delta method")
        theory = line(curve, color=RED)
        show_variances = points(curve, len(mu), BLUE)

        def update(family: str, transformation: str) -> str:
            if transformation == ARCSINE and family != BINOMIAL:
                raise LecturekitError(
                    "The arcsine is for counts out of a fixed number of trials, and this family "
                    "has no such ceiling. Choose the binomial, or another transformation."
                )
            g, slope = TRANSFORMATIONS[transformation]
            v = FAMILIES[family][0]
            z = g(samples[family])
            simulated = z.var(axis=0, ddof=1)
            delta = slope(mu) ** 2 * v(mu)
            show_cloud(x, ((z[:40] - z.mean(axis=0)) / np.sqrt(simulated.mean())).ravel())
            typical = np.exp(np.log(delta).mean())
            show_variances(mu, simulated / typical, len(x) + np.arange(len(mu)))
            theory.set_data(mu, delta / typical)
            ratio = simulated.max() / simulated.min()
            verdict = "stable" if ratio < 1.35 else "not stable"
            return (
                f"The largest variance of {transformation} is {number(ratio, 1)} times the "
                f"smallest: {verdict}."
            )

        return update

    controls = {
        "family": menu("family, and its variance", list(FAMILIES)),
        "transformation": menu("transformation", list(TRANSFORMATIONS)),
    }
    return Explorer("variance-stabilizing transformations", controls, draw)
