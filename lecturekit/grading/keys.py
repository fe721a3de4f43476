"""One student's data, and the keys that go with them."""

from typing import Any

import numpy as np

from ..assignment.data_file import from_csv
from ..assignment.receipt import Receipt, flat
from ..errors import LecturekitError
from ..exercises.answers import WrongForm
from ..exercises.check import KEYS
from ..exercises.key import WorkedKey
from .comparison import is_decision, judge
from .records import DataAndKeys
from .solver import Solver, cannot_store, compiled, running
from .source import is_computed, name_of


def deal(solver: Solver, seed: int, had: DataAndKeys | None) -> DataAndKeys:
    """Data and inputs that the student already has are kept."""
    namespace = solver.open()
    with running(solver.generator):
        made = namespace["generate"](np.random.default_rng(seed))
        table, told = made if isinstance(made, tuple) else (made, {})
        csv = table.to_csv(index=False)
        truth = {name: np.asarray(fact).item() for name, fact in told.items()}
    if had and had.csv != csv:  # so this isn't the truth about the data that they have
        # If their generator told none, it is the decisions that the keys have held so far.
        decided = {name: key.right[0] for name, key in had.keys.items() if is_decision(key)}
        truth = had.truth or {n: flat(solver.as_in_source(n, v))[0] for n, v in decided.items()}
        csv = had.csv
    namespace.setdefault("truth", truth)
    namespace["data"] = from_csv(csv)  # to the last digit, what the student gets
    solutions = {}
    for number, cell in solver.rest:
        with running(number):
            if is_computed(cell):  # which checks the solution's form, as it will a student's
                solutions[name_of(cell)] = eval(cell["source"].strip(), namespace)
            else:
                exec(compiled(cell["source"]), namespace)
    keys = {}
    for name, question in solver.computed.items():
        kept = had.keys[name].inputs if had and name in had.keys else []
        keys[name] = solver.key(name, inputs_for(name, seed, kept))
        if problem := fault_in(solver, solutions[name], namespace.get(question.answer), keys[name]):
            raise LecturekitError(
                f"Your own solution earns nothing on {name}. {problem} Check its lk.report and key."
            )
    return DataAndKeys(csv, keys, truth)


def fault_in(solver: Solver, receipt: Receipt, function: Any, key: WorkedKey) -> str:
    """The instructor's solution must earn its points, as a student's would."""
    if receipt.problem:
        return receipt.problem
    if bool(key.inputs) != bool(receipt.inputs):
        return "A function needs example= in lk.report, and inputs= in lk.exercise."
    values = [solver.as_in_handout(receipt.question, value) for value in receipt.values]
    try:
        if key.inputs:  # that was for the example, so try the student's inputs
            values = (
                solver.values(receipt.question, function, key.inputs) if function else key.right
            )
    except WrongForm as error:
        return str(error)
    verdict = judge(values, key)
    return "" if verdict.status == "right" else verdict.message or "It isn't the key's answer."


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
        inputs = [[np.asarray_chkfinite(a).tolist() for a in trial] for trial in trials]
        for argument in inputs[0]:
            np.asarray(argument, dtype=float)
    except (TypeError, ValueError) as error:
        raise cannot_store(name, error) from None
    return kept if kinds(kept) == kinds(inputs) else inputs
