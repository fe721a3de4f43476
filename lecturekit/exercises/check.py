"""Feedback on an exercise, which names a known mistake; and its hint and solution, if asked for."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from pathlib import Path
from typing import Any

from ..display import plain_html
from ..errors import LecturekitError
from . import keyfile, log
from .folder import working_folder
from .key import TOLERANCE, Inputs, Key
from .log import VERDICTS

KEYS: dict[str, Key] = {}  # those that a notebook has set for itself


@dataclass(frozen=True, repr=False)
class Feedback:
    name: str
    status: str  # one of VERDICTS
    message: str = ""
    note: str = ""  # where to find help

    def __repr__(self) -> str:
        verdict = f"Exercise {self.name}. {VERDICTS[self.status][0]} {self.message}".strip()
        return f"{verdict}\n{self.note}".strip()

    def _repr_html_(self) -> str:
        verdict, colour = VERDICTS[self.status]
        style = f"border-left: 4px solid {colour}; padding: 0.3em 0.7em; white-space: pre-wrap"
        note = f'\n<span style="opacity: 0.75">{escape(self.note)}</span>' if self.note else ""
        words = f"<b>{verdict}</b> {escape(self.message)}{note}"
        return plain_html(f'<div style="{style}">{words}</div>')


@dataclass(frozen=True, repr=False)
class Help:
    """A notebook shows this with its mathematics."""

    title: str
    text: str

    def __repr__(self) -> str:
        return f"{self.title}\n\n{self.text}"

    def _repr_markdown_(self) -> str:
        return f"**{self.title}**\n\n{self.text}"


def exercise(
    name: str,
    right: Any,
    mistakes: dict[str, Any] | None = None,
    inputs: Inputs | None = None,
    tolerance: float = TOLERANCE,
    also: Sequence[Any] = (),
    decimals: int | None = None,
) -> None:
    """In a notebook of your own, set the key that lk.check(name, ...) uses.

    Parameters
    ----------
    name : str
        The exercise's number, or the question's name.
    right
        A number, array, table, fit, choice of letters or function.
    mistakes : dict, optional
        From a message to the answer that a known mistake gives.
    inputs : function, optional
        For a function, what makes its arguments from a random generator.
    tolerance : float
        The relative error allowed on top of rounding, for work from printed figures.
    also : list
        What other sound methods give.
    decimals : int, optional
        How many are enough, for a number that may be near zero.

    Returns
    -------
    None

    References
    ----------
    docs/contributing.md.

    Examples
    --------
    >>> lk.exercise("1", 2 / 3, {"You divided by n.": 2 / 4})
    >>> lk.check("1", 0.5)
    Exercise 1. Not yet. You divided by n.
    """
    KEYS[str(name)] = Key(right, dict(mistakes or {}), inputs, tolerance, also, decimals)


def check(name: str, answer: Any = ..., *more: Any) -> Feedback:
    """Feedback on your answer to an exercise, shown when this is a cell's last line.

    Parameters
    ----------
    name : str
        The exercise's number, such as "8.1".
    answer, more
        Numbers, the letters of a choice, a fit or a function.

    Returns
    -------
    Feedback
        Which names your mistake, if it is a known one.

    References
    ----------
    Lesson 0, and docs/student.md.

    Examples
    --------
    >>> lk.check("9.1", 14).message
    'That is the plain mean, which trusts the three laboratories equally.'
    """
    name = str(name)
    folder = working_folder()
    text = None
    try:
        text = None if name in KEYS else key_text(name, folder)
        key = keyfile.key_of(text) if text else KEYS[name]
    except LecturekitError as problem:
        return Feedback(name, "unclear", str(problem))
    status, message = key.judge((answer, *more) if more else answer)
    notes = [offer(text, status) if text else ""]
    if status in log.LOGGED:
        notes.append(log.record(folder, name, log.LOGGED[status]))
        if text and not folder:
            notes.append("This isn't a working folder, so no progress is kept.")
    return Feedback(name, status, message, " ".join(notes).strip())


def offer(text: keyfile.KeyText, status: str) -> str:
    hint = f'lk.hint("{text.name}")'
    solution = f'lk.solution("{text.name}")'
    if status == "right":
        return f"To see our way, and what the answer means, run {solution}."
    if not text.hint:
        return f"If you are stuck, run {solution}."
    return f"If you are stuck, run {hint}, and as a last resort {solution}."


def hint(name: str) -> Help:
    """A nudge towards the answer to an exercise.

    Parameters
    ----------
    name : str
        The exercise's number, such as "8.1".

    Returns
    -------
    Help
        Which is shown when this is a cell's last line.

    References
    ----------
    Lesson 0, and docs/student.md.
    """
    folder = working_folder()
    text = key_text(str(name), folder)
    log.record(folder, text.name, "hint")
    return Help(f"Hint for exercise {text.name}", text.hint or "This exercise has no hint.")


def solution(name: str) -> Help:
    """The worked solution of an exercise. lk.progress notes if you saw it before you had solved it.

    Parameters
    ----------
    name : str
        The exercise's number, such as "8.1".

    Returns
    -------
    Help
        Which is shown when this is a cell's last line.

    References
    ----------
    Lesson 0, and docs/student.md.
    """
    folder = working_folder()
    text = key_text(str(name), folder)
    log.record(folder, text.name, "solution")
    return Help(f"Solution to exercise {text.name}", text.solution)


def key_text(name: str, folder: Path | None) -> keyfile.KeyText:
    if name in KEYS:
        raise LecturekitError(
            f"This notebook sets its own key for exercise {name}, so look there for any help."
        )
    if text := keyfile.find(name, folder):
        return text
    lesson = re.search(r"\b\d\d?\b", name)
    if lesson and (others := keyfile.of_lesson(lesson[0], folder)):
        raise LecturekitError(f"There is no key for {name!r}. That lesson has {', '.join(others)}.")
    raise LecturekitError(
        f"There is no key for an exercise called {name!r} in the folder keys. "
        'Give its number in quotes, as in "8.1". '
        "If this notebook sets the key itself, with lk.exercise, run that cell first."
    )
