"""Which problem comes next, and which a page holds."""

from collections import Counter
from itertools import combinations, count, islice
from typing import Any

import numpy as np

from .. import log
from .deal import plan_for
from .diagnosis import Diagnosis
from .faults import FAULTS
from .lineup import Lineup
from .problem import SOUND, Problem

RECENT = 4  # answers on each kind of fault count
EXTRA = [2 * misses for misses in range(RECENT + 1)]  # weight, on top of 1, for a kind so missed


def problem_for(seed: int, form: str | None = None) -> Problem:
    planned, _ = plan_for(seed, form)
    return Lineup(seed, form) if planned == "lineup" else Diagnosis(seed, form)


def next_seed(
    rng: np.random.Generator, events: list[log.Event], form: str | None, taught: list[str]
) -> int:
    """One of many seeds, and the more likely if its kinds of fault were lately missed."""
    misses = Counter[str]()
    for kind in [*FAULTS, SOUND]:
        answers = [event.what for event in events if event.name == f"{log.PRACTICE}{kind}"]
        misses[kind] = answers[-RECENT:].count("wrong")
    drawn = (int(rng.integers(1_000_000)) for _ in count())
    seeds = list(islice((s for s in drawn if set(plan_for(s, form)[1]) <= set(taught)), 60))
    kinds = (plan_for(seed, form)[1] or (SOUND,) for seed in seeds)
    weights = np.array([1 + sum(EXTRA[misses[kind]] for kind in each) for each in kinds])
    return int(rng.choice(seeds, p=weights / weights.sum()))


def problems_for_page(taught: list[str]) -> dict[str, Any]:
    """These faults, in both forms, each with the reply to every answer that can be given."""
    room = {"diagnosis": dict.fromkeys([*taught, SOUND], 5), "lineup": dict.fromkeys(taught, 2)}
    room["lineup"] |= {"counts": 0, "collinear": 0, SOUND: 2}
    problems = []
    for seed in count():
        form, faults = plan_for(seed)
        if not any(left for kinds in room.values() for left in kinds.values()):
            break
        if all(room[form].get(kind) for kind in faults or [SOUND]):
            room[form] |= {kind: room[form][kind] - 1 for kind in faults or [SOUND]}
            problems.append(with_every_reply(problem_for(seed)))
    return {"problems": problems, "recent": RECENT, "extra": EXTRA, "prefix": log.PRACTICE}


def with_every_reply(problem: Problem) -> dict[str, Any]:
    replies = [
        {
            " ".join(choice): problem.reply(k, choice)
            for size in range(question.most + 1)
            for choice in combinations(question.options, size)
        }
        for k, question in enumerate(problem.questions)
    ]
    again = f"lk.practice({problem.seed})"
    return problem.for_browser() | {"replies": replies, "kinds": problem.kinds, "again": again}
