"""What an instructor does to a working folder."""

import json
from contextlib import contextmanager

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from lecturekit.course.cells import read

FIRST = "00_start_here.ipynb"


def choose(folder, *parts, title="Regression II"):
    lines = [f"title = {json.dumps(title)}", 'author = "Département"', "# The exam is on weights."]
    for k, lessons in enumerate(parts, 1):
        lines += ["[[part]]", f'title = "Week {k}"', f"lessons = {json.dumps(lessons)}"]
    (folder / "course.toml").write_text("\n".join(lines), "utf-8")


@contextmanager
def editing(folder, number):
    (path,) = folder.glob(f"{number:02}_*.ipynb")
    notebook = read(path)
    yield notebook.cells
    nbformat.write(notebook, path)


def place_of(cells, words):
    (k,) = (k for k, cell in enumerate(cells) if words in cell.source)
    return k


def own_notebook(path, *cells):
    """Each of the cells may be given as text, which is Markdown if it begins with # or [."""
    kinds = {True: new_markdown_cell, False: new_code_cell}
    made = [kinds[c[0] in "#["](c) if isinstance(c, str) else c for c in cells]
    path.parent.mkdir(exist_ok=True)
    nbformat.write(new_notebook(cells=made), path)
