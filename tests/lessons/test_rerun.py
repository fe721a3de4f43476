"""In a lecture the whole lesson has run before any slide's code is run again."""

import re

import pytest
from nbformat.v4 import new_code_cell

from lecturekit.course import running
from lecturekit.course.cells import PERSONAL, printed, slide_type, tags
from lecturekit.course.workspace import course_files
from lecturekit.stills import FOR_PAGE

pytestmark = pytest.mark.slow

WITHOUT_FRAMES = f"import os; del os.environ[{FOR_PAGE!r}]"  # which only a page needs


def looks(outputs):
    return printed(outputs), [
        output.data.get("image/png") for output in outputs if "data" in output
    ]


def draws_on(cell):
    """A generator that an earlier cell made gives new numbers each time, as it should."""
    return re.search(r"\brng\b", cell.source) and "rng = " not in cell.source


def test_each_cell_gives_the_same_again_once_the_whole_lesson_has_run(path, cells):
    code = [cell for cell in cells if cell.cell_type == "code" and "answer" not in tags(cell)]
    code = [cell for cell in code if not PERSONAL.search(cell.source)]
    # Backwards, so that no cell finds a name restored by the one before it.
    sources = [WITHOUT_FRAMES, *(cell.source for cell in code + code[::-1])]
    run = running.run(running.Job(path.name, [*map(new_code_cell, sources)], course_files()))
    assert {sources[k]: why for k, why in run.failures.items()} == {}
    first = run.outputs[1 : 1 + len(code)]
    again = run.outputs[: len(code) : -1]
    changed = [
        cell.source
        for cell, before, after in zip(code, first, again, strict=True)
        if looks(before) != looks(after) and (slide_type(cell) != "skip" or not draws_on(cell))
    ]
    assert not changed, "\n\n".join(changed)
