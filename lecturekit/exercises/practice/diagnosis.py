"""The problem that asks what is wrong, and what to do about it."""

from functools import cached_property

from matplotlib.figure import Figure

from ...errors import LecturekitError
from ...explore.hands import Names, names_in
from . import pictures
from .deal import FROM, ROWS, SITES, TO
from .faults import FAULTS, PRECAUTIONS, REMEDIES, remedies_for
from .intervals import chart
from .mending import Interval, interval
from .problem import SOUND, Choice, MultipleChoice, Problem, Reply, named, verdict


class Diagnosis(Problem):
    story = (
        f"There are {ROWS} rows, one for each day, and each is from one of {SITES} sites. You want "
        f"to know how much the mean of y changes as x goes from {FROM} to {TO}, with z held at "
        f"{FROM}. Here are the data, and the standardized residuals of y ~ x + z, fitted by OLS."
    )
    questions = [
        MultipleChoice(
            "What is wrong? Choose up to two. Name a cause, and not its echoes.",
            {kind: fault.name for kind, fault in FAULTS.items()},
            2,
            "Nothing is wrong",
        ),
        MultipleChoice(
            "What would you do? Choose up to two.",
            {remedy: words for remedy, (words, _) in REMEDIES.items()},
            2,
            "Leave the fit as it is",
        ),
    ]

    def figure(self) -> Figure:
        return pictures.six_plots(self.fit)

    def names(self) -> Names:
        return names_in(self.sample.data, list(self.sample.data))

    def reply(self, question: int, choice: Choice) -> Reply:
        return self.on_remedies(choice) if question else self.on_diagnosis(choice)

    def on_diagnosis(self, chosen: Choice) -> Reply:
        lines = []
        for kind in self.faults:
            fault = FAULTS[kind]
            verb = "found" if kind in chosen else "missed"
            lines.append(f"You {verb} this: {named(kind)}. {fault.sign} See lesson {fault.lesson}.")
        for kind in (kind for kind in chosen if kind not in self.faults):
            causes = [cause for cause in self.faults if kind in FAULTS[cause].echoes]
            if causes:
                lines.append(
                    f"You said that {named(kind)}. The plots can look so, but here that is an echo "
                    f"of the cause: {named(causes[0])}."
                )
            else:
                lines.append(f"It isn't that {named(kind)}. {FAULTS[kind].absent}")
        if not self.faults:
            lines.append("These data came from the very model that was fitted. The rest is chance.")
        is_right = set(chosen) == set(self.faults)
        results = {kind: kind in chosen and kind in self.faults for kind in self.faults + chosen}
        if not self.faults:
            results[SOUND] = is_right
        head = "Your diagnosis is right." if is_right else "Your diagnosis isn't right."
        return Reply(verdict(is_right, head, lines), results)

    def on_remedies(self, chosen: Choice) -> Reply:
        lines = []
        results = {}
        spare = set(chosen)
        for kind in self.faults:
            fault = FAULTS[kind]
            used = fault.mended_by(chosen)
            spare -= used
            results[kind] = bool(used)
            if kind == "collinear":
                results[kind] = "drop" not in chosen
                lines.append(f"{fault.name}. {fault.harm}")
            elif used:
                lines.append(f"{fault.name}, and you have dealt with that.")
            else:
                lines.append(f"{fault.name}. {fault.harm} {remedy_in_words(kind, self.faults)}.")
        lines += [REMEDIES[remedy][1] for remedy in chosen if remedy in spare]
        is_right = all(results.values()) and spare <= PRECAUTIONS

        rows = {"OLS, as it stands": self.intervals[0]}
        try:
            if chosen:
                rows["with your remedy"] = interval(self.sample.data, chosen)
        except LecturekitError as refusal:
            lines.append(f"Your choice gives no interval. {refusal}")
            is_right = False
        if self.faults and not is_right:
            rows["with the right remedy"] = self.intervals[1]
        *_, best = rows.values() if is_right else self.intervals
        head = "Your remedy is right." if is_right else "Your remedy isn't the right one."
        html = verdict(is_right, head, lines) + chart(rows, self.sample.change, best)
        return Reply(html, results or {SOUND: is_right})

    @cached_property
    def intervals(self) -> list[Interval]:
        return [interval(self.sample.data, r) for r in [(), remedies_for(self.faults)]]


def remedy_in_words(kind: str, faults: Choice) -> str:
    if kind == "variance" and "groups" in faults:
        return "Clustered errors allow for this too"
    return REMEDIES[FAULTS[kind].remedy][0]
