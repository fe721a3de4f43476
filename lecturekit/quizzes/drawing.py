"""Which questions a quiz has, and their versions. All follows from the course's secret seed."""

from hashlib import sha256
from pathlib import Path

import matplotlib

from ..errors import LecturekitError, check_choice
from ..exercises.bank import source
from ..exercises.bank.version import Version, version_of
from ..waiting import show_progress


def chosen(
    bank: dict[str, Path], lessons: list[str], named: list[str], count: int | None, secret: str
) -> list[str]:
    """The named questions, and then those that even out the lessons and the kinds of answer."""
    for name in named:
        check_choice("question", name, bank)
    of_lessons = [name for lesson in lessons for name in source.of_lesson(lesson, bank)]
    offered = list(dict.fromkeys([*named, *of_lessons]))
    taken = set(named)
    count = len(offered) if count is None else count
    if not max(1, len(taken)) <= count <= len(offered):
        raise LecturekitError(
            f"You named {len(taken)} questions, and with those lessons there are {len(offered)}. "
            "Give --questions a number between those, or name more lessons."
        )
    is_choice = {name: bool(version_of(source.read(bank[name]), 0).options) for name in offered}

    def turn(name: str) -> tuple[int, int, int]:
        same_lesson = sum(source.lesson_of(other) == source.lesson_of(name) for other in taken)
        same_kind = sum(is_choice[other] == is_choice[name] for other in taken)
        return same_lesson, same_kind, seed_for(secret, name)

    while len(taken) < count:
        taken.add(min(set(offered) - taken, key=turn))
    return [name for name in offered if name in taken]


def drawn(paths: list[Path], versions: int, secret: str) -> list[list[Version]]:
    """Every version of each question. A version doesn't depend on how many there are."""
    matplotlib.use("agg")  # or on a desktop each figure would open a window
    files = [source.read(path) for path in paths]
    questions = []
    for file in show_progress(files, "Drawing the questions"):
        seeds = [seed_for(secret, file.name, k) for k in range(versions)]
        questions.append([version_of(file, seed).finished() for seed in seeds])
        if version_of(file, seeds[0]).prompt != questions[-1][0].prompt:
            mend = "It differs from run to run. Draw every random number from `rng`."
            raise source.fault(file.path, 1, mend)
    return questions


def seed_for(*parts: object) -> int:
    return int.from_bytes(sha256(repr(parts).encode()).digest())
