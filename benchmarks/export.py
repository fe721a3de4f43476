"""A first export, and one after an edit to one lesson. Run: python benchmarks/export.py"""

import subprocess
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

import nbformat


def seconds_for(*arguments: str, folder: str) -> float:
    start = perf_counter()
    command = [sys.executable, "-m", "lecturekit", *arguments]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    return perf_counter() - start


def after_an_edit(lesson: Path, kind: str) -> float:
    notebook = nbformat.read(lesson, 4)
    next(cell for cell in notebook.cells if cell.cell_type == kind).source += "\n# Edited"
    nbformat.write(notebook, lesson)
    return seconds_for("export", "pages", folder=str(lesson.parents[1]))


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        seconds_for("start", "--no-launch", folder=folder)
        first = seconds_for("export", "pages", folder=folder)
        print(f"{'the first export':46}{first:6.1f} s")
        lessons = sorted(Path(folder).glob("*/*.ipynb"))
        times = {"the text of lesson 8": after_an_edit(lessons[8], "markdown")}
        code = {f"the code of {lesson.stem}": after_an_edit(lesson, "code") for lesson in lessons}
        times |= code | {"the code of the median lesson": median(code.values())}
        for edit, seconds in times.items():
            print(f"{edit:46}{seconds:6.1f} s{first / seconds:6.1f}x")
