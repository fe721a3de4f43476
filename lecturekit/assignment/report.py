"""Handing in an answer. Only its form is checked here: no key comes near a student's kernel."""

import json
import os
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import numpy as np

from ..errors import listing
from ..exercises.answers import WrongForm, is_blank, significant_digits
from ..exercises.key import call
from . import history
from .data_file import OPENED, Form
from .receipt import UNANSWERED, Receipt, Value, flat, plain

DIGITS = 3  # the significant digits that a graded number needs
TEXT_STUB = "*Write your answer here.*"
CHANGED = "That is from its receipt, and its code has changed since. Run its cells again."
RECEIPTS: dict[str, Receipt] = {}


def report(
    name: str, answer: Any, size: int = 1, options: str = "", example: tuple | None = None
) -> Receipt:
    """Hand in `size` numbers, one or more of the letters in `options`, or a function.

    Parameters
    ----------
    name : str
        The question's.
    answer
        Numbers, letters or a function.
    size : int
        How many numbers there must be.
    options : str
        For a choice, the letters on offer.
    example : tuple, optional
        For a function, the arguments to try it on if none came with your data.

    Returns
    -------
    Receipt
        Which is what will be marked, so leave it in the notebook.

    References
    ----------
    docs/student.md.

    Examples
    --------
    >>> print(lk.report("q1", [0.5, 0.9], size=3).problem)
    This asks for 3 numbers, and got 2 numbers.
    """
    now = f"{datetime.now(UTC):%Y-%m-%d %H:%M:%S.%f}"[:-3] + " UTC"
    receipt = Receipt(name, code=history.cells_behind(), made=now)
    form = Form()
    if OPENED:
        form = OPENED[-1].forms.get(name, form)
        receipt = replace(receipt, handout=OPENED[-1].handout, data=OPENED[-1].data_digest)
    try:
        if is_blank(answer):
            raise WrongForm(UNANSWERED)
        if example is None:
            value = plain(answer, size, options)
            receipt = replace(receipt, values=[value], warning=too_few_digits(value, form))
        elif form.inputs:
            values = [tried(answer, arguments, form.size, options) for arguments in form.inputs]
            receipt = replace(receipt, values=values, inputs=form.inputs_digest)
        else:
            floats = [np.array(value, float) if np.ndim(value) else value for value in example]
            value = tried(answer, floats, size, options)
            receipt = replace(receipt, values=[value], inputs="the example")
    except WrongForm as problem:
        receipt = replace(receipt, problem=str(problem))
    RECEIPTS[name] = receipt
    return receipt


def tried(function: Any, arguments: list[Any], size: int | None = None, options: str = "") -> Value:
    """What a function returns. It gets fresh arrays, since it may alter them."""
    if not callable(function):
        raise WrongForm("This asks for a function. Leave the function itself under that name.")
    result = call(function, tuple(np.array(a) if np.ndim(a) else a for a in arguments))
    if is_blank(result):
        raise WrongForm(UNANSWERED)
    if options or (size is None and isinstance(result, str)):
        return plain(result, options=options or "abcdef")
    value = plain(result)
    if size not in (None, len(flat(value))):
        raise WrongForm(f"Your function must return {size} numbers, and gave {len(flat(value))}.")
    return value


def too_few_digits(value: Value, form: Form) -> str:
    """A number doesn't remember zeros at its end, so only the student knows if 120 is 120.0."""
    if isinstance(value, str) or form.decimals == 0:
        return ""
    coarse = [x for x in flat(value) if significant_digits(x) < DIGITS]
    needed = f"{DIGITS} significant digits"
    if form.decimals:
        coarse = [x for x in coarse if x == round(x, form.decimals - 1)]
        needed = f"{form.decimals} decimals"
    if not coarse:
        return ""
    return f"Is {listing(coarse, 3)} right to {needed}? If you rounded further, give more digits."


def ready(notebook: str, questions: list[str], written: list[str]) -> None:
    """List what will be marked. It can't say what is right.

    Parameters
    ----------
    notebook : str
        The assignment's file.
    questions, written : list of str
        The names of the computed questions, and of the written ones.

    Returns
    -------
    None
        It prints the list.

    References
    ----------
    docs/student.md.
    """
    print(f"What will be marked in {Path(notebook).stem}, once you have saved:")
    lines = {name: line_for(name) for name in questions}
    # JupyterLab says which file is in use, which may have been renamed.
    file = Path(Path(os.environ.get("JPY_SESSION_NAME", notebook)).name)
    lines |= {name: line_for_written(name, file) for name in written}
    for text, _ in lines.values():
        print(f"  {text}")
    if open_still := [name for name, (_, is_sound) in lines.items() if not is_sound]:
        print(f"Look again at {', '.join(open_still)}.")
    else:
        print("Every computed answer is there, and has the right form.")
    print("If you change any code after this, run all the cells again.")


def line_for(name: str) -> tuple[str, bool]:
    """A question's line, and whether all is well with it."""
    if not (receipt := RECEIPTS.get(name)):
        return f"{name}: No receipt since Python was last started. Run its cells.", False
    if not OPENED or receipt.data != OPENED[-1].data_digest:
        return (
            f"{name}: Its receipt isn't for the data that are loaded. Run its cells again.",
            False,
        )
    warning = CHANGED if history.has_changed(receipt.code) else receipt.warning
    return f"{receipt.summary}  {warning}".strip(), not (warning or receipt.problem)


def line_for_written(name: str, file: Path) -> tuple[str, bool]:
    """A kernel can't see the text that is on the screen, but only what has been saved."""
    with suppress(OSError, ValueError, LookupError):
        cells = json.loads(file.read_bytes())["cells"]
        (cell,) = (c for c in cells if c["metadata"].get("nbgrader", {}).get("grade_id") == name)
        if "".join(cell["source"]).strip() in ("", TEXT_STUB):
            mend = "Write in its own cell, save, and run this again."
            return f"{name}: Its cell was empty when {file} was last saved. {mend}", False
    return f"{name}: what is written in its own cell, so check that your answer is there", True
