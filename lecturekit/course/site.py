"""The folder that pages are exported to. It may hold other files, which are never touched."""

import json
from contextlib import suppress
from pathlib import Path

import msgspec

from ..errors import LecturekitError
from ..files import write
from .workspace import is_file_in, is_plain_name

WRITTEN = "lecturekit/written.json"  # the names of the files of the last export
SIGNATURE = b'content="lecturekit"'  # in the head of each page that we wrote


def check_free(target: Path, pages: list[str]) -> None:
    for path in (target / name for name in pages):
        if path.exists() and SIGNATURE not in path.read_bytes():
            raise LecturekitError(f"{path} would be overwritten. Move it, or name another folder.")


def publish(target: Path, files: dict[str, bytes]) -> None:
    """Write what has changed, and remove what the last export wrote and this one doesn't."""
    for name in set(last_written(target)) - files.keys():
        if not (is_plain_name(name) and is_file_in(target, name)):
            continue
        if name.startswith("lecturekit/") or SIGNATURE in (target / name).read_bytes():
            (target / name).unlink()
    write(target / WRITTEN, json.dumps(sorted(files), indent=0).encode())
    for name, content in files.items():
        if not (path := target / name).is_file() or path.read_bytes() != content:
            write(path, content)


def last_written(target: Path) -> list[str]:
    """If the list is lost, the lessons' pages are still known by their names."""
    with suppress(OSError, msgspec.DecodeError):
        return msgspec.json.decode((target / WRITTEN).read_bytes(), type=list[str])
    return [path.name for path in target.glob("[0-9][0-9]_*.html")]
