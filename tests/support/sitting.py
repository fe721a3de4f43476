"""A question as it is printed, which is all that a solution in tests/quizzes/solved may see."""

import importlib
import re
from dataclasses import dataclass
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pandas as pd

from lecturekit.exercises.bank import filling, source
from lecturekit.exercises.bank.version import version_of

BANK = source.bank_in()
NUMBER = r"-?\d[\d,]*\.?\d*(?<![.,])"


@dataclass
class Panel:
    """What a reader can see in one plot."""

    title: str
    xlabel: str
    ylabel: str
    points: np.ndarray  # a row (x, y) for each dot
    lines: list[np.ndarray]  # the same for each line; a rule across the plot runs from 0 to 1
    bars: np.ndarray  # a row (x, height) for each


@dataclass
class Printed:
    text: str
    options: list[str]
    panels: list[Panel]

    def number(self, pattern):
        """The number that stands for the # in this regular expression."""
        (found,) = set(re.findall(pattern.replace("#", f"({NUMBER})"), " ".join(self.text.split())))
        return float(found.replace(",", ""))

    def option(self, words):
        (found,) = (option for option in self.options if words in option)
        return found

    @property
    def tables(self):
        """Each with its first column as its index, and numbers wherever a cell is one."""
        found = []
        for block in re.findall(r"(?m)(?:^\|.*\n?)+", self.text):
            head, _, *rows = ([*map(cell, line.split("|")[1:-1])] for line in block.splitlines())
            found.append(pd.DataFrame(rows, columns=head).set_index(head[0]))
        return found


def cell(text):
    return float(text.replace(",", "")) if re.fullmatch(NUMBER, text.strip()) else text.strip()


def panel_of(ax):
    dots = [np.asarray(each.get_offsets()) for each in ax.collections if len(each.get_sizes())]
    dots += [line.get_xydata() for line in ax.lines if line.get_marker() not in ("None", "", None)]
    lines = [line.get_xydata() for line in ax.lines if line.get_linestyle() != "None"]
    bars = [(bar.get_center()[0], bar.get_height()) for group in ax.containers for bar in group]
    points = np.vstack([np.empty((0, 2)), *dots])
    title = ax.get_title("left") or ax.get_title()
    return Panel(title, ax.get_xlabel(), ax.get_ylabel(), points, lines, np.array(bars))


def printed(version):
    """Figures are read and not drawn, which is ten times as quick."""
    panels = []

    def read(figure):
        panels.extend(map(panel_of, figure.axes))
        return b""

    with patch.object(filling, "png_of", read):
        text = version.filled(version.source.prompt)
    plain = [words.replace("−", "-") for words in [text, *version.options]]
    return Printed(plain[0], plain[1:], panels)


def solution_to(name):
    """The solution to 07_ceiling is `ceiling`, in lesson_07.py."""
    lesson, _, rest = name.partition("_")
    return getattr(importlib.import_module(f"tests.quizzes.solved.lesson_{lesson}"), rest)


def versions(name, seeds):
    question = source.read(Path(BANK[name]))
    return [version_of(question, seed) for seed in seeds]


def is_solved(version):
    """Within the tolerance, once the answer is rounded as the question asks."""
    answer = solution_to(version.source.name)(printed(version))
    if version.options:
        return answer == version.right.replace("−", "-")
    given = float(f"{answer:.3g}") if version.tolerance else answer
    return abs(given - version.right) <= version.tolerance * abs(version.right)
