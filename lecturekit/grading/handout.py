"""The instructor's notebook without its generator, keys, solutions and outputs."""

import re
from copy import deepcopy

from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from ..assignment.history import names
from ..assignment.report import TEXT_STUB
from ..errors import LecturekitError, listing
from .records import Json
from .source import is_code, is_computed, is_private, questions, role, set_role, tags
from .uploads import KERNEL

SOLUTION = re.compile(r"(?ms)^([ \t]*)[^\n]*BEGIN SOLUTION.*?END SOLUTION[^\n]*")
HIDDEN = re.compile(r"(?ms)\n?^[^\n]*BEGIN (HIDDEN TESTS|MARK SCHEME).*?END \1[^\n]*")
GIVEAWAY = re.compile(
    r"\blk\.(exercise|vary|choice)\(|\bgenerate\(|(BEGIN|END) (SOLUTION|HIDDEN TESTS|MARK SCHEME)"
)
LAST_WORDS = """## Before you hand in

Choose **Kernel ▸ Restart Kernel and Run All Cells**, and then save. What is marked is the receipt
under each answer, so leave the outputs in. The cell below lists what will be marked; it does not
know what is right. Hand in this notebook only."""


def strip(source: Json, name: str, stamp: str) -> Json:
    source = deepcopy(source)
    asked = questions(source).values()
    answers = {cell["id"]: question.answer for question in asked for cell in question.cells}
    cells: list[Json] = []
    loading = loading_cells(name, stamp)
    for number, cell in enumerate(source["cells"], 1):
        if "generator" in tags(cell) or is_computed(cell):  # a receipt needs the data to be loaded
            cells += loading
            loading = []
        if not is_private(cell):
            clear(cell, answers.get(cell["id"], ""))
            check_cleared(cell, number, set(answers.values()))
            cells.append(cell)
    computed = [question.name for question in asked if question.answer]
    written = [question.name for question in asked if not question.answer]
    last = f"lk.ready({name + '.ipynb'!r}, {computed}, written={written})".replace("'", '"')
    cells.append(new_markdown_cell(LAST_WORDS, id="last"))
    cells.append(set_role(new_code_cell(last, id="ready"), "ready", locked=True))
    for cell in cells:
        cell["metadata"] = protected(role(cell))
    check_public(cells, source["cells"])
    return new_notebook(cells=cells, metadata={"kernelspec": KERNEL})


def loading_cells(name: str, stamp: str) -> list[Json]:
    load = f'data = lk.my_data("{name}.data", student_id, family_name)  # hand-out {stamp}'
    return [
        set_role(new_code_cell('student_id = ""', id="student_id"), "student_id"),
        new_code_cell('family_name = ""  # so that a mistyped ID is caught', id="family_name"),
        set_role(new_code_cell(f"{load}\ndata.head()", id="data"), "data", locked=True),
    ]


def protected(part: Json) -> Json:
    """A cell's metadata, by which JupyterLab keeps it from being deleted or changed."""
    if not part:
        return {}
    is_fixed = (part.get("locked") or part.get("grade")) and not part.get("solution")
    return {"nbgrader": part, "deletable": False, "editable": not is_fixed}


def clear(cell: Json, answer: str) -> None:
    """Leave three dots for a solution, as in the lessons, so that Run All doesn't stop there."""

    def blank(indent: str) -> str:
        if not is_code(cell):
            return TEXT_STUB
        if indent:
            return indent + ("return ..." if re.search(r"(?m)^ *def ", text) else "...")
        return f"{answer} = ..." if answer.isidentifier() else "..."

    text = HIDDEN.sub("", cell["source"])
    if role(cell).get("solution"):
        cell.pop("attachments", None)
        text, count = SOLUTION.subn(lambda region: blank(region[1]), text)
        text = text if count else blank("")
    cell["source"] = text


def check_cleared(cell: Json, number: int, answers: set[str]) -> None:
    if found := GIVEAWAY.search(cell["source"]):
        raise LecturekitError(
            f"Cell {number} would give a key away, since it has {found[0]!r}. Give it the tag "
            "`key` or `solution`, and see that each BEGIN has its END."
        )
    is_marked = role(cell).get("solution") or role(cell).get("locked")
    if is_code(cell) and not is_marked and (solved := names(cell["source"])[0] & answers):
        raise LecturekitError(
            f"Cell {number} works out {listing(solved)}, which students are asked for. Give it "
            "the tag `solution` or `key`; or `given`, if they are meant to have it."
        )


def check_public(handed_out: list[Json], source: list[Json]) -> None:
    """A cell that students are given can't use a name that only the generator and keys have."""
    private, public, used = set[str](), {"data"}, set[str]()
    for cell in filter(is_code, source):
        (private if is_private(cell) else public).update(names(cell["source"])[0])
    for cell in filter(is_code, handed_out):
        used.update(names(cell["source"])[1])
    if missing := used & (private - public):
        raise LecturekitError(
            f"The hand-out's code uses {listing(sorted(missing))}, which students won't have. "
            "Use the generator's names only inside a solution or a key."
        )
