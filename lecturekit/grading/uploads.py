"""What goes back to Canvas and Moodle: the marks, and the feedback in a zip for bulk upload.

Both systems take an empty mark as an order to erase the grade, so only finished rows are written.
"""

import csv
import json
from io import BytesIO, StringIO
from pathlib import PurePosixPath
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from nbformat.v4 import new_markdown_cell, new_notebook

from ..assignment.data_file import bare
from .downloads import from_canvas, from_moodle
from .handout import KERNEL
from .records import Student
from .totals import ReportCard

Row = list[str | float | None]
MOODLE_KEYS = {"ID number": "number", "Email address": "email", "Username": "login"}


def table(headings: list[str], rows: list[Row]) -> bytes:
    def cell(value: str | float | None) -> str:
        if not isinstance(value, str):
            return "" if value is None else f"{value:g}"
        is_formula = value.lstrip().startswith(("=", "+", "-", "@"))  # to a spreadsheet
        return f"'{value}" if is_formula else value

    lines: list[Row] = [[*headings], *rows]
    csv.writer(text := StringIO()).writerows(map(cell, line) for line in lines)
    return text.getvalue().encode("utf-8-sig", errors="replace")


def canvas_marks(name: str, most: float, finished: list[ReportCard]) -> bytes:
    rows: list[Row] = [["Points Possible", "", "", "", "", most]]
    for card in finished:
        s = card.student
        # When no ID matches, Canvas takes the first student of that name, who may be another.
        shown = s.name if s.canvas_id else f"{s.name} ({s.id})"
        rows.append([shown, s.canvas_id, s.number, s.login, s.section, card.total])
    return table(["Student", "ID", "SIS User ID", "SIS Login ID", "Section", name], rows)


def moodle_keys(students: list[Student]) -> list[str]:
    """The columns that tell every student apart, or failing that the one that tells most."""
    counts = {key: len(told_apart(students, key)) for key in MOODLE_KEYS}
    best = [key for key, count in counts.items() if count == max(counts.values())]
    return best if counts[best[0]] == len(students) else best[:1]


def told_apart(students: list[Student], key: str) -> set[str]:
    """The IDs of those who have this key, and share it with nobody."""
    holders: dict[str, list[str]] = {}
    for student in students:
        holders.setdefault(getattr(student, MOODLE_KEYS[key]).lower(), []).append(student.id)
    return {ids[0] for value, ids in holders.items() if value and len(ids) == 1}


def moodle_marks(name: str, keys: list[str], finished: list[ReportCard]) -> bytes:
    rows: list[Row] = []
    for card in finished:
        student = card.student
        rows.append([student.name, *(getattr(student, MOODLE_KEYS[k]) for k in keys), card.total])
    return table(["Full name", *keys, name], rows)


def for_canvas(card: ReportCard, name: str, page: str, body: str) -> tuple[str, bytes] | None:
    """Canvas gives the feedback the name of the file handed in, so it must be of the same kind."""
    found = [from_canvas(submission.file) for submission in card.record.submissions]
    if not (file := next(filter(None, reversed(found)), None)):
        return None
    stem = f"student_{file['user']}_{file['attachment']}_feedback"  # its first two numbers count
    if PurePosixPath(file.string).suffix.lower() == ".zip":
        return f"{stem}.zip", zipped({f"{name}.html": page.encode()})
    notebook = new_notebook(cells=[new_markdown_cell(body, id="feedback")])
    notebook.metadata.kernelspec = KERNEL  # or JupyterLab asks for one
    return f"{stem}.ipynb", json.dumps(notebook, ensure_ascii=False).encode()


def for_moodle(card: ReportCard, name: str, page: str) -> tuple[str, bytes] | None:
    found = [from_moodle(submission.file) for submission in card.record.submissions]
    numbers = [card.student.moodle_id, *(file["number"] for file in found if file)]
    if not numbers[-1]:
        return None
    # Moodle counts the underscores, and all its versions take a name with no folder.
    who = bare(card.student.name)[:40] or "student"
    return f"{who}_{numbers[-1]}_assignsubmission_file_{name}-feedback.html", page.encode()


def zipped(files: dict[str, bytes]) -> bytes:
    with ZipFile(buffer := BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(ZipInfo(name), content, ZIP_DEFLATED)
    return buffer.getvalue()
