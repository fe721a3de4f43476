"""A made-up class, and the notebooks that it hands in. The benchmarks use this too."""

import csv
import re
from copy import deepcopy
from pathlib import Path

import nbformat

from lecturekit.cli import main
from lecturekit.grading.course import Course

SOURCES = Path(__file__).parents[2] / "notebooks" / "assignments"
NAMES = ["diagnostics", "transformations", "weights", "capstone"]


class Class:
    def __init__(self, home, name, roster):
        self.home, self.name, self.course = home, name, home / "course"
        self.source = nbformat.read(SOURCES / f"{name}.ipynb", 4)
        Course(self.course).save("seed", "a fixed seed")
        self.assign(roster)

    def assign(self, roster):
        (self.home / "roster.csv").write_text(roster, encoding="utf-8")
        nbformat.write(self.source, source := self.home / f"{self.name}.ipynb")
        assert self.run("assign", source, "--roster", self.home / "roster.csv") == 0
        self.release = self.course / "release" / self.name
        self.handout = nbformat.read(self.release / f"{self.name}.ipynb", 4)

    def run(self, *words):
        return main([*map(str, words), "--course", str(self.course)])

    def notebook(self, student_id, solved=True, **sources):
        """The hand-out with the instructor's solutions in it, but for the cells in `sources`."""
        notebook = deepcopy(self.handout)
        for cell in self.source.cells if solved else []:
            if cell.metadata.get("nbgrader", {}).get("solution"):
                sources.setdefault(cell.id, re.sub(r" *### .* SOLUTION\n?", "", cell.source))
        sources.setdefault("student_id", f'student_id = "{student_id}"')
        for cell in notebook.cells:
            cell.source = sources.get(cell.id, cell.source)
        return notebook

    def hand_in(self, notebook, file):
        (path := self.home / "in" / file).parent.mkdir(parents=True, exist_ok=True)
        nbformat.write(notebook, path)

    def grade(self, *flags):
        assert self.run("grade", self.name, self.home / "in", *flags) == 0
        return {row["id"]: row for row in self.table("report")}

    def table(self, name):
        path = self.course / "reports" / self.name / f"{name}.csv"
        return list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))

    def feedback(self, student_id):
        path = self.course / "feedback" / student_id / self.name / f"{self.name}.html"
        return path.read_text("utf-8")


def plain_roster(n):
    return "id,name\n" + "".join(f"s{i},Student {i}\n" for i in range(n))


def at(notebook, cell_id):
    return [cell.id for cell in notebook.cells].index(cell_id)
