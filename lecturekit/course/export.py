"""The course as a book of HTML pages, which need no kernel and no network."""

import json
import re
from collections.abc import Callable
from functools import partial
from html import escape, unescape
from pathlib import Path
from typing import Any
from urllib.parse import quote

from jinja2 import Environment, FileSystemLoader
from jupyter_server_mathjax.app import STATIC_ASSETS_PATH
from markupsafe import Markup
from nbformat import NotebookNode
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from ..display import one_script
from ..errors import LecturekitError
from ..exercises import log
from ..exercises.outline import Outline, name_of, spelt
from ..exercises.progress import SIGNS
from ..stills import FRAMES, is_explorer
from . import archive, check, markdown, site
from .cells import printed, prose_of, tags
from .edition import Edition, as_bytes, found_in
from .pack import ABOUT_DATA, GLOSSARY, extra_texts, pack_files
from .page import Page, is_key, lesson_page, search_index, text_cell, with_anchors
from .running import Run

PACKAGE = Path(__file__).parents[1]
TEMPLATES = PACKAGE / "course" / "pages"
SLIDES = PACKAGE / "course" / "slides"
DECK_SCRIPTS = ["again.js", "deck.js", "on_page.js"]
EXPLORER = PACKAGE / "explore" / "explorer.js"
DESK = PACKAGE / "exercises" / "practice" / "practice.js"
STYLES = [TEMPLATES / "page.css", TEMPLATES / "book.css", SLIDES / "deck.css"]
STYLES += [EXPLORER.with_suffix(".css"), DESK.with_suffix(".css")]
INDEX, SEARCH, PRACTICE = "index.html", "search.html", "practice.html"
OUR_PAGES = [INDEX, SEARCH, PRACTICE, "glossary.html", "data.html"]
PACK = "lecturekit/course.zip"
NOTEBOOKS = "lecturekit/notebooks/"
# What study.js looks up, so that it has no rules of its own to keep in step with ours.
RULES = {
    "begun": log.BEGUN,
    "steps": log.STEPS,
    "solved": log.SOLVED,
    "logged": log.LOGGED,
    "signs": SIGNS,
    "verdicts": log.VERDICTS,
}
ABOUT_PRACTICE = """# Practice

Each of these made-up samples hides no fault, or one, or two. The kinds that you miss come sooner.
This page has a fixed set, and below them are [questions on each lesson](#Questions). In a notebook,
`lk.practice()` makes a new problem every time."""


def write_pages(
    outline: Outline,
    editions: list[Edition],
    wait: Callable[[], list[Run]],
    target: Path,
    solutions: bool,
) -> list[str]:
    """Write a page and a deck for each lesson, and return the faults that running them has shown.

    `wait` gives the run that made the practice problems, and then each lesson's; or none at all.
    """
    names = [f"{e.path.stem}{end}.html" for e in editions for end in ["", ".slides"]]
    for name in set(names) & set(OUR_PAGES):
        raise LecturekitError(f"The book has its own {name}, so rename the notebook of that name.")
    site.check_free(target, [*names, *OUR_PAGES])
    texts = extra_texts(outline)
    files = assets() | downloads(outline, editions, solutions)
    for cell in (cell for edition in editions for cell in edition.cells):
        markdown.to_html(prose_of(cell))  # now, while the lessons run, and it is remembered

    is_live = bool(runs := wait())
    practice, *runs = runs or [Run()] * (1 + len(editions))
    lessons = [lesson_page(*pair, solutions, is_live) for pair in zip(editions, runs, strict=True)]
    extras = [
        Page(GLOSSARY, "glossary.html", "Glossary", [text_cell(with_anchors(texts[GLOSSARY]))]),
        Page(ABOUT_DATA, "data.html", "The data", [text_cell(texts[ABOUT_DATA])]),
    ]
    if is_live:
        extras.insert(0, Page(PRACTICE, PRACTICE, "Practice", [text_cell(ABOUT_PRACTICE)]))
    index = json.dumps(search_index(lessons + extras))
    files["lecturekit/sections.js"] = f"window.sections = {index};".encode()
    shared = json.loads(printed(practice.outputs[0]).strip() or "{}") if is_live else {}
    shared |= {"pack": solutions and PACK, "solutions": solutions}
    files |= rendered(outline, lessons, extras, shared)
    site.publish(target, files)
    if not is_live:
        return []
    failures = [f"The practice page can't be made. {why}" for why in practice.failures.values()]
    return failures + check.faults_in(outline, editions, runs)


def rendered(
    outline: Outline, lessons: list[Page], extras: list[Page], shared: dict[str, Any]
) -> dict[str, bytes]:
    """The pages and decks, and the files that they link to."""
    pages = lessons + extras
    by_source = {page.source: page for page in pages}
    files: dict[str, bytes] = {}

    def relinked(page: Page, html: str) -> Markup:
        return Markup(markdown.LINK.sub(partial(new_link, page), html))

    def new_link(page: Page, found: re.Match) -> str:
        name, section = markdown.target_of(unescape(found[3]), page.source)
        if name in by_source:
            address = "" if found[3].startswith("#") else by_source[name].address
        elif name and (linked := found_in(outline.folder, [name])):
            files[address := f"lecturekit/files/{name}"] = linked[name]
        else:
            return found[0]
        fragment = "#" + found[3].partition("#")[2] if section else ""
        return f"{found[1]}{escape(quote(address))}{fragment}{found[2]}"

    templates = new_templates()
    templates.globals |= shared | {
        "course": outline.written,
        "parts": [(title, [by_source[p.name] for p in paths]) for title, paths in outline.parts],
        "extras": extras,
        "lessons": {name_of(Path(page.source)): page for page in lessons},
        "relinked": relinked,
        "rules": RULES,
        "notebooks": NOTEBOOKS,
        # A browser won't import a module from a file, so each page carries its own copy.
        "page_script": one_script([EXPLORER, DESK, TEMPLATES / "study.js", TEMPLATES / "book.js"]),
        "deck_script": one_script([EXPLORER, *(SLIDES / name for name in DECK_SCRIPTS)]),
    }

    def render(template: str, address: str, **own: Any) -> None:
        files[address] = templates.get_template(f"{template}.html.j2").render(own).encode()

    render("front", INDEX, cover=cover_of(lessons, spelt(outline.written.cover)))
    render("search", SEARCH)
    for before, page, after in zip([None, *pages], pages, [*pages[1:], None], strict=False):
        render("page", page.address, page=page, before=before, after=after)
    decks = [page for page in lessons if page.deck]
    links = [(page.title, quote(page.deck)) for page in decks]
    for page, following in zip(decks, [*links[1:], None], strict=False):
        render("deck", page.deck, page=page, links={"lessons": links, "next": following})
    return files


def new_templates() -> Environment:
    templates = Environment(loader=FileSystemLoader(TEMPLATES), autoescape=True)
    templates.filters |= {"markdown": markdown.to_html, "python": highlighted}
    templates.tests["explorer"] = is_explorer
    templates.globals["frames"] = FRAMES
    return templates


def cover_of(lessons: list[Page], wanted: str) -> tuple[Page, NotebookNode] | None:
    """The first live explorer of the lesson that is wanted or, failing that, of the course."""
    for page in sorted(lessons, key=lambda page: name_of(Path(page.source)) != wanted):
        for cell in page.cells:
            if any(FRAMES in output.get("data", {}) for output in cell.get("outputs", [])):
                return page, cell
    return None


def highlighted(code: str) -> Markup:
    return Markup(highlight(code, PythonLexer(), HtmlFormatter()))


def downloads(outline: Outline, editions: list[Edition], solutions: bool) -> dict[str, bytes]:
    """The notebooks, and the pack. That has the keys, so it goes only where solutions do."""
    files = {PACK: archive.zipped(pack_files(outline, editions))} if solutions else {}
    for edition in editions:
        notebook = NotebookNode(edition.notebook)
        if not solutions:
            notebook.cells = [cell for cell in edition.cells if not gives_away(cell)]
        files[NOTEBOOKS + edition.path.name] = as_bytes(notebook)
    return files


def gives_away(cell: NotebookNode) -> bool:
    return "solution" in tags(cell) or (is_key(cell) and "answer" not in tags(cell))


def assets() -> dict[str, bytes]:
    files = {f"lecturekit/{style.name}": style.read_bytes() for style in STYLES}
    for path in Path(STATIC_ASSETS_PATH).rglob("*.*"):
        name = path.relative_to(STATIC_ASSETS_PATH)
        if path.is_file() and not {"a11y", "localization"} & set(name.parts):  # most of its size
            files[f"lecturekit/mathjax/{name.as_posix()}"] = path.read_bytes()
    return files
