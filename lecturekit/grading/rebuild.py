"""A submission put back into the hand-out's shape, whatever was done to its cells."""

import re
from dataclasses import replace

from nbgrader.utils import is_locked, is_solution

from .assignment import Assignment
from .notebook import Cell
from .source import is_written

IDENTITY = re.compile(r"(?m)^(student_id|family_name) *=.*")


def rebuild(assignment: Assignment, submitted: list[Cell]) -> list[Cell]:
    """The hand-out's cells in their order, with the student's answers and added cells.

    This is for people to read. It is never what is run.
    """
    ours = {cell.name: cell for cell in assignment.cells}
    by_source = {cell.source: cell.name for cell in ours.values()}
    theirs: dict[str, list[Cell]] = {name: [] for name in ["", *ours]}
    anchor, seen = "", set()
    for cell in submitted:  # an added cell stays with the hand-out's cell that came before it
        name = cell.name if cell.name in ours else by_source.get(cell.source, "")
        anchor = name or anchor
        seen.add(name)
        if IDENTITY.sub("", cell.source).strip() and cell.source not in assignment.given:
            theirs[anchor].append(replace(cell, name=name))

    rebuilt = theirs[""]
    for original, (name, cell) in zip(assignment.handout.cells, ours.items(), strict=True):
        fixed = is_locked(original) and not is_written(original)
        found = [c for c in theirs[name] if not (fixed and c.name and c.is_code)]
        # The instructor's own text stays as it is, with any rewriting of it shown after it.
        editable = is_written(original) or (cell.is_code and not fixed)
        own = [c for c in found if c.name and (c.is_code == cell.is_code or is_written(original))]
        main = own[0] if own and editable else None
        lost = is_solution(original) and name not in seen
        if lost and not rebuilt[-1].name and rebuilt[-1].is_code == cell.is_code:
            found.insert(0, main := rebuilt.pop())  # it stands where the answer's cell was
        at = found.index(main) if main else 0
        added = [replace(c, name="") for c in found if c is not main]
        kept = replace(cell, source=main.source, output=main.output) if main else cell
        rebuilt += [*added[:at], kept, *added[at:]]
    return rebuilt


def work_on_questions(assignment: Assignment, rebuilt: list[Cell]) -> dict[str, str]:
    """For each question, what the student typed since the question before it."""
    work, since, open_question = dict.fromkeys(assignment.questions, ""), [], ""
    for cell in rebuilt:
        if cell.name:
            open_question = ""
        text = "" if cell.source in assignment.given else cell.source + "\n"
        if open_question:  # a cell added under a written answer is part of it
            work[open_question] += text
        else:
            since.append(text)
        if cell.name in assignment.questions:
            work[cell.name], since = "".join(since), []
            open_question = "" if cell.name in assignment.computed else cell.name
    elsewhere = "\n".join(cell.source for cell in rebuilt if not (cell.name or cell.is_code))
    return {
        name: text or ("" if name in assignment.computed else elsewhere)
        for name, text in work.items()
    }
