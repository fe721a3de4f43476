"""What is broken in a course. Each fault is one line, with its place and its mend."""

import re
from collections.abc import Iterator
from pathlib import Path

from ..errors import LecturekitError, listing
from ..exercises import keyfile
from ..exercises.folder import KEYS_FOLDER
from ..exercises.outline import Outline, name_of
from . import markdown, numbers, workspace
from .cells import (
    OWN_KEY,
    PERSONAL,
    SHOW,
    code_of,
    exercises_in,
    printed,
    prose_of,
    shows_a_verdict,
    slide_type,
    tags,
)
from .edition import Edition, found_in, kits_blank, kits_cells
from .needs import LOADED, needs_later, tables_dropped
from .pack import extra_texts
from .running import Run
from .stale import stale_numbers, stale_rows

MADE = re.compile(r"(?m)^(?:def )?(\w+)(?:\(.*:$| = )")
RERUN = "Choose Kernel ▸ Restart Kernel and Run All Cells, and save."


def faults_in(outline: Outline, editions: list[Edition], runs: list[Run]) -> list[str]:
    texts = extra_texts(outline)
    sections = {name: markdown.anchors(text) for name, text in texts.items()}
    for edition in editions:
        sections[edition.path.name] = {
            a for c in edition.cells for a in markdown.anchors(prose_of(c))
        }
    faults = []
    for edition, run in zip(editions, runs, strict=True):
        # What a lesson prints means little until all of its cells run.
        stale = [*stale_outputs(edition, run), *stale_numbers(edition, run, outline)]
        stale += stale_rows(edition, run)
        faults += failed_cells(edition, run) or stale
        faults += [*unmatched_keys(edition, editions), *unfit_exercises(edition, run)]
        faults += [*keys_left_behind(edition, run), *nothing_to_show(edition)]
        faults += [*names_cut(edition), *unread_tables(edition, outline.folder)]
        faults += needs_later(edition, outline)
        for cell, place in zip(edition.cells, edition.places, strict=True):
            faults += dead_links(prose_of(cell), edition.path.name, place, sections, outline.folder)
    for name, text in texts.items():
        for entry in text.split("\n\n"):
            place = name + "".join(
                f", under “{term}”" for term in re.findall(r"^\*\*(.*?)\.?\*", entry)
            )
            faults += dead_links(entry, name, place, sections, outline.folder)
    return faults


def failed_cells(edition: Edition, run: Run) -> list[str]:
    return [
        f"{edition.places[k]}: This cell fails. {' '.join(failure.split()).rstrip('.')}. "
        + mend_for(failure)
        for k, (_, failure) in run.by_cell(edition).items()
        if failure
    ]


def mend_for(failure: str) -> str:
    if failure.startswith("NameError"):
        return "Make that name in a cell above that students get, or cut this cell and its text."
    return (
        "Correct it or cut it. A file that it reads must be in the course's folder, and named "
        "in full in the lesson."
    )


def stale_outputs(edition: Edition, run: Run) -> Iterator[str]:
    """The first only, since one step mends them all."""
    for k, (outputs, _) in run.by_cell(edition).items():
        cell = edition.cells[k]
        is_compared = cell.outputs and not (exercises_in(cell) or PERSONAL.search(cell.source))
        if is_compared and printed(cell.outputs).split() != printed(outputs).split():
            yield (
                f"{edition.places[k]}: What is saved isn't what this cell now shows. {RERUN} "
                "Random numbers need a seed."
            )
            return


def keys_of(edition: Edition) -> dict[str, keyfile.KeyText]:
    folder = edition.path.parent
    homes = [Path(name).stem for name in edition.files if name.startswith(f"{KEYS_FOLDER}/")]
    return {name: key for home in homes for name, key in keyfile.of_lesson(home, folder).items()}


def unmatched_keys(edition: Edition, editions: list[Edition]) -> Iterator[str]:
    try:
        keys = keys_of(edition)
    except LecturekitError as error:
        yield str(error).removesuffix(keyfile.MEND).strip()
        return
    own_keys = [name for cell in edition.cells for name in OWN_KEY.findall(code_of(cell))]
    asked = [name for cell in edition.cells for name in exercises_in(cell)]
    for cell, place in zip(edition.cells, edition.places, strict=True):
        for name in (name for name in exercises_in(cell) if name not in [*keys, *own_keys]):
            home = name.partition(".")[0].zfill(2) if "." in name else name_of(edition.path)
            yield (
                f"{place}: Exercise {name} has no key. Write one in {KEYS_FOLDER}/{home}.md, under "
                f"a name such as {home.removeprefix('0')}.1, or cut the exercise."
            )
        for name in re.findall(r"(?m)^#+ Exercise (\w+\.\w+)", prose_of(cell)):
            if name in keys and name not in asked:
                yield f'{place}: No cell calls lk.check("{name}", ...). Add one, or cut this.'
    anywhere = {name for other in editions for cell in other.cells for name in exercises_in(cell)}
    for name in (name for name in keys if name not in anywhere):
        yield (
            f"{KEYS_FOLDER}/{keys[name].path.name}: The key to {name} has no exercise, so it would "
            f"stay unsolved on every student's map. Delete its section, or put the exercise back."
        )


def unfit_exercises(edition: Edition, run: Run) -> Iterator[str]:
    for k, (outputs, _) in run.by_cell(edition).items():
        for name in exercises_in(edition.cells[k]):
            if name in run.faults:
                yield f"{edition.places[k]}: {run.faults[name]}"
            if shows_a_verdict(outputs):
                yield f"{edition.places[k]}: This cell answers {name}. Put three dots in its place."


def keys_left_behind(edition: Edition, run: Run) -> Iterator[str]:
    """A number has been changed in one of the kit's questions, and not in its key."""
    asked = ""
    for cell, place in zip(edition.cells, edition.places, strict=True):
        asked = cell.source if "exercise" in tags(cell) else asked
        for name in set(exercises_in(cell)) & run.tables.keys():
            if name in run.faults or not (key := keyfile.find(name, edition.path.parent)):
                continue
            gone = {*map(str, numbers.claims_in(kits_blank(name)[0]))}
            gone -= {*map(str, numbers.claims_in(numbers.GIVEN.sub("", asked)))}
            used = numbers.values_in(keyfile.code_in(key.solution) + key.check)
            if stale := sorted(n for n in gone if float(n.replace(",", "")) in used):
                yield (
                    f"{place}: Exercise {name} no longer says {listing(stale)}, but its key still "
                    f"uses that. Change it in the solution and the mistakes, in {key.path.name}."
                )


def names_cut(edition: Edition) -> Iterator[str]:
    before = MADE.findall("\n".join(map(code_of, kits_cells(name_of(edition.path)))))
    cut = set(before) - set(re.findall(r"\w+", "\n".join(map(code_of, edition.cells))))
    for cell, place in zip(edition.cells, edition.places, strict=True):
        if named := sorted(cut & set(re.findall(r"`(\w+)[`(.]", prose_of(cell)))):
            yield f"{place}: This names {listing(named)}, which no cell now makes. Reword it."


def nothing_to_show(edition: Edition) -> Iterator[str]:
    on_slides = {tag for cell in edition.cells if slide_type(cell) != "skip" for tag in tags(cell)}
    for cell, place in zip(edition.cells, edition.places, strict=True):
        for tag, _ in SHOW.findall(prose_of(cell)):
            if tag.lower() not in on_slides:
                yield f"{place}: This shows {tag}, but no cell on a slide has that tag. Tag one."


def unread_tables(edition: Edition, folder: Path) -> Iterator[str]:
    dropped = tables_dropped(edition)
    for cell, place in zip(edition.cells, edition.places, strict=True):
        for table in (table for table in dropped if f"data/{table}.csv" in prose_of(cell)):
            yield f"{place}: This reads data/{table}.csv, and the lesson doesn't. Change or cut it."
        for table in LOADED.findall(code_of(cell)):
            name = f"data/{table}.csv"
            ours, theirs = workspace.course_files().get(name), found_in(folder, [name]).get(name)
            if ours and theirs and ours.split() != theirs.split():
                yield (
                    f"{place}: {name} has been changed, but lk.load gives the kit's own table. "
                    f'To use yours, write lk.read_table("{name}") here and in the keys.'
                )


def dead_links(
    text: str, source: str, place: str, sections: dict[str, set[str]], folder: Path
) -> Iterator[str]:
    for link in markdown.links(text):
        name, section = markdown.target_of(link, source)
        if name is None:
            continue
        if name in sections and section and section not in sections[name]:
            yield (
                f"{place}: The link to {name}#{section} is dead, since no heading there has "
                "those words. Point it at another heading, or cut the link or the glossary's entry."
            )
        elif name not in sections and not found_in(folder, [name]):
            yield (
                f"{place}: The link to {name} is dead. Put that file in the course's folder, "
                "or correct the link."
            )
