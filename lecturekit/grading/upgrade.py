"""An assignment stored in format 1, brought up to format 2. The old files are left as they are.

The seed, the roster, the hand-out and the keys read as they were stored, and the hand marks come
from the gradebook as any others do. Only the submissions and their results need converting.
Nothing outside this file knows what format 1 held.
"""

import json
from dataclasses import dataclass, field, replace
from typing import Any

from ..assignment.data_file import StudentData, digest
from ..assignment.receipt import Value
from ..course.workspace import write
from ..exercises.key import WorkedKey
from .assignment import Assignment
from .comparison import key_digest
from .notebook import PASTED, Cell, read_cells, work_digest
from .rebuild import rebuild, work_on_questions
from .records import ComputedMarks, DataAndKeys, Status, StudentRecord, Submission, Verdict

OLD_ERRORS = ("A cell failed.", "No answer was reported.", "This asks for", "Your function r")


@dataclass(frozen=True)
class OldCell:
    name: str
    is_code: bool
    source: str


@dataclass(frozen=True)
class OldSubmission:
    file: str
    cells: list[OldCell]
    replaced: list[str]


@dataclass(frozen=True)
class OldKey(WorkedKey[Value]):
    # In place of a source, format 1 has the key for each (earlier question, wrong choice).
    after: list[tuple[str, list[Value], "OldKey"]] = field(default_factory=list)


@dataclass(frozen=True)
class OldDataAndKeys(DataAndKeys):
    keys: dict[str, OldKey]  # type: ignore[assignment]


@dataclass(frozen=True)
class OldResult:
    fingerprint: str
    stopped_at: float
    verdicts: dict[str, tuple[bool, str]]
    work: dict[str, str]
    withdrawn: list[str]


def upgrade(assignment: Assignment) -> None:
    course, name = assignment.course, assignment.name
    for student in assignment.students:
        if (course.private / name / "dossiers" / f"{student.id}.json").exists():
            renew_fingerprint(assignment, student.id)
        elif old := course.load(f"{name}/submissions/{student.id}", OldSubmission):
            course.save(f"{name}/assignment", assignment.stored)  # which an older release refuses
            convert(assignment, student.id, old)


def convert(assignment: Assignment, student_id: str, old: OldSubmission) -> None:
    content = as_notebook(old.cells)
    cells = read_cells(content)
    work = work_digest(cells)
    write(assignment.kept_notebook(student_id, work), content)
    record = StudentRecord([Submission(work, old.file)])
    if result := assignment.course.load(f"{assignment.name}/results/{student_id}", OldResult):
        record.remarks, keys = result.withdrawn, assignment.data_and_keys(student_id).keys
        new = ComputedMarks("", "", {}, result.work)  # enough to say what the hand marks were about
        if result.fingerprint == old_fingerprint(assignment, student_id, old):
            verdicts = {
                name: Verdict(status(earned, message), message, key=key_digest(keys[name]))
                for name, (earned, message) in result.verdicts.items()
            }
            typed = work_on_questions(assignment, rebuild(assignment, cells))
            fingerprint = assignment.fingerprint(record, assignment.data_and_keys(student_id))
            new = ComputedMarks(fingerprint, work, verdicts, typed, stopped_at=result.stopped_at)
        assignment.save_result(student_id, new)
    assignment.save_record(student_id, record)  # last, since it shows that this has been done


def recognize(
    assignment: Assignment, student_id: str, submission: Submission, cells: list[Cell]
) -> None:
    """If format 1 has seen this notebook, keep it as an early one, so that it displaces nothing."""
    old = assignment.course.load(f"{assignment.name}/submissions/{student_id}", OldSubmission)
    if not old or any(cell.output.receipts for cell in cells):
        return
    seen = [*old.replaced, digest(old.file, [vars(cell) for cell in old.cells])]
    as_old = [vars(OldCell(c.name, c.is_code, c.source.partition(PASTED)[0])) for c in cells]
    record = assignment.record(student_id)
    known = [(had.digest, had.file) for had in record.submissions]
    is_new = (submission.digest, submission.file) not in known
    if is_new and digest(submission.file, as_old) in seen:
        record.submissions.insert(0, submission)
        assignment.save_record(student_id, record)


def keys_without_source(
    assignment: Assignment, dealt: DataAndKeys, name: str, earlier: dict[str, Value]
) -> list[OldKey]:
    """The stored keys that follow from the student's earlier choices."""
    owner = assignment.by_data[StudentData(dealt.csv).data_digest]
    after = old_keys(assignment, owner.id).keys[name].after
    return [key for question, choice, key in after if [earlier.get(question)] == choice]


def renew_fingerprint(assignment: Assignment, student_id: str) -> None:
    """Marks whose fingerprint covers `after` are still current, and needn't be made again."""
    record = assignment.record(student_id)
    result = assignment.result(student_id)
    if not (result and record.submissions):
        return
    if result.fingerprint == assignment.fingerprint(record, old_keys(assignment, student_id)):
        now = assignment.fingerprint(record, assignment.data_and_keys(student_id))
        assignment.save_result(student_id, replace(result, fingerprint=now))


def old_keys(assignment: Assignment, student_id: str) -> OldDataAndKeys:
    return assignment.course.need(f"{assignment.name}/students/{student_id}", OldDataAndKeys)


def as_notebook(cells: list[OldCell]) -> bytes:
    made = []
    for number, cell in enumerate(cells):
        kind: Any = {"cell_type": "markdown"}
        if cell.is_code:
            kind = {"cell_type": "code", "outputs": [], "execution_count": None}
        metadata = {"nbgrader": {"grade_id": cell.name}}
        made.append(kind | {"id": f"cell-{number}", "metadata": metadata, "source": cell.source})
    return json.dumps({"nbformat": 4, "nbformat_minor": 5, "metadata": {}, "cells": made}).encode()


def old_fingerprint(assignment: Assignment, student_id: str, old: OldSubmission) -> str:
    path = assignment.course.private / assignment.name / "students" / f"{student_id}.json"
    dealt = json.loads(path.read_bytes())["content"]
    return digest(
        [vars(cell) for cell in old.cells],
        dealt,
        assignment.stored.handout,
        assignment.stored.models,
    )


def status(earned: bool, message: str) -> Status:
    if earned:
        return "right"
    return "error" if message.startswith(OLD_ERRORS) else "wrong"
