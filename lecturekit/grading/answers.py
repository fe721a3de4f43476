"""What a notebook hands in: for each question its receipt, or the reason why there is none."""

import re
from dataclasses import dataclass

from ..assignment.data_file import Form, StudentData
from ..assignment.history import cell_digest, names_set
from ..assignment.receipt import UNANSWERED, Receipt, read_receipt
from ..exercises.answers import WrongForm
from .assignment import Assignment
from .notebook import Cell
from .source import Question

CHANGED = "Its code has changed since its receipt was made. The receipt was marked."
UNLISTED = "The last cell lists another answer, since it was run before or after a change."


@dataclass(frozen=True)
class Answer:
    receipt: Receipt | None = None
    lack: str = ""  # why the notebook must be run for one
    note: str = ""  # for the instructor


class Receipts:
    """Those in one notebook."""

    def __init__(self, cells: list[Cell], assignment: Assignment) -> None:
        code = [cell for cell in cells if cell.is_code]
        self.digests = {cell_digest(cell.source) for cell in code}
        self.own = [cell.source for cell in code if cell.source not in assignment.given]
        self.damage: dict[str, str] = {}
        self.listed = ""  # what lk.ready said would be marked
        ranked, is_below = [], False
        for cell in code:
            for question, lines in cell.output.receipts:
                try:
                    receipt = read_receipt(question, lines)
                except WrongForm as problem:
                    self.damage[question] = str(problem)
                    continue
                # Below the last cell, it is only a trial, unless that cell has listed it.
                is_meant = not is_below or self.lists(receipt)
                ranked.append(((bool(receipt.values), is_meant, receipt.made), receipt))
            if "lk.ready(" in cell.source:
                self.listed, is_below = cell.output.text, True
        self.all = [receipt for _, receipt in sorted(ranked, key=lambda pair: pair[0])]

    def lists(self, receipt: Receipt) -> bool:
        """As a whole, since "q4: 1.2" is also how "q4: 1.234" begins."""
        return bool(re.search(rf"{re.escape(receipt.summary)}\.?(\s|$)", self.listed))

    def last(self, name: str) -> Receipt | None:
        """The one that counts."""
        return {receipt.question: receipt for receipt in self.all if receipt.data}.get(name)

    def answer(self, question: Question, entry: StudentData) -> Answer:
        name, receipt = question.name, self.last(question.name)
        if receipt is None:
            mentions = set(re.findall(r"\w+", " ".join(self.own))) & {question.answer, name}
            is_blank = any(question.answer in names_set(c["source"]) for c in question.cells)
            if is_blank and not mentions:
                return Answer(Receipt(name, problem=UNANSWERED))
            damage = self.damage.get(name, "")
            return Answer(lack=damage or "It has no receipt.", note=damage)
        if not receipt.values:
            setters = {cell_digest(code) for code in self.own if question.answer in names_set(code)}
            if setters - set(receipt.code):
                return Answer(lack="It was answered after its receipt was made.")
            return Answer(receipt)
        if receipt.inputs != entry.forms.get(name, Form()).inputs_digest:
            return Answer(lack="Its receipt was made with an earlier data file.")
        if not set(receipt.code) <= self.digests:
            return Answer(receipt, note=CHANGED)
        is_listed = not self.listed or self.lists(receipt)
        return Answer(receipt, note="" if is_listed else UNLISTED)
