"""Reported answers held against a student's keys, outside their Python, and shown to the marker."""

import re
from html import escape
from typing import Any

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from ..exercises.answers import WrongForm
from ..exercises.check import NEAR_MISS, compare
from ..exercises.report import UNANSWERED
from .execution import Outcome, Rules, execute
from .rebuild import Cell, cells_of
from .source import is_written


def mark_cells(
    cells: list[Cell], student_id: str, hand: dict[str, Any], rules: Rules
) -> tuple[dict[int, Outcome], dict[str, tuple[bool, str]]]:
    """Run the cells, which see the data and the functions' inputs but never the keys."""
    inputs = {question: key["inputs"] for question, key in hand["keys"].items()}
    greeting = {"id": student_id, "csv": hand["csv"], "inputs": inputs}
    outcomes = execute(cells, hand["keys"], greeting, rules)
    return outcomes, verdicts(cells, outcomes, hand["keys"])


def verdict(key: dict[str, Any], outcome: Outcome, errors: list[str]) -> tuple[bool, str]:
    """Whether the answer earns its points, and what to tell the student."""
    if outcome.values is None:
        problem = "Not answered." if outcome.problem == UNANSWERED else outcome.problem
        if failures := errors or [outcome.error] * bool(outcome.error):
            return False, f"A cell failed. {failures[0]}"
        return False, problem or "No answer was reported."
    try:
        status, message = compare(outcome.values, key["right"], key["mistakes"], key["tolerance"])
    except WrongForm as problem:
        return False, str(problem)
    except (TypeError, ValueError, OverflowError, RecursionError):
        return False, "No answer was reported."
    # An answer that is right as far as it was rounded gets the benefit of the doubt.
    if status == "right" or message == NEAR_MISS:
        return True, "Right."
    return (
        False,
        "That isn't the answer." if status == "wrong" else message,
    )


def verdicts(
    cells: list[Cell], outcomes: dict[int, Outcome], keys: dict[str, Any]
) -> dict[str, tuple[bool, str]]:
    found, answers = {}, {cells[i].name: outcome.values for i, outcome in outcomes.items()}
    errors: list[str] = []
    for i, cell in enumerate(cells):
        if cell.name in keys:
            found[cell.name] = verdict(keys[cell.name], outcomes[i], errors)
            for decision, choice, key in keys[cell.name]["after"]:  # one mistake costs only once
                if answers[decision] == choice and not found[cell.name][0]:
                    earned, message = verdict(key, outcomes[i], errors)
                    message = "Right for the choice that you made." if earned else message
                    found[cell.name] = earned, message
            errors = []
        elif i in outcomes and outcomes[i].error:
            errors.append(outcomes[i].error)
    return found


def for_formgrader(
    assignment: dict[str, Any],
    handout: NotebookNode,
    cells: list[Cell],
    outcomes: dict[int, Outcome],
    keys: dict[str, Any],
    messages: dict[str, str],
) -> NotebookNode:
    """The formgrader would run any HTML in a notebook, so the student's part is made plain text."""
    originals = dict(zip((cell.name for cell in cells_of(handout)), handout.cells, strict=True))
    rights = (
        f"{name} = {short(key['right'][0])}" for name, key in keys.items() if not key["inputs"]
    )
    crib = f"**For the marker.** The right answers for these data: {'; '.join(rights)}."
    shown = []
    for i, cell in enumerate(cells):
        original = originals.get(cell.name)
        metadata = original.metadata if original else {}
        if cell.is_code:
            text = messages.get(cell.name) or outcomes[i].text or outcomes[i].error
            outputs = [new_output("stream", text=re.sub(r"\x1b[^a-zA-Z]*.?", "", text))] * bool(
                text
            )
            for png in outcomes[i].pictures:
                about = {"image/png": {"width": 720, "alt": "the student's figure"}}
                outputs.append(new_output("display_data", {"image/png": png}, metadata=about))
            shown.append(new_code_cell(cell.source, metadata=metadata, outputs=outputs))
        elif original and not is_written(original):
            shown.append(original)
        else:
            if original:
                shown.append(new_markdown_cell(f"{crib}\n\n{assignment['models'][cell.name]}"))
            shown.append(new_markdown_cell(as_text(cell.source), metadata=metadata))
    return new_notebook(cells=shown, metadata=handout.metadata)


def as_text(source: str) -> str:
    """One line of HTML in which neither Markdown nor MathJax finds anything to act on."""
    coded = re.sub(r"[\r\n$\\`]", lambda found: f"&#{ord(found[0])};", escape(source))
    return f'<pre style="white-space: pre-wrap; word-break: normal; font: inherit">{coded}</pre>'


def short(value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(map(short, value))
    return f"{value:.4g}" if isinstance(value, float) else str(value)
