"""A problem: its picture, its questions, and what is said to each answer."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from html import escape
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from ...explore.hands import Names
from ...explore.scene import Scene
from ...models.fitting import ols
from ...plot.style import describe, styled
from .deal import deal, plan_for
from .faults import FAULTS

Choice = tuple[str, ...]
SOUND = "sound"  # stands for a kind of fault, where there is none


@dataclass(frozen=True)
class MultipleChoice:
    prompt: str
    options: dict[str, str]
    most: int  # that may be chosen
    none: str  # the words for choosing none


@dataclass(frozen=True)
class Reply:
    html: str
    results: dict[str, bool] = field(default_factory=dict)  # for each kind that it put to the test


class Problem(ABC):
    story: str
    questions: list[MultipleChoice]

    def __init__(self, seed: int, form: str | None = None) -> None:
        self.seed = seed
        self.form, self.faults = plan_for(seed, form)
        self.rng = np.random.default_rng([seed, 1])
        self.sample = deal(self.rng, self.faults)
        self.fit = ols("y ~ x + z", self.sample.data)
        self.kinds = self.faults or (SOUND,)

    @abstractmethod
    def figure(self) -> Figure: ...

    @abstractmethod
    def reply(self, question: int, choice: Choice) -> Reply: ...

    def for_browser(self) -> dict[str, Any]:
        figure = self.figure()
        with styled():
            picture = Scene(figure).plan(self.names())
        still = {"controls": [], "buttons": [], "at": [], "hands": [], "words": describe(figure)}
        picture |= still | {"frames": [[[], {"marks": [], "sentence": ""}]]}
        return {
            "seed": self.seed,
            "story": self.story,
            "questions": self.questions,
            "plan": picture,
        }

    def names(self) -> Names | None:
        return None


def named(kind: str) -> str:
    name = FAULTS[kind].name
    return name[0].lower() + name[1:]


def verdict(is_right: bool, head: str, lines: list[str]) -> str:
    said = "".join(f"<p>{escape(line)}</p>" for line in lines)
    kind = "lk-right" if is_right else "lk-wrong"
    return f'<div class="lk-verdict {kind}"><b>{head}</b>{said}</div>'
