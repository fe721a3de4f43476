"""`lecturekit grade`, step by step."""

import json
import os
from collections.abc import Collection
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path

from threadpoolctl import threadpool_limits

from ..course.workspace import write
from ..errors import LecturekitError, check_choice
from . import marking
from .assignment import Assignment
from .course import Course
from .gradebook import exchange_marks
from .intake import take_in
from .marking import Reading
from .progress import show_progress
from .records import Student
from .reports import write_reports
from .rerun import Rerun, rerun
from .session import NoSandbox, Rules
from .upgrade import upgrade
from .view import for_marker

WAYS_ON = (
    "Ask those students to run all their cells, save and hand in again, or give the marks by hand. "
    "With --no-sandbox, notebooks run as you, and can read, change or send anything that you can."
)


def grade(
    course: Course,
    name: str,
    download: Path | None,
    rules: Rules,
    accept: Collection[str] = (),
    regrade: Collection[str] = (),
) -> None:
    with course.held(), threadpool_limits(1):
        assignment = Assignment.open(course, name)
        for student_id in [*accept, *regrade]:
            check_choice("student", student_id, [student.id for student in assignment.students])
        upgrade(assignment)
        exchange_marks(assignment)
        if download:
            take_in(assignment, download)
        settle(assignment, accept)
        due = [s for s in assignment.students if s.id in regrade or is_due(assignment, s, rules)]
        lacking = mark_from_receipts(assignment, due)
        mark_by_running(assignment, lacking, rules)
        exchange_marks(assignment)
        write_reports(assignment)


def refresh(course: Course, report: bool) -> None:
    """Bring every assignment's hand marks and gradebook into line with each other."""
    with course.held():
        for name in course.assignments():
            assignment = Assignment.open(course, name)
            upgrade(assignment)
            exchange_marks(assignment)
            if report:
                write_reports(assignment)


def settle(assignment: Assignment, accept: Collection[str]) -> None:
    for student_id in accept:
        record = assignment.record(student_id)
        if not record.submissions:
            raise LecturekitError(f"{student_id} has handed in nothing to accept.")
        record.accepted.append(record.submissions[-1].digest)
        assignment.save_record(student_id, record)


def is_due(assignment: Assignment, student: Student, rules: Rules) -> bool:
    record = assignment.record(student.id)
    if not (result := assignment.current_result(student.id, record)):
        return bool(record.submissions)
    has_more_time = 0 < result.stopped_at < rules.timeout
    return (
        result.needs_sandbox or has_more_time or not assignment.marker_notebook(student.id).exists()
    )


def mark_from_receipts(assignment: Assignment, students: list[Student]) -> list[Reading]:
    """Return the notebooks that can't be marked so."""
    print(f"New or changed: {len(students)}.")
    lacking = []
    for student in show_progress(students, "Marking", len(students)):
        reading = marking.read(assignment, student, assignment.record(student.id))
        if reading.needs_rerun:
            lacking.append(reading)
        else:
            enter(assignment, reading, None, 0)
    return lacking


def mark_by_running(assignment: Assignment, readings: list[Reading], rules: Rules) -> None:
    reasons: set[str] = set()

    def run(reading: Reading) -> tuple[Reading, Rerun | None]:
        try:
            return reading, rerun(
                assignment, reading.cells, reading.student.id, reading.entry, rules
            )
        except NoSandbox as reason:
            reasons.add(str(reason))
            return reading, None

    with ThreadPoolExecutor(cores()) as pool:
        try:
            jobs = as_completed(pool.submit(run, reading) for reading in readings)
            for job in show_progress(jobs, "Lacking receipts", len(readings)):
                enter(assignment, *job.result(), rules.timeout)
        finally:  # on Ctrl+C, what has been entered stays, and nothing more is started
            rules.stop.set()
            pool.shutdown(cancel_futures=True)
    if reasons:
        print(f"Notebooks that couldn't be run: {len(readings)}. {min(reasons)} {WAYS_ON}")


def enter(
    assignment: Assignment, reading: Reading, second_run: Rerun | None, timeout: float
) -> None:
    result = marking.mark(assignment, reading, second_run, timeout)
    has_outputs = any(cell.output.text or cell.output.pictures for cell in reading.cells)
    cells = second_run.cells if second_run and not has_outputs else reading.cells
    notebook = for_marker(assignment, cells, reading.dealt, result)
    write(assignment.marker_notebook(reading.student.id), json.dumps(notebook).encode())
    assignment.save_result(reading.student.id, result)


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
