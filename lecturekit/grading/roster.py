"""The class list, from a Canvas or Moodle export or a plain table."""

import re
from dataclasses import dataclass, replace
from io import BytesIO
from pathlib import Path

from ..assignment.data_file import bare, plain_id
from ..errors import LecturekitError, listing
from ..tables import lines
from ..tables.read import separated
from .records import Student

# Headings, without case, spaces or signs. The ID is the first of these that a row has.
IDS = ["sisuserid", "idnumber", "studentid", "studentnumber", "id", "username", "sisloginid"]
IDS += ["emailaddress", "email"]
NAMES = ["student", "fullname", "name", "studentname"]
SAFE_ID = re.compile(r"\w([\w.@+' -]{0,98}\w)?")  # it names a folder


@dataclass(frozen=True)
class Roster:
    students: list[Student]
    first_rows: list[dict[str, str]]

    def maximum(self, name: str) -> float:
        """An assignment's, from Canvas's Points Possible or Moodle's Maximum Grade. 0 if unsaid."""
        for row in self.first_rows:
            is_points = "Points Possible" in row.values()
            for heading, cell in row.items():
                is_named = is_points and heading == bare(name)
                if (is_named or heading == "maximumgrade") and re.fullmatch(r"\d+([.,]\d+)?", cell):
                    return float(cell.replace(",", "."))
        return 0


def read_roster(path: Path, encoding: str = "utf-8") -> Roster:
    text, sep = separated(path, encoding=encoding)
    written = lines.rows(BytesIO(text), sep, strict=True)
    rows = [(n, [tidy(cell) for cell in cells]) for n, cells in written]
    at = next((i for i, (_, cells) in enumerate(rows) if set(map(bare, cells)) & set(IDS)), None)
    if at is None:
        raise LecturekitError(
            f"{path.name} has no column of IDs. Use a Canvas or Moodle export, or a table whose "
            "columns are headed id and name."
        )
    # Canvas puts its own number after an assignment's title.
    headings = [bare(re.sub(r" \(\d+\)$", "", cell)) for cell in rows[at][1]]
    first_rows = [dict(zip(headings, cells, strict=False)) for _, cells in rows[at + 1 : at + 4]]
    students: dict[str, Student] = {}
    for line, cells in rows[at + 1 :]:
        row = dict(reversed(list(zip(headings, cells, strict=False))))
        if not any(cells) or is_canvas_filler(row):
            continue
        student = student_in(row)
        if any(cells[len(headings) :]) or not SAFE_ID.fullmatch(student.id):
            raise LecturekitError(
                f"Line {line} of {path.name} has no usable ID, or too many cells: "
                f"{listing(map(repr, cells), 5)}. An ID is made of letters, digits and . @ + - _. "
                "Correct the line or delete it."
            )
        if students.setdefault(plain_id(student.id), student) != student:
            raise LecturekitError(
                f"The ID {student.id!r} on line {line} of {path.name} belongs to an earlier line "
                "too (case and spaces don't count). Correct one of them."
            )
    if not students:
        raise LecturekitError(f"{path.name} lists no students. Check that it is the right file.")
    return Roster(list(students.values()), first_rows)


def tidy(cell: str) -> str:
    """With single spaces, and without the .0 that pandas gives to whole numbers."""
    return re.sub(r"^(\d+)\.0+$", r"\1", " ".join(cell.split()))


def is_canvas(row: dict[str, str]) -> bool:
    return "sisloginid" in row or {"student", "id", "section"} <= row.keys()


def is_canvas_filler(row: dict[str, str]) -> bool:
    """The rows of points and posting rules under Canvas's headings, and its test student."""
    if not is_canvas(row):
        return False
    name = row.get("student") or f"{row.get('lastname')}, {row.get('firstname')}"
    real = row.get("sisuserid") or name not in ("Student, Test", "Test Student")
    return not (row.get("id") and real)


def student_in(row: dict[str, str]) -> Student:
    def first(*headings: str) -> str:
        return next(filter(None, map(row.get, headings)), "")

    # Students don't know Canvas's own ID, so it comes last.
    canvas_id = row.pop("id", "") if is_canvas(row) else ""
    parts = first("firstname", "givenname"), first("lastname", "surname", "familyname")
    return Student(
        id=first(*IDS) or canvas_id,
        name=first(*NAMES) or " ".join(parts).strip(),
        email=first("emailaddress", "email"),
        number=first(*IDS[:5]),
        login=first("sisloginid", "username"),
        section=first("section"),
        canvas_id=canvas_id,
        moodle_id=re.sub(r"\D", "", first("identifier")),
    )


def merge(known: list[Student], listed: list[Student]) -> list[Student]:
    """Everyone, old and new. A student keeps the ID that they were first given."""
    everyone = {plain_id(student.id): student for student in known}
    by_canvas = {student.canvas_id: student for student in known if student.canvas_id}
    by_email = {student.email: student for student in known if student.email}
    for student in listed:
        same = by_email.get(student.email)
        old = everyone.get(plain_id(student.id)) or by_canvas.get(student.canvas_id)
        old = old or (same if same and same.name == student.name else student)
        given = {field: value for field, value in vars(student).items() if value and field != "id"}
        if student.moodle_id and old.moodle_id not in ("", student.moodle_id):
            given["former_moodle_ids"] = (*old.former_moodle_ids, old.moodle_id)
        everyone[plain_id(old.id)] = replace(old, **given)
    return list(everyone.values())
