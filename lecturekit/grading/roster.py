"""The class list, from a Canvas or Moodle export or a plain table."""

import re
import unicodedata
from dataclasses import dataclass, replace
from pathlib import Path

from ..errors import LecturekitError, listing
from ..exercises.sealed import plain_id
from ..tables.read import cut

# Headings, without case, spaces or signs. The ID is the first of these that a row has.
IDS = ["sisuserid", "idnumber", "studentid", "studentnumber", "id", "username", "sisloginid"]
IDS += ["emailaddress", "email"]
NAMES = ["student", "fullname", "name", "studentname"]
SAFE_ID = re.compile(r"\w([\w.@+' -]{0,98}\w)?")  # it names a folder


@dataclass(frozen=True)
class Student:
    id: str
    name: str
    email: str = ""
    number: str = ""  # Canvas's SIS User ID, or Moodle's ID number
    login: str = ""
    section: str = ""
    canvas_id: str = ""
    moodle_id: str = ""  # the participant's number, which only a grading worksheet has

    @property
    def initials(self) -> str:
        words = " ".join(reversed(self.name.split(","))).split()
        return ".".join(word[0] for word in words) or "the student with this ID"


def read_roster(path: Path, encoding: str = "utf-8") -> list[Student]:
    rows = [(n, [tidy(cell) for cell in cells]) for n, cells in cut(path, encoding=encoding)[0]]
    at = next((i for i, (_, cells) in enumerate(rows) if set(map(letters, cells)) & set(IDS)), None)
    if at is None:
        raise LecturekitError(
            f"{path.name} has no column of IDs. Use a Canvas or Moodle export, or a table whose "
            "columns are headed id and name."
        )
    headings = [letters(cell) for cell in rows[at][1]]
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
    return list(students.values())


def tidy(cell: str) -> str:
    """With single spaces, and without the .0 that pandas gives to whole numbers."""
    return re.sub(r"^(\d+)\.0+$", r"\1", " ".join(cell.split()))


def is_canvas(row: dict[str, str]) -> bool:
    return "sisloginid" in row or {"student", "id", "section"} <= row.keys()


def is_canvas_filler(row: dict[str, str]) -> bool:
    """The rows of points and posting rules under Canvas's headings, and its test student."""
    if not is_canvas(row):
        return False
    real = row.get("sisuserid") or row.get("student") not in ("Student, Test", "Test Student")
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
        everyone[plain_id(old.id)] = replace(old, **given)
    return list(everyone.values())


def letters(text: str) -> str:
    """Text without case, accents, spaces or signs."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text.casefold())))
