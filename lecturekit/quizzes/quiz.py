"""`lecturekit quiz`: a quiz's four files, in the course's private folder."""

import json
from contextlib import suppress
from hashlib import sha256
from itertools import count
from pathlib import Path

from jinja2 import Environment, PackageLoader

from ..exercises.bank.filling import digits_of
from ..exercises.bank.version import LETTERS, Version
from ..files import write_together
from ..markup import to_html
from .canvas import canvas_zip
from .moodle import moodle_xml
from .uploads import margin

RECORD = ".versions.json"
PAPERS = Environment(loader=PackageLoader(__package__), autoescape=True)
PAPERS.filters |= {"prose": to_html, "margin": margin}
PAPERS.filters["digits"] = lambda x: digits_of(x, 4).replace("-", "−")


def write_quiz(folder: Path, questions: list[list[Version]]) -> Path | None:
    """If that would change a version that may have been sat, say where the old quiz now is."""
    papers = list(zip(*questions, strict=True))
    digests = [digest_of(paper) for paper in papers]
    about = {"title": folder.name, "papers": papers, "letters": LETTERS}
    files = {
        "paper.html": PAPERS.get_template("paper.html.j2").render(about).encode(),
        "key.html": PAPERS.get_template("key.html.j2").render(about).encode(),
        "canvas.zip": canvas_zip(folder.name, questions),
        "moodle.xml": moodle_xml(folder.name, questions),
        RECORD: json.dumps(digests).encode(),
    }
    kept = None
    if folder.exists() and not is_extended_by(folder, digests):
        spare = (folder.with_name(f"{folder.name}.earlier-{k}") for k in count(1))
        kept = folder.rename(next(path for path in spare if not path.exists()))
    write_together({folder / name: content for name, content in files.items()})
    return kept


def digest_of(paper: tuple[Version, ...]) -> str:
    asked = [(version.prompt, version.options, str(version.right)) for version in paper]
    return sha256(json.dumps(asked).encode()).hexdigest()


def is_extended_by(folder: Path, digests: list[str]) -> bool:
    with suppress(OSError, ValueError, TypeError):
        before = json.loads((folder / RECORD).read_bytes())
        return before == digests[: len(before)]
    return False
