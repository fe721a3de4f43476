"""Reading a course's text files, and writing files so that no accident leaves work half done."""

from io import BytesIO, TextIOWrapper
from pathlib import Path

from .errors import LecturekitError


def decoded(content: bytes, name: Path | str) -> str:
    """Without the byte-order mark or the line ends that an editor on Windows may have added."""
    try:
        return TextIOWrapper(BytesIO(content), "utf-8-sig").read()
    except UnicodeError:
        raise LecturekitError(f"{name} isn't saved as UTF-8. Save it again so.") from None


def write(path: Path, content: bytes) -> None:
    """All or nothing, so that a full disk leaves no half file to be taken for someone's work."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.partial")
    try:
        draft.write_bytes(content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def write_together(files: dict[Path, bytes]) -> None:
    """All of them or none, so that a full disk or a file open in Excel leaves no mixture."""
    before = {path: path.read_bytes() for path in files if path.is_file()}
    changed = [path for path in files if files[path] != before.get(path)]
    drafts = {path: path.with_name(f".{path.name}.new") for path in changed}
    placed = []
    try:
        for path, draft in drafts.items():
            write(draft, files[path])
        for path, draft in drafts.items():
            placed.append(draft.replace(path))
    except BaseException:
        for path in placed:
            if path in before:
                write(path, before[path])
            else:
                path.unlink()
        raise
    finally:
        for draft in drafts.values():
            draft.unlink(missing_ok=True)
