"""What a plot is drawn against: fitted values, a column, an expression, a factor or a Series."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from ..estimators.diagnostics import local_line
from ..formula.arithmetic import Rows
from ..formula.columns import factor, spell
from ..formula.dates import origins
from ..formula.syntax import parse, quote
from ..models.fit import Fit
from .points import evaluated, response_words
from .style import INK, name_axes

MAX_NAMES = 30  # along the axis


@dataclass(frozen=True)
class Horizontal:
    x: np.ndarray
    words: str
    levels: list[str] = field(default_factory=list)  # of a factor, which stand at 0, 1, 2, …

    def draw_trend(self, ax: Axes, y: np.ndarray) -> None:
        """A smooth curve, or for a factor a dash at each level's mean."""
        if not self.levels:
            ax.plot(*trend(self.x, y), color=INK, linewidth=1.3)
            return
        means = pd.Series(y).groupby(self.x.round()).mean()
        ax.hlines(means, means.index - 0.3, means.index + 0.3, color=INK, linewidth=1.6)

    def name_axes(self, ax: Axes, y_words: str) -> None:
        if self.levels:
            shown = self.levels[:: 1 + len(self.levels) // MAX_NAMES]
            is_crowded = sum(map(len, shown)) + 2 * len(shown) > 45
            names = shown if is_crowded else [name.replace(" ", "\n") for name in shown]
            ax.set_xticks([*map(self.levels.index, shown)], names, rotation=90 if is_crowded else 0)
            ax.set_xlim(-0.6, len(self.levels) - 0.4)
        name_axes(ax, self.words, y_words)


def horizontal(fit: Fit, against: Any) -> Horizontal:
    if isinstance(against, Horizontal):
        return against
    if against is None:
        return Horizontal(fit.fitted.to_numpy(), f"fitted {response_words(fit)}")
    memory = dict(fit.design.memory)
    is_level = isinstance(against, str) and against in fit.design.data.index.names
    if np.ndim(against) or is_level:
        column = beside(fit, against)
        known = column.notna().to_numpy()
        memory = {}  # so that its dates count from its own first day
        complete = Rows(column[known].to_frame(), memory)
        expression = parse(quote(column.name))
        name = str(column.name)
    else:
        known, complete, expression = evaluated(fit, against, memory)
        name = str(against)
    words = fit.design.label(name)
    x = np.full(fit.n, np.nan)
    values = complete.evaluate(expression)
    if isinstance(values, pd.Categorical) or values.dtype == bool:
        return of_levels(factor(values), known, words)
    x[known] = complete.numbers(expression)
    first_days = origins(memory)
    if dated := [name for name in expression.columns if name in first_days]:
        words += f" (days since {first_days[dated[0]]})"
    return Horizontal(x, words)


def of_levels(levels: pd.Categorical, known: np.ndarray, words: str) -> Horizontal:
    """Spread a little, and always in the same way, so that points don't hide one another."""
    x = np.full(len(known), np.nan)
    x[known] = levels.codes + np.random.default_rng(0).uniform(-0.18, 0.18, len(levels))
    return Horizontal(x, words, [spell(level) for level in levels.categories])


def beside(fit: Fit, values: Any) -> pd.Series:
    """Values for the rows of the fit: a Series goes by its index, anything else by position."""
    column = fit.spec.sample.column(values, "against")
    is_unnamed = np.ndim(values) and getattr(values, "name", None) is None
    return column.rename("x") if is_unnamed else column


def trend(x: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A smooth curve through the points, if there are enough of them."""
    known = np.isfinite(x + y)
    x = x[known]
    y = y[known]
    if len(x) < 10 or len(np.unique(x)) < 5:
        return x[:0], y[:0]
    first, last = np.quantile(x, [0.02, 0.98])  # the very ends rest on too few points
    grid = np.linspace(first, last, 30)
    return grid, np.array([local_line(x, y, at) for at in grid])
