"""Handing in an answer. Only its form is checked here: no key comes near a student's kernel."""

import json
from contextlib import suppress
from dataclasses import dataclass
from numbers import Integral
from pathlib import Path
from typing import Any

import numpy as np

from .answers import WrongForm, is_blank, letters, numbers
from .check import call
from .sealed import GRADING

TEXT_STUB = "*Write your answer here.*"


@dataclass(frozen=True, repr=False)
class Receipt:
    name: str
    values: list[Any] | None = None  # the answer, or what a function gave on each set of inputs
    problem: str = ""

    def __repr__(self) -> str:
        return f"{self.name}: {self.problem or 'answered, in the right form.'}"


RECEIPTS: dict[str, Receipt] = {}
UNANSWERED = "not answered yet."


def report(
    name: str, answer: Any, size: int = 1, options: str = "", example: tuple | None = None
) -> Receipt:
    """Hand in `size` numbers, one or more of the letters in `options`, or a function.

    A function is called with the arguments `example`, and must then return `size` numbers.

    >>> lk.report("q1", [0.5, 0.9], size=3)
    q1: This asks for 3 numbers, and got 2 numbers.
    """
    try:
        given = [answer]
        if example is not None and not is_blank(answer):
            if not callable(answer):
                raise WrongForm("This asks for a function.")
            trials = GRADING["inputs"][name] if GRADING else [example]
            given = [call(answer, tuple(map(argument, trial))) for trial in trials]
            if given[0] is None:
                raise WrongForm("Your function returns nothing. End it with `return`.")
        if any(map(is_blank, given)):
            raise WrongForm(UNANSWERED)
        # The grader's inputs may be of another size than the example, and it checks the result's.
        sized = None if GRADING and example is not None else size
        RECEIPTS[name] = Receipt(name, [plain(value, sized, options) for value in given])
    except WrongForm as problem:
        RECEIPTS[name] = Receipt(name, problem=str(problem))
    return RECEIPTS[name]


def argument(value: Any) -> Any:
    return np.array(value, dtype=float) if np.ndim(value) else value


def plain(answer: Any, size: int | None = None, options: str = "") -> Any:
    """An answer as JSON can hold it: letters, a whole number, or a list of floats."""
    if options:
        if not (chosen := letters(answer)) <= set(options):
            raise WrongForm(f"The options are {', '.join(options)}.")
        return "".join(sorted(chosen))
    if isinstance(answer, Integral) and size in (1, None):
        return int(answer)
    if size is None:
        with suppress(TypeError, ValueError):
            answer = np.ravel(np.asarray(answer, dtype=float))
        size = getattr(answer, "size", 1)
    values = numbers(answer, np.zeros(size if size > 1 else ()))
    if not np.isfinite(values).all():
        raise WrongForm("This holds a missing or infinite value.")
    return values.tolist()


def ready(notebook: str, questions: list[str], written: list[str]) -> None:
    """Say what is still unanswered or of the wrong form. It can't say what is right."""
    missing = "its cell hasn't been run, or stopped with an error."
    receipts = [RECEIPTS.get(name) or Receipt(name, problem=missing) for name in questions]
    problems = [repr(receipt) for receipt in receipts if receipt.problem]
    print("\n".join(problems) or "Every computed answer is there, and has the right form.")
    cells = []
    with suppress(OSError, ValueError, KeyError):  # it may have been renamed
        cells = json.loads(Path(notebook).read_bytes())["cells"]
    text = {c["metadata"].get("nbgrader", {}).get("grade_id"): "".join(c["source"]) for c in cells}
    for name in written:
        if name not in text:
            print(f"{name} is a written answer: check for yourself that it is there.")
        elif text[name].strip() in ("", TEXT_STUB):
            print(f"{name}: nothing was written there when the notebook was last saved.")
