"""One notebook's computed marks, from its own receipts or from those of a second run."""

import re
from dataclasses import dataclass, replace

from ..assignment.data_file import StudentData, digest
from ..assignment.receipt import UNANSWERED, Receipt, Value, short
from .answers import Answer, SubmittedCode
from .assignment import Assignment
from .comparison import key_digest
from .following import follow
from .notebook import Cell, read_cells, typed_id
from .rebuild import rebuild, work_on_questions
from .records import ComputedMarks, DataAndKeys, Student, StudentRecord, Verdict
from .rerun import LACKING, Rerun

NOT_RUN = "There was no sandbox to run the notebook in."
HELD = "Your instructor has yet to look at this."


@dataclass(frozen=True)
class Reading:
    """What can be told from a notebook without running it."""

    student: Student
    record: StudentRecord
    cells: list[Cell]
    dealt: DataAndKeys  # the student's own, unless their use of a classmate's has been accepted
    entry: StudentData
    answers: dict[str, Answer]
    held: str  # why only the instructor can settle it
    notes: list[str]
    saved: dict[str, str]

    @property
    def needs_rerun(self) -> bool:
        return not self.held and any(answer.fault for answer in self.answers.values())


def read(assignment: Assignment, student: Student, record: StudentRecord) -> Reading:
    work = record.submissions[-1].digest
    cells = read_cells(assignment.kept_notebook(student.id, work).read_bytes())
    submitted, dealt = SubmittedCode(cells, assignment), assignment.data_and_keys(student.id)
    held, notes = "", []
    typed = assignment.register.by_id.get(typed_id(cells), student)
    if is_from_elsewhere(submitted, dealt, assignment):
        held = (
            "This was done on another hand-out, or other data, than this course gave. If `assign` "
            "was also run in another folder, grade it with that folder as --course."
        )
    elif lender := classmate_in(submitted, typed, student, dealt, assignment):
        if work in record.accepted:
            dealt = assignment.data_and_keys(typed.id)
            notes.append(f"It has the ID or receipts of {lender.id}, and was accepted.")
        else:
            held = (
                f"It has the ID or receipts of {lender.id}. To mark it as it stands, pass "
                f"--accept {student.id}; otherwise give the marks by hand."
            )
    entry = assignment.student_data(student, dealt)
    answers = {
        name: submitted.answer(question, entry) for name, question in assignment.computed.items()
    }
    saved = {
        r.question: digest(r.data, [*map(short, r.values)])[:16] for _, r in submitted.receipts
    }
    return Reading(student, record, cells, dealt, entry, answers, held, notes, saved)


def is_from_elsewhere(submitted: SubmittedCode, dealt: DataAndKeys, assignment: Assignment) -> bool:
    receipts = [
        receipt for _, receipt in submitted.receipts if receipt.question in assignment.computed
    ]
    code = "\n".join(cell.source for cell in submitted.code)
    stamps = {receipt.handout for receipt in receipts}
    stamps |= set(re.findall(r"# hand-out ([\w-]+ [0-9a-f]{6})\b", code))
    tables = {receipt.data for receipt in receipts} - {StudentData(dealt.csv).data_digest}
    return bool(
        stamps - {"", assignment.stored.stamp} or (tables and tables - assignment.by_data.keys())
    )


def classmate_in(
    submitted: SubmittedCode,
    typed: Student,
    student: Student,
    dealt: DataAndKeys,
    assignment: Assignment,
) -> Student | None:
    if typed != student:
        return typed
    own = StudentData(dealt.csv).data_digest
    tables = (receipt.data for _, receipt in submitted.receipts if receipt.data != own)
    return next(filter(None, (assignment.by_data.get(table) for table in tables)), None)


def mark(
    assignment: Assignment, reading: Reading, rerun: Rerun | None, timeout: float
) -> ComputedMarks:
    """`rerun` is None if none was needed, or there was no sandbox."""
    submission = reading.record.submissions[-1].digest
    work = work_on_questions(assignment, rebuild(assignment, reading.cells))
    before = assignment.result(reading.student.id)
    formerly = before.verdicts if before and before.submission == submission else {}
    verdicts, earlier = {}, dict[str, Value]()
    notes = [*reading.notes, *filter(None, [reading.held])]
    for name, answer in reading.answers.items():
        key, receipt = key_digest(reading.dealt.keys[name]), answer.receipt
        former = formerly.get(name, Verdict("pending", ""))
        if answer.fault:
            receipt = rerun.receipt(name) if rerun else None
        if reading.held:
            verdict = Verdict("pending", HELD)
        elif answer.fault and not rerun:  # an earlier run's verdict stands, if its key does
            stands = former.key == key and former.status != "pending"
            verdict = former if stands else Verdict("pending", f"{answer.fault} {NOT_RUN}")
        else:
            verdict = verdict_on(receipt, name, earlier, reading.dealt, assignment)
            if verdict.message == UNANSWERED and work[name].strip():
                unset = (
                    f"There is code, but it left no answer in `{assignment.computed[name].answer}`."
                )
                verdict = Verdict("error", unset)
            if answer.fault and rerun:
                verdict = after_rerun(verdict, answer, rerun.errors_before(name))
        verdicts[name] = replace(verdict, key=key)
        if receipt and receipt.values:
            earlier[name] = receipt.values[0]
        if answer.is_damaged and rerun:
            notes.append(f"{name}: {answer.fault} The notebook was run again.")
        if former.status == "right" and verdict.status == "wrong":
            notes.append(f"{name} was right when it was last graded, and is not by today's key.")
    if rerun:
        errors = [cell.output.error for cell in rerun.cells if cell.output.error]
        if errors and not any(errors[0] in verdict.message for verdict in verdicts.values()):
            notes.append(f"When it was run again, a cell failed: {errors[0]}")
    return ComputedMarks(
        assignment.fingerprint(reading.record, assignment.data_and_keys(reading.student.id)),
        submission,
        verdicts,
        work,
        notes,
        reading.saved,
        stopped_at=timeout if rerun and rerun.ran_out_of_time else 0,
        needs_sandbox=any(NOT_RUN in verdict.message for verdict in verdicts.values()),
    )


def verdict_on(
    receipt: Receipt | None,
    name: str,
    earlier: dict[str, Value],
    dealt: DataAndKeys,
    assignment: Assignment,
) -> Verdict:
    if receipt is None:
        return Verdict("error", "No answer was reported.")
    if receipt.problem:
        return Verdict("wrong" if receipt.problem == UNANSWERED else "error", receipt.problem)
    verdict = follow(name, receipt.values, earlier, dealt, assignment)
    return replace(verdict, answer="" if receipt.inputs else short(receipt.values[0])[:200])


def after_rerun(verdict: Verdict, answer: Answer, errors: list[str]) -> Verdict:
    """Points aren't lost to what may be this machine's fault, and an error is always named."""
    if verdict.status == "right":
        return verdict
    if lacking := next(filter(LACKING.match, errors), ""):
        return Verdict("pending", f"{answer.fault} When it was run again, a cell failed: {lacking}")
    if verdict.status == "wrong" and verdict.message != UNANSWERED:
        return verdict
    failure = f"A cell failed: {errors[0]}" if errors else verdict.message
    if answer.receipt and answer.receipt.values:  # the student did see an answer
        return Verdict("pending", f"{answer.fault} Running it again gave no answer. {failure}")
    return Verdict("error", failure) if errors and verdict.status == "error" else verdict
