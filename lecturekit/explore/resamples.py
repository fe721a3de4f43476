"""The explorer in which a bootstrap builds up, one resample at a time."""

import numpy as np
from matplotlib.figure import Figure
from scipy import special

from ..errors import LecturekitError
from ..estimators.bootstrap import widened_multiplier
from ..models.bootstrap import bootstrap
from ..models.fit import Fit
from ..plot.points import response_words, words
from ..plot.style import BLUE, GREY, INK, RED, heading, name_axes
from .controls import menu, steps
from .frame import Explorer, Update
from .hands import names_of
from .panels import fixed_points, line, padded, straight_line

COUNTS = [1, 2, 5, 20, 50, 200, 500, 2000]
FAN = 50  # lines to draw, at most
ENOUGH = 200  # resamples for an interval


def resamples(fit: Fit, seed: int = 0) -> Explorer:
    """Resample the rows or the residuals, and watch the fan of lines and the interval form.

    Parameters
    ----------
    fit : Fit
        A straight line in one predictor, from lk.ols.
    seed : int
        Of the random draws.

    Returns
    -------
    Explorer
        A widget. Its `set(name=value)` moves the controls from code.

    References
    ----------
    Lesson 17.

    Examples
    --------
    >>> lk.explore.resamples(lk.ols("demand ~ usage", lk.load("electric")))
    <Explorer: the bootstrap for demand ~ usage>
    """
    name, x, y = straight_line(fit)
    if fit.method != "OLS":
        raise LecturekitError("Start from an unweighted line: lk.ols('y ~ x', data).")
    fit = fit.robust("classical")
    draws = {
        what: bootstrap(fit, seed=seed, resamples=COUNTS[-1], resample=what).draws.to_numpy()
        for what in ["rows", "residuals"]
    }
    classical = fit.se.iloc[1]
    hc0 = fit.robust("HC0").se.iloc[1]
    edges = fit.beta[1] + 4 * np.nanmax([classical, hc0]) * np.linspace(-1, 1, 33)
    ends = np.array([x.min(), x.max(), np.nan])
    tail = special.ndtr(-widened_multiplier(0.95, fit.n))

    def draw(figure: Figure) -> Update:
        data, spread = figure.subplots(1, 2)
        fixed_points(data, x, y)
        data.set(xlim=padded(x), ylim=padded(y))
        name_axes(data, words(fit, name), response_words(fit))
        heading(data, "A line from each resample", f"no more than {FAN} are drawn")
        fan = line(data, color=RED, linewidth=0.9, alpha=0.55)
        spread.axvline(fit.beta[1], color=GREY, linewidth=1, linestyle="--")
        spread.set(xlim=edges[[0, -1]], ylim=(-0.12, 1.08), yticks=[])
        spread.locator_params(axis="x", nbins=5)
        name_axes(spread, "slope", "resamples")
        heading(spread, "Their slopes", "dashed: the data's own; bar: the 95% interval")
        bars = line(spread, color=BLUE, drawstyle="steps-mid", linewidth=1.5)
        interval = line(spread, color=INK, linewidth=4, solid_capstyle="butt")

        def update(resample: str, count: int) -> str:
            betas = draws[resample][:count]
            betas = betas[np.isfinite(betas).all(axis=1)]  # a resample may have only one x
            # One artist draws every line, since the NaN in `ends` breaks it after each.
            intercepts, slopes = betas[:FAN].T
            ys = intercepts[:, None] + slopes[:, None] * ends
            fan.set_data(np.tile(ends, len(ys)), ys.ravel())
            heights = np.histogram(betas[:, 1], edges)[0]
            bars.set_data((edges[1:] + edges[:-1]) / 2, heights / max(heights.max(), 3))
            interval.set_data([], [])
            if count < ENOUGH:
                return f"An interval needs more resamples than {count}."
            interval.set_data(np.quantile(betas[:, 1], [tail, 1 - tail]), [-0.06, -0.06])
            sd = betas[:, 1].std(ddof=1)
            return (
                f"The slopes have a standard deviation of {sd:.2g}. The classical standard error "
                f"is {classical:.2g}, and the sandwich's, HC0, is {hc0:.2g}."
            )

        return update

    controls = {
        "resample": menu("resample the", list(draws)),
        "count": steps("resamples", COUNTS, 5, width=360),
    }
    presets = {"2,000": {"count": 2000}}
    title = f"the bootstrap for {fit.formula}"
    return Explorer(title, controls, draw, presets, height=3.4, names=names_of(fit))
