"""A course folder, laid out as nbgrader's are, with our own records under lecturekit/."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from filelock import FileLock, Timeout
from traitlets.config import Config, PyFileConfigLoader

from ..errors import LecturekitError
from ..files import write
from .records import Student

T = TypeVar("T")
FORMAT = 3
CONFIG = "nbgrader_config.py"
STRUCTURE = "{nbgrader_step}/{student_id}/{assignment_id}"


@dataclass(frozen=True)
class Stored:
    format: int
    content: msgspec.Raw


class Course:
    def __init__(self, root: Path) -> None:
        self.root = root.resolve()
        self.private = self.root / "lecturekit"
        config = Config()
        if (self.root / CONFIG).is_file():  # an nbgrader course keeps its own layout
            config = PyFileConfigLoader(CONFIG, str(self.root)).load_config()
        self.layout = dict(config.CourseDirectory)
        self.others = 0o007 if self.layout.get("groupshared") else 0o077  # permissions to withhold

    @contextmanager
    def held(self, wait: bool = False) -> Iterator[None]:
        """For one command at a time, and so that nobody else can read what it writes."""
        usual = os.umask(0o022)
        self.private.mkdir(parents=True, exist_ok=True)
        os.umask(self.others)
        try:
            with FileLock(self.private / "lock", blocking=wait):
                for name in ["lecturekit", "reports", "gradebook.db", "autograded", "feedback"]:
                    with suppress(FileNotFoundError, PermissionError):  # it may be a colleague's
                        self.top(name).chmod(self.top(name).stat().st_mode & ~self.others)
                yield
        except Timeout:
            raise LecturekitError(
                f"Another lecturekit command is at work in {self.root}. Wait for it to finish."
            ) from None
        finally:
            os.umask(usual)

    def changing(self) -> FileLock:
        """Held while a record is read and written back, since markers may be at work too."""
        return FileLock(self.private / "records.lock")

    def top(self, step: str) -> Path:
        """The folder for a step, such as release or feedback."""
        return self.root / self.layout.get(f"{step}_directory", step)

    def folder(self, step: str, name: str, student: str = ".") -> Path:
        structure = self.layout.get("directory_structure", STRUCTURE)
        return self.root / structure.format(
            nbgrader_step=self.top(step), student_id=student, assignment_id=name
        )

    def load(self, record: str, kind: type[T], before: int = FORMAT + 1) -> T | None:
        """None if there is no such record, in a format before that one."""
        path = self.private / f"{record}.json"
        if not path.exists():
            return None
        try:
            stored = msgspec.json.decode(path.read_bytes(), type=Stored)
            if stored.format > FORMAT:
                raise LecturekitError(f"{path} is from a newer lecturekit. Upgrade this one.")
            if stored.format >= before:
                return None
            return msgspec.json.decode(stored.content, type=kind)
        except msgspec.DecodeError:
            raise LecturekitError(f"{path} is damaged. Restore it from a backup.") from None

    def need(self, record: str, kind: type[T]) -> T:
        if (content := self.load(record, kind)) is None:
            path = self.private / f"{record}.json"
            raise LecturekitError(f"{path} is missing. Restore it from a backup.")
        return content

    def save(self, record: str, content: Any) -> None:
        write(self.private / f"{record}.json", encode(content))

    def seed(self) -> str:
        if self.load("seed", str) is None and not self.assignments():
            self.save("seed", secrets.token_hex(32))
        return self.need("seed", str)

    def roster(self) -> list[Student]:
        return self.load("roster", list[Student]) or []

    def assignments(self) -> list[str]:
        return sorted(path.parent.name for path in self.private.glob("*/assignment.json"))

    def check_assigned(self) -> None:
        if not self.assignments():
            raise LecturekitError(
                f"Nothing has been assigned in {self.root}. Name the course with --course, "
                "or run `lecturekit assign` first."
            )


def open_to_others(path: Path) -> None:
    with suppress(PermissionError):  # it may be a colleague's
        path.chmod(path.stat().st_mode | (0o055 if path.is_dir() else 0o044))


def encode(content: Any) -> bytes:
    return msgspec.json.encode({"format": FORMAT, "content": content})
