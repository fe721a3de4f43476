"""From a formula and a table to y and the design matrix X, with R's dummies in R's order."""

from dataclasses import dataclass
from functools import reduce
from itertools import product
from math import prod
from typing import Any

import numpy as np
import pandas as pd

from ..errors import LecturekitError, check_size, listing
from ..estimators.rounding import is_constant
from .arithmetic import Rows
from .columns import spell, without_attrs
from .syntax import Expression, parse
from .terms import Formula, Term, name_of, split


@dataclass(frozen=True, eq=False)
class Design:
    """X and y, with all that is needed to give new rows the same columns."""

    formula: Formula
    data: pd.DataFrame  # the rows used
    X: np.ndarray
    y: np.ndarray
    names: list[str]  # of the columns of X
    terms: list[str]  # the term that each column belongs to
    levels: dict[Expression, list[Any]]  # of each factor
    memory: dict[Any, Any]

    def columns_of(self, terms: str) -> np.ndarray:
        """A row for each of some numeric terms that it hasn't, such as "I(x^2) + I(x^3)"."""
        rows = Rows(without_attrs(self.data), dict(self.memory))
        variables = [piece for kind, piece in split(terms) if kind == "variable"]
        return np.array([rows.numbers(parse(variable)) for variable in variables])

    def label(self, column: str) -> str:
        """A column's name in words and with its unit, if the table's attrs["labels"] has that."""
        return self.data.attrs.get("labels", {}).get(column, column)

    def columns_by_term(self) -> dict[str, np.ndarray]:
        """For each term but the intercept, whether each column of X belongs to it."""
        terms = np.array(self.terms)
        return {name: terms == name for name in self.terms[int(self.formula.intercept) :]}

    def matrix(self, new: pd.DataFrame) -> np.ndarray:
        """X for new, complete rows."""
        rows = Rows(new, self.memory, new=True)
        values = {v: rows.evaluate(v) for v in self.formula.variables}
        return assemble(self.formula, values, self.levels, len(new))[0]


def build(formula: Formula, data: pd.DataFrame, memory: dict[Any, Any]) -> Design:
    """The design for a table whose incomplete rows are already gone."""
    rows = Rows(without_attrs(data), memory)
    y = rows.numbers(formula.response)
    if is_constant(y):
        raise LecturekitError(
            f"{formula.response.text} is the same in every row used, to ten digits, so there is "
            "nothing to explain. Check the rows. If a power flattened it, first divide the "
            "column by a typical value."
        )
    values = {v: rows.evaluate(v) for v in formula.variables}
    levels = {}
    for variable, value in values.items():
        if isinstance(value, pd.Categorical):
            levels[variable] = value.categories.tolist()
        elif value.dtype == bool:
            levels[variable] = np.unique(value).tolist()
    for variable, found in levels.items():
        if len(found) == 1:
            raise LecturekitError(
                f"{variable.text} is {spell(found[0])!r} in every row used, so it has no effect "
                "to estimate. Check its spelling, or remove it."
            )
    check_width(formula, values, levels, len(data))
    X, names, terms = assemble(formula, values, levels, len(data))
    return Design(formula, data, X, y, names, terms, levels, rows.memory)


def has_baseline(variable: Expression, term: Term, formula: Formula, levels: dict) -> bool:
    """R's rule: a factor loses its first level when the rest of the term is already in."""
    rest = set(term) - {variable}
    if not formula.intercept:
        first = next((t, v) for t in formula.terms for v in t if v in levels)
        if first == (term, variable):
            return False  # its dummies stand in for the intercept
    earlier = formula.terms[: formula.terms.index(term)]
    return not rest or any(rest <= set(other) for other in earlier)


def check_width(formula: Formula, values: dict, levels: dict, n: int) -> None:
    def width(v: Expression, term: Term) -> int:
        if v in levels:
            return len(levels[v]) - has_baseline(v, term, formula, levels)
        return values[v].size // n

    p = sum(prod(width(v, term) for v in term) for term in formula.terms)
    mend = "Use fewer terms."
    if levels:
        largest = max(levels, key=lambda v: len(levels[v]))
        mend = (
            f"{largest.text} has {len(levels[largest]):,} levels, each with its own dummy: "
            "if it is an ID, leave it out; otherwise merge levels or use fewer terms."
        )
    if p >= n:
        raise LecturekitError(
            f"The model has {p:,} coefficients and only {n:,} usable rows; it needs more rows "
            f"than coefficients. {mend}"
        )
    check_size(n, p, "The design matrix", mend)


def assemble(
    formula: Formula, values: dict, levels: dict, n: int
) -> tuple[np.ndarray, list[str], list[str]]:
    columns = []
    names = []
    terms = []
    for term in formula.terms:
        blocks = [
            dummies(v, values[v], levels[v], has_baseline(v, term, formula, levels))
            if v in levels
            else numeric_columns(v, values[v])
            for v in term
        ]
        for backwards in product(*blocks[::-1]):  # the first variable changes fastest
            columns.append([column for _, column in backwards])
            names.append(":".join(name for name, _ in backwards[::-1]) or "Intercept")
            terms.append(name_of(term))
    check_size(n, len(columns), "The design matrix", "Take the rows a part at a time.")
    X = np.empty((n, len(columns)), order="F")  # column by column, as the QR routine reads it
    for j, factors in enumerate(columns):
        X[:, j] = reduce(np.multiply, factors) if factors else 1.0  # the intercept has none
    return X, names, terms


def numeric_columns(variable: Expression, value: Any) -> list[tuple[str, np.ndarray]]:
    if isinstance(value, pd.Categorical):
        raise LecturekitError(
            f"{variable.text} was numeric in the fit, but the new rows hold labels such as "
            f"{value[0]!r}. Convert them with pd.to_numeric."
        )
    if value.ndim == 1:
        return [(variable.text, value)]
    return [(f"{variable.text}[{j + 1}]", column) for j, column in enumerate(value.T)]


def dummies(
    variable: Expression, value: Any, levels: list[Any], baseline: bool
) -> list[tuple[str, np.ndarray]]:
    if isinstance(value, pd.Categorical):
        codes = value.codes
        found = value.categories.tolist()
    else:
        codes, found = pd.factorize(value)
    position = {level: j for j, level in enumerate(levels)}
    if unseen := [repr(spell(level)) for level in found if level not in position]:
        raise LecturekitError(
            f"The fit never saw {variable.text} = {listing(unseen)}, so it has no coefficient "
            f"for that. Use one of its levels: {listing(map(spell, levels), 40)}."
        )
    codes = np.array([position[level] for level in found])[codes]
    if baseline and isinstance(levels[1], bool) and levels[1]:
        return [(variable.text, codes == 1)]
    kept = list(enumerate(levels))[1 if baseline else 0 :]
    return [(f"{variable.text}[{spell(level)}]", codes == j) for j, level in kept]
