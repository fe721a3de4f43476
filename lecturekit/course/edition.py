"""A lesson as students get it. The pack, the pages and `check` all start from this."""

import posixpath
import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from textwrap import shorten
from urllib.parse import unquote

import nbformat
from nbformat import NotebookNode

from ..errors import LecturekitError, listing
from ..exercises.folder import KEYS_FOLDER, OUTLINE, course_folder
from ..exercises.outline import Outline, by_name, key_names, name_of
from ..stills import keep_stills
from . import links, workspace
from .cells import (
    OWN_KEY,
    PERSONAL,
    code_of,
    exercises_in,
    prose_of,
    read,
    shows_a_verdict,
    slide_type,
    tags,
)

ASKS_FOR_HELP = re.compile(r"\blk\.(hint|solution)\(")
# A comment is a note to oneself, except for those that speak to `check`, pages and slides.
COMMENT = re.compile(r"(?s)<!--(?! *(given|On a page|show):).*?-->")
# Where a text can name a file: in quotes of any kind, or in a link.
NAMES = [r'"([^"\n]+)"', r"'([^'\n]+)'", r"`([^`\n]+)`", r"\]\(<([^>#]+)", r"\]\(([^)#\s]+)"]
CODE_COMMENT = re.compile(r"""("[^"\n]*"|'[^'\n]*')|#.*""")
MODULE = r"(?m)^\s*(?:import|from) (\w+)"


@dataclass(frozen=True)
class Edition:
    path: Path
    notebook: NotebookNode
    places: list[str]  # where each of its cells is in the instructor's notebook
    files: dict[str, bytes]  # its keys, and whatever it or they name
    needs: set[str]  # the notebooks that it says come first, even if the course lacks them
    notes: list[str]  # what the instructor might not expect students to get, or not to

    @property
    def cells(self) -> list[NotebookNode]:
        return self.notebook.cells


def editions_of(outline: Outline) -> list[Edition]:
    outline.check_whole()
    return [edition_of(path, outline) for path in outline.lessons]


def edition_of(path: Path, outline: Outline) -> Edition:
    notebook = read(path)
    check_not_a_source(path.name, path.read_bytes())
    keep_stills({"type": "notebook", "content": notebook})
    private = private_cells(notebook.cells)
    kits = {cell.id for cell in kits_cells(name_of(path))} & {c.get("id") for c in notebook.cells}
    kept: list[NotebookNode] = []
    places = []
    needs: set[str] = set()
    notes = []
    for k, cell in enumerate(notebook.cells):
        opening = shorten(cell.source.strip().partition("\n")[0], 40, placeholder="")
        place = f"{path.name}, cell {k + 1} (“{opening}”)"
        if k in private:
            notes.append(f"{place} is taken for a note or your own working, and is left out.")
            continue
        if kits and cell.source.strip() and cell.get("id") not in kits and not slide_type(cell):
            notes.append(f"{place} is new, and students get it. If they shouldn't, tag it private.")
        if cell.cell_type == "markdown":
            is_map = "map" in tags(cell) and outline.is_own
            text = links.course_map(outline) if is_map else COMMENT.sub("", cell.source)
            needs.update(links.needed_in(text))
            cell.source = links.for_course(text, outline)
        elif PERSONAL.search(code_of(cell)):
            cell.outputs = []
        if exercises_in(cell) and not OWN_KEY.search(cell.source) and make_blank(cell, kept):
            notes.append(f"{place} holds an answer, so students get only this: {cell.source!r}")
        kept.append(cell)
        places.append(place)
    notebook.cells = kept
    notebook.metadata.pop("widgets", None)

    keys = [f"{KEYS_FOLDER}/{name}.md" for name in key_names(path, as_bytes(notebook))]
    files = found_in(outline.folder, keys)
    code = [*map(code_of, kept), *(key.decode(errors="replace") for key in files.values())]
    texts = [*map(prose_of, kept), *(CODE_COMMENT.sub(r"\1", text) for text in code)]
    files |= named_in(texts, outline.folder)
    if own := [name for name, content in files.items() if is_own(name, content)]:
        notes.append(f"With {path.name}, students get your {listing(own, len(own))}.")
    return Edition(path, notebook, places, files, needs, notes)


def is_own(name: str, content: bytes) -> bool:
    """Not the kit's file; or a notebook, such as the project's, with the instructor's writing."""
    kits = workspace.course_files().get(name)
    return kits is None or workspace.writing_in(kits) != workspace.writing_in(content)


def is_note(cell: NotebookNode) -> bool:
    return cell.cell_type == "raw" or slide_type(cell) == "notes" or "private" in tags(cell)


def private_cells(cells: list[NotebookNode]) -> set[int]:
    """The instructor's notes, and their own work on the exercises."""
    private = {k for k, cell in enumerate(cells) if is_note(cell)}
    answered = {name for cell in cells if "answer" in tags(cell) for name in exercises_in(cell)}
    in_exercise = False
    for k, cell in enumerate(cells):
        is_lesson_text = prose_of(cell) and (slide_type(cell) or cell.source.startswith("#"))
        if is_lesson_text and k not in private:
            in_exercise = "exercise" in tags(cell) and bool(slide_type(cell))
        if k in private or "answer" in tags(cell) or OWN_KEY.search(code_of(cell)):
            continue
        checked = set(exercises_in(cell))
        # Where the question has a slide type, a cell with none was added with no thought of it.
        is_scratch = in_exercise and cell.source.strip() and not slide_type(cell)
        if checked - answered:  # the first cell to check an exercise is its answer's
            answered |= checked
        elif checked or is_scratch or ASKS_FOR_HELP.search(code_of(cell)):
            private.add(k)
    return private


def make_blank(cell: NotebookNode, above: list[NotebookNode]) -> bool:
    """If the cell holds an answer, put back the kit's blank. True if it had to be a bare one."""
    names = exercises_in(cell)
    question, blank = kits_blank(names[0])
    asked = [bare_words(prose_of(other)) for other in above]
    is_bare = not question or bare_words(question) not in asked
    if is_bare:
        blank = "\n".join(f'lk.check("{name}", ...)' for name in names)
    has_its_dots = cell.source.count("...") >= blank.count("...")
    if has_its_dots and not (shows_a_verdict(cell.outputs) or ASKS_FOR_HELP.search(cell.source)):
        return False
    cell.update(source=blank, outputs=[], execution_count=None)
    return is_bare


def bare_words(text: str) -> list[str]:
    """Links, comments and spacing don't change what a question asks."""
    return links.TO_LESSON.sub(r"\1", re.sub(r"(?s)<!--.*?-->", "", text)).split()


def kits_blank(exercise: str) -> tuple[str, str]:
    """The question as the kit asks it, and the cell in which it is answered."""
    question = ""
    for cell in kits_cells(exercise.partition(".")[0].zfill(2)):
        if "exercise" in tags(cell):
            question = cell.source
        if exercise in exercises_in(cell):
            return question, cell.source
    return "", ""


@cache
def kits_cells(number: str) -> list[NotebookNode]:
    path = by_name(course_folder().glob("*.ipynb")).get(number)
    return read(path).cells if path else []


def named_in(texts: list[str], folder: Path) -> dict[str, bytes]:
    """Only a file that a lesson names goes with it, so nothing else in the folder can leak."""
    text = "\n".join(texts)
    names = [unquote(name) for pattern in NAMES for name in re.findall(pattern, text)]
    names += [f"data/{name}" for name in names]  # as in Path("data") / "mine.csv"
    names += [f"{module}.py" for module in re.findall(MODULE, text)]
    plain = {posixpath.normpath(name.replace("\\", "/")) for name in names}
    return found_in(folder, sorted(plain))


def found_in(folder: Path, names: list[str]) -> dict[str, bytes]:
    """Those of these files that are inside the folder or, failing that, in the kit."""
    found = {}
    for name in filter(workspace.is_plain_name, names):
        if name == OUTLINE or re.fullmatch(r"[^/]*\.ipynb", name):
            continue  # these may hold notes, and only ever go out in an edition
        if workspace.is_file_in(folder, name):
            found[name] = (folder / name).read_bytes()
            if name.endswith(".md"):
                found[name] = re.sub(COMMENT.pattern.encode(), b"", found[name])
            check_not_a_source(name, found[name])
        elif name in workspace.course_files():
            found[name] = workspace.course_files()[name]
    return found


def check_not_a_source(name: str, content: bytes) -> None:
    is_graded = name.endswith(".ipynb") and re.search(rb'"nbgrader"|"points=', content)
    if is_graded and re.search(rb"lk\.exercise\(|BEGIN SOLUTION", content):
        raise LecturekitError(
            f"{name} is an assignment's source, with its solutions, so it can't be part of the "
            f"course. Move it away, and take it out of {OUTLINE} and of any link."
        )


def as_bytes(notebook: NotebookNode) -> bytes:
    return (nbformat.v4.writes(notebook) + "\n").encode()
