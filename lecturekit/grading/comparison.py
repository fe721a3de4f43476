"""One answer held against one key."""

from ..assignment.data_file import digest
from ..assignment.receipt import Value, flat
from ..assignment.report import DIGITS
from ..exercises.answers import Allowance, WrongForm
from ..exercises.key import WorkedKey
from .records import Verdict

RIGHT, WRONG = "Right.", "That isn't the answer."


def judge(values: list[Value], key: WorkedKey) -> Verdict:
    if len(values) != len(key.right):
        return Verdict("error", "Its receipt has the wrong number of lines.")

    try:
        status, message = key.compare(values, Allowance(key.tolerance, DIGITS, key.decimals))
    except WrongForm as problem:
        return Verdict("error", str(problem))
    # With all the digits that were asked for, it is the right answer, whatever else it may be too.
    if status in ("right", "near miss"):
        return Verdict("right", RIGHT)
    return Verdict("wrong", WRONG if status == "wrong" else message)


def key_digest(key: WorkedKey) -> str:
    entries = [entry for value in key.right for entry in flat(value)]
    return digest([x if isinstance(x, str) else f"{x:.5g}" for x in entries])[:10]
