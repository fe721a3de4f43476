"""A student's working folder: copies of the lessons and data, never overwritten."""

import json
from dataclasses import dataclass, field
from hashlib import sha256
from importlib.resources import files
from pathlib import Path

from .errors import LecturekitError

# Each file's SHA-256 as it was copied. That tells a newer lesson from a student's own changes.
RECORD = ".lecturekit.json"
FIRST_LESSON = "00_start_here.ipynb"


@dataclass
class Report:
    added: list[str] = field(default_factory=list)
    outdated: list[str] = field(default_factory=list)  # the course's version has changed since
    foreign: list[str] = field(default_factory=list)  # has a course file's name; not copied by us


def course_files() -> dict[str, bytes]:
    """Each file of the course, under its path in a working folder."""
    found = {}
    for package, prefix in [("notebooks", ""), ("data", "data/")]:
        for file in sorted(files(f"lecturekit.{package}").iterdir(), key=lambda file: file.name):
            if file.name.endswith((".ipynb", ".md", ".csv")):
                found[prefix + file.name] = file.read_bytes()
    return found


def fill(folder: Path) -> Report:
    """Add what the folder lacks, and report what differs from the course."""
    record, report = read_record(folder / RECORD), Report()
    for name, content in course_files().items():
        path, digest = folder / name, sha256(content).hexdigest()
        if not (path.exists() or path.is_symlink()):
            write(path, content)
            report.added.append(name)
            record[name] = digest
        elif path.is_file() and path.read_bytes() == content:
            record[name] = digest
        elif name not in record:
            report.foreign.append(name)
        elif record[name] != digest:
            report.outdated.append(name)
    write(folder / RECORD, json.dumps({"format": 1, "copied": record}, indent=1).encode())
    return report


def read_record(path: Path) -> dict[str, str]:
    if not path.exists():
        return {}
    try:
        return dict(json.loads(path.read_bytes())["copied"])
    except (ValueError, KeyError, TypeError):
        raise LecturekitError(
            f"{path} is damaged. It only notes which version of each lesson you have, "
            "so delete it and run this again; your notebooks won't be touched."
        ) from None


def write(path: Path, content: bytes) -> None:
    """All or nothing, so that a full disk leaves no half lesson to be taken for a student's."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.partial")
    draft.write_bytes(content)
    draft.replace(path)
