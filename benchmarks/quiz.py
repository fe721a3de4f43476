"""An exam by `lecturekit quiz`, and by a notebook for each paper. Run: python benchmarks/quiz.py"""

import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

import nbformat
from nbformat.v4 import new_code_cell, new_notebook

VERSIONS = 30
QUIZ = f"quiz Exam --lessons 2 5 8 9 11 --questions 10 --versions {VERSIONS}"
# The same questions by the same code, but with no key or uploads to write.
SET_UP = """import os
from IPython.display import Markdown
from lecturekit.exercises.bank import source
from lecturekit.exercises.bank.version import version_of
from lecturekit.exercises.practice.revision import asked
bank, seed = source.bank_in(), os.getpid()"""
ASK = "Markdown(asked(version_of(source.read(bank[{!r}]), seed)))"


def run(command: str, folder: str) -> str:
    arguments = [sys.executable, "-m", *command.split()]
    return subprocess.run(arguments, cwd=folder, check=True, capture_output=True, text=True).stdout


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        start = perf_counter()
        said = run(f"lecturekit {QUIZ}", folder)
        ours = perf_counter() - start
        names = said.partition("Its questions are ")[2].partition(".\n")[0].split(", ")
        cells = [new_code_cell(code) for code in [SET_UP, *map(ASK.format, names)]]
        nbformat.write(new_notebook(cells=cells), Path(folder, "exam.ipynb"))
        start = perf_counter()
        for k in range(VERSIONS):
            run(f"nbconvert --execute --no-input --to html --output {k} exam.ipynb", folder)
        theirs = perf_counter() - start
        print(
            f"lecturekit {ours:.1f} s, nbconvert {theirs:.1f} s: {theirs / ours:.1f}x (target 5x)"
        )
