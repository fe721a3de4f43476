"""One version of a question: its own numbers, and the answer and mistakes that they give."""

from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from numbers import Integral, Real
from typing import Any

import numpy as np
import pandas as pd

import lecturekit as lk

from ..key import Key
from .filling import f_table, filled, t_table
from .source import QuestionFile, Text, blamed, fault

TOLERANCE = 0.01  # relative, for work by calculator from three-digit figures
TRIES = 500
LETTERS = "abcdef"
DIGITS = "Give three significant digits."


@dataclass(frozen=True)
class Version:
    """Its texts are Markdown. They are filled in only when wanted, since figures are slow."""

    source: QuestionFile
    variables: dict[str, Any]
    right: Any  # a number, or the right option's words
    mistakes: list[tuple[Any, Text]]
    options: list[str]  # in the order in which they are offered; none if it asks for a number
    tolerance: float

    @cached_property
    def prompt(self) -> str:
        text = filled(self.source.prompt, self.variables, self.source.path, not self.options)
        return text if self.options or isinstance(self.right, Integral) else f"{text}\n\n{DIGITS}"

    @cached_property
    def solution(self) -> str:
        return self.filled(self.source.solution)

    @cached_property
    def feedback(self) -> dict[Any, str]:
        """For each wrong number or option."""
        return {value: " ".join(self.filled(said).split()) for value, said in self.mistakes}

    @property
    def explained(self) -> str:
        """The solution, which for a choice begins by naming it."""
        choice = f"The answer is **{self.as_given(self.right)}**. " if self.options else ""
        return f"{choice}\n\n{self.solution}".strip()

    @property
    def key(self) -> Key:
        mistakes = {said: self.as_given(value) for value, said in self.feedback.items()}
        return Key(self.as_given(self.right), mistakes, tolerance=self.tolerance)

    def finished(self) -> "Version":
        """With every text filled in, so that a fault in one shows now."""
        _ = self.prompt, self.solution, self.feedback
        return self

    def as_given(self, value: Any) -> Any:
        """An option is answered by its letter."""
        return LETTERS[self.options.index(value)] if self.options else value

    def filled(self, text: Text) -> str:
        return filled(text, self.variables, self.source.path)


def version_of(source: QuestionFile, seed: int | list[int]) -> Version:
    """Numbers are drawn again if the file's code refuses them, or a mistake would pass as right."""
    rng = np.random.default_rng(seed)
    for _ in range(TRIES):
        variables = {
            "rng": rng,
            "np": np,
            "pd": pd,
            "lk": lk,
            "t_table": t_table,
            "f_table": f_table,
        }
        is_drawn = False
        with blamed(source.path, 1), suppress(AssertionError):
            exec(source.code, variables)
            is_drawn = True
        if is_drawn and (version := fair_version(source, variables, rng)):
            return version
    raise fault(
        source.path,
        source.mistakes[0][0].line if source.mistakes else 1,
        f"In {TRIES} draws, an assert always failed or two of the answer and its mistakes were too "
        "close. Draw from other ranges, or take that mistake out.",
    )


def fair_version(
    source: QuestionFile, variables: dict[str, Any], rng: np.random.Generator
) -> Version | None:
    right = variables.get("answer")
    kind = str if isinstance(right, str) else Real
    if not isinstance(right, kind):
        raise fault(
            source.path, 1, "Its code must set `answer` to a number, or to an option's text."
        )
    mistakes = []
    for code, said in source.mistakes:
        with blamed(source.path, code.line):
            value = eval(code.words, variables)
        if not isinstance(value, kind):
            raise fault(source.path, code.line, "Make this mistake's value of the answer's kind.")
        mistakes.append((value, said))
    values = [value for value, _ in mistakes]

    if isinstance(right, str):
        if right not in values or not 1 < len(values) <= len(LETTERS):
            mend = f"List 2 to {len(LETTERS)} options under Check, with {right!r} among them."
            raise fault(source.path, source.solution.line, mend)
        wrong = [(value, said) for value, said in mistakes if value != right]
        options = [values[k] for k in rng.permutation(len(values))]
        is_fair = len(set(values)) == len(values)
        return Version(source, variables, right, wrong, options, 0) if is_fair else None

    tolerance = variables.get("tolerance", 0 if isinstance(right, Integral) else TOLERANCE)
    if not (isinstance(tolerance, Real) and 0 <= float(tolerance) < 1):
        raise fault(source.path, 1, "Make `tolerance` a share of the answer, such as 0.02.")
    is_fair = are_apart(np.array([right, *values], float), float(tolerance))
    return Version(source, variables, right, mistakes, [], float(tolerance)) if is_fair else None


def are_apart(values: np.ndarray, tolerance: float) -> bool:
    """So that no number is within the tolerance of two of them, even once it is rounded."""
    ordered = np.sort(values)
    sizes = np.maximum(np.abs(ordered[1:]), np.abs(ordered[:-1]))
    return bool(np.isfinite(ordered).all() and (np.diff(ordered) > 3 * tolerance * sizes).all())
