"""The instructor's notebook, run for one student to get their data and their keys."""

import ast
import re
from contextlib import redirect_stdout, suppress
from io import StringIO
from typing import Any, NamedTuple

import matplotlib.pyplot as plt
import numpy as np
from nbformat import NotebookNode
from nbgrader.utils import is_grade, is_solution

from ..errors import LecturekitError
from ..exercises.answers import WrongForm
from ..exercises.check import KEYS
from ..exercises.report import plain
from ..exercises.sealed import from_csv


def tagged(cell: NotebookNode, tag: str) -> bool:
    return tag in cell.metadata.get("tags", [])


def is_private(cell: NotebookNode) -> bool:
    return tagged(cell, "key") or tagged(cell, "generator")


def grade_id(cell: NotebookNode) -> str:
    return cell.metadata.get("nbgrader", {}).get("grade_id", "")


def is_computed(cell: NotebookNode) -> bool:
    return is_grade(cell) and not is_solution(cell)


def is_written(cell: NotebookNode) -> bool:
    return is_grade(cell) and is_solution(cell)


class Question(NamedTuple):
    title: str  # the last heading above it
    cells: list[str]  # the IDs of the cells since the question before, and its own


def questions(notebook: NotebookNode) -> dict[str, Question]:
    found, title, cells = {}, "", []
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            title = [title, *re.findall(r"(?m)^#+ (.*?)(?: \(\d+ points?\))?$", cell.source)][-1]
        cells.append(grade_id(cell))
        if is_grade(cell):
            found[grade_id(cell)], cells = Question(title, cells), []
    return found


def reported(cell: NotebookNode) -> str:
    """The answer that a graded cell hands in, as it is spelt there."""
    try:
        match ast.parse(cell.source).body:
            case [ast.Expr(ast.Call(ast.Attribute(_, "report"), [ast.Constant(name), answer, *_]))]:
                if name == grade_id(cell):
                    return ast.unparse(answer)
    except SyntaxError:
        pass
    raise LecturekitError(
        f"The graded cell {grade_id(cell)!r} must be one call, "
        f'lk.report("{grade_id(cell)}", answer). Move anything else to the answer\'s cell.'
    )


def check_source(source: NotebookNode) -> None:
    if sum(tagged(cell, "generator") for cell in source.cells) != 1:
        raise LecturekitError(
            "An assignment needs one cell with the tag `generator`, which defines generate(rng). "
            "Start from a copy of one of the bundled assignments."
        )
    for number, cell in enumerate(source.cells, 1):
        if not is_private(cell) and re.search(r"\blk\.exercise\(|\bgenerate\(", cell.source):
            raise LecturekitError(f"Cell {number} would give a key away. Give it the tag `key`.")
        if cell.metadata.get("nbgrader", {}).get("task"):
            raise LecturekitError(f"Cell {number} is a task. Make it a manually graded answer.")
        if is_computed(cell):
            reported(cell)


def deal(source: NotebookNode, seed: int, csv: str | None) -> dict[str, Any]:
    """A student's data and keys. Data that they already have, in `csv`, are kept."""
    csv, keys = work_through(source, seed, csv, {})
    names = list(keys)
    for cell in (cell for cell in source.cells if is_computed(cell)):
        name = grade_id(cell)
        if not (reported(cell).isidentifier() and isinstance(keys[name]["right"][0], str | int)):
            continue
        # What the later answers become if this decision goes wrong in a known way.
        for choice, *_ in keys[name]["mistakes"].values():
            with suppress(LecturekitError):  # such as a log that these data don't allow
                others = work_through(source, seed, csv, {name: choice})[1]
                for later in names[names.index(name) + 1 :]:
                    if others[later]["right"] != keys[later]["right"]:
                        keys[later]["after"].append([name, [choice], others[later]])
    return {"csv": csv, "keys": keys}


def work_through(
    source: NotebookNode, seed: int, csv: str | None, forced: dict[str, Any]
) -> tuple[str, dict[str, Any]]:
    namespace: dict[str, Any] = {}
    KEYS.clear()
    for number, cell in enumerate(source.cells, 1):
        if grade_id(cell) in forced:
            namespace[reported(cell)] = forced[grade_id(cell)]
        if cell.cell_type != "code" or is_computed(cell):
            continue
        try:
            with redirect_stdout(StringIO()):
                if tagged(cell, "generator"):
                    exec(re.split(r"(?m)^data *=", cell.source)[0], namespace)  # not its preview
                    if csv is None:
                        csv = namespace["generate"](np.random.default_rng(seed)).to_csv(index=False)
                    namespace["data"] = from_csv(csv)  # to the last digit, what the student gets
                else:
                    exec(cell.source, namespace)
        except Exception as error:
            raise LecturekitError(
                f"Cell {number} raised {type(error).__name__}: {error}. It must be plain Python, "
                "and work for every student's data."
            ) from None
    plt.close("all")
    names = [grade_id(cell) for cell in source.cells if is_computed(cell)]
    return str(csv), {name: stored_key(name, seed) for name in names}


def stored_key(name: str, seed: int) -> dict[str, Any]:
    if name not in KEYS:
        raise LecturekitError(f'Nothing sets a key for {name}. Add lk.exercise("{name}", answer).')
    key = KEYS[name]

    def trials() -> list[tuple]:  # made afresh each time, in case a function alters its arguments
        return (
            [key.inputs(np.random.default_rng([seed, i])) for i in range(3)] if key.inputs else []
        )

    def values(answer: Any) -> list[Any]:
        given = [answer(*trial) for trial in trials()] or [answer]
        return [plain(value, options="abcdef" * isinstance(value, str)) for value in given]

    try:
        right = values(key.right)
        mistakes = {message: values(answer) for message, answer in key.mistakes.items()}
        inputs = [[np.asarray(a, dtype=float).tolist() for a in trial] for trial in trials()]
    except (WrongForm, TypeError, ValueError) as error:
        raise LecturekitError(
            f"The key to {name} can't be stored ({error}). An answer must be finite numbers, "
            "letters, or a function from numbers to numbers."
        ) from None
    mistakes = {message: answer for message, answer in mistakes.items() if answer != right}
    tolerance = 0 if inputs else key.tolerance
    stored = {"right": right, "mistakes": mistakes, "inputs": inputs, "tolerance": tolerance}
    return stored | {"after": []}
