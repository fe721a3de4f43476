"""An assignment stored in format 1 or 2, brought up to date. Nothing else knows what those held.

The seed, the roster, the hand-out and the keys read as they were stored. Format 1 kept submissions
and results in its own way. Both had marks typed into nbgrader's gradebook, of which format 2 kept
a copy, box by box.
"""

import json
from collections import defaultdict
from dataclasses import dataclass, field, replace

import msgspec

from ..assignment.data_file import StudentData, digest
from ..assignment.receipt import Value
from ..exercises.key import WorkedKey
from ..files import write
from .assignment import Assignment
from .comparison import key_digest
from .course import FORMAT, Course
from .gradebook import Box, Sheet, read_gradebook
from .notebook import PASTED, Cell, notebook_digest, read_cells
from .records import (
    ComputedMarks,
    DataAndKeys,
    HandMark,
    Status,
    StoredAssignment,
    StudentRecord,
    Submission,
    Verdict,
)
from .source import name_of
from .totals import computed_score
from .work import typed_for, work_digest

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


@dataclass(frozen=True)
class Typed:
    """What a marker typed in one box."""

    kind: str
    cell: str
    value: float | str | None
    question: str
    work: str
    verdict: Verdict | None


@dataclass
class OldRecord(StudentRecord):
    hand_marks: list[Typed] = field(default_factory=list)


def upgraded(course: Course, name: str) -> Assignment:
    """The assignment is written last, so an interruption loses nothing."""
    assignment = Assignment.open(course, name)
    if not course.load(f"{name}/assignment", StoredAssignment, before=FORMAT):
        return assignment
    sheets = read_gradebook(course, name)
    for student_id in assignment.stored.students:
        dossier = f"{name}/dossiers/{student_id}"
        old = course.load(dossier, OldRecord, before=FORMAT)
        if not course.load(dossier, StudentRecord):
            old = from_format_1(assignment, student_id)
        if old:
            from_format_2(assignment, student_id, old, sheets[student_id])
    course.save(f"{name}/assignment", assignment.stored)
    return assignment


def from_format_1(assignment: Assignment, student_id: str) -> OldRecord | None:
    course, name = assignment.course, assignment.name
    if not (old := course.load(f"{name}/submissions/{student_id}", OldSubmission)):
        return None
    cells = [
        {"id": c.name, "cell_type": "code" if c.is_code else "markdown", "source": c.source}
        for c in old.cells
    ]
    content = json.dumps({"nbformat": 4, "nbformat_minor": 5, "cells": cells}).encode()
    work = notebook_digest(read_cells(content))
    write(assignment.kept_notebook(student_id, work), content)
    record = OldRecord([Submission(work, old.file)])
    if result := course.load(f"{name}/results/{student_id}", OldResult):
        record.remarks, dealt = result.withdrawn, assignment.data_and_keys(student_id)
        new = ComputedMarks("", "", {}, result.work)  # enough to say what the hand marks were about
        as_stored = course.need(f"{name}/students/{student_id}", dict)
        handout, models = assignment.stored.handout, assignment.stored.models
        if result.fingerprint == digest([*map(vars, old.cells)], as_stored, handout, models):
            verdicts = {
                q: Verdict(status(earned, message), message, key=key_digest(dealt.keys[q]))
                for q, (earned, message) in result.verdicts.items()
            }
            now = assignment.fingerprint(record, dealt)
            new = ComputedMarks(now, work, verdicts, result.work, stopped_at=result.stopped_at)
        assignment.save_result(student_id, new)
    return record


def status(earned: bool, message: str) -> Status:
    if earned:
        return "right"
    return "error" if message.startswith(OLD_ERRORS) else "wrong"


def from_format_2(assignment: Assignment, student_id: str, old: OldRecord, sheet: Sheet) -> None:
    result = assignment.result(student_id) or ComputedMarks("", "", {}, {})
    then = {name: work_digest(result, name) for name in assignment.questions}
    add_from_gradebook(
        old, sheet, sheet.work or then, sheet.verdicts or result.verdicts, assignment
    )
    if result.submission:  # which cells count as the work on a question has changed a little
        cells = assignment.kept_cells(student_id, result.submission)
        result = replace(result, work=typed_for(assignment, cells))
        if result.fingerprint == assignment.fingerprint(old, old_keys(assignment, student_id)):
            now = assignment.fingerprint(old, assignment.data_and_keys(student_id))
            result = replace(result, fingerprint=now)

    record = msgspec.convert(vars(old), StudentRecord)
    pages: dict[tuple[str, str], dict[Box, float | str | None]] = defaultdict(dict)
    for typed in old.hand_marks:
        name = typed.question
        work = work_digest(result, name) if typed.work == then[name] else typed.work
        boxes = pages[name, work]
        boxes[typed.kind, typed.cell] = typed.value
        comment = "\n\n".join(value for value in boxes.values() if isinstance(value, str))
        computed = computed_score(
            typed.verdict or Verdict("pending"), assignment.questions[name].points
        )
        score, extra = boxes.get(("score", name)), boxes.get(("extra", name)) or 0
        record.marks.append(HandMark(name, work, (), score, extra, comment, computed))  # type: ignore[arg-type]
    assignment.course.save(f"{assignment.name}/dossiers/{student_id}", record)
    if result.submission:
        assignment.save_result(student_id, result)


def add_from_gradebook(
    old: OldRecord,
    sheet: Sheet,
    work: dict[str, str],
    verdicts: dict[str, Verdict],
    assignment: Assignment,
) -> None:
    """Whatever was typed there since the record was last brought up to date."""
    homes = {name_of(c): name for name, q in assignment.questions.items() for c in q.cells}
    was, since = dict(sheet.boxes), old.hand_marks[sheet.known :]
    for box, value in sheet.now.items():
        later = [typed.value for typed in since if (typed.kind, typed.cell) == box]
        if box[1] not in homes or value in [was.get(box), *later]:
            continue
        name = homes[box[1]]
        if later:  # so this gradebook is a backup, taken before the marker had finished
            old.remarks.append(f"An old gradebook had {value!r} for {name}; the later mark stands.")
        else:
            old.hand_marks.append(Typed(*box, value, name, work[name], verdicts.get(name)))


def was_replaced(assignment: Assignment, student_id: str, file: str, cells: list[Cell]) -> bool:
    """Format 1 has seen a later notebook take this one's place."""
    old = assignment.course.load(f"{assignment.name}/submissions/{student_id}", OldSubmission)
    if not old or any(cell.output.receipts for cell in cells):
        return False
    as_old = [vars(OldCell(c.name, c.is_code, c.source.partition(PASTED)[0])) for c in cells]
    return digest(file, as_old) in old.replaced


def keys_without_source(
    assignment: Assignment, dealt: DataAndKeys, name: str, earlier: dict[str, Value]
) -> list[tuple[list[str], OldKey]]:
    """The stored keys that follow from the student's earlier choices."""
    owner = assignment.by_data[StudentData(dealt.csv).data_digest]
    after = old_keys(assignment, owner.id).keys[name].after
    return [([], key) for question, choice, key in after if [earlier.get(question)] == choice]


def old_keys(assignment: Assignment, student_id: str) -> OldDataAndKeys:
    return assignment.course.need(f"{assignment.name}/students/{student_id}", OldDataAndKeys)
