"""The explorer for errors that aren't normal."""

import numpy as np
from matplotlib.figure import Figure
from scipy import special

from ..models.simulation import simulate
from ..plot.style import GREEN, heading, name_axes
from .controls import menu, steps, tick
from .frame import Explorer, Update
from .panels import bars, histogram

LAWS = {
    "Laplace": ("laplace", 0),
    "skew-normal": ("skew-normal", 10),
    "logistic": ("logistic", 0),
    "t, 3 df": ("t", 3),
    "normal": ("normal", 0),
}
REPLICATIONS = 8000


def error_laws(seed: int = 0) -> Explorer:
    """Choose a law for the errors and a sample size, and see what the central limit theorem mends.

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
    Lesson 4.

    Examples
    --------
    >>> lk.explore.error_laws()
    <Explorer: errors that aren't normal>
    """

    def run(law: str, n: int, far: bool) -> tuple[np.ndarray, np.ndarray, list[float], float]:
        x = np.linspace(0, 1, n) ** 3  # lopsided, or the errors' skew would cancel in the slope
        if far:
            x[-1] += 2 * np.sqrt(n)
        name, shape = LAWS[law]
        X = np.column_stack([np.ones(n), x - x.mean()])
        sim = simulate(X, name, shape=shape, replications=REPLICATIONS, seed=seed)
        level, slope = sim.estimates.to_numpy().T
        se = sim.se().to_numpy().T
        new = np.roll(sim.y[:, 0], 1)  # β = 0, so another data set's y is a fresh error
        t_new = (new - level) / (se[0] * np.sqrt(n + 1))  # at the mean of x
        limit = special.stdtrit(n - 2, 0.995)
        misses = []
        for t in (-slope / se[1], t_new):  # the truth is above the interval, or below it
            misses += [np.mean(t > limit), np.mean(t < -limit)]
        return new, slope * np.linalg.norm(X[:, 1]), misses, sim.qr.leverage.max()

    def draw(figure: Figure) -> Update:
        errors, slopes, tails = figure.subplots(1, 3, width_ratios=[1, 1, 0.9])
        show_errors = histogram(errors, 4, GREEN)
        show_slopes = histogram(slopes, 4)
        name_axes(errors, "error (SDs)", "density")
        heading(errors, "The errors", "grey: the normal density")
        name_axes(slopes, "estimate − truth (SDs)", "")
        heading(slopes, "The estimated slope", f"{REPLICATIONS:,} data sets")
        labels = [
            f"{what}\n{side}" for what in ["true slope", "new y"] for side in ["above", "below"]
        ]
        show_misses = bars(tails, labels, (0, 2.5), 0.5)
        name_axes(tails, "misses (%)", "")
        heading(tails, "99% intervals", "dashed: as promised")

        def update(law: str, n: int, far: bool) -> str:
            new, slope, misses, leverage = run(law, n, far)
            show_errors(new)
            show_slopes(slope)
            show_misses(misses)
            return (
                f"The 99% interval for the slope misses in {sum(misses[:2]):.1%} of data sets, and "
                f"the one for a new y in {sum(misses[2:]):.1%}. "
                f"The largest leverage is {leverage:.2f}."
            )

        return update

    controls = {
        "law": menu("errors", list(LAWS)),
        "n": steps("rows n", [5, 10, 20, 50, 100, 200], 5),
        "far": tick("one x far from the rest", False),
    }
    return Explorer("errors that aren't normal", controls, draw, height=3.4)
