"""A submission as the marker sees it. All of it is text, so nothing in it can be run."""

import re
from copy import deepcopy
from html import escape

from markupsafe import Markup
from nbformat import NotebookNode

from ..assignment.receipt import short
from .assignment import Assignment
from .notebook import Cell
from .rebuild import rebuild
from .records import ComputedMarks, DataAndKeys, NotebookJson
from .source import is_written

FIGURE = 'alt="the student\'s figure" style="max-width: min(100%, 720px); border: none"'


def for_marker(
    assignment: Assignment, submitted: list[Cell], dealt: DataAndKeys, result: ComputedMarks
) -> NotebookJson:
    originals = dict(
        zip((cell.name for cell in assignment.cells), assignment.handout.cells, strict=True)
    )
    rights = (
        f"{name} = {escape(short(key.right[0]))}"
        for name, key in dealt.keys.items()
        if not key.inputs
    )
    crib = f"**For the marker.** The right answers for these data: {'; '.join(rights)}."
    shown = [text_cell(as_text(note)) for note in result.notes]
    for cell in rebuild(assignment, submitted):
        original = originals.get(cell.name)
        if cell.name in ("student_id", "family_name", "ready", "last"):
            continue
        if original and is_written(original):
            shown.append(text_cell(f"{crib}\n\n{assignment.stored.models[cell.name]}"))
        if verdict := result.verdicts.get(cell.name):
            said = "\n".join(filter(None, [verdict.answer, verdict.message]))
            shown.append(text_cell(as_text(said), original))
        elif cell.is_code:
            shown.append(text_cell(with_output(cell), original))
        elif original and not is_written(original):
            shown.append(original)
        else:
            shown.append(text_cell(with_output(cell, "font: inherit"), original))
    cells = [cell | {"id": f"cell-{number}"} for number, cell in enumerate(shown)]
    return {"nbformat": 4, "nbformat_minor": 5, "metadata": {}, "cells": cells}


def text_cell(source: str, original: NotebookNode | None = None) -> NotebookJson:
    """With the original's metadata, from which the formgrader makes its boxes."""
    metadata = deepcopy(original.metadata) if original else {}
    return {"cell_type": "markdown", "metadata": metadata, "source": source}


def with_output(cell: Cell, style: str = "font-family: monospace") -> str:
    printed = re.sub(r"\x1b[^a-zA-Z]*.?", "", f"{cell.output.text}\n{cell.output.error}").strip()
    parts = [as_text(cell.source, style)]
    if printed:
        parts.append(as_text(printed, "font-family: monospace"))
    for png in cell.output.pictures:
        parts.append(f'<img src="data:image/png;base64,{png}" {FIGURE}>')
    return "\n\n".join(parts)


def as_text(source: str, style: str = "font: inherit") -> str:
    return f'<pre style="white-space: pre-wrap; word-break: normal; {style}">{inert(source)}</pre>'


def inert(text: str) -> Markup:
    """One line of HTML in which no browser, Markdown or MathJax finds anything to act on."""
    coded = re.sub(r"[\r\n`]", lambda sign: f"&#{ord(sign[0])};", escape(text, quote=False))
    return Markup(re.sub(r"[$\\]", lambda sign: f"<span>&#{ord(sign[0])};</span>", coded))
