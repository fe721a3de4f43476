"""A made-up class, and the notebooks that it hands in. The benchmarks use this too."""

import atexit
import csv
import re
import sys
from contextlib import chdir, redirect_stdout
from copy import deepcopy
from io import StringIO
from os.path import normpath
from pathlib import Path
from string import Template
from zipfile import ZipFile, ZipInfo

import nbformat
from IPython.core.interactiveshell import InteractiveShell
from nbclient import NotebookClient
from nbformat.v4 import new_output
from traitlets.config import Config

import lecturekit as lk
from lecturekit.assignment import data_file, history
from lecturekit.cli import main
from lecturekit.grading.assignment import Assignment
from lecturekit.grading.by_hand import MarkForm, give, version_of
from lecturekit.grading.course import Course
from lecturekit.grading.rubric import read_rubric
from lecturekit.grading.totals import marks_for
from tests.support import guide, students
from tests.support.evidence import decisions

SOURCES = Path(__file__).parents[2] / "notebooks" / "assignments"
NAMES = ["diagnostics", "transformations", "weights", "capstone", "insulation"]


class Class:
    def __init__(self, home, name, roster, seed="a fixed seed", source=None):
        self.home, self.name, self.course = home, name, home / "course"
        self.source = source or nbformat.read(SOURCES / f"{name}.ipynb", 4)
        Course(self.course).save("seed", seed)
        self.assign(roster)

    def try_to_assign(self, roster):
        (self.home / "roster.csv").write_text(roster, encoding="utf-8")
        nbformat.write(self.source, source := self.home / f"{self.name}.ipynb")
        return self.run("assign", source, "--roster", self.home / "roster.csv")

    def assign(self, roster):
        assert self.try_to_assign(roster) == 0
        self.release = self.course / "release" / self.name
        self.handout = nbformat.read(self.release / f"{self.name}.ipynb", 4)
        self.assignment = Assignment.open(Course(self.course), self.name)

    def run(self, *words):
        return main([*map(str, words), "--course", str(self.course)])

    def edit(self, cell_id):
        return self.source.cells[at(self.source, cell_id)]

    def letter(self, question, meant):
        """Where the hand-out has put the option that the source calls `meant`, by its text."""
        text = re.search(rf"\*\*{meant}\.\*\* (.*)", self.edit(f"{question}_prompt").source)[1]
        text = re.sub(
            r"\{\{(\w+)\}\}", lambda m: self.assignment.stored.variation.chosen[m[1]], text
        )
        prompt = self.handout.cells[at(self.handout, f"{question}_prompt")].source
        return re.search(rf"(?m)\*\*(\w)\.\*\* {re.escape(text)}$", prompt)[1]

    def decisions(self, student_id):
        chosen = self.assignment.stored.variation.chosen
        return decisions(self.name, self.assignment.data_and_keys(student_id).csv, chosen)

    def answers(self, student_id, route=0, style=None, **meant):
        """The source of each answer's cell. `style` retypes the numbers, as in ".3g"."""
        words = {"beside": ""} | self.assignment.stored.variation.chosen
        found = {question: options[0] for question, options in self.decisions(student_id).items()}
        for question, option in (found | meant).items():
            words[f"{question}_meant"] = option
            words[question] = self.letter(question, option) if isinstance(option, str) else option
        cells = dict(students.ROUTES[self.name][route])
        for name, question in self.assignment.computed.items() if style else []:
            own = students.ALSO_ALLOWED.get((self.name, name), ".3g") if style == "least" else style
            cells[name] += f"\n{question.answer} = retyped({question.answer}, {own!r})"
        cells["q1"] = "\n".join([students.BY_HAND if route else "", students.RETYPE, cells["q1"]])
        return {f"{q}_answer": Template(code).substitute(words) for q, code in cells.items()}

    def notebook(self, student_id, solved=True, **sources):
        """The hand-out with right answers in it, but for the cells in `sources`. It isn't run."""
        notebook = deepcopy(self.handout)
        written = dict.fromkeys(self.assignment.stored.models, "My report.")
        sources = (self.answers(student_id) | written if solved else {}) | sources
        sources.setdefault("student_id", f'student_id = "{student_id}"')
        for cell in notebook.cells:
            cell.source = sources.get(cell.id, cell.source)
        return notebook

    def worked(self, student_id, solved=True, **sources):
        return self.ran(self.notebook(student_id, solved, **sources))

    def ran(self, notebook, order=None):
        """After Run All, or the cells in `order`, in IPython in this process: which is quick."""
        own_main, config = sys.modules["__main__"], Config({"HistoryManager": {"enabled": False}})
        shell = InteractiveShell.instance(config=config)
        shell.displayhook.write_output_prompt = lambda: None
        shell.showtraceback = shell.showsyntaxerror = lambda *_, **__: None
        for state in [
            sys.modules[lk.report.__module__].RECEIPTS,
            history.VERSIONS,
            data_file.OPENED,
        ]:
            state.clear()
        cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
        try:
            with chdir(self.release):
                for cell in order or cells:
                    run_cell(shell, cell)
        finally:
            data_file.OPENED.clear()
            InteractiveShell.clear_instance()
            atexit.unregister(shell.atexit_operations)
            sys.modules["__main__"] = own_main
        return notebook

    def in_jupyter(self, notebook):
        """After Restart and Run All in a real kernel, carrying on past errors."""
        place = {"metadata": {"path": str(self.release)}}
        return NotebookClient(notebook, allow_errors=True, resources=place).execute()

    def hand_in(self, notebook, file):
        (path := Path(normpath(self.home / "in" / file))).parent.mkdir(parents=True, exist_ok=True)
        nbformat.write(notebook, path)

    def download(self, name, files, day=1):
        with ZipFile(path := self.home / name, "w") as archive:
            for file, content in files.items():
                text = content if isinstance(content, str | bytes) else nbformat.writes(content)
                archive.writestr(ZipInfo(file, (2027, 3, day, 12, 0, 0)), text)
        return path

    def grade(self, *flags, download="in"):
        given = [self.home / download] if download else []
        assert self.run("grade", self.name, *given, *flags) == 0
        return {row["id"]: row for row in self.table("report")}

    def table(self, name):
        path = self.course / "reports" / self.name / f"{name}.csv"
        return list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))

    def feedback(self, student_id):
        path = self.course / "feedback" / student_id / self.name / f"{self.name}.html"
        return path.read_text("utf-8")

    def marks(self, student_id):
        assignment = Assignment.open(Course(self.course), self.name)
        return marks_for(assignment, student_id, read_rubric(assignment))

    def mark_by_hand(self, student_id, question, score, comment="", items=(), shown=None):
        """As the marking page does. `shown` is the mark that the page was showing."""
        version = version_of(shown or self.marks(student_id)[question])
        form = MarkForm(version, tuple(items), "" if score is None else str(score), comment, False)
        give(Assignment.open(Course(self.course), self.name), student_id, question, form)


def run_cell(shell, cell):
    with redirect_stdout(shown := StringIO()):
        result = shell.run_cell(cell.source, store_history=True, cell_id=cell.id)
    cell.execution_count = result.execution_count
    cell.outputs = [new_output("stream", text=shown.getvalue())] if shown.getvalue() else []
    if error := result.error_before_exec or result.error_in_exec:
        name = type(error).__name__
        cell.outputs.append(new_output("error", ename=name, evalue=str(error), traceback=[]))


def plain_roster(n):
    return "id,name\n" + "".join(f"s{i},Student {i}\n" for i in range(n))


def at(notebook, cell_id):
    return [cell.id for cell in notebook.cells].index(cell_id)


def cell(notebook, cell_id):
    return notebook.cells[at(notebook, cell_id)]


def shown(notebook, cell_id):
    outputs = cell(notebook, cell_id).outputs
    return "".join(o.get("text") or o.get("data", {}).get("text/plain", "") for o in outputs)


class Short(Class):
    """Four computed questions of 2 points, and q5, which is written and has 4."""

    def __init__(self, home, roster=None, **options):
        super().__init__(home, "short", roster or plain_roster(2), source=guide.source(), **options)

    def answers(self, student_id):
        return guide.ANSWERS
