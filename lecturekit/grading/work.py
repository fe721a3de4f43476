"""Which of a student's cells are their own work, and on which question."""

import re
from collections import defaultdict

from ..assignment.data_file import digest
from .assignment import Assignment
from .notebook import Cell
from .records import ComputedMarks

IDENTITY = re.compile(r"(?m)^(student_id|family_name) *=.*")


def own_cells(assignment: Assignment, submitted: list[Cell]) -> dict[str, list[Cell]]:
    """An added cell goes with the hand-out's cell above it. Past the questions, it is under ""."""
    names = [name for name, question in assignment.questions.items() for _ in question.cells]
    names += [""] * len(assignment.cells)
    # Some editors drop the cells' IDs, and then those that are unchanged are known by their text.
    places = {key: at for at, c in enumerate(assignment.cells) for key in (c.source, c.name)}
    work, question = defaultdict(list), names[0]
    for cell in submitted:
        at = places.get(cell.name, places.get(cell.source))
        if at is not None:
            question = names[at]
        if IDENTITY.sub("", cell.source).strip() and cell.source not in assignment.given:
            work[question].append(cell)
        if at is not None and assignment.cells[at].name in assignment.computed:
            question = names[at + 1]  # the receipt ends a question
    return work


def typed_for(assignment: Assignment, submitted: list[Cell]) -> dict[str, str]:
    work = own_cells(assignment, submitted)
    return {name: "\n".join(cell.source for cell in work[name]) for name in assignment.questions}


def work_digest(result: ComputedMarks, question: str) -> str:
    """What ties a hand mark to the work that it was given for: its text, and what that gave."""
    return digest(result.work.get(question, "").split(), result.saved.get(question))[:16]
