"""The instructor's notebook without its generator, keys, solutions and outputs."""

import re
from copy import deepcopy

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from nbgrader import preprocessors
from nbgrader.utils import is_solution

from ..assignment.history import names
from ..errors import LecturekitError, listing
from .source import grade_id, is_computed, is_private, is_written, reported, tagged

MARKER = "YOUR CODE"
TEXT_STUB = "*Write your answer here.*"
KERNEL = {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"}
LAST_WORDS = """## Before you hand in

Choose **Kernel ▸ Restart Kernel and Run All Cells**, and then save. What is marked is the receipt
under each answer, so leave the outputs in. The cell below lists what will be marked; it does not
know what is right. Hand in this notebook only."""


def strip(source: NotebookNode, name: str, stamp: str) -> NotebookNode:
    cells: list[NotebookNode] = []
    loading = loading_cells(name, stamp)
    for cell in deepcopy(source.cells):
        if tagged(cell, "generator") or is_computed(cell):  # a receipt needs the data to be loaded
            cells, loading = cells + loading, []
        if not is_private(cell):
            cell.metadata = {key: cell.metadata[key] for key in cell.metadata.keys() & {"nbgrader"}}
            if is_solution(cell):
                cell.pop("attachments", None)
            cells.append(cell)
    computed = [grade_id(cell) for cell in cells if is_computed(cell)]
    written = [grade_id(cell) for cell in cells if is_written(cell)]
    last = f"lk.ready({name + '.ipynb'!r}, {computed}, written={written})".replace("'", '"')
    cells += [new_markdown_cell(LAST_WORDS, id="last"), role(new_code_cell(last), "ready", True)]

    notebook = new_notebook(cells=cells, metadata={"kernelspec": KERNEL})
    steps = [
        preprocessors.LockCells(),
        preprocessors.ClearSolutions(code_stub={"python": MARKER}, text_stub=TEXT_STUB),
        preprocessors.ClearHiddenTests(enforce_metadata=False),
        preprocessors.ClearMarkScheme(enforce_metadata=False),
        preprocessors.ClearOutput(),
        preprocessors.CheckCellMetadata(),
    ]
    try:
        for step in steps:
            notebook, _ = step.preprocess(notebook, {})
    except (RuntimeError, nbformat.ValidationError) as error:
        raise LecturekitError(f"nbgrader can't make a hand-out of {name}: {error}") from None
    leave_blanks(notebook.cells)
    return preprocessors.ComputeChecksums().preprocess(notebook, {})[0]


def loading_cells(name: str, stamp: str) -> list[NotebookNode]:
    load = f'data = lk.my_data("{name}.data", student_id, family_name)  # hand-out {stamp}'
    return [
        role(new_code_cell('student_id = ""'), "student_id", locked=False),
        new_code_cell('family_name = ""  # so that a mistyped ID is caught', id="family_name"),
        role(new_code_cell(f"{load}\ndata.head()"), "data", locked=True),
    ]


def role(cell: NotebookNode, name: str, locked: bool) -> NotebookNode:
    flags = {"grade": False, "solution": False, "task": False, "locked": locked}
    cell.id, cell.metadata.nbgrader = name, {"grade_id": name, "schema_version": 3, **flags}
    return cell


def leave_blanks(cells: list[NotebookNode]) -> None:
    """Three dots, as in the lessons. nbgrader's stub raises, which would stop Run All."""
    answer = ""
    for cell in reversed(cells):
        if is_computed(cell):
            answer = reported(cell)
        elif is_solution(cell) and cell.cell_type == "code":
            blank = f"{answer} = ..." if answer.isidentifier() else "..."
            cell.source = re.sub(f"(?m)^{MARKER}$", blank, cell.source).replace(
                MARKER, "return ..." if re.search(r"(?m)^ *def ", cell.source) else "..."
            )


def check_public(handout: NotebookNode, source: NotebookNode) -> None:
    """A cell that students are given can't use a name that only the generator and keys have."""
    private, public, used = set[str](), {"data"}, set[str]()
    for cell in (cell for cell in source.cells if cell.cell_type == "code"):
        (private if is_private(cell) else public).update(names(cell.source)[0])
    for cell in (cell for cell in handout.cells if cell.cell_type == "code"):
        used.update(names(cell.source)[1])
    if missing := used & (private - public):
        raise LecturekitError(
            f"The hand-out's code uses {listing(sorted(missing))}, which students won't have. "
            "Use the generator's names only inside a solution or a key."
        )
