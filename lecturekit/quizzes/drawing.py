"""Which questions a quiz has, and their versions. All follows from the course's secret seed."""

from hashlib import sha256
from itertools import chain, zip_longest
from pathlib import Path

from ..errors import LecturekitError, check_choice
from ..exercises.bank import source
from ..exercises.bank.version import Version, version_of
from ..waiting import show_progress


def chosen(
    bank: dict[str, Path], lessons: list[str], named: list[str], count: int | None, secret: str
) -> list[str]:
    """The named questions, and then the lessons' in turn, so that each lesson has its share."""
    for name in named:
        check_choice("question", name, bank)

    def shuffled(names: list[str]) -> list[str]:
        return sorted(names, key=lambda name: seed_for(secret, name))

    piles = [shuffled(source.of_lesson(lesson, bank)) for lesson in shuffled(lessons)]
    dealt = filter(None, chain.from_iterable(zip_longest(*piles)))
    offered = list(dict.fromkeys([*named, *dealt]))
    count = len(offered) if count is None else count
    if not max(1, len(set(named))) <= count <= len(offered):
        raise LecturekitError(
            f"You named {len(set(named))} questions, and with those lessons there are "
            f"{len(offered)}. Give --questions a number between those, or name more lessons."
        )
    in_order = [*named, *(name for lesson in lessons for name in source.of_lesson(lesson, bank))]
    return sorted(offered[:count], key=in_order.index)


def drawn(paths: list[Path], versions: int, secret: str) -> list[list[Version]]:
    """Every version of each question. A version doesn't depend on how many there are."""
    files = [source.read(path) for path in paths]
    questions = []
    for file in show_progress(files, "Drawing the questions"):
        seeds = (seed_for(secret, file.name, k) for k in range(versions))
        questions.append([version_of(file, seed).finished() for seed in seeds])
    return questions


def seed_for(*parts: object) -> int:
    return int.from_bytes(sha256(repr(parts).encode()).digest())
