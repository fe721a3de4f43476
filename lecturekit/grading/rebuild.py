"""A submission put back into the hand-out's shape, whatever was done to its cells."""

from collections.abc import Collection
from dataclasses import dataclass, replace

from nbformat import NotebookNode
from nbgrader.utils import is_grade, is_locked, is_solution

from ..exercises.report import TEXT_STUB
from .source import grade_id, is_written


@dataclass(frozen=True)
class Cell:
    name: str  # its ID in the hand-out; empty for one that the student added
    is_code: bool
    source: str


def cells_of(handout: NotebookNode) -> list[Cell]:
    return [Cell(grade_id(c) or c.id, c.cell_type == "code", c.source) for c in handout.cells]


def rebuild(handout: NotebookNode, submitted: list[Cell], given: Collection[str]) -> list[Cell]:
    """The hand-out's cells in their order, with the student's answers and added cells.

    `given` has the text of every cell in every version of the hand-out.
    """
    ours = {cell.name: cell for cell in cells_of(handout)}
    by_source = {cell.source: cell.name for cell in ours.values()}
    theirs: dict[str, list[Cell]] = {name: [] for name in ["", *ours]}
    anchor, seen = "", set()
    for cell in submitted:  # an added cell stays with the hand-out's cell that came before it
        name = cell.name if cell.name in ours else by_source.get(cell.source, "")
        anchor = name or anchor
        seen.add(name)
        if cell.source.strip() and cell.source not in given:
            theirs[anchor].append(replace(cell, name=name))

    rebuilt = theirs[""]
    for original, (name, cell) in zip(handout.cells, ours.items(), strict=True):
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
        rebuilt += [*added[:at], replace(cell, source=main.source) if main else cell, *added[at:]]
    return rebuilt


def work_on_questions(handout: NotebookNode, rebuilt: list[Cell]) -> dict[str, str]:
    """For each question, what the student typed since the question before it."""
    graded = {grade_id(c): is_written(c) for c in handout.cells if is_grade(c)}
    given = {cell.source for cell in cells_of(handout)} | {TEXT_STUB}
    work, since, open_question = dict.fromkeys(graded, ""), [], ""
    for cell in rebuilt:
        if cell.name:
            open_question = ""
        text = "" if cell.source in given or cell.name == "student_id" else cell.source + "\n"
        if open_question:  # a cell added under a written answer is part of it
            work[open_question] += text
        else:
            since.append(text)
        if cell.name in graded:
            work[cell.name], since = "".join(since), []
            open_question = cell.name if graded[cell.name] else ""
    elsewhere = "\n".join(cell.source for cell in rebuilt if not (cell.name or cell.is_code))
    return {name: work[name] or (elsewhere if written else "") for name, written in graded.items()}
