"""The way back from a transformed response g(y) to y.

The response's expression is undone from the outside in: for log(y + 1), first the log, then the
+ 1. What is left when no step can be undone, usually a column, is the original response.
"""

import ast
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from scipy import special

from .arithmetic import Rows
from .design import Design
from .functions import SUMMARIES
from .syntax import spell


@dataclass(frozen=True)
class Step:
    """One step back. Only values from `low` to `high` can have come from a y."""

    undo: Callable[[np.ndarray], np.ndarray]
    low: float = -np.inf
    high: float = np.inf
    kind: str = "curved"  # or "linear", "log", or "lost" if two values of y share an image
    rate: float = 1.0  # the slope of a linear step; k in a step exp(kz)
    folds: bool = False  # past its range it turns back, as a square does
    has_pole: bool = False  # at the edge of its range, y is infinite


@dataclass(frozen=True)
class Scale:
    name: str  # of the original response
    original: np.ndarray  # its values
    steps: list[Step]

    @property
    def bends(self) -> list[str]:
        """The kinds of the steps that aren't just a change of unit or origin."""
        return [step.kind for step in self.steps if step.kind != "linear"]

    @property
    def log_rate(self) -> float:
        """k, for a way back of the form a + b·exp(kz)."""
        last = [step.kind for step in self.steps].index("log")
        return float(np.prod([step.rate for step in self.steps[: last + 1]]))

    def back(self, z: np.ndarray) -> np.ndarray:
        """g⁻¹(z), and NaN where no y has g(y) = z."""
        with np.errstate(all="ignore"):
            for step in self.steps:
                z = np.where((step.low <= z) & (z <= step.high), step.undo(z), np.nan)
        return np.where(np.isfinite(z), z, np.nan)

    @property
    def has_mean(self) -> bool:
        """Near a pole, as after 1/y, an ordinary error can make y any size, so y has no mean."""
        return not any(step.has_pole for step in self.steps)

    def folded_back(self, z: np.ndarray) -> np.ndarray:
        """As `back`, but a root that an error takes below zero is squared like any other."""
        steps = [replace(s, low=-np.inf, high=np.inf) if s.folds else s for s in self.steps]
        return replace(self, steps=steps).back(z)

    def back_interval(self, a: np.ndarray, b: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The y whose g(y) lies from a to b. An end may be infinite; NaN if there are none."""
        with np.errstate(all="ignore"):
            for step in self.steps:
                ends = step.undo(np.clip([a, b], step.low, step.high))
                ends = np.where((b < step.low) | (a > step.high), np.nan, ends)
                a = ends.min(axis=0)  # a step may reverse the order
                b = ends.max(axis=0)
        return a, b


LOST = Step(lambda z: z * np.nan, kind="lost")
UNDO = {
    "log2": Step(np.exp2, kind="log", rate=np.log(2)),
    "log10": Step(lambda z: 10**z, kind="log", rate=np.log(10)),
    "log1p": Step(np.expm1, kind="log"),
    "exp": Step(np.log, low=0),
    "sqrt": Step(np.square, low=0, folds=True),
    "asin": Step(np.sin, -np.pi / 2, np.pi / 2, folds=True),
    "arcsin": Step(np.sin, -np.pi / 2, np.pi / 2, folds=True),
}


def scale_of(design: Design) -> Scale:
    rows = Rows(design.data, design.memory)
    node = design.formula.response.tree
    steps = []
    with np.errstate(all="ignore"):
        while peeled := peel(node, rows):
            node, more = peeled
            steps += more
        return Scale(spell(node), rows.number(node) if steps else design.y, steps)


def peel(node: ast.expr, rows: Rows) -> tuple[ast.expr, list[Step]] | None:
    """What is inside the outermost operation, and the steps that undo that operation."""
    match node:
        case ast.UnaryOp(ast.USub(), inner):
            return inner, [linear(-1, 0)]
        case ast.BinOp(left, op, right) if varies(left) != varies(right):
            inner, other = (left, right) if varies(left) else (right, left)
            return inner, undo_operator(op, rows.number(inner), rows.number(other), inner is left)
        case ast.Call(ast.Constant(name), [inner, *rest], options):
            rest += [option.value for option in options]
            if any(map(varies, rest)):
                return inner, [LOST]
            if name == "I":
                return inner, []
            if name == "log":
                rate = np.log(rows.number(rest[0])) if rest else 1
                return inner, [Step(lambda z: np.exp(rate * z), kind="log", rate=rate)]
            if name == "boxcox":
                return inner, [undo_boxcox(rows.number(rest[0]))]
            if name in ("center", "scale"):
                state = rows.memory[node]
                return inner, [linear(state.get("sd", 1), state["mean"])]
            if name in UNDO:
                return inner, [UNDO[name]]
    return None


def undo_operator(op: ast.operator, y: np.ndarray, c: float, y_first: bool) -> list[Step]:
    match op, y_first:
        case ast.Add(), _:
            return [linear(1, -c)]
        case ast.Sub(), _:
            return [linear(1 if y_first else -1, c)]
        case ast.Mult(), _:
            return [linear(1 / c, 0)]
        case ast.Div(), True:
            return [linear(c, 0)]
        case ast.Div(), False:
            return [linear(1 / c, 0), *undo_power(-1, y)]
        case ast.Pow(), True:
            return undo_power(c, y)
    return [Step(lambda z: np.log(z) / np.log(c), low=0)]  # c^y


def undo_power(power: float, y: np.ndarray) -> list[Step]:
    if power == 1:
        return []
    if power > 0 and power % 2 == 1 and y.min() < 0:
        return [Step(lambda z: np.sign(z) * np.abs(z) ** (1 / power), folds=True)]
    root = Step(lambda z: np.abs(z) ** (1 / power), low=0, folds=is_even_root(power))
    root = replace(root, has_pole=power < 0)
    if y.min() >= 0:
        return [root]
    if y.max() <= 0:
        return [linear(-1 if power % 2 else 1, 0), root, linear(-1, 0)]
    return [LOST]


def undo_boxcox(power: float) -> Step:
    if power == 0:
        return Step(np.exp, kind="log")
    edge = -1 / power  # where y reaches 0, or infinity if λ < 0

    if is_even_root(power):
        return Step(lambda z: (1 + power * z) ** round(1 / power), low=edge, folds=True)
    at_edge = 0 if power > 0 else np.inf
    limits = (edge, np.inf) if power > 0 else (-np.inf, edge)
    step = Step(lambda z: np.where(z == edge, at_edge, special.inv_boxcox(z, power)), *limits)
    return replace(step, has_pole=power < 0)


def is_even_root(power: float) -> bool:
    """A square or fourth root, whose way back is a polynomial that is never negative."""
    return bool(power in (0.5, 0.25))


def linear(slope: float, intercept: float) -> Step:
    return Step(lambda z: intercept + slope * z, kind="linear", rate=slope)


def varies(node: ast.AST) -> bool:
    """Whether the value differs from row to row, as y does and mean(y) doesn't."""
    match node:
        case ast.Call(ast.Constant(name)) if name in SUMMARIES:
            return False
    return isinstance(node, ast.Name) or any(map(varies, ast.iter_child_nodes(node)))
