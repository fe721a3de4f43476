"""What a fit says of one predictor, with the others left as they are in the data."""

from typing import Any

import numpy as np
import pandas as pd

from ..errors import LecturekitError, unknown
from ..formula.arithmetic import Rows
from ..formula.columns import factor, spell
from ..formula.dates import origins
from ..formula.syntax import parse, quote
from ..formula.terms import name_of
from .fit import Fit

MOST_ROWS = 300  # are averaged over for a plot, in the columns that two predictors share
Subset = tuple[str | None, dict[str, Any], np.ndarray]  # its label, its setting, and its rows


def middle_of(fit: Fit) -> str:
    """The word for what the fit estimates, once it is back on the response's own scale."""
    if fit.method == "MM":
        return "typical"
    return "median" if fit.scale.bends else "mean"


def numeric_predictors(fit: Fit) -> list[str]:
    """The columns that enter the model as numbers and not as factors."""
    numeric = [v for v in fit.design.formula.variables if v not in fit.design.levels]
    names = dict.fromkeys(name for variable in numeric for name in variable.columns)
    data = fit.design.data
    times = origins(fit.design.memory)
    return [name for name in names if name in times or pd.api.types.is_numeric_dtype(data[name])]


def predictor_named(fit: Fit, name: object) -> str:
    """A predictor, from its own name or that of a term which uses it alone, such as log(x)."""
    formula = fit.design.formula
    if not formula.predictors:
        raise LecturekitError("The model has no predictor. Add one.")
    if isinstance(name, str) and name.strip("`") in formula.predictors:
        return name.strip("`")
    for variable in formula.variables:
        if isinstance(name, str) and variable.text == name and len(variable.columns) == 1:
            return variable.columns[0]
    raise unknown("predictor", name, formula.predictors)


def column_sources(fit: Fit) -> list[set[str]]:
    """For each column of X, the predictors that it is made from."""
    sources = {
        name_of(term): {name for v in term for name in v.columns}
        for term in fit.design.formula.terms
    }
    return [sources[term] for term in fit.design.terms]


def values_of(fit: Fit, name: str) -> np.ndarray | pd.Categorical:
    """A predictor as numbers, with dates in days; or as a factor, if it is only used as one."""
    data = fit.design.data
    memory = dict(fit.design.memory)
    if name in origins(memory):
        return Rows(data, memory).numbers(parse(f"time({quote(name)})"))
    column = data[name]
    if name in numeric_predictors(fit) and column.dtype != bool:
        return column.to_numpy(dtype=float)
    as_factor = any(v.columns == (name,) and len(s) > 2 for v, s in fit.design.levels.items())
    if pd.api.types.is_numeric_dtype(column) and column.nunique() > 2 and not as_factor:
        return column.to_numpy(dtype=float)  # as in I(x > 5)
    is_categorical = isinstance(column.dtype, pd.CategoricalDtype)
    return factor(column.array if is_categorical else column).remove_unused_categories()


def partners_of(fit: Fit, name: str) -> set[str]:
    """The predictors that this one interacts with."""
    return set().union(*(source for source in column_sources(fit) if name in source)) - {name}


def subsets(fit: Fit, name: str, by: str | None) -> list[Subset]:
    """Where to look at a predictor's effect: at each level or quartile of another, or overall."""
    every = np.ones(fit.n, dtype=bool)
    if by is None:
        return [(None, {}, every)]
    if by == name:
        raise LecturekitError(f"by= must be another predictor than {name}.")
    values = values_of(fit, by)
    if isinstance(values, pd.Categorical):
        return [(spell(v), {by: v}, values.codes == j) for j, v in enumerate(values.categories)]
    chosen = np.unique(values)
    if len(chosen) > 4:
        chosen = np.unique(np.quantile(values, [0.25, 0.5, 0.75], method="nearest"))
    return [(f"{value:.6g}", {by: value}, every) for value in chosen]


def averaged_rows(
    fit: Fit, name: str, grid: Any, setting: dict[str, Any] | None = None, most: int = MOST_ROWS
) -> np.ndarray:
    """For each value of a predictor, the mean row of X if every row had it, and this setting."""
    design = fit.design
    settings = {other: np.repeat(value, len(grid)) for other, value in (setting or {}).items()}
    settings[name] = grid
    names = set(settings)
    sources = column_sources(fit)
    is_set = np.array([bool(source & names) for source in sources])
    is_shared = any(source & names and source - names for source in sources)
    others = np.arange(fit.n if is_shared else 1)
    if len(others) > most:  # spread evenly over the predictors that are averaged
        partners = [s - names for s in sources if s & names]
        keys = [design.data[name].rank(method="dense") for name in sorted(set().union(*partners))]
        evenly = ((np.arange(most) + 0.5) * fit.n / most).astype(int)
        others = np.lexsort(keys)[evenly]
    new = design.data[design.formula.predictors].iloc[np.tile(others, len(grid))]
    new = new.assign(**{name: np.repeat(values, len(others)) for name, values in settings.items()})
    averaged = design.matrix(new).reshape(len(grid), len(others), fit.p).mean(axis=1)
    return np.where(is_set, averaged, design.X.mean(axis=0))


def component(fit: Fit, name: str) -> np.ndarray:
    """What this predictor adds to each row's fitted value, less the mean of that.

    Its share of an interaction is averaged over the other predictors.
    """
    sources = column_sources(fit)
    x = values_of(fit, name)
    own = np.array([source == {name} for source in sources])
    shared = np.array([name in source for source in sources]) & ~own
    part = fit.design.X[:, own] @ fit.beta[own]
    if shared.any() and isinstance(x, pd.Categorical):
        part += (averaged_rows(fit, name, x.categories)[:, shared] @ fit.beta[shared])[x.codes]
    elif shared.any():
        grid = np.unique(np.quantile(x, np.linspace(0, 1, 150), method="nearest"))
        part += np.interp(x, grid, averaged_rows(fit, name, grid)[:, shared] @ fit.beta[shared])
    return part - part.mean()
