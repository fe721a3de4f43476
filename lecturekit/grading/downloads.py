"""The files in a download, and whose they are. A zip is read where it lies, never unpacked."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from io import BytesIO, FileIO
from pathlib import Path, PurePosixPath
from typing import IO
from zipfile import BadZipFile, ZipFile

from ..assignment.data_file import bare, plain_id
from ..errors import LecturekitError, listing
from .notebook import MAX_BYTES, Unusable
from .records import Student

MAX_ZIPPED = 30  # notebooks in one student's zip
CLUTTER = re.compile(
    r"(^|/)(__MACOSX|\.ipynb_checkpoints)/|(^|[/_])\._"
    r"|(\.DS_Store|Thumbs\.db|desktop\.ini|(timestamp|submission_secret)\.txt)$"
)
# Canvas keeps the vowel signs of a Thai or Devanagari name, which \w doesn't match.
CANVAS = re.compile(
    r"(?P<name>[\w\x80-\U0010ffff]*?)_(?i:LATE_)?(?P<user>\d+)_(?P<attachment>\d{1,30})_.+"
)
MOODLE = re.compile(r"(?P<name>.+?)_(?P<number>\d+)_assignsubmission_.*")
MEND = "To grade it, take it out and rename it ID.ipynb"


@dataclass(frozen=True)
class File:
    name: str
    open: Callable[[], IO[bytes]]
    zipped_at: str = ""

    def notebooks(self) -> list[bytes]:
        """The file's content or, if the student zipped their work, that of each notebook."""
        try:
            with self.open() as file:
                content = file.read(MAX_BYTES + 1)
            if len(content) > MAX_BYTES or not self.name.lower().endswith(".zip"):
                return [content]
            with ZipFile(BytesIO(content)) as archive:
                inside = [file for file in entries(archive) if file.name.endswith(".ipynb")]
                found = [file.notebooks()[0] for file in inside[:MAX_ZIPPED]]
        except Exception:  # whatever a damaged zip happens to raise
            raise Unusable("isn't a readable Jupyter notebook") from None
        if not 0 < len(inside) <= MAX_ZIPPED:
            raise Unusable(f"holds {len(inside)} notebooks. Take the right one out as ID.ipynb")
        return found


@contextmanager
def files_in(path: Path, patterns: list[str]) -> Iterator[list[File]]:
    if path.is_dir():
        found = {p for pattern in patterns for p in path.glob(pattern) if p.is_file()}
        inside = sorted(p for p in found if p.resolve().is_relative_to(path.resolve()))
        files = [File(p.relative_to(path).as_posix(), partial(FileIO, p)) for p in inside]
        yield [file for file in files if not CLUTTER.search(file.name)]
        return
    try:
        archive = ZipFile(path)
    except (BadZipFile, NotImplementedError, ValueError):
        raise LecturekitError(
            f"{path} is neither a folder nor a whole zip file. If it is a download, fetch it "
            "again; if it is one notebook, put it in a folder."
        ) from None
    with archive:
        yield entries(archive)


def entries(archive: ZipFile) -> list[File]:
    files = []
    for entry in archive.infolist():
        name = entry.filename.replace("\\", "/")
        if not (entry.is_dir() or CLUTTER.search(name)):
            when = "-".join(f"{part:02}" for part in entry.date_time)
            files.append(File(name, partial(archive.open, entry), when))
    return files


def from_canvas(path: str) -> re.Match[str] | None:
    return None if from_moodle(path) else CANVAS.fullmatch(PurePosixPath(path).name)


def from_moodle(path: str) -> re.Match[str] | None:
    return next(filter(None, map(MOODLE.fullmatch, PurePosixPath(path).parts)), None)


class Register:
    """The class, by each of the things that a path or a notebook can name a student by."""

    def __init__(self, students: list[Student]) -> None:
        self.by_id = {plain_id(s.id): s for s in students}
        self.by_canvas = {s.canvas_id: s for s in students if s.canvas_id}
        self.by_moodle = {n: s for s in students for n in (*s.former_moodle_ids, s.moodle_id) if n}
        self.words = {student: words_of(student.name) for student in students}

    def named_in(self, path: str) -> tuple[Student | None, str]:
        """The student, or why a name in the path is nobody's.

        The outermost name counts, as students choose the rest. A system's own number decides.
        """
        for part in PurePosixPath(path).parts:
            if moodle := MOODLE.fullmatch(part):
                student = self.by_moodle.get(moodle["number"])
                return only([student] if student else self.called(moodle["name"]), moodle["name"])
            for name in (part, PurePosixPath(part).stem):
                if student := self.by_id.get(plain_id(name)):
                    return student, ""
        if not (canvas := from_canvas(path)):
            return None, ""
        if student := self.by_canvas.get(canvas["user"]):
            return student, ""
        return only([] if self.by_canvas else self.called(canvas["name"]), canvas["name"])

    def called(self, name: str) -> list[Student]:
        """The family name may come first or last, and either side may lack a middle name."""
        given, same, near = words_of(name), [], []
        for student, words in self.words.items():
            if any("".join(words[i:] + words[:i]) == "".join(given) for i in range(len(words))):
                same.append(student)
            elif len({*words} & {*given}) == min(len(words), len(given)) > 1:
                near.append(student)
        return same or near


def words_of(name: str) -> list[str]:
    return [bare(word) for word in name.split()]


def only(found: list[Student], name: str) -> tuple[Student | None, str]:
    if len(found) == 1:
        return found[0], ""
    who = f"could be any of {listing(s.id for s in found)}" if found else "isn't on the roster"
    return None, f"is from {name!r}, who {who}. {MEND}"
