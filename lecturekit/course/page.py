"""A lesson as a page sets it: with fresh outputs, and each exercise's answer box and help."""

import re
from copy import deepcopy
from dataclasses import dataclass, field
from functools import cached_property
from html import unescape
from typing import Any
from urllib.parse import quote

from nbformat import NotebookNode, from_dict

from ..exercises import keyfile
from ..exercises.outline import title_of
from .cells import OWN_KEY, code_of, exercises_in, prose_of, slide_type, tags
from .edition import COMMENT, Edition
from .markdown import to_html
from .running import Run

TO_PRACTICE = "[Go to the practice problems.](practice.html)"
TO_PROGRESS = "[See how far you have got.](index.html#contents)"
ON_A_PAGE = re.compile(r"(?s)<!-- *On a page:(.*?)-->")
CALL = re.compile(r"\blk\.[\w.]+")  # all of the code that is worth a search
# A heading, or a term of the glossary.
START = re.compile(r'(?s)<(h[1-4]|dfn) id="([^"]*)">(.*?)(?:<a class="anchor-link".*?)?</\1>')


@dataclass(frozen=True)
class Section:
    level: str
    anchor: str
    title: str  # as HTML
    html: str


@dataclass(frozen=True)
class Page:
    source: str  # the file that it is made from, to which its links are relative
    address: str
    title: str
    cells: list[NotebookNode] = field(default_factory=list)

    @property
    def deck(self) -> str:
        has_slides = "slide" in map(slide_type, self.cells)
        return self.address.removesuffix(".html") + ".slides.html" if has_slides else ""

    @property
    def exercises(self) -> list[NotebookNode]:
        return [cell.answer for cell in self.cells if "answer" in cell]

    @cached_property
    def sections(self) -> list[Section]:
        """All that a reader sees without asking for help."""
        shown = [c for c in self.cells if "help" not in c and "solution" not in tags(c)]
        html = (to_html(prose_of(cell)) + " ".join(CALL.findall(code_of(cell))) for cell in shown)
        _, *parts = START.split(" ".join(html))
        return [Section(*parts[k : k + 4]) for k in range(0, len(parts), 4)]


def lesson_page(edition: Edition, run: Run, solutions: bool, is_live: bool) -> Page:
    cells = []
    needs_python = False
    results = run.by_cell(edition)
    for k, cell in enumerate(deepcopy(edition.cells)):
        if k in results and not results[k][1]:  # one that fails keeps what it was saved with
            cell.outputs = results[k][0]
        if "exercise" in tags(cell):
            needs_python = "python" in tags(cell)
        if names := exercises_in(cell):
            for name in names:
                about = {"name": name, "table": run.tables.get(name), "python": needs_python}
                cells += [text_cell("", answer=about), *help_for(name, edition, solutions)]
        elif "lk.practice(" in code_of(cell):
            cells.append(text_cell(TO_PRACTICE if is_live else ""))
        elif "lk.progress(" in code_of(cell):
            cells.append(text_cell(TO_PROGRESS if is_live else ""))
        elif cell.cell_type == "markdown":
            cell.source = words_for_page(cell, solutions)
            cells.append(cell)
        elif cell.cell_type == "code" and not is_key(cell):
            cells.append(cell)
    return Page(edition.path.name, f"{edition.path.stem}.html", title_of(edition.path), cells)


def is_key(cell: NotebookNode) -> bool:
    return bool({"key", "answer"} & set(tags(cell)) or OWN_KEY.search(code_of(cell)))


def words_for_page(cell: NotebookNode, solutions: bool) -> str:
    text = other[1].strip() if (other := ON_A_PAGE.search(cell.source)) else cell.source
    if "solution" in tags(cell) and not solutions:  # of an exercise whose key is in the notebook
        hint = re.search(r"(?s)<details>\s*<summary>Hint<.*?</details>", text)
        return hint[0] if hint else ""
    for name, data in cell.get("attachments", {}).items():  # pictures that were pasted in
        kind, content = next(iter(data.items()))
        for spelt in (quote(name), name):
            text = text.replace(f"attachment:{spelt}", f"data:{kind};base64,{content}")
    return text


def help_for(name: str, edition: Edition, solutions: bool) -> list[NotebookNode]:
    is_own = any(name in OWN_KEY.findall(code_of(cell)) for cell in edition.cells)
    if is_own or not (entry := keyfile.find(name, edition.path.parent)):
        return []
    texts = {"hint": entry.hint, "solution": entry.solution if solutions else ""}
    return [
        text_cell(COMMENT.sub("", text), help={"name": name, "what": w})
        for w, text in texts.items()
        if text
    ]


def text_cell(text: str, **more: Any) -> NotebookNode:
    off_slides = {"slideshow": {"slide_type": "skip"}}
    return from_dict({"cell_type": "markdown", "source": text, "metadata": off_slides, **more})


def with_anchors(glossary: str) -> str:
    def entry(term: re.Match) -> str:
        return f'<dfn id="{quote(term[1].replace(" ", "-"))}">{term[1]}</dfn>.'

    return re.sub(r"(?m)^\*\*(.+?)\.\*\*", entry, glossary)


def search_index(pages: list[Page]) -> list[list[str]]:
    """For each section: its address, its page's title, its own, and its words."""
    return [
        [f"{quote(page.address)}#{unescape(s.anchor)}", page.title, plain(s.title), plain(s.html)]
        for page in pages
        for s in page.sections
    ]


def plain(html: str) -> str:
    def in_words(formula: re.Match) -> str:
        """Only the simplest can be read as they were typed."""
        tex = formula[1].replace("^2", "²")
        return "…" if set(tex) & set("{_^") else tex.replace("\\", " ")

    text = unescape(re.sub(r"</?(a|em|strong|code)\b[^<>]*>", "", html))
    text = re.sub(r"(?s)<!--.*?-->|</?[a-z][^<>]*>", " ", text)
    return " ".join(re.sub(r"\$+([^$]*)\$+", in_words, text).split()).lstrip(". ")
