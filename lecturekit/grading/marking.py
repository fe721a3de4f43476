"""One notebook's computed marks. The receipt is the mark; a rerun only supplies a missing one."""

import re
from dataclasses import dataclass, replace

from ..assignment.data_file import StudentData, digest
from ..assignment.receipt import Receipt, short
from .analyses import Analysis
from .answers import Answer, Receipts
from .assignment import Assignment
from .comparison import arranged, in_words, key_digest
from .following import follow
from .notebook import Cell, code_in, typed_id
from .records import ComputedMarks, DataAndKeys, Student, StudentRecord, Verdict
from .rerun import Rerun
from .work import typed_for

ELSEWHERE = (
    "This was done on another hand-out, or other data, than this course gave. If `assign` was "
    "also run in another folder, grade it with that folder as --course."
)


@dataclass(frozen=True)
class ReadNotebook:
    """What can be told from a notebook without running it."""

    student: Student
    record: StudentRecord
    cells: list[Cell]
    dealt: DataAndKeys  # the student's own, unless their use of a classmate's has been accepted
    entry: StudentData
    answers: dict[str, Answer]  # none, if only the instructor can settle it
    notes: list[str]
    saved: dict[str, str]

    @property
    def needs_rerun(self) -> bool:
        return any(answer.lack for answer in self.answers.values())


def read(assignment: Assignment, student: Student) -> ReadNotebook:
    record = assignment.record(student.id)
    work = record.submissions[-1].digest
    cells = assignment.kept_cells(student.id, work)
    receipts, dealt = Receipts(cells, assignment), assignment.data_and_keys(student.id)
    typed = assignment.register.by_id.get(typed_id(cells), student)
    tables = {receipt.data for receipt in receipts.all} - {StudentData(dealt.csv).data_digest}
    stamps = {receipt.handout for receipt in receipts.all}
    stamps.update(re.findall(r"# hand-out ([\w-]+ [0-9a-f]{6})\b", code_in(cells)))
    owners = [typed, *(assignment.by_data.get(table) for table in sorted(tables))]
    lender = next((owner for owner in owners if owner and owner != student), None)
    is_held, notes = True, []
    if stamps - {"", assignment.stored.stamp} or None in owners:
        notes.append(ELSEWHERE)
    elif lender and work not in record.accepted:
        notes.append(
            f"It has the ID or receipts of {lender.id}. To mark it as it stands, pass "
            f"--accept {student.id}; otherwise give the marks by hand."
        )
    else:
        is_held = False
        if lender:
            dealt = assignment.data_and_keys(typed.id)
            notes.append(f"It has the ID or receipts of {lender.id}, and was accepted.")
    entry = assignment.student_data(student, dealt)
    answers = (
        {} if is_held else {n: receipts.answer(q, entry) for n, q in assignment.computed.items()}
    )
    saved = {r.question: digest(r.data, [*map(short, r.values)])[:16] for r in receipts.all}
    return ReadNotebook(student, record, cells, dealt, entry, answers, notes, saved)


def mark(assignment: Assignment, notebook: ReadNotebook, rerun: Rerun | None) -> ComputedMarks:
    """`rerun` is None if none was needed, or there was no sandbox."""
    student, submission = notebook.student, notebook.record.submissions[-1].digest
    work = typed_for(assignment, notebook.cells)
    before = assignment.result(student.id)
    formerly = before.verdicts if before and before.submission == submission else {}
    verdicts, so_far, notes = {}, Analysis(), list(notebook.notes)
    unknown = ""  # the last question whose answer couldn't be had
    for name, answer in notebook.answers.items():
        key = key_digest(notebook.dealt.keys[name])
        former = formerly.get(name, Verdict("pending"))
        receipt = rerun.receipts.last(name) if rerun and answer.lack else answer.receipt
        verdict = verdict_on(receipt, name, so_far, notebook.dealt, assignment)
        if receipt and receipt.is_blank and work[name]:
            variable = assignment.computed[name].answer
            verdict = Verdict("error", f"There is code, but it left no answer in `{variable}`.")
        if answer.lack:
            verdict = after_rerun(verdict, answer, rerun)
        if verdict.status == "pending":
            unknown = name
        elif unknown and verdict.status == "wrong" and verdict.answer:  # or a slip could cost twice
            doubt = f"It doesn't match its key, but it may follow from {unknown}, which is unknown."
            verdict = replace(verdict, status="pending", message=doubt)
        stands = not rerun and former.key == key and former.status != "pending"
        if verdict.status == "pending" and stands:  # an earlier run has settled it
            verdicts[name] = former
            continue
        note = answer.note
        if former.status == "right" and verdict.status == "wrong":
            note = "It was right when it was last graded, and is not by today's key."
        verdicts[name] = replace(verdict, key=key, note=note)
    if rerun and rerun.errors:
        notes.append(f"When it was run, a cell failed: {rerun.errors[0]}")
    return ComputedMarks(
        assignment.fingerprint(notebook.record, assignment.data_and_keys(student.id)),
        submission,
        verdicts,
        work,
        notes,
        notebook.saved,
        stopped_at=rerun.stopped_at if rerun else 0,
        needs_sandbox=not rerun and any(v.status == "pending" for v in verdicts.values()),
    )


def verdict_on(
    receipt: Receipt | None, name: str, so_far: Analysis, dealt: DataAndKeys, assignment: Assignment
) -> Verdict:
    """The answer, and the choices behind it, are added to the analysis so far."""
    if receipt is None:
        return Verdict("error", "No answer was reported.")
    if receipt.problem:
        return Verdict("wrong" if receipt.is_blank else "error", receipt.problem)
    key = dealt.keys[name]
    values = [arranged(value, key.right[0]) for value in receipt.values]
    verdict, taken = follow(name, values, so_far, dealt, assignment)
    so_far.answers[name] = values[0]
    if taken:
        so_far.choices.append(taken)
    return replace(verdict, answer=in_words(values, key, assignment.questions[name]))


def after_rerun(verdict: Verdict, answer: Answer, rerun: Rerun | None) -> Verdict:
    """Points aren't lost to what may be this machine's fault, and an error is always named."""
    if not rerun:
        return Verdict("pending", f"{answer.lack} There was no sandbox to run the notebook in.")
    if verdict.status != "right" and rerun.wanted:
        return Verdict("pending", f"{answer.lack} Running it met with {rerun.wanted}")
    if verdict.status == "error" and rerun.errors:
        return Verdict("error", f"{verdict.message} A cell failed: {rerun.errors[0]}")
    return verdict
