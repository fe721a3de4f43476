"""A lesson, run for its explorers' frames and for figures in the shape of a slide."""

import os
import subprocess
import warnings

from nbclient import NotebookClient
from nbclient.exceptions import CellTimeoutError, DeadKernelError
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_notebook

from ..stills import FOR_PAGE, FOR_SLIDES, FRAMES, is_explorer

PATIENCE = 180  # seconds, for one cell


def has_slides(notebook: NotebookNode) -> bool:
    return any(c.metadata.get("slideshow", {}).get("slide_type") == "slide" for c in notebook.cells)


def is_wanted(cell: NotebookNode, in_deck: bool) -> bool:
    """Whether it shows an explorer, or a figure on a slide."""
    if "explore.your_data(" in cell.source:  # which needs Python whatever we do
        return False
    saved = [output.get("data", {}) for output in cell.outputs]
    if "lk.explore." in cell.source or any(map(is_explorer, saved)):
        return True
    is_shown = in_deck and cell.metadata.get("slideshow", {}).get("slide_type") != "skip"
    return is_shown and ("lk.plot." in cell.source or any("image/png" in data for data in saved))


def run(page: NotebookNode, deck: NotebookNode, folder: str) -> list[str]:
    """Put the new outputs into these two copies of a lesson, and say what went wrong."""
    on_page = [cell for cell in page.cells if cell.cell_type == "code"]
    on_slides = [cell for cell in deck.cells if cell.cell_type == "code"]
    in_deck = has_slides(page)
    wanted = [k for k, cell in enumerate(on_page) if is_wanted(cell, in_deck)]
    if not wanted:
        return []
    copy = new_notebook(cells=[new_code_cell(cell.source) for cell in on_page[: wanted[-1] + 1]])
    # As in `start`: this environment's kernel, even if another is also called python3.
    os.environ["JUPYTER_PREFER_ENV_PATH"] = "1"
    warnings.filterwarnings("ignore", "Proactor event loop")  # zmq's, on Windows, and harmless
    problems = []
    settings = os.environ | {FOR_PAGE: "1", FOR_SLIDES: "1"}
    try:
        client = NotebookClient(copy, kernel_name="python3", timeout=PATIENCE, allow_errors=True)
        client.execute(cwd=folder, env=settings, stderr=subprocess.DEVNULL)
    except (CellTimeoutError, DeadKernelError):
        problems.append(f"a cell took over {PATIENCE} seconds, or stopped the kernel")
    for k in wanted:
        outputs = copy.cells[k].outputs
        shown = [output.get("data", {}) for output in outputs]
        if any(FRAMES in data for data in shown):
            on_page[k].outputs = on_slides[k].outputs = outputs
        elif any("image/png" in data for data in shown):
            on_slides[k].outputs = outputs
        elif not problems:
            errors = [o for cell in copy.cells[: k + 1] for o in cell.outputs if "ename" in o]
            problems += [f"{error.ename}: {error.evalue}" for error in errors[:1]]
    return problems
