"""The value of an expression on the rows of a table. A formula is never run as Python."""

import ast
import operator
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype, is_numeric_dtype

from ..errors import LecturekitError, listing, rows
from . import advice, dates, functions
from .columns import factor, read_column, refuse_near_twins
from .syntax import Expression

OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: operator.pow,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
    ast.Not: np.logical_not,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.In: np.isin,
}


@dataclass(frozen=True)
class Rows:
    """Complete rows to evaluate on. A fit fills `memory` (with a mean, say); predictions use it."""

    data: pd.DataFrame
    memory: dict[Any, Any]
    new: bool = False

    def evaluate(self, expression: Expression) -> Any:
        """A finite number, a truth value or a level for each row."""
        try:
            with np.errstate(all="ignore"):
                value = self.value(expression.tree)
        except LecturekitError:
            raise
        except (TypeError, ValueError, OverflowError) as error:
            raise LecturekitError(
                f"{expression.text} can't be computed: {error}. Check its arguments."
            ) from None
        if np.shape(value)[:1] != (len(self.data),) or isinstance(value, list):
            raise LecturekitError(
                f"{expression.text} doesn't give a value for each row. Make it depend on a column."
            )
        if isinstance(value, pd.Categorical) or value.dtype.kind in "OU":
            return factor(value)
        if not np.isfinite(value).all():
            finite = np.isfinite(value).reshape(len(value), -1).all(axis=1)
            bad = self.data.loc[~finite, list(expression.columns)]
            where = "; ".join(f"{name} = {listing(bad[name], 6)}" for name in bad)
            mend = "The fit can't predict there, so leave those out." if self.new else advice.ZEROS
            raise LecturekitError(
                f"{expression.text} has no finite value in {rows(bad.index)} ({where}). A log or a "
                "Box–Cox power needs positive values, a root no negative ones and a reciprocal no "
                f"zeros. {mend} Or use a scale that allows these values, such as a root or a "
                "shifted log."
            )
        return value

    def numbers(self, expression: Expression) -> np.ndarray:
        """One float for each row, as a response or a weight must be."""
        value = self.evaluate(expression)
        if isinstance(value, pd.Categorical) or value.ndim > 1:
            raise LecturekitError(
                f"{expression.text} must give one number for each row, and it gives labels or "
                "several columns. Use a numeric column."
            )
        return value.astype(float)

    def value(self, node: ast.expr, labels: bool = False) -> Any:
        match node:
            case ast.Constant(constant):
                return np.float64(constant) if isinstance(constant, float) else constant
            case ast.Name(name):
                return self.column(name, labels)
            case ast.Call(ast.Constant(name), [ast.Name(column)]) if name in functions.TIMES:
                return self.days(self.data[column])
            case ast.Call(ast.Constant(name), [ast.Constant(str(day))]) if name in functions.TIMES:
                pd.to_datetime(day, format="ISO8601")  # or its error would speak of a column
                return dates.days(pd.Series([day]), self.memory)[0]
            case ast.UnaryOp(op, operand):
                return OPERATORS[type(op)](self.number(operand))
            case ast.BinOp(left, op, right):
                return OPERATORS[type(op)](self.number(left), self.number(right))
            case ast.BoolOp(op, parts):
                both = np.all if isinstance(op, ast.And) else np.any
                return both(np.broadcast_arrays(*map(self.number, parts)), axis=0)
            case ast.Compare(left, [op], [right]) if type(op) in OPERATORS:
                return self.compare(OPERATORS[type(op)], left, right)
            case ast.Call(ast.Constant(str(name))) if name in functions.ALL:
                return self.call(name, node)
        raise ValueError("it isn't arithmetic on columns (for a range, write 1 < x & x < 5)")

    def column(self, name: str, labels: bool) -> Any:
        column = self.data[name]
        kind = infer_dtype(column)
        is_time = kind in dates.KINDS or (self.new and name in dates.origins(self.memory))
        if is_time and not labels:
            return self.days(column)
        if kind in dates.KINDS:
            column = dates.as_dates(column).dt.strftime("%Y-%m-%d %H:%M:%S")
            return factor(column.str.removesuffix(" 00:00:00").to_numpy(dtype=object))
        return read_column(column, kind, strict=not (labels or self.new))

    def days(self, column: pd.Series) -> np.ndarray:
        if self.new and is_numeric_dtype(column):  # counted already, as along a plot's axis
            return column.to_numpy(dtype=float)
        return dates.days(column, self.memory)

    def number(self, node: ast.expr) -> Any:
        found = self.value(node)
        value = np.asarray(found)
        if value.dtype.kind in "OU":
            text = str(value.flat[0])
            if dates.LIKE_A_DATE.fullmatch(text):
                raise ValueError(f"{text!r} is text; as a date, it is time({text!r})")
            raise ValueError(f"it does arithmetic on text, such as {text!r}")
        if isinstance(found, pd.Categorical):
            raise ValueError("it does arithmetic on a factor, whose levels are only labels")
        return value.astype(float)[()]  # as in R, TRUE + TRUE is 2

    def compare(self, test: Callable[..., Any], left: ast.expr, right: ast.expr) -> Any:
        if test in (operator.eq, operator.ne, np.isin):
            a = np.asarray(self.value(left))
            b = np.asarray(self.value(right))
        else:
            a = self.number(left)
            b = self.number(right)
        if (a.dtype.kind in "OU") != (b.dtype.kind in "OU"):
            raise ValueError("it compares text with a number")
        if np.any(a != a) or np.any(
            b != b
        ):  # only NaN differs from itself; it would count as False
            raise ValueError("it compares a value that doesn't exist, like the log of a negative")
        return test(a, b)

    def call(self, name: str, node: ast.Call) -> Any:
        function = functions.ALL[name]
        if name in functions.SUMMARIES and node in self.memory:
            return self.memory[node]
        if name in functions.FACTORS and self.new and node.args:
            return self.value(node.args[0], labels=True)  # the design has the fit's levels
        options = {str(option.arg): self.value(option.value) for option in node.keywords}
        if name in functions.FACTORS | functions.OTHERS:
            labels = name in functions.FACTORS
            if name == "relevel" and node.args and isinstance(first := node.args[0], ast.Name):
                refuse_near_twins(self.data[first.id], factor(self.value(first, labels)))
            return function(*(self.value(a, labels) for a in node.args), **options)
        arguments = [self.number(a) for a in node.args]
        if name in functions.UNARY and (len(arguments) != 1 or options):
            raise ValueError(f"{name} takes one argument")
        if name in functions.STATEFUL:
            arguments.insert(0, self.memory.setdefault(node, {}))
        value = function(*arguments, **options)
        if name in functions.SUMMARIES:
            self.memory[node] = value
        return value
