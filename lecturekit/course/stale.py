"""Prose that a lesson's results have left behind."""

import re
from collections.abc import Iterator

from nbformat import NotebookNode

from ..errors import listing
from ..exercises import keyfile
from ..exercises.folder import KEYS_FOLDER
from ..exercises.outline import Outline, name_of
from . import numbers
from .cells import PERSONAL, code_of, exercises_in, printed, prose_of, tags
from .edition import Edition, kits_cells
from .links import NEEDS
from .running import Run


def originals(edition: Edition) -> dict[int, NotebookNode]:
    """The kit's own version of each cell that has one, by the cell's place."""
    kits = {cell.id: cell for cell in kits_cells(name_of(edition.path))}
    return {k: kits[cell.id] for k, cell in enumerate(edition.cells) if cell.get("id") in kits}


def results(edition: Edition, run: Run) -> dict[int, list[NotebookNode]]:
    """The outputs, by place. Not of the cells whose numbers are only the names of exercises."""
    return {
        k: outputs
        for k, (outputs, _) in run.by_cell(edition).items()
        if not (exercises_in(edition.cells[k]) or PERSONAL.search(edition.cells[k].source))
    }


def stale_numbers(edition: Edition, run: Run, outline: Outline) -> Iterator[str]:
    """A number with decimals must be printed somewhere, unless an exercise makes it up.

    Any number that is still the kit's must be printed by the nearest cell that did.
    """
    kits = originals(edition)
    anywhere: numbers.Values = []
    changes = {}
    for k, outputs in results(edition, run).items():
        anywhere += (now := numbers.shown_by(edition.cells[k], outputs, edition.files))
        if k in kits and code_of(kits[k]):
            changes[k] = numbers.shown_by(kits[k], kits[k].outputs, {}), now
    anywhere.sort()

    texts = []
    for k, (cell, place) in enumerate(zip(edition.cells, edition.places, strict=True)):
        gives_results = not {"exercise", "solution"} & set(tags(cell))
        texts.append((k, place, prose_of(cell), kits[k].source if k in kits else "", gives_results))
        for name in set(exercises_in(cell)) & run.tables.keys() - run.faults.keys():
            if (key := keyfile.find(name, outline.folder)) and (ours := keyfile.find(name, None)):
                in_key = f"{KEYS_FOLDER}/{key.path.name}, at {name}"
                texts.append((k, in_key, key.solution, ours.solution, False))
    for k, place, text, original, gives_results in texts:
        nearest = [changes[j] for _, j in sorted((abs(j - k), j) for j in changes)]
        inherited = set(numbers.claims_in(original))
        found = {
            str(number): None
            for number in numbers.claims_in(NEEDS.sub("", text))
            if (gives_results and number.decimals and not number.is_among(anywhere))
            or (number in inherited and number.has_gone(nearest))
        }
        if found:
            yield (
                f"{place}: The cells don't print {listing(found)}. Correct the text, or mark a "
                f"number that is from elsewhere: <!-- given: {next(iter(found))} -->"
            )


def stale_rows(edition: Edition, run: Run) -> Iterator[str]:
    """Any table prints some row's number, so a row goes by whether the nearest result is new."""
    kits = originals(edition)
    is_new = {}
    for k, outputs in results(edition, run).items():
        before = printed(kits[k].get("outputs", [])) if k in kits else ""
        if re.search(r"\d\.\d", before):  # a picture's description doesn't change with its data
            is_new[k] = before.split() != printed(outputs).split()
    for k, original in kits.items():
        rows = numbers.rows_in(prose_of(edition.cells[k])) & numbers.rows_in(prose_of(original))
        if rows and is_new and is_new[min(is_new, key=lambda j: abs(j - k))]:
            rows_said = " ".join(sorted(rows, key=int))
            yield (
                f"{edition.places[k]}: This still names the kit's row {rows_said}, but the results "
                f"near it have changed. Name your own, or confirm it: <!-- given: {rows_said} -->"
            )
