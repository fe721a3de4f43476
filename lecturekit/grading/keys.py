"""The instructor's code, run on one student's data to get their keys."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout, suppress
from dataclasses import replace
from io import StringIO
from typing import Any

import matplotlib
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from nbformat import NotebookNode

from ..assignment.data_file import OPENED, from_csv
from ..assignment.receipt import MAX_LENGTH, Receipt, Value, flat, plain
from ..assignment.report import tried
from ..assignment.variants import Option, Variants
from ..errors import LecturekitError
from ..exercises.answers import WrongForm, labelled, numbers
from ..exercises.check import KEYS
from ..exercises.key import WorkedKey
from .comparison import judge
from .records import DataAndKeys, Variation
from .source import grade_id, is_computed, questions, tagged
from .variation import in_handout, in_source

PREVIEW = re.compile(r"(?m)^data *(?:, *truth *)?=")
VARIABLES = re.compile(r"[\[(]?[^\W\d]\w*(, [^\W\d]\w*)*[\])]?")
FUNCTION_TOLERANCE = 1e-4  # so that a function may round what it returns
Namespace = dict[str, Any]


class Solver:
    def __init__(self, source: NotebookNode, variation: Variation) -> None:
        matplotlib.use("agg")
        self.variation = variation
        self.computed = {name: q for name, q in questions(source).items() if q.answer}
        cells = [(n, c) for n, c in enumerate(source.cells, 1) if c.cell_type == "code"]
        start = next(i for i, (_, cell) in enumerate(cells, 1) if tagged(cell, "generator"))
        self.opening = [(n, cell) for n, cell in cells[:start] if not is_computed(cell)]
        self.rest = [(n, cell) for n, cell in cells[:start] if is_computed(cell)] + cells[start:]

    def open(self) -> Namespace:
        """Run the cells down to the generator, without its preview, and vary the questions."""
        KEYS.clear()
        OPENED.clear()
        namespace: Namespace = {}
        for number, cell in self.opening:
            code = PREVIEW.split(cell.source)[0] if tagged(cell, "generator") else cell.source
            with running(number):
                exec(code, namespace)
        vars(variants_in(namespace)).update(self.variation.chosen)
        return namespace

    def deal(self, seed: int, had: DataAndKeys | None) -> DataAndKeys:
        """A student's data and keys. Data and inputs that they already have are kept."""
        namespace = self.open()
        with running(self.opening[-1][0]):
            made = namespace["generate"](np.random.default_rng(seed))
            table, told = made if isinstance(made, tuple) else (made, {})
            csv = table.to_csv(index=False)
            truth = {name: np.asarray(fact).item() for name, fact in told.items()}
        if had and had.csv != csv:  # so this isn't the truth about the data that they have
            csv, truth = had.csv, had.truth or self.truth_in(had.keys)
        namespace.setdefault("truth", truth)
        namespace["data"] = from_csv(csv)  # to the last digit, what the student gets
        solutions = {}
        for number, cell in self.rest:
            with running(number):
                if is_computed(cell):  # which checks the solution's form, as it will a student's
                    solutions[grade_id(cell)] = eval(cell.source.strip(), namespace)
                else:
                    exec(cell.source, namespace)
        plt.close("all")
        keys = {}
        for name, question in self.computed.items():
            kept = had.keys[name].inputs if had and name in had.keys else []
            keys[name] = self.key(name, inputs_for(name, seed, kept))
            self.check_solution(solutions[name], namespace.get(question.answer), keys[name])
        return DataAndKeys(csv, keys, truth)

    def truth_in(self, keys: dict[str, WorkedKey]) -> dict[str, Option]:
        """If the generator didn't tell it, the decisions that the keys have held so far."""
        rights = {name: key.right[0] for name, key in keys.items() if is_decision(key)}
        return {name: flat(self.as_in_source(name, right))[0] for name, right in rights.items()}

    def check_solution(self, receipt: Receipt, function: Any, key: WorkedKey) -> None:
        """The instructor's solution must earn its points, as a student's would."""
        name, problem = receipt.question, receipt.problem
        if bool(key.inputs) != bool(receipt.inputs) and not problem:
            problem = "A function needs example= in lk.report, and inputs= in lk.exercise."
        try:
            values = [self.as_in_handout(name, value) for value in receipt.values]
            if key.inputs and not problem:  # that was for the example, so try the student's inputs
                values = self.values(name, function, key.inputs) if function else key.right
            if not problem and (verdict := judge(values, key)).status != "right":
                problem = verdict.message
        except WrongForm as error:
            problem = str(error)
        if problem:
            raise LecturekitError(
                f"Your own solution earns nothing on {name}. {problem} Check its lk.report and key."
            )

    def key_after(self, name: str, dealt: DataAndKeys, answers: dict[str, Value]) -> WorkedKey:
        """The key, if the student's own earlier answers stand in for the solutions'."""
        namespace = {"truth": dealt.truth} | self.open() | {"data": from_csv(dealt.csv)}
        failures = []
        for number, cell in self.rest:
            try:
                with running(number):
                    if not is_computed(cell):
                        exec(cell.source, namespace)
                    elif (earlier := grade_id(cell)) in answers:
                        variable = self.computed[earlier].answer
                        value = self.as_in_source(earlier, answers[earlier])
                        with suppress(NameError):  # a cell above may have failed to set it
                            value = shaped_like(eval(variable, namespace), value)
                        exec(f"{variable} = answer", {"answer": value}, namespace)
            except LecturekitError as failure:  # this key may not need that cell
                failures.append(failure)
            if name in KEYS:
                break
        plt.close("all")
        if name not in KEYS:
            raise failures[0] if failures else LecturekitError(f"Nothing sets a key for {name}.")
        return self.key(name, dealt.keys[name].inputs)

    def is_carried_forward(self, name: str) -> bool:
        """Its answer is a variable, or a list of them, that a later cell uses."""
        if not VARIABLES.fullmatch(answer := self.computed[name].answer):
            return False
        at = next((i for i, (_, c) in enumerate(self.rest) if grade_id(c) == name), len(self.rest))
        later = " ".join(cell.source for _, cell in self.rest[at + 1 :])
        return bool(set(re.findall(r"\w+", answer)) & set(re.findall(r"\w+", later)))

    def key(self, name: str, inputs: list[list[Any]]) -> WorkedKey:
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


@contextmanager
def running(number: int) -> Iterator[None]:
    try:
        with redirect_stdout(StringIO()), np.errstate(all="ignore"):
            yield
    except Exception as error:
        raise LecturekitError(
            f"Cell {number} of the source raised {type(error).__name__}: {error}. It must be "
            "plain Python, and work for every student's data."
        ) from None


def variants_in(namespace: Namespace) -> Variants:
    found = (value for value in namespace.values() if isinstance(value, Variants))
    return next(found, Variants(_options={}))


def is_decision(key: WorkedKey) -> bool:
    return not key.inputs and isinstance(key.right[0], str | int)


def inputs_for(name: str, seed: int, kept: list[list[Any]]) -> list[list[Any]]:
    """Three sets of arguments for a function. Receipts have been made on those that are kept."""
    if name not in KEYS:
        raise LecturekitError(f'Nothing sets a key for {name}. Add lk.exercise("{name}", answer).')
    if not (make := KEYS[name].inputs):
        return []

    def kinds(trials: list[list[Any]]) -> list[list[tuple[int, str]]]:
        return [[(np.ndim(a), np.asarray(a).dtype.kind) for a in trial] for trial in trials]

    try:
        trials = [make(np.random.default_rng([seed, i])) for i in range(3)]
        inputs = [[np.asarray(argument).tolist() for argument in trial] for trial in trials]
        if not all(np.isfinite(np.asarray(a, dtype=float)).all() for t in inputs for a in t):
            raise ValueError("An input is missing or infinite.")
    except (TypeError, ValueError) as error:
        raise cannot_store(name, error) from None
    return kept if kinds(kept) == kinds(inputs) else inputs


def cannot_store(name: str, error: Exception) -> LecturekitError:
    return LecturekitError(
        f"The key to {name} can't be stored ({error}). An answer must be finite numbers, "
        "letters, or a function from numbers to numbers."
    )


def shaped_like(solution: Any, value: Value) -> Any:
    """A student's answer in the solution's own form, so that the later cells can use it."""
    if isinstance(solution, str):
        return value
    if isinstance(solution, dict | pd.Series):
        series = pd.Series(solution)
        entries = numbers(labelled(value), series.rename(str))
        series = pd.Series(entries, series.index, name=series.name)
        return series.to_dict() if isinstance(solution, dict) else series
    entries = numbers(labelled(value), solution)
    if isinstance(solution, pd.DataFrame):
        return pd.DataFrame(entries, solution.index, solution.columns)
    if np.asarray(solution).dtype.kind in "iu" and np.all(entries == entries.round()):
        entries = entries.astype(int)
    return entries if isinstance(solution, np.ndarray) else entries.tolist()
