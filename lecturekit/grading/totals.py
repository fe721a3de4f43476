"""A student's marks, added up afresh from the computed ones and those given by hand."""

from dataclasses import dataclass, field

from ..assignment.data_file import digest
from .assignment import Assignment
from .marking import HELD
from .records import ComputedMarks, HandMark, Student, StudentRecord, Verdict
from .source import Question

Box = tuple[str, str]  # a kind of hand mark, and a cell
TOO_HIGH = "It was given more than the question is worth, and must be marked again."


@dataclass(frozen=True)
class Mark:
    question: Question
    score: float | None  # None until it has been marked
    by_hand: bool
    answer: str
    message: str
    comments: list[str]
    work: str
    note: str  # for the instructor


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


def report_card(assignment: Assignment, student: Student, refused: list[str]) -> ReportCard:
    """`refused` has a line for each of their files that couldn't be graded."""
    record = assignment.record(student.id)
    if not record.submissions:
        return ReportCard(student, record, "not graded" if refused else "no submission", refused)
    notes = [*record.submissions[-1].notes, *refused]
    if not (result := assignment.current_result(student.id, record)):
        return ReportCard(student, record, "not graded yet", notes)
    by_hand = in_force(record, result)
    marks = [mark_on(question, result, by_hand) for question in assignment.questions.values()]
    notes += [*result.notes, *gathered(marks), *record.remarks, *set_aside(record, by_hand)]
    status = "pending" if any(mark.score is None for mark in marks) else "graded"
    return ReportCard(student, record, status, notes, marks)


def work_digests(result: ComputedMarks) -> dict[str, str]:
    """What ties a hand mark to the work that it was given for: its text, and what that gave."""
    return {q: digest(text.split(), result.saved.get(q))[:16] for q, text in result.work.items()}


def in_force(record: StudentRecord, result: ComputedMarks) -> dict[Box, HandMark]:
    """The last thing typed in each box about the work as it now is."""
    now = work_digests(result)
    return {(m.kind, m.cell): m for m in record.hand_marks if m.work == now.get(m.question)}


def computed_score(verdict: Verdict | None, points: float) -> float | None:
    if verdict is None or verdict.status == "pending":
        return None
    return points if verdict.status == "right" else 0.0


def mark_on(question: Question, result: ComputedMarks, by_hand: dict[Box, HandMark]) -> Mark:
    name, points = question.name, question.points
    verdict = result.verdicts.get(name) or Verdict("pending", "")
    given = {box: m for box, m in by_hand.items() if m.question == name and m.value is not None}
    score, message, note = computed_score(verdict, points), verdict.message, ""
    if hand_mark := given.get(("score", name)):
        computed, score = score, float(hand_mark.value or 0)
        then = computed_score(hand_mark.verdict, points)
        if score > points:  # a slip, or the points were cut
            score, note = None, TOO_HIGH
        elif hand_mark.verdict and computed is not None and computed not in (then, score):
            note = f"Its hand mark of {score:g} stands, but the key now gives {computed:g}."
            message = hand_mark.verdict.message if score < computed else message
        if computed is None or (
            hand_mark.verdict and hand_mark.verdict.status == "pending" and note
        ):
            message = ""
    elif verdict.status == "error":
        note = f"Points were lost to an error. {message}"
    elif verdict.status == "pending" and message != HELD:
        note = message
    if score is not None and (extra := given.get(("extra", name))):
        score += float(extra.value or 0)
    comments = [str(mark.value) for mark in given.values() if mark.kind == "comment"]
    work = result.work.get(name, "")
    return Mark(question, score, bool(hand_mark), verdict.answer, message, comments, work, note)


def gathered(marks: list[Mark]) -> list[str]:
    """Each note once, with all the questions that it is about."""
    notes = dict.fromkeys(mark.note for mark in marks if mark.note)
    return [f"{', '.join(m.question.name for m in marks if m.note == n)}: {n}" for n in notes]


def set_aside(record: StudentRecord, by_hand: dict[Box, HandMark]) -> list[str]:
    """The hand marks for answers that have changed since, until those are marked again."""
    remarked = {mark.question for mark in by_hand.values()}
    last = {(mark.kind, mark.cell): mark for mark in record.hand_marks}
    had: dict[str, list[str]] = {}
    for mark in last.values():
        if mark.value is not None and mark.question not in remarked:
            words = {"score": "{:g} points", "extra": "{:g} extra", "comment": "the comment {!r}"}
            had.setdefault(mark.question, []).append(words[mark.kind].format(mark.value))
    return [f"{q} changed after it was marked: it had {' and '.join(w)}." for q, w in had.items()]
