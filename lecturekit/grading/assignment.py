"""One assignment of one course, with its questions, its class and their records at hand."""

from functools import cached_property
from pathlib import Path

import msgspec
import nbformat

from ..assignment.data_file import Form, StudentData, digest, name_digests
from ..assignment.receipt import flat
from ..errors import LecturekitError, check_choice
from .course import Course
from .downloads import Register
from .keys import Solver
from .notebook import Cell, cells_of
from .records import ComputedMarks, DataAndKeys, StoredAssignment, Student, StudentRecord
from .source import questions


class Assignment:
    def __init__(
        self, course: Course, name: str, stored: StoredAssignment, students: list[Student]
    ) -> None:
        self.course = course
        self.name = name
        self.stored = stored
        self.handout = nbformat.from_dict(stored.handout)
        self.cells: list[Cell] = cells_of(self.handout)
        self.given = set(stored.given)
        self.questions = questions(self.handout)
        self.computed = {name: q for name, q in self.questions.items() if q.answer}
        self.points = sum(question.points for question in self.questions.values())
        self.students = students

    @classmethod
    def open(cls, course: Course, name: str) -> "Assignment":
        check_choice("assignment", name, course.assignments())
        stored = course.need(f"{name}/assignment", StoredAssignment)
        listed = set(stored.students)
        return cls(course, name, stored, [s for s in course.roster() if s.id in listed])

    @cached_property
    def solver(self) -> Solver | None:
        source = self.stored.source
        return Solver(nbformat.from_dict(source), self.stored.variation) if source else None

    @cached_property
    def register(self) -> Register:
        return Register(self.students)

    def data_and_keys(self, student_id: str) -> DataAndKeys:
        return self.course.need(f"{self.name}/students/{student_id}", DataAndKeys)

    def record(self, student_id: str) -> StudentRecord:
        found = self.course.load(f"{self.name}/dossiers/{student_id}", StudentRecord)
        return found or StudentRecord()

    def save_record(self, student_id: str, record: StudentRecord) -> None:
        self.course.save(f"{self.name}/dossiers/{student_id}", record)

    def result(self, student_id: str) -> ComputedMarks | None:
        try:
            return self.course.load(f"{self.name}/computed/{student_id}", ComputedMarks)
        except LecturekitError:  # it is damaged, and will be made again
            return None

    def save_result(self, student_id: str, result: ComputedMarks) -> None:
        self.course.save(f"{self.name}/computed/{student_id}", result)

    def current_result(self, student_id: str, record: StudentRecord) -> ComputedMarks | None:
        """None if the work, the keys or the questions have changed since it was made."""
        result = self.result(student_id)
        if not (result and record.submissions):
            return None
        now = self.fingerprint(record, self.data_and_keys(student_id))
        return result if result.fingerprint == now else None

    def fingerprint(self, record: StudentRecord, dealt: DataAndKeys) -> str:
        work = record.submissions[-1].digest
        keys = msgspec.json.encode(dealt).decode()
        return digest(work, work in record.accepted, keys, self.questions_digest)

    @cached_property
    def questions_digest(self) -> str:
        return digest(self.stored.handout, self.stored.models, self.stored.source)

    def kept_notebook(self, student_id: str, work: str) -> Path:
        return self.course.private / self.name / "notebooks" / student_id / f"{work}.ipynb"

    def marker_notebook(self, student_id: str) -> Path:
        return self.course.folder("autograded", self.name, student_id) / f"{self.name}.ipynb"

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
