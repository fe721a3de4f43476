"""`lecturekit assign`, step by step."""

import re
from collections import Counter
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from threadpoolctl import threadpool_limits

from ..assignment.data_file import digest, plain_id, seal
from ..course import workspace
from ..errors import LecturekitError, check_choice, listing
from . import gradebook, variation
from .assignment import Assignment
from .course import Course, open_to_others, write_together
from .handout import check_public, strip
from .keys import Solver, variants_in
from .progress import show_progress
from .records import DataAndKeys, StoredAssignment, Student, Variation
from .roster import merge
from .source import check_source, grade_id, is_written, tagged
from .upgrade import upgrade


def assign(path: Path, listed: list[Student], remove: list[str], course: Course) -> Path:
    """Write the hand-out, and return its folder."""
    name, source = path.stem, read_source(path)
    with course.held(), threadpool_limits(1):  # on small matrices, threads only get in the way
        earlier = earlier_version(course, name)
        students = merge(without(remove, course), listed)
        stored = set_questions(course, name, source, students, earlier)
        assignment = Assignment(course, name, stored, students)
        dealt_to = deal(assignment)
        with gradebook.opened(course) as book:  # which can refuse, so it comes before any record
            gradebook.register(assignment, book, always=True)
        keep(assignment, dealt_to)
        release = hand_out(assignment, dealt_to)
    describe(assignment, listed, earlier, path)
    return release


def read_source(path: Path) -> NotebookNode:
    source = workspace.read(path)
    if not re.fullmatch(r"\w[\w-]*", path.stem):
        raise LecturekitError(f"Rename {path.name} with only letters, digits, - and _.")
    check_source(source)
    for number, cell in enumerate(source.cells):
        cell.setdefault("id", f"cell-{number}")
        if cell.cell_type == "code":
            cell.update(outputs=[], execution_count=None)
    return source


def earlier_version(course: Course, name: str) -> StoredAssignment | None:
    if not course.assignments():
        print(f"Starting a new course in {course.root}. To add to another, name it with --course.")
    if name in course.assignments():
        upgrade(assignment := Assignment.open(course, name))
        return assignment.stored
    if (release := course.folder("release", name) / f"{name}.ipynb").exists():
        raise LecturekitError(f"{release} belongs to another assignment. Rename {release.name}.")
    return None


def without(remove: list[str], course: Course) -> list[Student]:
    known = course.roster()
    for student_id in remove:
        check_choice("student", student_id, [student.id for student in known])
        for name in course.assignments():
            upgrade(assignment := Assignment.open(course, name))
            if assignment.record(student_id).submissions:
                raise LecturekitError(f"{student_id} has handed in work, and so stays on the list.")
    return [student for student in known if student.id not in remove]


def set_questions(
    course: Course,
    name: str,
    source: NotebookNode,
    students: list[Student],
    earlier: StoredAssignment | None,
) -> StoredAssignment:
    seed = digest(course.seed(), name)
    ask = variants_in(Solver(source, Variation()).open())
    is_out = earlier and any((course.private / name / "students").glob("*.json"))
    varied = variation.choose(source, ask, seed, earlier.variation if earlier and is_out else None)
    worded, stamp = variation.worded(source, ask, varied), f"{name} {digest(seed)[:6]}"
    handout = strip(worded, name, stamp)
    check_public(handout, source)
    # A student may hand in an earlier version, whose wording isn't theirs.
    given = {cell.source for cell in handout.cells}.union(earlier.given if earlier else [])
    return StoredAssignment(
        handout,
        models={grade_id(cell): cell.source for cell in worded.cells if is_written(cell)},
        generator=digest([cell.source for cell in source.cells if tagged(cell, "generator")]),
        students=[student.id for student in students],
        given=sorted(given),
        source=source,
        variation=varied,
        stamp=stamp,
    )


def deal(assignment: Assignment) -> dict[str, DataAndKeys]:
    assert assignment.solver
    course, dealt_to, secret = assignment.course, {}, assignment.course.seed()
    for student in show_progress(assignment.students, "Dealing", len(assignment.students)):
        seed = int(digest(secret, assignment.name, plain_id(student.id)), 16)
        had = course.load(f"{assignment.name}/students/{student.id}", DataAndKeys)
        dealt_to[student.id] = assignment.solver.deal(seed, had)
    return dealt_to


def keep(assignment: Assignment, dealt_to: dict[str, DataAndKeys]) -> None:
    records = {
        f"{assignment.name}/students/{student_id}": dealt for student_id, dealt in dealt_to.items()
    }
    others = {"roster": assignment.students, f"{assignment.name}/assignment": assignment.stored}
    assignment.course.save_together(records | others)


def hand_out(assignment: Assignment, dealt_to: dict[str, DataAndKeys]) -> Path:
    course, release = assignment.course, assignment.course.folder("release", assignment.name)
    entries = {
        student.id: assignment.student_data(student, dealt_to[student.id])
        for student in assignment.students
    }
    files = {
        release / f"{assignment.name}.data": seal(entries),
        release / f"{assignment.name}.ipynb": nbformat.writes(assignment.handout).encode(),
    }
    write_together(files)
    for path in [*files, release, release.parent]:  # the only things that others may read
        open_to_others(path)
    # The formgrader lists the folders there. With no notebook, its Generate button can't leak one.
    course.folder("source", assignment.name).mkdir(parents=True, exist_ok=True)
    return release


def describe(
    assignment: Assignment, listed: list[Student], earlier: StoredAssignment | None, path: Path
) -> None:
    for question in assignment.questions.values():
        kind = "computed" if question.answer else "written"
        print(f"  {question.name:6} {question.points:4g} points, {kind:8}  {question.title}")
    print(f"In all: {assignment.points:g} points.")
    students, name = assignment.students, assignment.name
    print(f"Students: {len(students)}. Each types their ID, which looks like {students[0].id!r}.")
    ids = {plain_id(student.id) for student in listed}
    if kept := [student.id for student in students if plain_id(student.id) not in ids]:
        print(f"Kept from an earlier roster: {listing(kept)}. To drop one, pass --remove ID.")
    counts = Counter(student.name for student in students if student.name)
    unnumbered = [s for s in students if not (s.moodle_id or s.canvas_id)]
    if shared := [student.id for student in unnumbered if counts[student.name] > 1]:
        print(f"These share a name, which Moodle's files can't tell apart: {listing(shared)}.")
    if earlier and earlier.generator != assignment.stored.generator:
        folder = assignment.course.private / name / "students"
        print(
            "The generator has changed, but students who had data keep them, and their questions. "
            f"If nothing has been handed out yet, delete {folder} and run this again."
        )
    if (inside := assignment.course.folder("source", name)) in path.resolve().parents:
        print(f"Move {path.name} out of {inside}: nbgrader's Generate would hand out its keys.")
