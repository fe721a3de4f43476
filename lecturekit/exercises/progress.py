"""The course's map, with what a student has solved and what to do next."""

import os
from contextlib import suppress
from dataclasses import dataclass
from html import escape
from pathlib import Path
from urllib.parse import quote

from ..display import plain_html
from ..errors import LecturekitError, listing
from . import keyfile, log
from .folder import course_folder, working_folder
from .outline import by_name, key_names, outline_of, title_of

# For each standing of an exercise: a sign, its colour, and what it means.
SIGNS = {
    "solved": ("✓", "#009E73", "solved"),
    "solved after": ("(✓)", "#0072B2", "solved after seeing the solution"),
    "shown": ("?", "#D55E00", "solution seen, not yet solved"),
    "tried": ("…", "#D55E00", "tried"),
    "": ("○", "#888888", "not begun"),
}


@dataclass(frozen=True)
class LessonProgress:
    path: Path
    title: str
    exercises: dict[str, str]  # each one's standing


@dataclass(frozen=True, repr=False)
class Progress:
    lessons: list[LessonProgress]
    advice: str
    notes: list[str]

    @property
    def exercises(self) -> dict[str, str]:
        return {name: how for lesson in self.lessons for name, how in lesson.exercises.items()}

    @property
    def summary(self) -> str:
        standings = list(self.exercises.values())
        alone = standings.count("solved")
        after = standings.count("solved after")
        helped = f", {after} of them after seeing the solution" if after else ""
        return f"You have solved {alone + after} of {len(standings)} exercises{helped}."

    @property
    def legend(self) -> str:
        return "   ".join(f"{sign} {words}" for sign, _, words in SIGNS.values())

    def __repr__(self) -> str:
        lines = [
            f"{lesson.title}\n    "
            + "  ".join(f"{name} {SIGNS[how][0]}" for name, how in lesson.exercises.items())
            for lesson in self.lessons
        ]
        return "\n".join([f"{self.summary} {self.advice}", *lines, self.legend, *self.notes])

    def _repr_html_(self) -> str:
        cell = '<td style="text-align: left; white-space: pre-wrap">'
        rows = "".join(
            f'<tr>{cell}<a href="{link_to(lesson.path)}">{escape(lesson.title)}</a></td>'
            + "".join(f"{cell}{badge(*each)}</td>" for each in lesson.exercises.items())
            + "</tr>"
            for lesson in self.lessons
        )
        head = f"<p>{self.summary} <b>{escape(self.advice)}</b></p>"
        table = f'<table style="margin: 0.4em 0; table-layout: auto">{rows}</table>'
        notes = escape("\n".join([self.legend, *self.notes]))
        return plain_html(f'{head}{table}<p style="white-space: pre-wrap">{notes}</p>')


def progress() -> Progress:
    """The course's map, with what you have solved and what to do next.

    Returns
    -------
    Progress
        Its `exercises` give each one's standing. It is read from a file in your working folder,
        and nothing is sent anywhere.

    References
    ----------
    Lesson 0, and docs/student.md.
    """
    folder = working_folder()
    events = log.events(folder)
    found = []
    notes = []
    standings = log.standings(events)
    outline = outline_of(folder or course_folder())
    lessons = by_name(outline.lessons)
    for own, path in lessons.items():
        # A check of another lesson's exercise doesn't move it here.
        homes = [h for h in key_names(path, path.read_bytes()) if h == own or h not in lessons]
        try:
            names = [name for home in homes for name in keyfile.of_lesson(home, folder)]
        except LecturekitError as problem:
            names = []
            notes.append(str(problem))
        exercises = {name: standings.get(name, "") for name in names}
        found.append(LessonProgress(path, title_of(path), exercises))
    if outline.missing:
        notes.append(f"Not in this folder: {listing(outline.missing)}. Run `lecturekit start`.")
    if len(log.lines(folder)) > len(events):
        notes.append(f"Part of {log.LOG} is damaged. If a tick is missing, run that check again.")
    if folder is None:
        return Progress(found, "Progress is kept only in the folder that `start` opens.", notes)
    return Progress(found, advice(found, events), [*practised(events), *notes])


def advice(lessons: list[LessonProgress], events: list[log.Event]) -> str:
    """Carry on from the lesson last worked on, since a student may have skipped some on purpose."""
    places = {name: k for k, lesson in enumerate(lessons) for name in lesson.exercises}
    worked_in = [places[event.name] for event in events if event.name in places]
    last = worked_in[-1] if worked_in else 0
    for lesson in lessons[last:] + lessons[:last]:
        for name, how in lesson.exercises.items():
            if how not in log.SOLVED:
                return f"Next: exercise {name}, in lesson {name.partition('.')[0]}."
    return "Next: lk.practice(), for a new problem every time."


def practised(events: list[log.Event]) -> list[str]:
    answers: dict[str, list[bool]] = {}
    for event in events:
        if event.name.startswith(log.PRACTICE):
            kind = event.name.removeprefix(log.PRACTICE)
            answers.setdefault(kind, []).append(event.what == "right")
    if not answers:
        return []
    weakest = sorted(answers.items(), key=lambda each: sum(each[1]) / len(each[1]))
    said = ", ".join(f"{kind} {sum(right)} of {len(right)}" for kind, right in weakest)
    return [f"Right answers in lk.practice(), the weakest first: {said}."]


def link_to(path: Path) -> str:
    with suppress(ValueError):  # on Windows, another drive
        return quote(Path(os.path.relpath(path)).as_posix())
    return quote(path.name)


def badge(name: str, standing: str) -> str:
    sign, colour, words = SIGNS[standing]
    return f'<span title="{words}">{escape(name)} <b style="color: {colour}">{sign}</b></span>'
