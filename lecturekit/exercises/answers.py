"""Whether an answer is the same as a reference, in whatever form it was given."""

import re
from contextlib import suppress
from dataclasses import dataclass
from enum import IntEnum
from typing import Any

import numpy as np
import pandas as pd

from ..labels import tidy_label
from ..models.fit import Fit
from ..models.hypotheses import Result

LABELLED = (pd.Series, pd.DataFrame)
EXACT = 1e-7  # a relative error that arithmetic alone can make
# A number in quotes, or typed on a page: its numerator, any denominator, and any per cent sign.
DECIMAL = r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
TYPED = rf"^ *([-+]?{DECIMAL})(?: */ *({DECIMAL}))? *(%?) *$"
BLANK_TEXT = r"^[. ]*$"
WITH_COMMA = r"^ *[-+]?[0-9]+, *[0-9]+ *%? *$"
OVER_ZERO = r"/ *[0.]+(?:[eE][-+]?[0-9]+)? *%? *$"
RESPELT = {"−": "-"}  # as it is copied from a lesson, and as Python reads it
COMMA = "Write decimals with a point, as in 0.5, and leave out any comma between thousands."


class Match(IntEnum):
    NO = 0
    ROUGHLY = 1  # but for rounding
    EXACTLY = 2


@dataclass(frozen=True)
class Allowance:
    """How far from the reference a number may be. With no tolerance, it must be exact."""

    tolerance: float  # relative, for work from printed figures
    digits: int = 2  # a number with fewer significant digits is read as if zeros followed,
    decimals: int | None = None  # unless it has this many decimals
    loss: float = 0.05  # the share that a small entry may lose when a table is rounded as a whole


class WrongForm(Exception):
    """The answer isn't the kind of thing that was asked for. The message says what was."""


class NotFinite(WrongForm):
    """It holds a missing or infinite value, which a receipt can't."""


def is_blank(answer: Any) -> bool:
    if isinstance(answer, dict):
        answer = list(answer.values())
    if isinstance(answer, list | tuple | set):
        return not answer or any(map(is_blank, answer))
    if isinstance(answer, str):
        return bool(re.fullmatch(BLANK_TEXT, answer))
    return answer is None or answer is ...


def labelled(answer: Any) -> Any:
    return pd.Series(answer) if isinstance(answer, dict) else answer


def match(answer: Any, reference: Any, allowance: Allowance) -> Match:
    """Compare as the reference's type demands: a choice, a fit, or numbers."""
    if isinstance(reference, Fit):
        return Match.EXACTLY if same_fit(answer, reference) else Match.NO
    if isinstance(reference, str):
        return Match.EXACTLY if letters(answer) == letters(reference) else Match.NO
    ours = np.asarray(reference, dtype=float)
    theirs = numbers(answer, reference)
    gap = np.abs(theirs - ours)
    if np.all(gap <= EXACT * np.abs(ours) + 1e-10 * np.abs(ours).max()):
        return Match.EXACTLY
    if np.asarray(reference).dtype.kind in "biu" or not allowance.tolerance:
        return Match.NO  # a count isn't rounded
    allowed = np.maximum(allowance.tolerance * np.abs(ours), rounding(theirs, ours, allowance))
    return Match.ROUGHLY if np.all(gap <= allowed) else Match.NO


def rounding(values: np.ndarray, exact: np.ndarray, allowance: Allowance) -> np.ndarray:
    """Half a unit in each value's last place."""

    def half_unit(value: float) -> float:
        if value == 0 or not np.isfinite(value):
            return 0.0
        exponent = int(f"{value:.11e}".split("e")[1])
        return 0.5001 * 10.0 ** (exponent + 1 - max(significant_digits(value), allowance.digits))

    halves = np.reshape([half_unit(value) for value in values.flat], values.shape)
    # In a table rounded to fixed decimals, a small entry keeps fewer digits than that, or none.
    decimals = next((d for d in range(8) if (values == values.round(d)).all()), 16)
    if allowance.decimals is not None:
        return np.maximum(halves, 0.5001 * 10.0 ** -max(decimals, allowance.decimals))
    shared = 0.5001 * 10.0**-decimals
    if allowance.digits <= 2 and shared < 0.006 * np.abs(values).max():
        return np.maximum(halves, np.minimum(shared, allowance.loss * np.abs(exact)))
    return halves


def significant_digits(value: float) -> int:
    """Without zeros at the end, which a number doesn't remember."""
    return len(f"{abs(value):.11e}".split("e")[0].replace(".", "").rstrip("0"))


def letters(answer: Any) -> set[str]:
    """The options chosen in "b", "(B)", "a and c", "ac" or ["a", "c"]."""
    if isinstance(answer, list | tuple | set):
        answer = " ".join(map(str, answer))
    text = answer.lower() if isinstance(answer, str) else ""
    found = re.findall(r"\w", re.sub(r"\band\b", "", text))
    if not found or len(found) > len(set(found)) or not set(found) <= set("abcdef"):
        raise WrongForm('Answer with the letter of an option, in quotes: like "x".')
    return set(found)


def numbers(answer: Any, reference: Any) -> np.ndarray:
    """The answer as an array of the reference's shape, matched by label where it has labels."""
    shape = np.shape(reference)
    wanted = " × ".join(map(str, shape)) + " numbers" if shape else "one number"
    if isinstance(answer, str):
        answer = from_text(answer, reference, wanted)
    if not shape and isinstance(answer, tuple) and [type(part) for part in answer] == [int, int]:
        raise WrongForm(f"Python reads the comma as making two numbers. {COMMA}")
    with suppress(ValueError):
        if isinstance(answer, dict):
            answer = pd.DataFrame(answer) if len(shape) == 2 else pd.Series(answer)
    if isinstance(answer, Result):
        answer = answer.statistic
    if isinstance(answer, pd.DataFrame) and len(shape) < 2:
        answer = answer.squeeze()
    if isinstance(answer, LABELLED) and isinstance(reference, LABELLED):
        answer = by_label(answer, reference)
    try:
        if len(shape) == 1 and isinstance(answer, list):
            answer = np.hstack(answer)  # as in [estimate, interval]
        values = np.asarray(answer, dtype=float)
    except (TypeError, ValueError):
        pick = " Pick out the part that you mean, as with [0]." if isinstance(answer, tuple) else ""
        got = type(answer).__name__
        raise WrongForm(f"This asks for {wanted}, and got a {got}.{pick}") from None
    if values.squeeze().shape != np.squeeze(np.empty(shape)).shape:
        got = " × ".join(map(str, values.shape)) + " numbers" if values.shape else "one"
        raise WrongForm(f"This asks for {wanted}, and got {got}.")
    return values.reshape(shape)


def from_text(text: str, reference: Any, wanted: str) -> float:
    text = text.strip().translate(str.maketrans(RESPELT))
    if re.match(WITH_COMMA, text) and not np.shape(reference):
        raise WrongForm(COMMA)
    typed = re.match(TYPED, text)
    if not typed or re.search(OVER_ZERO, text):
        raise WrongForm(f"This asks for {wanted}, and got text that isn't a number.")
    top, bottom, sign = typed.groups()
    with np.errstate(all="ignore"):  # as on a page, what is too large is infinite
        return np.float64(top) / float(bottom or 1) / (per_cent(reference) if sign else 1)


def per_cent(reference: Any) -> int:
    """What to divide "5%" by. An answer above 1 is itself a percentage."""
    return 100 if np.all(np.abs(reference) <= 1) else 1


def by_label(answer: Any, reference: Any) -> Any:
    """In the reference's order, along each axis that has the same labels. Others are left alone."""
    if answer.ndim == reference.ndim == 2:
        columns = set(answer.columns)
        if columns == set(reference.index) and columns != set(reference.columns):
            answer = answer.T
    for axis, (theirs, ours) in enumerate(zip(answer.axes, reference.axes, strict=False)):
        spelt = {tidy_label(label): label for label in ours}
        meant = [label if label in ours else spelt.get(tidy_label(label)) for label in theirs]
        if len(meant) == len(set(meant)) and set(meant) == set(ours):
            answer = answer.set_axis(meant, axis=axis).reindex(ours, axis=axis)
    return answer


def same_fit(answer: Any, reference: Fit) -> bool:
    """The same model, however its terms are spelt or its response and weights are scaled."""
    if not isinstance(answer, Fit):
        raise WrongForm("This asks for a fitted model: pass what lk.ols, lk.wls or lk.gls returns.")
    if (answer.n, answer.p, answer.cov_type) != (reference.n, reference.p, reference.cov_type):
        return False
    return np.allclose(fingerprint(answer), fingerprint(reference), atol=1e-4, equal_nan=True)


def fingerprint(fit: Fit) -> np.ndarray:
    """What stays the same when rows are reordered, or terms, weights and response are rescaled."""
    y = fit.design.y - fit.design.y.mean()  # y and y − x have the same residuals
    return np.sort(np.abs([fit.leverage, fit.standardized_residuals, y / (y.std() or 1)]))
