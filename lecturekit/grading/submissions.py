"""Whose work each file in a download is. A zip is read where it lies, and never unpacked."""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from io import FileIO
from pathlib import Path, PurePosixPath
from typing import IO, Any
from zipfile import ZipFile, is_zipfile

from ..errors import LecturekitError, listing
from ..exercises.sealed import plain_id
from .course import digest
from .rebuild import Cell
from .roster import Student, letters

MAX_BYTES = 30_000_000
MAX_CELLS, MAX_SOURCE = 500, 500_000
CLUTTER = re.compile(
    r"(^|/)(__MACOSX|\.ipynb_checkpoints)/|(\.DS_Store|(timestamp|submission_secret)\.txt)$"
)
CANVAS = re.compile(r"([^\W_]*)_(?:LATE_)?(\d+)_\d+_.+", re.IGNORECASE)
MOODLE = re.compile(r"(.+?)_(\d+)_assignsubmission_.*")


class Unusable(Exception):
    """A file that can't be graded. The message is its line in the report."""


@dataclass(frozen=True)
class File:
    name: str
    open: Callable[[], IO[bytes]]

    def cells(self) -> list[Cell]:
        """What the student typed. Their outputs and the rest of their metadata are never read."""
        try:
            with self.open() as file:
                content = file.read(MAX_BYTES + 1)
            if len(content) > MAX_BYTES:
                raise Unusable(f"is larger than {MAX_BYTES // 10**6} MB: clear its outputs")
            cells = [typed(cell) for cell in json.loads(content)["cells"]]
        except Unusable:
            raise
        except Exception:  # whatever a damaged zip or a foreign file happens to raise
            raise Unusable("isn't a readable Jupyter notebook") from None
        if len(cells) > MAX_CELLS or sum(len(cell.source) for cell in cells) > MAX_SOURCE:
            raise Unusable(f"has over {MAX_CELLS} cells or {MAX_SOURCE:,} characters")
        return cells


def typed(cell: dict[str, Any]) -> Cell:
    marks = cell.get("metadata", {}).get("nbgrader")
    name = marks.get("grade_id") if isinstance(marks, dict) else None
    source = "".join(cell["source"]).encode(errors="replace").decode()
    return Cell(str(name or cell.get("id", "")), cell["cell_type"] == "code", source)


@dataclass
class Sorting:
    chosen: dict[str, File] = field(default_factory=dict)  # by student's ID
    notes: dict[str, list[str]] = field(default_factory=dict)  # likewise
    strays: list[tuple[str, str]] = field(default_factory=list)  # a file, and why it is nobody's

    def note(self, student_id: str, text: str) -> None:
        self.notes.setdefault(student_id, []).append(text)


@contextmanager
def files_in(path: Path, pattern: str = "**/*") -> Iterator[list[File]]:
    if path.is_dir():
        inside = (p for p in path.glob(pattern) if p.resolve().is_relative_to(path.resolve()))
        paths = sorted(p for p in inside if p.is_file())
        yield [File(p.relative_to(path).as_posix(), partial(FileIO, p)) for p in paths]
    elif is_zipfile(path):
        with ZipFile(path) as archive:
            entries = (entry for entry in archive.infolist() if not entry.is_dir())
            yield [File(e.filename.replace("\\", "/"), partial(archive.open, e)) for e in entries]
    else:
        raise LecturekitError(f"{path} is neither a folder nor a zip file. Check its name.")


def sort_out(files: list[File], students: list[Student], handout: list[Cell]) -> Sorting:
    """At most one notebook for each student, and a line about every other file."""
    sorting, versions = Sorting(), {student.id: dict[str, File]() for student in students}
    with_data = set()
    blank = digest([cell.source for cell in handout])
    for file in (file for file in files if not CLUTTER.search(file.name)):
        owner = None
        try:
            owner = named_in(file.name, students)
            if owner and file.name.endswith(".data"):
                with_data.add(owner.id)
                continue
            cells = file.cells()
            if not belongs(cells, handout):
                raise Unusable("isn't this assignment's notebook")
            given = typed_id(cells)
            if owner is None:
                owner = only([s for s in students if plain_id(s.id) == given], f"the ID {given!r}")
                sorting.note(owner.id, f"{file.name} was matched by the ID typed in it.")
            elif given not in ("", plain_id(owner.id)):
                sorting.note(owner.id, f"Typed the ID {given!r}; graded on their own data.")
            versions[owner.id].setdefault(digest([cell.source for cell in cells]), file)
        except Unusable as problem:
            if owner:
                sorting.note(owner.id, f"{file.name} {problem}.")
            else:
                sorting.strays.append((file.name, f"{file.name} {problem}."))
    for student_id, found in versions.items():
        if len(found) > 1 and blank in found:
            sorting.note(student_id, f"{found.pop(blank).name} is the untouched hand-out.")
        if len(found) > 1:
            names = listing(file.name for file in found.values())
            sorting.note(student_id, f"Several different notebooks: {names}. Remove all but one.")
        elif found:
            (sorting.chosen[student_id],) = found.values()
        elif student_id in with_data:
            sorting.note(student_id, "The data file was handed in, without a notebook.")
    return sorting


def named_in(path: str, students: list[Student]) -> Student | None:
    """The student that the path names. The outermost name counts, as students choose the rest."""
    for part in PurePosixPath(path).parts:
        if moodle := MOODLE.fullmatch(part):
            found = [s for s in students if s.moodle_id == moodle[2] and same_name(s, moodle[1])]
            return only(found or [s for s in students if same_name(s, moodle[1])], repr(moodle[1]))
        if canvas := CANVAS.fullmatch(part):
            if any(student.canvas_id for student in students):
                return only([s for s in students if s.canvas_id == canvas[2]], repr(canvas[1]))
            return only([s for s in students if same_name(s, canvas[1])], repr(canvas[1]))
        for name in (part, PurePosixPath(part).stem):
            if found := [s for s in students if plain_id(s.id) == plain_id(name)]:
                return found[0]
    return None


def same_name(student: Student, name: str) -> bool:
    """With the family name first or last."""
    words = [letters(word) for word in student.name.split()]
    return letters(name) in ("".join(words[i:] + words[:i]) for i in range(len(words)))


def only(found: list[Student], clue: str) -> Student:
    if len(found) == 1:
        return found[0]
    who = f"could be any of {listing(s.id for s in found)}" if found else "isn't on the roster"
    raise Unusable(f"is from {clue}, who {who}. To grade it, take it out and rename it ID.ipynb")


def belongs(cells: list[Cell], handout: list[Cell]) -> bool:
    """Every hand-out has a few cells in common, so it takes a share of them to be this one."""
    names, sources = {cell.name for cell in cells}, {cell.source for cell in cells}
    shared = sum(cell.source in sources for cell in handout)
    loader = next(cell.source for cell in handout if cell.name == "data")
    return loader in sources or ("data" not in names and shared > len(handout) / 4)


def typed_id(cells: list[Cell]) -> str:
    code = "\n".join(cell.source for cell in cells if cell.is_code)
    found = re.findall(r"""(?m)^student_id *= *["']?([^"'#\n]{0,100})""", code)
    return next(filter(None, map(plain_id, reversed(found))), "")
