"""The instructor's cells, run on one student's data."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from dataclasses import replace
from functools import cache
from io import StringIO
from re import split
from types import CodeType
from typing import Any

import matplotlib
import numpy as np

from ..assignment.choices import OFFERED, TAKEN
from ..assignment.data_file import OPENED
from ..assignment.receipt import MAX_LENGTH, Value, flat, plain
from ..assignment.report import tried
from ..assignment.variants import Variants
from ..errors import LecturekitError
from ..exercises.answers import WrongForm
from ..exercises.check import KEYS
from ..exercises.key import WorkedKey
from .records import Json, Variation
from .source import is_code, is_computed, questions, tags
from .variation import in_handout, in_source

PREVIEW = r"(?m)^data *(?:, *truth *)?="
FUNCTION_TOLERANCE = 1e-4  # so that a function may round what it returns
Namespace = dict[str, Any]


class Solver:
    def __init__(self, source: Json, variation: Variation) -> None:
        matplotlib.use("agg")  # a solution may plot, and no window should open
        self.variation = variation
        self.computed = {name: q for name, q in questions(source).items() if q.answer}
        cells = [(n, c) for n, c in enumerate(source["cells"], 1) if is_code(c)]
        self.generator = next(n for n, cell in cells if "generator" in tags(cell))
        self.opening = [(n, c) for n, c in cells if n <= self.generator and not is_computed(c)]
        self.rest = [(n, c) for n, c in cells if n > self.generator or is_computed(c)]

    def open(self) -> Namespace:
        """Run the cells down to the generator, without its preview, and vary the questions."""
        for state in (KEYS, OPENED, OFFERED, TAKEN):
            state.clear()
        namespace: Namespace = {}
        for number, cell in self.opening:
            code = split(PREVIEW, cell["source"])[0] if number == self.generator else cell["source"]
            with running(number):
                exec(compiled(code), namespace)
        vars(variants_in(namespace)).update(self.variation.chosen)
        return namespace

    def key(self, name: str, inputs: list[list[Any]]) -> WorkedKey:
        """The one that the cells have just set, with the hand-out's letters."""
        try:
            key = KEYS[name].worked(lambda answer: self.values(name, answer, inputs), inputs)
        except WrongForm as error:
            raise cannot_store(name, error) from None
        right = list(map(flat, key.right))
        mistakes = {said: m for said, m in key.mistakes.items() if list(map(flat, m)) != right}
        tolerance = FUNCTION_TOLERANCE if inputs else key.tolerance
        return replace(key, mistakes=mistakes, tolerance=tolerance)

    def values(self, name: str, answer: Any, inputs: list[list[Any]]) -> list[Value]:
        if inputs:
            values = [tried(answer, arguments) for arguments in inputs]
        else:
            values = [plain(answer, options="abcdef" if isinstance(answer, str) else "")]
        if len(repr(values)) > MAX_LENGTH / 2:
            raise WrongForm("It has too many numbers for a receipt.")
        return [self.as_in_handout(name, value) for value in values]

    def as_in_handout(self, name: str, value: Value) -> Value:
        order = self.variation.orders.get(name, "")
        return in_handout(value, order) if isinstance(value, str) else value

    def as_in_source(self, name: str, value: Value) -> Value:
        order = self.variation.orders.get(name, "")
        return in_source(value, order) if order and isinstance(value, str) else value


@cache
def compiled(code: str) -> CodeType:
    return compile(code, "cell", "exec")


@contextmanager
def running(number: int) -> Iterator[None]:
    try:
        with redirect_stdout(StringIO()), np.errstate(all="ignore"):
            yield
    except Exception as error:
        cause = f"{type(error).__name__}: {error}"
        raise LecturekitError(f"Cell {number} of the source raised {cause}.") from None
    finally:
        if plt := sys.modules.get("matplotlib.pyplot"):
            plt.close("all")


def variants_in(namespace: Namespace) -> Variants:
    found = (value for value in namespace.values() if isinstance(value, Variants))
    return next(found, Variants(_options={}))


def cannot_store(name: str, error: Exception) -> LecturekitError:
    return LecturekitError(
        f"The key to {name} can't be stored ({error}). An answer must be finite numbers, "
        "letters, or a function from numbers to numbers."
    )
