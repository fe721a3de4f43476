"""How lessons lean on one another, and what an edit to one leaves for a person to reread."""

import re
from collections.abc import Iterator
from pathlib import Path

from ..errors import listing
from ..exercises.folder import OUTLINE
from ..exercises.outline import Outline, name_of
from .cells import code_of, prose_of
from .edition import Edition, kits_cells

LOADED = re.compile(r"""\blk\.load\(["'](\w+)""")


def needs_later(edition: Edition, outline: Outline) -> list[str]:
    later = outline.lessons[outline.lessons.index(edition.path) + 1 :]
    return [
        f"{OUTLINE}: {edition.path.name} comes before {path.name}, which it needs. Change the "
        "order, or take that link out of its paragraph “You need”."
        for path in later
        if path.name in edition.needs
    ]


def needs_left_out(outline: Outline, editions: list[Edition]) -> Iterator[str]:
    """No fault, since the class may have learnt that elsewhere."""
    for edition in editions:
        if lacking := sorted(edition.needs - {path.name for path in outline.lessons}):
            lessons = listing(f"lesson {name_of(Path(name)).removeprefix('0')}" for name in lacking)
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
