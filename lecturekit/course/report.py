"""A notebook as a report: one HTML file with its words and results, and none of its code."""

import re
from pathlib import Path

from markupsafe import Markup
from nbclient.exceptions import CellExecutionError, DeadKernelError

from ..errors import LecturekitError
from ..files import write
from ..markup import to_html
from . import running, site
from .cells import prose_of, read, tags
from .edition import COMMENT, is_note
from .export import new_templates
from .page import words_for_page


def write_report(path: Path) -> Path:
    """Run it afresh, in its own folder. The notebook itself isn't changed."""
    notebook = read(path)
    target = path.with_suffix(".html")
    if target.exists() and site.SIGNATURE not in target.read_bytes():
        raise LecturekitError(f"{target} would be overwritten, and isn't a report. Rename it.")
    for cell in notebook.cells:
        cell.get("outputs", []).clear()
    try:
        running.execute(notebook, path.parent, {})
    except CellExecutionError as error:
        last = [cell for cell in notebook.cells if cell.get("outputs")][-1]
        raise LecturekitError(
            f"This cell fails, so no report was made:\n\n{last.source}\n\n{error.ename}: "
            f"{error.evalue}\n\nMend it, and check with Kernel ▸ Restart Kernel and Run All Cells."
        ) from None
    except DeadKernelError:
        raise LecturekitError("Python stopped while it ran. Try it in JupyterLab.") from None

    start = next((k for k, cell in enumerate(notebook.cells) if "report" in tags(cell)), 0)
    cells = [cell for cell in notebook.cells[start:] if not is_note(cell)]
    for cell in filter(prose_of, cells):
        words = COMMENT.sub("", words_for_page(cell, solutions=True))
        cell.source = words.replace(r"\\$", r"\$")  # a dollar sign, as JupyterLab wants it typed
    heading = re.search(r"(?m)^#+ (.+)", "\n".join(map(prose_of, cells)))
    templates = new_templates()
    # MathML, so that the one file needs no script to set its formulas.
    templates.filters["markdown"] = lambda text: to_html(text, allow_html=True)
    templates.globals["relinked"] = lambda _, html: Markup(html)
    page = templates.get_template("report.html.j2")
    title = to_html(heading[1]).striptags() if heading else path.stem
    write(target, page.render(cells=cells, title=title).encode())
    return target
