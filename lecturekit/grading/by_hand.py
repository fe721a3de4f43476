"""Marking by hand: one student's answer to one question, and what a marker does with it."""

import time
from dataclasses import dataclass, replace

from ..assignment.data_file import digest
from ..errors import LecturekitError
from .assignment import Assignment
from .records import Student
from .rubric import keep_items, read_rubric, typed_number
from .totals import Mark, marks_for

OVERTAKEN = (
    "Not saved: this answer has been marked by someone else, or handed in again, since it was "
    "shown here. Copy any comment that you want to keep, and reload the page."
)


class AboveMaximum(LecturekitError):
    """The marker is asked whether it is meant."""


@dataclass(frozen=True)
class MarkForm:
    """What a marker's page holds for one answer."""

    version: str  # of the mark that it showed
    items: tuple[str, ...]
    score: str
    comment: str
    is_bonus: bool


def papers(assignment: Assignment) -> dict[str, Student]:
    """Those with work, each under an alias and in an order that say nothing of who they are."""
    graded = {path.stem for path in assignment.private.glob("computed/*.json")}
    aliases = {digest(assignment.stored.stamp, s.id)[:10]: s for s in assignment.students}
    return {alias: s for alias, s in sorted(aliases.items()) if s.id in graded}


def next_to_mark(assignment: Assignment, question: str) -> str:
    """The unmarked paper that has waited longest, so that two markers aren't given the same."""
    course, rubric, students = assignment.course, read_rubric(assignment), papers(assignment)
    with course.changing():
        opened = course.load(f"{assignment.name}/opened/{question}", dict[str, float]) or {}
        for alias in sorted(students, key=lambda alias: opened.get(alias, 0)):
            opened[alias] = time.time()
            if marks_for(assignment, students[alias].id, rubric)[question].score is None:
                course.save(f"{assignment.name}/opened/{question}", opened)
                return alias
    return ""


def version_of(mark: Mark) -> str:
    """It changes with the work, and with what has been given for it."""
    return digest(vars(mark.hand))


def give(assignment: Assignment, student_id: str, question: str, form: MarkForm) -> None:
    with assignment.changing(student_id) as record:
        rubric = read_rubric(assignment)
        mark = marks_for(assignment, student_id, rubric)[question]
        if form.version != version_of(mark):
            raise LecturekitError(OVERTAKEN)
        score, extra = None, mark.hand.extra if mark.hand.score is None else 0
        if form.score:
            typed = typed_number(form.score)
            if typed < 0:
                raise LecturekitError("Not saved: a mark can't be below zero.")
            score = min(typed, mark.question.points)
            extra = typed - score
        if extra not in (0, mark.hand.extra) and not form.is_bonus:
            raise AboveMaximum(f"The question is worth {score:g}. Give {extra:g} more, as a bonus?")
        if form.items:
            keep_items(assignment, question, rubric[question])
        hand = replace(mark.hand, items=form.items, score=score, extra=extra)
        record.marks.append(replace(hand, comment=form.comment, computed=mark.computed))
