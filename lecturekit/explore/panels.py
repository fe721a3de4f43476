"""Moving panels that several explorers use. Their axes are fixed, so the eye can compare frames."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from ..errors import LecturekitError
from ..estimators.diagnostics import normal_quantiles
from ..models.fit import Fit
from ..models.resistant import check_least_squares
from ..plot.checks import RESIDUAL, qq_guides
from ..plot.points import ROWS, dots
from ..plot.style import BLUE, GREY, INK, RED, heading, name_axes
from .marks import BEYOND, MOST_POINTS

Show = Callable[..., None]


def line(ax: Axes, *style: Any, **options: Any) -> Line2D:
    """An empty line that will move."""
    return ax.plot([], [], *style, animated=True, in_layout=False, **options)[0]


def marker(ax: Axes, colour: str = RED) -> Line2D:
    """The dot that says "you are here" on a fixed curve."""
    return line(ax, "o", color=colour, markersize=9, markeredgecolor="white", clip_on=False)


def padded(values: Any, share: float = 0.06) -> tuple[float, float]:
    """Limits for an axis that holds these values."""
    low = np.nanmin(values)
    high = np.nanmax(values)
    margin = share * (high - low) or 1
    return low - margin, high + margin


def fixed_points(ax: Axes, x: np.ndarray, y: np.ndarray) -> None:
    """The data, a point for each row."""
    (drawn,) = ax.plot(x, y, marker="o", color=BLUE, **dots(min(len(x), MOST_POINTS)))
    ROWS[drawn] = np.arange(len(x))


def points(ax: Axes, n: int, colour: str = BLUE, shape: str = "o") -> Show:
    """Moving points. One that leaves the axes stays on their edge, as a black cross."""
    inside = line(ax, marker=shape, color=colour, **dots(min(n, MOST_POINTS)))
    outside = line(ax, "x", color=INK, markeredgewidth=1.4, clip_on=False)
    outside.set_gid(f"{BEYOND} {id(outside)}")

    def show(x: np.ndarray, y: np.ndarray, rows: np.ndarray | None = None) -> None:
        """`rows` says which row each point stands for, unless they are all there and in order."""
        rows = np.arange(len(x)) if rows is None else rows
        x_in = np.clip(x, *ax.get_xlim())
        y_in = np.clip(y, *ax.get_ylim())
        off = ((x_in != x) | (y_in != y)) & ~np.isnan(x_in + y_in)
        inside.set_data(x[~off], y[~off])
        outside.set_data(x_in[off], y_in[off])
        ROWS[inside] = rows[~off]
        ROWS[outside] = rows[off]

    return show


def residual_axes(ax: Axes, x: Any, x_words: str, title: str, reach: float = 4) -> None:
    ax.axhline(0, color=GREY, linewidth=0.8)
    ax.set(xlim=padded(x), ylim=(-reach, reach))
    name_axes(ax, x_words, RESIDUAL)
    heading(ax, title)


def qq_panel(ax: Axes, n: int, reach: float = 4) -> Show:
    qq_guides(ax, n)
    ax.set(xlim=padded(normal_quantiles(n)), ylim=(-reach, reach))
    heading(ax, "Normal Q–Q")
    show = points(ax, n)
    quantiles = cache(normal_quantiles)

    def show_sorted(r: np.ndarray) -> None:
        rows = np.argsort(r)[: np.isfinite(r).sum()]
        show(quantiles(len(rows)), r[rows], rows)

    return show_sorted


def z_scores(values: np.ndarray) -> np.ndarray:
    """Values on a scale that stays put while the model's own scale changes."""
    spread = values.std()
    return (values - values.mean()) / spread if spread > 1e-12 else np.zeros(len(values))


def histogram(ax: Axes, reach: float, colour: str = BLUE) -> Show:
    """A moving histogram of standardized values, over the standard normal density."""
    edges = np.linspace(-reach, reach, 41)
    middles = (edges[1:] + edges[:-1]) / 2
    grid = np.linspace(-reach, reach, 200)
    ax.fill_between(grid, np.exp(-(grid**2) / 2) / np.sqrt(2 * np.pi), color=GREY, alpha=0.2, lw=0)
    ax.set(xlim=(-reach, reach), ylim=(0, 0.72))
    steps = line(ax, color=colour, drawstyle="steps-mid", linewidth=1.5)

    def show(values: np.ndarray) -> None:
        steps.set_data(middles, np.histogram(values, edges)[0] / (len(values) * np.diff(edges)))

    return show


def bars(ax: Axes, labels: list[str], limits: tuple[float, float], promise: float) -> Show:
    """A row for each method: a bar from what it promises to what it delivers, in per cent."""
    heights = -np.arange(len(labels))
    ax.set(xlim=limits, ylim=(heights[-1] - 0.6, 0.6))
    ax.set_yticks(heights, labels)
    ax.axvline(promise, color=GREY, linewidth=1, linestyle="--")
    stems = line(ax, color=RED, linewidth=3, solid_capstyle="butt")
    ends = marker(ax)

    def show(shares: Any) -> None:
        at = np.clip(100 * np.asarray(shares), *limits)
        pieces = np.column_stack([np.full(len(at), promise), at, at * np.nan])
        stems.set_data(pieces.ravel(), heights.repeat(3))
        ends.set_data(at, heights)

    return show


def coverage_panel(ax: Axes, labels: list[str], lowest: float, replications: int) -> Show:
    name_axes(ax, "intervals that hold the true slope (%)", "")
    heading(ax, "Coverage", f"{replications:,} data sets; dashed: the 95% promised")
    return bars(ax, labels, (lowest, 100.5), 95)


def straight_line(fit: Fit) -> tuple[str, np.ndarray, np.ndarray]:
    """The predictor's name, x and y, from a fit that must be y ~ x."""
    check_least_squares(fit, "This explorer")
    names = fit.design.names
    if len(names) != 2 or names != ["Intercept", *fit.design.formula.predictors]:
        raise LecturekitError("Start from a straight line in one predictor: lk.ols('y ~ x', data).")
    return names[1], fit.design.X[:, 1], fit.design.y
