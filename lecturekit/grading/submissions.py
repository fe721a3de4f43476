"""Whose work each file in a download is. A zip is read where it lies, and never unpacked."""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from io import FileIO
from pathlib import Path, PurePosixPath
from typing import IO, Any
from zipfile import BadZipFile, ZipFile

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
MEND = "To grade it, take it out and rename it ID.ipynb"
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

    def record(self) -> list[dict[str, Any]]:
        """The cells as the course keeps them. Their digest knows a file under another name."""
        return [vars(cell) for cell in self.cells()]


def typed(cell: dict[str, Any]) -> Cell:
    marks = cell.get("metadata", {}).get("nbgrader")
    name = marks.get("grade_id") if isinstance(marks, dict) else None
    source = "".join(cell["source"]).encode(errors="replace").decode()
    return Cell(str(name or cell.get("id", "")), cell["cell_type"] == "code", source)


@dataclass
class Sorting:
    chosen: dict[str, File] = field(default_factory=dict)  # by student's ID
    notes: dict[str, list[str]] = field(default_factory=dict)  # likewise
    # For each file that is nobody's: why, and a digest by which to know it under another name.
    strays: dict[str, tuple[str, str]] = field(default_factory=dict)

    def note(self, student_id: str, text: str) -> None:
        self.notes.setdefault(student_id, []).append(text)

    def refuse(self, file: File, owner: Student | None, why: str) -> None:
        if owner:
            return self.note(owner.id, why)
        content = ""
        with suppress(Unusable):
            content = digest(file.record())
        self.strays[file.name] = why, content

    def choose(self, student_id: str, versions: dict[str, File], blank: str) -> None:
        """Among a student's different notebooks, each under the digest of its text."""
        if len(versions) > 1 and blank in versions:
            self.note(student_id, f"{versions.pop(blank).name} is the untouched hand-out.")
        if len(versions) > 1:
            names = listing(file.name for file in versions.values())
            self.note(student_id, f"Several different notebooks: {names}. Remove all but one.")
        else:
            (self.chosen[student_id],) = versions.values()


@contextmanager
def files_in(path: Path, pattern: str = "**/*") -> Iterator[list[File]]:
    if path.is_dir():
        inside = (p for p in path.glob(pattern) if p.resolve().is_relative_to(path.resolve()))
        paths = sorted(p for p in inside if p.is_file())
        yield [File(p.relative_to(path).as_posix(), partial(FileIO, p)) for p in paths]
    else:
        try:
            archive = ZipFile(path)
        except (BadZipFile, NotImplementedError, ValueError):
            raise LecturekitError(
                f"{path} is neither a folder nor a whole zip file. If it is a download, fetch it "
                "again; if it is one notebook, put it in a folder."
            ) from None
        with archive:
            entries = (entry for entry in archive.infolist() if not entry.is_dir())
            yield [File(e.filename.replace("\\", "/"), partial(archive.open, e)) for e in entries]


def sort_out(files: list[File], students: list[Student], handout: list[Cell]) -> Sorting:
    """At most one notebook for each student, and a line about every other file."""
    sorting, versions = Sorting(), {student.id: dict[str, File]() for student in students}
    with_data, known = set(), {plain_id(student.id) for student in students}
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
                if "_assignsubmission_" in file.name and given not in known:
                    owner = None  # a name alone matched, and it may be a namesake's
                    raise Unusable(f"is from the ID {given!r}, who isn't on the roster. {MEND}")
                sorting.note(owner.id, f"Typed the ID {given!r}; graded on their own data.")
            if any("](attachment:" in cell.source for cell in cells):
                sorting.note(owner.id, f"{file.name} has a pasted image: see the file itself.")
            versions[owner.id].setdefault(digest([cell.source for cell in cells]), file)
        except Unusable as problem:
            sorting.refuse(file, owner, f"{file.name} {problem}.")
    for student_id, found in versions.items():
        if found:
            sorting.choose(student_id, found, blank)
        elif student_id in with_data:
            sorting.note(student_id, "The data file was handed in, without a notebook.")
    return sorting


def named_in(path: str, students: list[Student]) -> Student | None:
    """The student that the path names. The outermost name counts, as students choose the rest."""
    for part in PurePosixPath(path).parts:
        if moodle := MOODLE.fullmatch(part):
            found = [s for s in students if s.moodle_id == moodle[2] and same_name(s, moodle[1])]
            return only(found or [s for s in students if same_name(s, moodle[1])], repr(moodle[1]))
        if part == PurePosixPath(path).name and (canvas := CANVAS.fullmatch(part)):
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
    raise Unusable(f"is from {clue}, who {who}. {MEND}")


def belongs(cells: list[Cell], handout: list[Cell]) -> bool:
    """It loads this assignment's data, or has more of its text than any other hand-out would."""
    sources = {cell.source.strip() for cell in cells}
    file = next(cell.source for cell in handout if cell.name == "data").split('"')[1]
    loads = any(re.search(rf"(?<![\w-]){re.escape(file)}", c.source) for c in cells if c.is_code)
    text = [cell.source.strip() for cell in handout if not cell.is_code]
    return loads or sum(source in sources for source in text) > max(len(text) / 2, 3)


def typed_id(cells: list[Cell]) -> str:
    code = "\n".join(cell.source for cell in cells if cell.is_code)
    found = re.findall(r"""(?m)^student_id *= *["']?([^"'#\n]{0,100})""", code)
    return next(filter(None, map(plain_id, reversed(found))), "")
