"""Later keys follow from the student's own earlier answers, so that a slip is charged once."""

from collections.abc import Iterator
from dataclasses import replace

from ..assignment.receipt import Value, flat
from ..errors import LecturekitError
from ..exercises.key import CLOSE, WorkedKey
from .assignment import Assignment
from .comparison import WRONG, judge
from .keys import is_decision
from .records import DataAndKeys, Verdict
from .upgrade import keys_without_source

Answers = dict[str, Value]
FOLLOWS = "Right, given your earlier answers."


def follow(
    name: str, values: list[Value], earlier: Answers, dealt: DataAndKeys, assignment: Assignment
) -> Verdict:
    """Right by the dealt key, or by the one that the earlier answers lead to."""
    verdicts = [judge(values, dealt.keys[name])]
    if verdicts[0].status != "wrong":
        return verdicts[0]
    try:
        for key in keys_after(name, earlier, dealt, assignment):
            verdicts.append(judge(values, key))
            if verdicts[-1].status == "right":
                return replace(verdicts[-1], message=FOLLOWS)
    except LecturekitError as error:
        cause = str(error).partition(" It must be")[0]
        return Verdict("error", f"No key could be worked from the earlier answers. {cause}")
    # A mistake is best named on the student's own path.
    named = (
        v
        for v in [*verdicts[1:], verdicts[0]]
        if v.status == "wrong" and v.message not in (WRONG, CLOSE)
    )
    close = (v for v in verdicts if v.message == CLOSE)
    return next(named, next(close, verdicts[0]))


def keys_after(
    name: str, earlier: Answers, dealt: DataAndKeys, assignment: Assignment
) -> Iterator[WorkedKey]:
    if assignment.solver is None:
        yield from keys_without_source(assignment, dealt, name, earlier)
        return
    used = {
        question: value
        for question, value in earlier.items()
        if assignment.solver.is_carried_forward(question)
        and can_be_followed(value, dealt.keys[question])
    }
    tried: list[Answers] = []
    for answers in readings(used, dealt, rounded_too=not is_decision(dealt.keys[name])):
        as_dealt = all([value] == dealt.keys[q].right for q, value in answers.items())
        if not (as_dealt or answers in tried):
            tried.append(answers)
            yield assignment.solver.key_after(name, dealt, answers)


def can_be_followed(value: Value, key: WorkedKey) -> bool:
    """A function isn't at hand, and a number out of all proportion could be a matrix's size."""
    if key.inputs or len(flat(value)) != len(flat(key.right[0])):
        return False
    if isinstance(value, str) or isinstance(key.right[0], str):
        return isinstance(value, str)
    return max(map(abs, flat(value))) <= 1000 * (1 + max(map(abs, flat(key.right[0]))))


def readings(answers: Answers, dealt: DataAndKeys, rounded_too: bool) -> Iterator[Answers]:
    """What the student may have carried forward: all, only the decisions, or a retyped number."""
    yield answers
    yield {name: value for name, value in answers.items() if is_decision(dealt.keys[name])}
    if not rounded_too:
        return
    for name, value in answers.items():
        if isinstance(value, float) and not is_decision(dealt.keys[name]):
            decimals = dealt.keys[name].decimals
            for style in [".3g"] if decimals is None else [f".{decimals}f", f".{decimals + 1}f"]:
                yield answers | {name: float(format(value, style))}
