"""The functions that a formula may call, under their names in R."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from ..errors import check_choice, check_size
from .columns import factor, spell


def log(x: np.ndarray, base: float = np.e) -> np.ndarray:
    return np.log(x) / np.log(base)


def boxcox(y: np.ndarray, power: float) -> np.ndarray:
    return special.boxcox(np.where(y > 0, y, np.nan), power)


def relevel(x: Any, ref: Any) -> pd.Categorical:
    levels = [spell(level) for level in factor(x).categories]
    name = spell(ref)
    if isinstance(ref, float) and ref in range(1, len(levels) + 1):  # to R, a position
        if name in levels and name != levels[int(ref) - 1]:
            raise ValueError(f"ref could be a level or a position; name a level, as in '{name}'")
        name = levels[int(ref) - 1]
    check_choice("level", name, levels)
    return factor(x, [name, *(level for level in levels if level != name)])


# These learn something from the rows of the fit, and keep it in `state` for any later rows.


def center(state: dict, x: np.ndarray) -> np.ndarray:
    return x - state.setdefault("mean", np.mean(x))


def scale(state: dict, x: np.ndarray, *, center: Any = True, scale: Any = True) -> np.ndarray:
    """Each option is TRUE, FALSE, or the number to use."""
    if not state:
        state["mean"] = np.mean(x) if center is True else float(center)
        spread = np.sqrt(np.sum((x - state["mean"]) ** 2) / (len(x) - 1))
        if scale is True:
            state["sd"] = spread
        else:
            state["sd"] = 1.0 if scale is False else float(scale)
    return (x - state["mean"]) / state["sd"]


def poly(state: dict, x: np.ndarray, degree: float = 1, raw: bool = False) -> np.ndarray:
    """R's orthogonal polynomials. Each is x times the last, less its part along the last two."""
    if not state:
        if degree != int(degree) or not 0 < degree < len(np.unique(x)):
            raise ValueError("the degree must be a whole number below the count of distinct values")
        check_size(len(x), int(degree), "The polynomial", "Lower its degree.")
    length = state.setdefault("squared lengths", {-1: 1.0, 0: len(x)})
    if raw:
        return np.column_stack([x**k for k in range(1, int(degree) + 1)])
    before = np.zeros(len(x))
    last = np.ones(len(x))
    columns = []
    for k in range(int(degree)):
        middle = state.setdefault(k, np.sum(x * last**2) / length[k])
        new = (x - middle) * last - length[k] / length[k - 1] * before
        columns.append(new / np.sqrt(length.setdefault(k + 1, np.sum(new**2))))
        before = last
        last = new
    return np.column_stack(columns)


STATEFUL: dict[str, Callable[..., Any]] = {"center": center, "scale": scale, "poly": poly}

# Computed once, on the rows of the fit. They are constants from then on.
SUMMARIES: dict[str, Callable[..., Any]] = {
    "mean": lambda x: np.mean(x),
    "median": lambda x: np.median(x),
    "sd": lambda x: np.std(x, ddof=1),
    "var": lambda x: np.var(x, ddof=1),
    "min": lambda x: np.min(x),
    "max": lambda x: np.max(x),
    "sum": lambda x: np.sum(x),
}

# NumPy would take a second argument for the place to write its result, so one is all they get.
UNARY: dict[str, Callable[..., Any]] = {
    name: getattr(np, name)
    for name in ["log2", "log10", "log1p", "exp", "sqrt", "abs", "floor", "sin", "cos", "tan"]
} | {"asin": np.arcsin, "arcsin": np.arcsin, "ceiling": np.ceil, "as.numeric": np.positive}

NUMERIC: dict[str, Callable[..., Any]] = {
    "log": log,
    "boxcox": boxcox,
    "pmin": lambda a, b: np.minimum(a, b),
    "pmax": lambda a, b: np.maximum(a, b),
}

FACTORS: dict[str, Callable[..., Any]] = {
    "factor": factor,
    "as.factor": factor,
    "C": factor,
    "relevel": relevel,
}

OTHERS: dict[str, Callable[..., Any]] = {
    "I": lambda x: x,
    "c": lambda *values: list(values),
    "ifelse": lambda test, yes, no: np.where(test, yes, no),
}

TIMES = {"time", "as.Date"}  # of a column of dates

ALL = OTHERS | FACTORS | NUMERIC | UNARY | STATEFUL | SUMMARIES
