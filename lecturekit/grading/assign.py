"""`lecturekit assign`, step by step."""

import re
from collections import Counter
from pathlib import Path
from textwrap import shorten

import nbformat
from threadpoolctl import threadpool_limits

from ..assignment.data_file import digest, plain_id, seal
from ..course import cells
from ..errors import LecturekitError, check_choice, listing
from ..files import write_together
from ..waiting import show_progress
from . import variation
from .analyses import try_options
from .assignment import Assignment
from .course import Course, encode, open_to_others
from .handout import strip
from .keys import deal
from .records import DataAndKeys, Json, StoredAssignment, Student, Variation
from .roster import Roster, merge
from .solver import Solver, variants_in
from .source import apply_tags, check_source, is_code, is_private, questions, role, tags
from .upgrade import upgraded


def assign(path: Path, roster: Roster, remove: list[str], course: Course) -> Path:
    """Write the hand-out, and return its folder."""
    name, source = path.stem, read_source(path)
    with course.held(), threadpool_limits(1):  # on small matrices, threads only get in the way
        earlier = earlier_version(course, name, source)
        students = merge(without(remove, course), roster.students)
        stored = set_questions(course, name, source, students, earlier, roster.maximum(name))
        assignment = Assignment(course, name, stored, students)
        release = hand_out(assignment, deal_to_class(assignment))
    outline(assignment, source)
    describe(assignment, roster.students)
    if earlier and earlier.generator != stored.generator:
        print(
            "The generator has changed, but students who had data keep them, and their questions. "
            f"If nothing has been handed out yet, delete {assignment.private / 'students'} and "
            "run this again."
        )
    if course.top("source") in path.resolve().parents:
        print(
            f"Move {path.name} out of {path.parent}: nbgrader's Generate would hand out its keys."
        )
    return release


def read_source(path: Path) -> Json:
    source = cells.read(path)
    if not re.fullmatch(r"\w[\w-]*", path.stem):
        raise LecturekitError(f"Rename {path.name} with only letters, digits, - and _.")
    for number, cell in enumerate(source.cells):
        cell.setdefault("id", f"cell-{number}")
        if is_code(cell):
            cell.update(outputs=[], execution_count=None)
    apply_tags(source)
    check_source(source)
    return source


def earlier_version(course: Course, name: str, source: Json) -> StoredAssignment | None:
    if not course.assignments():
        print(f"Starting a new course in {course.root}. To add to another, name it with --course.")
    if name in course.assignments():
        earlier = upgraded(course, name)
        is_graded = (earlier.private / "notebooks").exists()
        if is_graded and earlier.questions.keys() != questions(source).keys():
            raise LecturekitError(
                f"Work on {name} has been graded, so questions can't be added, removed or renamed. "
                "Text, keys and points can change. For a new assignment, rename the notebook."
            )
        return earlier.stored
    if (release := course.folder("release", name) / f"{name}.ipynb").exists():
        raise LecturekitError(f"{release} belongs to another assignment. Rename {release.name}.")
    return None


def without(remove: list[str], course: Course) -> list[Student]:
    known = course.roster()
    for student_id in remove:
        check_choice("student", student_id, [student.id for student in known])
        if any(upgraded(course, n).record(student_id).submissions for n in course.assignments()):
            raise LecturekitError(f"{student_id} has handed in work, and so stays on the list.")
    return [student for student in known if student.id not in remove]


def set_questions(
    course: Course,
    name: str,
    source: Json,
    students: list[Student],
    earlier: StoredAssignment | None,
    maximum: float,
) -> StoredAssignment:
    seed = digest(course.seed(), name)
    ask = variants_in(Solver(source, Variation()).open())
    is_out = any(course.private.glob(f"{name}/students/*.json"))
    varied = variation.choose(source, ask, seed, earlier.variation if earlier and is_out else None)
    worded = variation.worded(source, ask, varied)
    stamp = f"{name} {digest(seed)[:6]}"
    handout = strip(worded, name, stamp)
    given = {cell["source"] for cell in handout["cells"]}
    if earlier:  # a student may hand in an earlier version, whose wording isn't theirs
        given.update(earlier.given)
        maximum = maximum or earlier.maximum
    asked = questions(worded).values()
    return StoredAssignment(
        handout,
        models={q.name: q.cells[-1]["source"] for q in asked if not q.answer},
        generator=digest([c["source"] for c in source["cells"] if "generator" in tags(c)]),
        students=[student.id for student in students],
        given=sorted(given),
        source=source,
        variation=varied,
        stamp=stamp,
        advice={q.name: c["source"] for q in asked for c in q.cells if "feedback" in tags(c)},
        maximum=maximum,
    )


def deal_to_class(assignment: Assignment) -> dict[str, DataAndKeys]:
    assert assignment.solver
    course, dealt_to, secret = assignment.course, {}, assignment.course.seed()
    failures: dict[str, str] = {}
    for student in show_progress(assignment.students, "Dealing"):
        seed = int(digest(secret, assignment.name, plain_id(student.id)), 16)
        had = course.load(f"{assignment.name}/students/{student.id}", DataAndKeys)
        dealt_to[student.id] = deal(assignment.solver, seed, had)
        try_options(assignment.solver, dealt_to[student.id], failures)
    for words, failure in failures.items():
        if failure:
            print(f'The option "{words}" fails for every student, so it is never found. {failure}')
    return dealt_to


def hand_out(assignment: Assignment, dealt_to: dict[str, DataAndKeys]) -> Path:
    """Write our records and the students' two files."""
    course, name = assignment.course, assignment.name
    files = {
        assignment.private / f"students/{student_id}.json": encode(dealt)
        for student_id, dealt in dealt_to.items()
    }
    files[course.private / "roster.json"] = encode(assignment.students)
    files[assignment.private / "assignment.json"] = encode(assignment.stored)
    entries = {s.id: assignment.student_data(s, dealt_to[s.id]) for s in assignment.students}
    release = course.folder("release", name)
    public = {
        release / f"{name}.data": seal(entries),
        release / f"{name}.ipynb": nbformat.writes(assignment.stored.handout).encode(),
    }
    write_together(files | public)
    for path in [*public, release, release.parent]:  # the only things that others may read
        open_to_others(path)
    return release


def outline(assignment: Assignment, source: Json) -> None:
    """No rule can tell a prompt from a marker's guide, so the instructor is shown them all."""
    print("These cells go to students as they stand. Check that none gives an answer away.")
    for number, cell in enumerate(source["cells"], 1):
        if not (is_private(cell) or role(cell).get("solution") or role(cell).get("grade")):
            print(f"  cell {number:2}  {shorten(cell['source'], 88, placeholder=' …')}")
    print("The questions:")
    for question in assignment.questions.values():
        kind = "computed" if question.answer else "written"
        print(f"  {question.name:6} {question.points:4g} points, {kind:8}  {question.title}")
    print(f"In all: {assignment.points:g} points. {assignment.scaling}")


def describe(assignment: Assignment, listed: list[Student]) -> None:
    students = assignment.students
    print(f"Students: {len(students)}. Each types their ID, which looks like {students[0].id!r}.")
    ids = {plain_id(student.id) for student in listed}
    if kept := [student.id for student in students if plain_id(student.id) not in ids]:
        print(f"Kept from an earlier roster: {listing(kept)}. To drop one, pass --remove ID.")
    counts = Counter(student.name for student in students if student.name)
    if shared := [s.id for s in students if counts[s.name] > 1 and not s.moodle_id + s.canvas_id]:
        print(f"These share a name, which Moodle's files can't tell apart: {listing(shared)}.")
