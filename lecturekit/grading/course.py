"""A course folder: an nbgrader course, with our own records under lecturekit/."""

import json
import os
import secrets
import sysconfig
from hashlib import sha256
from pathlib import Path
from typing import Any

from nbgrader.api import Gradebook
from nbgrader.coursedir import CourseDirectory
from traitlets.config import Config, PyFileConfigLoader

from ..errors import LecturekitError, check_choice
from ..workspace import write

FORMAT = 1
CONFIG = "nbgrader_config.py"


class Course:
    def __init__(self, root: Path) -> None:
        self.root = root.resolve()
        self.private = self.root / "lecturekit"
        config = Config()
        if (self.root / CONFIG).is_file():  # an existing course keeps its own layout and database
            config = PyFileConfigLoader(CONFIG, str(self.root)).load_config()
        config.CourseDirectory.root = str(self.root)
        self.layout = CourseDirectory(config=config)

    def gradebook(self) -> Gradebook:
        # nbgrader runs `alembic` by name, and our environment may not have been activated.
        scripts, path = sysconfig.get_path("scripts"), os.environ.get("PATH", "")
        if scripts not in path.split(os.pathsep):
            os.environ["PATH"] = scripts + os.pathsep + path
        return Gradebook(self.layout.db_url, self.layout.course_id or "default_course")

    def folder(self, step: str, name: str, student: str = ".") -> Path:
        """Where nbgrader expects the files of a step, such as release or feedback."""
        step = getattr(self.layout, f"{step}_directory")
        return Path(self.layout.format_path(step, student, name))

    def load(self, record: str) -> Any:
        """A record's content, or None if there is no such record."""
        path = self.private / f"{record}.json"
        if not path.exists():
            return None
        try:
            stored = json.loads(path.read_bytes())
            version, content = stored["format"], stored["content"]
        except (ValueError, KeyError, TypeError):
            raise LecturekitError(f"{path} is damaged. Restore it from a backup.") from None
        if version != FORMAT:
            raise LecturekitError(f"{path} was written by a newer lecturekit. Upgrade this one.")
        return content

    def save(self, record: str, content: Any) -> None:
        self.private.mkdir(mode=0o700, parents=True, exist_ok=True)
        text = json.dumps({"format": FORMAT, "content": content})
        write(self.private / f"{record}.json", text.encode())

    def seed(self) -> str:
        if self.load("seed") is None:
            self.save("seed", secrets.token_hex(32))
        return self.load("seed")

    def assignments(self) -> list[str]:
        return sorted(path.parent.name for path in self.private.glob("*/assignment.json"))

    def assignment(self, name: str) -> dict[str, Any]:
        if not self.assignments():
            raise LecturekitError(
                f"Nothing has been assigned in {self.root}. Name the course with --course, "
                "or run `lecturekit assign` first."
            )
        check_choice("assignment", name, self.assignments())
        return self.load(f"{name}/assignment")


def digest(*parts: Any) -> str:
    return sha256(json.dumps(parts).encode()).hexdigest()
