"""Marking by hand: one student's answer to one question, and what a marker does with it."""

import time
from dataclasses import dataclass, replace
from functools import cache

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
    aliases = {alias_of(assignment.stored.stamp, s.id): s for s in assignment.students}
    return {alias: s for alias, s in sorted(aliases.items()) if s.id in graded}


@cache  # every key press asks for the whole class's
def alias_of(stamp: str, student_id: str) -> str:
    return digest(stamp, student_id)[:10]


def open_paper(assignment: Assignment, question: str, alias: str = "next") -> str:
    """The next is the unmarked one that has waited longest, so two markers get two papers."""
    course, rubric, students = assignment.course, read_rubric(assignment), papers(assignment)

    def is_unmarked(alias: str) -> bool:
        opened[alias] = time.time()  # so the next search starts beyond it
        return marks_for(assignment, students[alias].id, rubric)[question].score is None

    with course.changing():
        opened = course.load(f"{assignment.name}/opened/{question}", dict[str, float]) or {}
        if alias == "next":
            waiting = sorted(students, key=lambda alias: opened.get(alias, 0))
            alias = next(filter(is_unmarked, waiting), "")
        course.save(f"{assignment.name}/opened/{question}", opened | {alias: time.time()})
    return alias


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
