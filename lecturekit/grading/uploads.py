"""What goes back to Canvas and Moodle: the marks, and the feedback in a zip for bulk upload.

Both systems take an empty mark as an order to erase the grade, so only finished rows are written.
"""

import csv
import json
from io import BytesIO, StringIO
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from ..assignment.data_file import bare
from .downloads import from_canvas, from_moodle
from .records import Student, StudentRecord

Row = list[str | float | None]
KERNEL = {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"}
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


def canvas_marks(name: str, most: float, totals: dict[Student, float]) -> bytes:
    rows: list[Row] = [["Points Possible", "", "", "", "", most]]
    for s, total in totals.items():
        # When no ID matches, Canvas takes the first student of that name, who may be another.
        shown = s.name if s.canvas_id else f"{s.name} ({s.id})"
        rows.append([shown, s.canvas_id, s.number, s.login, s.section, total])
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


def moodle_marks(name: str, keys: list[str], totals: dict[Student, float]) -> bytes:
    rows: list[Row] = [
        [student.name, *(getattr(student, MOODLE_KEYS[key]) for key in keys), total]
        for student, total in totals.items()
    ]
    return table(["Full name", *keys, name], rows)


def for_canvas(record: StudentRecord, name: str, page: bytes, markdown: str) -> dict[str, bytes]:
    """Canvas gives the feedback the name of the file handed in, so it must be of the same kind."""
    found = [from_canvas(submission.file) for submission in record.submissions]
    if not (file := next(filter(None, reversed(found)), None)):
        return {}
    stem = f"student_{file['user']}_{file['attachment']}_feedback"  # its first two numbers count
    if file.string.lower().endswith(".zip"):
        return {f"{stem}.zip": zipped({f"{name}.html": page})}
    cell = {"cell_type": "markdown", "id": "feedback", "metadata": {}, "source": markdown}
    notebook = {"nbformat": 4, "nbformat_minor": 5, "metadata": {"kernelspec": KERNEL}}
    return {f"{stem}.ipynb": json.dumps(notebook | {"cells": [cell]}, ensure_ascii=False).encode()}


def for_moodle(student: Student, record: StudentRecord, name: str, page: bytes) -> dict[str, bytes]:
    found = [from_moodle(submission.file) for submission in record.submissions]
    numbers = [student.moodle_id, *(file["number"] for file in found if file)]
    if not numbers[-1]:
        return {}
    # Moodle counts the underscores, and all its versions take a name with no folder.
    who = bare(student.name)[:40] or "student"
    return {f"{who}_{numbers[-1]}_assignsubmission_file_{name}-feedback.html": page}


def zipped(files: dict[str, bytes]) -> bytes:
    with ZipFile(buffer := BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(ZipInfo(name), content, ZIP_DEFLATED)
    return buffer.getvalue()
