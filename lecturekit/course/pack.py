"""A course in one file, with what students should have and nothing else."""

import json
from pathlib import Path

from ..errors import LecturekitError
from ..exercises.folder import OUTLINE
from ..exercises.outline import Outline
from ..files import decoded, write
from . import archive, links, workspace
from .edition import Edition, as_bytes, found_in, named_in

GLOSSARY = "glossary.md"
ABOUT_DATA = "data/README.md"


def write_pack(outline: Outline, editions: list[Edition], target: Path) -> None:
    if target.exists() and not archive.is_ours(target):
        raise LecturekitError(
            f"{target} would be overwritten, and isn't a pack. Name another file."
        )
    write(target, archive.zipped(pack_files(outline, editions)))


def pack_files(outline: Outline, editions: list[Edition]) -> dict[str, bytes]:
    tables = [name for name in workspace.course_files() if name.startswith("data/")]
    files = found_in(outline.folder, tables)
    for edition in editions:
        files |= edition.files | {edition.path.name: as_bytes(edition.notebook)}
    texts = extra_texts(outline)
    files |= named_in(list(texts.values()), outline.folder)
    texts[OUTLINE] = outline_text(outline)
    return files | {name: text.encode() for name, text in texts.items()}


def extra_texts(outline: Outline) -> dict[str, str]:
    """The glossary, and the description of the data."""
    found = found_in(outline.folder, [GLOSSARY, ABOUT_DATA])
    texts = {name: decoded(content, name) for name, content in found.items()}
    return texts | {GLOSSARY: links.glossary_for(texts[GLOSSARY], outline)}


def outline_text(outline: Outline) -> str:
    """Written afresh, since the comments in the instructor's own file may be private."""

    def line(name: str, value: object) -> str:
        return f"{name} = {json.dumps(value, ensure_ascii=False)}"  # which is also TOML

    fields = ["title", "author", "description", "cover"]
    lines = [line(name, getattr(outline.written, name)) for name in fields]
    for title, paths in outline.parts:
        lines += ["", "[[part]]", line("title", title), line("lessons", [p.name for p in paths])]
    return "\n".join([*lines, ""])
