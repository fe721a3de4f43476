"""The files that come of the marks: the report, the uploads and the feedback pages."""

from collections import Counter
from pathlib import Path

from ..errors import listing
from ..files import write_together
from . import uploads
from .assignment import Assignment
from .course import CONFIG, open_to_others
from .feedback import collection_slips, feedback_for
from .records import Intake
from .rubric import read_rubric
from .totals import Mark, ReportCard, report_card
from .uploads import Row, table

REPORT = ["id", "name", "status", "total", "so far", "file", "notes"]
QUESTIONS = ["question", "points", "mean", "full marks", "pending", "commonest mistake", "times"]


def write_reports(assignment: Assignment) -> None:
    name, folder = assignment.name, assignment.course.root / "reports" / assignment.name
    log = assignment.course.load(f"{name}/intake", Intake) or Intake()
    rubric = read_rubric(assignment)
    cards = [
        report_card(assignment, s, rubric, log.notes.get(s.id, [])) for s in assignment.students
    ]
    report = [report_row(card) for card in cards]
    report += [["", "", "not graded", None, None, f, why] for f, (why, _) in log.strays.items()]
    graded = [card for card in cards if card.marks]
    by_question = zip(*(card.marks for card in graded), strict=True)
    files = {
        folder / "report.csv": table(REPORT, report),
        folder / "questions.csv": table(QUESTIONS, list(map(question_row, by_question))),
    }
    said = add_marks(files, folder, assignment, cards)
    said += add_feedback(files, folder, assignment, graded)
    write_together(files)
    # nbgrader releases a page with its permissions. Its folder stays shut.
    for path in files:
        if path.suffix == ".html":
            open_to_others(path)

    for row in (row for row in report if row[-1]):
        print("".join(filter(str.isprintable, f"{row[0] or 'Nobody'}: {row[2]}. {row[-1]}")))
    counts = Counter(row[2] for row in report)
    print("; ".join(f"{status}: {count}" for status, count in counts.items()).capitalize() + ".")
    print(*said, f"The marks and the feedback are in {folder}", sep="\n")
    if counts["pending"]:
        print("To mark what is pending, run: lecturekit mark")


def report_row(card: ReportCard) -> Row:
    student, submissions = card.student, card.record.submissions
    file, notes = submissions[-1].file if submissions else "", " ".join(card.notes)
    return [student.id, student.name, card.status, card.total, card.so_far, file, notes]


def question_row(marks: tuple[Mark, ...]) -> Row:
    question = marks[0].question
    scores = [mark.score for mark in marks if mark.score is not None]
    mistakes = Counter(m.verdict.message for m in marks if m.verdict.message and m.score == 0)
    commonest = next(iter(mistakes.most_common(1)), ("", None))
    mean = round(sum(scores) / len(scores), 2) if scores else None
    full = sum(score >= question.points for score in scores)
    return [question.name, question.points, mean, full, len(marks) - len(scores), *commonest]


def add_marks(
    files: dict[Path, bytes], folder: Path, assignment: Assignment, cards: list[ReportCard]
) -> list[str]:
    """Add the two tables to upload, and return what to say of them."""
    name, most = assignment.name, assignment.out_of
    scale = most / assignment.points if assignment.points else 1
    totals = {
        card.student: round(card.total * scale, 2) for card in cards if card.total is not None
    }
    keys = uploads.moodle_keys(assignment.students)
    known = uploads.told_apart(assignment.students, keys[0])
    in_moodle = {student: total for student, total in totals.items() if student.id in known}
    files[folder / "canvas.csv"] = uploads.canvas_marks(name, most, totals)
    files[folder / "moodle.csv"] = uploads.moodle_marks(name, keys, in_moodle)
    said = [
        f"Marks to upload: {len(totals)}, out of {most:g} points each. "
        f"Left out: {len(cards) - len(totals)}. {assignment.scaling}"
    ]
    if keyless := [student.id for student in totals if student.id not in known]:
        said.append(f"Not in moodle.csv, having no {keys[0]} of their own: {listing(keyless)}.")
    return said


def add_feedback(
    files: dict[Path, bytes], folder: Path, assignment: Assignment, cards: list[ReportCard]
) -> list[str]:
    """Add each student's page and the two zips, and return what to say of them."""
    name, course = assignment.name, assignment.course
    is_on_hub = (course.root / CONFIG).exists() or course.top("submitted").exists()
    canvas, moodle, by_hand = dict[str, bytes](), dict[str, bytes](), []
    for card in cards:
        page, markdown = feedback_for(assignment, card)
        files[course.folder("feedback", name, card.student.id) / f"{name}.html"] = page
        if is_on_hub:
            files |= collection_slips(assignment, card.student.id)
        to_canvas = uploads.for_canvas(card.record, name, page, markdown)
        to_moodle = uploads.for_moodle(card.student, card.record, name, page)
        canvas |= to_canvas
        moodle |= to_moodle
        if not (to_canvas or to_moodle):
            by_hand.append(card.student.id)
    for system, entries in {"canvas": canvas, "moodle": moodle}.items():
        if entries:
            files[folder / f"{system}-feedback.zip"] = uploads.zipped(entries)
    said = ["The feedback has the right answers in it."] if assignment.settings.answers else []
    if by_hand:
        pages = course.top("feedback")
        said.append(f"In no feedback zip, so send their pages from {pages}: {listing(by_hand)}.")
    return said
