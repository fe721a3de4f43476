"""`lecturekit grade`, step by step."""

import os
from collections.abc import Collection
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from typing import Any

from threadpoolctl import threadpool_limits

from ..errors import LecturekitError, check_choice
from ..waiting import show_progress
from . import marking
from .assignment import Assignment
from .course import Course
from .intake import take_in
from .marking import ReadNotebook
from .records import Student
from .reports import write_reports
from .rerun import rerun
from .session import NoSandbox, Rules
from .upgrade import upgraded

WAYS_ON = (
    "Ask those students to run all their cells, save and hand in again, or give the marks by hand. "
    "With --no-sandbox, notebooks run as you, and can read, change or send anything that you can."
)


def grade(
    course: Course,
    name: str,
    rules: Rules,
    download: Path | None = None,
    accept: Collection[str] = (),
    regrade: Collection[str] = (),
    **settings: Any,
) -> None:
    """The course must be held."""
    assignment = upgraded(course, name)
    for student_id in [*accept, *regrade]:
        check_choice("student", student_id, assignment.stored.students)
    if settings:
        assignment.settings = replace(assignment.settings, **settings)
        course.save(f"{name}/settings", assignment.settings)
    if download:
        take_in(assignment, download)
    for student_id in accept:
        with assignment.changing(student_id) as record:
            if not record.submissions:
                raise LecturekitError(f"{student_id} has handed in nothing to accept.")
            record.accepted.append(record.submissions[-1].digest)
    due = [s for s in assignment.students if is_due(assignment, s, rules, s.id in regrade)]
    print(f"{name}. New or changed: {len(due)}.")
    with threadpool_limits(1):  # on small matrices, threads only get in the way
        lacking = mark_from_receipts(assignment, due)
        mark_by_running(assignment, lacking, rules)
    write_reports(assignment)


def refresh(course: Course, rules: Rules) -> None:
    """Bring every assignment that has work up to date. Another marker may be doing so too."""
    with course.held(wait=True):
        for name in course.assignments():
            if (upgraded(course, name).private / "notebooks").exists():
                grade(course, name, rules)


def is_due(assignment: Assignment, student: Student, rules: Rules, is_asked: bool) -> bool:
    record, result = assignment.record(student.id), assignment.result(student.id)
    if is_asked or not (record.submissions and result):
        return bool(record.submissions)
    now = assignment.fingerprint(record, assignment.data_and_keys(student.id))
    has_more_time = 0 < result.stopped_at < rules.timeout
    return result.fingerprint != now or result.needs_sandbox or has_more_time


def mark_from_receipts(assignment: Assignment, students: list[Student]) -> list[ReadNotebook]:
    """Return the notebooks that lack some."""
    lacking = []
    for student in show_progress(students, "Marking"):
        notebook = marking.read(assignment, student)
        assignment.save_result(student.id, marking.mark(assignment, notebook, None))
        if notebook.needs_rerun:
            lacking.append(notebook)
    return lacking


def mark_by_running(assignment: Assignment, notebooks: list[ReadNotebook], rules: Rules) -> None:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    pool = ThreadPoolExecutor(cores)
    try:
        jobs = [
            pool.submit(rerun, assignment, n.cells, n.student.id, n.entry, rules) for n in notebooks
        ]
        for notebook, job in zip(show_progress(notebooks, "Lacking receipts"), jobs, strict=True):
            result = marking.mark(assignment, notebook, job.result())
            assignment.save_result(notebook.student.id, result)
    except NoSandbox as reason:
        print(f"Notebooks that couldn't be run: {len(notebooks)}. {reason} {WAYS_ON}")
    except BaseException:  # on Ctrl+C, what has been marked stays, and nothing more is started
        rules.stop.set()
        raise
    finally:
        pool.shutdown(cancel_futures=True)
