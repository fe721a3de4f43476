"""A student's working folder: copies of the lessons, keys and data. Work is never overwritten."""

import json
from dataclasses import dataclass, field
from hashlib import sha256
from importlib.resources import files
from pathlib import Path

import msgspec
import nbformat

from ..errors import LecturekitError, unknown
from ..exercises import log
from ..exercises.folder import KEYS_FOLDER, RECORD, by_number, course_folder, lessons
from ..files import write

FIRST_LESSON = "00_start_here.ipynb"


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


def course_files() -> dict[str, bytes]:
    """Each file of the course, under its path in a working folder."""
    notebooks = course_folder()
    found = {}
    homes = {"": notebooks, f"{KEYS_FOLDER}/": notebooks / KEYS_FOLDER}
    for prefix, home in (homes | {"data/": files("lecturekit.data")}).items():
        for file in sorted(home.iterdir(), key=lambda file: file.name):
            if file.name.endswith((".ipynb", ".md", ".csv")):
                found[prefix + file.name] = file.read_bytes()
    return found


def fill(folder: Path) -> FillReport:
    """Add what the folder lacks, renew what has no work in it, and report what else differs."""
    record = read_record(folder / RECORD)
    report = FillReport()
    course = course_files()
    worked_on = {name for name in course if record.has_work(folder / name, name)}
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
        elif in_the_way := worked_on & {name, partner(name, course)}:
            report.outdated[name] = name if name in in_the_way else in_the_way.pop()
            continue
        else:
            write(path, content)
            report.updated.append(name)
        record.note(name, content)
    record.format = CopiedFiles.format
    write(folder / RECORD, msgspec.json.format(msgspec.json.encode(record), indent=1))
    return report


def partner(name: str, course: dict[str, bytes]) -> str:
    """A lesson and its keys are renewed together or not at all, so that they always agree."""
    if name.startswith(f"{KEYS_FOLDER}/"):
        return next((other for other in course if other.startswith(f"{Path(name).stem}_")), "")
    return f"{KEYS_FOLDER}/{name[:2]}.md" if name.endswith(".ipynb") else ""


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
    homes = by_number(folder)
    exercises = {}
    for event in events:
        if path := homes.get(event.name.partition(".")[0].zfill(2)):
            times[path] = max(times.get(path, 0), event.when.timestamp())
            exercises[path] = event.name
    last = max(times, key=lambda path: times[path], default=folder / FIRST_LESSON)
    return last, exercises.get(last, "")


def cell_of(exercise: str, path: Path) -> str:
    """The ID of the cell that sets the exercise, if there is one."""
    try:
        cells = read(path).cells
    except LecturekitError:  # JupyterLab will say so
        return ""
    return next((c.get("id", "") for c in cells if f"# Exercise {exercise}:" in c.source), "")


def find_lesson(name: str, folder: Path) -> Path:
    """A lesson by its number, as in "8" or "08", or by its file's name."""
    for path in [*by_number(folder).values(), *lessons(folder)]:
        if name.zfill(2) in (path.name[:2], path.stem, path.name):
            return path
    raise unknown("lesson", name, (path.stem for path in lessons(folder)))


def read(path: Path) -> nbformat.NotebookNode:
    try:
        return nbformat.reads(path.read_text("utf-8-sig"), as_version=4)
    except (ValueError, AttributeError, KeyError, TypeError, nbformat.ValidationError):
        raise LecturekitError(
            f"{path.name} isn't a Jupyter notebook. Open it in JupyterLab and save it again."
        ) from None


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
