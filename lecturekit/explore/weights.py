"""The weights explorer."""

import ipywidgets as widgets
import numpy as np
from matplotlib.figure import Figure

from ..display import significant
from ..models.fit import Fit, solve
from ..models.specification import Specification
from ..models.whitening import Weights
from ..plot.points import ROWS, positive_column, response_words, words
from ..plot.style import BLUE, GREEN, GREY, INK, RED, heading, name_axes
from ..waiting import with_progress
from .controls import look, slider
from .frame import Explorer, Update, number
from .hands import Drag, Pick, names_of
from .panels import line, marker, padded, points, residual_axes


def weights(fit: Fit, by: str | None = None) -> Explorer:
    """Drag k in the weights w = x^(−k), where x is the column `by`, or change one point's weight.

    Parameters
    ----------
    fit : Fit
        What lk.ols, lk.wls or lk.gls returns.
    by : str, optional
        A positive column; by default, the only numeric predictor.

    Returns
    -------
    Explorer
        A widget. Its `set(name=value)` moves the controls from code.

    References
    ----------
    Lesson 9.

    Examples
    --------
    >>> lk.explore.weights(lk.ols("demand ~ usage", lk.load("electric")))
    <Explorer: weights usage^(−k) for demand ~ usage>
    """
    by, x = positive_column(fit, by)
    design = fit.design
    order = np.argsort(x, kind="stable")
    uses = [by in (name for v in term for name in v.columns) for term in design.formula.terms]
    terms = list(dict.fromkeys(design.terms))
    term = terms[uses.index(True)] if any(uses) else terms[-1]
    j = design.terms.index(term)  # the coefficient to watch
    rank = np.argsort(order)  # points are numbered from the left
    relative = x / np.exp(np.log(x).mean())

    def refit(w: np.ndarray) -> tuple[Fit, list[float]]:
        wls = solve(Specification(fit.spec.sample, design, Weights(w)))
        robust = wls.robust("HC3") if wls.qr.leverage.max() < 1 else None
        row = np.eye(fit.p)[[j]]
        return wls, [np.sqrt(f.variance(row)[0]) if f else np.nan for f in (wls, robust)]

    ols = refit(np.ones(fit.n))[0]
    ks = np.linspace(-1, 3, 41)
    errors = np.array([refit(relative**-k)[1] for k in with_progress(ks, "Fitting", len(ks))])
    style = "-" if design.formula.predictors == [by] else "_"  # with more predictors, no curve

    def draw(figure: Figure) -> Update:
        axes = figure.subplot_mosaic("ab;ac", width_ratios=[1.15, 1])
        data, scatter, se = axes.values()
        data.set(xlim=padded(x), ylim=padded([design.y, ols.fitted], 0.1))
        name_axes(data, words(fit, by), response_words(fit))
        heading(data, "Data and fits", "a point's area shows its weight; click one to ring it")
        discs = data.scatter(x, design.y, color=BLUE, alpha=0.5, linewidths=0, animated=True)
        ROWS[discs] = rank
        data.plot(x[order], ols.fitted.iloc[order], style, color=GREY, label="OLS")
        fitted = line(data, style, color=RED, label="WLS")
        rings = [line(ax, "o", color=INK, fillstyle="none", ms=13) for ax in (data, scatter)]
        data.legend(loc="best").get_lines()[1].set_animated(False)
        residual_axes(scatter, x, words(fit, by), "Weighted residuals")
        scatter.set_ylabel("standardized")
        show_residuals = points(scatter, fit.n)
        se.plot(ks, errors[:, 0], color=RED, label="classical")
        se.plot(ks, errors[:, 1], "--", color=GREEN, label="sandwich (HC3)")
        se.set(xlim=(-1, 3), ylim=(0, 1.5 * np.nanmax(errors)))
        se.legend(loc="upper center", ncols=2, borderaxespad=0, borderpad=0)
        name_axes(se, "power k", "standard error")
        heading(
            se, f"Precision of the slope on {design.names[j]}", "curves: with the ringed weight × 1"
        )
        here = marker(se), marker(se, GREEN)

        def update(k: float, point: int, times: float) -> str:
            w = relative**-k
            i = order[point - 1]
            w[i] *= times
            wls, ses = refit(w)
            r = wls.standardized_residuals.to_numpy()
            total_area = max(min(2500, 60 * fit.n), 4 * fit.n)
            discs.set_sizes(np.maximum(total_area * w / w.sum(), 2))
            fitted.set_data(x[order], design.X[order] @ wls.beta)
            show_residuals(x, r, rank)
            rings[0].set_data([x[i]], [design.y[i]])
            rings[1].set_data([x[i]], [np.clip(r[i], -4, 4)])
            for dot, value in zip(here, ses, strict=True):
                top = 0.8 * se.get_ylim()[1]  # under the key; an arrow says "higher than this"
                dot.set(data=([k], [min(value, top)]), marker="^" if value > top else "o")
            return (
                f"With k = {number(k, 1)} the slope is "
                f"{significant(wls.beta[j])} (OLS: {significant(ols.beta[j])}), with standard "
                f"error {significant(ses[0], 3)} (sandwich: {significant(ses[1], 3)}).\n"
                f"The ringed point, row {design.data.index[i]}, has {w[i] / w.sum():.1%} of the "
                f"weight and leverage {number(wls.qr.leverage[i])}."
            )

        return update

    start = int(np.argmax(np.nan_to_num(ols.cooks_distance.iloc[order]))) + 1
    controls = {
        "k": slider("power k in w = x⁻ᵏ", 0, -1, 3, 0.1, width=470),
        "point": slider("ringed point, from the left", start, 1, fit.n, 1, width=370),
        "times": widgets.FloatLogSlider(
            1, min=-2, max=2, step=0.1, **look("its weight ×", "290px")
        ),
    }
    presets = {label: {"k": k} for k, label in enumerate(["equal", "1/x", "1/x²"])}
    spread = np.linspace(1, fit.n, 5).round().astype(int).tolist()
    return Explorer(
        f"weights {by}^(−k) for {fit.formula}",
        controls,
        draw,
        presets,
        height=4.4,
        hands=[Pick("point"), Drag(2, "k")],
        names=names_of(fit, order),
        on_page={"point": spread, "times": [0.01, 0.1, 1.0, 10.0, 100.0]},
    )
