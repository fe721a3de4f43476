"""How lessons lean on one another, and what an edit to one leaves for a person to reread."""

import re
from collections.abc import Iterator
from urllib.parse import unquote

from ..errors import listing
from ..exercises.folder import OUTLINE
from ..exercises.outline import Outline, by_name, name_of
from . import markdown
from .cells import code_of, prose_of
from .edition import Edition, kits_cells

NEEDS = re.compile(r"(?s)\*\*You need\*\*.*?(?:\n\n|\Z)")
LOADED = re.compile(r"""\blk\.load\(["'](\w+)""")


def needs_of(edition: Edition) -> list[str]:
    """The lessons that are linked to in the paragraph that begins with You need."""
    paragraphs = NEEDS.findall("\n\n".join(map(prose_of, edition.cells)))
    return [unquote(link).partition("#")[0] for link in markdown.links("\n\n".join(paragraphs))]


def needs_later(edition: Edition, outline: Outline) -> list[str]:
    later = outline.lessons[outline.lessons.index(edition.path) + 1 :]
    return [
        f"{OUTLINE}: {edition.path.name} comes before {path.name}, which it needs. Change the "
        "order, or take that link out of its paragraph “You need”."
        for path in later
        if path.name in needs_of(edition)
    ]


def needs_left_out(outline: Outline, editions: list[Edition]) -> Iterator[str]:
    """No fault, since the class may have learnt that elsewhere."""
    taught = by_name(outline.lessons)
    for edition in editions:
        said = " ".join(NEEDS.findall("\n\n".join(map(prose_of, edition.cells))))
        if lacking := [n for n in re.findall(r"[Ll]esson (\d+)", said) if n.zfill(2) not in taught]:
            lessons = f"lesson{'s' * (len(lacking) > 1)} {listing(lacking)}"
            yield f"{edition.path.name} leans on {lessons}, which this course leaves out."


def to_reread(editions: list[Edition]) -> Iterator[str]:
    """No program can say whether words are still true, but it can say where to look."""
    for edition in editions:
        kits = kits_cells(name_of(edition.path))
        kept = {cell.get("id") for cell in edition.cells}
        if not kept & {cell.id for cell in kits}:
            continue
        cut = [prose_of(cell) for cell in kits if cell.id not in kept]
        changes = [f"“{title}”" for text in cut for title in re.findall(r"^## (.+)", text)]
        changes += [f"the table {table}" for table in tables_dropped(edition)]
        if changes:
            recalled = rf"(?i)lesson {name_of(edition.path).removeprefix('0')}\b"
            places = [
                f"\n  {place}"
                for other in editions
                for cell, place in zip(other.cells, other.places, strict=True)
                if other is not edition and re.search(recalled, prose_of(cell))
            ]
            others = ", and these, which recall it:" if places else "."
            yield (
                f"{edition.path.name} no longer has {listing(changes)}. Words can't be checked, so "
                f"reread that lesson and its solutions{others}{''.join(places)}"
            )


def tables_dropped(edition: Edition) -> list[str]:
    """Those that the kit's lesson loads, and this one doesn't."""
    code = "\n".join(map(code_of, edition.cells))
    before = LOADED.findall("\n".join(map(code_of, kits_cells(name_of(edition.path)))))
    return sorted({table for table in before if not re.search(rf"""["'/]{table}["'.]""", code)})
