"""The analysis behind a student's number. Later keys follow from it, so a slip is charged once."""

import re
from collections.abc import Iterator

from ..assignment.receipt import Value, flat
from ..errors import LecturekitError
from ..exercises.key import WorkedKey
from .analyses import Analysis, keys_after
from .assignment import Assignment
from .comparison import has_estimate, is_decision, judge
from .records import DataAndKeys, Verdict
from .solver import Solver
from .upgrade import keys_without_source

FOLLOWS = "Right, given your earlier answers."
UNKNOWN = "That isn't the answer, and none of the usual mistakes leads to it."
NO_KEY = "No key could be worked from the earlier answers."
ESTIMATE_ONLY = "Your estimate is right, but the rest of your answer isn't."
IN_PART = "Your estimate follows from that, but the rest of your answer doesn't."
VARIABLES = re.compile(r"[\[(]?[^\W\d]\w*(, [^\W\d]\w*)*[\])]?")


def follow(
    name: str, values: list[Value], so_far: Analysis, dealt: DataAndKeys, assignment: Assignment
) -> tuple[Verdict, list[str]]:
    """The verdict, and the choices that gave the answer. The fewer slips it needs, the better."""
    as_dealt = judge(values, dealt.keys[name])
    if as_dealt.status != "wrong":
        return as_dealt, []
    in_part = []  # analyses that give the estimate, so that at least its model is followed
    failures: list[LecturekitError] = []
    for slips in range(3):
        named = []  # mistakes that a key knows
        for taken, key in candidates(name, so_far, slips, dealt, assignment, failures):
            verdict = judge(values, key)
            if verdict.status == "right" and slips:
                return Verdict("wrong", " ".join(taken[:slips])), taken
            if verdict.status == "right":
                message = " ".join(["Right.", *taken]) if taken else FOLLOWS
                return Verdict("right", message), taken
            if verdict.message:
                message = " ".join([*taken[:slips], verdict.message])
                named.append((Verdict("wrong", message), taken))
            if slips < 2 and has_estimate(values[0], key):
                said = [*taken[:slips], IN_PART if slips else ESTIMATE_ONLY]
                in_part.append((Verdict("wrong", " ".join(said)), taken))
        if named:
            return named[0]
        if as_dealt.message:
            return as_dealt, []
    if failures:
        return Verdict("error", f"{NO_KEY} {failures[0]}"), []
    return in_part[0] if in_part else (Verdict("wrong", UNKNOWN), [])


def candidates(
    name: str,
    so_far: Analysis,
    slips: int,
    dealt: DataAndKeys,
    assignment: Assignment,
    failures: list[LecturekitError],
) -> Iterator[tuple[list[str], WorkedKey]]:
    """Where the earlier answers lead to no key, the reason goes into `failures`."""
    if (solver := assignment.solver) is None:
        yield from keys_without_source(assignment, dealt, name, so_far.answers)
        return
    answers = {
        question: value
        for question, value in so_far.answers.items()
        if is_used_later(question, solver) and can_be_followed(value, dealt.keys[question])
    }
    # A student may go on from the numbers handed in or from unrounded work, and drop old slips.
    decisions = {q: value for q, value in answers.items() if is_decision(dealt.keys[q])}
    paths = [Analysis(answers, so_far.choices)]
    if slips < 2:
        paths += [Analysis(decisions, so_far.choices[k:]) for k in range(len(so_far.choices) + 1)]
    if not (slips or is_decision(dealt.keys[name])):
        paths += [Analysis(typed, so_far.choices) for typed in retyped(answers, dealt)]
    tried = []
    for path in paths:
        if all([value] == dealt.keys[q].right for q, value in path.answers.items()):
            path = path if path.choices else Analysis()
        if path not in tried:
            tried.append(path)
            try:
                yield from keys_after(solver, name, dealt, path, slips)
            except LecturekitError as failure:
                failures.append(failure)


def is_used_later(name: str, solver: Solver) -> bool:
    """Its answer is a variable, or a list of them, that a later cell mentions."""
    question = solver.computed[name]
    cells = [cell for _, cell in solver.rest]
    later = " ".join(cell["source"] for cell in cells[cells.index(question.cells[-1]) + 1 :])
    shared = set(re.findall(r"\w+", question.answer)) & set(re.findall(r"\w+", later))
    return bool(shared and VARIABLES.fullmatch(question.answer))


def can_be_followed(value: Value, key: WorkedKey) -> bool:
    """A function isn't at hand, and a number out of all proportion could be a matrix's size."""
    if key.inputs or len(flat(value)) != len(flat(key.right[0])):
        return False
    if isinstance(value, str) or isinstance(key.right[0], str):
        return isinstance(value, str)
    return max(map(abs, flat(value))) <= 1000 * (1 + max(map(abs, flat(key.right[0]))))


def retyped(answers: dict[str, Value], dealt: DataAndKeys) -> Iterator[dict[str, Value]]:
    """With one number as it would be copied by hand."""
    for name, value in answers.items():
        if isinstance(value, float):
            decimals = dealt.keys[name].decimals
            for style in [".3g"] if decimals is None else [f".{decimals}f", f".{decimals + 1}f"]:
                yield answers | {name: float(format(value, style))}
