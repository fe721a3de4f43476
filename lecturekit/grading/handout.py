"""`lecturekit assign`: from the instructor's notebook to what the class receives."""

import re
from collections import Counter
from copy import deepcopy
from pathlib import Path
from typing import Any

import matplotlib
import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from nbgrader import preprocessors
from nbgrader.utils import is_solution

from .. import workspace
from ..errors import LecturekitError, check_choice, listing
from ..exercises.report import TEXT_STUB
from ..exercises.sealed import plain_id, seal
from .course import Course, digest
from .execution import Rules
from .marking import mark_cells
from .progress import show_progress
from .rebuild import Cell, cells_of
from .roster import Student, merge
from .source import (
    check_source,
    deal,
    grade_id,
    is_computed,
    is_private,
    is_written,
    reported,
    tagged,
)

MARKER = "YOUR CODE"
KERNEL = {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"}
LAST_WORDS = """## Before you hand in

Choose **Kernel ▸ Restart Kernel and Run All Cells**, since that is how your notebook will be
marked, and save it. The cell below lists what is unanswered or of the wrong form; it does not know
what is right. Hand in this notebook only."""


def assign(path: Path, listed: list[Student], remove: list[str], course: Course) -> Path:
    """Write the hand-out, and return its folder."""
    name, source = path.stem, workspace.read(path)
    if not re.fullmatch(r"\w[\w-]*", name):
        raise LecturekitError(f"Rename {path.name} with only letters, digits, - and _.")
    check_source(source)
    release, earlier = course.folder("release", name), course.load(f"{name}/assignment")
    if earlier is None and (release / path.name).exists():
        raise LecturekitError(f"{release} belongs to another assignment. Rename {path.name}.")
    handout = strip(source, name)
    students = merge(without(remove, course), listed)

    matplotlib.use("agg")
    hands, secret = {}, course.seed()
    for student in show_progress(students, "Dealing"):
        seed = int(digest(secret, name, plain_id(student.id)), 16)
        had = course.load(f"{name}/students/{student.id}")
        hands[student.id] = deal(source, seed, had and had["csv"])

    rehearse(source, students[0].id, hands[students[0].id])
    register(handout, name, students, course)  # which can refuse, so it comes before any record
    for student_id, hand in hands.items():
        course.save(f"{name}/students/{student_id}", hand)
    generator = digest([cell.source for cell in source.cells if tagged(cell, "generator")])
    if earlier and earlier["generator"] != generator:
        print(
            "The generator has changed, but students who had data keep them. If nothing has been "
            f"handed out yet, delete {course.private / name / 'students'} and run this again."
        )
    models = {grade_id(cell): cell.source for cell in source.cells if is_written(cell)}
    course.save("roster", [vars(student) for student in students])
    record = {"handout": handout, "models": models, "generator": generator, "students": list(hands)}
    # A student may hand in an earlier version, whose wording isn't theirs.
    given = {cell.source for cell in handout.cells}.union(earlier["given"] if earlier else [])
    course.save(f"{name}/assignment", record | {"given": sorted(given)})

    tables = [(s.id, s.initials, hands[s.id]["csv"]) for s in students]
    salt = bytes.fromhex(digest(secret, name, "salt", generator))
    workspace.write(release / f"{name}.data", seal(tables, salt))
    workspace.write(release / f"{name}.ipynb", nbformat.writes(handout).encode())
    # The formgrader lists the folders there. With no notebook, its Generate button can't leak one.
    inside = course.folder("source", name)
    inside.mkdir(parents=True, exist_ok=True)
    if inside in path.resolve().parents:
        print(f"Move {path.name} out of {inside}: nbgrader's Generate would hand out its keys.")
    describe_class(students, listed)
    return release


def roster(course: Course) -> list[Student]:
    return [Student(**fields) for fields in course.load("roster") or []]


def enrolled(course: Course, assignment: dict[str, Any]) -> list[Student]:
    """Those on the roster who were dealt this assignment."""
    return [student for student in roster(course) if student.id in assignment["students"]]


def without(remove: list[str], course: Course) -> list[Student]:
    known = roster(course)
    for student_id in remove:
        check_choice("student", student_id, [student.id for student in known])
        if any(course.load(f"{name}/submissions/{student_id}") for name in course.assignments()):
            raise LecturekitError(f"{student_id} has handed in work, and so stays on the list.")
    return [student for student in known if student.id not in remove]


def describe_class(students: list[Student], listed: list[Student]) -> None:
    print(f"Students: {len(students)}. Each types their ID, which looks like {students[0].id!r}.")
    ids = {plain_id(student.id) for student in listed}
    if kept := [student.id for student in students if plain_id(student.id) not in ids]:
        print(f"Kept from an earlier roster: {listing(kept)}. To drop one, pass --remove ID.")
    names = Counter(student.name for student in students if student.name)
    if shared := [student.id for student in students if names[student.name] > 1]:
        print(f"These share a name, which Moodle's files can't tell apart: {listing(shared)}.")


def rehearse(source: NotebookNode, student_id: str, hand: dict[str, Any]) -> None:
    """The instructor's solutions must earn their points as a student's would."""
    public = [c for c in source.cells if not is_private(c)]
    loader = Cell("", True, 'import lecturekit as lk\ndata = lk.my_data("", "")')
    cells = [loader, *cells_of(new_notebook(cells=public))]
    for name, (earned, message) in mark_cells(cells, student_id, hand, Rules(600, None))[1].items():
        if not earned:
            raise LecturekitError(
                f"Your own solution earns nothing on {name}. {message} Check its lk.report, and "
                "that it uses nothing from the generator or a key."
            )


def strip(source: NotebookNode, name: str) -> NotebookNode:
    """The notebook without its generator, keys, solutions and outputs."""
    cells = []
    for cell in deepcopy(source.cells):
        if tagged(cell, "generator"):
            cells.append(role(new_code_cell('student_id = ""'), "student_id", locked=False))
            loader = f'data = lk.my_data("{name}.data", student_id)\ndata.head()'
            cells.append(role(new_code_cell(loader), "data", locked=True))
        elif not tagged(cell, "key"):
            cell.metadata = {key: cell.metadata[key] for key in cell.metadata.keys() & {"nbgrader"}}
            if is_solution(cell):
                cell.pop("attachments", None)
            cells.append(cell)
    computed, written = (
        [grade_id(c) for c in cells if kind(c)] for kind in (is_computed, is_written)
    )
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
    return notebook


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


def register(handout: NotebookNode, name: str, students: list[Student], course: Course) -> None:
    """Tell nbgrader's gradebook about the questions and the class."""
    with course.gradebook() as book:
        book.update_or_create_assignment(name)
        known = {student.id for student in book.students}
        for student in (student for student in students if student.id not in known):
            # The formgrader writes these into its pages as they are.
            shown = re.sub(r"""[<>&"\\]""", "", student.name).replace("'", "’")
            last, first = (
                shown.partition(", ")[::2] if "," in shown else shown.rpartition(" ")[::-2]
            )
            book.add_student(student.id, first_name=first, last_name=last)
    resources = {"nbgrader": {"notebook": name, "assignment": name, "db_url": course.layout.db_url}}
    try:
        preprocessors.ComputeChecksums().preprocess(handout, resources)
        preprocessors.SaveCells().preprocess(handout, resources)
    except RuntimeError:
        raise LecturekitError(
            f"Work on {name} has been graded, so questions and read-only cells can't be added or "
            "removed. Text, keys and points can change. For a new assignment, rename the notebook."
        ) from None
