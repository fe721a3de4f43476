"""The files that come of the marks: the report, the uploads and the feedback pages."""

import secrets
from collections import Counter
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import jinja2

from ..errors import listing
from . import uploads
from .assignment import Assignment
from .course import open_to_others, write_together
from .records import Intake
from .totals import Mark, ReportCard, report_card
from .uploads import Row, table
from .view import inert

TEMPLATE = Path(__file__).with_name("feedback.html.j2")
REPORT = ["id", "name", "status", "total", "so far", "file", "notes"]
QUESTIONS = ["question", "points", "mean", "full marks", "pending", "commonest mistake", "times"]


def write_reports(assignment: Assignment) -> None:
    name, folder = assignment.name, assignment.course.root / "reports" / assignment.name
    log = assignment.course.load(f"{name}/intake", Intake) or Intake()
    cards = [report_card(assignment, s, log.notes.get(s.id, [])) for s in assignment.students]
    report = [report_row(card) for card in cards]
    report += [["", "", "not graded", None, None, f, why] for f, (why, _) in log.strays.items()]
    marks = [mark for card in cards for mark in card.marks]
    files = {
        folder / "report.csv": table(REPORT, report),
        folder / "questions.csv": table(QUESTIONS, by_question(marks)),
    }
    said = add_marks(files, folder, assignment, cards)
    said += add_feedback(files, folder, assignment, cards)
    write_together(files)
    # A page is released with its permissions; its folder stays shut.
    if assignment.course.is_on_hub:
        for path in (path for path in files if path.suffix == ".html"):
            open_to_others(path)

    for row in (row for row in report if row[-1]):
        print("".join(filter(str.isprintable, f"{row[0] or 'Nobody'}: {row[2]}. {row[-1]}")))
    counts = Counter(row[2] for row in report)
    print("; ".join(f"{status}: {count}" for status, count in counts.items()).capitalize() + ".")
    print(*said, f"The marks and the feedback are in {folder}", sep="\n")
    if any(mark.score is None for mark in marks):
        print("To mark what is pending, run: lecturekit mark")


def report_row(card: ReportCard) -> Row:
    student, submissions = card.student, card.record.submissions
    file, notes = submissions[-1].file if submissions else "", " ".join(card.notes)
    return [student.id, student.name, card.status, card.total, card.so_far, file, notes]


def add_marks(
    files: dict[Path, bytes], folder: Path, assignment: Assignment, cards: list[ReportCard]
) -> list[str]:
    """Add the two tables to upload, and return what to say of them."""
    finished = [card for card in cards if card.total is not None]
    most = assignment.points
    keys = uploads.moodle_keys(assignment.students)
    known = uploads.told_apart(assignment.students, keys[0])
    in_moodle = [card for card in finished if card.student.id in known]
    files[folder / "canvas.csv"] = uploads.canvas_marks(assignment.name, most, finished)
    files[folder / "moodle.csv"] = uploads.moodle_marks(assignment.name, keys, in_moodle)
    left = len(cards) - len(finished)
    said = [f"Marks to upload: {len(finished)}, out of {most:g} points each. Left out: {left}."]
    if keyless := [s.student.id for s in finished if s.student.id not in known]:
        said.append(f"Not in moodle.csv, having no {keys[0]} of their own: {listing(keyless)}.")
    return said


def add_feedback(
    files: dict[Path, bytes], folder: Path, assignment: Assignment, cards: list[ReportCard]
) -> list[str]:
    """Add each student's page and the two zips, and return what to say of them."""
    environment = jinja2.Environment(autoescape=True)
    environment.filters["text"] = inert
    template: Any = environment.from_string(TEMPLATE.read_text("utf-8")).module
    name, most = assignment.name, assignment.points
    zips: dict[str, dict[str, bytes]] = {"canvas": {}, "moodle": {}}
    by_hand = []
    for card in (card for card in cards if card.marks):
        body = template.body(name, card, most)
        page = str(template.page(name, body))
        home = assignment.course.folder("feedback", name, card.student.id)
        files[home / f"{name}.html"] = page.encode()
        if assignment.course.is_on_hub:
            files |= collection_slips(assignment, card.student.id, home)
        entries = {
            "canvas": uploads.for_canvas(card, name, page, str(body)),
            "moodle": uploads.for_moodle(card, name, page),
        }
        for system, entry in entries.items():
            zips[system].update([entry] if entry else [])
        if not any(entries.values()):
            by_hand.append(card.student.id)
    for system in filter(zips.get, zips):
        files[folder / f"{system}-feedback.zip"] = uploads.zipped(zips[system])
    pages = assignment.course.root / assignment.course.layout.feedback_directory
    if by_hand and any(zips.values()):
        return [f"Not in the feedback zip, so send their pages from {pages}: {listing(by_hand)}."]
    return [f"Each student's page is in {pages}"] if by_hand else []


def collection_slips(assignment: Assignment, student_id: str, home: Path) -> dict[Path, bytes]:
    """nbgrader's release_feedback needs these two files, even for work that it didn't collect."""
    made_up = {
        "timestamp.txt": f"{datetime.now(UTC):%Y-%m-%d %H:%M:%S.%f} UTC",
        "submission_secret.txt": secrets.token_hex(64),
    }
    slips = {}
    for file, text in made_up.items():
        places = [
            assignment.course.folder("submitted", assignment.name, student_id) / file,
            home / file,
        ]
        found = next(filter(Path.is_file, places), None)
        slips[home / file] = found.read_bytes() if found else text.encode()
    return slips


def by_question(marks: list[Mark]) -> list[Row]:
    rows: list[Row] = []
    for name, points in dict.fromkeys((m.question.name, m.question.points) for m in marks):
        own = [mark for mark in marks if mark.question.name == name]
        scores = [mark.score for mark in own if mark.score is not None]
        mistakes = Counter(mark.message for mark in own if mark.message and mark.score == 0)
        commonest = next(iter(mistakes.most_common(1)), ("", None))
        mean = round(sum(scores) / len(scores), 2) if scores else None
        full = sum(score >= points for score in scores)
        rows.append([name, points, mean, full, len(own) - len(scores), *commonest])
    return rows
