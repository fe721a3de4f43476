"""What the files for Canvas and for Moodle have in common."""

import re
from base64 import b64decode
from hashlib import sha256
from html import escape
from io import BytesIO
from numbers import Integral
from pathlib import Path
from typing import Any

import jinja2
import mistune
from PIL import Image

from ..exercises.bank.filling import digits_of
from ..exercises.bank.version import Version
from ..plot.style import DPI

PICTURE = re.compile(r'<img src="data:image/(\w+);base64,([^"]+)"')
CELL = re.compile(r'<(t[hd])(?: style="([^"]*)")?>')

# Both systems typeset TeX between these marks, as plain text that no sanitizer takes out.
MARKDOWN: Any = mistune.create_markdown(plugins=["table", "math"])
MARKDOWN.renderer.register("inline_math", lambda _, tex: rf"\({escape(tex)}\)")
MARKDOWN.renderer.register("block_math", lambda _, tex: f"$${escape(tex)}$$\n")


def html_of(text: str, home: str, pictures: dict[str, str]) -> str:
    """Its figures go into `pictures`, in base 64, and it looks for them under `home`."""

    def linked(picture: re.Match) -> str:
        name = f"{digest(picture[2])}.{picture[1]}"
        pictures[name] = picture[2]
        width = Image.open(BytesIO(b64decode(picture[2]))).width * 96 // DPI
        return f'<img src="{home}/{name}" width="{width}" style="max-width:100%"'

    html = CELL.sub(r'<\1 style="border:1px solid #999;padding:4px 10px;\2">', MARKDOWN(text))
    # Without an attribute, Canvas would unwrap a lone paragraph and take "&lt;" for plain text.
    return f'<div class="lecturekit">{PICTURE.sub(linked, html)}</div>'


def margin(value: Any, tolerance: float) -> float:
    """As in practice, a count is exact, and the three digits that were asked for are enough."""
    if isinstance(value, Integral) or not tolerance:
        return 0
    return max(tolerance * abs(value), 1.001 * abs(float(f"{value:.3g}") - value))


def digest(text: str) -> str:
    return sha256(text.encode()).hexdigest()[:16]


def identifier(title: str, questions: list[list[Version]]) -> str:
    """Canvas overwrites a quiz of the same identifier, and Moodle merges categories of one name."""
    content = [
        [(v.prompt, v.solution, v.options, v.right, v.tolerance, v.feedback) for v in versions]
        for versions in questions
    ]
    return f"q{digest(repr((title, content)))}"


XML = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    trim_blocks=True,
)
XML.filters |= {"html": html_of, "digits": digits_of, "margin": margin}
