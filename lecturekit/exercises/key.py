"""An exercise's key, and what it says of an answer.

A `Key` is as its author wrote it, and may hold functions. Working it out on some inputs gives a
`WorkedKey`, which holds only values. That is what answers are compared with, and what is stored.
"""

import inspect
import traceback
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from numbers import Real
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np

from ..errors import LecturekitError
from ..models.fit import Fit
from .answers import (
    Allowance,
    Match,
    NotFinite,
    WrongForm,
    is_blank,
    labelled,
    letters,
    match,
    numbers,
)

Inputs = Callable[[np.random.Generator], tuple]
T = TypeVar("T")
TOLERANCE = 0.002
NEARLY = 0.02  # a wrong answer within this share of the right one is called close
TRIALS = 6  # of a function
# A function works from exact inputs. It may round its result, even if a small entry becomes zero.
FOR_FUNCTIONS = Allowance(tolerance=1e-6, loss=1)
BLANK = "Put your answer in place of the three dots, and run the cell again."
NEAR_MISS = "Rounded so far, it could be right or a near miss. Give more digits."
CLOSE = "That is close. Keep more digits as you work, or look for a small slip."
UNKNOWN = "That isn't the answer, and this check can't tell where it went wrong."
SHOWN_AS = {"near miss": "unclear", "close": "wrong"}  # a self-check has one heading for each pair


class Outcome(NamedTuple):
    status: str  # "blank", "unclear", "right", "near miss", "mistake", "close" or "wrong"
    message: str = ""


@dataclass(frozen=True)
class WorkedKey(Generic[T]):
    """Each answer here is a list: of one value, or of a function's result on each input."""

    right: list[T]
    mistakes: dict[str, list[T]]
    inputs: list[list[Any]]
    tolerance: float
    also: list[list[T]] = field(default_factory=list)
    decimals: int | None = None

    def compare(self, given: list[Any], allowance: Allowance) -> Outcome:
        """For a self-check and a graded answer alike."""
        # It is the right answer that says whether "5%" means 5 or 0.05, and not each mistake.
        given = [
            numbers(a, right) if isinstance(a, str) and not isinstance(right, str | Fit) else a
            for a, right in zip(given, map(labelled, self.right), strict=True)
        ]

        def likeness(reference: list[T], allowance: Allowance = allowance) -> Match:
            pairs = zip(given, map(labelled, reference), strict=True)
            return min(match(a, b, allowance) for a, b in pairs)

        known = {message: likeness(mistake) for message, mistake in self.mistakes.items()}
        nearest = max(known, key=lambda message: known[message], default="")
        to_wrong = known.get(nearest, Match.NO)
        to_right = max(map(likeness, [self.right, *self.also]))
        if to_right > to_wrong:
            return Outcome("right")
        if to_wrong > to_right:
            return Outcome("mistake", nearest)
        if to_right:
            return Outcome("near miss", NEAR_MISS)
        generous = replace(allowance, tolerance=NEARLY, loss=1)
        if allowance.tolerance and likeness(self.right, generous):
            return Outcome("close", CLOSE)
        return Outcome("wrong", UNKNOWN)


@dataclass(frozen=True)
class Key:
    right: Any
    mistakes: dict[str, Any]
    inputs: Inputs | None = None
    tolerance: float = TOLERANCE
    also: Sequence[Any] = ()
    decimals: int | None = None

    def __post_init__(self) -> None:
        if callable(self.right) != (self.inputs is not None):
            raise LecturekitError(
                "A function needs inputs to be tried on, and only a function does."
            )

    def __repr__(self) -> str:
        return "<a key>"  # so that no traceback or variable viewer shows the answer

    def judge(self, answer: Any) -> Outcome:
        """What a self-check says."""
        status, message = self.compare(answer)
        return Outcome(SHOWN_AS.get(status, status), message)

    def compare(self, answer: Any) -> Outcome:
        allowance = FOR_FUNCTIONS if self.inputs else Allowance(self.tolerance)
        allowance = replace(allowance, decimals=self.decimals)
        try:
            given = self.values(answer)
            if any(map(is_blank, given)):
                return Outcome("blank", BLANK)
            worked = self.worked(self.values, [])
            status, message = worked.compare(given, allowance)
        except WrongForm as problem:
            return Outcome("unclear", str(problem))
        if status not in ("close", "wrong"):
            return Outcome(status, message)

        if isinstance(answer, float) and np.isnan(answer):
            message = "Your answer is nan, which means that a step before it went wrong."
        elif isinstance(self.right, str):
            message = partly_right(letters(answer), letters(self.right)) or message
        elif self.inputs:
            pairs = zip(given, map(labelled, worked.right), strict=True)
            matches = [match(a, b, allowance) for a, b in pairs]
            if any(matches):
                failed = self.trials()[matches.index(Match.NO)]
                where = circumstances(answer, failed) or " on all of them"
                message = f"Your function is right on some inputs, but not{where}."
        return Outcome(status, message)

    def worked(self, values: Callable[[Any], list[T]], inputs: list[list[Any]]) -> WorkedKey[T]:
        """With each answer turned into its `values`."""
        key = WorkedKey(values(self.right), {}, inputs, self.tolerance, [], self.decimals)
        # On some data, another method or a mistake gives no number, so nobody can hand it in.
        for answer in self.also:
            with suppress(NotFinite):
                key.also.append(values(answer))
        for message, answer in self.mistakes.items():
            with suppress(NotFinite):
                key.mistakes[message] = values(answer)
        return key

    def trials(self) -> list[tuple]:
        """Made afresh each time, since a function may alter its arguments."""
        assert self.inputs
        return [self.inputs(np.random.default_rng(seed)) for seed in range(TRIALS)]

    def values(self, answer: Any) -> list[Any]:
        """The answer itself or, for a function, what it returns on each trial."""
        if self.inputs is None or is_blank(answer):
            return [answer]
        if not callable(answer):
            raise WrongForm("This asks for a function. Pass its name, with no brackets after it.")
        return [call(answer, arguments) for arguments in self.trials()]


def partly_right(chosen: set[str], right: set[str]) -> str:
    if len(right) == 1:
        return "Only one option is right. Choose one." if len(chosen) > 1 else ""
    if chosen < right:
        return "That is right as far as it goes, but there is more to choose."
    return "Part of that is right, but not all of it." if chosen & right else ""


def call(function: Callable[..., Any], arguments: tuple) -> Any:
    try:
        with np.errstate(all="ignore"):
            result = function(*arguments)
    except Exception as error:
        if len(arguments) == 1 and np.ndim(arguments[0]) == 1:
            with suppress(Exception):  # it may be written for one number at a time, with `math`
                return np.array([function(value) for value in arguments[0]])
        frames = traceback.extract_tb(error.__traceback__)[1:]  # past this frame, into theirs
        line = f"\nin the line: {frames[0].line}" if frames and frames[0].line else ""
        raised = f"raised {type(error).__name__}{circumstances(function, arguments)}"
        raise WrongForm(f"Your function {raised}: {error}{line}") from None
    if result is None:
        when = circumstances(function, arguments)
        raise WrongForm(f"Your function returns nothing{when}. End it with `return`.")
    return result


def circumstances(function: Callable[..., Any], arguments: tuple) -> str:
    """The arguments that are single numbers, under the student's own names: " when lam = 0"."""
    try:
        named = inspect.signature(function).bind(*arguments).arguments
    except (TypeError, ValueError):
        return ""
    said = [f"{name} = {float(x):.3g}" for name, x in named.items() if isinstance(x, Real)]
    return " when " + " and ".join(said) if said else ""
