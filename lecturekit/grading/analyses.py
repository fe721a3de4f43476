"""The keys to one question, if a student's own answers and choices stand in for the solution's."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from copy import copy
from dataclasses import dataclass, field
from itertools import combinations, islice, product
from typing import Any

import numpy as np
import pandas as pd

from ..assignment.choices import OFFERED, TAKEN
from ..assignment.data_file import from_csv
from ..assignment.receipt import Value
from ..errors import LecturekitError
from ..exercises.answers import labelled, numbers
from ..exercises.check import KEYS
from ..exercises.key import WorkedKey
from .records import DataAndKeys, Json
from .solver import Namespace, Solver, compiled, running
from .source import is_computed, name_of

MOST = 150  # pairs of slips in one search


@dataclass(frozen=True)
class Analysis:
    """What a student has done so far."""

    answers: dict[str, Value] = field(default_factory=dict)  # by question
    choices: list[list[str]] = field(default_factory=list)  # the options taken, by question


def keys_after(
    solver: Solver, name: str, dealt: DataAndKeys, so_far: Analysis, slips: int
) -> Iterator[tuple[list[str], WorkedKey]]:
    """Each way to make that many wrong choices in this question, and the key that it leads to."""
    key_with = reach(solver, name, dealt, so_far)
    for taken in islice(ways(OFFERED.copy(), slips), MOST if slips > 1 else None):
        with suppress(LecturekitError):  # what can't be worked out, no student has handed in
            yield taken, key_with(taken)


def reach(
    solver: Solver, name: str, dealt: DataAndKeys, so_far: Analysis
) -> Callable[[list[str]], WorkedKey]:
    """Run the cells down to a question's key. What is returned runs its own with other options."""
    namespace = {"truth": dealt.truth} | solver.open() | {"data": from_csv(dealt.csv)}
    TAKEN.update(*so_far.choices)
    own_cells, before, failures = [], copies(namespace), []
    for number, cell in solver.rest:
        own_cells.append((number, cell))
        try:
            run(solver, number, cell, namespace, so_far.answers)
        except LecturekitError as failure:  # this key may not need that cell
            failures.append(failure)
        if name in KEYS:
            break
        if is_computed(cell) and name_of(cell) != name:
            own_cells, before = [], copies(namespace)
            OFFERED.clear()
    else:
        raise failures[0]

    def key_with(taken: list[str]) -> WorkedKey:
        if taken:
            TAKEN.clear()
            TAKEN.update(*so_far.choices, taken)
            namespace.update(copies(before))
            for number, cell in own_cells:
                run(solver, number, cell, namespace, {})
        return solver.key(name, dealt.keys[name].inputs)

    return key_with


def ways(offered: list[tuple[list[str], list[str]]], slips: int) -> Iterator[list[str]]:
    """The wrong options come first in each. All that have no other options come before the rest."""
    for sound in product(*([None, *also] for _, also in offered)):
        free = [wrong for (wrong, _), option in zip(offered, sound, strict=True) if not option]
        place = {words: k for wrong in free for k, words in enumerate(wrong)}
        picks = [picked for some in combinations(free, slips) for picked in product(*some)]
        # A search may be cut short, and an author lists the likeliest first.
        for picked in sorted(picks, key=lambda pick: sum(place[words] for words in pick)):
            yield [*picked, *filter(None, sound)]


def try_options(solver: Solver, dealt: DataAndKeys, failures: dict[str, str]) -> None:
    """Just after a deal, note why each option fails. One that has ever worked keeps a blank."""
    if all(failures.get(words) == "" for wrong, also in OFFERED for words in wrong + also):
        return
    for name in solver.computed:
        key_with = reach(solver, name, dealt, Analysis())
        for words in [words for wrong, also in OFFERED for words in wrong + also]:
            if failures.get(words) != "":
                try:
                    key_with([words])
                    failures[words] = ""
                except LecturekitError as error:
                    failures[words] = str(error)


def run(
    solver: Solver, number: int, cell: Json, namespace: Namespace, answers: dict[str, Value]
) -> None:
    """Where the cell would hand in an answer, it takes the student's in its place."""
    name = name_of(cell)
    with running(number):
        if not is_computed(cell):
            exec(compiled(cell["source"]), namespace)
        elif name in answers:
            variable = solver.computed[name].answer
            value = solver.as_in_source(name, answers[name])
            with suppress(NameError):  # a cell above may have failed to set it
                value = shaped_like(eval(variable, namespace), value)
            exec(f"{variable} = answer", {"answer": value}, namespace)


def copies(namespace: Namespace) -> Namespace:
    """A cell may change a table or a list in place, and is to be run again."""
    changeable = pd.DataFrame | pd.Series | np.ndarray | list | dict
    return {k: copy(v) if isinstance(v, changeable) else v for k, v in namespace.items()}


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
