"""One assignment of one course, with its questions, its class and their records at hand."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path

import msgspec

from ..assignment.data_file import Form, StudentData, digest, name_digests
from ..assignment.receipt import flat
from ..errors import attempt, check_choice
from .course import Course
from .downloads import Register
from .notebook import Cell, read_cell, read_cells
from .records import ComputedMarks, DataAndKeys, Settings, StoredAssignment, Student, StudentRecord
from .solver import Solver
from .source import questions


class Assignment:
    def __init__(
        self, course: Course, name: str, stored: StoredAssignment, students: list[Student]
    ) -> None:
        self.course = course
        self.name = name
        self.private = course.private / name
        self.stored = stored
        self.cells = [read_cell(cell) for cell in stored.handout["cells"]]
        self.given = set(stored.given)
        self.questions = questions(stored.handout)
        self.computed = {name: q for name, q in self.questions.items() if q.answer}
        self.points = sum(question.points for question in self.questions.values())
        self.students = students
        self.settings = course.load(f"{name}/settings", Settings) or Settings()

    @classmethod
    def open(cls, course: Course, name: str) -> "Assignment":
        check_choice("assignment", name, course.assignments())
        stored = course.need(f"{name}/assignment", StoredAssignment)
        listed = set(stored.students)
        return cls(course, name, stored, [s for s in course.roster() if s.id in listed])

    @property
    def out_of(self) -> float:
        """The maximum in Canvas or Moodle."""
        return self.settings.out_of or self.stored.maximum or self.points

    @property
    def scaling(self) -> str:
        if self.out_of == self.points:
            return ""
        why = "as you asked" if self.settings.out_of else "which is the roster's maximum"
        return f"For upload, totals are scaled from {self.points:g} to {self.out_of:g}, {why}."

    @cached_property
    def solver(self) -> Solver | None:
        return Solver(self.stored.source, self.stored.variation) if self.stored.source else None

    @cached_property
    def register(self) -> Register:
        return Register(self.students)

    def data_and_keys(self, student_id: str) -> DataAndKeys:
        return self.course.need(f"{self.name}/students/{student_id}", DataAndKeys)

    def record(self, student_id: str) -> StudentRecord:
        found = self.course.load(f"{self.name}/dossiers/{student_id}", StudentRecord)
        return found or StudentRecord()

    @contextmanager
    def changing(self, student_id: str) -> Iterator[StudentRecord]:
        """A student's record, which is saved afterwards."""
        with self.course.changing():
            record = self.record(student_id)
            yield record
            self.course.save(f"{self.name}/dossiers/{student_id}", record)

    def result(self, student_id: str) -> ComputedMarks | None:
        """None too if it is damaged, so that it is made again."""
        return attempt(self.course.load, f"{self.name}/computed/{student_id}", ComputedMarks)

    def save_result(self, student_id: str, result: ComputedMarks) -> None:
        self.course.save(f"{self.name}/computed/{student_id}", result)

    def fingerprint(self, record: StudentRecord, dealt: DataAndKeys) -> str:
        """It changes with the work, the keys and the questions."""
        work = record.submissions[-1].digest
        keys = msgspec.json.encode(dealt).decode()
        return digest(work, work in record.accepted, keys, self.questions_digest)

    @cached_property
    def questions_digest(self) -> str:
        return digest(self.stored.handout, self.stored.models, self.stored.source)

    def kept_notebook(self, student_id: str, work: str) -> Path:
        return self.private / f"notebooks/{student_id}/{work}.ipynb"

    def kept_cells(self, student_id: str, work: str) -> list[Cell]:
        return read_cells(self.kept_notebook(student_id, work).read_bytes())

    @cached_property
    def by_data(self) -> dict[str, Student]:
        """Whose table each digest on a receipt is of."""
        return {StudentData(self.data_and_keys(s.id).csv).data_digest: s for s in self.students}

    def student_data(self, student: Student, dealt: DataAndKeys) -> StudentData:
        """What the student's ID opens in the data file."""
        forms = {}
        for name, key in dealt.keys.items():
            sizes = {len(flat(value)) for value in key.right}
            decimals = 0 if all(isinstance(x, int) for x in flat(key.right[0])) else key.decimals
            forms[name] = Form(key.inputs, sizes.pop() if len(sizes) == 1 else None, decimals)
        return StudentData(
            dealt.csv, self.stored.stamp, forms, name_digests(student.name, student.id)
        )
