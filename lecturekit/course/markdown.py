"""A cell's Markdown as Jupyter shows it, with the links and headings that it then has."""

import posixpath
import re
from functools import cache
from html import unescape
from urllib.parse import unquote

from nbconvert.filters import markdown2html_mistune

LINK = re.compile(r"""(<\w[^<>]*\b(?:href|src)=(["']))(.*?)\2""")
ANCHOR = re.compile(r"""<\w[^<>]*\b(?:id|name)=(["'])(.*?)\1""")


@cache
def to_html(text: str) -> str:
    # nbconvert would stop at a pasted picture that it isn't given. A page has them in its text.
    return markdown2html_mistune(text.replace("](attachment:", "](pasted:"))


def links(text: str) -> list[str]:
    return [unescape(found[3]) for found in LINK.finditer(to_html(text))]


def anchors(text: str) -> set[str]:
    return {unquote(unescape(found[2])) for found in ANCHOR.finditer(to_html(text))}


def target_of(link: str, source: str) -> tuple[str | None, str]:
    """The file in the course's folder, unless the link leads out to the web, and the section."""
    path, _, section = link.partition("#")
    if ":" in path or path.startswith("//"):
        return None, ""
    name = posixpath.join(posixpath.dirname(source), unquote(path)) if path else source
    return posixpath.normpath(name), unquote(section)
