"""A lesson's exercises as a page sets them: with a place to answer, a hint and a solution."""

import re
from base64 import b64encode
from pathlib import Path
from typing import Any

from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell, new_notebook

from ..exercises import keyfile
from ..exercises.lookup import table_for
from ..explore.frame import packed

CHECK = re.compile(r"""lk\.check\(\s*["']([^"']+)""")
OWN_KEY = re.compile(r"""lk\.exercise\(\s*["']([^"']+)""")
OPTION = re.compile(r"(?m)^[-*] +\*\*([a-f])\.")
# What a reader of the notebook has asked for, and what only a kernel can show.
PERSONAL = r"\blk\.(hint|solution|progress|practice)\("


def for_page(notebook: NotebookNode, folder: Path, solutions: bool, live: bool) -> NotebookNode:
    """Without keys, blanks and anyone's own answers. If not `live`, no key is run."""
    kept = []
    question = ""
    own_keys = OWN_KEY.findall("".join(map(code_of, notebook.cells)))
    unwanted = PERSONAL if solutions else f"{PERSONAL}|{CHECK.pattern}|{OWN_KEY.pattern}"
    for cell in notebook.cells:
        tags = cell.metadata.get("tags", [])
        if "exercise" in tags:
            question = cell.source
        if "solution" in tags and not solutions:  # of an exercise whose key is in the notebook
            hint = re.search(r"<details>\s*<summary>Hint<.*?</details>", cell.source, re.DOTALL)
            cell.source = hint[0] if hint else ""
        if "answer" in tags and (name := CHECK.search(cell.source)) and name[1] not in own_keys:
            if entry := keyfile.find(name[1], folder):
                kept += answer_cells(entry, "".join(OPTION.findall(question)), solutions, live)
        elif "lk.practice(" in code_of(cell) and live:
            kept.append(off_slides("[Go to the practice problems.](practice.html)"))
        elif "lk.progress(" in code_of(cell) and live:
            kept.append(off_slides("On these pages, [the contents](index.html) show it."))
        elif not ({"key", "answer"} & set(tags) or re.search(unwanted, code_of(cell))):
            kept.append(cell)
    return new_notebook(cells=kept, metadata={"language_info": {"name": "python"}})


def off_slides(text: str, **metadata: Any) -> NotebookNode:
    return new_markdown_cell(text, metadata=metadata | {"slideshow": {"slide_type": "skip"}})


def code_of(cell: NotebookNode) -> str:
    return cell.source if cell.cell_type == "code" else ""


def answer_cells(
    entry: keyfile.KeyText, options: str, solutions: bool, live: bool
) -> list[NotebookNode]:
    table = table_for(keyfile.key_of(entry), options) if live else None
    about = {"name": entry.name, "table": table and as_text(table)}
    cells = [off_slides("", answer=about)]
    if entry.hint:
        cells.append(off_slides(entry.hint, help={"name": entry.name, "what": "hint"}))
    if entry.solution and solutions:
        cells.append(off_slides(entry.solution, help={"name": entry.name, "what": "solution"}))
    return cells


def checked_on(page: NotebookNode) -> list[str]:
    """The exercises that the page can check."""
    answers = (cell.metadata.get("answer", {}) for cell in page.cells)
    return [about["name"] for about in answers if about.get("table")]


def as_text(content: dict[str, Any]) -> str:
    """Packed, so that it is small, and no search of the page comes upon an answer."""
    return b64encode(packed(content, effort=9)).decode()
