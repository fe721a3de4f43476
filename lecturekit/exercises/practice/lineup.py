"""The problem that hides the real residual plot among eight made by chance."""

import numpy as np
from matplotlib.figure import Figure

from ...estimators.diagnostics import standardized_residuals
from . import pictures
from .deal import ROWS
from .faults import FAULTS
from .problem import SOUND, Choice, MultipleChoice, Problem, Reply, named, verdict


class Lineup(Problem):
    questions = [
        MultipleChoice("Which is real?", {k: k for k in "123456789"}, 1, "None stands out")
    ]

    def __init__(self, seed: int, form: str | None = None) -> None:
        super().__init__(seed, form)
        spare = str(self.rng.choice(["x", "x", "x", "x", "site", "day"]))
        self.against = {"groups": "site", "serial": "day", SOUND: spare}.get(self.kinds[0], "x")
        self.real = int(self.rng.integers(1, 10))
        self.nine = [self.by_chance() for _ in range(8)]
        self.nine.insert(self.real - 1, self.fit.standardized_residuals.to_numpy())
        how = {"x": "against x", "site": "by site", "day": "in the order of the days"}[self.against]
        self.story = (
            f"One of these shows the residuals of a fit to {ROWS} rows, {how}. The other eight "
            "were made by chance, from a model in which every assumption holds. If nothing is "
            "wrong with the fit, none will stand out."
        )

    def by_chance(self) -> np.ndarray:
        """Anything that noise often does, short of the one time in a hundred."""
        y = self.rng.normal(size=ROWS)
        while min(self.sample.evidence(y).values()) < 0.01:
            y = self.rng.normal(size=ROWS)
        return standardized_residuals(self.fit.qr.residuals(y), self.fit.qr.leverage, self.fit.p)

    def figure(self) -> Figure:
        return pictures.lineup(self.fit, self.against, self.nine)

    def reply(self, question: int, choice: Choice) -> Reply:
        is_right = choice == ((str(self.real),) if self.faults else ())
        lines = [f"The real one is number {self.real}, and nothing is wrong with its model."]
        if self.faults:
            (kind,) = self.faults
            lines = [f"The real one is number {self.real}: {named(kind)}. {FAULTS[kind].sign}"]
        others = "the other eight" if self.faults else "any of the nine"
        lines.append(f"Look again. Whatever you see in {others} is what noise looks like.")
        head = "Right." if is_right else "Not this time."
        return Reply(verdict(is_right, head, lines), {self.kinds[0]: is_right})
