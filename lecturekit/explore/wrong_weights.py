"""The explorer for weights that aren't quite the right ones."""

import numpy as np
from matplotlib.figure import Figure

from ..models.simulation import simulate
from ..plot.style import GREY, INK, heading, name_axes
from .controls import slider
from .frame import Explorer, Update
from .hands import Drag
from .panels import coverage_panel, line, marker

REPLICATIONS = 4000


def wrong_weights(seed: int = 0) -> Explorer:
    """Set the true variance and the one that the weights assume, and see what the gap costs.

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
    Lesson 10.

    Examples
    --------
    >>> lk.explore.wrong_weights()
    <Explorer: assumed against true weights>
    """
    x = np.geomspace(1, 10, 60)
    ks = np.linspace(0, 4, 41)
    X = np.column_stack([np.ones(len(x)), x])

    def slope_variance(assumed: float, true: float) -> float:
        w = x**-assumed
        c = w * (x - np.average(x, weights=w))  # the WLS slope is cᵀy / cᵀx
        return float(c**2 @ x**true / (c @ x) ** 2)

    def draw(figure: Figure) -> Update:
        curve, cover = figure.subplots(1, 2)
        curve.set(xlim=(-0.1, 4.1), ylim=(0, 105))
        name_axes(curve, "assumed power", "efficiency (%)")
        heading(curve, "Precision of the slope", "dashed: the true power")
        truth = line(curve, "--", color=GREY, linewidth=1)
        efficiencies = line(curve, color=INK)
        here = marker(curve)
        show_coverage = coverage_panel(cover, ["classical", "HC3"], 60, REPLICATIONS)

        def update(true: float, assumed: float) -> str:
            best = slope_variance(true, true)
            efficiency = best / slope_variance(assumed, true)
            efficiencies.set_data(ks, [100 * best / slope_variance(k, true) for k in ks])
            truth.set_data([true, true], [0, 105])
            here.set_data([assumed], [100 * efficiency])
            sd = x ** (true / 2)
            w = x**-assumed
            sim = simulate(X, sd=sd, weights=w, replications=REPLICATIONS, seed=seed)
            coverage = [sim.coverage(kind)[1] for kind in ("classical", "HC3")]
            show_coverage(coverage)
            return (
                f"These weights are {efficiency:.0%} efficient. The classical interval covers "
                f"{coverage[0]:.1%} of the time, and the sandwich interval {coverage[1]:.1%}."
            )

        return update

    controls = {
        "true": slider("true power of x", 2, 0, 4, 0.25, width=380),
        "assumed": slider("assumed power", 0, 0, 4, 0.25, width=350),
    }
    cases = {"halfway": (2, 1), "right": (2, 2), "too strong": (2, 4), "needless": (0, 2)}
    presets = {label: {"true": a, "assumed": b} for label, (a, b) in cases.items()}
    return Explorer(
        "assumed against true weights",
        controls,
        draw,
        presets,
        height=3.4,
        hands=[Drag(0, "assumed")],
    )
