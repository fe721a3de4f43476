"""Which lessons a course has, and in what order: the file course.toml, beside the lessons."""

import json
import re
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import msgspec

from ..errors import LecturekitError, listing
from ..files import decoded
from .folder import OUTLINE, course_folder

CHECKED = re.compile(r"""\blk\.check\(\s*["']([^"']+)""")
FORM = (
    'It needs a line such as title = "My course", and for each part the line [[part]] and a '
    'line such as lessons = [0, 8, "mine.ipynb"], with no 0 in front of a number.'
)


class Part(msgspec.Struct, forbid_unknown_fields=True):
    lessons: list[int | str]
    title: str = ""


class OutlineFile(msgspec.Struct, forbid_unknown_fields=True):
    title: str
    part: list[Part]
    author: str = ""
    description: str = ""
    cover: int | str = ""

    @property
    def names(self) -> list[str]:
        return [spelt(lesson) for part in self.part for lesson in part.lessons]


@dataclass(frozen=True)
class Outline:
    """What the file says, with each lesson found in the folder."""

    folder: Path
    written: OutlineFile
    parts: list[tuple[str, list[Path]]]
    missing: list[str]
    is_own: bool  # and not the kit's

    @property
    def lessons(self) -> list[Path]:
        return [path for _, paths in self.parts for path in paths]

    def check_whole(self) -> None:
        if self.missing:
            raise LecturekitError(
                f"{self.folder / OUTLINE} lists {listing(self.missing)}, which that folder lacks. "
                "Correct the list, or run `lecturekit start` to get one of the course's lessons "
                "back. A notebook of your own must lie beside that file."
            )
        if not self.lessons:
            raise LecturekitError(
                f"{self.folder} has no lessons. Name the folder that `start` made."
            )


def outline_of(folder: Path) -> Outline:
    """With no file, or the kit's unchanged, the course is every numbered notebook in the folder."""
    kits = read(course_folder() / OUTLINE)
    written = read(folder / OUTLINE) if (folder / OUTLINE).is_file() else kits
    numbered = sorted(folder.glob("[0-9][0-9]_*.ipynb"))
    if written == kits:
        parts = [
            (part.title, [path for path in numbered if name_of(path) in map(spelt, part.lessons)])
            for part in kits.part
        ]
        parts.append(("More", [path for path in numbered if name_of(path) not in kits.names]))
        return Outline(folder, written, [part for part in parts if part[1]], [], False)

    found = {path.stem: path for path in folder.glob("*.ipynb")} | by_name(numbered)
    parts = [
        (part.title, [found[name] for name in map(spelt, part.lessons) if name in found])
        for part in written.part
    ]
    missing = [name for name in written.names if name not in found]
    outline = Outline(folder, written, [part for part in parts if part[1]], missing, True)
    for path, times in Counter(outline.lessons).items():
        if times > 1:
            raise LecturekitError(f"{folder / OUTLINE} lists {path.name} twice. Take one out.")
    return outline


def read(path: Path) -> OutlineFile:
    try:
        return msgspec.toml.decode(decoded(path.read_bytes(), path), type=OutlineFile)
    except msgspec.DecodeError as error:
        raise LecturekitError(f"{path} can't be read: {error}. {FORM}") from None


def spelt(lesson: int | str) -> str:
    """8 as "08", and "mine.ipynb" as "mine"."""
    name = str(lesson).removesuffix(".ipynb")
    return name.zfill(2) if name.isdigit() else name


def name_of(path: Path) -> str:
    """A lesson's number, if it has one."""
    return path.name[:2] if re.match(r"\d\d_", path.name) else path.stem


def by_name(lessons: Iterable[Path]) -> dict[str, Path]:
    """A copy that was renamed to keep it, such as 08_old.ipynb, gives way to the lesson itself."""
    found: dict[str, Path] = {}
    for path in lessons:
        if name_of(path) not in found or (course_folder() / path.name).exists():
            found[name_of(path)] = path
    return found


def key_names(path: Path, notebook: bytes) -> list[str]:
    """The key files that go with a notebook: its namesake, and any other that it checks against."""
    exercises = CHECKED.findall(text_of(notebook, "code"))
    homes = [home.zfill(2) for name in exercises for home in re.findall(r"^(\w+)\.", name)]
    return list(dict.fromkeys([name_of(path), *homes]))


def title_of(path: Path) -> str:
    heading = re.search(r"(?m)^# +(.+)", text_of(path.read_bytes(), "markdown"))
    return heading[1].strip() if heading else path.stem


def text_of(notebook: bytes, kind: str) -> str:
    """All its cells of one kind. A damaged notebook has none, and so stops nothing."""
    with suppress(ValueError, KeyError, TypeError):
        cells = json.loads(notebook)["cells"]
        return "\n".join("".join(cell["source"]) for cell in cells if cell["cell_type"] == kind)
    return ""
