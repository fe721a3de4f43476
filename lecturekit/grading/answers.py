"""What a notebook hands in: for each question its receipt, or the reason why none will do."""

import re
from dataclasses import dataclass

from nbgrader.utils import is_solution

from ..assignment.data_file import Form, StudentData
from ..assignment.history import cell_digest, names_set
from ..assignment.receipt import UNANSWERED, Receipt, read_receipt
from ..exercises.answers import WrongForm
from .assignment import Assignment
from .notebook import Cell
from .source import Question

MISSING, STALE = "It has no receipt.", "Its receipt is older than its code."
OTHER_INPUTS = "Its receipt was made with an earlier data file."


@dataclass(frozen=True)
class Answer:
    receipt: Receipt | None = None
    fault: str = ""  # why the notebook must be run again for it
    is_damaged: bool = False


class SubmittedCode:
    """A notebook's code cells, and the receipts under them."""

    def __init__(self, cells: list[Cell], assignment: Assignment) -> None:
        self.assignment, self.code = assignment, [cell for cell in cells if cell.is_code]
        self.digests = [cell_digest(cell.source) for cell in self.code]
        own = ["" if cell.source in assignment.given else cell.source for cell in self.code]
        self.sets = [names_set(source) for source in own]
        self.words = set(re.findall(r"\w+", " ".join(own)))
        self.receipts: list[tuple[int, Receipt]] = []  # with their places, the latest last
        self.damage: dict[str, str] = {}
        for at, cell in enumerate(self.code):
            for question, lines in dict(cell.output.receipts).items():
                try:
                    self.receipts.append((at, read_receipt(question, lines)))
                except WrongForm as problem:
                    self.damage[question] = str(problem)
        self.receipts.sort(key=lambda placed: placed[1].made)

    def answer(self, question: Question, entry: StudentData) -> Answer:
        own = [
            (at, receipt)
            for at, receipt in self.receipts
            if (receipt.question, receipt.data) == (question.name, entry.data_digest)
        ]
        if not own and question.name in self.damage:
            return Answer(fault=self.damage[question.name], is_damaged=True)
        if not own and self.is_untouched(question):
            return Answer(Receipt(question.name, problem=UNANSWERED))
        if not own:
            return Answer(fault=MISSING)
        current = [receipt for at, receipt in own if self.is_current(receipt, at, question)]
        if not current:
            return Answer(own[-1][1], STALE)
        inputs = entry.forms.get(question.name, Form()).inputs_digest
        if current[-1].values and current[-1].inputs != inputs:
            return Answer(fault=OTHER_INPUTS)
        return Answer(current[-1])

    def is_current(self, receipt: Receipt, at: int, question: Question) -> bool:
        """The cells that it came from are as they were, and no other has since set the answer."""
        ran = set(receipt.code)
        if not ran <= set(self.digests):
            return False
        sources = [i for i, digest in enumerate(self.digests) if digest in ran and i != at]
        between = range(max(sources, default=-1) + 1, at + 1)
        rivals = range(len(self.code)) if receipt.problem == UNANSWERED else between
        return not any(
            question.answer in self.sets[i] and self.digests[i] not in ran for i in rivals
        )

    def is_untouched(self, question: Question) -> bool:
        """The hand-out left a blank for the answer, and the student's code never mentions it."""
        blanks = [names_set(cell.source) for cell in question.cells if is_solution(cell)]
        is_blank = question.answer in set().union(*blanks)
        return is_blank and not self.words & {question.answer, question.name}
