"""Writing files so that no accident leaves the work half done."""

from pathlib import Path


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
