"""Each question's rubric: the assignment's own items, until a marker has used or changed them."""

import re
import secrets

from ..errors import LecturekitError
from .assignment import Assignment
from .records import RubricItem

Rubric = dict[str, dict[str, RubricItem]]  # by question, and then by each item's key
NUMBER = r"[-+−]?(?:\d{1,4}(?:[.,]\d*)?|[.,]\d+)"
# As in Markdown, an item goes on until a blank line or the next bullet.
ITEM = re.compile(rf"(?m)^[-*+] +\(({NUMBER})(?: points?)?\) +(.+(?:\n(?! *[-*+] ).*\S.*)*)")
OVERTAKEN = "Not saved: someone else has changed this item since it was shown. Reload the page."


def read_rubric(assignment: Assignment) -> Rubric:
    rubric = {}
    for name, question in assignment.questions.items():
        listed = ITEM.findall(assignment.stored.models.get(name, ""))
        items = [RubricItem(typed_number(p), " ".join(words.split())) for p, words in listed]
        if not (items or question.answer):  # or an item that takes a point off would leave none
            items = [RubricItem(question.points, "Full marks.")]
        rubric[name] = {str(k): item for k, item in enumerate(items)}
    return rubric | (assignment.course.load(f"{assignment.name}/rubric", Rubric) or {})


def keep_items(assignment: Assignment, question: str, items: dict[str, RubricItem]) -> None:
    """From now on the source can't change them, which would move the ticks to other items."""
    kept = assignment.course.load(f"{assignment.name}/rubric", Rubric) or {}
    assignment.course.save(f"{assignment.name}/rubric", kept | {question: items})


def change_item(
    assignment: Assignment, question: str, key: str, points: str, words: str, version: str
) -> str:
    """An item with no key is new, and one with no words goes. Every paper that has it changes.

    An item's version is its repr. This takes the one that was shown, and returns the new one.
    """
    with assignment.course.changing():
        items = read_rubric(assignment)[question]
        if version != repr(items.get(key)):
            raise LecturekitError(OVERTAKEN)
        if words:
            items[key or secrets.token_hex(4)] = RubricItem(typed_number(points), words)
        else:
            items.pop(key, None)
        keep_items(assignment, question, items)
    return repr(items.get(key))


def typed_number(text: str) -> float:
    if not re.fullmatch(NUMBER, text):
        raise LecturekitError(f"{text!r} isn't a number of points. Type it as 2, 2.5 or 2,5.")
    return float(text.replace(",", ".").replace("−", "-"))
