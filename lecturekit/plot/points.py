"""What every scatter plot of a fit needs: groups, words for its axes, and labelled extremes."""

from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.transforms import Bbox
from scipy import special

from ..errors import LecturekitError, listing, rows
from ..formula.arithmetic import Rows
from ..formula.columns import check_table, complete_rows, factor, spell
from ..formula.dates import origins
from ..formula.syntax import Expression, parse, quote
from ..models.fit import Fit, check_fit
from ..models.predictors import numeric_predictors
from .style import BLUE, COLOURS, INK, MARKERS

# For an explorer: which row each point of an artist stands for.
ROWS: WeakKeyDictionary[Artist, np.ndarray] = WeakKeyDictionary()
# A key in a box, so that its markers aren't taken for data.
BOXED: dict[str, Any] = {"frameon": True, "facecolor": "#f4f4f4", "framealpha": 0.85}


def words(fit: Fit, column: str) -> str:
    """A column's name for an axis."""
    label = fit.design.label(column)
    first = origins(fit.design.memory).get(column)
    return f"{label} (days since {first})" if first else label


def response_words(fit: Fit) -> str:
    return words(fit, fit.design.formula.response.text)


def evaluated(fit: Fit, name: object, memory: dict) -> tuple[np.ndarray, Rows, Expression]:
    """A column or an expression, and the rows of the fit that have a value for it."""
    data = fit.design.data
    name = str(name)
    text = quote(name) if name in list(data.columns) else name
    expression = parse(f"time({text})" if name in origins(memory) else text)
    known = complete_rows(check_table(data, expression.columns), expression.columns)
    return known, Rows(data[known], memory), expression


def column_values(fit: Fit, name: str) -> np.ndarray:
    """A numeric column, or an expression, on the rows of the fit. NaN where it is missing."""
    known, complete, expression = evaluated(fit, name, dict(fit.design.memory))
    values = np.full(fit.n, np.nan)
    values[known] = complete.numbers(expression)
    return values


def positive_column(fit: Fit, by: str | None) -> tuple[str, np.ndarray]:
    """The name and values of a column to take powers of: `by`, or the only numeric predictor."""
    check_fit(fit)
    numeric = numeric_predictors(fit)
    if by is None and len(numeric) != 1:
        raise LecturekitError(
            f"Say which column to take powers of: by={(numeric or ['x'])[0]!r}, for example. "
            f"The model's numeric predictors: {listing(numeric) or 'none'}."
        )
    by = numeric[0] if by is None else by
    x = column_values(fit, by)
    if not (x > 0).all():
        raise LecturekitError(
            f"Powers of {by} need it positive, and it isn't in "
            f"{rows(fit.design.data.index[~(x > 0)])}. Shift it, or use another column."
        )
    return by, x


def groups(fit: Fit, by: str | None) -> list[tuple[str | None, np.ndarray, str, str]]:
    """For each level of the column `by`: its name, its rows, a colour and a marker."""
    if by is None:
        return [(None, np.ones(fit.n, dtype=bool), BLUE, "o")]
    if np.ndim(by):
        raise LecturekitError("by= takes a column's name. Add the values to the table, and refit.")
    column = check_table(fit.design.data, [str(by)])[str(by)]
    known = column.notna().to_numpy()
    levels = factor(column[known].array).remove_unused_categories().categories
    found = [(spell(level), column.isin([level]).to_numpy()) for level in levels]
    if not known.all():
        found.append(("missing", ~known))
    if len(found) > len(COLOURS):
        raise LecturekitError(
            f"{by} has {len(found)} levels, and no more than {len(COLOURS)} can be told apart in "
            "one plot. Group by another column, or merge levels."
        )
    return [(*group, c, m) for group, c, m in zip(found, COLOURS, MARKERS, strict=False)]


def dots(n: int) -> dict[str, Any]:
    """Markers that shrink and fade as they multiply, so that a crowd keeps its shape."""
    size = np.interp(np.log10(n), [1.5, 2.5, 5], [6, 4.5, 1.5])
    alpha = 0.75 * min(1, 20 / n**0.35)
    return {"linestyle": "", "markersize": size, "alpha": alpha, "markeredgewidth": 0}


def scatter(ax: Axes, fit: Fit, x: np.ndarray, y: np.ndarray, by: str | None) -> None:
    lines = {}
    for name, members, colour, marker in groups(fit, by):
        lines[name] = ax.plot(x[members], y[members], marker=marker, color=colour, **dots(fit.n))[0]
        ROWS[lines[name]] = np.flatnonzero(members)
    if by is not None:
        place: Any = "best" if fit.n < 5000 else "upper left"  # the search visits every point
        ax.legend(lines.values(), map(str, lines), handletextpad=0.1, loc=place, **BOXED)


def label_extremes(ax: Axes, fit: Fit, x: np.ndarray, y: np.ndarray, excess: np.ndarray) -> None:
    """Write the row's label beside the few points whose `excess` is largest and above zero."""
    excess = np.where(np.isfinite(x + y), np.nan_to_num(excess), 0)
    chosen = [i for i in np.argsort(-excess, kind="stable")[:5] if excess[i] > 0]
    ax.autoscale_view()
    every = ax.transData.transform(np.c_[x, y]) * 72 / ax.figure.dpi  # in points
    room = Bbox(ax.bbox.get_points() * 72 / ax.figure.dpi).padded(6)
    room.x0 += 6  # across the vertical axis, a label would be read as a tick
    taken = [Bbox([every[i] - 2, every[i] + 2]) for i in chosen]
    needs_word = True
    while chosen:
        near = sharing_a_label(chosen, every, fit.design.data.index)
        chosen = [i for i in chosen if i not in near]
        first = max(near, key=lambda i: every[i, 0])
        bare = span_of(fit.design.data.index[sorted(near)])
        texts = [bare]
        if needs_word and bare[:1].isdigit():  # once, so that it isn't read as a value
            texts.insert(0, f"rows {bare}" if len(near) > 1 else f"row {bare}")
        for text in texts:  # the first that there is room for
            if box := place_for(text, every[first], every, room, taken):
                offset = box.get_points().mean(axis=0) - every[first]
                label = ax.annotate(text, (x[first], y[first]), offset, textcoords="offset points")
                label.set(ha="center", va="center", fontsize=9, in_layout=False)
                taken.append(box)
                needs_word = needs_word and text == bare
                break
        if fit.n > 5000:  # among faint dots, a lone one would be missed
            ax.plot(x[near], y[near], "o", color=INK, markersize=3, scalex=False, scaley=False)


def sharing_a_label(chosen: list[int], every: np.ndarray, labels: pd.Index) -> list[int]:
    """The first, with those that overprint it, or that lie in a row with it and make a run."""
    gaps = {i: np.abs(every[i] - every[chosen[0]]) for i in chosen}
    in_a_row = [i for i in chosen if (gaps[i] < [60, 4]).all()]
    if is_run(labels[in_a_row]):
        return in_a_row
    return [i for i in chosen if gaps[i].max() < 6]


def place_for(text: str, at: np.ndarray, every: np.ndarray, room: Bbox, taken: list) -> Bbox | None:
    """The free place beside a point that covers the fewest others, unless it covers a crowd."""
    half = np.array([2.8 * len(text), 6])
    offsets = (half + 6) * [[1, 0], [-1, 0], [0, 0.85], [0, -0.85]]
    boxes = [Bbox([at + offset - half, at + offset + half]) for offset in offsets]
    free = [
        b for b in boxes if room.count_contains(b.corners()) == 4 and not b.count_overlaps(taken)
    ]
    covered = [box.padded(1).count_contains(every) for box in free]
    return free[np.argmin(covered)] if free and min(covered) <= max(2, len(every) / 100) else None


def is_run(labels: pd.Index) -> bool:
    """Whether they are three or more consecutive numbers."""
    return len(labels) > 2 and labels.dtype.kind == "i" and all(np.diff(sorted(labels)) == 1)


def span_of(labels: pd.Index) -> str:
    """Row labels, with a run shortened to 55–58."""
    return f"{labels.min()}–{labels.max()}" if is_run(labels) else listing(labels)


def surprise(r: np.ndarray) -> np.ndarray:
    """How far each standardized residual is beyond what a sample of this size usually holds."""
    return np.abs(r) - max(2.5, special.ndtri(1 - 0.25 / len(r)))
