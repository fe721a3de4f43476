"""A problem's plots. Their places are fixed, since laying them out takes longer than drawing."""

from typing import Any

import numpy as np
from matplotlib.figure import Figure

from ...models.fit import Fit
from ...plot.checks import qq, residuals, standardized
from ...plot.horizontal import horizontal
from ...plot.points import scatter
from ...plot.style import BLUE, DPI, GREY, CourseFigure, heading, name_axes, styled


def grid(rows: int, height: float, **gaps: float) -> tuple[Figure, Any]:
    figure = CourseFigure(figsize=(9, height), dpi=DPI)
    figure.set_layout_engine("none")
    return figure, figure.subplots(rows, 3, gridspec_kw=gaps).ravel()


def six_plots(fit: Fit) -> Figure:
    """The same six for every problem, so that the choice of plots gives nothing away."""
    data = fit.design.data
    with styled():
        edges = {"left": 0.065, "right": 0.99, "bottom": 0.115, "top": 0.935}
        figure, axes = grid(2, 4.3, **edges, wspace=0.27, hspace=0.62)
        for ax, name in [(axes[0], "y"), (axes[5], "z")]:
            scatter(ax, fit, data["x"].to_numpy(), data[name].to_numpy(), None)
            name_axes(ax, "x", name)
        heading(axes[0], "The data")
        heading(axes[5], "The predictors")
        residuals(fit, "x", ax=axes[1], title="Against x")
        qq(fit, ax=axes[2], title="Normal Q–Q")
        draw_residuals(axes[3], fit, "day", standardized(fit))
        axes[3].set_xlabel("day")
        heading(axes[3], "In order")
        residuals(fit, "site", ax=axes[4], title="By site")
        for ax in axes[1:5]:
            ax.set_ylabel("residual")  # the story says that they are standardized
        for ax in axes:
            ax.locator_params(axis="y" if ax is axes[4] else "both", nbins=4, integer=True)
    return figure


def lineup(fit: Fit, against: str, nine: list[np.ndarray]) -> Figure:
    with styled():
        edges = {"left": 0.02, "right": 0.98, "bottom": 0.02, "top": 0.94}
        figure, axes = grid(3, 5, **edges, wspace=0.1, hspace=0.27)
        reach = max(3.3, 1.1 * np.abs(nine).max())
        for k, (ax, r) in enumerate(zip(axes, nine, strict=True), start=1):
            draw_residuals(ax, fit, against, r)
            ax.set(xticks=[], yticks=[], ylim=(-reach, reach))
            heading(ax, str(k))
    return figure


def draw_residuals(ax: Any, fit: Fit, against: str, r: np.ndarray) -> None:
    across = horizontal(fit, against)
    ax.axhline(0, color=GREY, linewidth=0.8)
    scatter(ax, fit, across.x, r, None)
    if against == "day":
        ax.plot(across.x, r, color=BLUE, linewidth=0.7)
    else:
        across.draw_trend(ax, r)
