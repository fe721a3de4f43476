"""The marks that were typed into nbgrader's gradebook. Only the upgrade reads it."""

from collections import defaultdict
from dataclasses import dataclass, field

import msgspec

from ..errors import LecturekitError
from .course import Course
from .records import Verdict

Box = tuple[str, str]  # "score", "extra" or "comment", and a cell
BOXES = """
    SELECT handed.student_id, notebook.id, box.kind, cell.name, box.number, box.words
    FROM (
        SELECT 'score' AS kind, manual_score AS number, NULL AS words, cell_id, notebook_id
        FROM grade
        UNION ALL SELECT 'extra', extra_credit, NULL, cell_id, notebook_id FROM grade
        UNION ALL SELECT 'comment', NULL, manual_comment, cell_id, notebook_id FROM comment
    ) AS box
    JOIN base_cell AS cell ON cell.id = box.cell_id
    JOIN submitted_notebook AS notebook ON notebook.id = box.notebook_id
    JOIN submitted_assignment AS handed ON handed.id = notebook.assignment_id
    JOIN assignment ON assignment.id = handed.assignment_id
    WHERE assignment.name = :name"""


@dataclass
class Sheet:
    """One student's boxes. Format 2 also noted what the marker had been shown."""

    now: dict[Box, float | str | None] = field(default_factory=dict)
    boxes: list[tuple[Box, float | str | None]] = field(default_factory=list)  # as they were shown
    work: dict[str, str] = field(default_factory=dict)
    verdicts: dict[str, Verdict] = field(default_factory=dict)
    known: int = 0  # how many of the record's hand marks had been given by then


def read_gradebook(course: Course, name: str) -> dict[str, Sheet]:
    import sqlalchemy as sql  # only now, since it is slow to import

    sheets: dict[str, Sheet] = defaultdict(Sheet)
    url, file = course.layout.get("db_url"), course.root / "gradebook.db"
    if not (url or file.exists()):
        return sheets
    url = url or sql.URL.create("sqlite", database=str(file))
    try:
        with sql.create_engine(url, poolclass=sql.NullPool).connect() as db:
            shown: dict[str, str] = {}
            if sql.inspect(db).has_table("lecturekit_shown"):
                shown = {
                    row.notebook: row.content
                    for row in db.execute(sql.text("SELECT * FROM lecturekit_shown"))
                }
            rows = db.execute(sql.text(BOXES), {"name": name}).all()
    except sql.exc.DBAPIError as error:
        raise LecturekitError(
            f"The gradebook of {course.root} may hold marks that are nowhere else, and can't be "
            f"read: {error.orig}. Restore it from a backup, or move it away to go on without it."
        ) from None
    for student_id, notebook, kind, cell, number, words in rows:
        if student_id not in sheets:
            sheets[student_id] = msgspec.json.decode(shown.get(notebook, "{}"), type=Sheet)
        sheets[student_id].now[kind, cell] = words or number
    return sheets
