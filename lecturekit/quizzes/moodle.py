"""A quiz as Moodle XML, with a category for each question and its versions inside."""

from html import escape

from ..exercises.bank.version import Version
from .uploads import XML, identifier


def moodle_xml(title: str, questions: list[list[Version]]) -> bytes:
    # Moodle strips tags from a category's name, and starts a new category at a lone slash.
    name = escape(title, quote=False).replace("/", "//")
    category = f"{name} ({identifier(title, questions)[:7]})"
    return XML.get_template("moodle.xml.j2").render(category=category, questions=questions).encode()
