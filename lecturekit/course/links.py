"""Text that points to lessons, made to fit a course that has only some of them."""

import re
from urllib.parse import quote, unquote

from ..exercises.folder import course_folder
from ..exercises.outline import Outline, title_of

TO_LESSON = re.compile(r"\[([^\[\]]*)\]\(<?(?:\./)?([^)#/<>]+\.ipynb)(#(?:[^()]|\([^()]*\))*)?>?\)")
NEEDS = re.compile(r"(?s)\*\*You need\*\*.*?(?:\n\n|\Z)")


def needed_in(text: str) -> list[str]:
    """The notebooks that are linked to in a paragraph that begins with You need."""
    return [unquote(link[2]) for link in TO_LESSON.finditer(" ".join(NEEDS.findall(text)))]


def is_left_out(link: re.Match, outline: Outline) -> bool:
    """A link to a notebook that is nowhere is a mistake, which is left for `check` to find."""
    name = unquote(link[2])
    is_known = (outline.folder / name).exists() or (course_folder() / name).exists()
    return is_known and outline.folder / name not in outline.lessons


def for_course(text: str, outline: Outline) -> str:
    """A link to a lesson that is left out becomes plain words."""
    return TO_LESSON.sub(lambda link: link[1] if is_left_out(link, outline) else link[0], text)


def glossary_for(text: str, outline: Outline) -> str:
    """An entry ends with the lessons that explain it, and goes if the course has none of them."""
    entries = []
    for entry in text.split("\n\n"):
        if lessons := re.search(rf"(?:{TO_LESSON.pattern},?\s*)+\Z", entry):
            links = TO_LESSON.finditer(lessons[0])
            kept = [link[0] for link in links if not is_left_out(link, outline)]
            entry = entry[: lessons.start()] + ", ".join(kept) if kept else ""
        entries.append(entry)
    return for_course("\n\n".join(filter(None, entries)), outline)


def course_map(outline: Outline) -> str:
    lines = []
    for title, paths in outline.parts:
        lines += [f"**{title}**" if title else "", ""]
        lines += [f"- [{title_of(path)}]({quote(path.name)})" for path in paths] + [""]
    return "\n".join([*lines, "The [glossary](glossary.md) has every term and symbol."])
