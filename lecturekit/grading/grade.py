"""`lecturekit grade`: run what has changed, on every core, and keep the marks in the gradebook."""

import os
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path
from typing import Any

import nbformat
from nbgrader.api import Gradebook

from .. import workspace
from ..errors import LecturekitError
from . import sandbox
from .course import Course, digest
from .execution import Rules
from .handout import enrolled
from .intake import take_in
from .marking import for_formgrader, mark_cells
from .progress import show_progress
from .rebuild import Cell, cells_of, rebuild, work_on_questions
from .source import questions

NO_SANDBOX = (
    "Students' code is run in a sandbox, which needs Linux (on Windows, WSL) and the packages "
    "bubblewrap and util-linux. They weren't found. To go without, pass --no-sandbox: each "
    "notebook then runs as you, and can read, change or send anything that you can, the keys and "
    "the marks included."
)


def grade(name: str, download: Path | None, course: Course, timeout: float, confine: bool) -> None:
    assignment = course.assignment(name)
    handout = nbformat.from_dict(assignment["handout"])
    students = enrolled(course, assignment)
    hidden = [course.root, download or course.root, Path.home(), Path.cwd()]
    rules = Rules(timeout, hidden if confine else None)
    if download:
        take_in(name, download, course, students, cells_of(handout))

    def is_due(student_id: str, entered: set[str]) -> bool:
        file, result = standing(course, name, assignment, student_id, entered)
        return bool(file) and (not result or 0 < result["stopped_at"] < timeout)

    def run(student_id: str) -> tuple[str, dict[str, Any]]:
        hand = course.load(f"{name}/students/{student_id}")
        submitted = course.load(f"{name}/submissions/{student_id}")["cells"]
        cells = rebuild(handout, [Cell(**cell) for cell in submitted], assignment["given"])
        outcomes, found = mark_cells(cells, student_id, hand, rules)
        messages = {question: message for question, (_, message) in found.items()}
        notebook = for_formgrader(assignment, handout, cells, outcomes, hand["keys"], messages)
        path = course.folder("autograded", name, student_id) / f"{name}.ipynb"
        workspace.write(path, nbformat.writes(notebook).encode())
        return student_id, {
            "fingerprint": fingerprint(submitted, hand, assignment),
            "stopped_at": timeout * any(outcome.stopped for outcome in outcomes.values()),
            "verdicts": found,
            "work": work_on_questions(handout, cells),
        }

    with course.gradebook() as book, ThreadPoolExecutor(cores()) as pool:
        entered = entered_in(book, name)
        due = [student.id for student in students if is_due(student.id, entered)]
        if due and confine and not sandbox.available():
            raise LecturekitError(NO_SANDBOX)
        print(f"New or changed: {len(due)}.")
        try:
            jobs = as_completed(pool.submit(run, student_id) for student_id in due)
            for job in show_progress(jobs, "Grading", len(due)):
                enter(book, course, handout, name, *job.result())
        finally:  # on Ctrl+C, what has been entered stays, and nothing more is started
            rules.stop.set()
            pool.shutdown(cancel_futures=True)


def fingerprint(submitted: list[Any], hand: dict[str, Any], assignment: dict[str, Any]) -> str:
    """Of all that a student's marks depend on."""
    return digest(submitted, hand, assignment["handout"], assignment["models"])


def standing(
    course: Course, name: str, assignment: dict[str, Any], student_id: str, entered: set[str]
) -> tuple[str, dict[str, Any] | None]:
    """The name of the file handed in, if any, and its result, unless that is missing or stale."""
    submission = course.load(f"{name}/submissions/{student_id}")
    if not submission:
        return "", None
    hand = course.load(f"{name}/students/{student_id}")
    result = course.load(f"{name}/results/{student_id}")
    now = fingerprint(submission["cells"], hand, assignment)
    current = result and student_id in entered and result["fingerprint"] == now
    return submission["file"], result if current else None


def entered_in(book: Gradebook, name: str) -> set[str]:
    if name not in (assignment.name for assignment in book.assignments):
        raise LecturekitError(
            f"The gradebook doesn't have {name}. Restore gradebook.db from a backup, or run "
            "`lecturekit assign` again, which recovers all but the marks given by hand."
        )
    return {submission.student_id for submission in book.assignment_submissions(name)}


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def enter(
    book: Gradebook, course: Course, handout: Any, name: str, student_id: str, result: dict
) -> None:
    """Enter the computed marks. A mark given by hand stays, unless that answer has changed."""
    earlier = course.load(f"{name}/results/{student_id}") or {}
    result["withdrawn"] = earlier.get("withdrawn", [])
    with book.db.no_autoflush:  # nbgrader queries while the new submission is half made
        (submitted,) = book.update_or_create_submission(name, student_id).notebooks
    asked = questions(handout)
    for mark in submitted.grades:
        cells = asked[mark.name].cells
        comments = [c for c in submitted.comments if c.name in cells and c.manual_comment]
        changed = earlier and earlier["work"].get(mark.name) != result["work"][mark.name]
        if changed and (mark.manual_score is not None or mark.extra_credit or comments):
            said = "".join(f" and the comment {comment.manual_comment!r}" for comment in comments)
            note = f"{mark.name} changed after it was marked: it had {mark.score:g} points{said}."
            result["withdrawn"].append(note)
            mark.manual_score = mark.extra_credit = None
            for comment in comments:
                comment.manual_comment = None
        if mark.name in result["verdicts"]:
            mark.auto_score = mark.max_score * result["verdicts"][mark.name][0]
        mark.needs_manual_grade = mark.auto_score is None and mark.manual_score is None
    book.db.commit()
    course.save(f"{name}/results/{student_id}", result)  # last, so an interruption loses nothing
