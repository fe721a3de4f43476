"""One answer held against one key, and put into words."""

from dataclasses import replace

import pandas as pd

from ..assignment.data_file import digest
from ..assignment.receipt import Value, flat, short
from ..assignment.report import DIGITS
from ..display import IN_WORDS
from ..exercises.answers import Allowance, WrongForm, by_label, match
from ..exercises.key import WorkedKey
from .records import Verdict
from .source import Question
from .variation import OPTION

TOO_FEW = "Your answer is rounded too far: the hand-out asks for three significant digits or more."
WORDS = IN_WORDS | {"lower": "lower end", "upper": "upper end", "margin": "half-width"}


def judge(values: list[Value], key: WorkedKey) -> Verdict:
    """A wrong answer has a message only if the key can say what went wrong."""
    if len(values) != len(key.right):
        return Verdict("error", "Its receipt has the wrong number of lines.")

    def in_order(answer: list[Value]) -> list[Value]:
        """Without their labels, which would take most of the time in a search."""
        pairs = zip(answer, key.right, strict=True)
        return [flat(arranged(a, right)) if isinstance(right, dict) else a for a, right in pairs]

    given = in_order(values)
    sound = replace(key, right=in_order(key.right), also=[*map(in_order, key.also)], mistakes={})
    whole = replace(sound, mistakes={said: in_order(m) for said, m in key.mistakes.items()})
    try:
        status, message = whole.compare(given, Allowance(key.tolerance, DIGITS, key.decimals))
    except WrongForm as problem:
        return Verdict("error", str(problem))
    # With all the digits that were asked for, it is the right answer, whatever else it may be too.
    if status in ("right", "near miss"):
        return Verdict("right", "Right.")
    if status == "mistake":
        return Verdict("wrong", message)
    is_coarse = sound.compare(given, Allowance(key.tolerance)).status == "right"
    return Verdict("wrong", TOO_FEW if is_coarse else "")


def has_estimate(value: Value, key: WorkedKey) -> bool:
    """Its number under that label is the key's, whatever the others are."""
    right = key.right[0]
    if not isinstance(right, dict) or "estimate" not in right or len(flat(value)) != len(right):
        return False
    estimate = flat(arranged(value, right))[list(right).index("estimate")]
    return bool(match(estimate, right["estimate"], Allowance(key.tolerance, DIGITS, key.decimals)))


def arranged(value: Value, right: Value) -> Value:
    """Under the key's labels, if it has any, and with an interval's lower end the lower."""
    if not isinstance(right, dict) or len(flat(value)) != len(right):
        return value
    entries = flat(value)
    if isinstance(value, dict) and list(value) != list(right):
        entries = by_label(pd.Series(value), pd.Series(right)).tolist()
    value = dict(zip(right, entries, strict=True))
    if "lower" in right and "upper" in right:
        value["lower"], value["upper"] = sorted([value["lower"], value["upper"]])
    return value


def in_words(values: list[Value], key: WorkedKey, question: Question) -> str:
    value = values[0]
    if key.inputs:
        return f"a function that gives {short(flat(value)[:4], 4)} on the first test"
    if isinstance(value, dict):
        value = {WORDS.get(label, label): number for label, number in value.items()}
    chosen = [f"{k}. {text}" for k, text in OPTION.findall(question.prompt) if k in str(value)]
    return " ".join(chosen) if chosen and isinstance(value, str) else short(value, 5)[:200]


def is_decision(key: WorkedKey) -> bool:
    return not key.inputs and isinstance(key.right[0], str | int)


def key_digest(key: WorkedKey) -> str:
    entries = [entry for value in key.right for entry in flat(value)]
    return digest([x if isinstance(x, str) else f"{x:.5g}" for x in entries])[:10]
