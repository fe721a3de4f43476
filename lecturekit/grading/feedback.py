"""The page that a student gets back."""

import re
import secrets
from datetime import UTC, datetime
from functools import lru_cache
from pathlib import Path

import jinja2
from markupsafe import Markup

from ..markup import inert, to_html
from .assignment import Assignment
from .comparison import in_words
from .totals import ReportCard

rendered = lru_cache(1000)(to_html)  # every student's page has the same questions
PAGES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).with_name("pages")),
    autoescape=True,
    trim_blocks=True,
)
PAGES.filters |= {"text": inert, "points": "{:g}".format}
PAGES.globals["prose"] = rendered


def feedback_for(assignment: Assignment, card: ReportCard) -> tuple[bytes, str]:
    """As a web page, and as the Markdown of a notebook."""
    advice, settings = assignment.stored.advice, assignment.settings
    if settings.lessons:
        address = f"]({settings.lessons.rstrip('/')}/"
        advice = {
            name: re.sub(r"\]\((\w+)\.ipynb", lambda link: f"{address}{link[1]}.html", text)
            for name, text in advice.items()
        }
    rights = right_answers(assignment, card.student.id) if settings.answers else {}
    about = {"assignment": assignment, "card": card, "advice": advice, "rights": rights}
    page = PAGES.get_template("feedback.html.j2").render(about)
    markdown = PAGES.get_template("feedback_body.html.j2").render(about, prose=left_to_jupyter)
    return page.encode(), markdown


def right_answers(assignment: Assignment, student_id: str) -> dict[str, str]:
    keys = assignment.data_and_keys(student_id).keys
    return {
        name: in_words(key.right, key, assignment.questions[name]) for name, key in keys.items()
    }


def left_to_jupyter(text: str, allow_html: bool = False) -> Markup:
    """It renders the Markdown and the TeX itself. A space keeps a tag from being one."""
    text = text if allow_html else re.sub(r"<(?=[/!\w])", "< ", text)
    return Markup(f"\n\n{text}\n\n")


def collection_slips(assignment: Assignment, student_id: str) -> dict[Path, bytes]:
    """nbgrader's release_feedback needs these two files, even for work that it didn't collect."""
    made_up = {
        "timestamp.txt": f"{datetime.now(UTC):%Y-%m-%d %H:%M:%S.%f} UTC",
        "submission_secret.txt": secrets.token_hex(64),
    }
    collected = assignment.course.folder("submitted", assignment.name, student_id)
    home = assignment.course.folder("feedback", assignment.name, student_id)
    slips = {}
    for file, text in made_up.items():
        found = next(filter(Path.is_file, [collected / file, home / file]), None)
        slips[home / file] = found.read_bytes() if found else text.encode()
    return slips
