"""nbgrader's gradebook, where markers type. It is a copy of our records, and can be rebuilt.

A table of our own in it holds what each submission's boxes were last set to. Whatever differs from
that was typed since, even if the whole file has been restored from a backup.
"""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

import msgspec
import sqlalchemy as sql
from alembic.script import ScriptDirectory
from nbgrader.api import Gradebook, InvalidEntry
from nbgrader.dbutil import ALEMBIC_DIR
from nbgrader.preprocessors import SaveCells
from nbgrader.utils import is_solution

from ..errors import LecturekitError
from .assignment import Assignment
from .course import Course
from .records import ComputedMarks, HandMark, StudentRecord, Verdict
from .source import grade_id
from .totals import Box, computed_score, in_force, work_digests

# nbgrader's Autograde runs a notebook with the kernel named in the gradebook, so it can't run ours.
NO_KERNEL = json.dumps({"name": "use-lecturekit-grade", "display_name": "", "language": "python"})
COLUMNS = {
    "computed": ("grade", "auto_score"),
    "score": ("grade", "manual_score"),
    "extra": ("grade", "extra_credit"),
    "unmarked": ("grade", "needs_manual_grade"),
    "comment": ("comment", "manual_comment"),
}
SHOWN = sql.Table(
    "lecturekit_shown",
    sql.MetaData(),
    sql.Column("notebook", sql.String(32), primary_key=True),
    sql.Column("content", sql.Text),
)
Content = float | str | None


@dataclass(frozen=True)
class Shown:
    """What a marker had before them."""

    work: dict[str, str]
    verdicts: dict[str, Verdict]
    known: int = 0  # how many of the record's hand marks had been given by then
    boxes: list[tuple[Box, Content]] = field(default_factory=list)


@dataclass
class Sheet:
    """One student's rows in the gradebook."""

    notebook: str = ""
    rows: dict[Box, str] = field(default_factory=dict)
    boxes: dict[Box, Content] = field(default_factory=dict)


def database_url(course: Course) -> sql.URL | str:
    """Made from its parts, since a ? or % in a folder's name means something else in a URL."""
    if course.database:
        return sql.URL.create("sqlite", database=str(course.database))
    return course.layout.db_url


@contextmanager
def opened(course: Course) -> Iterator[Gradebook]:
    try:
        engine = sql.create_engine(database_url(course), poolclass=sql.NullPool)
        with engine.begin() as db:
            is_new = not sql.inspect(db).get_table_names()
            if is_new:  # or nbgrader would look for `alembic` on PATH
                head = {"head": ScriptDirectory(ALEMBIC_DIR).get_current_head()}
                db.execute(sql.text("CREATE TABLE alembic_version (version_num VARCHAR(32))"))
                db.execute(sql.text("INSERT INTO alembic_version VALUES (:head)"), head)
            SHOWN.create(db, checkfirst=True)
        with Gradebook(database_url(course), course.layout.course_id or "default_course") as book:
            yield book
    except (sql.exc.DBAPIError, InvalidEntry) as error:  # nbgrader turns some into its own
        cause = str(error).partition("\n")[0].rpartition("Error) ")[2]
        mend = "Close any program that has it open, and check that the disk has room."
        if re.search("malformed|not a database|no such", cause):
            mend = (
                "Move it away and run this again. It will be rebuilt, with every mark that was "
                "there when `grade` or `mark` last finished."
            )
        where = course.database or "The gradebook"
        raise LecturekitError(f"{where} can't be used: {cause}. {mend}") from None


def register(assignment: Assignment, book: Gradebook, always: bool = False) -> None:
    """Tell the gradebook about the class and the questions, where it doesn't know them."""
    in_book = book.update_or_create_assignment(assignment.name)
    known = set(book.db.scalars(sql.text("SELECT id FROM student")))
    for student in (student for student in assignment.students if student.id not in known):
        # The formgrader writes these into its pages as they are.
        shown = re.sub(r"""[<>&"\\]""", "", student.name).replace("'", "’")
        last, first = shown.partition(", ")[::2] if "," in shown else shown.rpartition(" ")[::-2]
        book.db.execute(
            sql.text("INSERT INTO student (id, first_name, last_name) VALUES (:id, :first, :last)"),
            {"id": student.id, "first": first, "last": last},
        )
    points = {c.name: c.max_score for nb in in_book.notebooks for c in nb.grade_cells}
    book.db.commit()
    if always or points != {name: q.points for name, q in assignment.questions.items()}:
        about = {"notebook": assignment.name, "assignment": assignment.name}
        try:
            about["db_url"] = database_url(assignment.course)  # type: ignore[assignment]
            SaveCells().preprocess(assignment.handout, {"nbgrader": about})
        except RuntimeError:
            raise LecturekitError(
                f"Work on {assignment.name} has been graded, so questions and read-only cells "
                "can't be added or removed. Text, keys and points can change. For a new "
                "assignment, rename the notebook."
            ) from None
    book.update_or_create_notebook(assignment.name, assignment.name, kernelspec=NO_KERNEL)


def exchange_marks(assignment: Assignment) -> None:
    """Keep what markers have typed, and then make the gradebook show what our records say."""
    with opened(assignment.course) as book:
        register(assignment, book)
        sheets = read_sheets(assignment, book)
        results = {student.id: assignment.result(student.id) for student in assignment.students}
        if new := [s for s, result in results.items() if result and s not in sheets]:
            for student_id in new:
                with book.db.no_autoflush:  # nbgrader queries while the submission is half made
                    book.update_or_create_submission(assignment.name, student_id)
            sheets = read_sheets(assignment, book)
        stored = {row.notebook: row.content for row in book.db.execute(SHOWN.select())}
        for student_id, result in results.items():
            if not (sheet := sheets.get(student_id)):
                continue
            record, before = assignment.record(student_id), None
            if sheet.notebook in stored:
                before = msgspec.json.decode(stored[sheet.notebook], type=Shown)
            elif result:
                before = Shown(work_digests(result), result.verdicts)
            if before and keep_typed(before, sheet, record, assignment):
                assignment.save_record(student_id, record)
            if result:
                now = show(result, record, sheet, assignment, book)
                if now != before or sheet.notebook not in stored:
                    content = msgspec.json.encode(now).decode()
                    book.db.execute(SHOWN.delete().where(SHOWN.c.notebook == sheet.notebook))
                    book.db.execute(SHOWN.insert().values(notebook=sheet.notebook, content=content))
        book.db.commit()


def read_sheets(assignment: Assignment, book: Gradebook) -> dict[str, Sheet]:
    sheets: dict[str, Sheet] = defaultdict(Sheet)
    for kind, (table, column) in COLUMNS.items():
        query = f"""
            SELECT handed.student_id, notebook.id, cell.name, box.id, box.{column}
            FROM {table} AS box
            JOIN base_cell AS cell ON cell.id = box.cell_id
            JOIN submitted_notebook AS notebook ON notebook.id = box.notebook_id
            JOIN submitted_assignment AS handed ON handed.id = notebook.assignment_id
            JOIN assignment ON assignment.id = handed.assignment_id
            WHERE assignment.name = :name"""
        found = book.db.execute(sql.text(query), {"name": assignment.name})
        for student_id, notebook, cell, row, value in found:
            sheet = sheets[student_id]
            sheet.notebook, sheet.rows[kind, cell] = notebook, row
            sheet.boxes[kind, cell] = None if value == "" else value
    return dict(sheets)


def hand_boxes(assignment: Assignment) -> dict[Box, str]:
    """Each box that a marker can type in, and its question."""
    boxes: dict[Box, str] = {}
    for name, question in assignment.questions.items():
        boxes |= {("score", name): name, ("extra", name): name}
        boxes |= {("comment", grade_id(c)): name for c in question.cells if is_solution(c)}
    return boxes


def keep_typed(before: Shown, sheet: Sheet, record: StudentRecord, assignment: Assignment) -> bool:
    """Add to the student's record what has been typed since, and say whether there was anything."""
    was, since, changed = dict(before.boxes), record.hand_marks[before.known :], False
    for box, name in hand_boxes(assignment).items():
        value = sheet.boxes.get(box, was.get(box))
        later = [mark.value for mark in since if (mark.kind, mark.cell) == box]
        if value == was.get(box) or value in later:
            continue
        changed = True
        if later:  # so this gradebook is a backup, taken before the marker had finished
            note = f"An old copy of the gradebook had {value!r} for {name}; the later mark stands."
            record.remarks += [] if note in record.remarks else [note]
        else:
            work, verdict = before.work.get(name, ""), before.verdicts.get(name)
            record.hand_marks.append(HandMark(*box, value, name, work, verdict))
    return changed


def show(
    result: ComputedMarks,
    record: StudentRecord,
    sheet: Sheet,
    assignment: Assignment,
    book: Gradebook,
) -> Shown:
    marks = in_force(record, result)
    by_hand = {box: marks[box].value if box in marks else None for box in hand_boxes(assignment)}
    wanted = dict(by_hand)
    for name, question in assignment.questions.items():
        wanted["computed", name] = computed_score(result.verdicts.get(name), question.points)
        wanted["unmarked", name] = (
            wanted["computed", name] is None and by_hand["score", name] is None
        )
    for box, value in wanted.items():
        if box in sheet.rows and sheet.boxes[box] != value:
            table, column = COLUMNS[box[0]]
            change = sql.text(f"UPDATE {table} SET {column} = :value WHERE id = :row")
            book.db.execute(change, {"value": value, "row": sheet.rows[box]})
    filled: list[tuple[Box, Content]] = [
        (box, value) for box, value in by_hand.items() if value is not None
    ]
    return Shown(work_digests(result), result.verdicts, len(record.hand_marks), filled)
