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

from ..errors import LecturekitError
from ..exercises.folder import KEYS_FOLDER, OUTLINE, course_folder
from ..exercises.outline import Outline, by_name, key_names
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
# A comment is a note to oneself, except for the two kinds that speak to `check` and `export`.
COMMENT = re.compile(r"(?s)<!--(?! *(given|On a page):).*?-->")
# Where a text can name a file: in quotes of any kind, or in a link.
NAMES = [r'"([^"\n]+)"', r"'([^'\n]+)'", r"`([^`\n]+)`", r"\]\(<([^>#]+)", r"\]\(([^)#\s]+)"]
MODULE = r"(?m)^\s*(?:import|from) (\w+)"


@dataclass(frozen=True)
class Edition:
    path: Path
    notebook: NotebookNode
    places: list[str]  # where each of its cells is in the instructor's notebook
    files: dict[str, bytes]  # its keys, and whatever it or they name
    withheld: list[str]  # the places of the cells that are left out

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
    kept: list[NotebookNode] = []
    places = []
    withheld = []
    for k, cell in enumerate(notebook.cells):
        place = f"{path.name}, cell {k + 1} (“{shorten(cell.source, 40, placeholder=' …')}”)"
        if k in private:
            withheld.append(place)
            continue
        if cell.cell_type == "markdown":
            is_map = "map" in tags(cell) and outline.is_own
            text = links.course_map(outline) if is_map else COMMENT.sub("", cell.source)
            cell.source = links.for_course(text, outline)
        elif PERSONAL.search(code_of(cell)):
            cell.outputs = []
        if exercises_in(cell) and not OWN_KEY.search(cell.source):
            make_blank(cell, kept)
        kept.append(cell)
        places.append(place)
    notebook.cells = kept
    notebook.metadata.pop("widgets", None)

    keys = [f"{KEYS_FOLDER}/{name}.md" for name in key_names(path, as_bytes(notebook))]
    files = found_in(outline.folder, keys)
    texts = [cell.source for cell in kept] + [
        key.decode(errors="replace") for key in files.values()
    ]
    return Edition(path, notebook, places, files | named_in(texts, outline.folder), withheld)


def private_cells(cells: list[NotebookNode]) -> set[int]:
    """The instructor's notes, and their own work on the exercises."""
    private = {
        k for k, cell in enumerate(cells) if slide_type(cell) == "notes" or "private" in tags(cell)
    }
    answered = {name for cell in cells if "answer" in tags(cell) for name in exercises_in(cell)}
    in_exercise = False
    for k, cell in enumerate(cells):
        if cell.cell_type != "code" and k not in private:
            in_exercise = "exercise" in tags(cell) and bool(slide_type(cell))
        if k in private or "answer" in tags(cell) or OWN_KEY.search(code_of(cell)):
            continue
        checked = set(exercises_in(cell))
        # Where the question has a slide type, code with none was added with no thought of readers.
        is_scratch = in_exercise and code_of(cell) and not slide_type(cell)
        if checked - answered:  # the first cell to check an exercise is its answer's
            answered |= checked
        elif checked or is_scratch or ASKS_FOR_HELP.search(code_of(cell)):
            private.add(k)
    return private


def make_blank(cell: NotebookNode, above: list[NotebookNode]) -> None:
    """If the cell holds an answer, put back the kit's own blank, or failing that a bare one."""
    names = exercises_in(cell)
    blank = "\n".join(f'lk.check("{name}", ...)' for name in names)
    question, ours = kits_blank(names[0])
    if question and question in map(prose_of, above):
        blank = ours
    has_its_dots = cell.source.count("...") >= blank.count("...")
    if not has_its_dots or shows_a_verdict(cell.outputs) or ASKS_FOR_HELP.search(cell.source):
        cell.update(source=blank, outputs=[], execution_count=None)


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
