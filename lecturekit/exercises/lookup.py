"""A key as a table of verdicts, for a page that has no Python to compare answers with."""

import math
from itertools import combinations
from numbers import Real
from typing import Any

from .answers import BLANK_TEXT, EXACT, OVER_ZERO, RESPELT, TYPED, WITH_COMMA, per_cent
from .key import NEARLY, Key, Outcome

BLANK = Outcome("blank")  # with no message, since a page has no dots to replace


def table_for(key: Key, options: str) -> dict[str, Any] | None:
    """Only a choice among `options`, or one number, can be looked up."""
    if isinstance(key.right, str) and options:
        sizes = range(1, len(options) + 1)
        choices = ["".join(chosen) for size in sizes for chosen in combinations(options, size)]
        verdicts = {choice: key.judge(choice) for choice in choices}
        verdicts[""] = BLANK
        return {"options": options, "several": len(key.right) > 1, "choices": verdicts}
    if isinstance(key.right, Real):
        return number_table(key)
    return None


def number_table(key: Key) -> dict[str, Any]:
    """A verdict holds from one edge of a tolerance to the next, except at rounded values."""
    known = [float(value) for value in [key.right, *key.also, *key.mistakes.values()]]
    shares = [sign * share for share in (EXACT + 1e-10, key.tolerance, NEARLY) for sign in (-1, 1)]
    edges = sorted({value * (1 + share) for value in known for share in shares})
    # A point that is far from round stands for each stretch between edges, and for the two ends.
    reach = 1 + edges[-1] - edges[0]
    ends = [edges[0] - reach, *edges, edges[-1] + reach]
    between = [key.judge(a + (b - a) / math.e) for a, b in zip(ends, ends[1:], strict=False)]

    def usual(value: float) -> Outcome:
        return between[sum(edge < value for edge in edges)]

    rounded = {0.0, *(float(f"{edge:.12g}") for edge in edges)}
    rounded |= {near for value in known if value for near in roundings(value)}
    points = [[x, verdict] for x in sorted(rounded) if (verdict := key.judge(x)) != usual(x)]
    unread = key.judge("?")
    return {
        "edges": edges,
        "between": between,
        "points": points,
        "respelt": RESPELT,
        "patterns": [[BLANK_TEXT, BLANK], [WITH_COMMA, key.judge("0,5")], [OVER_ZERO, unread]],
        "typed": TYPED,
        "perCent": per_cent(key.right),
        "unread": unread,
    }


def roundings(value: float) -> list[float]:
    """Up and down, at every place from the one before its first digit."""
    first = math.floor(math.log10(abs(value)))
    return [
        float(f"{way(value / 10.0**place)}e{place}")
        for place in range(first + 1, first - 12, -1)
        for way in (math.floor, math.ceil)
    ]
