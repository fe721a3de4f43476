"""The lessons as linked HTML pages, which need no kernel and no network."""

import os
import re
import shutil
from concurrent.futures import ThreadPoolExecutor
from copy import deepcopy
from itertools import zip_longest
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

from jupyter_server_mathjax.app import STATIC_ASSETS_PATH
from nbconvert import HTMLExporter
from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell, new_notebook

from ..display import one_script
from ..errors import LecturekitError
from ..exercises import log
from ..exercises.check import VERDICTS
from ..exercises.practice import widget as practice
from ..exercises.practice.choosing import problems_for_page
from ..exercises.progress import SIGNS
from ..explore.frame import EXPLORE
from ..files import write
from ..stills import FRAMES, is_explorer
from . import workspace
from .exercises import as_text, checked_on, for_page
from .running import has_slides, run

Notebooks = dict[str, NotebookNode]  # by the name of each one's page
TEMPLATES = Path(__file__).parent / "pages"
SLIDES = Path(__file__).parent / "slides"
LINK = re.compile(
    r"""(?<=\]\()[^)#\s<]+|(?<=\]\(<)[^>#]+|(?:(?<=src=["'])|(?<=href=["']))[^"'#]+"""
)
SIGNATURE = 'content="lecturekit"'  # in the head of each page that we wrote
MATHJAX_CONFIG = "TeX-AMS-MML_HTMLorMML-full"
EXTRAS = {"glossary.md": "glossary.html", "data/README.md": "data.html"}
# What study.js looks up, so that it has no rules of its own to keep in step with ours.
RULES = {
    "begun": log.BEGUN,
    "steps": log.STEPS,
    "solved": log.SOLVED,
    "logged": log.LOGGED,
    "signs": SIGNS,
    "verdicts": VERDICTS,
}
PRACTICE = "practice.html"
ABOUT_PRACTICE = """# Practice

Each of these made-up samples hides no fault, or one, or two. The kinds that you miss come sooner.
This page has a fixed set. In a notebook, `lk.practice()` makes a new problem every time."""


def write_pages(folder: Path, target: Path, solutions: bool, live: bool = True) -> Path:
    """Write a page and a deck for each lesson in `folder`, and return the contents page's path."""
    lessons = workspace.lessons(folder)
    if not lessons:
        raise LecturekitError(f"{folder} has no lessons. Name the folder that `start` made.")
    pages = {
        f"{path.stem}.html": for_page(workspace.read(path), folder, solutions, live)
        for path in lessons
    }
    decks = {name: deepcopy(page) for name, page in pages.items() if has_slides(page)}
    addresses = {name: name.removesuffix(".html") + ".slides.html" for name in decks}
    if live:
        pages[PRACTICE] = new_notebook(cells=[new_markdown_cell(ABOUT_PRACTICE)])
    for source, name in EXTRAS.items():
        path = folder / source
        text = path.read_bytes() if path.is_file() else workspace.course_files()[source]
        pages[name] = new_notebook(cells=[new_markdown_cell(text.decode("utf-8-sig"))])
    titles = {name: title(notebook, name) for name, notebook in pages.items()}
    pages = {"index.html": new_notebook()} | pages
    for path in (target / name for name in [*pages, *addresses.values()]):
        if path.exists() and SIGNATURE.encode() not in path.read_bytes():
            raise LecturekitError(f"{path} would be overwritten. Move it, or name another folder.")

    problems = run_lessons(pages, decks, folder) if live else ""
    renamed = EXTRAS | {path.name: f"{path.stem}.html" for path in lessons}
    for notebook in [*pages.values(), *decks.values()]:
        relink(notebook, renamed, folder, target)
    shared: dict[str, Any] = {
        "titles": titles,
        "decks": addresses,
        "mathjax_config": MATHJAX_CONFIG,
        "frames": FRAMES,
    }
    write_lessons(pages, problems, target, shared)
    write_decks(decks, target, shared)
    for style in [TEMPLATES / "page.css", SLIDES / "deck.css", *practice.STYLES]:
        write(target / "lecturekit" / style.name, style.read_bytes())
    copy_mathjax(target / "lecturekit" / "mathjax")
    return target / "index.html"


def run_lessons(pages: Notebooks, decks: Notebooks, folder: Path) -> str:
    """Run the lessons, and meanwhile make the practice problems."""

    def run_one(name: str) -> list[str]:
        deck = decks[name] if name in decks else deepcopy(pages[name])  # a spare, to be dropped
        return run(pages[name], deck, str(folder))

    print("Running the lessons, for their explorers. This takes a minute or two.", flush=True)
    with ThreadPoolExecutor(min(4, os.cpu_count() or 1)) as pool:
        found = pool.map(run_one, pages)
        problems = as_text(problems_for_page())
        for name, troubles in zip(pages, found, strict=True):
            for trouble in troubles:
                print(f"{name} keeps a picture as it was saved, because of this: {trouble}")
    return problems


def write_lessons(pages: Notebooks, problems: str, target: Path, shared: dict[str, Any]) -> None:
    exporter = exporter_for("page.html.j2")
    shared = shared | {
        "checked": {name: checked_on(page) for name, page in pages.items()},
        "rules": RULES,
        # A browser won't import a module from a file, so each page carries its own copy.
        "script": one_script([*practice.SCRIPTS, TEMPLATES / "study.js"]),
    }
    for name, notebook in pages.items():
        own = {"name": name, "problems": problems if name == PRACTICE else ""}
        html = exporter.from_notebook_node(notebook, shared | own)[0]
        write(target / name, html.encode())


def write_decks(decks: Notebooks, target: Path, shared: dict[str, Any]) -> None:
    exporter = exporter_for("deck.html.j2")
    script = one_script([EXPLORE / "explorer.js", SLIDES / "deck.js", SLIDES / "on_page.js"])
    links = [(shared["titles"][name], quote(shared["decks"][name])) for name in decks]
    for (name, deck), following in zip_longest(decks.items(), links[1:]):
        own = {"name": name, "script": script, "links": {"lessons": links, "next": following}}
        html = exporter.from_notebook_node(deck, shared | own)[0]
        write(target / shared["decks"][name], html.encode())


def exporter_for(template: str) -> HTMLExporter:
    exporter = HTMLExporter(template_name="basic", template_file=str(TEMPLATES / template))
    exporter.register_filter("is_explorer", is_explorer)
    return exporter


def title(notebook: NotebookNode, default: str) -> str:
    text = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
    heading = re.search(r"^# (.+)", text, re.MULTILINE)
    return heading[1] if heading else default


def relink(notebook: NotebookNode, renamed: dict[str, str], folder: Path, target: Path) -> None:
    """Links to lessons go to their pages. Other files in the lessons' folder are copied along."""

    def new_link(found: re.Match) -> str:
        if (link := unquote(found[0]).removeprefix("./")) in renamed:
            return quote(renamed[link])
        is_local = ":" not in link and len(link) < 250
        if is_local and (path := (folder / link).resolve()).is_relative_to(folder.resolve()):
            copy = Path("lecturekit", "files", path.relative_to(folder.resolve()))
            if path.is_file():
                write(target / copy, path.read_bytes())
                return quote(copy.as_posix())
        return found[0]

    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.source = LINK.sub(new_link, cell.source)
            for name, data in cell.get("attachments", {}).items():  # pictures that were pasted in
                kind, content = next(iter(data.items()))
                for spelt in (quote(name), name):
                    cell.source = cell.source.replace(
                        f"attachment:{spelt}", f"data:{kind};base64,{content}"
                    )
        for data in (output.get("data", {}) for output in cell.get("outputs", [])):
            for kind in data.keys() & {"text/html", "text/markdown"}:
                data[kind] = LINK.sub(new_link, data[kind])


def copy_mathjax(target: Path) -> None:
    unused = shutil.ignore_patterns("a11y", "localization")  # two thirds of its size
    # Without their permissions, so that a read-only install leaves files that can be replaced.
    shutil.copytree(
        STATIC_ASSETS_PATH, target, ignore=unused, copy_function=shutil.copyfile, dirs_exist_ok=True
    )
