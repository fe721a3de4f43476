"""The bank's questions, for revision: one at a time in a notebook, and a fixed set on a page."""

from pathlib import Path
from typing import Any

import ipywidgets as widgets
import numpy as np

from ...display import plain_html
from ...markup import to_html
from .. import log
from ..bank import source
from ..bank.version import LETTERS, Version, version_of
from ..lookup import table_for
from ..outline import spelt

STYLE = """<style>
.lk-question { max-width: 46em; font: 15px/1.5 var(--jp-content-font-family, sans-serif); }
.lk-question p { margin: 0.5em 0; }
.lk-question img { max-width: 100%; zoom: 0.667; }
.lk-question :is(th, td) { padding: 0 0.7em; }
/* ipywidgets gives this class to a widget whose kernel has gone. */
.lk-asking.jupyter-widgets-disconnected::before {
  content: "The kernel was restarted and this question is asleep. "
    "To wake it, choose Run ▸ Run All Cells.";
  flex-basis: 100%; padding: 0.6em 0.9em; border: 2px solid #e69f00; border-radius: 4px;
  color: inherit; font: inherit;
}
</style>"""


def asked(version: Version) -> str:
    options = zip(LETTERS, version.options, strict=False)
    return "\n\n".join([version.prompt, *(f"**{letter}.** {words}" for letter, words in options)])


def as_html(text: str) -> str:
    return plain_html(f'{STYLE}<div class="lk-question">{to_html(text)}</div>')


class Revision(widgets.VBox):
    def __init__(self, lesson: int | str, seed: int | None, folder: Path | None) -> None:
        bank = source.bank_in(folder)
        self.rng = np.random.default_rng(seed)
        # In a random order, and all of them before any comes again.
        self.waiting = [bank[name] for name in self.rng.permutation(source.of_lesson(lesson, bank))]
        self.kind = f"{log.PRACTICE}questions on lesson {spelt(lesson).removeprefix('0')}:"
        self.folder = folder
        self.asked = widgets.HTML()
        self.said = widgets.HTML()
        self.answer = widgets.Text(description="Your answer", style={"description_width": "auto"})
        actions = {"Check": self.check, "Solution": self.show_solution, "Another": self.deal}
        buttons = [widgets.Button(description=words) for words in actions]
        for button, action in zip(buttons, actions.values(), strict=True):
            button.on_click(action)
        row = widgets.HBox([self.answer, *buttons], layout={"flex_flow": "wrap"})
        row.add_class("lk-asking")
        super().__init__([self.asked, row, self.said])
        self.deal()

    def deal(self, _button: object = None) -> None:
        self.waiting.append(path := self.waiting.pop(0))
        self.version = version_of(source.read(path), int(self.rng.integers(2**32)))
        self.is_first_try = True
        self.asked.value = as_html(asked(self.version))
        self.answer.value = self.said.value = ""
        self.answer.placeholder = "a letter" if self.version.options else "a number"

    def check(self, _button: object = None) -> None:
        status, message = self.version.key.judge(self.answer.value)
        if status == "blank":
            message = ""
        if status in log.LOGGED and self.is_first_try:
            message += " " + log.record(self.folder, self.kind, log.LOGGED[status])
            self.is_first_try = False
        worked = self.version.solution if status == "right" else ""
        self.said.value = as_html(f"**{log.VERDICTS[status][0]}** {message}\n\n{worked}")

    def show_solution(self, _button: object = None) -> None:
        self.is_first_try = False
        self.said.value = as_html(self.version.explained)

    def __repr__(self) -> str:
        return "<Practice: run this cell for a new question>"


def questions_for_page(lessons: list[str]) -> list[dict[str, Any]]:
    """One version of each question on these lessons, with a table of verdicts to look up."""
    found = []
    for name, path in source.bank_in(Path()).items():
        if (lesson := source.lesson_of(name)) in lessons:
            version = version_of(source.read(path), list(name.encode()))
            table = table_for(version.key, LETTERS[: len(version.options)])
            texts = {"asked": to_html(asked(version)), "solution": to_html(version.explained)}
            found.append({"lesson": lesson, "name": name, "table": table, **texts})
    return found
