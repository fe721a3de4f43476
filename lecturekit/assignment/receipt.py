"""A receipt: an answer as plain text, which the student reads and any editor saves.

Receipt for q4
  answer: {"lower": 92.03127716, "upper": 124.4712055}
  hand-out: weights 3fa2c1
  data: 91be07d4c2
  code: 1a2b3c 4d5e6f
  made: 2027-03-01 14:02:11.250 UTC
"""

import json
import re
from contextlib import suppress
from dataclasses import dataclass, field
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd

from ..exercises.answers import NotFinite, WrongForm, letters, numbers

Value = str | int | float | list[int | float] | dict[str, int | float]
MAX_LENGTH = 200_000  # characters
UNANSWERED = "Not answered."
RECEIPT = re.compile(r"^Receipt for ([\w-]+)$((?:\n  .*)*+)", re.MULTILINE)
PERCENTAGE = re.compile(r"-?\d{1,12}(\.\d{1,18})?%")


@dataclass(frozen=True, repr=False)
class Receipt:
    question: str
    values: list[Value] = field(default_factory=list)  # one, or a function's result on each input
    problem: str = ""  # why there are none
    warning: str = ""
    handout: str = ""
    data: str = ""  # a digest of the student's table
    inputs: str = ""  # likewise, of what a function was tried on
    code: list[str] = field(default_factory=list)  # and of each cell that the answer came from
    made: str = ""  # of two receipts for one question, the later counts

    @property
    def is_blank(self) -> bool:
        return self.problem == UNANSWERED

    @property
    def summary(self) -> str:
        """Its line in the list of what will be marked."""
        said = self.problem or ("your function" if self.inputs else short(self.values[0]))
        return f"{self.question}: {said}"

    def __repr__(self) -> str:
        if not self.data:  # as when an instructor tries out the source
            said = self.problem or short(self.values[0], digits=4)
            return f"{self.question}: {said}\nThere is no receipt until lk.my_data has been run."
        kind = "returned" if self.inputs else "answer"
        lines = [(kind, json.dumps(value)) for value in self.values]
        lines += [("problem", " ".join(self.problem.split())), ("warning", self.warning)]
        lines += [("hand-out", self.handout), ("data", self.data), ("inputs", self.inputs)]
        lines += [("code", " ".join(self.code)), ("made", self.made)]
        body = (f"\n  {label}: {text}" for label, text in lines if text)
        return f"Receipt for {self.question}{''.join(body)}"


def read_receipt(question: str, body: str) -> Receipt:
    """Anyone could have typed it, so it is read as numbers and letters, and never as code."""
    if len(body) > MAX_LENGTH:
        raise WrongForm(f"Its receipt is longer than {MAX_LENGTH:,} characters.")
    lines = [line.strip().partition(": ") for line in body.split("\n")]
    said = {label: text for label, _, text in lines}
    try:
        values = [json.loads(text) for label, _, text in lines if label in ("answer", "returned")]
        sound = all(map(is_value, values)) and bool(values) != ("problem" in said)
    except (ValueError, RecursionError):
        sound = False
    if not sound or "data" not in said:
        raise WrongForm("Its receipt is damaged.")
    return Receipt(
        question,
        values,
        problem=said.get("problem", "")[:500],
        handout=said.get("hand-out", "")[:100],
        data=said["data"],
        inputs=said.get("inputs", ""),
        code=said.get("code", "").split(),
        made=said.get("made", ""),
    )


def is_value(value: Any) -> bool:
    if isinstance(value, str):
        return bool(re.fullmatch("[a-f]{1,6}", value) or PERCENTAGE.fullmatch(value))
    if isinstance(value, dict):
        value = list(value.values())
    entries = value if isinstance(value, list) else [value]
    return bool(entries) and all(type(x) in (int, float) and abs(x) < 1e300 for x in entries)


def plain(answer: Any, size: int | None = None, options: str = "") -> Value:
    """An answer as a receipt holds it: letters, a number, or numbers with any labels they have."""
    if options:
        if not (chosen := letters(answer)) <= set(options):
            raise WrongForm(f"The options are {', '.join(options)}.")
        return "".join(sorted(chosen))
    if isinstance(answer, Integral) and size in (1, None):
        return int(answer)
    if isinstance(answer, str) and size == 1 and PERCENTAGE.fullmatch(answer.strip()):
        return answer.strip()  # only the key can tell whether 5% is 5 or 0.05

    if isinstance(answer, dict):
        answer = pd.Series(answer)
    if isinstance(answer, pd.DataFrame):
        answer = answer.squeeze()
    labels = [str(label) for label in answer.index] if isinstance(answer, pd.Series) else []
    are_whole = False
    with suppress(TypeError, ValueError):
        entries = np.hstack(answer) if isinstance(answer, list | tuple) else np.asarray(answer)
        are_whole = entries.dtype.kind in "iu"
        if size is None:  # any shape will do, and a matrix is read row by row
            answer = np.ravel(entries.astype(float))
    size = size or getattr(answer, "size", 1)
    exact = numbers(answer, np.zeros(size if size != 1 else ()))
    values = [int(value) if are_whole else float(f"{value:.10g}") for value in exact.flat]
    if not is_value(values):
        raise NotFinite("This holds a missing or infinite value.")
    if size == 1:
        return values[0]
    if len(set(labels)) == size and labels != list(map(str, range(size))):
        return dict(zip(labels, values, strict=True))
    return values


def flat(value: Value) -> list[Any]:
    if isinstance(value, dict):
        return list(value.values())
    return value if isinstance(value, list) else [value]


def short(value: Value, digits: int = 6) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{label} {x:.{digits}g}" for label, x in value.items())
    return ", ".join(f"{x:.{digits}g}" if isinstance(x, float) else str(x) for x in flat(value))
