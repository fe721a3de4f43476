"""A student's working folder: copies of the lessons, keys and data. Work is never overwritten."""

import json
import os
import posixpath
import re
from collections import defaultdict
from dataclasses import dataclass, field
from functools import cache
from hashlib import sha256
from importlib.resources import files
from pathlib import Path

import msgspec

from ..errors import LecturekitError, unknown
from ..exercises import log
from ..exercises.folder import CACHE, KEYS_FOLDER, OUTLINE, PACK, RECORD, course_folder
from ..exercises.outline import by_name, key_names, name_of, outline_of, spelt
from ..files import write
from . import archive


@dataclass
class CopiedFiles:
    """Each file as it was copied. That tells a newer lesson from a student's own changes."""

    copied: dict[str, str]  # the SHA-256 of its bytes
    written: dict[str, str] = field(default_factory=dict)  # and of a notebook without its outputs
    format: int = 2

    def note(self, name: str, content: bytes) -> None:
        self.copied[name] = sha256(content).hexdigest()
        if name.endswith(".ipynb"):
            self.written[name] = writing_in(content)

    def is_as_copied(self, path: Path, name: str) -> bool:
        return path.is_file() and sha256(path.read_bytes()).hexdigest() == self.copied.get(name)

    def has_work(self, path: Path, name: str) -> bool:
        """A lesson that has only been run and saved has none."""
        if path.is_symlink() or path.is_dir():
            return True
        if not path.exists() or self.is_as_copied(path, name):
            return False
        return not self.written.get(name) or writing_in(path.read_bytes()) != self.written[name]


@dataclass
class FillReport:
    """What `fill` did, and what it left alone."""

    added: list[str] = field(default_factory=list)
    updated: list[str] = field(default_factory=list)
    outdated: dict[str, str] = field(default_factory=dict)  # and the file whose work holds it back
    foreign: list[str] = field(default_factory=list)  # has a course file's name; not copied by us


@cache
def course_files() -> dict[str, bytes]:
    """Each file of the kit's own course, under its path in a working folder."""
    notebooks = course_folder()
    found = {}
    homes = {"": notebooks} | {f"{name}/": notebooks / name for name in [KEYS_FOLDER, "project"]}
    for prefix, home in (homes | {"data/": files("lecturekit.data")}).items():
        for file in sorted(home.iterdir(), key=lambda file: file.name):
            if file.name.endswith((".ipynb", ".md", ".csv", ".toml")):
                found[prefix + file.name] = file.read_bytes()
    return found


def is_plain_name(name: str) -> bool:
    """A path that stays below its folder on every system, and leads to nothing hidden."""
    return all(
        re.fullmatch(r'[^.\\:*?"<>|\0][^\\:*?"<>|\0]{0,200}', part) for part in name.split("/")
    )


def is_inside(folder: Path, name: str) -> bool:
    """Even once any links on the way have been followed."""
    return (folder / name).resolve().is_relative_to(folder.resolve())


def is_file_in(folder: Path, name: str) -> bool:
    return os.path.isfile(folder / name) and is_inside(folder, name)  # noqa: PTH113


def files_for(folder: Path, record: CopiedFiles, pack: Path | None) -> dict[str, bytes]:
    """The course that this folder follows: a new pack, its last pack, or the kit's."""
    if pack:
        course = files_in(pack, folder)
        write(folder / PACK, archive.zipped(course))
        return course
    course = files_in(folder / PACK, folder) if (folder / PACK).exists() else dict(course_files())
    if record.has_work(folder / OUTLINE, OUTLINE) and (outline := outline_of(folder)).is_own:
        del course[OUTLINE]
        for lesson in [Path(name) for name in course if re.fullmatch(r"[^/]*\.ipynb", name)]:
            if not {lesson.stem, name_of(lesson)} & set(outline.written.names):
                course.pop(lesson.name, None)
                course.pop(f"{KEYS_FOLDER}/{name_of(lesson)}.md", None)
    return course


def files_in(pack: Path, folder: Path) -> dict[str, bytes]:
    course = {name: file for name, file in archive.unzipped(pack).items() if is_plain_name(name)}
    for name in course:
        if not is_inside(folder, posixpath.dirname(name)):
            raise LecturekitError(f"A link leads {folder / name} out of the folder. Remove it.")
    return course


def fill(folder: Path, pack: Path | None = None) -> FillReport:
    """Add what the folder lacks, renew what has no work in it, and report what else differs."""
    record = read_record(folder / RECORD)
    report = FillReport()
    course = files_for(folder, record, pack)
    partners = partners_in(course)
    worked_on = {name for name in course if record.has_work(folder / name, name)}
    # A key may be corrected without its lesson, which then needn't be renewed to agree with it.
    same = {
        name
        for name, digest in record.written.items()
        if digest == writing_in(course.get(name, b""))
    }
    for name, content in course.items():
        path = folder / name
        if not (path.exists() or path.is_symlink()):
            write(path, content)
            report.added.append(name)
        elif path.is_file() and path.read_bytes() == content:
            pass  # it is up to date
        elif name not in record.copied:
            report.foreign.append(name)
            continue
        elif record.copied[name] == sha256(content).hexdigest():
            pass  # only the student has changed it
        elif name in worked_on & same:
            pass  # the same, but for its outputs
        elif in_the_way := worked_on & {name, *(partners[name] - same)}:
            report.outdated[name] = name if name in in_the_way else in_the_way.pop()
            continue
        else:
            write(path, content)
            report.updated.append(name)
        record.note(name, content)
    record.format = CopiedFiles.format
    write(folder / RECORD, msgspec.json.format(msgspec.json.encode(record), indent=1))
    keep_out_of_git(folder)
    return report


def partners_in(course: dict[str, bytes]) -> dict[str, set[str]]:
    """A lesson and its keys are renewed together or not at all, so that they always agree."""
    partners: dict[str, set[str]] = defaultdict(set)
    for lesson in (name for name in course if name.endswith(".ipynb")):
        for home in key_names(Path(lesson), course[lesson]):
            partners[lesson].add(key := f"{KEYS_FOLDER}/{home}.md")
            partners[key].add(lesson)
    return partners


def keep_out_of_git(folder: Path) -> None:
    """Or an instructor who shares the folder by git would hand their own progress to everyone."""
    path = folder / ".gitignore"
    lines = path.read_bytes().splitlines() if path.exists() else []
    if lacking := [name.encode() for name in [log.LOG, CACHE] if name.encode() not in lines]:
        write(path, b"\n".join([*lines, *lacking, b""]))


def writing_in(notebook: bytes) -> str:
    """A digest of all that a person can put in a notebook's cells. Empty if it can't be read."""
    try:
        cells = [
            [
                cell["cell_type"],
                "".join(cell["source"]),
                cell.get("attachments") or None,
                cell["metadata"].get("tags") or None,
                cell["metadata"].get("slideshow", {}).get("slide_type") or None,
            ]
            for cell in json.loads(notebook)["cells"]
        ]
    except (ValueError, KeyError, TypeError, AttributeError):
        return ""
    return sha256(json.dumps(cells).encode()).hexdigest()


def left_off(folder: Path) -> tuple[Path, str]:
    """The notebook that was last saved or checked in, and the exercise last worked on there."""
    record = read_record(folder / RECORD)
    events = log.events(folder)
    times = {
        path: path.stat().st_mtime
        for path in folder.glob("*.ipynb")
        if path.is_file() and not record.is_as_copied(path, path.name)
    }
    outline = outline_of(folder)
    homes = by_name(outline.lessons)
    for path in list(homes.values()):
        homes = dict.fromkeys(key_names(path, path.read_bytes()), path) | homes
    exercises = {}
    for event in events:
        if home := homes.get(event.name.partition(".")[0].zfill(2)):
            times[home] = max(times.get(home, 0), event.when.timestamp())
            exercises[home] = event.name
    first = outline.lessons[0] if outline.lessons else folder / OUTLINE
    last = max(times, key=lambda path: times[path], default=first)
    return last, exercises.get(last, "")


def find_lesson(name: str, folder: Path) -> Path:
    """A lesson of the course by its number, as in "8" or "08", or by its file's name."""
    lessons = outline_of(folder).lessons
    found = {path.stem: path for path in lessons} | by_name(lessons)
    if spelt(name) not in found:
        raise unknown("lesson", name, (path.stem for path in lessons))
    return found[spelt(name)]


def read_record(path: Path) -> CopiedFiles:
    if not path.exists():
        return CopiedFiles({})
    try:
        return msgspec.json.decode(path.read_bytes(), type=CopiedFiles)
    except (ValueError, msgspec.DecodeError):
        raise LecturekitError(
            f"{path} is damaged. It only notes which version of each lesson you have, "
            "so delete it and run this again; your notebooks won't be touched."
        ) from None
