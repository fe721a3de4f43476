"""Markdown and TeX as HTML that a browser shows by itself, with no script and no network."""

import re
from functools import cache
from html import escape, unescape
from xml.etree.ElementTree import tostring

import mistune
from latex2mathml.converter import convert_to_element
from markupsafe import Markup

# Left to itself, a browser may choose one that can't stretch a root or a bracket.
FONTS = "'Cambria Math', 'STIX Two Math', 'Latin Modern Math', 'DejaVu Math TeX Gyre', math"


def to_html(text: str, allow_html: bool = False) -> Markup:
    """Any HTML in the text stays text, unless it is allowed."""
    return Markup(converter(allow_html)(text))


@cache
def converter(allow_html: bool) -> mistune.Markdown:
    markdown = mistune.create_markdown(escape=not allow_html, plugins=["table", "math"])
    assert markdown.renderer
    markdown.renderer.register("inline_math", lambda _, tex: mathml(tex, "inline"))
    markdown.renderer.register("block_math", lambda _, tex: mathml(tex, "block"))
    return markdown


def mathml(tex: str, display: str) -> str:
    try:
        formula = convert_to_element(tex, display=display)
    except Exception:  # the library's errors share no other class
        return f"<code>{escape(tex)}</code>"
    for part in formula.iter():  # its own way of writing these lets \text{<b>} through as HTML
        # A browser writes a no-break space as &nbsp;, which the MathJax of our pages can't read.
        part.text = unescape(part.text or "").replace("\xa0", "\N{FOUR-PER-EM SPACE}")
        part.attrib.pop("href", None)
        if part.tag == "mi" and len(part.text) > 1:  # the name of a function, as in log x
            part.set("style", "padding-right: 0.15em")
    formula.set("style", f"font-family: {FONTS}")
    return tostring(formula, "unicode", short_empty_elements=False)


def inert(text: str) -> Markup:
    """One line of HTML in which no browser, Markdown or MathJax finds anything to act on."""
    coded = re.sub(r"[\r\n`]", lambda sign: f"&#{ord(sign[0])};", escape(text, quote=False))
    return Markup(re.sub(r"[$\\]", lambda sign: f"<span>&#{ord(sign[0])};</span>", coded))
