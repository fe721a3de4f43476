"""The explorer in which an interaction comes and goes with the response's scale."""

import numpy as np
from matplotlib.figure import Figure
from scipy import special

from ..display import p_text
from ..errors import LecturekitError
from ..estimators.hypotheses import f_statistic
from ..estimators.least_squares import decompose
from ..models.boxcox import boxcox
from ..models.fit import Fit
from ..models.predictors import (
    averaged_rows,
    column_sources,
    predictor_named,
    subsets,
    values_of,
)
from ..plot.points import response_words, words
from ..plot.style import COLOURS, GREY, INK, MARKERS, heading, name_axes
from .controls import slider
from .frame import Explorer, Update, number
from .hands import Drag, names_of
from .panels import line, marker, padded, points, z_scores

POWERS = np.linspace(-1, 1, 41)


def interaction(fit: Fit, predictor: str, by: str) -> Explorer:
    """Drag the power λ of the response, and watch lines that part come to run parallel.

    Parameters
    ----------
    fit : Fit
        Of a positive response as it was recorded, with an interaction of the next two.
    predictor : str
        A column of numbers, to go along the axis.
    by : str
        A column with up to six levels, or four values, each of which gets a line.

    Returns
    -------
    Explorer
        A widget. Its `set(name=value)` moves the controls from code.

    References
    ----------
    Lesson 18.

    Examples
    --------
    >>> fit = lk.ols("cycles ~ length * amplitude + load", lk.load("wool"))
    >>> lk.explore.interaction(fit, "length", "amplitude")
    <Explorer: the interaction of length and amplitude>
    """
    profile = boxcox(fit)
    name = predictor_named(fit, predictor)
    by = predictor_named(fit, by)
    x = values_of(fit, name)
    shared = np.array([{name, by} <= source for source in column_sources(fit)])
    curves = subsets(fit, name, by)
    members = [np.flatnonzero(fit.design.data[by] == setting[by]) for _, setting, _ in curves]
    has_few = len(curves) <= len(COLOURS) and sum(map(len, members)) == fit.n
    if not (shared.any() and isinstance(x, np.ndarray) and has_few):
        raise LecturekitError(
            "Start from a fit such as lk.ols('y ~ x * g', data), where x holds numbers and g has "
            "a few levels, and name them in that order."
        )
    grid = np.linspace(x.min(), x.max(), 30)
    along = [averaged_rows(fit, name, grid, setting) for _, setting, _ in curves]
    without = decompose(fit.whiten(fit.design.X[:, ~shared]))
    q = int(shared.sum())

    def f_at(power: float) -> float:
        z = fit.whiten(profile.transformed(power))
        small, large = (np.sum(qr.residuals(z) ** 2) for qr in (without, fit.qr))
        return f_statistic(small, large, q, fit.df_residual)

    def draw(figure: Figure) -> Update:
        data, test = figure.subplots(1, 2)
        spans = [z_scores(profile.transformed(power)) for power in POWERS]
        data.set(xlim=padded(x), ylim=padded(spans))
        name_axes(data, words(fit, name), "SDs from the mean")
        heading(data, "The transformed response", response_words(fit))
        looks = list(zip(curves, COLOURS, MARKERS, strict=False))
        shows = [points(data, fit.n, colour, shape) for _, colour, shape in looks]
        lines = [line(data, color=colour) for _, colour, _ in looks]
        keys = [data.plot([], shape, color=colour)[0] for _, colour, shape in looks]
        labels = [label for label, _, _ in curves]
        data.legend(keys, labels, title=words(fit, by), loc="upper left", bbox_to_anchor=(1, 1))
        test.plot(POWERS, [*map(f_at, POWERS)], color=INK)
        test.axhline(special.fdtri(q, fit.df_residual, 0.95), color=GREY, linestyle="--", lw=1)
        name_axes(test, "power λ", "F")
        heading(test, "The test of the interaction", "dashed: the 5% point")
        here = marker(test)

        def update(power: float) -> str:
            y = z_scores(profile.transformed(power))
            beta = fit.qr.solve(fit.whiten(y))
            for show, drawn, A, rows in zip(shows, lines, along, members, strict=True):
                show(x[rows], y[rows], rows)
                drawn.set_data(grid, A @ beta)
            F = f_at(power)
            here.set_data([power], [F])
            p = p_text(special.fdtrc(q, fit.df_residual, F), equals="= ")
            return f"At λ = {number(power)} the interaction has F = {number(F, 1)}, and p {p}."

        return update

    return Explorer(
        f"the interaction of {name} and {by}",
        {"power": slider("power λ", 1, -1, 1, 0.05)},
        draw,
        {"−1": {"power": -1}, "0 (log)": {"power": 0}, "½": {"power": 0.5}},
        height=3.4,
        hands=[Drag(1, "power")],
        names=names_of(fit),
    )
