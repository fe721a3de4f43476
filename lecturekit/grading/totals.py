"""A student's marks, added up afresh from the computed ones and those given by hand."""

from dataclasses import dataclass, field

from .assignment import Assignment
from .records import ComputedMarks, HandMark, RubricItem, Student, StudentRecord, Verdict
from .rubric import Rubric
from .source import Question
from .work import work_digest


@dataclass(frozen=True)
class Mark:
    question: Question
    verdict: Verdict
    submission: str  # the notebook that it is of
    work: str
    hand: HandMark  # which is empty, if nothing has been given for the work as it now is
    items: list[RubricItem]
    computed: float | None
    score: float | None  # None until it has been marked
    note: str  # for the instructor

    @property
    def by_hand(self) -> bool:
        return bool(self.items) or self.hand.score is not None


@dataclass(frozen=True)
class ReportCard:
    student: Student
    record: StudentRecord
    status: str
    notes: list[str]
    marks: list[Mark] = field(default_factory=list)

    @property
    def so_far(self) -> float | None:
        return sum(mark.score or 0 for mark in self.marks) if self.marks else None

    @property
    def total(self) -> float | None:
        return self.so_far if self.status == "graded" else None


def report_card(
    assignment: Assignment, student: Student, rubric: Rubric, refused: list[str]
) -> ReportCard:
    """`refused` has a line for each of their files that couldn't be graded."""
    record, result = assignment.record(student.id), assignment.result(student.id)
    if not result:
        return ReportCard(student, record, "not graded" if refused else "no submission", refused)
    marks = list(marks_for(assignment, student.id, rubric).values())
    notes = [*record.submissions[-1].notes, *refused, *result.notes, *record.remarks]
    for note in dict.fromkeys(mark.note for mark in marks if mark.note):
        notes.append(f"{', '.join(m.question.name for m in marks if m.note == note)}: {note}")
    status = "pending" if any(mark.score is None for mark in marks) else "graded"
    return ReportCard(student, record, status, notes, marks)


def marks_for(assignment: Assignment, student_id: str, rubric: Rubric) -> dict[str, Mark]:
    record = assignment.record(student_id)
    result = assignment.course.need(f"{assignment.name}/computed/{student_id}", ComputedMarks)
    return {
        name: mark_on(q, result, record, rubric[name]) for name, q in assignment.questions.items()
    }


def mark_on(
    question: Question, result: ComputedMarks, record: StudentRecord, rubric: dict[str, RubricItem]
) -> Mark:
    name, points = question.name, question.points
    verdict, work = result.verdicts.get(name, Verdict("pending")), result.work.get(name, "")
    computed = computed_score(verdict, points)
    now, history = work_digest(result, name), [m for m in record.marks if m.question == name]
    hand = {mark.work: mark for mark in history}.get(now, HandMark(name, now))
    given = hand_score(hand, rubric, points, computed)
    score, note = given, ""
    if given is None:
        score, note = computed, f"{verdict.note} {about(verdict)}".strip()
        if not (question.answer or work):
            note = "Its written answer is empty."
        if hand.items:
            note = "What was ticked for it has been removed from the rubric."
    elif given > points:
        score, note = None, "It has more than the question is now worth, and must be marked again."
    elif computed not in (None, hand.computed, given):
        note = f"Its hand mark of {given:g} stands, but the key now gives {computed:g}."
    if history and hand not in history:
        last = history[-1]
        had = hand_score(last, rubric, points, last.computed)
        said = f"{had:g} points" if had is not None else "no points"
        said += f" and the comment {last.comment!r}" if last.comment else ""
        note = f"It changed after it was marked: it had {said}. {note}".strip()
    items = [item for key, item in rubric.items() if key in hand.items]
    score = None if score is None else score + hand.extra
    return Mark(question, verdict, result.submission, work, hand, items, computed, score, note)


def computed_score(verdict: Verdict, points: float) -> float | None:
    return {"pending": None, "right": points}.get(verdict.status, 0)


def hand_score(
    hand: HandMark, rubric: dict[str, RubricItem], points: float, computed: float | None
) -> float | None:
    """The rubric's items add to what the key gave, within the question's points."""
    earned = [rubric[key].points for key in hand.items if key in rubric]
    if hand.score is None and earned:
        return min(max(round(sum(earned, computed or 0), 6), 0), points)
    return hand.score


def about(verdict: Verdict) -> str:
    if verdict.status == "error":
        return f"Points were lost to an error. {verdict.message}"
    return verdict.message if verdict.status == "pending" else ""
