"""Each question's rubric: the assignment's own items, until a marker has used or changed them."""

import re
import secrets

from ..errors import LecturekitError
from .assignment import Assignment
from .records import RubricItem

Rubric = dict[str, dict[str, RubricItem]]  # by question, and then by each item's key
ITEM = re.compile(r"(?m)^[-*] +\((-?\d+\.?\d*)(?: points?)?\) +(.+)")


def read_rubric(assignment: Assignment) -> Rubric:
    rubric = {}
    for name, question in assignment.questions.items():
        listed = ITEM.findall(assignment.stored.models.get(name, ""))
        if not (listed or question.answer):  # or an item that takes a point off would leave none
            listed = [(question.points, "Full marks.")]
        rubric[name] = {str(k): RubricItem(float(p), words) for k, (p, words) in enumerate(listed)}
    return rubric | (assignment.course.load(f"{assignment.name}/rubric", Rubric) or {})


def keep_items(assignment: Assignment, question: str, items: dict[str, RubricItem]) -> None:
    """From now on the source can't change them, which would move the ticks to other items."""
    kept = assignment.course.load(f"{assignment.name}/rubric", Rubric) or {}
    assignment.course.save(f"{assignment.name}/rubric", kept | {question: items})


def change_item(assignment: Assignment, question: str, key: str, points: str, words: str) -> None:
    """An item with no key is new, and one with no words goes. Every paper that has it changes."""
    with assignment.course.changing():
        items = read_rubric(assignment)[question]
        if words:
            items[key or secrets.token_hex(4)] = RubricItem(typed_number(points), words)
        else:
            items.pop(key, None)
        keep_items(assignment, question, items)


def typed_number(text: str) -> float:
    if not re.fullmatch(r"[-+]?(\d{1,4}([.,]\d*)?|[.,]\d+)", text):
        raise LecturekitError(f"{text!r} isn't a number of points. Type it as 2, 2.5 or 2,5.")
    return float(text.replace(",", "."))
