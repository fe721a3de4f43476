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
from .execution import Rules, execute
from .handout import roster
from .marking import for_formgrader, verdicts
from .progress import show_progress
from .rebuild import cells_of, rebuild, work_on_questions
from .submissions import File, files_in, sort_out

NO_SANDBOX = (
    "Students' code is run in a sandbox, which needs Linux (on Windows, WSL) and the packages "
    "bubblewrap and util-linux. They weren't found. To go without, pass --no-sandbox: each "
    "notebook then runs as you, and can read, change or send anything that you can, the keys and "
    "the marks included."
)


def grade(name: str, download: Path, course: Course, timeout: float, confine: bool) -> None:
    assignment = course.assignment(name)
    if confine and not sandbox.available():
        raise LecturekitError(NO_SANDBOX)
    handout = nbformat.from_dict(assignment["handout"])
    students = [student for student in roster(course) if student.id in assignment["students"]]
    rules = Rules(timeout, [course.root, download, Path.home(), Path.cwd()] if confine else None)

    def fingerprint(student_id: str, file: File) -> str:
        cells = [vars(cell) for cell in file.cells()]
        hand = course.load(f"{name}/students/{student_id}")
        return digest(cells, hand, assignment["handout"], assignment["models"], timeout)

    def run(student_id: str, file: File) -> tuple[str, dict[str, Any]]:
        hand = course.load(f"{name}/students/{student_id}")
        cells = rebuild(handout, file.cells(), assignment["given"])
        keys = hand["keys"]
        inputs = {question: key["inputs"] for question, key in keys.items()}
        outcomes = execute(
            cells, keys, {"id": student_id, "csv": hand["csv"], "inputs": inputs}, rules
        )
        found = verdicts(cells, outcomes, keys)
        messages = {question: message for question, (_, message) in found.items()}
        notebook = for_formgrader(assignment, handout, cells, outcomes, keys, messages)
        path = course.folder("autograded", name, student_id) / f"{name}.ipynb"
        workspace.write(path, nbformat.writes(notebook).encode())
        work = work_on_questions(handout, cells)
        result = {"fingerprint": fingerprint(student_id, file), "file": file.name}
        return student_id, result | {"verdicts": found, "work": work}

    # nbgrader collects every assignment into one folder.
    collected = download.resolve() == course.root / course.layout.submitted_directory
    with files_in(download, f"*/{name}/**/*" if collected else "**/*") as files:
        if not files:
            raise LecturekitError(f"There are no files for {name} in {download}. Check its name.")
        sorting = sort_out(files, students, cells_of(handout))
        course.save(f"{name}/download", {"notes": sorting.notes, "strays": sorting.strays})
        due = {
            student_id: file
            for student_id, file in sorting.chosen.items()
            if (course.load(f"{name}/results/{student_id}") or {}).get("fingerprint")
            != fingerprint(student_id, file)
        }
        print(f"Notebooks: {len(sorting.chosen)}. New or changed: {len(due)}.")
        with course.gradebook() as book, ThreadPoolExecutor(cores()) as pool:
            try:
                jobs = as_completed(pool.submit(run, *item) for item in due.items())
                for job in show_progress(jobs, "Grading", len(due)):
                    enter(book, course, name, *job.result())
            finally:  # on Ctrl+C, what has been entered stays, and nothing more is started
                rules.stop.set()
                pool.shutdown(cancel_futures=True)


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def enter(book: Gradebook, course: Course, name: str, student_id: str, result: dict) -> None:
    """Enter the computed marks. A mark given by hand stays, unless that answer has changed."""
    earlier = course.load(f"{name}/results/{student_id}") or {}
    result["withdrawn"] = earlier.get("withdrawn", [])
    with book.db.no_autoflush:  # nbgrader queries while the new submission is half made
        (submitted,) = book.update_or_create_submission(name, student_id).notebooks
    comments = {comment.name: comment for comment in submitted.comments}
    for mark in submitted.grades:
        changed = earlier and earlier["work"].get(mark.name) != result["work"][mark.name]
        comment = comments.get(mark.name)
        remark = comment.manual_comment if comment else None
        if changed and (mark.manual_score is not None or mark.extra_credit or remark):
            given = f"it had {mark.score:g} points" + f" and the comment {remark!r}" * bool(remark)
            result["withdrawn"].append(f"{mark.name} changed after it was marked: {given}.")
            mark.manual_score = mark.extra_credit = None
            if comment:
                comment.manual_comment = None
        if mark.name in result["verdicts"]:
            mark.auto_score = mark.max_score * result["verdicts"][mark.name][0]
        mark.needs_manual_grade = mark.auto_score is None and mark.manual_score is None
    book.db.commit()
    course.save(
        f"{name}/results/{student_id}", result
    )  # last, so an interruption only repeats work
