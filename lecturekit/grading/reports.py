"""What comes out of the gradebook: files to upload, feedback pages, and the class's results."""

import csv
from collections import Counter
from dataclasses import dataclass
from io import StringIO
from pathlib import Path
from typing import Any

import jinja2
import nbformat
from nbgrader.api import SubmittedNotebook

from ..workspace import write
from .course import Course
from .grade import entered_in, standing
from .handout import enrolled
from .source import questions

TOO_HIGH = "It was given more than the question is worth, and must be marked again."
PAGE = Path(__file__).with_name("feedback.html.j2")


@dataclass(frozen=True)
class Mark:
    question: str
    title: str
    points: float
    score: float | None  # None until it has been marked
    message: str
    comments: list[str]
    work: str


def write_reports(name: str, course: Course) -> Path:
    assignment, folder = course.assignment(name), course.root / "reports" / name
    students = enrolled(course, assignment)
    log = course.load(f"{name}/intake") or {"notes": {}, "strays": {}}
    handout = nbformat.from_dict(assignment["handout"])
    page = jinja2.Environment(autoescape=True).from_string(PAGE.read_text("utf-8"))
    canvas, moodle, report, everyone = [], [], [], []
    with course.gradebook() as book:
        entered, most = entered_in(book, name), book.find_assignment(name).max_score
        for s in students:
            file, result = standing(course, name, assignment, s.id, entered)
            notes, total, so_far = log["notes"].get(s.id, []), None, None
            status = "not graded yet" if file else "not graded" if notes else "no submission"
            if result:
                marks = marks_of(book.find_submission_notebook(name, name, s.id), result, handout)
                everyone += marks
                so_far = sum(mark.score or 0 for mark in marks)
                pending = any(mark.score is None for mark in marks)
                status, total = ("pending", None) if pending else ("graded", so_far)
                notes = [*notes, *result["withdrawn"]]
                notes += [f"{m.question}: {TOO_HIGH}" for m in marks if m.message == TOO_HIGH]
                html = page.render(name=name, student=s, marks=marks, so_far=so_far, most=most)
                write_feedback(html, name, s.id, course)
            canvas.append([s.name, s.canvas_id, s.number, s.login, s.section, total])
            moodle.append([s.name, s.number, s.email, total])
            report.append([s.id, s.name, status, total, so_far, file, " ".join(notes)])
    report += [
        ["", "", "not graded", None, None, file, why] for file, (why, _) in log["strays"].items()
    ]

    headings = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", name]
    save(folder / "canvas.csv", headings, [["Points Possible", "", "", "", "", most], *canvas])
    save(folder / "moodle.csv", ["Full name", "ID number", "Email address", name], moodle)
    save(
        folder / "report.csv", ["id", "name", "status", "total", "so far", "file", "notes"], report
    )
    headings = ["question", "points", "mean", "full marks", "pending", "commonest mistake", "times"]
    save(folder / "questions.csv", headings, by_question(everyone))
    for row in (row for row in report if row[-1]):
        print("".join(filter(str.isprintable, f"{row[0] or 'Nobody'}: {row[2]}. {row[-1]}")))
    counts = Counter(row[2] for row in report)
    print("; ".join(f"{status}: {count}" for status, count in counts.items()).capitalize() + ".")
    return folder


def write_feedback(html: str, name: str, student_id: str, course: Course) -> None:
    folder = course.folder("feedback", name, student_id)
    write(folder / f"{name}.html", html.encode())
    for receipt in ["timestamp.txt", "submission_secret.txt"]:  # for nbgrader's release_feedback
        if (path := course.folder("submitted", name, student_id) / receipt).is_file():
            write(folder / receipt, path.read_bytes())


def marks_of(submitted: SubmittedNotebook, result: dict[str, Any], handout: Any) -> list[Mark]:
    grades, marks = {grade.name: grade for grade in submitted.grades}, []
    remarks = {comment.name: comment.manual_comment for comment in submitted.comments}
    for name, (title, cells) in questions(handout).items():
        grade, comments = grades[name], [remarks[cell] for cell in cells if remarks.get(cell)]
        by_hand = grade.manual_score is not None
        score = grade.score if by_hand or grade.auto_score is not None else None
        message = "" if by_hand else result["verdicts"].get(name, ("", ""))[1]
        if by_hand and grade.manual_score > grade.max_score:  # a slip, or the points were cut
            score, message = None, TOO_HIGH
        work = result["work"][name]
        marks.append(Mark(name, title, grade.max_score, score, message, comments, work))
    return marks


def by_question(marks: list[Mark]) -> list[list[Any]]:
    rows = []
    for question, points in dict.fromkeys((mark.question, mark.points) for mark in marks):
        own = [mark for mark in marks if mark.question == question]
        scores = [mark.score for mark in own if mark.score is not None]
        mistakes = Counter(mark.message for mark in own if mark.message and mark.score == 0)
        mean = round(sum(scores) / len(scores), 2) if scores else None
        counts = [sum(score >= points for score in scores), len(own) - len(scores)]
        rows.append(
            [question, points, mean, *counts, *next(iter(mistakes.most_common(1)), ("", None))]
        )
    return rows


def save(path: Path, headings: list[str], rows: list[list[Any]]) -> None:
    def cell(value: Any) -> str:
        if isinstance(value, str):  # a spreadsheet would take these for a formula
            return "'" * value.lstrip().startswith(("=", "+", "-", "@")) + value
        return "" if value is None else f"{value:g}"

    csv.writer(text := StringIO()).writerows(map(cell, row) for row in [headings, *rows])
    write(path, text.getvalue().encode("utf-8-sig", errors="replace"))
