"""Reading a notebook, and what its cells say of themselves."""

import re
from collections.abc import Sequence
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from ..errors import LecturekitError
from ..exercises.log import LOGGED, VERDICTS
from ..exercises.outline import CHECKED

OWN_KEY = re.compile(r"""\blk\.exercise\(\s*["']([^"']+)""")
# What these show is the reader's own, or needs a kernel.
PERSONAL = re.compile(r"\blk\.(progress|practice)\(")
# A slide shows again the cell with this tag, as in <!-- show: explorer; power = -1 -->.
SHOW = re.compile(r"(?s)<!-- *show: *([^;\s]+)(.*?)-->")


def read(path: Path) -> NotebookNode:
    try:
        return nbformat.reads(path.read_text("utf-8-sig"), as_version=4)
    except (ValueError, AttributeError, KeyError, TypeError, nbformat.ValidationError):
        raise LecturekitError(
            f"{path.name} isn't a Jupyter notebook. Open it in JupyterLab and save it again."
        ) from None


def tags(cell: NotebookNode) -> list[str]:
    return [tag.lower() for tag in cell.metadata.get("tags", [])]


def slide_type(cell: NotebookNode) -> str:
    return cell.metadata.get("slideshow", {}).get("slide_type") or ""


def code_of(cell: NotebookNode) -> str:
    return cell.source if cell.cell_type == "code" else ""


def prose_of(cell: NotebookNode) -> str:
    return cell.source if cell.cell_type == "markdown" else ""


def exercises_in(cell: NotebookNode) -> list[str]:
    """Those that it checks an answer to."""
    return list(dict.fromkeys(CHECKED.findall(code_of(cell))))


def settings_shown(cells: Sequence[NotebookNode]) -> list[tuple[str, str]]:
    """Pairs of a control's name and its reading, for each explorer that a slide shows again."""
    settings = ";".join(rest for cell in cells for _, rest in SHOW.findall(prose_of(cell)))
    return sorted(set(re.findall(r"(\w+) *= *([^;]*[^;\s])", settings)))


def printed(outputs: Sequence[dict]) -> str:
    """As plain text, without warnings."""
    shown = (output for output in outputs if output.get("name") != "stderr")
    return "".join(o.get("text") or o.get("data", {}).get("text/plain", "") + "\n" for o in shown)


def shows_a_verdict(outputs: list[NotebookNode]) -> bool:
    return any(VERDICTS[status][0] in printed(outputs) for status in LOGGED)


def cell_of(exercise: str, path: Path) -> str:
    """The ID of the cell that sets the exercise, if there is one."""
    try:
        cells = read(path).cells
    except (LecturekitError, OSError):  # JupyterLab will say so
        return ""
    return next((c.get("id", "") for c in cells if f"# Exercise {exercise}:" in c.source), "")
